// Calculators that carry a constant to another engine or frame rate.

import { el } from "../dom";
import { constant, prose, significant } from "../format";
import { copyable, table } from "../widgets/blocks";
import { field, row, textInput } from "../widgets/fields";
import { ruleSelect } from "../widgets/rules";
import { type Calculator, ProjectDamping, ask, valuesOf } from "./calculator";

export function damping(): Calculator {
  const inputs = {
    from: ruleSelect("unity"),
    to: ruleSelect("bullet"),
    damping: textInput("0.5"),
    hz: textInput("50"),
    toHz: textInput("60"),
  };
  const project = new ProjectDamping(inputs.from, inputs.to);
  return {
    label: "Damping",
    purpose: "The same damping number is a different drag in each engine. Carry yours over.",
    fields: [
      field(
        "Damping number",
        inputs.damping,
        "For v *= 0.99 each frame, choose per-step and type 0.99.",
      ),
      row(field("From", inputs.from), field("Tuned at (Hz)", inputs.hz)),
      row(field("To", inputs.to), field("To run at (Hz)", inputs.toHz)),
      project.element,
    ],
    answer: (task) => {
      const [to, fields] = [inputs.to.value, { ...valuesOf(inputs), ...project.fields }];
      return ask(task, "convert", fields, ({ result, passages }) => [
        copyable(`Damping for ${to} at ${String(result.hz)} Hz`, constant(result.damping)),
        table(
          "What both numbers mean",
          ["In both", "Value"],
          [
            ["Share of the speed kept after a second", significant(result.retain)],
            ["Time to lose half the speed (s)", significant(result.half_life)],
          ],
        ),
        ...passages.remarks.map((paragraph) => el("p", {}, ...prose(paragraph))),
      ]);
    },
  };
}

export function lerp(): Calculator {
  const inputs = { lerp: textInput("0.1"), hz: textInput("60"), toHz: textInput("144") };
  return {
    label: "Lerp",
    purpose:
      "x = lerp(x, target, 0.1) each frame is quicker on a faster screen. Keep its feel at any rate.",
    fields: [
      field("Share each frame", inputs.lerp, "The last argument of the lerp, from 0 to 1."),
      row(field("Tuned at (Hz)", inputs.hz), field("To run at (Hz)", inputs.toHz)),
    ],
    answer: (task) => {
      const label = `Share each frame at ${inputs.toHz.value || inputs.hz.value} Hz`;
      return ask(task, "convert", valuesOf(inputs), ({ result }) => [
        copyable(
          "At any frame rate",
          `x = lerp(x, target, 1 - exp(-${constant(result.rate)} * dt))`,
        ),
        copyable(label, constant(result.lerp)),
      ]);
    },
  };
}

export function perFrame(): Calculator {
  const inputs = {
    stepSpeed: textInput("4"),
    stepGravity: textInput("0.5"),
    stepFactor: textInput("0.9"),
    hz: textInput("30"),
    toHz: textInput("60"),
  };
  return {
    label: "Per frame",
    purpose: "A game with no dt counts everything in frames. Move its constants to another rate.",
    fields: [
      field("Speed", inputs.stepSpeed, "As in x += 4. Leave out any that you do not have."),
      field("Gravity", inputs.stepGravity, "As in vy += 0.5."),
      field("Friction factor", inputs.stepFactor, "As in vx *= 0.9."),
      row(field("Tuned at (Hz)", inputs.hz), field("To run at (Hz)", inputs.toHz)),
    ],
    answer: (task) => {
      const rate = `${inputs.toHz.value || inputs.hz.value} Hz`;
      return ask(task, "convert", valuesOf(inputs), ({ result }) => {
        const all = ["speed", "gravity", "factor"] as const;
        const names = all.filter((name) => result.per_second?.[name] !== undefined);
        const perSecond = names.map((name) => [name, constant(result.per_second?.[name])]);
        return [
          ...names.map((name) =>
            copyable(`The ${name} at ${rate}`, constant(result[`step_${name}`])),
          ),
          table("For a loop with dt", ["For a loop with dt", "Per second"], perSecond),
        ];
      });
    },
  };
}
