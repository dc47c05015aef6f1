/**
 * 0: fine. 1: a check failed, or there is no solution. 2: bad input. 3: the accuracy cannot be kept.
 * 4: a check is inconclusive.
 */
export type Status = 0 | 1 | 2 | 3 | 4;

/** @internal */
export interface Failure {
  status: Status;
  error: string | null;
  line: number | null;
}

/** A refusal, with the message that the `truearc` command gives. */
export class TruearcError extends Error {
  override readonly name = "TruearcError";
  /** The command's exit status. */
  readonly status: Status;
  /** The line of a scenario that is at fault, from 1. */
  readonly line: number | null;

  /** @internal */
  constructor({ status, error, line }: Failure) {
    super(error?.replace(/^error: /, ""));
    this.status = status;
    this.line = line;
  }
}

/** @internal The library throws a failure as its JSON. */
export function orThrow<T>(work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    const isFailure = typeof thrown === "string" && thrown.startsWith('{"status":');
    throw isFailure ? new TruearcError(JSON.parse(thrown) as Failure) : thrown;
  }
}
