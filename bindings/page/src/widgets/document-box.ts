import { type Child, el } from "../dom";
import type { Input } from "../engine/protocol";
import { CodeBox } from "./code-box";
import { openButton, readText } from "./files";

/** A text area freezes the page for seconds on megabytes, so a larger text is kept outside it. */
const MOST_EDITABLE = 150_000;
const PREVIEW_BYTES = 8000;

export interface Source {
  name: string;
  /** What the box shows: everything, unless `whole` is set. */
  text: string;
  whole?: Blob;
}

export function inputOf({ name, text, whole }: Source): Input {
  return { name, text: whole ?? text };
}

async function sourceOf(name: string, blob: Blob): Promise<Source> {
  if (blob.size <= MOST_EDITABLE) return { name, text: await readText(blob) };
  // A copy, since a browser refuses to read a file again once it has changed on disk.
  const whole = new Blob([await blob.arrayBuffer()]);
  const start = await readText(whole.slice(0, PREVIEW_BYTES));
  return { name, text: start.replace(/\n[^\n]*$/, ""), whole };
}

/** Whether a text is a scenario or a golden file, and not some lines for one. */
export const isWholeScenario = (text: string): boolean => /^\s*(duration\s*=|\{\s*")/m.test(text);

interface Options {
  label: string;
  placeholder: string;
  /** The file name that messages use for text that came from no file. */
  name: string;
  onEdit: () => void;
  /** Gets a file that was opened, or a paste that takes the place of everything. */
  onReplace: (source: Source) => void;
  /** Whether a paste of several lines is a whole document, which replaces the text. */
  isWhole: (pasted: string) => boolean;
  actions?: Child[];
}

/** A labelled box for a log or a scenario, which may be typed, pasted or opened. */
export class DocumentBox {
  readonly code = new CodeBox();
  readonly element: HTMLElement;
  private readonly title = el("span", "file-name");
  private readonly note = el("p", { className: "hint", role: "status" });
  private current: Source;

  constructor(private readonly options: Options) {
    const { label, placeholder, name, onEdit, actions = [] } = options;
    const { input } = this.code;
    this.current = { name, text: "" };
    Object.assign(input, { id: `box-${name}`, placeholder });
    const open = openButton(label.toLowerCase(), ([file]) => file && this.open(file));
    const heading = el("label", { htmlFor: input.id }, label);
    const bar = el("div", "box-bar", heading, this.title, open, ...actions);
    this.element = el("div", "document", bar, this.code.element, this.note);

    input.addEventListener("input", () => {
      this.current = { name: input.value ? this.current.name : name, text: input.value };
      this.describe();
      onEdit();
    });
    input.addEventListener("paste", (event) => {
      this.intercept(event, event.clipboardData?.getData("text/plain") ?? "");
    });
    input.addEventListener("beforeinput", (event) => this.intercept(event, event.data ?? ""));
  }

  get source(): Source {
    return this.current;
  }

  get isEmpty(): boolean {
    return !this.current.whole && this.current.text.trim() === "";
  }

  set(source: Source = { name: this.options.name, text: "" }): void {
    this.current = source;
    this.code.set(source.text);
    this.code.input.readOnly = source.whole !== undefined;
    this.describe();
  }

  open(file: File): void {
    sourceOf(file.name, file).then(this.options.onReplace, (error: Error) => {
      this.note.textContent = `Cannot read ${file.name}: ${error.message}`;
    });
  }

  private describe(): void {
    const { name, whole } = this.current;
    this.title.textContent = this.isEmpty ? "" : name;
    this.note.textContent = whole
      ? `${(whole.size / 1e6).toFixed(1)} MB is too long to edit here. Its start is shown, and all of it is read.`
      : "";
  }

  private intercept(event: Event, inserted: string): void {
    const { value, selectionStart, selectionEnd, readOnly } = this.code.input;
    const replaces = inserted.trim().includes("\n") && (readOnly || this.options.isWhole(inserted));
    if (!replaces && inserted.length <= MOST_EDITABLE) return;
    event.preventDefault();
    const parts = [value.slice(0, selectionStart), inserted, value.slice(selectionEnd)];
    const text = new Blob(replaces || readOnly ? [inserted] : parts);
    const { name, onReplace } = this.options;
    if (replaces && text.size <= MOST_EDITABLE) onReplace({ name, text: inserted });
    else void sourceOf(name, text).then(onReplace);
  }
}
