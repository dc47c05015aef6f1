import type { Response } from "truearc";
import type { Child } from "../dom";
import { rules } from "../engine/lists";
import type { Fields } from "../engine/protocol";
import type { Task } from "../engine/runner";
import { sentence } from "../format";
import { fullReport, notes, verdict } from "../widgets/blocks";
import { blame } from "../widgets/fields";
import { NOT_NEGATIVE, NumberField } from "../widgets/numbers";
import type { View } from "../widgets/results";

export interface Calculator {
  label: string;
  purpose: string;
  fields: Child[];
  answer: (task: Task) => Promise<View>;
}

/** The field for `projectDamping`, which is shown and used only while a Godot body is chosen. */
export class ProjectDamping {
  private readonly number = new NumberField("The project's damping", "0.1", {
    hint: "Godot adds it to the body's. Type 0 for the damp mode Replace.",
    range: NOT_NEGATIVE,
  });
  readonly element = this.number.element;

  constructor(...menus: HTMLSelectElement[]) {
    const isAdded = ({ value }: HTMLSelectElement): boolean =>
      rules.some(({ rule, project_damping }) => rule === value && project_damping !== null);
    const show = () => (this.element.hidden = !menus.some(isAdded));
    for (const menu of menus) menu.addEventListener("input", show);
    show();
  }

  get value(): number | undefined {
    return this.element.hidden ? undefined : this.number.value;
  }
}

interface Question<Name extends "aim" | "convert"> {
  operation: Name;
  /** The request's fields that were typed. A refusal that names one is shown at that one. */
  typed: { [Field in keyof Fields<Name>]?: NumberField };
  others?: Fields<Name>;
}

/** Runs an operation, and shows its answer with its notes, or else why it has none. */
export async function ask<Name extends "aim" | "convert">(
  task: Task,
  { operation, typed, others }: Question<Name>,
  show: (response: Response<Name>) => View | Promise<View>,
): Promise<View> {
  const entries = Object.entries(typed as Record<string, NumberField>);
  const values = Object.fromEntries(entries.map(([name, { value }]) => [name, value]));
  const { response, refusal } = await task.run("Solving", operation, {
    ...values,
    ...others,
  } as Fields<Name>);
  const none = (why: string): View => ({
    answer: [verdict("bad", "There is no answer", ...sentence(why))],
  });
  if (refusal) {
    blame(refusal.message, Object.fromEntries(entries.map(([name, it]) => [name, it.control])));
    return none(refusal.message);
  }
  if (response.shortfall) return none(response.shortfall.message);
  const { answer, details = [] } = await show(response);
  return { answer, details: [...details, notes(response.notes), fullReport(response.text)] };
}
