// What `compare` says of one rule at one frame rate.

import type { ScenarioKeys, schema } from "truearc";
import { type Child, button, el } from "../dom";
import type { Outcome } from "../engine/protocol";
import { sentence, significant } from "../format";
import { block, copyable, fullReport, table, verdict } from "../widgets/blocks";
import { judged } from "../widgets/diagnosis";
import { type Loop, nameOf } from "./stepping";
import { EXACT_SPRING, STEPS, TIME_OF_IMPACT } from "./steps";

const FEELS: [keyof schema.Feel, string][] = [
  ["apex_height", "Apex height"],
  ["air_time", "Air time (s)"],
  ["time_to_top_speed", "Time to top speed (s)"],
  ["stopping_distance", "Stopping distance"],
  ["range", "Range"],
  ["terminal_speed", "Terminal speed"],
  ["glide_distance", "Glide distance"],
];

export function headline(loop: Loop, { response, refusal }: Outcome<"compare">): Child {
  const name = nameOf(loop);
  if (refusal) return verdict("plain", `${name} cannot be judged`, ...sentence(refusal.message));
  const { result, passages } = response;
  const headlines = {
    pass: `${name} stays close to the exact motion`,
    bias: `${name} stays close to the exact motion`,
    fail: `${name} strays from the exact motion`,
    inconclusive: `${name} cannot be judged`,
  };
  // The answer's next line is of the remedy, which the page gives as code.
  const reason = result.remedy ? passages.answer?.split("\n")[0] : passages.answer;
  return judged(result.results[0]?.verdict ?? "inconclusive", headlines, reason);
}

/** The step that would pass, as code to paste and as a button that tries it. */
export function remedy(
  loop: Loop,
  scenario: ScenarioKeys,
  { response }: Outcome<"compare">,
  adopt: (remedy: schema.Remedy) => void,
): Child {
  const found = response?.result.remedy;
  if (!found || response.result.results[0]?.verdict === "pass") return undefined;
  const { rule, collision, max_position_error: error } = found;
  const step = rule === "exact" && scenario.spring ? EXACT_SPRING : STEPS[rule];
  const isTimed = collision === "time-of-impact";
  const change = `Use the ${rule} step${isTimed ? ", and bounce at the time of impact" : ""}.`;
  return block(
    `To pass at ${significant(loop.hz, 9)} Hz`,
    el(
      "p",
      {},
      `${change} That strays ${significant(error, 3)}. `,
      button("Try it", () => adopt(found)),
    ),
    step && copyable(`The ${rule} step, for each axis`, step),
    isTimed && copyable("A bounce at the time of impact, along the normal", TIME_OF_IMPACT),
  );
}

export function details(loop: Loop, { response }: Outcome<"compare">): Child[] {
  if (!response) return [];
  const { results, exact } = response.result;
  const rows = FEELS.filter(([key]) => Number.isFinite(exact[key])).map(([key, label]) => [
    key === "apex_height" && exact.air_time !== null ? "Jump height" : label,
    significant(exact[key]),
    significant(results[0]?.feel[key]),
  ]);
  const [title, head] = ["What a player feels", ["Measure", "Exact", nameOf(loop)]];
  return [rows.length > 0 && block(title, table(title, head, rows)), fullReport(response.text)];
}
