// Plays a user's code, in the worker. The page's policy keeps it from the network.

import { TruearcError, type Update, probe } from "truearc";
import type { Played } from "./protocol";

/** The name under which the code shows in a stack. */
const FILE = "your-code.js";

/** Each call runs the code from its top, so that every run has a fresh game. */
function compile(code: string): () => unknown {
  // All on the code's first line, so that its lines keep their numbers. Strict mode refuses a
  // variable that was never declared, which would outlive its run.
  const start = '(function () { "use strict"; ';
  const end = '\n;return typeof update === "function" ? update : undefined; })';
  return (0, eval)(`${start}${code}${end}\n//# sourceURL=${FILE}`) as () => unknown;
}

/** A set of keys that can also be read as `keys.right`, and that notes which keys are asked for. */
function watched(down: ReadonlySet<string>, asked: Set<string>): ReadonlySet<string> {
  const has = (name: string): boolean => {
    asked.add(String(name));
    return down.has(name);
  };
  return new Proxy(down, {
    get(_, name) {
      if (name === "has") return has;
      if (typeof name === "string" && !(name in down)) return has(name);
      const member: unknown = Reflect.get(down, name);
      return typeof member === "function" ? member.bind(down) : member;
    },
  });
}

/** A syntax error has no line in its stack, but has one when it is reported. */
function lineOf(error: unknown): number | null {
  const inStack = error instanceof Error && error.stack?.split(`${FILE}:`)[1];
  if (inStack) return parseInt(inStack);
  if (!(error instanceof SyntaxError)) return null;
  let line = null;
  const listener = (event: ErrorEvent): void => {
    event.preventDefault();
    line = event.lineno;
  };
  addEventListener("error", listener, { once: true });
  reportError(error);
  return line;
}

export function play(code: string, keys: string[], tunedHz: number): Played {
  const asked = new Set<string>();
  try {
    const load = compile(code);
    const newGame = (): Update => {
      const update = load() as Update | undefined;
      if (!update) throw new Error("The code needs a function called `update(dt, keys)`.");
      return (dt, down) => update(dt, watched(down, asked));
    };
    const probed = probe(newGame, keys, { tunedHz, charts: true });
    // The last two are not enumerable, and would not reach the page.
    return { result: probed, text: probed.text, charts: probed.charts, asked: [...asked] };
  } catch (error) {
    const line = error instanceof TruearcError ? null : lineOf(error);
    return { fault: { message: error instanceof Error ? error.message : String(error), line } };
  }
}
