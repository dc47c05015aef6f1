import { type Child, el } from "./dom";

/** A number in the commands' JSON, where those that are not finite are strings. */
export type Figure = number | "inf" | "-inf" | "nan" | null | undefined;

export function significant(value: Figure, digits = 4): string {
  if (typeof value !== "number") return value ?? "–";
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size !== 0 && (size < 1e-4 || size >= 1e9) ? rounded.toExponential() : String(rounded);
}

/** A measured number, without the digits that its uncertainty hides. */
export function measured(value: number, uncertainty: number): string {
  const place = 10 ** Math.floor(Math.log10(uncertainty));
  return significant(place > 0 ? Math.round(value / place) * place : value, 7);
}

export function vector(values: Figure[], digits = 4): string {
  return values.map((value) => significant(value, digits)).join(", ");
}

/** A command's words, with its `quoted` parts set as code. */
export function prose(text: string): Child[] {
  return text.split(/`([^`\n]*)`/).map((part, index) => (index % 2 ? el("code", {}, part) : part));
}

/** A command's clause as a sentence. A first word that may be a name keeps its case. */
export function sentence(clause: string): Child[] {
  const text = clause.trim().replace(/^(?:a|[a-z]{2,})[ ,:]/, capitalised);
  return prose(text.endsWith(".") ? text : `${text}.`);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
