// The fields of the form for logs, from the schema of the requests.

import { readFileSync } from "node:fs";

const OPERATIONS = ["check", "diff", "identify"];
/** What the page fills in itself. */
const OWN = ["scenario", "log", "logs", "charts", "document", "language"];

function kindOf({ type, anyOf = [] }) {
  if (anyOf.some((form) => form.items?.type === "number")) return "numbers";
  const types = [type].flat();
  if (types.includes("boolean")) return "switch";
  return types.includes("number") || types.includes("integer") ? "number" : "text";
}

/** The flag's help, less what only a command line needs. */
function hintOf({ description }) {
  return description.replaceAll("`", "").replace(/\s*\[default:[^]*/, "");
}

/** Those that every operation takes come first. */
export function logOptions() {
  const file = new URL("../../schemas/requests.schema.json", import.meta.url);
  const { properties, definitions } = JSON.parse(readFileSync(file, "utf8"));
  const options = new Map();
  for (const operation of OPERATIONS) {
    const request = definitions[properties[operation].$ref.split("/").at(-1)];
    for (const [name, schema] of Object.entries(request.properties)) {
      if (OWN.includes(name)) continue;
      const option = { name, kind: kindOf(schema), hint: hintOf(schema), operations: [] };
      if (!options.has(name)) options.set(name, option);
      options.get(name).operations.push(operation);
    }
  }
  return [...options.values()].sort((a, b) => b.operations.length - a.operations.length);
}
