// Which points of a chart a pointer or a moment in time refers to.

import type { Chart } from "../engine/protocol";
import { type Point, type Series, isMark } from "./series";

export interface Reading {
  series: Series;
  point: Point;
  time: number | undefined;
}

/** An event this many pixels further from the pointer than a line is still preferred. */
const MARK_PULL = 6;

/** The lines of a chart, each with the time of every point, if that is known. */
export function tracks(chart: Chart): Series[] {
  return chart.series
    .filter(({ role }) => role === "exact" || role === "frames")
    .map((series) =>
      chart.against_time ? { ...series, times: series.points.map(([time]) => time) } : series,
    );
}

function reading(series: Series, index: number): Reading[] {
  const point = series.points[index];
  return point ? [{ series, point, time: series.times[index] }] : [];
}

/** The last index whose time is not after `time`, or else the first. */
function lastUntil(times: number[], time: number): number {
  let [low, high] = [0, times.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((times[middle] ?? Infinity) <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The point that each line shows at `time`: a frame stays on screen until the next. */
export function shownAt(lines: Series[], time: number): Reading[] {
  return lines.flatMap((line) =>
    line.times.length ? reading(line, lastUntil(line.times, time)) : [],
  );
}

/** The point of each line that is nearest in time. */
export function nearestInTime(lines: Series[], time: number): Reading[] {
  return lines.flatMap((line) => {
    const before = lastUntil(line.times, time);
    const gap = (index: number): number => Math.abs((line.times[index] ?? Infinity) - time);
    if (gap(before) === Infinity) return [];
    return reading(line, gap(before + 1) < gap(before) ? before + 1 : before);
  });
}

/** The point at the least `distance`, in pixels. */
export function nearestInSpace(all: Series[], distance: (point: Point) => number): Reading[] {
  let [best, least]: [Reading[], number] = [[], Infinity];
  for (const series of all) {
    series.points.forEach((point, index) => {
      const gap = distance(point) - (isMark(series) ? MARK_PULL : 0);
      if (gap < least) [best, least] = [reading(series, index), gap];
    });
  }
  return best;
}
