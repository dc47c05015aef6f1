// Calculators that carry a constant to another engine or frame rate.

import { el } from "../dom";
import { type Figure, constant, prose, significant } from "../format";
import { copyable, table } from "../widgets/blocks";
import { field, row, textInput } from "../widgets/fields";
import { ruleSelect } from "../widgets/rules";
import { type Calculator, ProjectDamping, ask, flags } from "./calculator";

type Figures = Record<string, Figure>;

export function damping(): Calculator {
  const inputs = {
    from: ruleSelect("unity"),
    to: ruleSelect("bullet"),
    damping: textInput("0.5"),
    hz: textInput("50"),
    "to-hz": textInput("60"),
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
      row(field("To", inputs.to), field("To run at (Hz)", inputs["to-hz"])),
      project.element,
    ],
    answer: (task) => {
      const [to, args] = [inputs.to.value, ["convert", ...flags(inputs), ...project.flags]];
      return ask<Figures>(task, args, (json, { text }) => [
        copyable(`Damping for ${to} at ${String(json.hz)} Hz`, constant(json.damping)),
        table(
          "What both numbers mean",
          ["In both", "Value"],
          [
            ["Share of the speed kept after a second", significant(json.retain)],
            ["Time to lose half the speed (s)", significant(json.half_life)],
          ],
        ),
        // The answer and its table are followed by the error that remains, and the engines' notes.
        ...text
          .split("\n\n")
          .slice(2)
          .map((paragraph) => el("p", {}, ...prose(paragraph))),
      ]);
    },
  };
}

export function lerp(): Calculator {
  const inputs = { lerp: textInput("0.1"), hz: textInput("60"), "to-hz": textInput("144") };
  return {
    label: "Lerp",
    purpose:
      "x = lerp(x, target, 0.1) each frame is quicker on a faster screen. Keep its feel at any rate.",
    fields: [
      field("Share each frame", inputs.lerp, "The last argument of the lerp, from 0 to 1."),
      row(field("Tuned at (Hz)", inputs.hz), field("To run at (Hz)", inputs["to-hz"])),
    ],
    answer: (task) => {
      const label = `Share each frame at ${inputs["to-hz"].value || inputs.hz.value} Hz`;
      return ask<Figures>(task, ["convert", ...flags(inputs)], (json) => [
        copyable("At any frame rate", `x = lerp(x, target, 1 - exp(-${constant(json.rate)} * dt))`),
        copyable(label, constant(json.lerp)),
      ]);
    },
  };
}

export function perFrame(): Calculator {
  const inputs = {
    "step-speed": textInput("4"),
    "step-gravity": textInput("0.5"),
    "step-factor": textInput("0.9"),
    hz: textInput("30"),
    "to-hz": textInput("60"),
  };
  return {
    label: "Per frame",
    purpose: "A game with no dt counts everything in frames. Move its constants to another rate.",
    fields: [
      field("Speed", inputs["step-speed"], "As in x += 4. Leave out any that you do not have."),
      field("Gravity", inputs["step-gravity"], "As in vy += 0.5."),
      field("Friction factor", inputs["step-factor"], "As in vx *= 0.9."),
      row(field("Tuned at (Hz)", inputs.hz), field("To run at (Hz)", inputs["to-hz"])),
    ],
    answer: (task) => {
      const rate = `${inputs["to-hz"].value || inputs.hz.value} Hz`;
      return ask<Figures & { per_second: Figures }>(task, ["convert", ...flags(inputs)], (json) => {
        const names = ["speed", "gravity", "factor"].filter((name) => name in json.per_second);
        const perSecond = names.map((name) => [name, constant(json.per_second[name])]);
        return [
          ...names.map((name) =>
            copyable(`The ${name} at ${rate}`, constant(json[`step_${name}`])),
          ),
          table("For a loop with dt", ["For a loop with dt", "Per second"], perSecond),
        ];
      });
    },
  };
}
