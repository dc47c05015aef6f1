// A launch in the open, as a scenario and as a line on a plot.

import type { schema } from "truearc";
import { type Child, el } from "../dom";
import type { Chart, Fields } from "../engine/protocol";
import type { Task } from "../engine/runner";
import { constant } from "../format";
import { PATH_ASPECT } from "../plot/canvas";
import type { Point, Series } from "../plot/series";
import { copyable } from "../widgets/blocks";
import { field, row, textInput } from "../widgets/fields";
import { ruleSelect } from "../widgets/rules";
import { ProjectDamping, valuesOf } from "./calculator";

const SAMPLES = 400;
export const COLOURS = ["#d55e00", "#0072b2"] as const;

/** A field's text as a TOML value. What is no number goes as a string, for the command to refuse. */
export function tomlValue(text: string, sign = 1): string {
  const value = sign * Number(text.trim() || "0");
  return Number.isFinite(value) ? String(value) : JSON.stringify(text);
}

/** The choice between the exact motion and a rule's own steps. */
export class Loop {
  private readonly rule = ruleSelect("semi-implicit");
  private readonly hz = textInput("60");
  private readonly project: ProjectDamping;
  readonly elements: Child[];

  constructor(chosen: string) {
    this.rule.prepend(el("option", { value: "" }, "none (exact)"));
    this.rule.value = chosen;
    this.rule.onchange = () => (this.hz.disabled = !this.rule.value);
    this.hz.disabled = !chosen;
    this.project = new ProjectDamping(this.rule);
    this.elements = [
      row(field("Your loop or engine", this.rule), field("Frame rate (Hz)", this.hz)),
      this.project.element,
    ];
  }

  get fields(): Fields<"aim" | "simulate"> {
    return this.rule.value ? valuesOf({ rule: this.rule, hz: this.hz }) : {};
  }

  /** Those fields, and the ones that only `aim` takes. */
  get aimFields(): Fields<"aim"> {
    return { ...this.fields, ...this.project.fields };
  }
}

/** The fields with which `simulate` damps as the Godot body that was aimed does. */
export function dampingFields({ damping, project_damping }: schema.Aimed): Fields<"simulate"> {
  return typeof damping === "number" ? { damping: damping + (project_damping ?? 0) } : {};
}

export function bodyDamping({ damping }: schema.Aimed): Child[] {
  return damping === undefined ? [] : [copyable("The body's damping", constant(damping))];
}

interface Launch {
  label: string;
  colour: string;
  /** The scenario's other keys. */
  world: string;
  velocity: number[];
  duration: number;
  loop: Fields<"simulate">;
}

/** The path of a launch. With one axis, its points are heights against time. */
export async function flight(task: Task, launch: Launch): Promise<Series> {
  const { label, colour, world, velocity, duration, loop } = launch;
  const start = `velocity = [${velocity.join(", ")}]\nduration = ${duration}\nhz = ${SAMPLES / duration}`;
  const scenario = { name: "launch.toml", text: `${start}\n${world}` };
  const { response } = await task.run("Drawing", loop.rule ? "simulate" : "trace", {
    ...loop,
    scenario,
  });
  const rows = response?.result.samples ?? [];
  const first = velocity.length - 1;
  const points = rows.map((cells) => cells.slice(first, first + 2) as Point);
  const times = rows.map(([time = 0]) => time);
  return { label, colour, style: "line", width: 2, points, times };
}

/** A chart around its series. A path is drawn to scale. */
export function chartOf(
  title: string,
  labels: Chart["labels"],
  series: Series[],
  toScale = false,
): Chart {
  const points = series.flatMap((line) => line.points);
  const extent = (axis: 0 | 1): { middle: number; span: number } => {
    const low = points.reduce((least, point) => Math.min(least, point[axis]), 0);
    const high = points.reduce((most, point) => Math.max(most, point[axis]), 0);
    return { middle: (low + high) / 2, span: (high - low || 1) * 1.1 };
  };
  const [x, y] = [extent(0), extent(1)];
  if (toScale)
    [x.span, y.span] = [
      Math.max(x.span, y.span * PATH_ASPECT),
      Math.max(y.span, x.span / PATH_ASPECT),
    ];
  const range = ({ middle, span }: typeof x) => ({
    start: middle - span / 2,
    end: middle + span / 2,
  });
  return { title, labels, ranges: [range(x), range(y)], counts_down: false, series };
}
