/** Playing one's own game at several frame rates. */
import { orThrow } from "./errors.js";
import type * as schema from "./generated/responses.js";
import * as native from "./native.js";
import { printed } from "./printed.js";
import { type Options, requestOf } from "./requests.js";
import { type Probed, responseOf, resultOf } from "./results.js";
import { AssertionError } from "./steps.js";

/** One frame: it gets its length and the keys that are down, and returns the numbers to follow. */
export type Update = (dt: number, keys: ReadonlySet<string>) => number | object;

type Settings = Omit<Options<"probe">, "keys">;

/**
 * Says whether a game depends on the frame rate, and why. `newGame` makes a fresh game for each run.
 * A key is written as in `right@0.25-1.5`.
 */
export function probe(
  newGame: () => Update,
  keys: readonly string[] = [],
  options: Settings = {},
): Probed {
  const play = (frames: string) => {
    const update = newGame();
    const lines = frames.trimEnd().split("\n");
    const step = ([dt, ...down]: string[]) => lineOf(update(Number(dt), new Set(down)));
    return lines.map((line) => step(line.split(" "))).join("\n");
  };
  const request = requestOf({ language: "javascript", ...options, keys });
  return resultOf(responseOf(orThrow(() => native.probe(request, play))) as schema.ProbedResponse);
}

/** Asserts that a game does not depend on the frame rate. */
export function assertProbe(
  newGame: () => Update,
  keys: readonly string[] = [],
  options: Settings = {},
): void {
  const { passed, text } = probe(newGame, keys, options);
  if (!passed) throw new AssertionError(text);
}

function lineOf(state: unknown): string {
  if (state !== undefined) return printed(state);
  throw new TypeError("`update(dt, keys)` must return the numbers to follow");
}
