/** The commands as functions. Each option is the flag of that name: `toHz` is `--to-hz`. */
import { TruearcError } from "./errors.js";
import type * as results from "./results.js";
import { resultOf } from "./results.js";
import { type Output, run } from "./run.js";
import type { Scenario } from "./scenario.js";

/** A log's text, its bytes, or its rows. */
export type Log = string | Uint8Array | readonly ArrayLike<number>[];

/** Overrides of the log reader's guesses. */
export interface Reading {
  hz?: number;
  timeColumn?: string;
  timeUnit?: "s" | "ms" | "us" | "ns" | "frames" | "dt" | "dt-ms";
  start?: number;
  positionColumns?: string | string[];
  velocityColumns?: string | string[];
  columns?: string | string[];
  shape?: string;
  axes?: string | string[];
  scale?: number;
  body?: string;
  lines?: string;
  delimiter?: string;
  decimal?: "point" | "comma";
  skipBadRows?: boolean;
  skipIdle?: boolean;
}

/** What a check allows, and the rule to measure against in place of the exact motion. */
export interface Limits {
  tolerance?: number;
  velocityTolerance?: number;
  spinTolerance?: number;
  apexTolerance?: number;
  impactTimeTolerance?: number;
  rule?: string;
}

/** How a rule is run. */
export interface Stepping {
  float?: "f32" | "f64";
  substeps?: number;
  collision?: "reflect" | "time-of-impact" | "stop-short" | "least-overlap";
}

export interface Conversions {
  hz: number;
  toHz?: number;
  from?: string;
  to?: string;
  damping?: number;
  /** What a Godot project adds to each body's damping: 0.1 by default, and 0 for Replace. */
  projectDamping?: number;
  /** The throw on which to measure the path error that remains. */
  scenario?: Scenario;
  stepSpeed?: number;
  stepGravity?: number;
  stepFactor?: number;
  lerp?: number;
}

export interface ShotGoal {
  target: number[];
  targetVelocity?: number[];
  speed?: number;
  time?: number;
  angle?: number;
  apex?: number;
  rule?: string;
  hz?: number;
  /** What a Godot project adds to each body's damping: 0.1 by default, and 0 for Replace. */
  projectDamping?: number;
}

export interface JumpGoal {
  height: number;
  time?: number;
  rule?: string;
  hz?: number;
  /** What a Godot project adds to each body's damping: 0.1 by default, and 0 for Replace. */
  projectDamping?: number;
}

type Files = Record<string, string | Uint8Array>;

/** Measures a log against the exact motion, and explains a failure. Read `passed`. */
export function check(
  scenario: Scenario,
  log: Log,
  options: Limits & Reading & { strict?: boolean } = {},
): results.Checked {
  return verdict(command("check", options, { ...filesOf(scenario), log: fileOf(log) }));
}

/** Compares logs of one game at several frame rates, and says why they differ. Read `passed`. */
export function diff(
  logs: readonly Log[],
  options: Reading & { tolerance?: number; rates?: number[] } = {},
): results.Difference {
  const named = logs.map((log, index) => [`log ${index + 1}`, fileOf(log)] as const);
  return verdict(command("diff", options, Object.fromEntries(named)));
}

/** A log's phases, and the rules and constants that could have made it. */
export function identify(
  log: Log,
  options: Reading & { gravity?: number[]; noise?: number } = {},
): results.Identification {
  return verdict(command("identify", options, { log: fileOf(log) }));
}

/** Measures rules against the exact motion, over frame rates. */
export function compare(
  scenario: Scenario,
  options: Stepping & {
    rule?: string | string[];
    hz?: number | number[];
    tolerance?: number;
    seed?: number;
  } = {},
): results.Survey {
  return resultOf(succeeded(command("compare", options, filesOf(scenario))));
}

/** A rule's own steps, as rows under the scenario's `columns`. */
export function simulate(
  scenario: Scenario,
  options: Stepping & { rule: string; hz?: number; damping?: number },
): number[][] {
  const output = succeeded(command("simulate", { ...options, json: true }, filesOf(scenario)));
  return (JSON.parse(output.text) as { samples: number[][] }).samples;
}

/** Carries a damping number, a lerp or per-step constants to another rule or frame rate. */
export function convert({ scenario, ...options }: Conversions): results.Conversion {
  const flags = flagsOf({ ...options, scenario: scenario && "scenario" });
  return resultOf(succeeded(run(["convert", ...flags], filesOf(scenario))));
}

/** The launches that reach a target. It throws if there is none. */
export function aim(scenario: Scenario, goal: ShotGoal): results.Shots;
/** The constants of a jump. With no scenario, it is in a vacuum and needs a `time`. */
export function aim(scenario: Scenario | null, goal: JumpGoal): results.Jump;
export function aim(scenario: Scenario | null, goal: ShotGoal | JumpGoal): results.Result {
  return resultOf(succeeded(command("aim", goal, filesOf(scenario))));
}

function command(name: string, options: object, files: Files): Output {
  return run([name, ...Object.keys(files), ...flagsOf(options)], files);
}

function flagsOf(options: object): string[] {
  return Object.entries(options).flatMap(([name, value]: [string, unknown]) => {
    const flag = `--${name.replace(/[A-Z]/g, "-$&").replaceAll("_", "-").toLowerCase()}`;
    if (value === undefined || value === null || value === false) return [];
    return value === true ? flag : `${flag}=${String(value)}`;
  });
}

function filesOf(scenario?: Scenario | null): Files {
  return scenario ? { scenario: scenario.toToml() } : {};
}

function fileOf(log: Log): string | Uint8Array {
  if (!Array.isArray(log)) return log as string | Uint8Array;
  return log.map((row: ArrayLike<number>) => `${Array.from(row).join(",")}\n`).join("");
}

function succeeded(output: Output): Output {
  if (output.status !== 0) throw new TruearcError(output);
  return output;
}

/** A failed check is an answer, and no error. */
function verdict<T extends results.Result>(output: Output): T {
  if (![1, 4].includes(output.status) || output.json === null) return resultOf(succeeded(output));
  return resultOf({ ...output, notes: output.notes.concat(output.error ?? []) });
}
