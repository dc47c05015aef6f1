// The logs that the page opens on. They are made by small game loops, each with a known bug.

import fast from "../../../../examples/jump/144.log";
import slow from "../../../../examples/jump/60.log";
import type { Source } from "../widgets/document-box";

export interface Example {
  label: string;
  story: string;
  logs: Source[];
  scenario?: Source;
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
    story: "A platformer's jump feels right at 60 Hz, and goes too high on a 144 Hz screen.",
    logs: [
      { name: "60.log", text: slow },
      { name: "144.log", text: fast },
    ],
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
