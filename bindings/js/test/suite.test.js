import assert from "node:assert/strict";
import { test } from "node:test";
import { Scenario, simulate, suite } from "truearc";

const usual = (scenario) => simulate(scenario, { rule: "semi-implicit" });
const heavy = (it) => usual(it.with({ gravity: it.toJSON().gravity.map((part) => 1.005 * part) }));

test("a sound engine passes, and a heavy one fails", () => {
  const result = suite(usual, { only: ["drop", "head-on"] });
  assert.deepEqual([result.passed, result.scenarios.length], [true, 2]);
  assert.ok(Math.abs(result.scenarios[0].errors[0] - 9.81 / 60) < 1e-9);
  assert.equal(suite(heavy, { only: "drop" }).verdict, "fail");
});

test("null skips, and no return at all is an error", () => {
  assert.equal(suite(() => null, { only: "drop" }).verdict, "inconclusive");
  assert.throws(() => suite(() => undefined, { only: "drop" }), /must return null, or rows/);
});

test("a baseline, on a scenario of one's own", () => {
  const mine = new Scenario({ position: [0], velocity: [0], gravity: [-20], duration: 2, hz: 1 });
  const options = { scenarios: { mine }, baseline: { mine: "fail" } };
  assert.deepEqual([suite(heavy, options).passed, suite(usual, options).passed], [true, false]);
});
