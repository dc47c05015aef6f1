// Labelled controls.

import { type Child, el } from "../dom";
import { capitalised } from "../format";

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

export function textInput(value = ""): HTMLInputElement {
  return el("input", { value, spellcheck: false, autocomplete: "off", autocapitalize: "off" });
}

type Control = HTMLInputElement | HTMLSelectElement;

const labelOf = (control: Control): string => control.labels?.[0]?.textContent ?? "";

/** A mistake in one field. */
export class FieldError extends Error {
  readonly label: string;

  constructor(
    private readonly control: Control,
    message: string,
  ) {
    super(message);
    this.label = labelOf(control);
  }

  /** Shows the message at the field, and gives a function that takes it away. */
  flag(): () => void {
    const { control } = this;
    const note = el("p", { className: "fault", role: "alert" }, this.message);
    control.ariaInvalid = "true";
    control.after(note);
    control.closest("details")?.toggleAttribute("open", true);
    return () => {
      control.ariaInvalid = null;
      note.remove();
    };
  }
}

/**
 * Throws the engine's message as a `FieldError`, if it names one of these controls. They are listed by
 * their fields in the request, which the message then calls by their labels.
 */
export function blame(message: string, controls: Record<string, Control>): void {
  const byWords = new Map(
    Object.entries(controls).map(([name, control]) => [
      name.replace(/_|(?=[A-Z])/g, " ").toLowerCase(),
      control,
    ]),
  );
  let first: Control | undefined;
  const reworded = message.replace(/[“`]([a-z ]+)[”`]/g, (quoted, words: string) => {
    const control = byWords.get(words);
    first ??= control;
    return control ? `“${labelOf(control)}”` : quoted;
  });
  if (first) throw new FieldError(first, capitalised(reworded.replaceAll("`", "")));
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
