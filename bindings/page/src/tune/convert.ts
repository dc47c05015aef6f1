// Calculators that carry a constant to another engine or frame rate.

import { el } from "../dom";
import { constant, prose, significant } from "../format";
import { copyable, table } from "../widgets/blocks";
import { FieldError, field, row } from "../widgets/fields";
import { NOT_NEGATIVE, NumberField, rateField } from "../widgets/numbers";
import { ruleSelect } from "../widgets/rules";
import { type Calculator, ProjectDamping, ask } from "./calculator";

const rates = (from: string, to: string): Record<"hz" | "toHz", NumberField> => ({
  hz: rateField("Tuned at (Hz)", from),
  toHz: rateField("To run at (Hz)", to),
});

export function damping(): Calculator {
  const [from, to] = [ruleSelect("unity"), ruleSelect("bullet")];
  const hint = "For v *= 0.99 each frame, choose per-step and type 0.99.";
  const typed = {
    damping: new NumberField("Damping number", "0.5", { hint, range: NOT_NEGATIVE }),
    ...rates("50", "60"),
  };
  const project = new ProjectDamping(from, to);
  return {
    label: "Damping",
    purpose: "The same damping number is a different drag in each engine. Carry yours over.",
    fields: [
      typed.damping.element,
      row(field("From", from), typed.hz.element),
      row(field("To", to), typed.toHz.element),
      project.element,
    ],
    answer: (task) => {
      const others = { from: from.value, to: to.value, projectDamping: project.value };
      return ask(task, { operation: "convert", typed, others }, ({ result, passages }) => ({
        answer: [copyable(`Damping for ${others.to} at ${result.hz} Hz`, constant(result.damping))],
        details: [
          table(
            "What both numbers mean",
            ["In both", "Value"],
            [
              ["Share of the speed kept after a second", significant(result.retain)],
              ["Time to lose half the speed (s)", significant(result.half_life)],
            ],
          ),
          ...passages.remarks.map((paragraph) => el("p", "remark", ...prose(paragraph))),
        ],
      }));
    },
  };
}

export function lerp(): Calculator {
  const share = new NumberField("Share each frame", "0.1", {
    hint: "The last argument of the lerp, from 0 to 1.",
    units: () => ({ "%": 0.01 }),
  });
  const typed = { lerp: share, ...rates("60", "144") };
  return {
    label: "Lerp",
    purpose:
      "x = lerp(x, target, 0.1) each frame is quicker on a faster screen. Keep its feel at any rate.",
    fields: [share.element, row(typed.hz.element, typed.toHz.element)],
    answer: (task) => {
      const label = `Share each frame at ${typed.toHz.value} Hz`;
      return ask(task, { operation: "convert", typed }, ({ result }) => {
        const eased = `x = lerp(x, target, 1 - exp(-${constant(result.rate)} * dt))`;
        const code = result.rate === Infinity ? "x = target" : eased;
        return {
          answer: [copyable("At any frame rate", code), copyable(label, constant(result.lerp))],
        };
      });
    },
  };
}

export function perFrame(): Calculator {
  const pixels = () => ({ px: 1 });
  const constants = {
    stepSpeed: new NumberField("Speed", "4", {
      hint: "As in x += 4. Leave out any that you do not have.",
      units: pixels,
    }),
    stepGravity: new NumberField("Gravity", "0.5", { hint: "As in vy += 0.5.", units: pixels }),
    stepFactor: new NumberField("Friction factor", "0.9", { hint: "As in vx *= 0.9." }),
  };
  const { hz, toHz } = rates("30", "60");
  return {
    label: "Per frame",
    purpose: "A game with no dt counts everything in frames. Move its constants to another rate.",
    fields: [...Object.values(constants).map((it) => it.element), row(hz.element, toHz.element)],
    answer: (task) => {
      const given = Object.entries(constants).filter(([, it]) => it.optional !== undefined);
      if (given.length === 0) {
        throw new FieldError(
          constants.stepSpeed.control,
          "Type at least one of the three numbers.",
        );
      }
      const [typed, rate] = [{ ...Object.fromEntries(given), hz, toHz }, toHz.value];
      return ask(task, { operation: "convert", typed }, ({ result }) => {
        const all = ["speed", "gravity", "factor"] as const;
        const names = all.filter((name) => result.per_second?.[name] !== undefined);
        const perSecond = names.map((name) => [name, constant(result.per_second?.[name])]);
        return {
          answer: names.map((name) =>
            copyable(`The ${name} at ${rate} Hz`, constant(result[`step_${name}`])),
          ),
          details: [table("For a loop with dt", ["For a loop with dt", "Per second"], perSecond)],
        };
      });
    },
  };
}
