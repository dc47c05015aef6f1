import { el, fill } from "../dom";
import { Runner, type Task } from "../engine/runner";
import { Choices } from "../widgets/fields";
import { layOut } from "../widgets/layout";
import { Results } from "../widgets/results";
import { damping, lerp, perFrame } from "./convert";
import { jump } from "./jump";
import { shot } from "./shot";

export function tunePanel(section: HTMLElement): void {
  const calculators = [damping(), lerp(), perFrame(), jump(), shot()];
  const [inputs, purpose, results] = [el("div"), el("p", "story"), new Results()];
  const runner = new Runner(results);
  const labels = calculators.map(({ label }) => label);
  const choices = new Choices("What to find", labels, open);

  function open(index: number): void {
    const calculator = calculators[index];
    if (!calculator) return;
    const solve = async (task: Task): Promise<void> => results.show(await calculator.answer(task));
    choices.press(index);
    purpose.textContent = calculator.purpose;
    fill(inputs, ...calculator.fields);
    inputs.oninput = () => runner.startSoon(solve);
    runner.start(solve);
  }

  results.answer.ariaLive = "polite";
  layOut(section, { question: [choices.element, purpose], inputs, results, runner });
  open(0);
}
