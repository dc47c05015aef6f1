import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import * as truearc from "truearc";
import { drop, read } from "./common.js";

const { Scenario } = truearc;
const jump = new Scenario({
  position: [0],
  velocity: [300],
  gravity: [-900],
  duration: 0.25,
  hz: 144,
});
const near = (got, expected) =>
  assert.ok(Math.abs(got - expected) < 1e-6, `${got} is not ${expected}`);

/** A gravity of 900, tuned at 60 frames a second and added once a frame. */
function jumpLog(hz) {
  const lines = ["t,y,vy"];
  for (let [frame, y, v] = [0, 0, 300]; frame < hz / 4; frame++, v -= 15, y += v / hz) {
    lines.push(`${frame / hz},${y},${v}`);
  }
  return lines.join("\n");
}

function semiImplicit(position, velocity, dt) {
  velocity[0] -= 10 * dt;
  position[0] += velocity[0] * dt;
}

function perFrame([y], [v], dt) {
  return [{ x: y + (v - 1 / 6) * dt }, [v - 1 / 6]];
}

test("a scenario gives states, and names what is wrong with it", () => {
  assert.deepEqual(drop.stateAt(4), { t: 4, position: [-60], velocity: [-40] });
  assert.equal(drop.with({ hz: 2 }).samples().length, 3);
  const misspelt = { name: "TruearcError", status: 2, line: 2, message: /did you mean `gravity`/ };
  assert.throws(() => Scenario.fromToml("position = [0]\ngravty = [-10]"), misspelt);
  assert.throws(() => drop.with({ radius: NaN }), /`radius` has no value, or is not finite/);
  assert.throws(() => drop.with({ hz: 1e12 }).samples(), /past the limit/);
  assert.throws(() => drop.stateAt(-1), /time/);
  assert.throws(() => Scenario.fromToml(undefined), TypeError);
  assert.throws(() => truearc.ei("1"), TypeError);
});

test("a vector may be a typed array, or have x, y and z", () => {
  class Vec2 {
    #parts;
    isVec2 = true;
    constructor(...parts) {
      this.#parts = parts;
    }
    get x() {
      return this.#parts[0];
    }
    get y() {
      return this.#parts[1];
    }
  }
  const lob = new Scenario({
    position: Float32Array.of(0, 1),
    velocity: { x: 2, y: 10 },
    gravity: new Vec2(0, -10),
    duration: 2,
    hz: 60,
    wall: [{ point: { x: 0, y: -50 }, normal: new Vec2(0, 1), restitution: 0 }],
    input: [
      { at: 1, velocity: { x: 3 } },
      { at: 1.5, impulse: new Vec2(1, 0) },
    ],
  });
  assert.deepEqual(lob.stateAt(2), { t: 2, position: [5.5, 1], velocity: [4, -10] });
  const open = lob.with({ input: undefined, position: { x: 0, y: 0 } });
  for (const target of [{ x: 4, y: 0 }, Float32Array.of(4, 0)]) {
    near(truearc.aim(open, { target, time: 1 }).solutions[0].velocity[1], 5);
  }
  const rows = open.samples();
  assert.ok(
    truearc.check(
      open,
      rows.map(([t, x, y]) => ({ t, position: { x, y } })),
    ).passed,
  );
  assert.ok(
    truearc.check(
      open,
      rows.map((row) => Float32Array.from(row)),
      { columns: open.columns },
    ).passed,
  );
  assert.throws(() => lob.with({ position: { x: 0, z: 1 } }), { name: "TruearcError" });
  assert.throws(() => lob.with({ input: [{ at: 1, velocity: { x: 1, q: 1 } }] }), /`q`/);
  assert.throws(() => truearc.identify(new Float32Array(8)), TypeError);
});

test("scenarios made in a loop hold no memory, and an old one still answers", () => {
  const make = (count) => {
    for (let height = 0; height < count; height++) drop.with({ position: [height] }).stateAt(1);
  };
  const first = drop.with({ position: [7] });
  make(1000);
  // WebAssembly's memory counts as external. Other garbage goes first, lest its going hide a growth.
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const external = () => {
    collect();
    collect();
    return process.memoryUsage().external;
  };
  const before = external();
  make(5000);
  assert.ok(Math.abs(external() - before) < 2e6);
  assert.deepEqual(first.stateAt(1).position, [2]);
});

test("logs are checked, compared and identified", () => {
  const checked = truearc.check(jump, jumpLog(144));
  assert.deepEqual([checked.passed, checked.diagnosis.cause], [false, "missing-dt"]);
  assert.ok(checked.text.includes(checked.diagnosis.fix));
  assert.ok(truearc.check(jump, jump.samples(), { columns: jump.columns, tolerance: 0 }).passed);
  const bytes = Buffer.from(`\ufeff${jumpLog(144)}`, "utf16le");
  assert.equal(truearc.diff([jumpLog(60), bytes]).diagnosis.cause, "missing-dt");
  assert.equal(truearc.identify(jumpLog(60)).candidates[0].gravity.at(-1).toFixed(3), "-900.000");
  assert.throws(() => truearc.identify(""), /empty/);
  assert.throws(
    () => truearc.check(jump, jumpLog(60), { tolerence: 1 }),
    /did you mean `tolerance`/,
  );
});

test("rules are run, and constants found", () => {
  // Semi-implicit Euler falls g t dt / 2 too far.
  near(truearc.compare(drop, { rule: "semi-implicit", hz: 50 }).results[0].max_position_error, 0.1);
  assert.deepEqual(truearc.simulate(drop, { rule: "semi-implicit", hz: 2 })[2], [1, 12.5, -10]);
  assert.equal(truearc.convert({ lerp: 0.75, hz: 30, toHz: 60 }).lerp, 0.5);
  const damping = { from: "per-step", to: "phaser", damping: 0.5, hz: 2, scenario: drop };
  near(truearc.convert(damping).damping, 0.25);
  const toGodot = { from: "jolt", to: "godot", damping: 0.5, hz: 60 };
  near(truearc.convert(toGodot).damping, 0.4);
  near(truearc.convert({ ...toGodot, projectDamping: 0 }).damping, 0.5);
  assert.equal(truearc.aim(null, { height: 2, time: 0.5 }).gravity, 16);
  near(truearc.aim(drop, { target: [-5], time: 1 }).solutions[0].velocity[0], -20);
  assert.throws(() => truearc.aim(drop, { target: [100], speed: 1 }), { status: 1 });
});

test("a step function is judged", () => {
  truearc.assertFollows(drop, 0.09, semiImplicit);
  truearc.assertOrder(drop, 1, { engine: () => semiImplicit });
  truearc.assertFrameRateIndependent(drop, 0.15, semiImplicit);
  assert.ok(
    truearc.checkStep(drop, semiImplicit, { rule: "semi-implicit", velocityTolerance: 1e-9 })
      .passed,
  );
  assert.throws(
    () => truearc.assertFollows(drop.with({ hz: 144 }), 0.09, perFrame),
    /missing-dt[^]*fix: /,
  );
  assert.throws(() => truearc.assertOrder(drop, 2, semiImplicit), /at order 2/);
  assert.throws(() => truearc.assertFrameRateIndependent(drop, 0.15, perFrame), /frame rate/);
  assert.throws(() => truearc.assertFollows(drop, NaN, semiImplicit), /NaN/);
  assert.throws(() => truearc.assertFollows(drop, 1, () => 5), /a step returns/);
  assert.throws(() => truearc.assertFollows(drop, 1, () => BigInt(0.5)), RangeError);
});

test("a game is probed", () => {
  const game = (keep) => () => {
    const player = { x: 0, vx: 0 };
    return (dt, keys) => {
      player.vx = keys.has("right") ? 200 : player.vx * keep(dt);
      player.x += player.vx * dt;
      return player;
    };
  };
  const [sound, faulty] = [game((dt) => 0.9 ** (60 * dt)), game(() => 0.9)];
  const [lost, keys] = [game(() => NaN), ["right@0.25-1.5"]];
  truearc.assertProbe(sound, keys);
  // 60 ln 0.9 = -6.3216
  assert.throws(() => truearc.assertProbe(faulty, keys), /vx \*= Math.exp\(-6.322 \* dt\)/);
  assert.equal(truearc.probe(faulty, keys, { tunedHz: 30 }).diagnosis.cause, "damping-per-step");
  assert.throws(() => truearc.assertProbe(lost, keys), /not finite/);
  assert.throws(() => truearc.probe(() => () => BigInt(0.5)), RangeError);
});

test("nothing passes that shows nothing", () => {
  const rebinds = (position, velocity, dt) => {
    position = [position[0] + (velocity[0] - 10 * dt) * dt];
    assert.ok(position);
  };
  assert.throws(() => truearc.assertFollows(drop, 100, rebinds), /never moves/);
  assert.throws(() => truearc.assertFrameRateIndependent(drop, 100, rebinds), /never moves/);
  const boosts = [0.01];
  const boostedOnce = (position, velocity, dt) => {
    velocity[0] += boosts.pop() ?? 0;
    semiImplicit(position, velocity, dt);
  };
  assert.throws(() => truearc.assertFrameRateIndependent(drop, 1, boostedOnce), /keeps state/);
  const short = truearc.check(drop, drop.samples().slice(0, 5), { columns: drop.columns });
  assert.deepEqual([short.verdict, short.passed], ["inconclusive", false]);
});

test("a message spells an option as its caller does", () => {
  const timeless = "x,y\n0,0\n1,1\n2,3\n";
  const suggestions = [{ setting: "hz", value: "N" }];
  assert.throws(() => truearc.identify(timeless), { message: /hz: N/, file: "log", suggestions });
  assert.throws(() => truearc.convert({ lerp: 0.5, hz: 30, tohz: 60 }), /did you mean `toHz`/);
  assert.throws(() => truearc.identify(timeless, { plotFile: "a" }), /unknown option `plotFile`/);
  const request = { lerp: 0.5, hz: 30, toHz: "fast" };
  assert.throws(() => truearc.call("convert", request, { spelling: "form" }), /“to hz”/);
});

test("a number that is not finite is refused by name as an option, and is a number in a result", () => {
  for (const number of [NaN, Infinity, -Infinity]) {
    assert.throws(() => truearc.convert({ lerp: 0.5, hz: 30, toHz: number }), /`toHz`.*finite/);
    for (const hz of [number, [60, number], Float64Array.of(number)]) {
      assert.throws(() => truearc.compare(drop, { hz }), /`hz`.*finite/);
    }
  }
  assert.equal(truearc.convert({ lerp: 1, hz: 30 }).rate, Infinity);
  assert.equal(truearc.checkStep(drop, (_, v) => [[NaN], v]).first_failure.got, NaN);
  const logs = ["inf", "nan"].map((name) => ({ name, text: jumpLog(60) }));
  const { charts } = truearc.call("diff", { logs, charts: true });
  assert.ok(charts[0].series.every(({ label }) => typeof label === "string"));
});

test("a call gives the whole response, with progress and charts", () => {
  const [scenario, seen] = [{ name: "drop.toml", text: Buffer.from(drop.toToml()) }, []];
  const onProgress = (...step) => seen.push(step);
  truearc.call("compare", { scenario, rule: ["rk4", "godot"] }, { onProgress });
  assert.deepEqual(seen, [
    [1, 2],
    [2, 2],
  ]);
  const drawn = truearc.call("simulate", { scenario, rule: "godot", charts: true, noRows: true });
  assert.deepEqual([drawn.charts.length, drawn.result.samples], [2, []]);
  const missed = truearc.call("aim", { scenario, target: [100], speed: 1 });
  assert.deepEqual([missed.status, missed.shortfall.kind], [1, "no-solution"]);
  assert.throws(() => truearc.call("golden", {}), { status: 2, message: /unknown operation/ });
  assert.ok(truearc.identify(jumpLog(60), { charts: true }).charts.length > 0);
  assert.deepEqual(truearc.identify(jumpLog(60)).charts, []);
});

test("the examples of the manual and the README run", async () => {
  const manual = read("docs/javascript.md") + read("bindings/js/README.md");
  const matter = read("examples/js/matter.test.mjs");
  const blocks = [...manual.matchAll(/```js\n([^]*?)```/g)].map(([, code]) => code);
  assert.ok(blocks.includes(matter) && blocks.length > 1);
  for (const code of blocks.filter((block) => block !== matter)) {
    const resolved = code.replace('"truearc"', JSON.stringify(import.meta.resolve("truearc")));
    await import(`data:text/javascript,${encodeURIComponent(resolved)}`);
  }
});
