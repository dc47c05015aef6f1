import type { Responses, Suggestion } from "./generated/responses.js";
import { Refusal } from "./native.js";

/**
 * 0: fine. 1: a check failed, or there is no solution. 2: bad input. 3: the accuracy cannot be kept.
 * 4: a check is inconclusive.
 */
export type Status = 0 | 1 | 2 | 3 | 4;

/** A refusal, whose message names the cause. */
export class TruearcError extends Error {
  override readonly name = "TruearcError";
  /** The command's exit status. */
  readonly status: Status;
  /** The name of the scenario or the log that is at fault. */
  readonly file: string | null;
  /** Its line, from 1. */
  readonly line: number | null;
  /** Settings that would settle it, if they are applied together. */
  readonly suggestions: Suggestion[];
  /** The remarks that were made before it, such as how a log was read. */
  readonly notes: string[];

  /** @internal */
  constructor({ status, message, file, line, suggestions }: Responses["error"], notes: string[]) {
    super(message);
    this.status = status as Status;
    this.file = file;
    this.line = line;
    this.suggestions = suggestions;
    this.notes = notes;
  }
}

/** @internal */
export function orThrow<T>(work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    const { json, notes } = thrown;
    thrown.free();
    throw new TruearcError(JSON.parse(json) as Responses["error"], notes);
  }
}
