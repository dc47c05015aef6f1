// truearc suite -- node planck.mjs
import * as planck from "planck";

import {
  aboutZ,
  angleOf,
  bodies,
  collision,
  dimensions,
  dt,
  gravity,
  links,
  run,
  skipIf,
  surfaces,
} from "./protocol.mjs";

/** @import { Shape, Vector } from "./protocol.mjs" */

skipIf(dimensions !== 2);

/** How far a wall runs each way. */
const REACH = 100;
/** @type {(parts: Vector) => planck.Vec2Value} */
const planar = ([x, y]) => ({ x, y });
const world = new planck.World({ gravity: planar(gravity), allowSleep: false });

/** @type {(shape: Shape) => planck.Shape} */
function shapeOf({ radius, half, normal }) {
  if (half) return new planck.Box(half[0], half[1]);
  if (!normal) return new planck.Circle(radius);
  const [x, y] = [REACH * normal[1], -REACH * normal[0]];
  return new planck.Edge({ x, y }, { x: -x, y: -y });
}

// A contact takes the root of the product of two frictions, and the larger restitution.
for (const { position, velocity, friction, restitution, ...shape } of surfaces) {
  const body = world.createKinematicBody({
    position: planar(position),
    linearVelocity: planar(velocity),
  });
  body.createFixture(shapeOf(shape), { friction: friction ** 2, restitution });
}

const handles = bodies.map((keys) => {
  const body = world.createDynamicBody({
    position: planar(keys.position),
    angle: angleOf(keys.orientation),
    linearVelocity: planar(keys.velocity),
    angularVelocity: keys.spin[2],
    linearDamping: keys.drag,
    angularDamping: keys.angularDrag,
    fixedRotation: !keys.moments,
  });
  body.createFixture(shapeOf(keys), collision ?? { friction: 1, filterGroupIndex: -1 });
  body.setMassData({ mass: keys.mass, center: { x: 0, y: 0 }, I: keys.moments?.[2] ?? 0 });
  return body;
});

for (const { kind, from, to, length, stiffness, damping } of links) {
  const isFixed = typeof to !== "number";
  const centres = {
    bodyA: handles[from],
    bodyB: isFixed ? world.createBody(planar(to)) : handles[to],
    localAnchorA: { x: 0, y: 0 },
    localAnchorB: { x: 0, y: 0 },
  };
  // A spring is given in hertz, and by its damping ratio, for the pair's reduced mass.
  const mass = 1 / (1 / bodies[from].mass + (isFixed ? 0 : 1 / bodies[to].mass));
  const frequencyHz = Math.sqrt(stiffness / mass) / (2 * Math.PI);
  const dampingRatio = stiffness && damping / (2 * Math.sqrt(stiffness * mass));
  if (kind === "rope") world.createJoint(new planck.RopeJoint({ ...centres, maxLength: length }));
  else
    world.createJoint(new planck.DistanceJoint({ ...centres, length, frequencyHz, dampingRatio }));
}

run({
  state: (index) => ({
    position: [handles[index].getPosition().x, handles[index].getPosition().y, 0],
    velocity: [handles[index].getLinearVelocity().x, handles[index].getLinearVelocity().y, 0],
    spin: [0, 0, handles[index].getAngularVelocity()],
    orientation: aboutZ(handles[index].getAngle()),
  }),
  push(index, force, torque) {
    handles[index].applyForceToCenter(planar(force));
    handles[index].applyTorque(torque[2]);
  },
  step: () => world.step(dt),
});
