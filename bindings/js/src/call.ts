import { orThrow } from "./errors.js";
import type { Responses } from "./generated/responses.js";
import * as native from "./native.js";
import { type Request, requestOf } from "./requests.js";
import { responseOf } from "./results.js";

export type Operation = Exclude<keyof Responses, "error">;

/** All that an operation gives: its `result`, `text`, `notes`, `suggestions` and more. */
export type Response<Name extends Operation> = Responses[Name];

export interface Caller {
  /** Hears how much of some long work is done. */
  onProgress?: (done: number, total: number) => void;
  /** How messages name an option: `toHz` by default, and “to hz” for a form. */
  spelling?: "javascript" | "form";
}

/** Runs an operation, and gives its whole response. Bad input throws a `TruearcError`. */
export function call<Name extends Operation>(
  operation: Name,
  request: Request<Name>,
  { onProgress = () => undefined, spelling }: Caller = {},
): Response<Name> {
  const json = requestOf(request);
  const response = orThrow(() =>
    native.call(String(operation), json, spelling === "form", onProgress),
  );
  return responseOf(response) as Response<Name>;
}
