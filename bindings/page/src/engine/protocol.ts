// What the page and its worker say to each other.

import type { Operation, Request, Response, TruearcError } from "truearc";

export type { Chart } from "truearc";

/** A scenario or a log. A large one stays a Blob, so that only the worker reads it. */
export interface Input {
  name: string;
  text: string | Blob;
}

/** A request whose values are as they were typed: the engine is the judge of them. */
export type Fields<Name extends Operation> = { [Field in keyof Request<Name>]?: unknown };

export type Refusal = Pick<TruearcError, "message" | "file" | "line" | "suggestions" | "notes">;

export type Outcome<Name extends Operation> =
  { response: Response<Name>; refusal?: undefined } | { response?: undefined; refusal: Refusal };

export interface Services {
  run(operation: Operation, fields: object): Promise<Outcome<Operation>>;
  golden(toml: string): string;
}

export type Service = keyof Services;
export type Result<Name extends Service> = Awaited<ReturnType<Services[Name]>>;

export interface Order {
  service: Service;
  parameters: unknown[];
}

export type Reply =
  | { kind: "ready" }
  | { kind: "progress"; done: number; total: number }
  | { kind: "result"; value: unknown }
  | { kind: "failure"; message: string };
