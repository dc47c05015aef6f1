// What the page and its worker say to each other.

import type {
  Chart,
  Operation,
  Request,
  Response,
  ScenarioKeys,
  TruearcError,
  schema,
} from "truearc";

export type { Chart };

/** A scenario or a log. A large one stays a Blob, so that only the worker reads it. */
export interface Input {
  name: string;
  text: string | Blob;
}

/** A scenario that the page makes from a form. A message about it names no file and no line. */
export interface Made {
  keys: ScenarioKeys;
}

/** A request's fields. A scenario or a log is an `Input` or is `Made`. */
export type Fields<Name extends Operation> = { [Field in keyof Request<Name>]?: unknown };

export type Refusal = Pick<TruearcError, "message" | "file" | "line" | "suggestions" | "notes">;

export type Outcome<Name extends Operation> =
  { response: Response<Name>; refusal?: undefined } | { response?: undefined; refusal: Refusal };

/** A probe of a user's code, with the keys that the code asked about; or what stopped it. */
export type Played =
  | { result: schema.Probed; text: string; charts: Chart[]; asked: string[]; fault?: undefined }
  | { fault: Pick<Refusal, "message" | "line"> };

export interface Services {
  run(operation: Operation, fields: object): Promise<Outcome<Operation>>;
  keys(scenario: Input): Promise<ScenarioKeys>;
  golden(scenario: Input): Promise<string>;
  play(code: string, keys: string[], tunedHz: number): Played;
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
