"""The forces, constraints and guards of one mode."""

from dataclasses import dataclass

from flint import arb

from ..scenario import Control
from ..vectors import (
    ORIGIN,
    XYZ,
    ZERO,
    Field,
    Scalar,
    add,
    basis,
    cross,
    dot,
    scale,
    subtract,
    unit,
)
from .conditions import applies
from .constraints import Constraint, Equations, Rates
from .contacts import World, local_position
from .geometry import nearest_feature, region_guards
from .modes import Contact, Grip, Mode, tangent
from .series import value

# Its cross product with a normal is a tangent. Any vector will do that no wall faces along.
OBLIQUE = (arb(3), arb(1), arb(7))


@dataclass(frozen=True)
class Motion:
    """The state as power series."""

    time: Scalar
    position: Field
    velocity: Field
    spin: Field


def rates_of(world: World, mode: Mode, motion: Motion) -> Rates | None:
    """None if the mode is impossible."""
    equations, grounded = Equations(), False
    for contact in mode.contacts:
        grounded |= world.is_floor(_add_contact(equations, world, contact, motion))
    _add_air(equations, world, motion)
    _add_spring(equations, world, motion)
    for press in world.scenario.inputs:
        if press.spans(value(motion.time)):
            equations.accelerate([press.acceleration.get(i, ZERO) for i in XYZ])

    gravity = world.scenario.gravity
    for control in mode.controls:
        if applies(control, grounded, mode.threshold_sides.__getitem__):
            gravity = scale(gravity, control.gravity_scale)
            _add_steering(equations, mode, control, motion)
    equations.accelerate(gravity)

    fall_speed, cap = dot(motion.velocity, world.down), world.scenario.max_fall_speed
    equations.guards += [(fall_speed - c) * side for c, side in mode.threshold_sides.items()]
    if mode.capped:
        # The cap may only hold the body back.
        equations.constrain([Constraint(world.down, world.down)], lambda m: -m[0])
    elif cap is not None:
        equations.guards.append(cap - fall_speed)
    return equations.solve()


def _add_air(equations: Equations, world: World, motion: Motion) -> None:
    """Drag, Magnus lift and angular drag."""
    scenario, airspeed = world.scenario, subtract(motion.velocity, world.scenario.wind)
    rates: Field = world.drag_rates
    if scenario.drag.law == "fading":
        rates = [k * (-k * motion.time).exp() for k in rates]
    elif scenario.drag.law == "quadratic":
        # Where the speed reaches 0 it has a kink, which must end the stretch.
        speed = world.tolerance.norm(airspeed)
        equations.guards.append(speed)
        rates = [k + scenario.drag.coefficient * speed for k in rates]
    equations.accelerate([-k * u for k, u in zip(rates, airspeed)])
    equations.accelerate(scale(cross(motion.spin, airspeed), scenario.lift))
    equations.angular_acceleration = scale(motion.spin, -scenario.angular_drag)


def _add_spring(equations: Equations, world: World, motion: Motion) -> None:
    spring = world.scenario.spring
    stretch = subtract(motion.position, add(spring.anchor, scale(spring.velocity, motion.time)))
    rate = subtract(motion.velocity, spring.velocity)
    equations.accelerate(
        [-spring.stiffness[i] * stretch[i] - spring.damping[i] * rate[i] for i in XYZ]
    )


def _add_steering(equations: Equations, mode: Mode, control: Control, motion: Motion) -> None:
    """Drives the velocity toward the control's targets."""
    for axis, target in control.toward.items():
        direction, shortfall = basis(axis), target - motion.velocity[axis]
        if control.rate is not None:
            equations.accelerate(scale(direction, control.rate * shortfall))
        elif side := mode.target_sides[control, axis]:
            equations.accelerate(scale(direction, side * control.acceleration))
            equations.guards.append(shortfall * side)
        else:
            equations.constrain(
                [Constraint(direction, direction)],
                lambda m: control.acceleration**2 - m[0] * m[0],
            )


def _add_contact(equations: Equations, world: World, contact: Contact, motion: Motion) -> Field:
    """The normal force and Coulomb's friction. Returns the normal."""
    body, surface, mu = world.scenario, contact.surface, contact.surface.friction
    p = local_position(surface, motion.time, motion.position)
    feature = nearest_feature(surface.shape, body, p, contact.region)
    assert feature, "a contact is in a region that has a feature"
    normal = feature.normal
    equations.guards += region_guards(surface.shape, body, p, contact.region)

    friction: Field = ORIGIN  # While the body slips, for each unit of normal force.
    slip = world.slip(surface, normal, motion.velocity, motion.spin)
    if contact.grip in (Grip.SLIP_FORWARD, Grip.SLIP_BACKWARD):
        friction = scale(tangent(normal), -mu if contact.grip is Grip.SLIP_FORWARD else mu)
        equations.guards.append(-dot(slip, friction))
    elif contact.grip is Grip.SLIP:
        speed = world.tolerance.norm(slip)
        friction = scale(slip, -mu / speed)
        equations.guards.append(speed)

    on_surface = Constraint(
        linear=normal,
        offset=feature.centripetal(subtract(motion.velocity, surface.velocity)),
        force=add(normal, friction),
        torque=world.angular_response(normal, friction),
    )
    if contact.grip is Grip.STICK:
        # The surface only pushes, and the friction stays inside Coulomb's cone.
        equations.constrain(
            [on_surface, *_no_slip(world, normal)],
            lambda m: m[0],
            lambda m: mu * mu * m[0] * m[0] - dot(m[1:], m[1:]),
        )
    else:
        equations.constrain([on_surface], lambda m: m[0])
    return normal


def _no_slip(world: World, normal: Field) -> list[Constraint]:
    body = world.scenario
    if body.dimensions == 2:
        tangents = [tangent(normal)]
    else:
        first = unit(cross(OBLIQUE, normal))
        tangents = [first, cross(normal, first)]
    return [
        Constraint(
            linear=along,
            angular=ORIGIN if body.inertia is None else scale(cross(along, normal), body.radius),
            force=along,
            torque=world.angular_response(normal, along),
        )
        for along in tangents
    ]
