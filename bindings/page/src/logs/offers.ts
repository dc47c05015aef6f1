// Buttons for the options that a message suggests.

import type { Suggestion } from "truearc";
import { type Child, el } from "../dom";
import { field, textInput } from "../widgets/fields";
import { labelOf } from "./options";

/** These stand for a value that only the user knows. */
const PLACEHOLDER = /^(N(,N)*|T|X,Y|NAME|FIRST-LAST)$/;

/** A value that is not known is asked for here, so that no placeholder is ever run. */
function offer(suggestions: Suggestion[], accept: (settings: Suggestion[]) => void): HTMLElement {
  const asked = new Map<string, HTMLInputElement>();
  const parts = suggestions.map(({ setting, value }) => {
    if (!PLACEHOLDER.test(value)) return labelOf(setting) + (value && ` = ${value}`);
    asked.set(setting, Object.assign(textInput(), { placeholder: value, required: true }));
    return labelOf(setting);
  });
  const fields = [...asked].map(([setting, input]) => field(`Your ${labelOf(setting)}`, input));
  const form = el("form", "offer", ...fields, el("button", {}, `Set ${parts.join(", ")}`));
  form.onsubmit = (event) => {
    event.preventDefault();
    accept(suggestions.map((it) => ({ ...it, value: asked.get(it.setting)?.value ?? it.value })));
  };
  return form;
}

export function offers(lists: Suggestion[][], accept: (settings: Suggestion[]) => void): Child {
  const distinct = new Map(lists.map((list) => [JSON.stringify(list), list]));
  const forms = [...distinct.values()].filter((it) => it.length > 0).map((it) => offer(it, accept));
  return forms.length > 0 && el("div", "offers", ...forms);
}
