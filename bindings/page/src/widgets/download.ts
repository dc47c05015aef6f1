import { type Child, button, el, fill } from "../dom";
import { Runner, type Task } from "../engine/runner";
import { problem } from "./blocks";

/** Makes a file and saves it. It gives what should be said of the file. */
type Save = (task: Task) => Promise<Child>;

/** A button whose file has a worker of its own, so that other work does not cancel it. */
export class Download {
  readonly element: HTMLElement;
  private readonly message = el("div");
  private readonly runner = new Runner({
    fail: (error) => fill(this.message, problem(error.message)),
  });

  constructor(label: string, hint: string, save: Save) {
    const start = button(label, () => {
      this.forget();
      this.runner.start(async (task) => {
        fill(this.message, await save(task));
        this.runner.abandon();
      });
    });
    const parts = [start, el("p", "hint", hint), this.message, this.runner.progress.element];
    this.element = el("div", "field", ...parts);
  }

  /** For when the input has changed, so that neither the file nor its message is wanted. */
  forget(): void {
    this.runner.abandon();
    fill(this.message);
  }
}
