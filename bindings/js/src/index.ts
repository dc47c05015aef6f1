export { aim, check, compare, convert, diff, identify, simulate } from "./commands.js";
export type {
  Conversions,
  JumpGoal,
  Limits,
  Log,
  Reading,
  ShotGoal,
  Stepping,
} from "./commands.js";
export { type Status, TruearcError } from "./errors.js";
export type {
  Aimed,
  Checked,
  Conversion,
  Diagnosis,
  Difference,
  Figure,
  Identification,
  Judged,
  Jump,
  Result,
  Shots,
  Survey,
  Verdict,
} from "./results.js";
export { type Chart, type Output, type Series, run } from "./run.js";
export { Scenario, catalogue } from "./scenario.js";
export type { CatalogueEntry, MotionEvent, ScenarioKeys, State } from "./scenario.js";
export { type SpecialFunction, e1, e1Scaled, ei, eiScaled, ein, phi1, phi2 } from "./special.js";
export {
  AssertionError,
  assertFollows,
  assertFrameRateIndependent,
  assertOrder,
  checkStep,
} from "./steps.js";
export type { Engine, Step, Vector } from "./steps.js";
