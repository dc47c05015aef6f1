/**
 * What scenarios hold in WebAssembly. No collector frees that memory while a loop runs, so only the
 * newest few are kept, and an older one is made again when it is next used.
 */
import { orThrow } from "./errors.js";
import type * as native from "./native.js";

/** Enough for every body of a scene to be asked each frame, in a few megabytes. */
const MOST_KEPT = 256;

/** @internal */
export class Solution {
  static readonly #kept = new Set<Solution>();
  readonly #make: () => native.Solved;
  #solved: native.Solved | undefined;

  /** It calls `make` at once, so that bad input throws here. */
  constructor(make: () => native.Solved) {
    this.#make = make;
    this.get();
  }

  /** Good until the next is made. */
  get(): native.Solved {
    if (this.#solved) return this.#solved;
    const solved = (this.#solved = orThrow(this.#make));
    if (Solution.#kept.add(this).size > MOST_KEPT) {
      const [oldest] = Solution.#kept;
      Solution.#kept.delete(oldest);
      oldest.#solved?.free();
      oldest.#solved = undefined;
    }
    return solved;
  }
}
