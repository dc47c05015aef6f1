import { el } from "../dom";
import type { Chart } from "../engine/protocol";
import { significant } from "../format";
import type { Reading } from "./readings";
import type { Series } from "./series";
import { seriesColour } from "./theme";

export function swatch(series: Series, className = `swatch ${series.style}`): HTMLElement {
  const element = el("span", className);
  element.style.color = seriesColour(series.colour);
  return element;
}

export function legend(all: Series[]): HTMLElement {
  const named = all.filter((series) => series.label);
  return el("ul", "legend", ...named.map((series) => el("li", {}, swatch(series), series.label)));
}

/** The values of some points, as a table. */
export function readout(chart: Chart, readings: Reading[]): HTMLElement {
  const hasOwnTime = !chart.against_time && readings.some(({ time }) => time !== undefined);
  const head = ["", ...(hasOwnTime ? ["time (s)"] : []), ...chart.labels];
  const rows = readings.map(({ series, point: [x, y], time }) => {
    const values = [...(hasOwnTime ? [time] : []), x, chart.counts_down ? -y : y];
    const cells = values.map((value) => el("td", {}, significant(value, 5)));
    return el("tr", {}, el("th", {}, swatch(series), series.label), ...cells);
  });
  return el("table", {}, el("tr", {}, ...head.map((name) => el("td", "axis", name))), ...rows);
}
