"""Flights under the laws that act on each axis alone.

On one axis, p and v are the position and velocity at the start t0, a is the constant acceleration,
w is the wind and k is the drag's rate.
"""

from collections.abc import Callable

from flint import arb, ctx

from ..errors import Unsupported
from ..solution import State
from ..vectors import XYZ, ZERO, Vector, sign

Flight = Callable[[arb], State[arb]]
# From the time to the position and velocity on one axis.
AxisFlight = Callable[[arb], tuple[arb, arb]]


def closed_form(
    law: str, start: State[arb], acceleration: Vector, wind: Vector, rates: Vector
) -> Flight:
    def on_axis(i: int) -> AxisFlight:
        t0, p, v = start.time, start.position[i], start.velocity[i]
        a, w, k = acceleration[i], wind[i], rates[i]
        if sign(k) == 0:
            return _parabola(t0, p, v, a)
        if law == "linear":
            return _linear(t0, p, v, a, w, k)
        if law == "fading":
            return _fading(t0, p, v, a, w, k)
        if law == "launch" and sign(t0) == 0 and sign(w) == 0:
            return _launch(p, v, a, k)
        raise Unsupported(f"the law `{law}` has no closed form here")

    axes = [on_axis(i) for i in XYZ]

    def flight(t: arb) -> State[arb]:
        position, velocity = zip(*(axis(t) for axis in axes))
        return State(t, position, velocity)

    return flight


def _parabola(t0: arb, p: arb, v: arb, a: arb) -> AxisFlight:
    return lambda t: (p + v * (t - t0) + a * (t - t0) ** 2 / 2, v + a * (t - t0))


def _linear(t0: arb, p: arb, v: arb, a: arb, w: arb, k: arb) -> AxisFlight:
    """v' = a - k (v - w)."""
    terminal = w + a / k
    return lambda t: (
        p + terminal * (t - t0) - (v - terminal) * (-k * (t - t0)).expm1() / k,
        terminal + (v - terminal) * (-k * (t - t0)).exp(),
    )


def _launch(p: arb, v: arb, a: arb, k: arb) -> AxisFlight:
    """Only the launch velocity decays."""
    return lambda t: (p - v * (-k * t).expm1() / k + a * t * t / 2, v * (-k * t).exp() + a * t)


def _fading(t0: arb, p: arb, v: arb, a: arb, w: arb, k: arb) -> AxisFlight:
    """v' = a - k u (v - w) with u = e^(-k t), so v = w + e^u (c - a Ei(-u) / k) for some c."""
    u0 = (-k * t0).exp()
    c = (v - w) * (-u0).exp() + a * (-u0).ei() / k

    def primitive(t: arb, u: arb) -> arb:
        """Of the velocity, by dt = -du / (k u)."""
        return w * t - c * u.ei() / k + a * _ei_primitive(u, -k * t) / k**2

    offset = p - primitive(t0, u0)

    def flight(t: arb) -> tuple[arb, arb]:
        u = (-k * t).exp()
        return offset + primitive(t, u), w + u.exp() * (c - a * (-u).ei() / k)

    return flight


def _ei_primitive(u: arb, log_u: arb) -> arb:
    """A primitive of e^u Ei(-u) / u, for 0 < u <= 1.

    It integrates e^u Ei(-u) = Σ u^n / n! (γ + ln u - H_n) term by term, H_n being 1 + … + 1/n.
    """
    gamma, negligible = arb.const_euler(), arb(2) ** -ctx.prec
    total = gamma * log_u + log_u**2 / 2
    n, term, harmonic = 0, arb(1), ZERO
    while term.mid() > negligible:
        n += 1
        term, harmonic = term * u / n, harmonic + arb(1) / n
        total += term / n * (log_u + gamma - harmonic - arb(1) / n)
    return total
