/** Responses, and the results that the commands make of them. */
import { NUMBER_FIELDS } from "./generated/fields.js";
import type * as schema from "./generated/responses.js";

/** What a result has beside the fields of its command's JSON. */
export interface Result {
  /** What the command prints without `--json`. */
  readonly text: string;
  /** Its remarks, such as how it read a log. */
  readonly notes: string[];
  /** The data of its plots, with `charts: true`. */
  readonly charts: schema.Chart[];
  /** The text of the file that `document: true` asks for. */
  readonly document: string | null;
}

export type Checked = schema.Report & Result;
export type Conversion = schema.Conversion & Result;
export type Difference = schema.Difference & Result;
export type Identification = schema.Identification & Result;
export type Jump = schema.AimedJump & Result;
export type Probed = schema.Probed & Result;
export type ShotFit = schema.ShotFit & Result;
export type Shots = schema.AimedShots & Result;
export type SuiteReport = schema.SuiteReport & Result;
export type Survey = schema.SurveyResults & Result;

/** JSON has to spell these as strings. */
const NOT_FINITE: Record<string, number> = { inf: Infinity, "-inf": -Infinity, nan: NaN };

function numbers(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(numbers);
  return typeof value === "string" ? NOT_FINITE[value] : value;
}

/** @internal A response, from its JSON. */
export function responseOf(json: string): unknown {
  if (!/(inf|nan)"/.test(json)) return JSON.parse(json);
  return JSON.parse(json, (key, value: unknown) =>
    NUMBER_FIELDS.has(key) ? numbers(value) : value,
  );
}

/** @internal The rest is not enumerable, so the result prints as its JSON. A shortfall becomes a note. */
export function resultOf<T>(
  response: Omit<schema.ReportResponse, "result"> & { result: T },
): T & Result {
  const { result, text, notes, shortfall, charts, document } = response;
  return Object.defineProperties(result, {
    text: { value: text.trimEnd() },
    notes: { value: notes.concat(shortfall?.message ?? []) },
    charts: { value: charts },
    document: { value: document },
  }) as T & Result;
}
