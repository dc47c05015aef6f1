/** The commands as functions. Each option is the flag of that name: `toHz` is `--to-hz`. */
import { type Operation, type Response, call } from "./call.js";
import { TruearcError } from "./errors.js";
import { printed } from "./printed.js";
import type { Options, Source } from "./requests.js";
import type * as results from "./results.js";
import { resultOf } from "./results.js";
import type { Scenario } from "./scenario.js";
import type { Vector } from "./vectors.js";

/** A log's text, its bytes, or its rows: each a list of numbers, or an object such as `{ t, x, y }`. */
export type Log = string | Uint8Array | readonly (ArrayLike<number> | object)[];

type Shared<A, B> = Pick<A, keyof A & keyof B>;

/** Overrides of the log reader's guesses. */
export type Reading = Omit<Shared<Options<"check">, Options<"identify">>, "charts">;
/** How a rule is run. */
export type Stepping = Omit<Shared<Options<"simulate">, Options<"compare">>, "rule" | "hz">;
export type Conversions = Options<"convert"> & { scenario?: Scenario };
export type Fitting = Options<"identify"> & { scenario?: Scenario };
export type ShotGoal = Omit<Options<"aim">, "height"> & { target: Vector };
export type JumpGoal = Omit<Options<"aim">, "target"> & { height: number };

/** Measures a log against the exact motion, and explains a failure. Read `passed`. */
export function check(
  scenario: Scenario,
  log: Log,
  options: Options<"check"> = {},
): results.Checked {
  return resultOf(
    call("check", { ...options, scenario: scenario.source, log: sourceOf(log, "log") }),
  );
}

/** Compares logs of one game at several frame rates, and says why they differ. Read `passed`. */
export function diff(logs: readonly Log[], options: Options<"diff"> = {}): results.Difference {
  const sources = logs.map((log, index) => sourceOf(log, `log ${index + 1}`));
  return resultOf(call("diff", { ...options, logs: sources }));
}

/** A log's phases, and the rules and constants that could have made it. */
export function identify(log: Log, options?: Fitting): results.Identification;
/** The launch speed and the drag in a table of test shots. The type argument names that result. */
export function identify<Found extends results.ShotFit>(table: Log, options?: Fitting): Found;
export function identify(log: Log, options: Fitting = {}): results.Result {
  const scenario = options.scenario?.source;
  return resultOf(call("identify", { ...options, scenario, log: sourceOf(log, "log") }));
}

/** Measures rules against the exact motion, over frame rates. */
export function compare(scenario: Scenario, options: Options<"compare"> = {}): results.Survey {
  return resultOf(call("compare", { ...options, scenario: scenario.source }));
}

/** A rule's own steps, as rows under the scenario's `columns`. */
export function simulate(
  scenario: Scenario,
  options: Omit<Options<"simulate">, "charts" | "noRows"> & { rule: string },
): number[][] {
  return whole(call("simulate", { ...options, scenario: scenario.source })).result.samples;
}

/** Carries a damping number, a lerp or per-step constants to another rule or frame rate. */
export function convert(options: Conversions): results.Conversion {
  return resultOf(whole(call("convert", { ...options, scenario: options.scenario?.source })));
}

/** The launches that reach a target. It throws if there is none. */
export function aim(scenario: Scenario, goal: ShotGoal): results.Shots;
/** The constants of a jump. With no scenario, it is in a vacuum and needs a `time`. */
export function aim(scenario: Scenario | null, goal: JumpGoal): results.Jump;
export function aim(scenario: Scenario | null, goal: ShotGoal | JumpGoal): results.Result {
  return resultOf(whole(call("aim", { ...goal, scenario: scenario?.source })));
}

function sourceOf(log: Log, name: string): Source {
  if (!Array.isArray(log)) return { name, text: log as string | Uint8Array };
  const line = (row: object): string =>
    Symbol.iterator in row ? Array.from(row as number[]).join(",") : printed(row);
  return { name, text: log.map((row: object) => `${line(row)}\n`).join("") };
}

/** For an operation whose result is of no use if it falls short. */
function whole<T extends Response<Operation>>(response: T): T {
  if (response.shortfall) throw new TruearcError(response.shortfall, response.notes);
  return response;
}
