import type { Response, schema } from "truearc";
import { el } from "../dom";
import { constant, significant } from "../format";
import { Plot } from "../plot/plot";
import { copyable, verdict } from "../widgets/blocks";
import { row } from "../widgets/fields";
import { NumberField, POSITIVE, SECONDS } from "../widgets/numbers";
import { USUAL_RULE } from "../widgets/rules";
import { type Calculator, ask } from "./calculator";
import { COLOURS, Loop, bodyDamping, chartOf, flight } from "./flight";
import { Lengths } from "./lengths";

/** When the top is, and why that is not when it was asked to be. */
function timing({ time, hz }: schema.AimedJump, asked: number): string {
  if (!hz) return "";
  const frame = `frame ${Math.round(time * hz)}`;
  if (Math.abs(time - asked) * hz < 1e-6) return `That is on ${frame}. `;
  return `${significant(asked)} s falls between frames, so the top was moved onto ${frame}. `;
}

export function jump(): Calculator {
  const lengths = new Lengths("px");
  const typed = {
    height: new NumberField("Height", "64", { units: lengths.per(0), range: POSITIVE }),
    time: new NumberField("Time to the top (s)", "0.4", { units: () => SECONDS, range: POSITIVE }),
  };
  const loop = new Loop(USUAL_RULE);
  lengths.follow(typed.height.control);
  return {
    label: "Jump",
    purpose: "Say how high and how quickly, and get the constants that do just that in your loop.",
    fields: [
      row(typed.height.element, lengths.element),
      row(typed.time.element),
      ...loop.elements,
      el("p", "hint", "The usual loop is v += g * dt, and then p += v * dt."),
    ],
    answer: (task) => {
      const [others, asked, { unit }] = [loop.read(), typed.time.value, lengths];
      const show = async ({ result }: Response<"aim">) => {
        const aimed = result as schema.AimedJump;
        const { speed, gravity } = aimed.per_second ?? aimed;
        // By a button, as `aim` takes it: in some engines a jump's first frame is not like the rest.
        const input = [{ at: 0, velocity: { x: speed } }];
        const arc = await flight(task, {
          label: "jump",
          colour: COLOURS[0],
          keys: { position: [0], velocity: [0], gravity: [-gravity], input },
          duration: 2 * aimed.time,
          rule: others.rule,
          aimed,
        });
        const per = `${unit}/${aimed.per_second ? "step" : "s"}`;
        const peak = `It peaks at ${significant(aimed.height)} ${unit} after ${significant(aimed.time)} s`;
        const signs = "The launch is upwards and gravity downwards: give each your game's sign.";
        const labels: [string, string] = ["time (s)", `height (${unit})`];
        const title = "The jump with these constants";
        return {
          answer: [
            verdict("good", peak, timing(aimed, asked), signs),
            el(
              "div",
              "pair",
              copyable(`Launch speed (${per})`, constant(aimed.speed)),
              copyable(`Gravity (${per}²)`, constant(aimed.gravity)),
            ),
            bodyDamping(aimed),
          ],
          details: [new Plot(chartOf({ title, labels, against_time: true }, [arc])).element],
        };
      };
      return ask(task, { operation: "aim", typed, others }, show);
    },
  };
}
