import type uPlot from "uplot";
import { type Child, button, el, fill } from "../dom";
import type { Chart } from "../engine/protocol";
import { Actors, isActor } from "./actors";
import { draw } from "./canvas";
import { legend, readout, swatch } from "./legend";
import { type Reading, nearestInSpace, nearestInTime, tracks } from "./readings";
import { type Point, type Series, isMark } from "./series";
import { darkMode } from "./theme";

const HELP = "Hover or use the arrow keys to read values. Drag to zoom.";

/** A chart that follows its container's width, and is read by pointer or by arrow keys. */
export class Plot {
  private readonly caption = el("figcaption");
  private readonly area = el("div", { className: "plot-area", tabIndex: 0, role: "group" });
  private readonly tip = el("div", { className: "readout", role: "status" });
  private readonly pins = el("div", "pins");
  private readonly actors = new Actors((point) => this.place(point));
  private readonly reset = button("Reset zoom", () => this.redraw(), "reset-zoom");
  readonly element = el("figure", "plot", this.caption, this.area, this.tip, this.reset);
  private readonly lines: Series[];
  private canvas: uPlot | undefined;
  private time: number | undefined;
  private keyIndex = -1;

  constructor(private readonly chart: Chart) {
    this.lines = tracks(chart);
    this.area.ariaLabel = `Plot: ${chart.title}. ${HELP}`;
    this.reset.hidden = true;
    this.area.onpointermove = this.area.onpointerdown = (event) => this.point(event);
    this.area.onpointerleave = (event) => event.pointerType === "mouse" && this.read([]);
    this.area.onblur = () => this.read([]);
    this.area.onkeydown = (event) => this.step(event);

    const repaint = (): void => this.redraw();
    const sizes = new ResizeObserver(() => {
      if (!this.area.isConnected) {
        sizes.disconnect();
        darkMode.removeEventListener("change", repaint);
        this.canvas?.destroy();
      } else if (this.area.clientWidth !== this.canvas?.width) this.redraw();
    });
    // The ruler has the width of the plot, and a height that drawing leaves alone.
    sizes.observe(this.element.appendChild(el("div", "ruler")));
    darkMode.addEventListener("change", repaint);
  }

  /** The last time that a line reaches. */
  get duration(): number {
    return Math.max(0, ...this.lines.map((line) => line.times.at(-1) ?? 0));
  }

  /** Shows whatever moves where it is at `time`, from now on. */
  showAt(time: number): void {
    const isFirst = this.time === undefined;
    this.time = time;
    if (isFirst) this.redraw();
    // The scales are set only once the canvas has been drawn.
    else if (Number.isFinite(this.place([0, 0])[0])) this.actors.show(this.chart, time);
  }

  private redraw(): void {
    const { chart, area } = this;
    if (area.clientWidth === 0) return;
    const isPlayed = this.time !== undefined;
    const shown = chart.series.filter(({ role }) => !isPlayed || role !== "destination");
    const still = shown.filter((series) => !isPlayed || !isActor(series));
    fill(this.caption, el("h3", {}, chart.title), legend(shown));
    this.canvas?.destroy();
    this.canvas = draw({ ...chart, series: still }, area, area.clientWidth);
    this.canvas.under.append(this.actors.scenery);
    this.canvas.over.append(this.actors.bodies, this.pins);
    this.canvas.hooks.draw = [
      ({ scales }) => {
        this.reset.hidden = scales.x?.min === chart.ranges[0].start;
        if (this.time !== undefined) this.showAt(this.time);
        this.read([]);
      },
    ];
  }

  /** A point's place in the drawing area, in CSS pixels. */
  private place([x, y]: Point): Point {
    return this.canvas ? [this.canvas.valToPos(x, "x"), this.canvas.valToPos(y, "y")] : [0, 0];
  }

  private point(event: PointerEvent): void {
    const { chart, canvas, lines } = this;
    if (!canvas) return;
    const box = canvas.over.getBoundingClientRect();
    const [left, top] = [event.clientX - box.left, event.clientY - box.top];
    if (chart.against_time) return this.read(nearestInTime(lines, canvas.posToVal(left, "x")));
    const nearest = nearestInSpace([...lines, ...chart.series.filter(isMark)], (point) => {
      const [x, y] = this.place(point);
      return Math.hypot(x - left, y - top);
    });
    const time = nearest.find(({ series }) => !isMark(series))?.time;
    this.read(time === undefined ? nearest : this.together(time));
  }

  /** Every line at the sparsest one's frame nearest to `time`, so that the values compare. */
  private together(time: number): Reading[] {
    const [frame] = nearestInTime(this.sparsest(), time);
    const readings = nearestInTime(this.lines, frame?.time ?? time);
    return readings.filter(({ series }) => (series.times.at(-1) ?? 0) * 1.05 >= time);
  }

  private sparsest(): Series[] {
    const rate = ({ times }: Series): number => times.length / (times.at(-1) ?? 1);
    const timed = this.lines.filter((line) => line.times.length > 0);
    return timed.sort((a, b) => rate(a) - rate(b)).slice(0, 1);
  }

  private step(event: KeyboardEvent): void {
    const times = this.sparsest()[0]?.times ?? [];
    const [at, stride] = [this.keyIndex, event.shiftKey ? Math.ceil(times.length / 20) : 1];
    const moves = { ArrowLeft: at - stride, ArrowRight: at + stride, Home: 0, End: Infinity };
    const next = (moves as Record<string, number>)[event.key];
    if (next === undefined) return;
    event.preventDefault();
    this.keyIndex = Math.max(0, Math.min(next, times.length - 1));
    this.read(nearestInTime(this.lines, times[this.keyIndex] ?? 0));
  }

  private read(readings: Reading[]): void {
    const [first] = readings;
    this.pin(readings);
    fill(this.tip, first && readout(this.chart, readings));
    if (!first || !this.canvas) return;
    const { over } = this.canvas;
    const [x, y] = this.place(first.point);
    const beside = x > over.clientWidth / 2 ? x - this.tip.offsetWidth - 16 : x + 16;
    const most = this.area.clientWidth - this.tip.offsetWidth;
    this.tip.style.left = `${Math.max(0, Math.min(over.offsetLeft + beside, most))}px`;
    const clear = y < over.clientHeight / 2 ? over.clientHeight - this.tip.offsetHeight : 0;
    this.tip.style.top = `${this.area.offsetTop + over.offsetTop + clear}px`;
  }

  private pin(readings: Reading[]): void {
    const pins = readings.map(({ series, point }) => {
      const [pin, [x, y]] = [swatch(series, "pin"), this.place(point)];
      pin.style.translate = `${x}px ${y}px`;
      return pin;
    });
    fill(this.pins, ...pins);
  }
}

/** The first chart large, and the others together. */
export function plots(charts: Chart[]): [Child, Child] {
  const [first, ...rest] = charts.map((chart) => new Plot(chart).element);
  return [first, rest.length > 0 && el("div", "plots", ...rest)];
}
