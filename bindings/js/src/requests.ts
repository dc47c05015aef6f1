/** Requests as JavaScript spells them, and as the library reads them. */
import type { Requests, Source as SourceJson } from "./generated/requests.js";
import * as native from "./native.js";
import { type Vector, componentsOf } from "./vectors.js";

/** A scenario or a log, under the name that messages give it. */
export interface Source {
  name: string;
  /** Its text, or its bytes in UTF-8 or UTF-16. */
  text: string | Uint8Array;
}

type CamelCase<Name> = Name extends `${infer First}_${infer Rest}`
  ? `${First}${Capitalize<CamelCase<Rest>>}`
  : Name;

type Given<Value> = Value extends SourceJson
  ? Source
  : Value extends number[]
    ? Vector
    : Value extends (infer Item)[]
      ? readonly Given<Item>[]
      : Value;

type Spelt<Fields> = { [Name in keyof Fields as CamelCase<Name>]: Given<Fields[Name]> };

/** The fields of an operation's request, in camel case. */
export type Request<Name extends keyof Requests> = Spelt<Requests[Name]>;

/** Those fields, less the scenario and the logs. */
export type Options<Name extends keyof Requests> = Omit<Request<Name>, "scenario" | "log" | "logs">;

/** @internal */
export function requestOf(fields: object): string {
  const entries = Object.entries(fields).map(([name, value]: [string, unknown]) => [
    name.replace(/[A-Z]/g, "_$&").toLowerCase(),
    value,
  ]);
  return JSON.stringify(Object.fromEntries(entries), plain);
}

function plain(_: string, value: unknown): unknown {
  // JSON would write this as null, which means "not set". As text, the library refuses it by name.
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  // Before JSON can turn a Buffer's bytes into an object.
  if (typeof value === "object" && value !== null && "name" in value && "text" in value) {
    return { name: value.name, text: textOf(value.text) };
  }
  return componentsOf(value) ?? value;
}

/** @internal */
export function textOf(file: unknown): string {
  // The library refuses JSON that holds half of a surrogate pair.
  if (typeof file === "string") return file.replace(/\p{Surrogate}/gu, "\ufffd");
  // By its tag, since a test runner's sandbox may have a Uint8Array of its own.
  if (Object.prototype.toString.call(file) === "[object Uint8Array]") {
    return native.decode(file as Uint8Array);
  }
  throw new TypeError("a file must be its text or its bytes");
}
