import { afterTyping } from "../debounce";
import { type Child, el } from "../dom";
import { catalogue } from "../engine/lists";
import { DocumentBox, type Source } from "../widgets/document-box";
import { field } from "../widgets/fields";

const FIRST = "controller";

/** The catalogue and an editor. An edit goes to a copy, so picking another scenario loses nothing. */
export class Scenarios {
  readonly box: DocumentBox;
  readonly elements: Child[];
  private readonly own = el("optgroup", { label: "Yours", hidden: true });
  private readonly picker = el("select", {}, this.own);
  private readonly sources = new Map<HTMLOptionElement | undefined, Source>();

  constructor(onChange: () => void) {
    const typed = afterTyping(onChange);
    this.box = new DocumentBox({
      label: "Scenario file",
      name: "mine.toml",
      placeholder: "Type, paste or drop a scenario.",
      onEdit: () => {
        if (this.picked?.parentNode !== this.own) this.keep(`${this.picker.value}, edited`);
        this.sources.set(this.picked, this.box.source);
        typed();
      },
      onReplace: (source) => {
        this.box.set(source);
        this.keep(source.name);
        onChange();
      },
    });

    const standard = this.picker.appendChild(el("optgroup", { label: "Catalogue" }));
    for (const { name, toml } of catalogue) {
      const option = standard.appendChild(el("option", { selected: name === FIRST }, name));
      this.sources.set(option, { name: `${name}.toml`, text: toml });
    }
    this.box.set(this.sources.get(this.picked));
    this.picker.onchange = () => {
      this.box.set(this.sources.get(this.picked));
      onChange();
    };
    const hint =
      "A start, the forces, the buttons pressed and what is in the way. truearc solves it exactly, and sets a game loop beside it. Edit any number below.";
    this.elements = [field("Scenario", this.picker, hint), this.box.element];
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
