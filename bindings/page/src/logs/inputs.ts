import { afterTyping } from "../debounce";
import { button, el } from "../dom";
import { DocumentBox, type Source } from "../widgets/document-box";
import { Choices, field, textInput } from "../widgets/fields";
import { EXAMPLES } from "./examples";
import { blank, withFlag } from "./flags";

const LOG_HELP = `Paste or drop a log, one row a frame.
Console prints, CSV and JSON Lines all work:

t=0.0167 pos=(2.5, 6.67)`;

const BOXES = [
  { label: "Log", name: "first.log", placeholder: LOG_HELP },
  {
    label: "Second log",
    name: "second.log",
    placeholder: "Optional: the same start and the same buttons,\nat another frame rate.",
  },
  {
    label: "Scenario",
    name: "scenario.toml",
    placeholder: "Optional: how the body should move, in TOML.\n“Explore a scenario” has examples.",
  },
];

const isScenarioFile = ({ name }: File): boolean => /\.toml$/i.test(name);

/** The boxes for two logs and a scenario, the flags, and the examples that fill them. */
export class Inputs {
  readonly element: HTMLFormElement;
  readonly boxes: DocumentBox[];
  readonly flags = textInput();
  private readonly story = el("p", "story");
  private readonly examples: Choices;
  private readonly undo = el("span");
  /** Whether the boxes hold an example that nobody has changed. */
  private isExample = true;

  constructor(private readonly onChange: () => void) {
    const typed = afterTyping(onChange);
    const onEdit = (): void => {
      this.setExample(-1);
      typed();
    };
    this.boxes = BOXES.map((options, index) => {
      const clear = button("Clear", () => this.replace(index, undefined), "quiet");
      clear.ariaLabel = `Clear the ${options.label.toLowerCase()}`;
      return new DocumentBox({
        ...options,
        onEdit,
        onReplace: (source) => this.replace(index, source),
        isDisposable: () => this.isExample && !this.boxes[index]?.isEmpty,
        actions: [clear],
      });
    });
    this.flags.oninput = typed;
    this.flags.placeholder = "--tolerance 0.5";

    const labels = [...EXAMPLES.map(({ label }) => label), "Your own"];
    this.examples = new Choices("Examples", labels, (index) => this.load(index));
    const submit = el("button", "primary", "Diagnose");
    this.element = el(
      "form",
      "inputs",
      el("div", {}, this.examples.element, el("div", "story-row", this.story, this.undo)),
      ...this.boxes.map((box) => box.element),
      el("div", "with-button", field("Extra flags", this.flags), submit),
      el(
        "p",
        "hint",
        "The command's own flags, such as one that a message suggests. --help lists them.",
      ),
    );
    this.element.onsubmit = (event) => {
      event.preventDefault();
      onChange();
    };
  }

  /** Fills the boxes with an example. An index past the last empties them. */
  load(index: number): void {
    const example = EXAMPLES[index];
    if (!example && !this.isExample) return;
    this.offerUndo();
    const sources = [example?.logs[0], example?.logs[1], example?.scenario];
    this.boxes.forEach((box, at) => box.set(sources[at]));
    this.flags.value = "";
    this.setExample(index);
    this.onChange();
  }

  /** A TOML file is the scenario. Other files go to the box that they land on, or to free ones. */
  drop(files: File[], target: Node): void {
    const [first, second, scenario] = this.boxes;
    const logs = files.filter((file) => !isScenarioFile(file)).slice(0, 2);
    const landedOn = this.boxes.find((box) => box.element.contains(target));
    const free = this.isExample || first?.isEmpty ? first : second;
    const homes = logs.length === 1 ? [landedOn ?? free] : [first, second];
    logs.forEach((file, at) => homes[at]?.open(file));
    files.filter(isScenarioFile).forEach((file) => scenario?.open(file));
  }

  /** Runs with a suggested flag, or waits for its value if only the user knows that. */
  addFlag(flag: string): void {
    const text = (this.flags.value = withFlag(this.flags.value, flag));
    const unknown = blank(flag);
    this.flags.focus();
    if (unknown) this.flags.setSelectionRange(text.length - unknown.length, text.length);
    else this.onChange();
  }

  private replace(index: number, source: Source | undefined): void {
    if (!this.boxes[index]?.isEmpty) this.offerUndo();
    // Someone's own log is not to be compared with the rest of an example.
    if (this.isExample && source && index < 2) this.boxes.forEach((box) => box.set());
    this.boxes[index]?.set(source);
    if (source || !this.isExample) this.setExample(-1);
    else this.examples.press(-1);
    this.onChange();
  }

  private setExample(index: number): void {
    const example = EXAMPLES[index];
    this.isExample = example !== undefined;
    this.examples.press(example ? index : EXAMPLES.length);
    this.story.textContent = example
      ? `Example: ${example.story} Paste or drop your own log over it.`
      : "Print the time and the position each frame, and paste or drop that here.";
  }

  /** Keeps what the user brought, which is about to be replaced. */
  private offerUndo(): void {
    if (this.isExample || this.boxes.every((box) => box.isEmpty)) return;
    const [sources, flags] = [this.boxes.map((box) => box.source), this.flags.value];
    const restore = (): void => {
      this.undo.replaceChildren();
      this.offerUndo();
      this.boxes.forEach((box, at) => box.set(sources[at]));
      this.flags.value = flags;
      this.setExample(-1);
      this.boxes[0]?.code.input.focus();
      this.onChange();
    };
    this.undo.replaceChildren(button("Bring back my text", restore, "quiet"));
  }
}
