import { type Child, el } from "./dom";

/** A number that a result may lack. */
export type Figure = number | null | undefined;

export function significant(value: Figure, digits = 4): string {
  if (typeof value !== "number") return "–";
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "inf").toLowerCase();
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size !== 0 && (size < 1e-4 || size >= 1e9) ? rounded.toExponential() : String(rounded);
}

/** The shortest number within the uncertainty of a measured one. */
export function measured(value: number, uncertainty: number): string {
  const roundings = [
    0,
    ...[1, 2, 3, 4, 5, 6, 7].map((digits) => Number(value.toPrecision(digits))),
  ];
  return significant(roundings.find((near) => Math.abs(near - value) <= uncertainty) ?? value, 8);
}

/** A number to type into a game. What matters in a factor near 1 is its distance from 1. */
export function constant(value: Figure): string {
  const gap = typeof value === "number" ? Math.abs(1 - value) : 1;
  const nines = gap > 1e-12 && gap < 0.01 ? Math.floor(-Math.log10(gap)) : 0;
  return significant(value, Math.min(7 + nines, 15));
}

export function vector(values: Figure[]): string {
  return values.map((value) => significant(value)).join(", ");
}

/** A command's words, with its `quoted` parts set as code. */
export function prose(text: string): Child[] {
  return text.split(/`([^`\n]*)`/).map((part, index) => (index % 2 ? el("code", {}, part) : part));
}

/** A command's clause as a sentence. A first word that may be a name keeps its case. */
export function sentence(clause: string): Child[] {
  const text = clause.trim().replace(/^(?:a|[a-z]{2,})[ ,:]/, capitalised);
  return prose(/[.:]$/.test(text) ? text : `${text}.`);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
