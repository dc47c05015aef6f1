// A chart's series, as uPlot draws them.

import uPlot from "uplot";
import type { Chart } from "../engine/protocol";
import { seriesColour, themeValue } from "./theme";

export type Series = Chart["series"][number];
export type Point = Series["points"][number];

const EXACT = "#000000";
/** The greys of walls and obstacles, and the tints of those that break or move. */
const SCENERY = ["#969696", "#b0b0b0", "#f0d6aa", "#dce2ec"];
/** A canvas drops a path with coordinates much larger than this. */
const FARTHEST_PIXEL = 1e6;
/** Frames get a dot each if they have this many pixels of the plot's width. */
const DOT_SPACING = 5;

export const isScenery = ({ colour }: Series): boolean => SCENERY.includes(colour.toLowerCase());
export const isMark = ({ style }: Series): boolean => style === "dots" || style === "rings";

/** Neighbours that look alike are drawn as one, since there may be thousands of bricks. */
export function layers(all: Series[]): [Series, ...Series[]][] {
  const groups: [Series, ...Series[]][] = [];
  for (const series of all) {
    const last = groups.at(-1);
    if (last?.[0].colour === series.colour && last[0].style === series.style) last.push(series);
    else groups.push([series]);
  }
  return groups;
}

function pixel(plot: uPlot, [x, y]: Point): Point {
  const limit = (at: number): number => Math.max(-FARTHEST_PIXEL, Math.min(at, FARTHEST_PIXEL));
  return [limit(plot.valToPos(x, "x", true)), limit(plot.valToPos(y, "y", true))];
}

function addCircles(path: Path2D, centres: Point[], radius: number): void {
  for (const [x, y] of centres) {
    path.moveTo(x + radius * uPlot.pxRatio, y);
    path.arc(x, y, radius * uPlot.pxRatio, 0, 2 * Math.PI);
  }
}

function paths(plot: uPlot, layer: Series[]): uPlot.Series.Paths {
  const [stroke, fill] = [new Path2D(), new Path2D()];
  for (const series of layer) {
    const points = series.points.map((point) => pixel(plot, point));
    if (series.style === "rings") addCircles(stroke, points, 4.5);
    else if (series.style === "dots") addCircles(fill, points, 3.5);
    else {
      const line = new Path2D();
      points.forEach(([x, y]) => line.lineTo(x, y));
      stroke.addPath(line);
      const hasRoom = points.length * DOT_SPACING * uPlot.pxRatio < plot.bbox.width;
      const hasFrames = !isScenery(series) && series.colour !== EXACT;
      if (series.style === "filled") fill.addPath(line);
      else if (hasFrames && hasRoom) addCircles(fill, points, 2.5);
    }
  }
  return { stroke, fill };
}

export function layerOptions(layer: [Series, ...Series[]]): uPlot.Series {
  const [first] = layer;
  const colour = seriesColour(first.colour);
  const isFilled = first.style === "filled";
  return {
    facets: [{ scale: "x" }, { scale: "y" }],
    stroke: isFilled ? themeValue("card") : colour,
    fill: colour,
    width: isFilled ? 1 : isScenery(first) ? 4 : 2,
    points: { show: false },
    paths: (plot) => paths(plot, layer),
  };
}
