// Writes src/generated from the schemas: the types of every request and response.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const read = (name) => JSON.parse(readFileSync(`../../schemas/${name}.schema.json`, "utf8"));
const responses = read("responses");

/** The JSON types that a value may have, and that the items of a list may. */
function kinds({ type = [], items = [], allOf = [], anyOf = [], oneOf = [], $ref }) {
  const defined = $ref ? responses.definitions[$ref.split("/").at(-1)] : [];
  return [type, [items, allOf, anyOf, oneOf, defined].flat().flatMap(kinds)].flat();
}

function fields(node) {
  if (typeof node !== "object" || node === null) return [];
  return [...Object.entries(node.properties ?? {}), ...Object.values(node).flatMap(fields)];
}

const holding = (kind) =>
  fields(responses).flatMap(([name, field]) => (kinds(field).includes(kind) ? name : []));
const numbers = [...new Set(holding("number"))].sort();
const both = holding("string").filter((name) => numbers.includes(name));
if (both.length > 0) throw new Error(`${both} name both numbers and text in the responses`);

mkdirSync("src/generated", { recursive: true });
writeFileSync(
  "src/generated/fields.ts",
  `export const NUMBER_FIELDS: ReadonlySet<string> = new Set(${JSON.stringify(numbers)});\n`,
);
for (const name of ["requests", "responses"]) {
  const types = await compile(read(name), name, { additionalProperties: false });
  writeFileSync(`src/generated/${name}.ts`, types);
}
