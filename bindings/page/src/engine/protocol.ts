// What the page and its worker say to each other.

import type { Output } from "truearc";

export type { Chart, Output } from "truearc";

/** A large file stays a Blob, so that only the worker reads it. */
export type Files = Record<string, string | Blob>;

export interface Operations {
  run(args: string[], files: Files): Promise<Output>;
  golden(toml: string): string;
}

export type Operation = keyof Operations;
export type Result<Name extends Operation> = Awaited<ReturnType<Operations[Name]>>;

export interface Request {
  operation: Operation;
  parameters: unknown[];
}

export type Reply =
  | { kind: "ready" }
  | { kind: "progress"; done: number; total: number }
  | { kind: "result"; value: unknown }
  | { kind: "failure"; message: string };
