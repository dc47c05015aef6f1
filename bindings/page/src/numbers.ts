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
/** The engine takes no number larger. */
const LARGEST = 1e100;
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
  if (!(value <= LARGEST)) throw new Unreadable(`“${text}” is too large.`);
  return sign === "-" ? -value : value;
}

/** As in `20, 5`, `(20, 5)`, `Vector2(20f, 5f)` or `{ x: 20, y: 5 }`. */
export function readList(typed: string, units: Units = {}): number[] {
  const inner = /[([{](.*)[)\]}]/.exec(typed)?.[1] ?? typed;
  const text = inner
    .replace(/\b[xyz]\s*[:=]/gi, "")
    .replace(/;\s*$/, "")
    .trim();
  // Semicolons part it if it has any, so that a comma may be a decimal mark.
  const separator = [";", ","].find((it) => text.includes(it)) ?? /\s+(?=[^a-z])/i;
  return text.split(separator).map((part) => readNumber(part, units));
}

export function readPair(typed: string, units: Units = {}): [number, number] {
  const [x, y, ...more] = typed.trim() ? readList(typed, units) : [];
  if (x !== undefined && y !== undefined && more.length === 0) return [x, y];
  throw new Unreadable("Type two numbers, such as 20, 5.");
}
