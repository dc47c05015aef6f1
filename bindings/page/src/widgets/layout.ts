import { type Child, el, fill } from "../dom";
import type { Runner } from "../engine/runner";
import type { Results } from "./results";

interface Parts {
  /** What is being asked. It stays above the answer on a narrow screen. */
  question: Child[];
  inputs: HTMLElement;
  results: Results;
  runner: Runner;
}

/** Fills a tab's section: its inputs beside their results, or under the answer. */
export function layOut(section: HTMLElement, { question, inputs, results, runner }: Parts): void {
  inputs.classList.add("inputs");
  const side = el("div", "side", el("div", "question", ...question), inputs);
  fill(section, el("div", "columns", side, results.element), runner.progress.element);
}
