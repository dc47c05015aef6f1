// The built-in scenarios, as a newcomer should meet them.

import { catalogue } from "../engine/lists";

const TITLES: Record<string, Record<string, string>> = {
  Games: {
    controller: "A platformer's run and jump",
    platformer: "Run, jump and glide to a stop",
    character: "A character among platforms",
    "pixels-y-down": "A fall in pixels, with a top speed",
    knockback: "Knockback",
    "top-down-brake": "Braking, seen from above",
    camera: "A camera on a spring",
    breakout: "Breakout",
  },
  "Throws and shots": {
    vacuum: "A throw with no drag",
    linear: "A throw with drag",
    fading: "A throw whose drag fades",
    "arrow-in-wind": "An arrow in a crosswind",
    shell: "A shell into a headwind",
    bullet: "A bullet through the speed of sound",
    skydive: "A skydive",
  },
  Bounces: {
    "ball-in-room": "A ball in a room",
    "ball-to-rest": "A ball that comes to rest",
    ramp: "A ball down a ramp",
  },
  "Bodies that turn or meet": {
    "newtons-cradle": "Newton's cradle",
    "double-pendulum": "A double pendulum",
    "pool-break": "A break at pool",
    tumbling: "A tumbling body",
  },
  "Tests for physics engines": {
    "engine-drop": "A drop",
    "engine-throw": "A damped throw",
    "engine-bounce-elastic": "An elastic bounce",
    "engine-bounce-inelastic": "A bounce that loses speed",
    "engine-stopping-distance": "A slide to a stop",
    "engine-slope-sticks": "A slope that holds",
    "engine-slope-slips": "A slope that lets go",
    "engine-slide-to-roll": "From a slide to a roll",
    "engine-roll-down": "A roll down a slope",
    "engine-pendulum": "A pendulum",
    "engine-spring": "A spring",
  },
};

/** Those with no title are there to test the arithmetic, and keep their names. */
const REST = "Numerical test cases";

export interface MenuItem {
  title: string;
  name: string;
  toml: string;
}

export function menu(): [group: string, items: MenuItem[]][] {
  const titled = Object.entries(TITLES).map(([group, titles]): [string, MenuItem[]] => [
    group,
    Object.entries(titles).flatMap(([name, title]) =>
      catalogue.filter((it) => it.name === name).map((it) => ({ ...it, title })),
    ),
  ]);
  const rest = catalogue.filter(({ name }) => !Object.values(TITLES).some((it) => name in it));
  return [...titled, [REST, rest.map((it) => ({ ...it, title: it.name }))]];
}
