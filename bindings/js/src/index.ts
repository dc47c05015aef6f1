export { type Caller, type Operation, type Response, call } from "./call.js";
export { aim, check, compare, convert, diff, identify, simulate } from "./commands.js";
export type {
  Conversions,
  Fitting,
  JumpGoal,
  Log,
  Reading,
  ShotGoal,
  Stepping,
} from "./commands.js";
export { type Status, TruearcError } from "./errors.js";
export type * as schema from "./generated/responses.js";
export type {
  CatalogueEntry,
  Chart,
  Diagnosis,
  Series,
  Suggestion,
  Verdict,
} from "./generated/responses.js";
export { type Update, assertProbe, probe } from "./probe.js";
export type { Options, Request, Source } from "./requests.js";
export type {
  Checked,
  Conversion,
  Difference,
  Identification,
  Jump,
  Probed,
  Result,
  ShotFit,
  Shots,
  SuiteReport,
  Survey,
} from "./results.js";
export { Scenario, catalogue } from "./scenario.js";
export type { MotionEvent, ScenarioKeys, State } from "./scenario.js";
export { type SpecialFunction, e1, e1Scaled, ei, eiScaled, ein, phi1, phi2 } from "./special.js";
export {
  AssertionError,
  assertFollows,
  assertFrameRateIndependent,
  assertOrder,
  checkStep,
} from "./steps.js";
export type { Engine, Limits, Step } from "./steps.js";
export { type SuiteEngine, type SuiteOptions, suite } from "./suite.js";
export type { Vector } from "./vectors.js";
