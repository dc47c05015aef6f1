// truearc suite -- node jolt.mjs
import initJolt from "jolt-physics";

import { bodies, collision, dt, gravity, links, run, surfaces } from "./protocol.mjs";

/** @import { Shape, Vector } from "./protocol.mjs" */

const Jolt = await initJolt();
const [SURFACES, BODIES] = [0, 1];

const pairs = new Jolt.ObjectLayerPairFilterTable(2);
pairs.EnableCollision(SURFACES, BODIES);
if (collision) pairs.EnableCollision(BODIES, BODIES);
const layers = new Jolt.BroadPhaseLayerInterfaceTable(2, 1);
for (const layer of [SURFACES, BODIES]) {
  layers.MapObjectToBroadPhaseLayer(layer, new Jolt.BroadPhaseLayer(0));
}
const settings = new Jolt.JoltSettings();
settings.mObjectLayerPairFilter = pairs;
settings.mBroadPhaseLayerInterface = layers;
settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(
  layers,
  1,
  pairs,
  2,
);
const jolt = new Jolt.JoltInterface(settings);
const system = jolt.GetPhysicsSystem();
system.SetGravity(new Jolt.Vec3(...gravity));

/** @type {(shape: Shape & { position: Vector, velocity: Vector }, motion: number) => InstanceType<typeof Jolt.BodyCreationSettings>} */
function settingsOf({ radius = 0, half, normal, position, velocity }, motion) {
  let shape = half ? new Jolt.BoxShape(new Jolt.Vec3(...half), 0.01) : undefined;
  if (normal) shape = new Jolt.PlaneShape(new Jolt.Plane(new Jolt.Vec3(...normal), 0));
  const own = new Jolt.BodyCreationSettings(
    shape ?? new Jolt.SphereShape(radius),
    new Jolt.RVec3(...position),
    new Jolt.Quat(0, 0, 0, 1),
    motion,
    motion === Jolt.EMotionType_Dynamic ? BODIES : SURFACES,
  );
  own.mLinearVelocity = new Jolt.Vec3(...velocity);
  own.mAllowSleeping = false;
  return own;
}

/** @param {InstanceType<typeof Jolt.BodyCreationSettings>} own */
function add(own) {
  const body = system.GetBodyInterface().CreateBody(own);
  system.GetBodyInterface().AddBody(body.GetID(), Jolt.EActivation_Activate);
  return body;
}

// A contact takes the root of the product of two frictions, and the larger restitution.
for (const surface of surfaces) {
  const moves = surface.velocity.some(Boolean);
  const own = settingsOf(surface, moves ? Jolt.EMotionType_Kinematic : Jolt.EMotionType_Static);
  own.mFriction = surface.friction ** 2;
  own.mRestitution = surface.restitution;
  add(own);
}

const handles = bodies.map((body) => {
  const own = settingsOf(body, Jolt.EMotionType_Dynamic);
  own.mFriction = collision?.friction ?? 1;
  own.mRestitution = collision?.restitution ?? 0;
  own.mRotation = new Jolt.Quat(...body.orientation);
  own.mAngularVelocity = new Jolt.Vec3(...body.spin);
  own.mLinearDamping = body.drag;
  own.mAngularDamping = body.angularDrag;
  own.mMaxAngularVelocity = 1000;
  own.mApplyGyroscopicForce = true;
  own.mOverrideMassProperties = Jolt.EOverrideMassProperties_MassAndInertiaProvided;
  own.mMassPropertiesOverride.mMass = body.mass;
  const moments = new Jolt.Vec3(...(body.moments ?? [1, 1, 1]));
  own.mMassPropertiesOverride.mInertia = Jolt.Mat44.prototype.sScaleVec3(moments);
  if (!body.moments) {
    own.mAllowedDOFs =
      Jolt.EAllowedDOFs_TranslationX |
      Jolt.EAllowedDOFs_TranslationY |
      Jolt.EAllowedDOFs_TranslationZ;
  }
  return add(own);
});

for (const { kind, from, to, length, stiffness, damping } of links) {
  const own = new Jolt.DistanceConstraintSettings();
  own.mPoint1 = new Jolt.RVec3(...bodies[from].position);
  own.mPoint2 = new Jolt.RVec3(...(typeof to === "number" ? bodies[to].position : to));
  own.mMinDistance = kind === "rope" ? 0 : length;
  own.mMaxDistance = length;
  own.mLimitsSpringSettings.mMode = Jolt.ESpringMode_StiffnessAndDamping;
  own.mLimitsSpringSettings.mStiffness = stiffness;
  own.mLimitsSpringSettings.mDamping = damping;
  const other =
    typeof to === "number" ? handles[to] : Jolt.JoltInterface.prototype.sGetFixedToWorldBody();
  system.AddConstraint(own.Create(handles[from], other));
}

/** @type {(it: { GetX(): number, GetY(): number, GetZ(): number }) => Vector} */
const parts = (it) => [it.GetX(), it.GetY(), it.GetZ()];
const scratch = new Jolt.Vec3(0, 0, 0);

run({
  state: (index) => ({
    position: parts(handles[index].GetPosition()),
    velocity: parts(handles[index].GetLinearVelocity()),
    spin: parts(handles[index].GetAngularVelocity()),
    orientation: [...parts(handles[index].GetRotation()), handles[index].GetRotation().GetW()],
  }),
  push(index, force, torque) {
    scratch.Set(...force);
    handles[index].AddForce(scratch);
    scratch.Set(...torque);
    handles[index].AddTorque(scratch);
  },
  step: () => jolt.Step(dt, 1),
});
