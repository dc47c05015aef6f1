import type { Response, schema } from "truearc";
import { el } from "../dom";
import { constant, significant } from "../format";
import { Plot } from "../plot/plot";
import type { Point, Series } from "../plot/series";
import { copyable } from "../widgets/blocks";
import { field, row, select, textInput } from "../widgets/fields";
import { type Calculator, ask, valuesOf } from "./calculator";
import { COLOURS, Loop, bodyDamping, chartOf, dampingFields, flight, tomlValue } from "./flight";

const GIVEN = {
  speed: "Launch speed",
  time: "Flight time (s)",
  angle: "Angle (degrees)",
  apex: "Height of the lob",
};
const STARTING_VALUES: Record<string, string> = {
  speed: "22",
  time: "1.5",
  angle: "45",
  apex: "10",
};

const MARK = { colour: "#000000", width: 2 };

export function shot(): Calculator {
  const [target, targetVelocity] = [textInput("20, 5"), textInput("0, 0")];
  const [given, value] = [select(GIVEN), textInput(STARTING_VALUES.speed)];
  const [gravity, retain, wind] = [textInput("9.81"), textInput("0.8"), textInput("0")];
  const loop = new Loop("");

  const values = { ...STARTING_VALUES };
  value.oninput = () => (values[given.value] = value.value);
  given.oninput = () => (value.value = values[given.value] ?? "");

  const world = (): string => `position = [0, 0]
gravity = [0, ${tomlValue(gravity.value, -1)}]
wind = [${tomlValue(wind.value)}, 0]
drag = { law = "linear", retain = ${tomlValue(retain.value || "1")} }`;

  return {
    label: "Shot",
    purpose:
      "The launch velocity that hits a target, through drag and wind. The shot starts at 0, 0, and y is up.",
    fields: [
      row(field("Target (x, y)", target), field("Its velocity (x, y)", targetVelocity)),
      row(field("Given", given), field("Value", value)),
      row(field("Gravity", gravity), field("Wind along x", wind)),
      field(
        "Drag: share of the speed kept after a second",
        retain,
        "1 is no drag, and then wind does nothing.",
      ),
      ...loop.elements,
    ],
    answer: (task) => {
      const goal = valuesOf({ target, targetVelocity, [given.value]: value });
      const launch = { world: world(), loop: loop.fields };
      const scenario = {
        name: "shot.toml",
        text: `velocity = [0, 0]\nduration = 1\nhz = 60\n${launch.world}`,
      };
      const start = target.value.split(",").map(Number) as Point;
      const moves = targetVelocity.value.split(",").some(Number);

      const show = async ({ result }: Response<"aim">) => {
        const found = result as schema.AimedShots;
        const { solutions } = found;
        const stepped = { ...launch, loop: { ...launch.loop, ...dampingFields(found) } };
        const names = solutions.length === 2 ? ["direct", "lob"] : [];
        const series: Series[] = [];
        const answers = [];
        for (const [at, solution] of solutions.entries()) {
          const [{ velocity }, { time }] = [solution.per_second ?? solution, solution];
          const [label, colour] = [names[at] ?? "shot", COLOURS[at] ?? COLOURS[0]];
          series.push(await flight(task, { ...stepped, label, colour, velocity, duration: time }));
          const unit = solution.per_second ? " per step" : "";
          const caption = `Launch velocity${unit} (${label}, ${significant(time, 3)} s)`;
          answers.push(copyable(caption, solution.velocity.map(constant).join(", ")));
        }
        const hits = series.flatMap(({ points }) => points.slice(-1));
        if (moves) series.push({ label: "hit", ...MARK, style: "dots", points: hits, times: [] });
        const label = moves ? "target at the launch" : "target";
        series.push({ label, ...MARK, style: "rings", points: [start], times: [] });
        const plot = new Plot(chartOf("The flight", ["x", "y"], series, true));
        return [el("div", "pair", ...answers), ...bodyDamping(found), plot.element];
      };
      return ask(task, "aim", { ...goal, ...loop.aimFields, scenario }, show);
    },
  };
}
