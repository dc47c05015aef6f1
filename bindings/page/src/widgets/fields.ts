// Labelled controls.

import { type Child, el } from "../dom";

let count = 0;

export function field(label: string, control: HTMLElement, hint?: string): HTMLElement {
  control.id ||= `field-${++count}`;
  const note = hint && el("p", { className: "hint", id: `${control.id}-hint` }, hint);
  if (note) control.setAttribute("aria-describedby", note.id);
  return el("div", "field", el("label", { htmlFor: control.id }, label), control, note);
}

export function row(...fields: Child[]): HTMLElement {
  return el("div", "field-row", ...fields);
}

/** Numbers are typed as text too, so that the command is the judge of them. */
export function textInput(value = ""): HTMLInputElement {
  return el("input", { value, spellcheck: false, autocomplete: "off", autocapitalize: "off" });
}

/** What is no number stays text, so that the engine refuses it under its field's name. */
export function numberOrText(typed: string): number | string {
  const text = typed.trim();
  return text && Number.isFinite(Number(text)) ? Number(text) : text;
}

/** `choices` maps each value to its label. */
export function select(choices: Record<string, string>): HTMLSelectElement {
  const options = Object.entries(choices).map(([value, label]) => el("option", { value }, label));
  return el("select", {}, ...options);
}

/** A row of buttons, of which at most one is pressed. */
export class Choices {
  readonly element: HTMLElement;
  private readonly buttons: HTMLButtonElement[];

  constructor(ariaLabel: string, labels: string[], choose: (index: number) => void) {
    this.buttons = labels.map((label, index) =>
      el("button", { type: "button", onclick: () => choose(index) }, label),
    );
    this.element = el("div", { className: "choices", role: "group", ariaLabel }, ...this.buttons);
  }

  /** An index that no button has releases them all. */
  press(index: number): void {
    this.buttons.forEach((button, at) => (button.ariaPressed = String(at === index)));
  }
}
