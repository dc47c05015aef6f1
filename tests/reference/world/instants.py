"""What changes the state in no time: the placing of the start, impacts and inputs."""

from dataclasses import replace

from flint import arb

from ..errors import Unsupported
from ..scenario import Input
from ..solution import Event, State
from ..vectors import ORIGIN, ZERO, Vector, add, dot, scale, subtract, unit
from .conditions import applies
from .contacts import Touch, World
from .geometry import borders, nearest_feature
from .series import value

# A start this near a surface was meant to be on it: the gap is the rounding of its decimals to f64.
SNAP_GAP = 1e-14
# Likewise, a start this little short of a border counts as beyond it.
SNAP_BORDER = 1e-15
# Each Newton step doubles the 46 bits of SNAP_GAP, so these pass any working precision.
SNAP_STEPS = 12


def initial_state(world: World) -> State[arb]:
    """The scenario's start, moved onto each surface that only rounding keeps it off."""
    body, p = world.scenario, world.scenario.position
    for surface in world.surfaces:
        for _ in range(SNAP_STEPS):
            region = tuple(value(b) >= -SNAP_BORDER for b in borders(surface.shape, body, p))
            feature = nearest_feature(surface.shape, body, p, region)
            if feature and abs(value(feature.gap)) < SNAP_GAP:
                p = [value(x) for x in subtract(p, scale(feature.normal, feature.gap))]
    return State(ZERO, p, body.velocity, body.spin or ORIGIN)


def resolve_impact(world: World, state: State[arb], events: list[Event[arb]]) -> State[arb]:
    """Bounces the body off the surface that it is moving into, if any, and records the event."""
    struck = _struck(world, state)
    if not struck:
        return state
    touches = struck[0]
    if world.scenario.radius == 0 and len(touches) > 1:
        raise Unsupported("a point body hits a corner")
    event = _bounce(world, touches[0], state)
    if touches[0].surface.breaks:
        world.surfaces.remove(touches[0].surface)
    if _struck(world, event.after):
        raise Unsupported("two impacts at one instant")
    events.append(event)
    return event.after


def _struck(world: World, state: State[arb]) -> list[list[Touch]]:
    """The touches of each surface that the body is moving into, in every region that it is in."""
    return [
        touches
        for surface in world.surfaces
        if (touches := world.touches(surface, state))
        and all(touch.approach_speed > world.tolerance.noise for touch in touches)
    ]


def _bounce(world: World, touch: Touch, state: State[arb]) -> Event[arb]:
    """Newton's restitution, and Coulomb's friction on the impulse."""
    surface, normal, inertia = touch.surface, touch.normal, world.scenario.inertia
    kind, rebound = "impact", touch.approach_speed * surface.restitution
    if rebound.mid() < world.scenario.rest_speed and not surface.breaks:
        kind, rebound = "rest", ZERO
    impulse = touch.approach_speed + rebound
    velocity, spin = add(state.velocity, scale(normal, impulse)), state.spin

    slip = [value(x) for x in world.slip(surface, normal, state.velocity, spin)]
    if not world.tolerance.is_zero_vector(slip):
        # An impulse j along the surface changes the slip by j (1 + 1 / inertia).
        to_stick = dot(slip, slip).sqrt() * (1 if inertia is None else inertia / (1 + inertia))
        friction = scale(unit(slip), -min(to_stick.mid(), (surface.friction * impulse).mid()))
        velocity = add(velocity, friction)
        spin = [value(x) for x in add(spin, world.angular_response(normal, friction))]
    return Event(kind, replace(state, velocity=velocity, spin=spin))


def apply_inputs(world: World, state: State[arb]) -> State[arb]:
    """Those that happen at this instant, each on the result of the one before."""
    for press in world.scenario.inputs:
        if press.until is None and press.at == state.time and _is_allowed(world, press, state):
            state = replace(state, velocity=_pressed(press, state.velocity))
    return state


def _is_allowed(world: World, press: Input, state: State[arb]) -> bool:
    grounded = any(world.is_floor(touch.normal) for touch in world.resting_touches(state))
    fall_speed = dot(state.velocity, world.down)
    return applies(press, grounded, lambda speed: world.tolerance.sign(fall_speed - speed))


def _pressed(press: Input, velocity: Vector) -> Vector:
    return [
        (press.velocity.get(axis, v) + press.impulse.get(axis, 0)) * press.scale.get(axis, 1)
        for axis, v in enumerate(velocity)
    ]
