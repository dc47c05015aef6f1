import type { Response, schema } from "truearc";
import { el } from "../dom";
import { constant, significant, vector } from "../format";
import { Plot } from "../plot/plot";
import type { Series } from "../plot/series";
import { copyable, verdict } from "../widgets/blocks";
import { field, row, select } from "../widgets/fields";
import { NumberField, POSITIVE, SECONDS } from "../widgets/numbers";
import { type Calculator, ask } from "./calculator";
import { COLOURS, Loop, bodyDamping, chartOf, flight, seriesOf } from "./flight";
import { Lengths } from "./lengths";

const ELEVATION = { holds: (it: number) => Math.abs(it) < 90, words: "between -90 and 90" };
const SHARE = { holds: (it: number) => it > 0 && it <= 1, words: "more than 0, and 1 at most" };

/** One field for each thing that may fix the shot. Only the chosen one is shown. */
function givens(lengths: Lengths): Record<string, NumberField> {
  return {
    speed: new NumberField("Launch speed", "22", { units: lengths.per(1), range: POSITIVE }),
    time: new NumberField("Flight time (s)", "1.5", { units: () => SECONDS, range: POSITIVE }),
    angle: new NumberField("Angle (degrees)", "45", {
      units: () => ({ "°": 1, deg: 1 }),
      range: ELEVATION,
    }),
    apex: new NumberField("Height of the lob", "10", { units: lengths.per(0), range: POSITIVE }),
  };
}

export function shot(): Calculator {
  const lengths = new Lengths("m");
  const target = new NumberField("Target (x, y)", "20, 5", { units: lengths.per(0) });
  const drift = new NumberField("Target's velocity (x, y)", "0, 0", { units: lengths.per(1) });
  const gravity = new NumberField("Gravity", "9.81", {
    hint: "It pulls down, whichever sign it has.",
    units: lengths.per(2),
  });
  const wind = new NumberField("Wind along x", "0", { units: lengths.per(1) });
  const retain = new NumberField("Drag: share of the speed kept after a second", "0.8", {
    hint: "1 is no drag, and then wind does nothing.",
    units: () => ({ "%": 0.01 }),
    range: SHARE,
  });
  const values = givens(lengths);
  const given = select({
    speed: "The speed",
    time: "The time",
    angle: "The angle",
    apex: "The height",
  });
  const showGiven = (): void =>
    Object.entries(values).forEach(([name, it]) => (it.element.hidden = name !== given.value));
  given.oninput = showGiven;
  showGiven();
  const loop = new Loop("");
  lengths.follow(
    ...[target, drift, gravity, wind, ...Object.values(values)].map((it) => it.control),
  );

  return {
    label: "Shot",
    purpose:
      "The launch velocity that hits a target, through drag and wind. The shot starts at 0, 0, and y is up.",
    fields: [
      row(target.element, lengths.element),
      row(drift.element),
      row(field("Given", given), ...Object.values(values).map((it) => it.element)),
      row(gravity.element, wind.element),
      retain.element,
      ...loop.elements,
    ],
    answer: (task) => {
      const [start, targetVelocity, stepped, { unit }] = [
        target.pair,
        drift.pair,
        loop.read(),
        lengths,
      ];
      const world = {
        position: [0, 0],
        velocity: [0, 0],
        gravity: [0, -Math.abs(gravity.value)],
        wind: [wind.value, 0],
        drag: { law: "linear", retain: retain.value },
        duration: 1,
        hz: stepped.hz ?? 1,
      };

      const show = async ({ result }: Response<"aim">) => {
        const aimed = result as schema.AimedShots;
        const names = aimed.solutions.length === 2 ? ["direct", "lob"] : [];
        const series: Series[] = [];
        const answers = [];
        for (const [at, solution] of aimed.solutions.entries()) {
          const [{ velocity }, { time }] = [solution.per_second ?? solution, solution];
          const [label, colour] = [names[at] ?? "shot", COLOURS[at] ?? COLOURS[0]];
          const launch = { label, colour, keys: { ...world, velocity }, duration: time };
          series.push(await flight(task, { ...launch, rule: stepped.rule, aimed }));
          const per = `${unit}/${solution.per_second ? "step" : "s"}`;
          const caption = `Launch velocity in ${per} (${label}, ${significant(time, 3)}\u00a0s)`;
          answers.push(copyable(caption, solution.velocity.map(constant).join(", ")));
        }
        const moves = targetVelocity.some(Boolean);
        const hits = series.flatMap(({ points }) => points.slice(-1));
        if (moves) series.push(seriesOf({ label: "hit", style: "dots", points: hits }));
        series.push(
          seriesOf({ label: moves ? "target at the launch" : "target", points: [start] }),
        );

        const count = answers.length === 1 ? "One launch hits" : `${answers.length} launches hit`;
        const between = stepped.rule
          ? "A hit may fall between two frames, so test the line between them."
          : "";
        const labels: [string, string] = [`x (${unit})`, `y (${unit})`];
        return {
          answer: [
            verdict("good", `${count} the target${moves ? "" : ` at ${vector(start)}`}`, between),
            el("div", "pair", ...answers),
            bodyDamping(aimed),
          ],
          details: [
            new Plot(chartOf({ title: "The flight", labels, against_time: false }, series)).element,
          ],
        };
      };
      const others = { ...stepped, target: start, targetVelocity, scenario: { keys: world } };
      return ask(
        task,
        { operation: "aim", typed: { [given.value]: values[given.value] }, others },
        show,
      );
    },
  };
}
