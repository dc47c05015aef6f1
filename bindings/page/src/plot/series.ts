// A chart's series, as uPlot draws them.

import uPlot from "uplot";
import type { Chart } from "../engine/protocol";
import { seriesColour, themeValue } from "./theme";

export type Series = Chart["series"][number];
export type Point = Series["points"][number];

/** A canvas drops a path with coordinates much larger than this. */
const FARTHEST_PIXEL = 1e6;
/** Frames get a dot each if they have this many pixels of the plot's width. */
const DOT_SPACING = 5;

export const isMark = ({ role }: Series): boolean => role === "marks";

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

export const isFar = ([x, y]: Point): boolean => !(Math.hypot(x, y) < FARTHEST_PIXEL);

/** A point far out of view is drawn nearer, in the same direction. */
function polyline(points: Point[]): Path2D {
  const line = new Path2D();
  let wasFar = false;
  for (const [x, y] of points) {
    const scale = Math.min(1, FARTHEST_PIXEL / Math.hypot(x, y));
    if (wasFar && scale < 1) line.moveTo(x * scale, y * scale);
    else line.lineTo(x * scale, y * scale);
    wasFar = scale < 1;
  }
  return line;
}

function addCircles(path: Path2D, centres: Point[], radius: number): void {
  for (const [x, y] of centres.filter((centre) => !isFar(centre))) {
    path.moveTo(x + radius * uPlot.pxRatio, y);
    path.arc(x, y, radius * uPlot.pxRatio, 0, 2 * Math.PI);
  }
}

function paths(plot: uPlot, layer: Series[]): uPlot.Series.Paths {
  const [stroke, fill] = [new Path2D(), new Path2D()];
  const markRadius = plot.width < 400 ? 3 : 4.5;
  for (const series of layer) {
    const points = series.points.map(([x, y]): Point => [
      plot.valToPos(x, "x", true),
      plot.valToPos(y, "y", true),
    ]);
    if (series.style === "rings") addCircles(stroke, points, markRadius);
    else if (series.style === "dots") addCircles(fill, points, markRadius - 1);
    else {
      const line = polyline(points);
      stroke.addPath(line);
      const hasRoom = points.length * DOT_SPACING * uPlot.pxRatio < plot.bbox.width;
      if (series.style === "filled") fill.addPath(line);
      else if (series.role === "frames" && hasRoom) addCircles(fill, points, 2.5);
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
    width: isFilled ? 1 : first.role === "surface" ? 4 : 2,
    points: { show: false },
    paths: (plot) => paths(plot, layer),
  };
}
