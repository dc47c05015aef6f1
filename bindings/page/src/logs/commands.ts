// Which operations answer for what is in the boxes.

import type { Input } from "../engine/protocol";
import { type Source, inputOf } from "../widgets/document-box";

export type LogOperation = "identify" | "diff" | "check";

export interface Command<Name extends LogOperation = LogOperation> {
  operation: Name;
  fields: Record<string, unknown>;
  /** The logs that it reads, by their place among those given. */
  logs: number[];
  /** Their names. */
  names: string[];
}

/** An error says by name which log is at fault. */
function distinct(logs: Input[]): Input[] {
  const names = logs.map(({ name }) => name);
  return logs.map(({ name, text }, at) => ({
    name: names.indexOf(name) < at ? `second-${name}` : name,
    text,
  }));
}

/** `check` knows a golden file by its name. */
export function scenarioInput(source: Source): Input {
  const extension = source.text.trimStart().startsWith("{") ? ".json" : ".toml";
  return { ...inputOf(source), name: source.name.replace(/(\.\w+)?$/, extension) };
}

/** One log is identified, and two are compared. With a scenario, each is checked against it. */
export function commands(
  sources: Source[],
  scenario: Source | undefined,
  fieldsFor: (operation: LogOperation) => Record<string, unknown>,
): Command[] {
  const logs = distinct(sources.map(inputOf));
  const command = (operation: LogOperation, places: number[], own: object): Command => ({
    operation,
    fields: { ...fieldsFor(operation), ...own },
    logs: places,
    names: logs.filter((_, at) => places.includes(at)).map(({ name }) => name),
  });
  const isPair = logs.length > 1;
  const diffs = isPair ? [command("diff", [0, 1], { logs })] : [];
  if (!scenario) return isPair ? diffs : [command("identify", [0], { log: logs[0] })];

  const checks = logs.map((log, at) => {
    const hz = (diffs[0]?.fields.rates as number[] | undefined)?.[at];
    const own = { log, scenario: scenarioInput(scenario), ...(hz && { hz }) };
    return command("check", [at], own);
  });
  return [...diffs, ...checks];
}
