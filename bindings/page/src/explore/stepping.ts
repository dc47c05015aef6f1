import { afterTyping } from "../debounce";
import { el } from "../dom";
import type { Fields } from "../engine/protocol";
import { field, numberOrText, row, select, textInput } from "../widgets/fields";
import { ruleSelect } from "../widgets/rules";

/** The slider's stops. */
const RATES = [
  5, 6, 8, 10, 12, 15, 18, 20, 24, 25, 30, 36, 40, 45, 50, 60, 72, 75, 90, 100, 120, 144, 165, 200,
  240, 300, 360, 480,
];
const FIRST_RATE = 30;

const COLLISIONS = {
  reflect: "Push back out",
  "least-overlap": "Least overlap",
  "time-of-impact": "Time of impact",
  "stop-short": "Stop 1 ms short",
};

/** The controls for the loop that is set beside the exact motion. */
export class Stepping {
  readonly element: HTMLElement;
  private readonly rule: HTMLSelectElement;
  private readonly collision = select(COLLISIONS);
  private readonly rate = textInput(String(FIRST_RATE));

  constructor(onChange: () => void) {
    this.rule = ruleSelect("semi-implicit");
    this.rule.onchange = this.collision.onchange = onChange;

    const slider = el("input", { type: "range", max: String(RATES.length - 1) });
    const follow = (): void => {
      const stop = RATES.findLastIndex((rate) => rate <= Number(this.rate.value));
      slider.valueAsNumber = Math.max(stop, 0);
      slider.ariaValueText = `${this.rate.value} Hz`;
    };
    slider.oninput = () => {
      this.rate.value = String(RATES[slider.valueAsNumber]);
      follow();
      onChange();
    };
    this.rate.addEventListener("input", follow);
    this.rate.addEventListener("input", afterTyping(onChange));
    follow();

    this.element = el(
      "div",
      "stepping",
      row(field("Loop or engine", this.rule), field("Collisions", this.collision)),
      el("div", "rate", field("Frame rate", slider), field("Hz", this.rate)),
    );
  }

  get name(): string {
    return `${this.rule.value} at ${this.rate.value} Hz`;
  }

  get fields(): Fields<"simulate" | "compare"> {
    const { rule, rate, collision } = this;
    return { rule: rule.value, hz: numberOrText(rate.value), collision: collision.value };
  }
}
