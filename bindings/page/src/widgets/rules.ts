import { el } from "../dom";
import { rules } from "../engine/lists";

const GROUPS = {
  textbook: "Hand-written loops",
  recorded: "Engines, checked against a recording",
  read: "Engines, from reading alone",
};

export function ruleSelect(chosen: string): HTMLSelectElement {
  const groups = Object.entries(GROUPS).map(([basis, label]) => {
    const ids = rules.filter((rule) => rule.basis === basis).map(({ rule }) => rule);
    if (basis !== "textbook") ids.sort();
    return el("optgroup", { label }, ...ids.map((id) => el("option", {}, id)));
  });
  return Object.assign(el("select", {}, ...groups), { value: chosen });
}
