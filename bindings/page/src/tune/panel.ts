import { afterTyping } from "../debounce";
import { el, fill } from "../dom";
import { Runner } from "../engine/runner";
import { problem } from "../widgets/blocks";
import { Choices } from "../widgets/fields";
import { damping, lerp, perFrame } from "./convert";
import { jump } from "./jump";
import { shot } from "./shot";

export function tunePanel(section: HTMLElement): void {
  const calculators = [damping(), lerp(), perFrame(), jump(), shot()];
  const [form, results] = [el("div", "form"), el("div", "results answers")];
  const runner = new Runner(results, (message) => fill(results, problem(message)));
  const labels = calculators.map(({ label }) => label);
  const choices = new Choices("What to find", labels, open);

  let calculator = calculators[0];

  function solve(): void {
    runner.start(async (task) => {
      fill(results, el("article", "report", ...((await calculator?.answer(task)) ?? [])));
    });
  }

  function open(index: number): void {
    calculator = calculators[index];
    choices.press(index);
    fill(form, el("p", "story", calculator?.purpose), ...(calculator?.fields ?? []));
    solve();
  }

  results.ariaLive = "polite";
  form.oninput = afterTyping(solve);
  const inputs = el("div", "inputs", choices.element, form);
  fill(section, el("div", "columns", inputs, runner.progress.element, results));
  open(0);
}
