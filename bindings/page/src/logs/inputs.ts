import type { Suggestion } from "truearc";
import { type Child, button, el } from "../dom";
import { DocumentBox, type Source, isWholeScenario } from "../widgets/document-box";
import { Choices, field } from "../widgets/fields";
import { EXAMPLES } from "./examples";
import { HOW_TO_LOG, languageSelect, printLines } from "./languages";
import { OptionsForm, type Settings } from "./options";

const LOG_HELP = `Prints, CSV or JSON, one row a frame:
t=0.0167 pos=(2.5, 6.67)`;

const BOXES = [
  { label: "Log", name: "first.log", placeholder: LOG_HELP },
  {
    label: "Second log",
    name: "second.log",
    placeholder: "Optional: the same start and the same buttons, at another frame rate.",
  },
  {
    label: "Scenario",
    name: "scenario.toml",
    placeholder: "Optional: how the body should move, in TOML, as in “Explore a scenario”.",
  },
];

const EXAMPLE_SOURCES = new Set(EXAMPLES.flatMap(({ logs, scenario }) => [...logs, scenario]));

/** Whether a box holds part of an example, which nobody has changed. */
const holdsExample = (box: DocumentBox): boolean => EXAMPLE_SOURCES.has(box.source);
const holdsOwn = (box: DocumentBox | undefined): boolean =>
  !!box && !box.isEmpty && !holdsExample(box);

const isScenarioFile = ({ name }: File): boolean => /\.toml$/i.test(name);

interface Draft {
  sources: Source[];
  settings: Settings;
}

/** The boxes for two logs and a scenario, the options, and the examples that fill them. */
export class Inputs {
  readonly question: Child[];
  readonly element: HTMLFormElement;
  readonly boxes: DocumentBox[];
  readonly options: OptionsForm;
  private readonly language = languageSelect();
  private readonly story = el("p", "story");
  private readonly examples: Choices;
  private readonly undo = button("Bring back my text", () => this.restore(), "quiet");
  private readonly drafts: Draft[] = [];

  constructor(
    private readonly onChange: () => void,
    onTyping: () => void,
  ) {
    const onEdit = (): void => {
      if (this.boxes.slice(0, 2).every((box) => box.isEmpty)) this.options.withdraw();
      this.setExample(-1);
      onTyping();
    };
    this.boxes = BOXES.map((options, index) => {
      const clear = button("Clear", () => this.replace(index, undefined), "quiet");
      clear.ariaLabel = `Clear the ${options.label.toLowerCase()}`;
      return new DocumentBox({
        ...options,
        onEdit,
        onReplace: (source) => this.replace(index, source),
        isWhole: (pasted) => index < 2 || isWholeScenario(pasted),
        actions: [clear],
      });
    });
    this.undo.hidden = true;
    this.options = new OptionsForm(onTyping);
    this.language.onchange = onChange;

    const labels = [...EXAMPLES.map(({ label }) => label), "Your own"];
    this.examples = new Choices("Examples", labels, (index) => this.load(index));
    this.question = [this.examples.element, el("div", {}, this.story, this.undo)];
    const howTo = el("div", "block", el("p", "hint", HOW_TO_LOG), ...printLines());
    const submit = el("button", "primary", "Diagnose");
    this.element = el(
      "form",
      {},
      ...this.boxes.map((box) => box.element),
      field("Give the fix as", this.language),
      el("details", "options", el("summary", {}, "How to print a log"), howTo),
      this.options.element,
      submit,
    );
    this.element.onsubmit = (event) => {
      event.preventDefault();
      onChange();
    };
  }

  /** Fills the boxes with an example. An index past the last takes it away. */
  load(index: number): void {
    const example = EXAMPLES[index];
    if (example) {
      this.keepOwn();
      const sources = [example.logs[0], example.logs[1], example.scenario];
      this.boxes.forEach((box, at) => box.set(sources[at]));
      this.options.withdraw();
      this.options.settings = {};
    } else this.clearExample();
    this.setExample(index);
    this.onChange();
  }

  /** A TOML file is the scenario. Other files go to the box that they land on, or to free ones. */
  drop(files: File[], target: Node): void {
    const [first, second, scenario] = this.boxes;
    const logs = files.filter((file) => !isScenarioFile(file)).slice(0, 2);
    const landedOn = this.boxes.find((box) => box.element.contains(target));
    const free = holdsOwn(first) ? second : first;
    const homes = logs.length === 1 ? [landedOn ?? free] : [first, second];
    logs.forEach((file, at) => homes[at]?.open(file));
    files.filter(isScenarioFile).forEach((file) => scenario?.open(file));
  }

  fieldsFor(operation: string): Record<string, unknown> {
    const language = (operation !== "identify" && this.language.value) || undefined;
    return { ...this.options.fieldsFor(operation), language };
  }

  /** Runs again, with settings that an operation suggested. */
  accept(suggestions: Suggestion[], operation: string): void {
    this.options.accept(suggestions, operation);
    this.onChange();
  }

  private replace(index: number, source: Source | undefined): void {
    if (holdsOwn(this.boxes[index])) this.keepOwn();
    // Someone's own log is not to be compared with the rest of an example.
    if (source && index < 2) this.clearExample();
    this.boxes[index]?.set(source);
    this.options.withdraw(index < 2 ? undefined : "check");
    this.setExample(-1);
    this.onChange();
  }

  private clearExample(): void {
    this.boxes.filter(holdsExample).forEach((box) => box.set());
  }

  private setExample(index: number): void {
    const example = EXAMPLES[index];
    this.examples.press(example ? index : EXAMPLES.length);
    this.story.textContent = example
      ? `Example: ${example.story} Paste or drop your own log over it.`
      : "Print the time and the position each frame, and paste it here.";
  }

  /** What the user brought, if anything. */
  private own(): Draft[] {
    const draft = { sources: this.boxes.map((box) => box.source), settings: this.options.settings };
    return this.boxes.some(holdsOwn) || Object.keys(draft.settings).length > 0 ? [draft] : [];
  }

  private keepOwn(): void {
    this.drafts.push(...this.own());
    this.undo.hidden = this.drafts.length === 0;
  }

  /** Goes back one draft. What it replaces comes round again after the oldest. */
  private restore(): void {
    const draft = this.drafts.pop();
    if (!draft) return;
    this.drafts.unshift(...this.own());
    this.undo.hidden = this.drafts.length === 0;
    this.boxes.forEach((box, at) => box.set(draft.sources[at]));
    this.options.settings = draft.settings;
    this.setExample(-1);
    if (this.undo.hidden) this.boxes[0]?.code.input.focus();
    this.onChange();
  }
}
