"""Two trajectories of 601 samples: truearc, heyoka and SciPy. `worker.rs` has the same scenarios."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import heyoka
import mpmath
import numpy as np
from numpy.typing import NDArray
from scipy.integrate import solve_ivp

from timing import Contender, Values, compiled, figure, in_process, race, table

START = [0.0, 10.0, 12.0, 8.0]  # x, y, vx, vy
GRAVITY = -9.81
RETAIN = 0.5
COEFFICIENT = 0.05
TIMES = np.arange(601) / 60
LAWS = ["fading", "quadratic"]

# A float, an mpmath number or a heyoka expression.
Number = Any
Slope = Callable[[Number, Sequence[Number]], list[Number]]


def equation(law: str, library: ModuleType, number: Callable[[float], Number]) -> Slope:
    """The law's right-hand side, in one library's numbers and with its exp, log and sqrt."""
    gravity, coefficient = number(GRAVITY), number(COEFFICIENT)
    log_retain = library.log(number(RETAIN))

    def slope(t: Number, state: Sequence[Number]) -> list[Number]:
        _, _, vx, vy = state
        if law == "fading":
            drag = log_retain * library.exp(log_retain * t)
        else:
            drag = -coefficient * library.sqrt(vx * vx + vy * vy)
        return [vx, vy, drag * vx, gravity + drag * vy]

    return slope


def truth(law: str) -> Values:
    with mpmath.workdps(40):
        state = mpmath.odefun(equation(law, mpmath, mpmath.mpf), 0, list(map(mpmath.mpf, START)))
        return np.array([[float(value) for value in state(mpmath.mpf(t))] for t in TIMES])


def with_heyoka(law: str, kind: type, tolerance: float = 0) -> Contender:
    """Compiling the integrator is not timed. A tolerance of 0 means the type's epsilon."""
    variables = heyoka.make_vars("x", "y", "vx", "vy")
    slope = equation(law, heyoka, lambda value: heyoka.expression(kind(value)))
    start, times = np.array(START).astype(kind), TIMES.astype(kind)
    system = list(zip(variables, slope(heyoka.time, variables)))
    integrator = heyoka.taylor_adaptive(system, start, fp_type=kind, tol=kind(tolerance))

    def work() -> NDArray[np.generic]:
        integrator.time = times[0]
        integrator.state[:] = start
        return integrator.propagate_grid(times)[-1]

    return in_process(work)


def with_scipy(law: str) -> Contender:
    slope = equation(law, math, float)
    tightest = {"rtol": 100 * np.finfo(float).eps, "atol": 1e-16}
    return in_process(
        lambda: solve_ivp(slope, (0, TIMES[-1]), START, "DOP853", TIMES, **tightest).y.T
    )


def report(build: Path) -> str:
    sections = ["## Trajectories"]
    for law in LAWS:
        exact = truth(law)
        results = race(
            {
                "truearc": compiled(build / "truearc", law),
                "heyoka, double": with_heyoka(law, float),
                "heyoka, long double": with_heyoka(law, np.longdouble),
                "heyoka, real128, tolerance 1e-24": with_heyoka(law, heyoka.real128, 1e-24),
                "SciPy DOP853, tightest": with_scipy(law),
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
        header = [f"`{law}`", "Microseconds", "÷ truearc", f"Misrounded of {exact.size:,}"]
        sections.append(table(header, rows))
    return "\n\n".join(sections)
