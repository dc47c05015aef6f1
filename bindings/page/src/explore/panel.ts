import type { schema } from "truearc";
import { type Child, el } from "../dom";
import type { Chart, Input } from "../engine/protocol";
import { Runner, type Task } from "../engine/runner";
import { prose, sentence } from "../format";
import { Plot } from "../plot/plot";
import { notes, problem, verdict } from "../widgets/blocks";
import { inputOf } from "../widgets/document-box";
import { Download } from "../widgets/download";
import { acceptDrops, download } from "../widgets/files";
import { layOut } from "../widgets/layout";
import { Results } from "../widgets/results";
import { USUAL_RULE } from "../widgets/rules";
import { Player } from "./player";
import { Scenarios } from "./scenarios";
import { type Loop, Stepping, nameOf } from "./stepping";
import { details, headline, remedy } from "./summary";

/** What an engine cannot do, a game does in its own script. So that stands in for the engine. */
function standIn(chosen: Loop, rules: schema.RuleEntry[]): { loop: Loop; note?: Child } {
  const refusalOf = (id: string) => rules.find(({ rule }) => rule === id)?.refusal;
  const refusal = refusalOf(chosen.rule);
  if (!refusal || refusalOf(USUAL_RULE)) return { loop: chosen };
  const words = `${refusal}. A game would do that in its own script, so this shows the usual hand-written loop.`;
  return { loop: { ...chosen, rule: USUAL_RULE }, note: el("p", "stand-in", ...prose(words)) };
}

export function explorePanel(section: HTMLElement): void {
  const [results, player] = [new Results(), new Player()];
  const runner = new Runner(results);
  const stepping = new Stepping(
    () => runner.start(explore),
    () => runner.startSoon(explore),
  );
  const scenarios = new Scenarios(
    () => {
      golden.forget();
      stepping.forgetScenario();
      runner.start(explore);
    },
    () => {
      golden.forget();
      runner.startSoon(explore);
    },
  );
  const { box } = scenarios;
  const golden = new Download(
    "Download the golden file",
    "The exact state at every frame, and every event, as JSON for your game's tests.",
    async (task) => {
      const { source } = box;
      download(
        source.name.replace(/(\.\w+)?$/, ".json"),
        await task.call("golden", inputOf(source)),
      );
      return undefined;
    },
  );

  /** Shows the first chart under a verdict, and gives a way to show it again under another. */
  function stage(charts: Chart[], first: Child[]): (above: Child[], below: Child[]) => void {
    const [scene, ...others] = charts.map((chart) => new Plot(chart));
    const show = (above: Child[], below: Child[]): void =>
      results.show({
        answer: [...above, scene?.element, player.element],
        details: [below[0], ...others.map(({ element }) => element), ...below.slice(1)],
      });
    show(first, []);
    if (scene) player.attach(scene);
    return show;
  }

  async function showExactAlone(task: Task, scenario: Input, why: Child): Promise<void> {
    const fields = { scenario, charts: true, at: [0] };
    const { response, refusal } = await task.run("Solving", "trace", fields);
    if (refusal) results.show({ answer: [problem(refusal.message)] });
    else stage(response.charts, [why]);
  }

  async function explore(task: Task): Promise<void> {
    const { source } = box;
    const scenario = inputOf(source);
    const read = await task.run("Reading", "rules", { scenario });
    box.code.mark(read.refusal?.line);
    if (read.refusal) return results.show({ answer: [problem(read.refusal.message)] });
    const [{ rules }, keys] = [read.response.result, await task.call("keys", scenario)];
    // Another scenario may have been picked meanwhile, whose rate this must not take.
    if (source === box.source) stepping.follow(keys, rules);

    const { loop, note } = standIn(stepping.read(), rules);
    const fields = { ...loop, scenario };
    const run = await task.run("Simulating", "simulate", { ...fields, charts: true, noRows: true });
    if (run.refusal) {
      const why = verdict(
        "plain",
        `${nameOf(loop)} cannot run this`,
        ...sentence(run.refusal.message),
      );
      return showExactAlone(task, scenario, why);
    }
    const show = stage(run.response.charts, [note, verdict("plain", `Judging ${nameOf(loop)}…`)]);
    await task.settle();
    // The picture is up to date, though the verdict may take long.
    results.setCurrent(true);
    const survey = await task.run("Judging the loop", "compare", fields);
    const advice = remedy(loop, keys, survey, (it) => stepping.adopt(it));
    const remarks = [run.response.shortfall?.message ?? [], run.response.notes].flat();
    show([note, headline(loop, survey)], [advice, ...details(loop, survey), notes(remarks)]);
  }

  const inputs = el("div", "tall", stepping.element, box.element, golden.element);
  layOut(section, { question: [scenarios.menu], inputs, results, runner });
  acceptDrops(section, ([file]) => file && box.open(file));
  runner.start(explore);
}
