// Reads one job as JSON, and writes the seconds of its fastest pass and then its values, as raw f64.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const truearc = await import(pathToFileURL(process.argv[2]));
const [name, given] = JSON.parse(readFileSync(0, "utf8"));
const input = typeof given === "string" ? given : Float64Array.from(given);
const work =
  typeof input === "string"
    ? () => truearc.Scenario.fromToml(input).samples()
    : () => truearc[name.replace("_s", "S")](input);

// Long enough for the engine to compile the hot functions with optimisation.
const deadline = performance.now() + 1500;
let [best, values] = [Infinity, []];
while (performance.now() < deadline) {
  const start = performance.now();
  values = work();
  best = Math.min(best, performance.now() - start);
}
const numbers = Float64Array.from([
  best / 1000,
  ...(Array.isArray(values) ? values.flat() : values),
]);
process.stdout.write(new Uint8Array(numbers.buffer));
