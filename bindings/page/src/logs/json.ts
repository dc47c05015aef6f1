// The parts of the commands' JSON that the page shows. docs/logs.md describes them.

import type { Figure } from "../format";

export interface Phase {
  kind: string;
  lines: [number, number];
  times: [number, number];
  velocity: Figure[];
  acceleration: Figure[];
  drag_rate: Figure[];
  restitution: Figure;
}

export interface Diagnosis {
  cause: string;
  finding: string;
  help: string;
  fix: string;
  also: Diagnosis[];
}

export type Verdict = "pass" | "bias" | "fail" | "inconclusive";

export interface Checked {
  verdict: Verdict;
  passed: boolean;
  first_failure: { line: number } | null;
  diagnosis: Diagnosis | null;
  departure: number | null;
  phases: Phase[];
}

export interface Difference {
  verdict: Verdict;
  passed: boolean;
  parting: { logs: number[]; lines: number[] } | null;
  logs: Record<"hz" | "apex" | "air_time" | "top_speed" | "stopping_distance", Figure>[];
  diagnosis: Diagnosis | null;
  phases: Phase[][];
}

export interface Candidate {
  rule: string;
  law: string;
  group: number;
  basis: string;
  damping: number | null;
  damping_uncertainty: number;
  gravity: number[];
  gravity_uncertainty: number;
  coefficient: number | null;
  coefficient_uncertainty: number | null;
  stiffness: number | null;
  stiffness_uncertainty: number | null;
}

export interface Identification {
  candidates: Candidate[];
  hz: number;
  noise: number | null;
  rough: boolean;
  lines_fitted: [number, number][];
  phases: Phase[];
  help: string[];
}
