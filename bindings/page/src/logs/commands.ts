// Which commands answer for what is in the boxes.

import type { Files } from "../engine/protocol";
import type { Source } from "../widgets/document-box";
import { flagGroups } from "./flags";

export interface Command {
  name: "identify" | "diff" | "check";
  args: string[];
  /** The logs that it reads, by their place among those given. */
  logs: number[];
  /** Their names. */
  names: string[];
  files: Files;
}

/** The flags of `check` that `diff` would refuse. */
const CHECK_ONLY = /^--(rule|strict|(velocity|spin|apex|impact-time)-tolerance)$/;

/** Names that differ from each other, and that cannot be taken for flags. */
function distinctNames(logs: Source[]): string[] {
  const names = logs.map(({ name }) => name.replace(/^-/, "_"));
  return names.map((name, at) => (names.indexOf(name) < at ? `second-${name}` : name));
}

/** `check` knows a golden file by its name. */
function scenarioName({ name, text }: Source): string {
  const extension = text.trimStart().startsWith("{") ? ".json" : ".toml";
  return name.replace(/^-/, "_").replace(/(\.\w+)?$/, extension);
}

/** One log is identified, and two are compared. With a scenario, each is checked against it. */
export function commands(logs: Source[], scenario: Source | undefined, flags: string): Command[] {
  const names = distinctNames(logs);
  const groups = flagGroups(flags).filter(([flag]) => flag !== "--json");
  const command = (name: Command["name"], indexes: number[], extra: string[][]): Command => {
    const inputs = logs.map((log, at) => ({ ...log, name: names[at] ?? log.name }));
    const own = inputs.filter((_, at) => indexes.includes(at));
    const all =
      scenario && name === "check" ? [{ ...scenario, name: scenarioName(scenario) }, ...own] : own;
    return {
      name,
      args: [name, ...all.map((source) => source.name), ...extra.flat()],
      logs: indexes,
      names: own.map((source) => source.name),
      files: Object.fromEntries(all.map(({ name, whole, text }) => [name, whole ?? text])),
    };
  };
  if (logs.length === 1) return [command(scenario ? "check" : "identify", [0], groups)];
  if (!scenario) return [command("diff", [0, 1], groups)];

  const forDiff = groups.filter(([flag = ""]) => !CHECK_ONLY.test(flag));
  const forCheck = (log: number): string[][] =>
    groups.map((group) =>
      group[0] === "--rates" ? ["--hz", group[1]?.split(",")[log] ?? ""] : group,
    );
  return [
    command("diff", [0, 1], forDiff),
    ...[0, 1].map((log) => command("check", [log], forCheck(log))),
  ];
}
