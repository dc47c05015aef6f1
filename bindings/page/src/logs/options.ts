// The form of options for reading and judging logs.

import type { Suggestion } from "truearc";
import { el } from "../dom";
import { type LogOption, logOptions } from "../engine/lists";
import { type Units, readList, readNumber } from "../numbers";
import { blame, field, textInput } from "../widgets/fields";
import { SECONDS, readAt } from "../widgets/numbers";

/** What was typed, by field. A switch that is on has an empty text, as in a suggestion. */
export type Settings = Record<string, string>;

const LENGTHS = { px: 1, m: 1, cm: 1 };
const RATES = { hz: 1, fps: 1 };
const UNITS: Record<string, Units> = {
  hz: RATES,
  rates: RATES,
  tuned_hz: RATES,
  start: SECONDS,
  tolerance: LENGTHS,
  noise: LENGTHS,
};

export const labelOf = (name: string): string => name.replaceAll("_", " ");

export class OptionsForm {
  readonly element: HTMLDetailsElement;
  private readonly inUse = el("span", "hint");
  private readonly controls = new Map<string, HTMLInputElement>();
  /** The settings that a message suggested, each with the operation that it came from. */
  private readonly offered = new Map<string, string>();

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

  /** The settings that an operation takes, as fields of its request. It throws a `FieldError`. */
  fieldsFor(operation: string): Record<string, unknown> {
    const { settings } = this;
    const fields = logOptions.flatMap(({ name, kind, operations }): [string, unknown][] => {
      const control = this.controls.get(name);
      if (!control || !(name in settings) || !operations.includes(operation)) return [];
      if (kind === "switch" || kind === "text")
        return [[name, kind === "switch" || settings[name]]];
      const read = kind === "number" ? readNumber : readList;
      return [[name, readAt(control, (typed) => read(typed, UNITS[name]))]];
    });
    return Object.fromEntries(fields);
  }

  /** Throws a `FieldError` if a refusal is of an option that is set. */
  blame(message: string): void {
    const { settings } = this;
    blame(message, Object.fromEntries([...this.controls].filter(([name]) => name in settings)));
  }

  accept(suggestions: Suggestion[], operation: string): void {
    const suggested = suggestions.map(({ setting, value }) => [setting, value]);
    this.settings = { ...this.settings, ...Object.fromEntries(suggested) };
    suggestions.forEach(({ setting }) => this.offered.set(setting, operation));
  }

  /** A suggestion is for the text that it was made of. This clears those of one operation, or all. */
  withdraw(operation?: string): void {
    const isStale = (name: string): boolean =>
      this.offered.has(name) && (!operation || this.offered.get(name) === operation);
    const kept = Object.entries(this.settings).filter(([name]) => !isStale(name));
    this.settings = Object.fromEntries(kept);
    [...this.offered.keys()].filter(isStale).forEach((name) => this.offered.delete(name));
  }

  private field({ name, kind, hint }: LogOption): HTMLElement {
    const control = kind === "switch" ? el("input", { type: "checkbox" }) : textInput();
    control.oninput = () => this.offered.delete(name);
    this.controls.set(name, control);
    return field(labelOf(name), control, hint);
  }

  /** A closed form still shows what is set. */
  private summarise(): void {
    this.inUse.textContent = Object.keys(this.settings).map(labelOf).join(", ");
  }
}
