// The code that the page offers to paste, against closed forms.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const entryPoints = [fileURLToPath(new URL("../src/explore/steps.ts", import.meta.url))];
const [{ text }] = buildSync({ entryPoints, format: "esm", write: false }).outputFiles;
const { STEPS, EXACT_SPRING, TIME_OF_IMPACT } = await import(
  `data:text/javascript,${encodeURIComponent(text)}`
);

/** Where the code leaves a body after a second. */
function after(code, hz, [p, v], given) {
  const step = new Function("p, v, dt", ...Object.keys(given), `${code}; return [p, v];`);
  for (let frame = 0; frame < hz; frame++) [p, v] = step(p, v, 1 / hz, ...Object.values(given));
  return p;
}

test("each general step has its order on a damped spring", () => {
  // p = e^-t cos 2t
  const acceleration = (p, v) => -5 * p - 2 * v;
  const orders = { "semi-implicit": 1, trapezoid: 1, "velocity-verlet": 2, rk4: 4 };
  for (const [rule, order] of Object.entries(orders)) {
    const error = (hz) => after(STEPS[rule], hz, [1, -1], { acceleration }) - Math.cos(2) / Math.E;
    assert.ok(Math.abs(Math.log2(error(64) / error(128)) - order) < 0.2, rule);
  }
});

test("the exact steps are exact", () => {
  const near = (got, expected, within) => assert.ok(Math.abs(got - expected) < within, `${got}`);
  for (const hz of [2, 500]) {
    near(after(STEPS.exact, hz, [0, 3], { g: -10, k: 2 }), -5 + 4 * (1 - Math.exp(-2)), 1e-10);
    near(after(EXACT_SPRING, hz, [1, -1], { anchor: 0, k: 5, c: 2 }), Math.cos(2) / Math.E, 1e-12);
  }
  // It meets the floor at 1/3 s, and leaves at half its speed.
  const room = { step: (p, v, dt) => [p + v * dt, v], gap: (p) => p, restitution: 0.5 };
  near(after(TIME_OF_IMPACT, 4, [1, -3], room), 1, 1e-7);
});
