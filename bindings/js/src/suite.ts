/** Running a physics engine through the suite. */
import { orThrow } from "./errors.js";
import type * as schema from "./generated/responses.js";
import * as native from "./native.js";
import { type Options, requestOf } from "./requests.js";
import { type SuiteReport, responseOf, resultOf } from "./results.js";
import { Scenario, type ScenarioKeys } from "./scenario.js";

/**
 * Steps a new world at the scenario's `hz`, for its `duration`. It returns a row for each step under
 * the scenario's `columns`, or a log's text, or null to skip the scenario.
 */
export type SuiteEngine = (scenario: Scenario) => readonly ArrayLike<number>[] | string | null;

export type SuiteOptions = Omit<Options<"suite">, "scenarios" | "baseline" | "document"> & {
  /** These are run in place of the suite's. */
  scenarios?: Record<string, Scenario>;
  /** The known failures and skips, or the text of a file of them. */
  baseline?: Record<string, schema.Outcome> | string;
};

/** Says whether an engine converges to the exact motion as its step shrinks. Read `passed`. */
export function suite(engine: SuiteEngine, options: SuiteOptions = {}): SuiteReport {
  const run = (keys: string) => {
    const scenario = new Scenario(JSON.parse(keys) as ScenarioKeys);
    const rows = engine(scenario);
    return rows === null || typeof rows === "string" ? rows : logOf(scenario, rows);
  };
  const { scenarios = {}, baseline } = options;
  const request = requestOf({
    ...options,
    scenarios: Object.entries(scenarios).map(([name, it]) => ({ ...it.source, name })),
    baseline: baseline === undefined ? null : { name: "baseline", text: fileOf(baseline) },
  });
  const response = responseOf(orThrow(() => native.suite(request, run)));
  return resultOf(response as schema.SuiteReportResponse);
}

function fileOf(baseline: Record<string, string> | string): string {
  if (typeof baseline === "string") return baseline;
  const line = (pair: string[]) => pair.map((it) => JSON.stringify(it)).join(" = ");
  return Object.entries(baseline).map(line).join("\n");
}

/** A row may stop short of the last columns. */
function logOf({ columns }: Scenario, rows: readonly ArrayLike<number>[]): string {
  // A forgotten `return`, or a promise, must not count as a skip.
  if (!Array.isArray(rows as unknown)) {
    throw new TypeError(`an engine must return null, or rows under ${columns.join(", ")}`);
  }
  const lines = rows.map((row) => Array.from(row).join(","));
  return [columns.slice(0, rows[0]?.length).join(","), ...lines].join("\n");
}
