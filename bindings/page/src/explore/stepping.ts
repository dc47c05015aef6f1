import type { ScenarioKeys, schema } from "truearc";
import { el } from "../dom";
import { significant } from "../format";
import { field, row, select } from "../widgets/fields";
import { RuleAndRate, USUAL_RULE } from "../widgets/rules";

/** The slider's stops. */
const RATES = [
  5, 6, 8, 10, 12, 15, 18, 20, 24, 25, 30, 36, 40, 45, 50, 60, 72, 75, 90, 100, 120, 144, 165, 200,
  240, 300, 360, 480,
];

const COLLISIONS = {
  reflect: "Push back out",
  "least-overlap": "Least overlap",
  "time-of-impact": "Time of impact",
  "stop-short": "Stop 1 ms short",
};

/** A loop, as `simulate` and `compare` take it. */
export interface Loop {
  rule: string;
  hz: number;
  collision: string;
}

export const nameOf = ({ rule, hz }: Loop): string => `${rule} at ${significant(hz, 9)} Hz`;

/** The controls for the loop that is set beside the exact motion. */
export class Stepping {
  readonly element: HTMLElement;
  private readonly chosen = new RuleAndRate(USUAL_RULE);
  private readonly collision = select(COLLISIONS);
  private readonly slider = el("input", { type: "range", max: String(RATES.length - 1) });
  private scenarioHz: number | undefined;

  constructor(
    private readonly onChange: () => void,
    onTyping: () => void,
  ) {
    const { chosen, slider } = this;
    chosen.rule.onchange = this.collision.onchange = onChange;
    chosen.rate.control.oninput = onTyping;
    slider.oninput = () => {
      chosen.setRate(String(RATES[slider.valueAsNumber]));
      onChange();
    };
    this.element = el(
      "div",
      "form",
      row(chosen.ruleField, field("Collisions", this.collision)),
      row(chosen.rate.element, field("Or slide it", slider)),
    );
  }

  /** The next scenario sets the rate, even if its `hz` is the last one's. */
  forgetScenario(): void {
    this.scenarioHz = undefined;
  }

  /** The rate follows the scenario's `hz` whenever that changes. */
  follow({ hz }: ScenarioKeys, rules: schema.RuleEntry[]): void {
    if (hz !== this.scenarioHz) this.chosen.setRate(significant(hz, 15));
    this.scenarioHz = hz;
    this.chosen.regroup(rules);
  }

  read(): Loop {
    const { chosen, slider, collision } = this;
    const hz = chosen.rate.value;
    slider.valueAsNumber = Math.max(
      RATES.findLastIndex((rate) => rate <= hz),
      0,
    );
    slider.ariaValueText = `${hz} Hz`;
    slider.disabled = chosen.rate.control.disabled;
    return { rule: chosen.rule.value, hz, collision: collision.value };
  }

  adopt({ rule, collision }: schema.Remedy): void {
    [this.chosen.rule.value, this.collision.value] = [rule, collision];
    this.chosen.setRate();
    this.onChange();
  }
}
