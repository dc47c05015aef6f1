// One command's answer about logs.

import { type Child, button, el } from "../dom";
import type { Chart, Output } from "../engine/protocol";
import { capitalised, sentence, significant } from "../format";
import { Plot } from "../plot/plot";
import { block, copyable, fullReport, notes, problem, verdict } from "../widgets/blocks";
import { download } from "../widgets/files";
import type { Command } from "./commands";
import { suggestion } from "./flags";
import type { Checked, Diagnosis, Difference, Identification, Verdict } from "./json";
import { feelTable, fitTable, phaseTable } from "./tables";

/** The lines of the report that start with `label`, and those indented under them. */
function passage(text: string, label: string): Child[] {
  const found = new RegExp(`^(?:${label})(.*(?:\\n  \\S.*)*)`, "m").exec(text)?.[1];
  return found?.split("\n").map((line) => el("span", "line", ...sentence(line), " ")) ?? [];
}

function causes(diagnosis: Diagnosis | null, passed: boolean, text: string): Child[] {
  if (!diagnosis) {
    const words = passage(text, "(?=no known cause)");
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
      index === all.length - 1 && el("p", "hint", ...passage(text, "(?=evidence:)")),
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

/** The headline for a verdict, over the report's opening lines. */
function judged(found: Verdict, headlines: Record<Verdict, string>, text: string): Child {
  return verdict(TONES[found], headlines[found], ...passage(text, "\\w+:"));
}

function difference({ names }: Command, { json, text, charts }: Output): Child[] {
  const found = json as Difference;
  const [main, others] = plots(charts);
  const headlines = {
    pass: "The two logs agree",
    bias: "The game has no bug, and moves a little differently at each rate",
    fail: "The game moves differently in the two logs",
    inconclusive: "These logs cannot show whether the frame rate matters",
  };
  return [
    judged(found.verdict, headlines, text),
    ...causes(found.diagnosis, found.passed, text),
    main,
    feelTable(names, found),
    ...names.map((name, log) => phaseTable(name, found.phases[log])),
    others,
  ];
}

function check({ names: [name = ""] }: Command, { json, text, charts }: Output): Child[] {
  const found = json as Checked;
  const headlines = {
    pass: `${name} follows the scenario`,
    bias: `${name} follows the scenario`,
    fail: `${name} does not follow the scenario`,
    inconclusive: `${name} shows too little of the scenario`,
  };
  const bounces = passage(text, "bounces:");
  return [
    judged(found.verdict, headlines, text),
    ...causes(found.diagnosis, found.passed, text),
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

function identify({ names: [name = ""] }: Command, { json, text, charts, error }: Output): Child[] {
  const found = json as Identification;
  const next = "To look for a bug, add a second log at another frame rate, or a scenario.";
  const [main, others] = plots(charts);
  const [best] = found.candidates;
  const fitted = found.lines_fitted.toSorted(([a], [b]) => a - b);
  const words = ["As measured data", "The restitution", "A speed clamp"].flatMap((start) =>
    passage(text, `(?=${start})`),
  );
  return [
    best
      ? verdict(
          "plain",
          `${name}, at ${significant(found.hz)} Hz, ${found.rough ? "only roughly fits" : "fits"} ${LAWS[best.law] ?? best.law}`,
          `That is on lines ${fitted.map((lines) => lines.join("–")).join(", ")}. ${next}`,
        )
      : verdict("plain", `No rule fits ${name}`, ...passage(error ?? "", ""), next),
    main,
    phaseTable(name, found.phases),
    words.length > 0 && block("What was measured", el("p", {}, ...words)),
    // Measured data fit a law, and no rule.
    found.noise === null && fitTable(found),
    best && notes(found.help),
    others,
  ];
}

const VIEWS = { diff: difference, check, identify };

export function report(
  command: Command,
  output: Output,
  addFlag: (flag: string) => void,
): HTMLElement {
  const { error, json, text, files, status } = output;
  const offers = (messages: string[]): Child[] =>
    [...new Set(messages.flatMap((message) => suggestion(message) ?? []))].map((flag) =>
      button(`Add ${flag}`, () => addFlag(flag)),
    );
  const written = Object.entries(files);
  const refusal = error !== null && (!json || status > 1) && problem(error, ...offers([error]));
  return el(
    "article",
    { className: "report", ariaLabel: capitalised(command.name) },
    refusal,
    ...(json ? VIEWS[command.name](command, output) : [!error && el("pre", "scrolls", text)]),
    ...written.map(([name, content]) => button(`Download ${name}`, () => download(name, content))),
    output.notes.length > 0 && block("How it was read", notes(output.notes)),
    Boolean(json) && fullReport(command.args, output),
  );
}

/** The line of each of the command's logs at which the trouble starts. */
export function troubleLines(
  { name, names }: Command,
  { json, error }: Output,
): (number | undefined)[] {
  if (json && name === "check") return [(json as Checked).first_failure?.line];
  if (json && name === "diff") {
    const { parting } = json as Difference;
    return names.map((_, log) => parting?.lines[parting.logs.indexOf(log)]);
  }
  const line = Number(/\bline (\d+)/.exec(error ?? "")?.[1]) || undefined;
  return names.map((log) =>
    error?.replace(/^error: /, "").startsWith(`${log}:`) ? line : undefined,
  );
}
