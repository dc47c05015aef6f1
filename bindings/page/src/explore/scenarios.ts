import { el } from "../dom";
import { DocumentBox, type Source, isWholeScenario } from "../widgets/document-box";
import { field } from "../widgets/fields";
import { menu } from "./menu";

const FIRST = "controller";

/** The catalogue and an editor. An edit goes to a copy, so picking another scenario loses nothing. */
export class Scenarios {
  readonly box: DocumentBox;
  readonly menu: HTMLElement;
  private readonly own = el("optgroup", { label: "Yours", hidden: true });
  private readonly picker = el("select", {}, this.own);
  private readonly sources = new Map<HTMLOptionElement | undefined, Source>();

  constructor(onChange: () => void, onTyping: () => void) {
    this.box = new DocumentBox({
      label: "Scenario file",
      name: "mine.toml",
      placeholder: "Type, paste or drop a scenario.",
      isWhole: isWholeScenario,
      onEdit: () => {
        if (this.picked?.parentNode !== this.own) this.keep(`${this.picked?.text}, edited`);
        this.sources.set(this.picked, this.box.source);
        onTyping();
      },
      onReplace: (source) => {
        this.box.set(source);
        this.keep(source.name);
        onChange();
      },
    });

    for (const [label, items] of menu().filter(([, items]) => items.length > 0)) {
      const group = this.picker.appendChild(el("optgroup", { label }));
      for (const { title, name, toml } of items) {
        const option = el("option", { value: name, selected: name === FIRST }, title);
        this.sources.set(group.appendChild(option), { name: `${name}.toml`, text: toml });
      }
    }
    this.box.set(this.sources.get(this.picked));
    this.picker.onchange = () => {
      this.box.set(this.sources.get(this.picked));
      onChange();
    };
    const hint = "truearc solves it exactly, and sets a game loop beside it.";
    this.menu = field("Scenario", this.picker, hint);
  }

  private get picked(): HTMLOptionElement | undefined {
    return this.picker.selectedOptions[0];
  }

  /** Lists what is in the box among the user's own, and picks it. */
  private keep(label: string): void {
    const taken = [...this.own.children].filter((it) => it.textContent.startsWith(label)).length;
    const option = el("option", {}, taken ? `${label} (${taken + 1})` : label);
    this.own.hidden = false;
    this.own.appendChild(option).selected = true;
    this.sources.set(option, this.box.source);
  }
}
