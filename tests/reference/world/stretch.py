"""A stretch: the motion in one mode as power series, from the present instant."""

from dataclasses import dataclass

from flint import arb, arb_poly, arb_series, ctx

from ..errors import Unsupported
from ..solution import State
from ..vectors import Scalar
from .contacts import World, local_position
from .dynamics import Motion, rates_of
from .geometry import borders, nearest_feature, region_guards
from .modes import Mode, candidate_modes
from .series import SIGN_TERMS, terms

# A stretch is cut to where its last term is 2^-bits, so with bits / 5 terms it spans about 2^-5 of
# the radius of convergence. More terms would give fewer stretches, at a cubic cost for each.
BITS_PER_TERM = 5


@dataclass(frozen=True)
class Stretch:
    start: arb
    order: int
    components: list[list[arb]]  # The terms of the position, the velocity and the spin in turn.
    guards: list[list[arb]]  # The terms of each guard that is not 0 throughout.

    def state_at(self, time: arb) -> State[arb]:
        y = [arb_poly(series)(time - self.start).mid() for series in self.components]
        return State(time, y[:3], y[3:6], y[6:])

    def accurate_length(self, bits: int, limit: arb) -> arb:
        """The time for which the last terms stay below 2^-bits. Two, as every other may be 0."""
        lengths = [
            ((arb(2) ** -bits / abs(series[n])) ** (arb(1) / n)).mid()
            for series in self.components + self.guards
            for n in (self.order - 2, self.order - 1)
            if n < len(series) and series[n] != 0
        ]
        return min([*lengths, limit])


def begin_stretch(world: World, state: State[arb]) -> Stretch:
    """In the first mode that can follow this instant. A short expansion suffices to try one."""
    order = world.tolerance.bits // BITS_PER_TERM
    for mode in candidate_modes(world, state):
        if _expand(world, mode, state, SIGN_TERMS) and (full := _expand(world, mode, state, order)):
            return full
    raise Unsupported(f"no mode can follow t = {float(state.time)}")


def _expand(world: World, mode: Mode, state: State[arb], order: int) -> Stretch | None:
    """Picard's iteration y ← y(0) + ∫ f(y), which gains a term each time. None if a guard fails."""
    start = [*state.position, *state.velocity, *state.spin]
    improved = [[x] for x in start]
    for known_terms in range(1, order + 2):
        components = improved
        ctx.cap = known_terms + 1  # Arb truncates every series to this many terms.
        y = [arb_series(series) for series in components]
        motion = Motion(arb_series([state.time, 1]), y[:3], y[3:6], y[6:])
        rates = rates_of(world, mode, motion)
        if rates is None:
            return None
        derivatives = [*motion.velocity, *rates.acceleration, *rates.angular_acceleration]
        improved = [
            [x] + [(c / (n + 1)).mid() for n, c in enumerate(terms(derivative)[:known_terms])]
            for x, derivative in zip(start, derivatives)
        ]

    clearances = _clearances(world, mode, motion)
    if rates is None or clearances is None:
        return None
    signed = [(world.tolerance.sign(guard), guard) for guard in rates.guards + clearances]
    if any(sign < 0 for sign, _ in signed):
        return None
    guards = [terms(guard)[:order] for sign, guard in signed if sign]
    return Stretch(state.time, order, components, guards)


def _clearances(world: World, mode: Mode, motion: Motion) -> list[Scalar] | None:
    """The guards of the surfaces that do not hold the body. None if it is entering a box."""
    body, held_by = world.scenario, {contact.surface for contact in mode.contacts}
    guards: list[Scalar] = []
    for surface in world.surfaces:
        if surface in held_by:
            continue
        p = local_position(surface, motion.time, motion.position)
        region = tuple(world.tolerance.sign(b) >= 0 for b in borders(surface.shape, body, p))
        feature = nearest_feature(surface.shape, body, p, region)
        if feature is None:
            return None
        guards += [feature.gap, *region_guards(surface.shape, body, p, region)]
    return guards
