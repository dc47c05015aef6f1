"""Trajectories of 601 samples: truearc, heyoka and SciPy."""

import math
from pathlib import Path

import heyoka
import mpmath
import numpy as np
from numpy.typing import NDArray
from scipy.integrate import solve_ivp

from motions import MOTIONS, SAMPLES, Motion
from timing import Contender, Values, compiled, figure, in_process, race, table


def times_of(motion: Motion) -> Values:
    return np.arange(SAMPLES) / motion.hz


def truth(motion: Motion) -> Values:
    with mpmath.workdps(40):
        start = list(map(mpmath.mpf, motion.start))
        state = mpmath.odefun(motion.equation(mpmath, mpmath.mpf), 0, start)
        rows = (state(mpmath.mpf(t)) for t in times_of(motion))
        return np.array([[float(value) for value in row] for row in rows])


def with_heyoka(motion: Motion, kind: type, tolerance: float = 0) -> Contender:
    """Compiling the integrator is not timed. A tolerance of 0 means the type's epsilon."""
    variables = heyoka.make_vars(*(f"x{index}" for index in range(len(motion.start))))
    slope = motion.equation(heyoka, lambda value: heyoka.expression(kind(value)))
    start, times = np.array(motion.start).astype(kind), times_of(motion).astype(kind)
    system = list(zip(variables, slope(heyoka.time, variables)))
    integrator = heyoka.taylor_adaptive(system, start, fp_type=kind, tol=kind(tolerance))

    def work() -> NDArray[np.generic]:
        integrator.time = times[0]
        integrator.state[:] = start
        return integrator.propagate_grid(times)[-1]

    return in_process(work)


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
        results = race(
            {
                "truearc": compiled(build / "truearc", motion.name),
                "heyoka, double": with_heyoka(motion, float),
                "heyoka, long double": with_heyoka(motion, np.longdouble),
                "heyoka, real128, tolerance 1e-24": with_heyoka(motion, heyoka.real128, 1e-24),
                "SciPy DOP853, tightest": with_scipy(motion),
            }
        )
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
