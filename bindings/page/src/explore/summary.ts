// What `compare` says of one rule at one frame rate.

import { type Child, el } from "../dom";
import type { Output } from "../engine/protocol";
import { type Figure, prose, significant } from "../format";
import { block, fullReport, problem, table, verdict } from "../widgets/blocks";

const FEELS = {
  jump_height: "Jump height",
  air_time: "Air time (s)",
  time_to_top_speed: "Time to top speed (s)",
  stopping_distance: "Stopping distance",
  apex_height: "Apex height",
  range: "Range",
  terminal_speed: "Terminal speed",
  glide_distance: "Glide distance",
};

type Feel = Record<string, Figure>;

interface Survey {
  results: { verdict: string; feel: Feel | null }[];
  exact: Feel;
}

export function headline(name: string, { json, text, error }: Output): Child {
  if (!json) return problem(error ?? "");
  const passes = (json as Survey).results[0]?.verdict === "pass";
  const opening = text.split("\n\n")[0] ?? "";
  const title = `${name} ${passes ? "stays close to" : "strays from"} the exact motion`;
  return verdict(passes ? "good" : "bad", title, ...prose(opening));
}

export function details(name: string, args: string[], output: Output): Child {
  if (!output.json) return undefined;
  const { results, exact } = output.json as Survey;
  const rows = Object.entries(FEELS)
    .filter(([key]) => typeof exact[key] === "number")
    .map(([key, label]) => [label, significant(exact[key]), significant(results[0]?.feel?.[key])]);
  const title = "What a player feels";
  const feel = rows.length > 0 && block(title, table(title, ["Measure", "Exact", name], rows));
  return el("div", "report-part", feel, fullReport(args, output));
}
