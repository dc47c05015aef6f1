import { call } from "./call.js";
import { orThrow } from "./errors.js";
import type { CatalogueEntry, Events } from "./generated/responses.js";
import * as native from "./native.js";
import { type Source, textOf } from "./requests.js";
import { Solution } from "./solutions.js";
import { type Vector, axesOf, componentsOf } from "./vectors.js";

/**
 * The keys of a scenario file. Each table is an object, and each `[[table]]` a list of them.
 * `V` is the type of a vector: any `Vector` goes in, and arrays come out.
 */
export interface ScenarioKeys<V = number[]> {
  /** These two are needed unless there is a list `body`. */
  position?: V;
  velocity?: V;
  gravity?: V;
  duration: number;
  hz: number;
  [key: string]: unknown;
}

/** Where a body is, and how fast it moves, at one time. */
export interface State {
  t: number;
  position: number[];
  velocity: number[];
  /** One number in 2D and three in 3D, if the body has `spin`, `inertia` or `moments`. */
  spin?: number | number[];
  /** An angle in 2D and a quaternion x, y, z, w in 3D, if the body has `moments`. */
  orientation?: number | number[];
}

/** An apex, an impact or the like, with the state just after it. */
export type MotionEvent = Events["events"][number];

/** The standard scenarios, or those with a tag. */
export function catalogue(tag?: string): CatalogueEntry[] {
  return call("catalogue", { tag }).result.scenarios;
}

/** In these tables a file has `{ x = 1 }`, which leaves the other axes alone. */
const BY_AXIS = ["input", "control"];

/** Keys as a file has them, with each vector an array, or a table where it is one by axis. */
function asInFile(value: unknown, isByAxis = false): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => asInFile(item, isByAxis));
  // A plain table goes as it is, so that a misspelt axis is refused. A game's class has more fields.
  const isOfClass = value.constructor?.name !== "Object" && axesOf(value).length > 0;
  if (isByAxis && isOfClass) return Object.fromEntries(axesOf(value));
  const convert = ([key, item]: [string, unknown]) => [
    key,
    asInFile(item, isByAxis || BY_AXIS.includes(key)),
  ];
  const vector = isByAxis ? undefined : componentsOf(value);
  return vector ?? Object.fromEntries(Object.entries(value).map(convert));
}

/** One body or several, and what they meet. Bad input throws a `TruearcError`. */
export class Scenario {
  private readonly solution: Solution;

  /** From the keys of a scenario file. */
  constructor(keys: ScenarioKeys<Vector>);
  /** @internal */
  constructor(solution: Solution); // eslint-disable-line @typescript-eslint/unified-signatures
  constructor(source: ScenarioKeys<Vector> | Solution) {
    if (source instanceof Solution) this.solution = source;
    else {
      const keys = JSON.stringify(asInFile({ ...source }));
      this.solution = new Solution(() => native.Solved.from_keys(keys));
    }
  }

  /** From a scenario file's text, or its bytes. */
  static fromToml(text: string | Uint8Array): Scenario {
    const toml = textOf(text);
    return new Scenario(new Solution(() => native.Solved.from_toml(toml)));
  }

  /** The standard scenario of this name. */
  static fromCatalogue(name: string): Scenario {
    return new Scenario(new Solution(() => native.Solved.from_catalogue(String(name))));
  }

  /** @internal */
  get solved(): native.Solved {
    return this.solution.get();
  }

  /** @internal */
  get source(): Source {
    return { name: "scenario", text: this.toToml() };
  }

  /** The names of a row's values, such as t, x, y, vx, vy. */
  get columns(): string[] {
    return this.solved.columns();
  }

  /** The text of a scenario file. */
  toToml(): string {
    return this.solved.toml();
  }

  /** The keys, less those at their defaults. */
  toJSON(): ScenarioKeys {
    return JSON.parse(this.solved.keys()) as ScenarioKeys;
  }

  /** A copy with some keys changed. `undefined` removes one. */
  with(keys: Partial<ScenarioKeys<Vector>>): Scenario {
    return new Scenario({ ...this.toJSON(), ...keys });
  }

  /** The exact rows of `truearc trace`, under `columns`. */
  samples(): number[][] {
    const [values, width] = [orThrow(() => this.solved.samples()), this.columns.length];
    const rows: number[][] = [];
    for (let start = 0; start < values.length; start += width) {
      const row: number[] = [];
      for (let index = start; index < start + width; index++) row.push(values[index]);
      rows.push(row);
    }
    return rows;
  }

  /** The exact state at a time, which may be past the duration. */
  stateAt(time: number): State {
    const states = [...this.bodiesAt(time).values()];
    if (states.length > 1) {
      throw new TypeError(`stateAt needs one body, and there are ${states.length}; use bodiesAt`);
    }
    return states[0];
  }

  /** As `stateAt`, for each body by its name. With no list `body`, that name is "". */
  bodiesAt(time: number): Map<string, State> {
    const row = orThrow(() => this.solved.states_at(Float64Array.of(time)));
    const states = new Map<string, State>();
    for (const [index, column] of [...this.columns.entries()].slice(1)) {
      const dot = column.lastIndexOf(".");
      const [name, own] = [column.slice(0, Math.max(dot, 0)), column.slice(dot + 1)];
      const value = row[index];
      const state = states.get(name) ?? { t: row[0], position: [], velocity: [] };
      states.set(name, state);
      if (own === "spin") state.spin = value;
      else if (own === "angle") state.orientation = value;
      else if (own.startsWith("spin_")) state.spin = [state.spin ?? [], value].flat();
      else if (own.startsWith("q")) state.orientation = [state.orientation ?? [], value].flat();
      else (own.startsWith("v") ? state.velocity : state.position).push(value);
    }
    return states;
  }

  /** Each apex, impact, rest and other event, in order. */
  events(): MotionEvent[] {
    return call("events", { scenario: this.source }).result.events;
  }

  /** The text of the golden JSON file. */
  golden(): string {
    return orThrow(() => this.solved.golden());
  }
}
