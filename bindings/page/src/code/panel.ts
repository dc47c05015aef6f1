import type { Diagnosis } from "truearc";
import { type Child, button, el } from "../dom";
import { Runner, type Task } from "../engine/runner";
import { prose } from "../format";
import { problem } from "../widgets/blocks";
import { DocumentBox, type Source } from "../widgets/document-box";
import { row } from "../widgets/fields";
import { acceptDrops, readText } from "../widgets/files";
import { layOut } from "../widgets/layout";
import { rateField } from "../widgets/numbers";
import { Results } from "../widgets/results";
import { EXAMPLE, EXAMPLE_KEYS, FAULTY_LINE } from "./example";
import { Keys } from "./keys";
import { report } from "./report";

const NAME = "game.js";
const STORY =
  "Paste JavaScript that has a function `update(dt, keys)`, which returns the numbers to follow. It is played at 30 to 240 Hz, with no network. `dt` is in seconds.";

export function codePanel(section: HTMLElement): void {
  const results = new Results();
  const runner = new Runner(results);
  // Code that is half typed is never run.
  const onEdit = (): void => runner.hold(test);
  const keys = new Keys(onEdit);
  const tuned = rateField("It feels right at (Hz)", "60");
  const box = new DocumentBox({
    label: "Your code",
    name: NAME,
    placeholder: "function update(dt, keys) {\n  return { x, y };\n}",
    onEdit,
    onReplace: replace,
    isWhole: (pasted) => /\bupdate\b/.test(pasted) && isExample(),
  });
  let example = EXAMPLE;
  const isExample = (): boolean => box.source.text === example;

  function replace(source: Source): void {
    box.set(source);
    runner.start(test);
  }

  function mendButton(diagnosis: Diagnosis | null): Child {
    if (!diagnosis?.fix_is_code || box.source.text !== EXAMPLE) return undefined;
    const [line = ""] = diagnosis.fix.split("\n");
    const mend = (): void => {
      if (!isExample()) return;
      example = EXAMPLE.replace(FAULTY_LINE, () => line);
      replace({ name: NAME, text: example });
    };
    return button("Put the fix in the code", mend, "primary");
  }

  /** The code may read a key that is never pressed, and what that key does is not judged. */
  function pressButton(missing: string[]): Child {
    const press = (): void => {
      missing.forEach((name) => keys.add(name));
      runner.start(test);
    };
    return missing.length > 0 && button(`Also press ${missing.join(", ")}`, press, "primary");
  }

  async function test(task: Task): Promise<void> {
    const { text, whole } = box.source;
    const played = await task.call(
      "play",
      whole ? await readText(whole) : text,
      keys.read(),
      tuned.value,
    );
    box.code.mark(played.fault?.line);
    if (played.fault) {
      const { line, message } = played.fault;
      return results.show({ answer: [problem(line ? `Line ${line}: ${message}` : message)] });
    }
    const missing = played.asked.filter((name) => !keys.names.includes(name));
    const actions = [mendButton(played.result.diagnosis), pressButton(missing)];
    results.show(report(played, missing, actions));
  }

  const submit = el("button", "primary", "Test my code");
  const inputs = el("form", "tall", box.element, keys.element, row(tuned.element), submit);
  inputs.onsubmit = (event) => {
    event.preventDefault();
    runner.start(test);
    results.answer.scrollIntoView({ block: "nearest" });
  };
  inputs.onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) inputs.requestSubmit();
  };
  tuned.control.oninput = onEdit;
  layOut(section, { question: [el("p", "story", ...prose(STORY))], inputs, results, runner });
  acceptDrops(section, ([file]) => file && box.open(file));
  keys.set(EXAMPLE_KEYS);
  replace({ name: NAME, text: EXAMPLE });
}
