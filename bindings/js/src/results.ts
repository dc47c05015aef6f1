/** A command's JSON, whose fields the manual lists, with its text and its notes. */
export interface Result {
  /** What the command prints without `--json`. */
  readonly text: string;
  /** Its remarks, such as how it read a log. */
  readonly notes: string[];
  [field: string]: unknown;
}

/** Numbers that are not finite are strings, as in the command's JSON. */
export type Figure = number | "inf" | "-inf" | "nan";

export interface Diagnosis {
  cause: string;
  finding: string;
  help: string;
  /** The line of code to write. */
  fix: string;
  /** The first and the last line of the log that the cause reproduces. */
  lines: [number, number];
  also: Diagnosis[];
  [field: string]: unknown;
}

/** Only `diff` gives `bias`: the loop has no bug, and the rates differ by its truncation error. */
export type Verdict = "pass" | "bias" | "fail" | "inconclusive";

export interface Judged extends Result {
  verdict: Verdict;
  /** Whether the verdict is `pass` or `bias`. */
  passed: boolean;
  /** Why it is inconclusive, or why it fails if no one row says so. */
  reason: string | null;
  /** The parts of the motion that were not logged. */
  not_judged: string[];
}

export interface Checked extends Judged {
  tolerance: number;
  max_position_error: Figure;
  diagnosis: Diagnosis | null;
}

export interface Difference extends Judged {
  max_position_difference: Figure;
  diagnosis: Diagnosis | null;
}

export interface Identification extends Result {
  phases: { kind: string; [field: string]: unknown }[];
  /** Best first, and empty if no rule fits. */
  candidates: { rule: string; law: string; [field: string]: unknown }[];
}

export interface Survey extends Result {
  results: {
    rule: string;
    hz: number;
    verdict: Verdict;
    max_position_error: Figure;
    [field: string]: unknown;
  }[];
  /** Each passes at every whole rate from `lowest_hz` to `highest_hz`. */
  rules: {
    rule: string;
    lowest_hz: number | null;
    highest_hz: number | null;
    [field: string]: unknown;
  }[];
}

/** The fields for the constants that were given. */
export interface Conversion extends Result {
  /** The number to type on the body. */
  damping?: number;
  /** With the project's, as a scenario takes it. */
  total_damping?: number;
  project_damping?: number | null;
  hz?: number;
  lerp?: number;
  rate?: Figure;
  step_speed?: number;
  step_gravity?: number;
  step_factor?: number;
}

/** Under a rule, what else must be set for the numbers to hold. */
export interface Aimed extends Result {
  hz?: number;
  /** In Godot, the number to type on the body, and what the project adds to it. */
  damping?: number;
  project_damping?: number;
}

/** `per_second` is there if the engine counts per step, as the other numbers then do. */
export interface Shots extends Aimed {
  solutions: {
    velocity: number[];
    time: number;
    miss: number;
    per_second?: { velocity: number[] };
  }[];
}

export interface Jump extends Aimed {
  speed: number;
  gravity: number;
  time: number;
  per_second?: { speed: number; gravity: number };
}

/** @internal The text and the notes are not enumerable, so the result prints as its JSON. */
export function resultOf<T extends Result>(output: {
  json: unknown;
  text: string;
  notes: string[];
}): T {
  const extras = { text: { value: output.text.trimEnd() }, notes: { value: output.notes } };
  return Object.defineProperties(output.json as T, extras);
}
