import { el } from "../dom";
import { constant } from "../format";
import { Plot } from "../plot/plot";
import { copyable } from "../widgets/blocks";
import { field, row, textInput } from "../widgets/fields";
import { type Calculator, ask, flags } from "./calculator";
import { COLOURS, Loop, chartOf, flight } from "./flight";

interface Jump {
  speed: number;
  gravity: number;
  time: number;
}

export function jump(): Calculator {
  const inputs = { height: textInput("64"), time: textInput("0.4") };
  const loop = new Loop("semi-implicit");
  return {
    label: "Jump",
    purpose: "Say how high and how quickly, and get the constants that do just that in your loop.",
    fields: [
      row(field("Height", inputs.height), field("Time to the top (s)", inputs.time)),
      loop.element,
      el("p", "hint", "semi-implicit is the usual loop: v += g * dt, then p += v * dt."),
    ],
    answer: (task) =>
      ask<Jump>(
        task,
        ["aim", ...flags(inputs), ...loop.flags],
        async ({ speed, gravity, time }) => {
          const arc = await flight(task, {
            label: "jump",
            colour: COLOURS[0],
            world: `position = [0]\ngravity = [${-gravity}]`,
            velocity: [speed],
            duration: 2 * time,
            loop: loop.flags,
          });
          return [
            el(
              "div",
              "pair",
              copyable("Launch speed", constant(speed)),
              copyable("Gravity", constant(gravity)),
            ),
            new Plot(chartOf("The jump with these constants", ["time (s)", "height"], [arc]))
              .element,
          ];
        },
      ),
  };
}
