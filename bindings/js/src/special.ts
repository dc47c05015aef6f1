import { Special } from "./native.js";

/** Correctly rounded, on a number or on each of many. */
export interface SpecialFunction {
  (x: number): number;
  (x: ArrayLike<number>): Float64Array;
}

function special(name: string): SpecialFunction {
  const native = Special.named(name);
  return ((x: number | ArrayLike<number>) => {
    if (typeof x === "number") return native.at(x);
    if (typeof x !== "object" || typeof x?.length !== "number") {
      throw new TypeError(`${name} takes a number or an array of numbers`);
    }
    const values = Float64Array.from(x);
    native.in_place(values);
    return values;
  }) as SpecialFunction;
}

/** The exponential integral Ei(x). */
export const ei: SpecialFunction = special("ei");
/** The exponential integral E1(x). */
export const e1: SpecialFunction = special("e1");
/** e^-x Ei(x), which is finite where Ei overflows. */
export const eiScaled: SpecialFunction = special("ei-scaled");
/** e^x E1(x), which keeps its digits where E1 underflows. */
export const e1Scaled: SpecialFunction = special("e1-scaled");
/** Ein(x), the integral of (1 - e^-t) / t from 0 to x. */
export const ein: SpecialFunction = special("ein");
/** (e^x - 1) / x, with no cancellation near 0. */
export const phi1: SpecialFunction = special("phi1");
/** (e^x - 1 - x) / x^2, with no cancellation near 0. */
export const phi2: SpecialFunction = special("phi2");
