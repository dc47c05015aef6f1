import type { Response } from "truearc";
import type { Child } from "../dom";
import type { Fields } from "../engine/protocol";
import type { Task } from "../engine/runner";
import { fullReport, notes, problem } from "../widgets/blocks";
import { field, numberOrText, textInput } from "../widgets/fields";

export interface Calculator {
  label: string;
  purpose: string;
  fields: Child[];
  answer: (task: Task) => Promise<Child[]>;
}

/** The values of some controls, by their fields. One that is empty is left out. */
export function valuesOf(controls: Record<string, { value: string }>): Record<string, unknown> {
  const values = Object.entries(controls).map(([name, { value }]) => [name, numberOrText(value)]);
  return Object.fromEntries(values.filter(([, value]) => value !== ""));
}

/** The field for `projectDamping`, which is shown and used only while a Godot body is chosen. */
export class ProjectDamping {
  private readonly input = textInput("0.1");
  private readonly rules: HTMLSelectElement[];
  readonly element = field(
    "The project's damping",
    this.input,
    "Godot adds it to the body's. Type 0 for the damp mode Replace.",
  );

  constructor(...rules: HTMLSelectElement[]) {
    this.rules = rules;
    const show = () => (this.element.style.display = this.applies ? "" : "none");
    for (const rule of rules) rule.addEventListener("input", show);
    show();
  }

  private get applies(): boolean {
    return this.rules.some(({ value }) => value === "godot" || value === "godot-jolt");
  }

  get fields(): Fields<"aim" | "convert"> {
    return this.applies ? valuesOf({ projectDamping: this.input }) : {};
  }
}

/** Runs an operation, and shows its answer with its notes, or else its own message. */
export async function ask<Name extends "aim" | "convert">(
  task: Task,
  operation: Name,
  fields: Fields<Name>,
  show: (response: Response<Name>) => Child[] | Promise<Child[]>,
): Promise<Child[]> {
  const { response, refusal } = await task.run("Solving", operation, fields);
  if (refusal) return [problem(refusal.message)];
  if (response.shortfall) return [problem(response.shortfall.message)];
  return [...(await show(response)), notes(response.notes), fullReport(response.text)];
}
