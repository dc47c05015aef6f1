// The logs that the page opens on. They are made by small game loops, each with a known bug.

import type { Source } from "../widgets/document-box";

export interface Example {
  label: string;
  story: string;
  logs: Source[];
  scenario?: Source;
}

/** Runs right and jumps, in pixels. Gravity was tuned at 60 Hz, and is not multiplied by dt. */
function platformer(hz: number): Source {
  const dt = 1 / hz;
  const lines = [];
  let [x, y, vy] = [0, 0, 0];
  for (let frame = 0; frame <= 1.25 * hz; frame++) {
    lines.push(`t=${(frame * dt).toFixed(4)} pos=(${x.toFixed(2)}, ${y.toFixed(2)})`);
    if (frame === hz / 4) vy = 420;
    vy -= 20;
    x += 150 * dt;
    y += vy * dt;
    if (y < 0) [y, vy] = [0, 0];
  }
  return { name: `${hz}hz.log`, text: lines.join("\n") };
}

/** A throw, in metres. Each frame keeps a share of the velocity that is right only at 60 Hz. */
function grenade(hz: number): Source {
  const dt = 1 / hz;
  const lines = ["t,x,y,vx,vy"];
  let [x, y, vx, vy] = [0, 2, 12, 9];
  for (let frame = 0; frame <= 1.5 * hz; frame++) {
    lines.push([frame * dt, x, y, vx, vy].map((value) => value.toFixed(4)).join(","));
    vx *= 0.99;
    vy = vy * 0.99 - 9.81 * dt;
    x += vx * dt;
    y += vy * dt;
  }
  return { name: "grenade.csv", text: lines.join("\n") };
}

const GRENADE_SCENARIO = `position = [0, 2]
velocity = [12, 9]
gravity = [0, -9.81]
duration = 1.5
hz = 144

[drag]
law = "linear"
retain = 0.547157 # 0.99 a frame at 60 Hz
`;

export const EXAMPLES: [Example, ...Example[]] = [
  {
    label: "Two logs",
    story: "A platformer's jump feels right at 60 Hz, and is far too low on a 144 Hz screen.",
    logs: [platformer(60), platformer(144)],
  },
  {
    label: "One log",
    story: "A grenade's flight, from a game whose gravity and drag you want to know.",
    logs: [grenade(60)],
  },
  {
    label: "With a scenario",
    story: "A grenade falls short at 144 Hz. The scenario says how it was meant to fly.",
    logs: [grenade(144)],
    scenario: { name: "grenade.toml", text: GRENADE_SCENARIO },
  },
];
