// What every adapter shares: the scenario on standard input as a world in 3D, and the log of its steps.
import { readFileSync } from "node:fs";

/**
 * @typedef {[number, number, number]} Vector
 * @typedef {[number, number, number, number]} Quaternion
 * @typedef {{ friction: number, restitution: number }} Material
 * @typedef {{ radius?: number, half?: Vector, normal?: Vector }} Shape A ball, a box or a plane.
 * @typedef {{ position: Vector, velocity: Vector, spin: Vector, orientation: Quaternion }} State
 * @typedef {{ at?: number, until?: number, frame?: string }} Span
 * @typedef {Span & { force?: number[], point?: number[], torque?: number | number[] }} Force
 * @typedef {State & Shape & {
 *   prefix: string, mass: number, moments?: Vector, drag: number, angularDrag: number, forces: Force[]
 * }} Body One with no `moments` must not turn.
 * @typedef {Shape & Material & { position: Vector, velocity: Vector }} Surface
 * @typedef {{
 *   kind: "rod" | "rope" | "spring", from: number, to: number | Vector,
 *   length: number, stiffness: number, damping: number
 * }} Link Its ends are the indices of bodies, or a fixed point.
 */

/** @type {(condition: unknown) => void} */
export function skipIf(condition) {
  if (condition) process.exit(77);
}

/** @type {(rest: object) => void} A key that is ignored would be blamed on the engine. */
const skipOthers = (rest) => skipIf(Object.keys(rest).length);
/** @type {(parts?: number[]) => Vector} */
const vector = (parts = []) => [parts[0] ?? 0, parts[1] ?? 0, parts[2] ?? 0];
/** @type {(parts?: number | number[]) => Vector} In 2D, a spin is about z. */
const axial = (parts) => (typeof parts === "number" ? [0, 0, parts] : vector(parts));
/** @type {(a: Vector, scale: number, b: Vector) => Vector} */
const addScaled = (a, scale, b) => vector(a.map((part, i) => part + scale * b[i]));
/** @type {(a: Vector, b: Vector) => Vector} */
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
/** @type {(parts: number[]) => number[]} */
const unit = (parts) => parts.map((part) => part / Math.hypot(...parts));
/** @type {(angle: number) => Quaternion} */
export const aboutZ = (angle) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
/** @type {(turn: Quaternion) => number} */
export const angleOf = ([, , z, w]) => 2 * Math.atan2(z, w);

/** @type {(turn: Quaternion, arm: Vector) => Vector} */
function rotated([x, y, z, w], arm) {
  const across = cross([x, y, z], arm);
  return addScaled(addScaled(arm, 2 * w, across), 2, cross([x, y, z], across));
}

/** @type {(keys: any) => Body} */
function bodyOf({ name, position, velocity, radius, size, mass = 1, force = [], ...turning }) {
  const { inertia, moments = inertia && inertia * mass * radius ** 2, spin, ...others } = turning;
  const { orientation = 0, drag = { law: "linear", rate: 0 }, angular_drag = 0, ...rest } = others;
  skipOthers(rest);
  skipIf(drag.law !== "linear" || typeof drag.rate !== "number" || !(radius || size));
  skipIf(spin !== undefined && !moments);
  return {
    prefix: name ? `${name}.` : "",
    position: vector(position),
    velocity: vector(velocity),
    spin: axial(spin),
    orientation: /** @type {Quaternion} */ (
      typeof orientation === "number" ? aboutZ(orientation) : unit(orientation)
    ),
    radius,
    half: size && [size[0] / 2, size[1] / 2, (size[2] ?? 1) / 2],
    mass,
    moments: typeof moments === "number" ? [moments, moments, moments] : moments,
    drag: drag.rate,
    angularDrag: angular_drag,
    forces: force,
  };
}

/** @type {(keys: any) => Surface} */
function surfaceOf({ point, normal, box, ball, restitution, friction = 0, velocity, ...rest }) {
  skipOthers(rest);
  skipIf(ball?.hollow);
  const common = { restitution, friction, velocity: vector(velocity) };
  if (normal) return { ...common, position: vector(point), normal: vector(unit(normal)) };
  if (ball) return { ...common, position: vector(ball.center), radius: ball.radius };
  const [min, max] = [vector([...box.min, -5]), vector([...box.max, 5])];
  const half = vector(max.map((end, i) => (end - min[i]) / 2));
  return { ...common, position: addScaled(min, 1, half), half };
}

const {
  gravity: pull,
  duration,
  hz,
  wall = [],
  obstacle = [],
  ...more
} = JSON.parse(readFileSync(0, "utf8"));
const { body: several, link = [], collision: law, ...lone } = more;
// An engine has its own threshold for a bounce.
delete lone.rest_speed;
if (several) skipOthers(lone);

export const dt = 1 / hz;
export const dimensions = (several?.[0] ?? lone).position.length;
export const gravity = vector(pull);
/** @type {Body[]} */
export const bodies = (several ?? [lone]).map(bodyOf);
/** @type {Surface[]} */
export const surfaces = [...wall, ...obstacle].map(surfaceOf);
/** @type {Material | undefined} Without it, bodies pass through each other. */
export const collision = law && { friction: 0, ...law };
/** @type {Link[]} */
export const links = link.map((/** @type {any} */ keys) => {
  const { kind, from, to, length, stiffness = 0, damping = 0, ...rest } = keys;
  skipOthers(rest);
  skipIf(typeof from !== "string" || length === undefined);
  const index = (/** @type {string} */ name) => bodies.findIndex((it) => it.prefix === `${name}.`);
  const end = typeof to === "string" ? index(to) : vector(to);
  return { kind, from: index(from), to: end, length, stiffness, damping };
});
// One material for each body cannot serve both.
skipIf(collision && surfaces.length);

/** @type {(body: Body, time: number, turn: Quaternion) => [Vector, Vector]} */
function load({ forces }, time, turn) {
  let [total, moment] = [vector(), vector()];
  for (const { at = 0, until = Infinity, force, point, torque, frame } of forces) {
    if (time < at || time >= until) continue;
    const inWorld = (/** @type {Vector} */ it) => (frame === "body" ? rotated(turn, it) : it);
    const push = inWorld(vector(force));
    total = addScaled(total, 1, push);
    moment = addScaled(moment, 1, cross(rotated(turn, vector(point)), push));
    moment = addScaled(moment, 1, inWorld(axial(torque)));
  }
  return [total, moment];
}

/**
 * Steps to the end, and prints a row before each step and after the last.
 * @param {{
 *   state: (body: number) => State,
 *   push: (body: number, force: Vector, torque: Vector) => void,
 *   step: () => void
 * }} engine `push` sets a body's force and torque for one step.
 */
export function run({ state, push, step }) {
  const flat = dimensions === 2;
  const own = flat ? "x,y,vx,vy,spin,angle" : "x,y,z,vx,vy,vz,spin_x,spin_y,spin_z,qx,qy,qz,qw";
  const lines = [["t", ...bodies.flatMap((it) => own.split(",").map((name) => it.prefix + name))]];
  for (let count = 0; count <= Math.round(duration * hz); count++) {
    const row = bodies.flatMap((body, index) => {
      const { position, velocity, spin, orientation } = state(index);
      if (body.forces.length) push(index, ...load(body, count / hz, orientation));
      const turning = flat ? [spin[2], angleOf(orientation)] : [...spin, ...orientation];
      return [...position.slice(0, dimensions), ...velocity.slice(0, dimensions), ...turning];
    });
    lines.push([count / hz, ...row].map(String));
    step();
  }
  console.log(lines.join("\n"));
}
