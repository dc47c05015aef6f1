// truearc suite -- node cannon.mjs
import * as cannon from "cannon-es";

import { bodies, collision, dt, gravity, links, run, skipIf, surfaces } from "./protocol.mjs";

/** @import { Material, Shape, Vector } from "./protocol.mjs" */

skipIf(links.some((link) => link.kind === "rope"));
const world = new cannon.World({ gravity: new cannon.Vec3(...gravity) });
// Its contacts are springs. This keeps them as hard, beside the step, as they are at 60 Hz.
world.defaultContactMaterial.contactEquationStiffness /= (60 * dt) ** 2;

/** @type {(shape: Shape & { position: Vector, velocity: Vector }, material: Material, mass: number) => cannon.Body} */
function add({ radius, half, normal, position, velocity }, material, mass) {
  const body = new cannon.Body({
    mass,
    type: mass ? cannon.Body.DYNAMIC : cannon.Body.KINEMATIC,
    position: new cannon.Vec3(...position),
    velocity: new cannon.Vec3(...velocity),
    material: new cannon.Material(material),
    collisionFilterGroup: mass ? 2 : 1,
    collisionFilterMask: mass && !collision ? 1 : 2,
  });
  if (radius) body.addShape(new cannon.Sphere(radius));
  if (half) body.addShape(new cannon.Box(new cannon.Vec3(...half)));
  if (normal) {
    body.addShape(new cannon.Plane());
    body.quaternion.setFromVectors(cannon.Vec3.UNIT_Z, new cannon.Vec3(...normal));
  }
  world.addBody(body);
  return body;
}

// A contact takes the product of two frictions, and of two restitutions.
for (const surface of surfaces) add(surface, surface, 0);
const material = {
  friction: Math.sqrt(collision?.friction ?? 1),
  restitution: Math.sqrt(collision?.restitution ?? 1),
};

const handles = bodies.map((keys) => {
  const body = add(keys, material, keys.mass);
  body.quaternion.set(...keys.orientation);
  body.angularVelocity.set(...keys.spin);
  // Its damping is the share that is lost in a second.
  body.linearDamping = -Math.expm1(-keys.drag);
  body.angularDamping = -Math.expm1(-keys.angularDrag);
  const [x, y, z] = keys.moments ?? [Infinity, Infinity, Infinity];
  body.invInertia.set(1 / x, 1 / y, 1 / z);
  body.updateInertiaWorld(true);
  return body;
});

/** @type {cannon.Spring[]} */
const springs = [];
for (const { kind, from, to, length, stiffness, damping } of links) {
  const other =
    typeof to === "number" ? handles[to] : add({ position: to, velocity: [0, 0, 0] }, material, 0);
  if (kind === "rod")
    world.addConstraint(new cannon.DistanceConstraint(handles[from], other, length));
  else
    springs.push(
      new cannon.Spring(handles[from], other, { restLength: length, stiffness, damping }),
    );
}

run({
  state: (index) => ({
    position: handles[index].position.toArray(),
    velocity: handles[index].velocity.toArray(),
    spin: handles[index].angularVelocity.toArray(),
    orientation: handles[index].quaternion.toArray(),
  }),
  push(index, force, torque) {
    handles[index].force.set(...force);
    handles[index].torque.set(...torque);
  },
  step() {
    for (const spring of springs) spring.applyForce();
    world.step(dt);
  },
});
