import type { schema } from "truearc";
import { el, fill } from "../dom";
import { rules } from "../engine/lists";
import { field } from "./fields";
import { rateField } from "./numbers";

export const USUAL_RULE = "semi-implicit";

const GROUPS = {
  textbook: "Hand-written loops",
  recorded: "Engines, checked against a recording",
  read: "Engines, from reading alone",
};

function ruleGroups(entries: schema.RuleEntry[]): HTMLElement[] {
  const group = (label: string, members: schema.RuleEntry[]): HTMLElement[] => {
    const options = members.map(({ rule }) =>
      el("option", { value: rule }, rule === USUAL_RULE ? `${rule} (usual)` : rule),
    );
    return members.length > 0 ? [el("optgroup", { label }, ...options)] : [];
  };
  const byName = entries.toSorted((a, b) => a.rule.localeCompare(b.rule));
  const able = Object.entries(GROUPS).flatMap(([basis, label]) => {
    const all = basis === "textbook" ? entries : byName;
    return group(
      label,
      all.filter((it) => it.basis === basis && !it.refusal),
    );
  });
  return [
    ...able,
    ...group(
      "Cannot do this by themselves",
      byName.filter((it) => it.refusal),
    ),
  ];
}

export function ruleSelect(chosen: string): HTMLSelectElement {
  return Object.assign(el("select", {}, ...ruleGroups(rules)), { value: chosen });
}

/** A rule and its frame rate. A rule that has only one rate shows that, until another is chosen. */
export class RuleAndRate {
  readonly rule: HTMLSelectElement;
  readonly ruleField: HTMLElement;
  readonly rate = rateField("Frame rate (Hz)", "60");
  private freeRate: string | undefined;

  constructor(chosen: string) {
    this.rule = ruleSelect(chosen);
    this.ruleField = field("Loop or engine", this.rule);
    this.rule.addEventListener("input", () => this.setRate());
  }

  /** Sets the rate for the rules that take any. */
  setRate(free = this.freeRate ?? this.rate.control.value): void {
    const fixed = rules.find(({ rule }) => rule === this.rule.value)?.fixed_hz;
    this.freeRate = fixed ? free : undefined;
    this.rate.control.value = String(fixed ?? free);
    this.rate.control.disabled = Boolean(fixed) || !this.rule.value;
  }

  /** Moves the rules that cannot express a scenario to the end of the menu. */
  regroup(entries: schema.RuleEntry[]): void {
    const [{ value }, groups] = [this.rule, ruleGroups(entries)];
    // A menu that is open would close.
    if (groups.every((group, at) => group.isEqualNode(this.rule.children[at] ?? null))) return;
    fill(this.rule, ...groups);
    this.rule.value = value;
  }
}
