// What `compare` says of one rule at one frame rate.

import type { schema } from "truearc";
import { type Child, el } from "../dom";
import type { Outcome } from "../engine/protocol";
import { prose, significant } from "../format";
import { block, fullReport, problem, table, verdict } from "../widgets/blocks";

const FEELS: [keyof schema.Feel, string][] = [
  ["apex_height", "Apex height"],
  ["air_time", "Air time (s)"],
  ["time_to_top_speed", "Time to top speed (s)"],
  ["stopping_distance", "Stopping distance"],
  ["range", "Range"],
  ["terminal_speed", "Terminal speed"],
  ["glide_distance", "Glide distance"],
];

export function headline(name: string, { response, refusal }: Outcome<"compare">): Child {
  if (refusal) return problem(refusal.message);
  const passes = response.result.results[0]?.verdict === "pass";
  const title = `${name} ${passes ? "stays close to" : "strays from"} the exact motion`;
  return verdict(passes ? "good" : "bad", title, ...prose(response.passages.answer ?? ""));
}

export function details(name: string, { response }: Outcome<"compare">): Child {
  if (!response) return undefined;
  const { results, exact } = response.result;
  const rows = FEELS.filter(([key]) => Number.isFinite(exact[key])).map(([key, label]) => [
    key === "apex_height" && exact.air_time !== null ? "Jump height" : label,
    significant(exact[key]),
    significant(results[0]?.feel[key]),
  ]);
  const title = "What a player feels";
  const feel = rows.length > 0 && block(title, table(title, ["Measure", "Exact", name], rows));
  return el("div", "report-part", feel, fullReport(response.text));
}
