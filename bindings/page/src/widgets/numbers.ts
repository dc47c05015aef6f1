// Fields that take numbers.

import { type Units, Unreadable, readNumber, readPair } from "../numbers";
import { FieldError, field, textInput } from "./fields";

export const SECONDS: Units = { s: 1, sec: 1, seconds: 1, ms: 0.001 };

/** The values that a field takes. */
export interface Range {
  holds: (value: number) => boolean;
  /** It ends "It must be". */
  words: string;
}

export const POSITIVE: Range = { holds: (value) => value > 0, words: "more than 0" };
export const NOT_NEGATIVE: Range = { holds: (value) => value >= 0, words: "0 or more" };

interface Options {
  hint?: string;
  units?: () => Units;
  range?: Range;
}

/** Reads what was typed in a control, and lays any fault at that control. */
export function readAt<T>(control: HTMLInputElement, read: (typed: string) => T): T {
  try {
    return read(control.value);
  } catch (error) {
    throw error instanceof Unreadable ? new FieldError(control, error.message) : error;
  }
}

/** Each getter throws a `FieldError` if the text will not do. */
export class NumberField {
  readonly control: HTMLInputElement;
  readonly element: HTMLElement;

  constructor(
    label: string,
    value: string,
    private readonly options: Options = {},
  ) {
    this.control = textInput(value);
    this.element = field(label, this.control, options.hint);
  }

  get value(): number {
    const { units, range } = this.options;
    const value = readAt(this.control, (typed) => readNumber(typed, units?.()));
    if (!range || range.holds(value)) return value;
    throw new FieldError(this.control, `It must be ${range.words}.`);
  }

  get optional(): number | undefined {
    return this.control.value.trim() ? this.value : undefined;
  }

  get pair(): [number, number] {
    return readAt(this.control, (typed) => readPair(typed, this.options.units?.()));
  }
}

export function rateField(label: string, value: string): NumberField {
  return new NumberField(label, value, { units: () => ({ hz: 1, fps: 1 }), range: POSITIVE });
}
