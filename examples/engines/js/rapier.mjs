// truearc suite -- node rapier.mjs [PACKAGE], where the package is one of Rapier's under another name.
import { bodies, collision, dt, gravity, links, run, skipIf, surfaces } from "./protocol.mjs";

/** @import { Material, Shape, Vector } from "./protocol.mjs" */
/** @import { RigidBody } from "@dimforge/rapier3d-compat" */

// It has no joint that only keeps a distance.
skipIf(links.some((link) => link.kind === "rod"));
/** @type {typeof import("@dimforge/rapier3d-compat")} */
const rapier = await import(process.argv[2] ?? "@dimforge/rapier3d-compat");
await rapier.init();
const { ColliderDesc, JointData, RigidBodyDesc } = rapier;

/** @type {(parts: Vector) => { x: number, y: number, z: number }} */
const named = ([x, y, z]) => ({ x, y, z });
/** @type {(it: { x: number, y: number, z: number }) => Vector} */
const parts = ({ x, y, z }) => [x, y, z];
const ORIGIN = named([0, 0, 0]);
/** In the second group, and meeting only the first. */
const MEETS_SURFACES = 0x0002_0001;

const world = new rapier.World(named(gravity));
world.timestep = dt;

/** @type {(shape: Shape, material: Material) => InstanceType<typeof ColliderDesc>} */
function colliderOf({ radius = 0, half, normal }, { friction, restitution }) {
  const solid = half ? ColliderDesc.cuboid(...half) : ColliderDesc.ball(radius);
  // A contact takes the larger of two values, in place of their mean.
  return (normal ? new ColliderDesc(new rapier.HalfSpace(named(normal))) : solid)
    .setFriction(friction)
    .setFrictionCombineRule(rapier.CoefficientCombineRule.Max)
    .setRestitution(restitution)
    .setRestitutionCombineRule(rapier.CoefficientCombineRule.Max);
}

for (const surface of surfaces) {
  const own = surface.velocity.some(Boolean)
    ? RigidBodyDesc.kinematicVelocityBased()
    : RigidBodyDesc.fixed();
  own.setTranslation(...surface.position).setLinvel(...surface.velocity);
  world.createCollider(colliderOf(surface, surface), world.createRigidBody(own));
}

/** @type {RigidBody[]} */
const handles = bodies.map((keys) => {
  const [x, y, z, w] = keys.orientation;
  const own = RigidBodyDesc.dynamic()
    .setTranslation(...keys.position)
    .setRotation({ x, y, z, w })
    .setLinvel(...keys.velocity)
    .setAngvel(named(keys.spin))
    .setLinearDamping(keys.drag)
    .setAngularDamping(keys.angularDrag)
    .setCanSleep(false);
  const body = world.createRigidBody(keys.moments ? own : own.lockRotations());
  const collider = colliderOf(keys, collision ?? { friction: 0, restitution: 0 });
  collider.setMassProperties(keys.mass, ORIGIN, named(keys.moments ?? [1, 1, 1]), {
    ...ORIGIN,
    w: 1,
  });
  world.createCollider(collision ? collider : collider.setCollisionGroups(MEETS_SURFACES), body);
  return body;
});

for (const { kind, from, to, length, stiffness, damping } of links) {
  const other =
    typeof to === "number"
      ? handles[to]
      : world.createRigidBody(RigidBodyDesc.fixed().setTranslation(...to));
  const joint =
    kind === "rope"
      ? JointData.rope(length, ORIGIN, ORIGIN)
      : JointData.spring(length, stiffness, damping, ORIGIN, ORIGIN);
  world.createImpulseJoint(joint, handles[from], other, true);
}

run({
  state: (index) => ({
    position: parts(handles[index].translation()),
    velocity: parts(handles[index].linvel()),
    spin: parts(handles[index].angvel()),
    orientation: [...parts(handles[index].rotation()), handles[index].rotation().w],
  }),
  push(index, force, torque) {
    handles[index].resetForces(true);
    handles[index].resetTorques(true);
    handles[index].addForce(named(force), true);
    handles[index].addTorque(named(torque), true);
  },
  step: () => world.step(),
});
