/** Checks of one's own step function. */
import type { Response } from "./call.js";
import { orThrow } from "./errors.js";
import * as native from "./native.js";
import { type Options, requestOf } from "./requests.js";
import { type Checked, responseOf, resultOf } from "./results.js";
import type { Scenario } from "./scenario.js";
import { type Vector, componentsOf } from "./vectors.js";

/** What a check allows, and the rule to measure against in place of the exact motion. */
export type Limits = Options<"check_step">;

/** Moves a body on by `dt`. It changes its arguments, or returns the new position and velocity. */
export type Step = (
  position: number[],
  velocity: number[],
  dt: number,
  // eslint-disable-next-line @typescript-eslint/no-invalid-void-type
) => void | readonly Vector[];

/** For a loop with state of its own: `engine` makes a fresh step function for each frame rate. */
export interface Engine {
  engine: (hz: number) => Step;
}

/** What an assertion throws. */
export class AssertionError extends Error {
  override readonly name = "AssertionError";
}

/** Runs a step function from the start, measures it as `check` does, and explains a failure. */
export function checkStep(scenario: Scenario, step: Step | Engine, limits: Limits = {}): Checked {
  return resultOf(judge(native.check_step, scenario, limits, step));
}

/** Asserts that a step function stays within the distance `tolerance` of the exact path. */
export function assertFollows(scenario: Scenario, tolerance: number, step: Step | Engine): void {
  demand(judge(native.check_step, scenario, { tolerance }, step));
}

/** Asserts that the largest error falls as `dt` to the power `order`, give or take 0.25. */
export function assertOrder(scenario: Scenario, order: number, step: Step | Engine): void {
  demandOfRates(scenario, { order }, step);
}

/** Asserts that runs at half, once, twice and four times the scenario's `hz` stay this near one another. */
export function assertFrameRateIndependent(
  scenario: Scenario,
  tolerance: number,
  step: Step | Engine,
): void {
  demandOfRates(scenario, { tolerance }, step);
}

function demandOfRates(
  scenario: Scenario,
  claim: Options<"check_rates">,
  step: Step | Engine,
): void {
  const isShared = typeof step === "function";
  demand(judge(native.check_rates, scenario, { ...claim, isShared }, step));
}

function demand({ status, text }: Response<"check">): void {
  if (status !== 0) throw new AssertionError(text);
}

function judge(
  entry: typeof native.check_step,
  scenario: Scenario,
  claim: object,
  step: Step | Engine,
): Response<"check"> {
  const axes = scenario.solved.dimensions();
  const engine = (hz: number) => onRows(typeof step === "function" ? step : step.engine(hz), axes);
  const request = requestOf({ ...claim, scenario: scenario.source });
  return responseOf(orThrow(() => entry(request, engine))) as Response<"check">;
}

/** The step on a position and a velocity that are end to end. */
function onRows(step: Step, axes: number): (row: Float64Array, dt: number) => Float64Array {
  return (row, dt) => {
    const [position, velocity] = [[...row.subarray(0, axes)], [...row.subarray(axes)]];
    const next = step(position, velocity, dt) ?? [position, velocity];
    const vectors = Array.isArray(next) ? next.map((it) => componentsOf(it) ?? []) : [];
    if (vectors.length !== 2 || vectors.some((vector) => vector.length < axes)) {
      throw new TypeError(`a step returns nothing, or [position, velocity] with ${axes} axes each`);
    }
    return Float64Array.from(vectors.flatMap((vector) => vector.slice(0, axes)));
  };
}
