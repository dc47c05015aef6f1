// The axes and the drawing of one chart, at one size.

import uPlot from "uplot";
import type { Chart } from "../engine/protocol";
import { significant } from "../format";
import { layerOptions, layers } from "./series";
import { themeValue } from "./theme";

/** The engine picks a path's ranges for this width over height, so that circles are round. */
export const PATH_ASPECT = 615 / 360;
const [TICK_HEIGHT, LABEL_SIZE, PADDING, DIGIT_WIDTH] = [24, 18, 10, 7];

function axis(label: string, size: number, sign: number): uPlot.Axis {
  const font = `12px ${themeValue("sans").replace(/\s+/g, " ")}`;
  return {
    label,
    size,
    labelSize: LABEL_SIZE,
    font,
    labelFont: font,
    stroke: themeValue("muted"),
    grid: { stroke: themeValue("grid"), width: 1 },
    ticks: { show: false },
    values: (_, ticks) => ticks.map((tick) => significant(sign * tick, 7)),
  };
}

/** Room for the longest tick, which has a digit or two more than the range's span needs. */
function tickWidth([low, high]: [number, number]): number {
  const digits = Math.ceil(Math.log10(Math.max(-low, high) / (high - low))) + 2;
  const lengths = [low, high].map((end) => significant(end, Math.min(digits || 2, 7)).length);
  return Math.max(4, ...lengths) * DIGIT_WIDTH + 12;
}

const ends = ({ start, end }: Chart["ranges"][0]): [number, number] => [start, end];

export function draw(chart: Chart, parent: HTMLElement, width: number): uPlot {
  const [across, up] = [ends(chart.ranges[0]), ends(chart.ranges[1])];
  const left = tickWidth(up);
  const inner = width - left - LABEL_SIZE - PADDING;
  const height = chart.against_time ? Math.max(140, inner * 0.28) : inner / PATH_ASPECT;
  const groups = layers(chart.series);
  // Each layer draws its own points, so uPlot is given only the corners of the view.
  const data = [null, ...groups.map(() => [across, up])] as unknown as uPlot.AlignedData;
  const options: uPlot.Options = {
    mode: 2,
    width,
    height: Math.round(height) + TICK_HEIGHT + LABEL_SIZE + PADDING,
    padding: [PADDING, PADDING, 0, 0],
    legend: { show: false },
    cursor: { x: false, y: false, points: { show: false }, drag: { x: true, y: true, dist: 8 } },
    scales: { x: { time: false, range: () => across }, y: { range: () => up } },
    axes: [
      { ...axis(chart.labels[0], TICK_HEIGHT, 1), space: 60 },
      axis(chart.labels[1], left, chart.counts_down ? -1 : 1),
    ],
    series: [{}, ...groups.map(layerOptions)],
  };
  return new uPlot(options, data, parent);
}
