// Numbers as people type them, or paste them from their code.

/** What is wrong with a typed value, in words that suit a place beside its field. */
export class Unreadable extends Error {}

/** What each unit that may follow a number multiplies it by, by its name in lower case. */
export type Units = Record<string, number>;

const DECIMAL = String.raw`(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?`;
/** A sign, a number, a divisor as in 1/60, and a unit. `f` and `d` end a literal in C#. */
const NUMBER = new RegExp(
  String.raw`^([+-]?)\s*(${DECIMAL})(?:[fd]\b)?(?:\s*/\s*(${DECIMAL})(?:[fd]\b)?)?\s*([a-z%°][^;]*?)?;?$`,
);
const THOUSANDS = /^[1-9]\d{0,2},\d{3}$/;

function decimal(digits: string): number {
  if (!THOUSANDS.test(digits)) return Number(digits.replace(",", "."));
  const [whole, fraction] = ["", "."].map((mark) => digits.replace(",", mark));
  throw new Unreadable(`${digits} could be ${whole} or ${fraction}. Type one of those.`);
}

export function readNumber(typed: string, units: Units = {}): number {
  const text = typed.trim();
  if (!text) throw new Unreadable("Type a number.");
  const [, sign, digits, divisor = "1", unit] =
    NUMBER.exec(text.toLowerCase().replace(/[−–]/g, "-")) ?? [];
  if (!digits) throw new Unreadable(`“${text}” is not a number.`);
  const factor = unit ? units[unit] : 1;
  if (typeof factor !== "number") {
    const [own] = Object.keys(units);
    throw new Unreadable(`“${unit}” is not a unit of this field${own ? `, as ${own} is` : ""}.`);
  }
  const value = (factor * decimal(digits)) / decimal(divisor);
  if (!Number.isFinite(value)) throw new Unreadable(`“${text}” is too large.`);
  return sign === "-" ? -value : value;
}

/** Two numbers, as in `20, 5`, `(20, 5)`, `Vector2(20f, 5f)` or `{ x: 20, y: 5 }`. */
export function readPair(typed: string, units: Units = {}): [number, number] {
  const inner = /[([{](.*)[)\]}]/.exec(typed)?.[1] ?? typed;
  const text = inner.replace(/\b[xy]\s*[:=]/gi, "").trim();
  // The first of these that the text has parts it, so that a comma may still be a decimal mark.
  const separator = [/;/, /,\s/, /,/].find((it) => it.test(text)) ?? /\s+/;
  const [x, y, ...more] = text.split(separator);
  if (!x || !y || more.length > 0) throw new Unreadable("Type two numbers, such as 20, 5.");
  return [readNumber(x, units), readNumber(y, units)];
}
