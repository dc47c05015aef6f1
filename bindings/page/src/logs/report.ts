// One command's answer about logs.

import type { Diagnosis, Response, Suggestion, Verdict, schema } from "truearc";
import { type Child, button, el } from "../dom";
import type { Chart, Outcome } from "../engine/protocol";
import { capitalised, sentence, significant } from "../format";
import { Plot } from "../plot/plot";
import { block, copyable, fullReport, notes, problem, verdict } from "../widgets/blocks";
import type { Command, LogOperation } from "./commands";
import type { FittedScenario } from "./fitted";
import { offer } from "./options";
import { feelTable, fitTable, phaseTable } from "./tables";

/** What a report's buttons do. */
export interface Actions {
  accept: (suggestions: Suggestion[]) => void;
  fitted: FittedScenario;
}

/** Each line of a passage, as a sentence. */
function passage(text: string | null | undefined): Child[] {
  return text?.split("\n").map((line) => el("span", "line", ...sentence(line), " ")) ?? [];
}

function causes(diagnosis: Diagnosis | null, passed: boolean, passages: schema.Passages): Child[] {
  if (!diagnosis) {
    const words = passage(passages.no_cause);
    return [!passed && words.length > 0 && block("No cause found", el("p", {}, ...words))];
  }
  const all = [diagnosis, ...diagnosis.also];
  return all.map(({ cause, finding, help, fix }, index) =>
    el(
      "div",
      "block cause",
      el("h3", {}, index === 0 ? "Likely cause " : "Also ", el("code", "tag", cause)),
      el("p", "finding", ...sentence(finding), " ", ...sentence(help)),
      copyable("Fix", fix),
      index === all.length - 1 && el("p", "hint", ...passage(passages.evidence)),
    ),
  );
}

/** The first plot is the large one, and is the height if there is one. */
function plots(charts: Chart[]): Child[] {
  const isHeight = (chart: Chart): number => Number(chart.labels[1] === "y");
  const sorted = charts.toSorted((a, b) => isHeight(b) - isHeight(a));
  const [first, ...rest] = sorted.map((chart) => new Plot(chart).element);
  return [first, rest.length > 0 && el("div", "plots", ...rest)];
}

const TONES = { pass: "good", bias: "good", fail: "bad", inconclusive: "plain" } as const;

/** The headline for a verdict, over the reason for it. */
function judged(
  found: Verdict,
  headlines: Record<Verdict, string>,
  { answer }: schema.Passages,
): Child {
  return verdict(TONES[found], headlines[found], ...passage(answer));
}

function difference(
  { names }: Command,
  { result: found, passages, charts, suggestions }: Response<"diff">,
  actions: Actions,
): Child[] {
  const [main, others] = plots(charts);
  const headlines = {
    pass: "The two logs agree",
    bias: "The game has no bug, and moves a little differently at each rate",
    fail: "The game moves differently in the two logs",
    inconclusive: "These logs cannot show whether the frame rate matters",
  };
  return [
    judged(found.verdict, headlines, passages),
    ...causes(found.diagnosis, found.passed, passages),
    offers(suggestions, actions),
    main,
    feelTable(names, found),
    ...names.map((name, log) => phaseTable(name, found.phases[log])),
    others,
  ];
}

function check(
  { names: [name = ""] }: Command,
  { result: found, passages, charts, suggestions }: Response<"check">,
  actions: Actions,
): Child[] {
  const headlines = {
    pass: `${name} follows the scenario`,
    bias: `${name} follows the scenario`,
    fail: `${name} does not follow the scenario`,
    inconclusive: `${name} shows too little of the scenario`,
  };
  const bounces = passage(passages.bounces);
  return [
    judged(found.verdict, headlines, passages),
    ...causes(found.diagnosis, found.passed, passages),
    offers(suggestions, actions),
    bounces.length > 0 && block("Bounces", el("p", {}, ...bounces)),
    ...plots(charts),
    phaseTable(name, found.phases),
  ];
}

const LAWS: Record<string, string> = {
  none: "a flight with no drag",
  linear: "a flight with linear drag",
  quadratic: "a flight with quadratic drag",
  brake: "a steady brake",
  spring: "a spring",
};

function identify(command: Command, response: Response<"identify">, actions: Actions): Child[] {
  const [name = ""] = command.names;
  const { result: found, passages, charts, shortfall, suggestions } = response;
  if ("shots" in found) {
    const title = `${name} is a table of ${found.shots} test shots`;
    const answer = passage(passages.answer ?? shortfall?.message);
    return [verdict("plain", title, ...answer, ...passages.remarks.flatMap(passage))];
  }
  const next = "To look for a bug, add a second log at another frame rate, or a scenario.";
  const [main, others] = plots(charts);
  const [best] = found.candidates;
  const fitted = found.lines_fitted.toSorted(([a], [b]) => a - b);
  const words = passages.remarks.flatMap(passage);
  return [
    best
      ? verdict(
          "plain",
          `${name}, at ${significant(found.hz)} Hz, ${found.rough ? "only roughly fits" : "fits"} ${LAWS[best.law] ?? best.law}`,
          `That is on lines ${fitted.map((lines) => lines.join("–")).join(", ")}. ${next}`,
        )
      : verdict("plain", `No rule fits ${name}`, ...passage(shortfall?.message), next),
    main,
    phaseTable(name, found.phases),
    words.length > 0 && block("What was measured", el("p", {}, ...words)),
    // Measured data fit a law, and no rule.
    found.noise === null && fitTable(found),
    best && notes(found.help),
    offers([...suggestions, shortfall?.suggestions ?? []], actions),
    best && actions.fitted.offer(command, response.notes),
    others,
  ];
}

type View<Name extends LogOperation> = (
  command: Command,
  response: Response<Name>,
  actions: Actions,
) => Child[];

const VIEWS: { [Name in LogOperation]: View<Name> } = { diff: difference, check, identify };

/** A button for each list of settings. */
function offers(lists: Suggestion[][], { accept }: Actions): Child {
  const byLabel = new Map(
    lists.filter((list) => list.length > 0).map((list) => [offer(list), list]),
  );
  const buttons = [...byLabel].map(([label, list]) => button(label, () => accept(list)));
  return buttons.length > 0 && el("div", "offers", ...buttons);
}

export function report<Name extends LogOperation>(
  command: Command<Name>,
  { response, refusal }: Outcome<Name>,
  actions: Actions,
): HTMLElement {
  const remarks = response?.notes ?? refusal?.notes ?? [];
  return el(
    "article",
    { className: "report", ariaLabel: capitalised(command.operation) },
    refusal && problem(refusal.message, offers([refusal.suggestions], actions)),
    ...(response ? VIEWS[command.operation](command, response, actions) : []),
    remarks.length > 0 && block("How it was read", notes(remarks)),
    response && fullReport(response.text),
  );
}

/** The line of each of the command's logs at which the trouble starts. */
export function troubleLines(
  { names }: Command,
  { response, refusal }: Outcome<LogOperation>,
): (number | null | undefined)[] {
  if (refusal) return names.map((name) => (refusal.file === name ? refusal.line : null));
  const { result } = response;
  if ("first_failure" in result) return [result.first_failure?.line];
  const parting = "parting" in result ? result.parting : null;
  return names.map((_, log) => parting?.lines[parting.logs.indexOf(log)]);
}
