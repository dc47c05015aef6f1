import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as truearc from "truearc";
import { read, root } from "./common.js";

const { Scenario, catalogue } = truearc;
const number = (text) => Number(text.replace("inf", "Infinity"));
const rowsOf = (path) =>
  read(path)
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));

test("the golden catalogue is reproduced", () => {
  assert.ok(catalogue().length > 30);
  for (const { name, toml } of catalogue()) {
    const [scenario, stored] = [Scenario.fromToml(toml), read(`data/golden/${name}.json`)];
    const { columns, samples, events } = JSON.parse(stored);
    assert.equal(scenario.golden(), stored, name);
    assert.deepEqual([scenario.columns, scenario.samples()], [columns, samples], name);
    assert.deepEqual(scenario.events(), events, name);
  }
});

for (const folder of ["flight", "motion", "control", "world"].map((name) => `tests/data/${name}`)) {
  test(`the rows in ${folder} are reproduced`, () => {
    const files = readdirSync(join(root, folder)).filter((file) => file.endsWith(".toml"));
    assert.ok(files.length > 10);
    for (const file of files) {
      const scenario = Scenario.fromToml(read(`${folder}/${file}`));
      const unsigned = (row) => row.map((value) => Number(value) + 0);
      const expected = rowsOf(`${folder}/${file.replace(".toml", ".csv")}`).map(unsigned);
      assert.deepEqual(scenario.samples().map(unsigned), expected, file);
    }
  });
}

test("the special functions reproduce their reference values", () => {
  const ei = rowsOf("tests/data/ei.csv").map((row) => ["ei", ...row]);
  const rows = [...rowsOf("tests/data/special.csv"), ...ei];
  const names = new Set(rows.map(([name]) => name));
  assert.equal(names.size, 7);
  for (const name of names) {
    const own = rows.filter((row) => row[0] === name);
    const [x, expected] = [1, 2].map((column) => own.map((row) => number(row[column])));
    const special = truearc[name.replace("-s", "S")];
    assert.deepEqual(
      x.map((one) => special(one)),
      expected,
      name,
    );
    assert.deepEqual([...special(x)], expected, name);
  }
});
