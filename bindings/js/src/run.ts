import type { Status } from "./errors.js";
import * as native from "./native.js";
import { bytesOf } from "./scenario.js";

/** A line, or a set of marks, of a `Chart`. */
export interface Series {
  /** Empty for scenery. */
  label: string;
  colour: string;
  style: "line" | "dotted-line" | "dots" | "rings" | "filled";
  points: [number, number][];
  /** On a path, the time of each point. */
  times: number[];
}

/** The data behind a `--plot`. */
export interface Chart {
  title: string;
  labels: [string, string];
  ranges: [[number, number], [number, number]];
  /** Whether each y is negated, so that the axis counts downwards. */
  countsDown: boolean;
  series: Series[];
}

/** All that a command produced. */
export interface Output {
  status: Status;
  /** Standard output. */
  text: string;
  /** What `--json` prints, with or without that flag. Rows, events and schemas are only in `text`. */
  json: unknown;
  notes: string[];
  error: string | null;
  /** The line of a scenario that `error` is about, from 1. */
  line: number | null;
  /** The files that it wrote. `--plot` writes none, and fills `charts`. */
  files: Record<string, string>;
  charts: Chart[];
}

/**
 * Runs a `truearc` command, but for `init`, `golden` and `ei`, on files held in memory. Bad input
 * gives a `status` and an `error`, and throws nothing.
 */
export function run(
  args: readonly string[],
  files: Record<string, string | Uint8Array> = {},
  onProgress: (done: number, total: number) => void = () => undefined,
): Output {
  const contents = Object.values(files).map(bytesOf);
  return JSON.parse(
    native.run(args.map(String), Object.keys(files), contents, onProgress),
  ) as Output;
}
