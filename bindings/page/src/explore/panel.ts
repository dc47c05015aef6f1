import { button, el, fill } from "../dom";
import { Runner, type Task } from "../engine/runner";
import { Plot } from "../plot/plot";
import { notes, problem } from "../widgets/blocks";
import { type DocumentBox, inputOf } from "../widgets/document-box";
import { acceptDrops, download, readText } from "../widgets/files";
import { Player } from "./player";
import { Scenarios } from "./scenarios";
import { Stepping } from "./stepping";
import { details, headline } from "./summary";

/** It has a worker of its own, so that moving the slider does not cancel a download. */
function goldenDownload(box: DocumentBox): HTMLElement {
  const message = el("div");
  const runner = new Runner(message, (text) => fill(message, problem(text)));
  const save = async (task: Task): Promise<void> => {
    const { name, text, whole } = box.source;
    fill(message);
    const golden = await task.call("golden", whole ? await readText(whole) : text);
    download(name.replace(/(\.\w+)?$/, ".json"), golden);
  };
  const hint = "The exact state at every frame, and every event, as JSON for your game's tests.";
  const start = button("Download the golden file", () => runner.start(save));
  return el("div", "field", start, el("p", "hint", hint), message, runner.progress.element);
}

export function explorePanel(section: HTMLElement): void {
  const [path, error] = [new Plot(), new Plot()];
  const player = new Player(path);
  const [mistake, refusal, summary, more, remarks] = [
    el("div"),
    el("div"),
    el("div"),
    el("div"),
    el("div"),
  ];
  const picture = el(
    "div",
    "report-part",
    el("div", "scene", path.element, player.element),
    summary,
    error.element,
    more,
    remarks,
  );
  const scenarios = new Scenarios(() => runner.start(explore));
  const stepping = new Stepping(() => runner.start(explore));
  const { box } = scenarios;
  const results = el("div", "results", picture);

  async function explore(task: Task): Promise<void> {
    const { name } = stepping;
    const fields = { ...stepping.fields, scenario: inputOf(box.source) };
    const run = await task.run("Simulating", "simulate", { ...fields, charts: true, noRows: true });
    const [paths, errors] = run.response?.charts ?? [];
    const fault = run.refusal ?? run.response.shortfall;
    box.code.mark(fault?.line);
    fill(mistake, fault && fault.line !== null && problem(fault.message));
    fill(refusal, fault?.line === null && problem(fault.message));
    picture.classList.toggle("stale", !paths);
    if (!paths || !errors) return;
    path.show({ ...paths, title: "The path" });
    error.show({ ...errors, title: "How far the rule is from the exact position" });
    player.show();
    fill(remarks, notes(run.response?.notes ?? []));

    [summary, more].forEach((part) => part.classList.add("stale"));
    await task.settle();
    const survey = await task.run("Judging the rule", "compare", fields);
    fill(summary, headline(name, survey));
    fill(more, details(name, survey));
    [summary, more].forEach((part) => part.classList.remove("stale"));
  }

  const runner = new Runner(results, (message) => fill(refusal, problem(message)));
  const editor = el("div", "inputs tall", ...scenarios.elements, mistake, goldenDownload(box));
  const view = el("article", "report", stepping.element, refusal, runner.progress.element, results);
  fill(section, el("div", "columns even", editor, view));
  acceptDrops(section, ([file]) => file && box.open(file));
  runner.start(explore);
}
