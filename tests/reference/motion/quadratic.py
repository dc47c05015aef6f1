"""Flight under quadratic drag, by Taylor series.

With u = v - w, the velocity through the air, the law is u' = a - (k + c |u|) u.
"""

from bisect import bisect_right
from dataclasses import dataclass

from flint import arb, arb_poly

from ..roots import find_root
from ..solution import State
from ..vectors import XYZ, ZERO, Vector, add, dot, midpoints, sign, subtract, with_component

# A step is 2^-3 of the series' radius of convergence, so each term gains three bits.
BITS_PER_TERM = 3
# In seconds. It stands in for a larger radius, or for that of a series which ends.
MAX_RADIUS = 8


@dataclass(frozen=True)
class Step:
    """Polynomials in the time since `start`."""

    start: arb
    position: list[arb_poly]
    airspeed: list[arb_poly]


class QuadraticFlight:
    """The state as a function of time. Steps are taken as they are needed."""

    def __init__(
        self,
        start: State[arb],
        acceleration: Vector,
        wind: Vector,
        rate: arb,
        coefficient: arb,
        bits: int,
    ) -> None:
        self.acceleration, self.wind = acceleration, wind
        self.rate, self.coefficient, self.bits = rate, coefficient, bits
        self.steps: list[Step] = []
        # Where the last step ends.
        self.time, self.position = start.time.mid(), start.position
        self.airspeed = subtract(start.velocity, wind)
        self.moving_axes = [i for i in XYZ if sign(self.airspeed[i]) or sign(acceleration[i])]

    def __call__(self, t: arb) -> State[arb]:
        while not self.steps or self.time <= t.mid():
            self._take_step()
        index = bisect_right(self.steps, t.mid(), key=lambda step: step.start)
        step = self.steps[max(index - 1, 0)]
        elapsed = t - step.start
        velocity = add([u(elapsed) for u in step.airspeed], self.wind)
        return State(t, [p(elapsed) for p in step.position], velocity)

    def _take_step(self) -> None:
        series = self._airspeed_series()
        airspeed = [arb_poly(terms) for terms in series]
        position = [(u + w).integral() + p for u, w, p in zip(airspeed, self.wind, self.position)]
        self.steps.append(Step(self.time, position, airspeed))

        length = (_radius_of_convergence(series) / 2**BITS_PER_TERM).mid()
        after = midpoints([u(length) for u in airspeed])
        if len(self.moving_axes) == 1:
            # On a line, |u| has a kink where u is 0, so a step must end there.
            (axis,) = self.moving_axes
            if sign(self.airspeed[axis]) * sign(after[axis]) < 0:
                length = find_root(airspeed[axis], ZERO, length, self.bits)
                after = with_component(after, axis, ZERO)
        self.time = (self.time + length).mid()
        self.position, self.airspeed = midpoints([p(length) for p in position]), after

    def _airspeed_series(self) -> list[list[arb]]:
        """The terms of u on each axis. `dot` with a reversed series is a term of their product."""
        u = [[x] for x in self.airspeed]
        speed: list[arb] = []
        for n in range(self.bits // BITS_PER_TERM):
            speed.append(self._next_speed_term(u, speed))
            for terms, a in zip(u, self.acceleration):
                drag = self.rate * terms[n] + self.coefficient * dot(speed, terms[::-1])
                terms.append((((a if n == 0 else ZERO) - drag) / (n + 1)).mid())
        return u

    def _next_speed_term(self, u: list[list[arb]], speed: list[arb]) -> arb:
        """The next term of |u|, from |u|² = u·u."""
        if not self.moving_axes:
            return ZERO
        if len(self.moving_axes) == 1:
            (axis,) = self.moving_axes
            return (sign(u[axis][0]) or sign(self.acceleration[axis])) * u[axis][-1]
        square = sum((dot(u[i], u[i][::-1]) for i in self.moving_axes), ZERO)
        if not speed:
            return square.sqrt().mid()
        return ((square - dot(speed[1:], speed[:0:-1])) / (2 * speed[0])).mid()


def _radius_of_convergence(series: list[list[arb]]) -> arb:
    """By the root test on the last two terms, since every other term may be 0."""
    estimates = [
        (abs(terms[n]) ** (arb(-1) / n)).mid()
        for terms in series
        for n in (len(terms) - 2, len(terms) - 1)
        if sign(terms[n])
    ]
    return min([*estimates, arb(MAX_RADIUS)])
