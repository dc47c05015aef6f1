import type { schema } from "truearc";
import { type Child, el } from "../dom";
import { measured, significant, vector } from "../format";
import { block, table } from "../widgets/blocks";

export function phaseTable(name: string, phases: schema.Phase[] = []): Child {
  const more = ({ restitution, drag_rate }: schema.Phase): string => {
    if (restitution !== null) return `restitution ${significant(restitution)}`;
    return drag_rate.some((rate) => rate !== 0) ? `drag rate ${vector(drag_rate)}` : "";
  };
  const rows = phases.map((phase) => [
    phase.kind,
    phase.lines.join("–"),
    significant(phase.times[0]),
    vector(phase.velocity),
    vector(phase.acceleration),
    more(phase),
  ]);
  const title = `Phases of ${name}`;
  const head = ["Phase", "Lines", "From (s)", "Velocity", "Acceleration", "Also"];
  return rows.length > 0 && block(title, table(title, head, rows));
}

export function feelTable(names: string[], { logs }: schema.Difference): Child {
  const columns = [
    ["hz", "Frame rate (Hz)"],
    ["apex", "Jump height"],
    ["air_time", "Air time (s)"],
    ["top_speed", "Top speed"],
    ["stopping_distance", "Stopping distance"],
  ] as const;
  const known = columns.filter(([key]) => logs.some((log) => log[key] !== null));
  const rows = logs.map((log, at) => [names[at], ...known.map(([key]) => significant(log[key]))]);
  const title = "What a player feels";
  return block(title, table(title, ["Log", ...known.map(([, label]) => label)], rows));
}

function constants(fit: schema.Candidate): string {
  const all = [
    ["damping", fit.damping, fit.damping_uncertainty],
    ["quadratic", fit.coefficient, fit.coefficient_uncertainty],
    ["stiffness", fit.stiffness, fit.stiffness_uncertainty],
  ] as const;
  return all
    .flatMap(([name, value, within]) =>
      value === null ? [] : `${name} ${measured(value, within ?? 0)}`,
    )
    .join(", ");
}

/** Rules with the same numbers share a row. */
export function fitTable({ candidates }: schema.Identification): Child {
  const rows = new Map<string, { cells: string[]; rules: string[] }>();
  for (const fit of candidates) {
    const gravity = fit.gravity.map((part) => measured(part, fit.gravity_uncertainty)).join(", ");
    const cells = [String(fit.group), fit.law, constants(fit), gravity];
    const row = rows.get(cells.join()) ?? { cells, rules: [] };
    row.rules.push(fit.basis === "read" ? `${fit.rule}*` : fit.rule);
    rows.set(cells.join(), row);
  }
  const head = ["Group", "Law", "Constants", "Gravity", "Rules"];
  const body = [...rows.values()].map(({ cells, rules }) => [
    ...cells,
    el("span", "wraps", rules.join(", ")),
  ]);
  const key =
    "A rule is one way to advance a body by a frame, and each has its own damping number. " +
    "This log cannot tell apart the rules of one group. * marks an engine that was read, not run.";
  const title = "What could have made it";
  return rows.size > 0 && block(title, table(title, head, body), el("p", "hint", key));
}
