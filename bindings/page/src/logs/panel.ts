import { el, fill } from "../dom";
import { Runner, type Task } from "../engine/runner";
import { problem, verdict } from "../widgets/blocks";
import { acceptDrops } from "../widgets/files";
import { commands, scenarioInput } from "./commands";
import { FittedScenario } from "./fitted";
import { Inputs } from "./inputs";
import { report, troubleLines } from "./report";

const ACTIVITIES = { identify: "Measuring", diff: "Comparing", check: "Checking" };

function invitation(): HTMLElement {
  const ways = [
    ["One log", " gives its phases, and the gravity and drag that made it."],
    ["Two logs", " at different frame rates give where they part, the cause and the fix."],
    ["A scenario", " says how the body should move. With one, each log passes or fails."],
  ];
  const items = ways.map(([what, gives]) => el("li", {}, el("b", {}, what), gives));
  const heading = verdict("plain", "Paste or drop a log", "It is read here, and sent nowhere.");
  return el("article", "report", heading, el("ul", "ways", ...items));
}

export function logsPanel(section: HTMLElement): void {
  const results = el("div", "results");
  const runner = new Runner(results, (message) => fill(results, problem(message)));
  const inputs = new Inputs(() => runner.start(diagnose));
  const actions = { accept: inputs.accept.bind(inputs), fitted: new FittedScenario() };

  async function diagnose(task: Task): Promise<void> {
    const logBoxes = inputs.boxes.slice(0, 2).filter((box) => !box.isEmpty);
    const scenarioBox = inputs.boxes.slice(2).find((box) => !box.isEmpty);
    inputs.boxes.forEach((box) => box.code.mark(undefined));
    if (logBoxes.length === 0) return fill(results, invitation());

    const logs = logBoxes.map((box) => box.source);
    const plan = commands(logs, scenarioBox?.source, inputs.options.settings);
    for (const command of plan) {
      const activity = `${ACTIVITIES[command.operation]} ${command.names.join(" and ")}`;
      const outcome = await task.run(activity, command.operation, {
        ...command.fields,
        charts: true,
      });
      if (command === plan[0]) fill(results);
      results.append(report(command, outcome, actions));
      const lines = troubleLines(command, outcome);
      command.logs.forEach((log, at) => lines[at] && logBoxes[log]?.code.mark(lines[at]));
      const { refusal } = outcome;
      if (!refusal) continue;
      if (scenarioBox && refusal.file === scenarioInput(scenarioBox.source).name)
        scenarioBox.code.mark(refusal.line);
      break;
    }
  }

  fill(section, el("div", "columns", inputs.element, runner.progress.element, results));
  acceptDrops(section, (files, target) => inputs.drop(files, target));
  inputs.load(0);
}
