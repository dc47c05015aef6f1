import type { Child } from "../dom";
import type { Files, Output } from "../engine/protocol";
import type { Task } from "../engine/runner";
import { fullReport, notes, problem } from "../widgets/blocks";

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
