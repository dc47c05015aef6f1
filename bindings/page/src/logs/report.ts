// One command's answer about logs.

import type { Response, Suggestion, schema } from "truearc";
import { el } from "../dom";
import type { Outcome } from "../engine/protocol";
import { significant } from "../format";
import { plots } from "../plot/plot";
import { block, fullReport, notes, problem, verdict } from "../widgets/blocks";
import { causes, judged, passage } from "../widgets/diagnosis";
import { Download } from "../widgets/download";
import { download } from "../widgets/files";
import type { View } from "../widgets/results";
import type { Command, LogOperation } from "./commands";
import { offers } from "./offers";
import { feelTable, fitTable, phaseTable } from "./tables";

/** Runs again, with some suggested settings. */
type Accept = (suggestions: Suggestion[]) => void;

/** Heights that differ by a smaller share than this are not what a player notices. */
const NOTICEABLE = 0.02;

/** How the jump differs, in a player's words, if it does. */
function jumps({ logs: [first, second] }: schema.Difference): string | undefined {
  if (!first?.apex || !second?.apex) return undefined;
  if (Math.abs(second.apex / first.apex - 1) < NOTICEABLE) return undefined;
  const [one, other] = [first, second].map(
    ({ apex, hz }) => `${significant(apex, 3)} high at ${significant(hz, 3)} Hz`,
  );
  return `The jump is ${one}, and ${other}`;
}

function difference({ names }: Command, response: Response<"diff">, accept: Accept): View {
  const { result: found, passages, charts, suggestions } = response;
  const [main, others] = plots(charts);
  const headlines = {
    pass: "The two logs agree",
    bias: "The game has no bug, and moves a little differently at each rate",
    fail: jumps(found) ?? "The game moves differently in the two logs",
    inconclusive: "These logs cannot show whether the frame rate matters",
  };
  return {
    answer: [
      judged(found.verdict, headlines, passages.answer),
      ...causes(found, passages),
      offers(suggestions, accept),
      main,
    ],
    details: [
      feelTable(names, found),
      ...names.map((name, log) => phaseTable(name, found.phases[log])),
      others,
    ],
  };
}

function check({ names: [name = ""] }: Command, response: Response<"check">, accept: Accept): View {
  const { result: found, passages, charts, suggestions } = response;
  const headlines = {
    pass: `${name} follows the scenario`,
    bias: `${name} follows the scenario`,
    fail: `${name} does not follow the scenario`,
    inconclusive: `${name} shows too little of the scenario`,
  };
  const bounces = passage(passages.bounces);
  return {
    answer: [
      judged(found.verdict, headlines, passages.answer),
      ...causes(found, passages),
      offers(suggestions, accept),
    ],
    details: [
      ...plots(charts),
      bounces.length > 0 && block("Bounces", el("p", {}, ...bounces)),
      phaseTable(name, found.phases),
    ],
  };
}

/** The best fit as a scenario is asked for apart, since some fits make none. */
function fitDownload({ fields, names: [name = ""] }: Command, known: string[]): HTMLElement {
  const hint = "The best fit as a scenario file, to check other logs against.";
  return new Download("Download the scenario", hint, async (task) => {
    const request = { ...fields, document: true };
    const { response, refusal } = await task.run("Fitting", "identify", request);
    if (refusal) return problem(refusal.message);
    download(name.replace(/(\.\w+)?$/, ".toml"), response.document ?? "");
    return notes(response.notes.filter((note) => !known.includes(note)));
  }).element;
}

const LAWS: Record<string, string> = {
  none: "a flight with no drag",
  linear: "a flight with linear drag",
  quadratic: "a flight with quadratic drag",
  brake: "a steady brake",
  spring: "a spring",
};

function identify(command: Command, response: Response<"identify">, accept: Accept): View {
  const [name = ""] = command.names;
  const { result: found, passages, charts, shortfall, suggestions } = response;
  if ("shots" in found) {
    const title = `${name} is a table of ${found.shots} test shots`;
    const answer = passage(passages.answer ?? shortfall?.message);
    return { answer: [verdict("plain", title, ...answer, ...passages.remarks.flatMap(passage))] };
  }
  const next = "To look for a bug, add a second log at another frame rate, or a scenario.";
  const [main, others] = plots(charts);
  const [best] = found.candidates;
  const fitted = found.lines_fitted.toSorted(([a], [b]) => a - b);
  const words = passages.remarks.flatMap(passage);
  const answer = [
    best
      ? verdict(
          "plain",
          `${name}, at ${significant(found.hz)} Hz, ${found.rough ? "only roughly fits" : "fits"} ${LAWS[best.law] ?? best.law}`,
          `That is on lines ${fitted.map((lines) => lines.join("–")).join(", ")}. ${next}`,
        )
      : verdict("plain", `No rule fits ${name}`, ...passage(shortfall?.message), next),
    offers([...suggestions, shortfall?.suggestions ?? []], accept),
    main,
  ];
  const details = [
    phaseTable(name, found.phases),
    words.length > 0 && block("What was measured", el("p", {}, ...words)),
    // Measured data fit a law, and no rule.
    found.noise === null && fitTable(found),
    best && notes(found.help),
    best && fitDownload(command, response.notes),
    others,
  ];
  return { answer, details };
}

type Viewer<Name extends LogOperation> = (
  command: Command,
  response: Response<Name>,
  accept: Accept,
) => View;

const VIEWERS: { [Name in LogOperation]: Viewer<Name> } = { diff: difference, check, identify };

export function report<Name extends LogOperation>(
  command: Command<Name>,
  { response, refusal }: Outcome<Name>,
  accept: Accept,
): View {
  const { answer, details = [] }: View = refusal
    ? { answer: [problem(refusal.message, offers([refusal.suggestions], accept))] }
    : VIEWERS[command.operation](command, response, accept);
  const remarks = response?.notes ?? refusal?.notes ?? [];
  const reading = remarks.length > 0 && block("How it was read", notes(remarks));
  return { answer, details: [...details, reading, response && fullReport(response.text)] };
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
