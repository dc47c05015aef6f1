import { el } from "../dom";
import { Runner, type Task } from "../engine/runner";
import { block, verdict } from "../widgets/blocks";
import { acceptDrops } from "../widgets/files";
import { layOut } from "../widgets/layout";
import { Results, type View } from "../widgets/results";
import { commands, scenarioInput } from "./commands";
import { Inputs } from "./inputs";
import { HOW_TO_LOG, printLines } from "./languages";
import { report, troubleLines } from "./report";

const ACTIVITIES = { identify: "Measuring", diff: "Comparing", check: "Checking" };

function invitation(): View {
  const ways = [
    ["One log", " gives its phases, and the gravity and drag that made it."],
    ["Two logs", " at different frame rates give where they part, the cause and the fix."],
    ["A scenario", " says how the body should move. With one, each log passes or fails."],
  ];
  const items = ways.map(([what, gives]) => el("li", {}, el("b", {}, what), gives));
  return {
    answer: [verdict("plain", "Paste or drop a log", "It is read here, and sent nowhere.")],
    details: [
      el("ul", "ways", ...items),
      block("The line that prints a log", el("p", {}, HOW_TO_LOG), ...printLines()),
    ],
  };
}

export function logsPanel(section: HTMLElement): void {
  const results = new Results();
  const runner = new Runner(results);
  const inputs = new Inputs(
    () => runner.start(diagnose),
    () => runner.startSoon(diagnose),
  );

  async function diagnose(task: Task): Promise<void> {
    const logBoxes = inputs.boxes.slice(0, 2).filter((box) => !box.isEmpty);
    const scenarioBox = inputs.boxes.slice(2).find((box) => !box.isEmpty);
    inputs.boxes.forEach((box) => box.code.mark(undefined));
    if (logBoxes.length === 0) return results.show(invitation());

    const logs = logBoxes.map((box) => box.source);
    const shown: Required<View> = { answer: [], details: [] };
    for (const command of commands(logs, scenarioBox?.source, (it) => inputs.fieldsFor(it))) {
      const { operation, names, fields } = command;
      const activity = `${ACTIVITIES[operation]} ${names.join(" and ")}`;
      const outcome = await task.run(activity, operation, { ...fields, charts: true });
      const { refusal } = outcome;
      if (refusal?.file === null && refusal.suggestions.length === 0)
        inputs.options.blame(refusal.message);
      const { answer, details = [] } = report(command, outcome, (it) =>
        inputs.accept(it, operation),
      );
      shown.answer.push(...answer);
      shown.details.push(...details);
      results.show(shown);
      const lines = troubleLines(command, outcome);
      command.logs.forEach((log, at) => lines[at] && logBoxes[log]?.code.mark(lines[at]));
      if (!refusal) continue;
      if (scenarioBox && refusal.file === scenarioInput(scenarioBox.source).name)
        scenarioBox.code.mark(refusal.line);
      break;
    }
  }

  layOut(section, { question: inputs.question, inputs: inputs.element, results, runner });
  acceptDrops(section, (files, target) => inputs.drop(files, target));
  inputs.load(0);
}
