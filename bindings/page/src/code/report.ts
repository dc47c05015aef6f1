// What the probe found in a user's code.

import type { Chart, schema } from "truearc";
import { type Child, el } from "../dom";
import { significant } from "../format";
import { plots } from "../plot/plot";
import { block, fullReport, notes, table } from "../widgets/blocks";
import { causes, judged } from "../widgets/diagnosis";
import type { View } from "../widgets/results";

const HEADLINES = {
  pass: "The code plays the same at every frame rate",
  bias: "The code has no bug, and moves a little differently at each rate",
  fail: "The code depends on the frame rate",
  inconclusive: "This run cannot show whether the frame rate matters",
};

function valueTable({ rates, quantities }: schema.Probed): Child {
  const title = "Where the rates are furthest apart";
  const head = ["Number", "At (s)", ...rates.map((hz) => `${significant(hz)} Hz`)];
  const rows = quantities.map(({ name, time, at_rates }) => [
    name,
    ...[time, ...at_rates].map((value) => significant(value)),
  ]);
  return rows.length > 0 && block(title, table(title, head, rows));
}

/** `unpressed` are keys that the code reads. `actions` are the buttons that go under the fix. */
export function report(
  { result, text, charts }: { result: schema.Probed; text: string; charts: Chart[] },
  unpressed: string[],
  actions: Child[],
): View {
  const [main, others] = plots(charts);
  const unjudged = [
    ...result.not_judged,
    ...unpressed.map((key) => `\`${key}\`, which is never pressed`),
  ];
  const reason =
    result.reason + (unjudged.length > 0 ? `\nnot judged: ${unjudged.join("; ")}` : "");
  return {
    answer: [
      judged(result.verdict, HEADLINES, reason),
      ...causes(result),
      el("div", "offers", ...actions),
      main,
    ],
    details: [others, valueTable(result), notes(result.notes), fullReport(text)],
  };
}
