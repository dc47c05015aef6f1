// A verdict and its causes, as every command that judges a game gives them.

import type { Diagnosis, Verdict, schema } from "truearc";
import { type Child, el } from "../dom";
import { sentence } from "../format";
import { block, copyable, notes, verdict } from "./blocks";

const TONES = { pass: "good", bias: "good", fail: "bad", inconclusive: "plain" } as const;

/** Each line of a passage, as a sentence. */
export function passage(text: string | null | undefined): Child[] {
  return text?.split("\n").map((line) => el("span", "line", ...sentence(line), " ")) ?? [];
}

/** The headline for a verdict, over the reason for it. */
export function judged(
  found: Verdict,
  headlines: Record<Verdict, string>,
  reason: string | null | undefined,
): Child {
  return verdict(TONES[found], headlines[found], ...passage(reason));
}

export function causes(
  { diagnosis, passed }: { diagnosis: Diagnosis | null; passed: boolean },
  passages: Partial<schema.Passages> = {},
): Child[] {
  if (!diagnosis) {
    const words = passage(passages.no_cause);
    return [!passed && words.length > 0 && block("No cause found", el("p", {}, ...words))];
  }
  const all = [diagnosis, ...diagnosis.also];
  return all.map(({ cause, finding, help, fix, rivals }, index) =>
    el(
      "div",
      "block cause",
      el("h3", {}, index === 0 ? "Likely cause " : "Also ", el("code", "tag", cause)),
      el("p", "finding", ...sentence(finding), " ", ...sentence(help)),
      copyable(passed ? "To make the rates agree more closely" : "Fix", fix),
      notes(rivals.map((rival) => `Or: ${rival}`)),
      index === all.length - 1 && el("p", "hint", ...passage(passages.evidence)),
    ),
  );
}
