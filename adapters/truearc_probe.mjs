// Plays a browser game under Node for `truearc probe`: with no page, on the probe's clock and keys.
// Run: truearc probe --key right@0.25-1.5 --key space@0.5-0.75 -- node truearc_probe.mjs index.html
//
// It takes the page, or its scripts in order. A key is a letter, a digit or one of KEYS.

import { Console } from "node:console";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { register } from "node:module";
import { dirname, join, resolve } from "node:path";
import { setImmediate as settle } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { runInThisContext } from "node:vm";

/** What to follow, such as ["player", "camera.zoom"]. If empty, the game's variables and fields. */
const FOLLOW = /** @type {string[]} */ ([]);
/** A name with one of these words reflects the frame rate even in a sound game, or is not motion. */
const SKIPPED = `acc accum accumulator alpha clock color colour delta dt event fps frame frames lag
  last ms now old prev previous raf remainder step steps tick ticks timestamp then id`.split(/\s+/);
/** These keep tiles and particles from crowding out the player. */
const [MAX_NUMBERS, MAX_DEPTH, MAX_ITEMS] = [100, 5, 8];
/** Long ago for a cooldown that starts at 0, yet small enough to resolve a microsecond. In ms. */
const EPOCH = 1e6;
/** @type {Record<string, { key: string, code: string, keyCode: number }>} */
const KEYS = {
  left: { key: "ArrowLeft", code: "ArrowLeft", keyCode: 37 },
  up: { key: "ArrowUp", code: "ArrowUp", keyCode: 38 },
  right: { key: "ArrowRight", code: "ArrowRight", keyCode: 39 },
  down: { key: "ArrowDown", code: "ArrowDown", keyCode: 40 },
  space: { key: " ", code: "Space", keyCode: 32 },
  enter: { key: "Enter", code: "Enter", keyCode: 13 },
  escape: { key: "Escape", code: "Escape", keyCode: 27 },
  shift: { key: "Shift", code: "ShiftLeft", keyCode: 16 },
  control: { key: "Control", code: "ControlLeft", keyCode: 17 },
};

/** @typedef {ReturnType<typeof eval>} Value Whatever the game holds. */
/** @typedef {(...values: Value[]) => Value} Callback */

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`truearc_probe.mjs: ${message}`);
  process.exit(1);
}

// Following numbers

/** @type {Map<string, Callback>} */
const variables = new Map();
let isInFrame = false;

/**
 * Only code in a scope can read its variables. So this puts an `eval` at the end of a script, and
 * where it starts a loop. What it adds has no quotes or new lines, since it may land in a string.
 * @param {string} source
 */
function expose(source) {
  const names = [...new Set(source.match(/(?<![\w$.])[a-z_]\w*/gi))].join(" ");
  const call = `truearcScope(/${names} /, (truearcCode) => eval(truearcCode))`;
  const loops = /\b(requestAnimationFrame|setInterval)\((?![\w\s,]*\)\s*\{)/g;
  return `${source.replace(loops, `$&...${call}, `)}\n;${call};`;
}

/** @param {RegExp} names @param {Callback} evaluate */
function truearcScope(names, evaluate) {
  // A frame's own locals do not outlive it.
  for (const name of isInFrame ? [] : names.source.trim().split(" ")) {
    if (builtins.has(name) || variables.has(name)) continue;
    try {
      const get = evaluate(`() => ${name}`);
      const value = get();
      variables.set(name === "this" ? value.constructor.name.toLowerCase() : name, get);
    } catch (error) {
      // Most words are no variable here. One that is declared further down is not yet set.
      if (/before initialization/.test(`${error}`)) variables.set(name, evaluate(`() => ${name}`));
    }
  }
  return [];
}

/** @param {string} name @param {string} label */
const isWithin = (name, label) => `.${label}.`.includes(`.${name}.`);

/** Searches breadth first, so that each number gets its shortest label. */
function findNumbers() {
  const globals = Object.keys(globalThis).filter((it) => !builtins.has(it) && !variables.has(it));
  const queue = [...variables];
  for (const name of globals) queue.push([name, () => Reflect.get(globalThis, name)]);
  const found = [];
  const seen = new Set([globalThis]);
  for (const [label, get] of queue) {
    const path = label.split(".");
    const name = path[path.length - 1];
    const words = name.split(/_|(?<=[a-z])(?=[A-Z])/);
    const isSkipped = !/[a-z]/.test(name) || words.some((it) => SKIPPED.includes(it.toLowerCase()));
    if (isSkipped && !FOLLOW.some((it) => isWithin(name, it))) continue;
    const value = get();
    if (typeof value === "number") {
      if (!FOLLOW.length || FOLLOW.some((it) => isWithin(it, label))) found.push({ label, get });
    } else if (value && typeof value === "object" && !seen.has(value)) {
      seen.add(value);
      if (path.length > MAX_DEPTH || value.length > MAX_ITEMS) continue;
      for (const key of Object.keys(value).filter((it) => /^\w+$/.test(it))) {
        queue.push([`${label}.${/^\d/.test(key) ? "item" : ""}${key}`, () => get()?.[key]]);
      }
    }
  }
  const labels = found.map((it) => it.label);
  if (!FOLLOW.every((name) => labels.some((label) => isWithin(name, label)))) return [];
  const rank = (/** @type {string} */ label) => (/player|camera/i.test(label) ? 0 : 1);
  return found.sort((a, b) => rank(a.label) - rank(b.label)).slice(0, MAX_NUMBERS);
}

// The page

/** @type {{ type: string, listener: Value, target: Value }[]} */
let listeners = [];
/** @type {Map<number, { due: number, every?: number, run: Callback }>} */
const timers = new Map();
/** @type {Map<number, Callback>} */
let requests = new Map();
let [now, lastId] = [0, 0];

/** @param {string} type @param {object} fields @param {Value} [target] */
function dispatch(type, fields, target) {
  const event = standIn({ type, ...fields });
  for (const it of listeners.filter(
    (it) => it.type === type && (!target || it.target === target),
  )) {
    if (it.listener.handleEvent) it.listener.handleEvent(event);
    else it.listener.call(it.target, event);
  }
  if (!target) Reflect.get(globalThis, `on${type}`)?.(event);
}

/**
 * An element, or any other part of the browser. It keeps what is stored in it and who listens to
 * it. Whatever else is asked of it gives another stand-in, which counts as 0.
 * @param {Record<string | symbol, Value>} own @returns {Value}
 */
function standIn(own = {}) {
  /** @type {Value} */
  let result;
  /** @type {Value} */
  const target = new Proxy(function () {}, {
    get: (_, key) => (key in own ? own[key] : (own[key] = standIn())),
    set(_, key, value) {
      if (String(key).startsWith("on")) {
        own.removeEventListener(String(key).slice(2), own[key]);
        if (value) own.addEventListener(String(key).slice(2), value);
      }
      if (key === "src") setImmediate(() => dispatch("load", { target }, target));
      return Reflect.set(own, key, value);
    },
    apply: () => (result ??= standIn()),
    construct: () => standIn(),
  });
  own[Symbol.toPrimitive] = () => 0;
  own[Symbol.iterator] = () => [].values();
  own.then = undefined; // Or it would be awaited for ever.
  own.play = own.resume = own.decode = async () => {};
  /** @type {Callback} */
  own.addEventListener = (type, listener) => void listeners.push({ type, listener, target });
  /** @type {Callback} */
  own.removeEventListener = (type, listener) => {
    listeners = listeners.filter((it) => it.type !== type || it.listener !== listener);
  };
  return target;
}

/** @param {boolean} repeats @returns {Callback} */
function timer(repeats) {
  return (callback, delay, ...values) => {
    const wait = Math.max(Number(delay) || 0, 1);
    const run = () => callback(...values);
    timers.set(++lastId, { due: now + wait, every: repeats ? wait : undefined, run });
    return lastId;
  };
}

/** @param {string} tag @param {string} name */
const attribute = (tag, name) => tag.match(`\\s${name}=["']?([^"'\\s>]+)`)?.[1];

/** @param {string} html @param {string} folder */
function makePage(html, folder) {
  const elements = new Map();
  /** @param {string} selector */
  function find(selector) {
    const canvases = html.match(/<canvas[^>]*>/g) ?? [];
    const id = selector.replace("#", "");
    const tag = canvases.find((it) => id === "canvas" || attribute(it, "id") === id) ?? "";
    const [width, height] = [attribute(tag, "width") ?? 300, attribute(tag, "height") ?? 150];
    if (!elements.has(tag || id)) {
      const element = standIn({ width: Number(width), height: Number(height) });
      element.getContext().canvas = element;
      elements.set(tag || id, element);
    }
    return elements.get(tag || id);
  }
  const { addEventListener, removeEventListener } = standIn();
  const page = {
    ...Object.fromEntries(
      `Audio AudioContext HTMLElement Image OffscreenCanvas Path2D ResizeObserver alert
        getComputedStyle location matchMedia navigator screen`
        .split(/\s+/)
        .map((name) => [name, standIn()]),
    ),
    window: globalThis,
    self: globalThis,
    innerWidth: 1280,
    innerHeight: 720,
    devicePixelRatio: 1,
    document: standIn({
      getElementById: find,
      querySelector: find,
      createElement: () => standIn(),
      hidden: false,
    }),
    localStorage: standIn({ getItem: () => null }),
    console: new Console(process.stderr),
    fetch: async (/** @type {string} */ path) => new Response(readFileSync(join(folder, path))),
    addEventListener,
    removeEventListener,
    setTimeout: timer(false),
    setInterval: timer(true),
    clearTimeout: (/** @type {number} */ id) => timers.delete(id),
    clearInterval: (/** @type {number} */ id) => timers.delete(id),
    requestAnimationFrame: (/** @type {Callback} */ run) => (requests.set(++lastId, run), lastId),
    cancelAnimationFrame: (/** @type {number} */ id) => requests.delete(id),
    Date: class extends Date {
      static now = () => EPOCH + now;
      #time;
      constructor(/** @type {Value[]} */ ...values) {
        super(.../** @type {[number]} */ (values.length ? values : [Date.now()]));
        this.#time = values.length ? super.getTime() : Date.now();
      }
      getTime = () => this.#time;
      valueOf = () => this.#time;
    },
    truearcScope,
  };
  for (const [name, value] of Object.entries(page)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
  performance.now = () => now;
  // Lehmer's generator, with Park and Miller's multiplier.
  let seed = 123456789;
  Math.random = () => (seed = (seed * 48271) % (2 ** 31 - 1)) / (2 ** 31 - 1);
}

/** Waits until all that the game loads has come. */
const idle = () => settle().then(() => once(process, "beforeExit"));

/** @param {string} source @param {string} path @param {boolean} isModule */
async function runScript(source, path, isModule) {
  if (!isModule) return runInThisContext(expose(source), { filename: path });
  const url = `${pathToFileURL(path)}?${++lastId}`;
  const hooks = `${expose}
    export async function load(url, context, next) {
      if (!url.startsWith("file:") || url.includes("node_modules")) return next(url, context);
      const isEntry = url === ${JSON.stringify(url)};
      const { source } = isEntry ? ${JSON.stringify({ source })} : await next(url, { format: "module" });
      const text = String(source);
      const code = text.includes("truearcCode") ? text : expose(text);
      return { format: "module", shortCircuit: true, source: code };
    }`;
  register(`data:text/javascript,${encodeURIComponent(hooks)}`);
  await Promise.race([import(url), idle()]); // It may await a timer or a frame.
}

// Playing

/** @param {string} name */
function keyOf(name) {
  const capital = name.toUpperCase();
  const code = `${/\d/.test(name) ? "Digit" : "Key"}${capital}`;
  const key = /^[a-z\d]$/.test(name)
    ? { key: name, code, keyCode: capital.charCodeAt(0) }
    : (Object.values(KEYS).find((it) => it.code === name) ?? KEYS[name]);
  if (!key) fail(`there is no key \`${name}\`. Name a letter, a digit, or ${Object.keys(KEYS)}`);
  return {
    ...key,
    which: key.keyCode,
    repeat: false,
    ctrlKey: false,
    metaKey: false,
    altKey: false,
  };
}

/** Runs the timers that are due, each at its own time, and then a frame. @param {number} ms */
async function advance(ms) {
  const end = now + ms;
  for (;;) {
    const [id, first] = [...timers].sort(([, a], [, b]) => a.due - b.due)[0] ?? [];
    if (!first || first.due > end) break;
    now = first.due;
    if (first.every) first.due += first.every;
    else timers.delete(id);
    first.run();
  }
  const due = requests;
  [now, requests, isInFrame] = [end, new Map(), true];
  for (const run of due.values()) run(now);
  await settle();
  isInFrame = false;
}

const files = process.argv.slice(2).map((it) => resolve(it));
if (!process.env.TRUEARC_FRAMES || !files.length) {
  fail("run it as `truearc probe --key right@0.25-1.5 -- node truearc_probe.mjs index.html`");
}
// The probe shows the end of the error output, which must reach back to the message.
Error.stackTraceLimit = 6;
process.on("uncaughtException", (error) => fail(`${error?.stack ?? error}`));
const frames = readFileSync(process.env.TRUEARC_FRAMES, "utf8").match(/.+/g) ?? [];
const isPage = /\.html?$/.test(files[0]);
const html = isPage ? readFileSync(files[0], "utf8").replace(/<!--.*?-->/gs, "") : "";
makePage(html, dirname(files[0]));
const builtins = new Set(Object.getOwnPropertyNames(globalThis));

for (const [, tag, inline] of html.matchAll(/(<script[^>]*>)(.*?)<\/script>/gs)) {
  const [src, type] = [attribute(tag, "src"), attribute(tag, "type") ?? "javascript"];
  if (!/javascript|module/.test(type) || src?.includes("//")) continue;
  const path = src ? join(dirname(files[0]), src.replace(/\?.*/, "")) : files[0];
  await runScript(src ? readFileSync(path, "utf8") : inline, path, type === "module");
}
for (const path of isPage ? [] : files) {
  const source = readFileSync(path, "utf8");
  await runScript(source, path, /^(import|export)\b/m.test(source));
}
await idle();
dispatch("DOMContentLoaded", {});
dispatch("load", {});
await idle();
// Many loops spend their first frame on noting the time, and take a time of 0 for none.
await advance(1e-6);

/** @type {ReturnType<typeof findNumbers>} */
let numbers = [];
/** @type {string[]} */
let down = [];
/** @type {string[][]} */
const [cells, rows] = [[], []];
for (const [frame, line] of frames.entries()) {
  const [dt, ...keys] = line.split(" ");
  for (const key of down) if (!keys.includes(key)) dispatch("keyup", keyOf(key));
  for (const key of keys) if (!down.includes(key)) dispatch("keydown", keyOf(key));
  down = keys;
  await advance(Number(dt) * 1000);
  // A number has its first value until the game makes it, and its last once it is gone.
  if (!numbers.length) numbers = findNumbers();
  for (const [index, { label, get }] of numbers.entries()) {
    if (typeof get() === "number") cells[index] = `${label}=${get()}`;
  }
  while (cells.length && rows.length <= frame) rows.push(`${cells.join(" ")}\n`);
}
if (rows.length < frames.length) fail(`found no numbers to follow. FOLLOW is [${FOLLOW}]`);
process.stdout.write(rows.join(""), () => process.exit(0));
