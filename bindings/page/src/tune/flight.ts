// A launch in the open, as a line on a plot.

import type { ScenarioKeys, schema } from "truearc";
import { type Child, el } from "../dom";
import type { Chart, Fields } from "../engine/protocol";
import type { Task } from "../engine/runner";
import { constant } from "../format";
import { PATH_ASPECT } from "../plot/canvas";
import type { Point, Series } from "../plot/series";
import { copyable } from "../widgets/blocks";
import { row } from "../widgets/fields";
import { RuleAndRate } from "../widgets/rules";
import { ProjectDamping } from "./calculator";

const SAMPLES = 400;
export const COLOURS = ["#d55e00", "#0072b2"] as const;

/** The choice between the exact motion and a rule's own steps. */
export class Loop {
  private readonly chosen: RuleAndRate;
  private readonly project: ProjectDamping;
  readonly elements: Child[];

  constructor(rule: string) {
    const chosen = (this.chosen = new RuleAndRate(rule));
    chosen.rule.prepend(el("option", { value: "" }, "none (exact)"));
    chosen.rule.value = rule;
    chosen.setRate();
    this.project = new ProjectDamping(chosen.rule);
    this.elements = [row(chosen.ruleField, chosen.rate.element), this.project.element];
  }

  /** The fields of a request to aim. */
  read(): Pick<Fields<"aim">, "rule" | "projectDamping"> & { hz?: number } {
    const { rule, rate } = this.chosen;
    return rule.value
      ? { rule: rule.value, hz: rate.value, projectDamping: this.project.value }
      : {};
  }
}

export function bodyDamping({ damping }: schema.Aimed): Child {
  return damping !== undefined && copyable("The body's damping", constant(damping));
}

export function seriesOf(own: Partial<Series> & Pick<Series, "label" | "points">): Series {
  const still = { times: [], outline: [], velocity: [0, 0] as Point, breaks_at: null, follows: [] };
  return { role: "marks", colour: "#000000", style: "rings", width: 2, ...still, ...own };
}

interface Launch {
  label: string;
  colour: string;
  keys: Partial<ScenarioKeys>;
  duration: number;
  /** The rule that was aimed under, if any, and what `aim` says must be set. */
  rule: unknown;
  aimed: schema.Aimed;
}

/** The path of a launch. With one axis, its points are heights against time. */
export async function flight(task: Task, launch: Launch): Promise<Series> {
  const { label, colour, keys, duration, rule, aimed } = launch;
  const hz = aimed.hz ?? SAMPLES / duration;
  // The end may fall between frames, where `aim` takes the body to move in a straight line.
  const scenario = { keys: { ...keys, hz, duration: duration + 1.5 / hz } };
  const total =
    typeof aimed.damping === "number" ? aimed.damping + (aimed.project_damping ?? 0) : null;
  const { response, refusal } = rule
    ? await task.run("Drawing", "simulate", { scenario, rule, damping: total })
    : await task.run("Drawing", "trace", { scenario });
  if (refusal) throw new Error(refusal.message);

  const { samples } = response.result;
  const rows = samples.filter(([time = 0]) => time < duration - 1e-6 / hz);
  const [before = [], after = []] = samples.slice(rows.length - 1);
  const share = (duration - (before[0] ?? 0)) * hz;
  rows.push(before.map((value, at) => value + share * ((after[at] ?? value) - value)));

  const first = (keys.position?.length ?? 1) - 1;
  const points = rows.map((cells) => cells.slice(first, first + 2) as Point);
  const times = rows.map(([time = 0]) => time);
  return seriesOf({ label, role: rule ? "frames" : "exact", colour, style: "line", points, times });
}

/** A chart around its series. A path is drawn to scale. */
export function chartOf(
  words: Pick<Chart, "title" | "labels" | "against_time">,
  series: Series[],
): Chart {
  const points = series.flatMap((line) => line.points);
  const extent = (axis: 0 | 1): { middle: number; span: number } => {
    const low = points.reduce((least, point) => Math.min(least, point[axis]), 0);
    const high = points.reduce((most, point) => Math.max(most, point[axis]), 0);
    return { middle: (low + high) / 2, span: (high - low || 1) * 1.1 };
  };
  const [x, y] = [extent(0), extent(1)];
  if (!words.against_time)
    [x.span, y.span] = [
      Math.max(x.span, y.span * PATH_ASPECT),
      Math.max(y.span, x.span / PATH_ASPECT),
    ];
  const range = ({ middle, span }: typeof x) => ({
    start: middle - span / 2,
    end: middle + span / 2,
  });
  return { ...words, ranges: [range(x), range(y)], counts_down: false, series };
}
