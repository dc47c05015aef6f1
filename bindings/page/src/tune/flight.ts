// A launch in the open, as a scenario and as a line on a plot.

import { type Child, el } from "../dom";
import type { Chart } from "../engine/protocol";
import type { Task } from "../engine/runner";
import { constant } from "../format";
import { PATH_ASPECT } from "../plot/canvas";
import type { Point, Series } from "../plot/series";
import { copyable } from "../widgets/blocks";
import { field, row, textInput } from "../widgets/fields";
import { ruleSelect } from "../widgets/rules";
import { ProjectDamping, flags } from "./calculator";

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

  get flags(): string[] {
    return this.rule.value ? flags({ rule: this.rule, hz: this.hz }) : [];
  }

  /** Those flags, and the ones that only `aim` takes. */
  get aimFlags(): string[] {
    return [...this.flags, ...this.project.flags];
  }
}

/** What `aim` says of a Godot body. */
export interface Aimed {
  damping?: number;
  project_damping?: number;
}

/** The flags with which `simulate` damps as that body does. */
export function dampingFlags({ damping, project_damping = 0 }: Aimed): string[] {
  return damping === undefined ? [] : ["--damping", String(damping + project_damping)];
}

export function bodyDamping({ damping }: Aimed): Child[] {
  return damping === undefined ? [] : [copyable("The body's damping", constant(damping))];
}

interface Launch {
  label: string;
  colour: string;
  /** The scenario's other keys. */
  world: string;
  velocity: number[];
  duration: number;
  loop: string[];
}

/** The path of a launch. With one axis, its points are heights against time. */
export async function flight(task: Task, launch: Launch): Promise<Series> {
  const { label, colour, world, velocity, duration, loop } = launch;
  const start = `velocity = [${velocity.join(", ")}]\nduration = ${duration}\nhz = ${SAMPLES / duration}`;
  const args = [loop.length > 0 ? "simulate" : "trace", "launch.toml", ...loop];
  const { text } = await task.run("Drawing", args, { "launch.toml": `${start}\n${world}` });
  const rows = text
    .split("\n")
    .slice(1, -1)
    .map((line) => line.split(",").map(Number));
  const first = velocity.length - 1;
  const points = rows.map((cells) => cells.slice(first, first + 2) as Point);
  const times = rows.map(([time = 0]) => time);
  return { label, colour, style: "line", points, times };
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
  const range = ({ middle, span }: typeof x): Point => [middle - span / 2, middle + span / 2];
  return { title, labels, ranges: [range(x), range(y)], countsDown: false, series };
}
