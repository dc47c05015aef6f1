// The form of options for reading and judging logs.

import type { Suggestion } from "truearc";
import { el } from "../dom";
import { type LogOption, logOptions } from "../engine/lists";
import { field, numberOrText, textInput } from "../widgets/fields";

/** What was typed, by field. A switch that is on has an empty text, as in a suggestion. */
export type Settings = Record<string, string>;

/** Capitals stand for a value that only the user knows. */
const PLACEHOLDER = /^[A-Z]+(,[A-Z]+)*$/;

const labelOf = (name: string): string => name.replaceAll("_", " ");

/** The settings that an operation takes, as fields of its request. */
export function fieldsFor(operation: string, settings: Settings): Record<string, unknown> {
  const fields = logOptions.flatMap(({ name, kind, operations }) => {
    const text = settings[name];
    if (text === undefined || !operations.includes(operation)) return [];
    return [[name, { switch: true, number: numberOrText(text), text }[kind]]];
  });
  return Object.fromEntries(fields);
}

/** The words on the button that applies some suggestions. */
export function offer(suggestions: Suggestion[]): string {
  const each = suggestions.map(({ setting, value }) => labelOf(setting) + (value && ` = ${value}`));
  return `Set ${each.join(", ")}`;
}

export class OptionsForm {
  readonly element: HTMLDetailsElement;
  private readonly inUse = el("span", "hint");
  private readonly controls = new Map<string, HTMLInputElement>();

  constructor(onEdit: () => void) {
    const fields = el("div", "option-fields", ...logOptions.map((option) => this.field(option)));
    this.element = el("details", "options", el("summary", {}, "Options ", this.inUse), fields);
    this.element.oninput = () => {
      this.summarise();
      onEdit();
    };
  }

  get settings(): Settings {
    const entries = [...this.controls].flatMap(([name, { type, checked, value }]) => {
      if (type === "checkbox") return checked ? [[name, ""]] : [];
      return value.trim() ? [[name, value.trim()]] : [];
    });
    return Object.fromEntries(entries);
  }

  set settings(settings: Settings) {
    for (const [name, control] of this.controls) {
      if (control.type === "checkbox") control.checked = name in settings;
      else control.value = settings[name] ?? "";
    }
    this.summarise();
  }

  /** Fills in the suggestions. It is false if one has a placeholder, which is then selected. */
  apply(suggestions: Suggestion[]): boolean {
    const suggested = suggestions.map(({ setting, value }) => [setting, value]);
    this.settings = { ...this.settings, ...Object.fromEntries(suggested) };
    const unknown = suggestions.find(({ value }) => PLACEHOLDER.test(value));
    const control = this.controls.get((unknown ?? suggestions[0])?.setting ?? "");
    this.element.open = true;
    control?.focus();
    if (unknown) control?.select();
    return !unknown;
  }

  private field({ name, kind, hint }: LogOption): HTMLElement {
    const control = kind === "switch" ? el("input", { type: "checkbox" }) : textInput();
    this.controls.set(name, control);
    return field(labelOf(name), control, hint.replaceAll("`", ""));
  }

  /** A closed form still shows what is set. */
  private summarise(): void {
    this.inUse.textContent = Object.keys(this.settings).map(labelOf).join(", ");
  }
}
