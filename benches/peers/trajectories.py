"""Trajectories of 601 samples: truearc, heyoka and SciPy."""

import math
from collections.abc import Callable
from pathlib import Path

import heyoka
import mpmath
import numpy as np
from numpy.typing import NDArray
from scipy.integrate import solve_ivp

from motions import MOTIONS, SAMPLES, Motion, Number, Surface
from timing import Contender, Values, compiled, figure, in_process, race, table

# The pegs lose some 40 of them.
TRUE_BITS = 192


def times_of(motion: Motion) -> Values:
    return np.arange(SAMPLES) / motion.hz


def truth(motion: Motion) -> Values:
    """mpmath's solver knows no events, so heyoka judges those motions, in MPFR."""
    if motion.surfaces:
        return heyoka_solver(motion, heyoka.real, bits=TRUE_BITS)().astype(np.float64)
    with mpmath.workdps(40):
        start = list(map(mpmath.mpf, motion.start))
        state = mpmath.odefun(motion.equation(mpmath, mpmath.mpf), 0, start)
        rows = (state(mpmath.mpf(t)) for t in times_of(motion))
        return np.array([[float(value) for value in row] for row in rows])


def heyoka_solver(
    motion: Motion, kind: type, tolerance: float = 0, bits: int | None = None
) -> Callable[[], NDArray[np.generic]]:
    """A tolerance of 0 means the type's epsilon. Only heyoka's `real` takes `bits`."""

    def convert(value: float) -> Number:
        return kind(value) if bits is None else kind(float(value), bits)

    def number(value: float) -> Number:
        return heyoka.expression(convert(value))

    def event(surface: Surface) -> Number:
        def strike(integrator: Number, _direction: int) -> bool:
            state = integrator.state
            state[2], state[3] = surface.rebound(state.tolist())
            return True

        falling = heyoka.event_direction.negative
        gap = surface.gap(variables, number)
        return heyoka.t_event(gap, callback=strike, direction=falling, fp_type=kind)

    variables = heyoka.make_vars(*(f"x{index}" for index in range(len(motion.start))))
    system = list(zip(variables, motion.equation(heyoka, number)(heyoka.time, variables)))
    start: NDArray[np.generic] = np.array([convert(part) for part in motion.start], dtype=kind)
    times: NDArray[np.generic] = np.array([convert(t) for t in times_of(motion)], dtype=kind)
    events = [event(surface) for surface in motion.surfaces]
    integrator = heyoka.taylor_adaptive(
        system, start, fp_type=kind, tol=convert(tolerance), t_events=events
    )

    def solve() -> NDArray[np.generic]:
        integrator.time = times[0]
        integrator.state[:] = start
        if events:
            integrator.reset_cooldowns()
        rows: NDArray[np.generic] = integrator.propagate_grid(times)[-1]
        return rows

    return solve


def with_heyoka(motion: Motion, kind: type, tolerance: float = 0) -> Contender:
    """Compiling the integrator is not timed."""
    return in_process(heyoka_solver(motion, kind, tolerance))


def with_scipy(motion: Motion) -> Contender:
    slope, times = motion.equation(math, float), times_of(motion)
    tightest = {"rtol": 100 * np.finfo(float).eps, "atol": 1e-16}
    return in_process(
        lambda: solve_ivp(slope, (0, times[-1]), motion.start, "DOP853", times, **tightest).y.T
    )


def report(build: Path) -> str:
    sections = ["## Trajectories"]
    for motion in MOTIONS:
        exact = truth(motion)
        contenders = {
            "truearc": compiled(build / "truearc", motion.name),
            "heyoka, double": with_heyoka(motion, float),
            "heyoka, long double": with_heyoka(motion, np.longdouble),
            "heyoka, real128, tolerance 1e-24": with_heyoka(motion, heyoka.real128, 1e-24),
        }
        # SciPy looks for an event only at the ends of its steps, and so steps over a peg.
        if not motion.surfaces:
            contenders["SciPy DOP853, tightest"] = with_scipy(motion)
        results = race(contenders)
        rows = [
            [
                name,
                figure(result.seconds * 1e6),
                figure(result.seconds / results["truearc"].seconds),
                f"{result.misrounded(exact):,}",
            ]
            for name, result in results.items()
        ]
        header = [f"`{motion.name}`", "Microseconds", "÷ truearc", f"Misrounded of {exact.size:,}"]
        sections.append(table(header, rows))
    return "\n\n".join(sections)
