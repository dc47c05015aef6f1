import { button, el, fill } from "../dom";
import { Runner, type Task } from "../engine/runner";
import { notes, problem } from "../widgets/blocks";
import { download } from "../widgets/files";
import type { Command } from "./commands";

/** Saves a log's best fit as a scenario. That is asked for apart, since some fits make none. */
export class FittedScenario {
  private readonly message = el("div");
  private readonly runner = new Runner(this.message, (text) => fill(this.message, problem(text)));

  /** `known` are the notes that the report shows already. */
  offer({ fields, names: [name = ""] }: Command, known: string[]): HTMLElement {
    const save = async (task: Task): Promise<void> => {
      const request = { ...fields, document: true };
      const { response, refusal } = await task.run("Fitting", "identify", request);
      if (refusal) return fill(this.message, problem(refusal.message));
      fill(this.message, notes(response.notes.filter((note) => !known.includes(note))));
      download(name.replace(/(\.\w+)?$/, ".toml"), response.document ?? "");
    };
    fill(this.message);
    const start = button("Download the scenario", () => this.runner.start(save));
    const hint = el("p", "hint", "The best fit as a scenario file, to check other logs against.");
    return el("div", "field", start, hint, this.message, this.runner.progress.element);
  }
}
