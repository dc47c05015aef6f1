import type { Child } from "../dom";
import type { Files, Output } from "../engine/protocol";
import type { Task } from "../engine/runner";
import { fullReport, notes, problem } from "../widgets/blocks";
import { field, textInput } from "../widgets/fields";

export interface Calculator {
  label: string;
  purpose: string;
  fields: Child[];
  answer: (task: Task) => Promise<Child[]>;
}

/** Flags with the values of their fields. One whose field is empty is left out. */
export function flags(fields: Record<string, { value: string }>): string[] {
  return Object.entries(fields).flatMap(([name, { value }]) =>
    value.trim() ? [`--${name}`, value.trim()] : [],
  );
}

/** The field for `--project-damping`, which is shown and used only while a Godot body is chosen. */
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

  get flags(): string[] {
    return this.applies ? flags({ "project-damping": this.input }) : [];
  }
}

/** Runs a command, and shows its answer with its notes, or else its own message. */
export async function ask<Json>(
  task: Task,
  args: string[],
  show: (json: Json, output: Output) => Child[] | Promise<Child[]>,
  files?: Files,
): Promise<Child[]> {
  const output = await task.run("Solving", args, files);
  if (output.error !== null) return [problem(output.error)];
  return [
    ...(await show(output.json as Json, output)),
    notes(output.notes),
    fullReport(args, output),
  ];
}
