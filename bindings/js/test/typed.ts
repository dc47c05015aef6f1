// For tsc, against the installed package.
import { type Scenario, aim, call, check, compare, convert } from "truearc";

export function usesTheGeneratedTypes(drop: Scenario): number {
  const result = check(drop, "", { timeUnit: "ms", columns: drop.columns, charts: true });
  compare(drop, { hz: [30, 60], rule: "godot", float: "f32" });
  convert({ from: "unity", damping: 0.5, hz: 50, toHz: 60, scenario: drop });
  // @ts-expect-error An option is in camel case.
  check(drop, "", { time_unit: "ms" });
  // @ts-expect-error There is no such field.
  console.log(result.text, result.pased);
  const { result: found } = call("identify", { log: { name: "a.log", text: new Uint8Array() } });
  const moved = drop.with({ position: new Float32Array(1), velocity: { x: 1 } });
  const [shot] = aim(moved, { target: { x: moved.toJSON().position?.[0] ?? 0 } }).solutions;
  const hz = "hz" in found ? found.hz : 0;
  return result.max_position_error + result.charts[0].ranges[0].start + hz + shot.time;
}
