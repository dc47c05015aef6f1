// What the engine lists. The build asks it once, so that menus need not wait for a worker.

import type { schema } from "truearc";

/** A field of the requests that read logs. */
export interface LogOption {
  name: string;
  kind: "switch" | "number" | "numbers" | "text";
  hint: string;
  /** Those that take it. */
  operations: string[];
}

interface Lists {
  catalogue: schema.CatalogueEntry[];
  rules: schema.RuleEntry[];
  logOptions: LogOption[];
}

declare const LISTS: Lists;

export const { catalogue, rules, logOptions } = LISTS;
