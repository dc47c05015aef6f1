import type { schema } from "truearc";
import { el } from "../dom";
import { constant } from "../format";
import { Plot } from "../plot/plot";
import { copyable } from "../widgets/blocks";
import { field, row, textInput } from "../widgets/fields";
import { type Calculator, ask, valuesOf } from "./calculator";
import { COLOURS, Loop, bodyDamping, chartOf, dampingFields, flight } from "./flight";

export function jump(): Calculator {
  const inputs = { height: textInput("64"), time: textInput("0.4") };
  const loop = new Loop("semi-implicit");
  return {
    label: "Jump",
    purpose: "Say how high and how quickly, and get the constants that do just that in your loop.",
    fields: [
      row(field("Height", inputs.height), field("Time to the top (s)", inputs.time)),
      ...loop.elements,
      el("p", "hint", "semi-implicit is the usual loop: v += g * dt, then p += v * dt."),
    ],
    answer: (task) =>
      ask(task, "aim", { ...valuesOf(inputs), ...loop.aimFields }, async ({ result }) => {
        const found = result as schema.AimedJump;
        const { speed, gravity } = found.per_second ?? found;
        const unit = found.per_second ? " (per step)" : "";
        const arc = await flight(task, {
          label: "jump",
          colour: COLOURS[0],
          world: `position = [0]\ngravity = [${-gravity}]`,
          velocity: [speed],
          duration: 2 * found.time,
          loop: { ...loop.fields, ...dampingFields(found) },
        });
        return [
          el(
            "div",
            "pair",
            copyable(`Launch speed${unit}`, constant(found.speed)),
            copyable(`Gravity${unit}`, constant(found.gravity)),
          ),
          ...bodyDamping(found),
          new Plot(chartOf("The jump with these constants", ["time (s)", "height"], [arc])).element,
        ];
      }),
  };
}
