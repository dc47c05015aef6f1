// What moves in a chart as time plays: the bodies, their links, and obstacles that move or break.

import type { Chart } from "../engine/protocol";
import { shownAt, tracks } from "./readings";
import { type Point, type Series, isFar } from "./series";
import { seriesColour } from "./theme";

/** In pixels. The exact body is the larger, so that a loop's body shows inside it. */
const DOT = { exact: 8, frames: 5, inShape: 3 };

export function isActor({ role, velocity, breaks_at }: Series): boolean {
  return role === "link" || breaks_at !== null || velocity.some((part) => part !== 0);
}

function svg(tag: string, attributes: Record<string, string | number>): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

export class Actors {
  /** For under the chart's lines, and for over them. */
  readonly scenery = svg("svg", { class: "actors" });
  readonly bodies = svg("svg", { class: "actors" });

  /** `place` gives a point's place in pixels. */
  constructor(private readonly place: (point: Point) => Point) {}

  show(chart: Chart, time: number): void {
    const lines = tracks(chart);
    const exact = lines.filter(({ role }) => role === "exact");
    const where = (line: Series | undefined): Point | undefined =>
      line && shownAt([line], time)[0]?.point;

    const remaining = chart.series.filter((it) => isActor(it) && time < (it.breaks_at ?? Infinity));
    const scenery = remaining.map((series) => {
      const { role, style, points, velocity, follows } = series;
      const now = points.map(
        ([x, y], at): Point =>
          where(exact[follows[at] ?? -1]) ?? [x + velocity[0] * time, y + velocity[1] * time],
      );
      return this.shape(series, now, `${role} ${style}`);
    });
    this.scenery.replaceChildren(...scenery);

    // A loop's lines follow the exact ones, body by body.
    const bodies = lines.flatMap((line, at) => {
      const outline = chart.against_time ? [] : (exact[at % exact.length]?.outline ?? []);
      const centre = where(line);
      return centre && !isFar(this.place(centre)) ? this.body(line, centre, outline) : [];
    });
    this.bodies.replaceChildren(...bodies);
  }

  private body(line: Series, [x, y]: Point, outline: Point[]): SVGElement[] {
    const [cx, cy] = this.place([x, y]);
    const r = outline.length > 0 ? DOT.inShape : line.role === "exact" ? DOT.exact : DOT.frames;
    const dot = svg("circle", { class: "body", cx, cy, r, color: seriesColour(line.colour) });
    const rim = outline.map(([dx, dy]): Point => [x + dx, y + dy]);
    return rim.length > 0 ? [this.shape(line, rim, "rim"), dot] : [dot];
  }

  private shape({ colour }: Series, points: Point[], className: string): SVGElement {
    const pixels = points.map((point) => this.place(point).join()).join(" ");
    return svg("polyline", { class: className, points: pixels, color: seriesColour(colour) });
  }
}
