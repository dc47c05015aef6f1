"""Ei in seven ranges: truearc, Boost.Math and MPFR."""

from pathlib import Path

import numpy as np

from timing import Values, compiled, figure, race, table

POINTS = 20_000
ZERO = 0.3725074107813666


def ranges() -> dict[str, Values]:
    random = np.random.default_rng(1)
    return {
        "-1 to 0": random.uniform(-1, 0, POINTS),
        "-1 to -1e-300, logarithmic": -(10 ** random.uniform(-300, 0, POINTS)),
        "-40 to -1": random.uniform(-40, -1, POINTS),
        "-700 to -40": random.uniform(-700, -40, POINTS),
        "0 to 40": random.uniform(0, 40, POINTS),
        "40 to 709": random.uniform(40, 709, POINTS),
        "Within 1e-3 of the zero": random.uniform(ZERO - 1e-3, ZERO + 1e-3, POINTS),
    }


def report(build: Path) -> str:
    programs = {
        "truearc": (build / "truearc", "ei"),
        "truearc, slice": (build / "truearc", "ei-slice"),
        "Boost": (build / "ei_peers", "boost"),
        "Boost, no promotion": (build / "ei_peers", "boost-double"),
        "MPFR": (build / "ei_peers", "mpfr"),
    }
    ours = ["truearc", "truearc, slice"]
    judged = [*ours, "Boost", "Boost, no promotion"]
    times, errors = [], []
    for label, arguments in ranges().items():
        results = race({name: compiled(*job, arguments) for name, job in programs.items()})
        nanoseconds = [figure(result.seconds / POINTS * 1e9) for result in results.values()]
        to_beat = results["Boost, no promotion"].seconds
        ratios = [f"{results[name].seconds / to_beat:.2f}" for name in ours]
        times.append([label, *nanoseconds, *ratios])
        # No result in these ranges is subnormal, so MPFR at 53 bits is the correctly rounded f64.
        truth = results["MPFR"].values
        errors.append([label, *(f"{results[name].misrounded(truth):,}" for name in judged)])
    return "\n\n".join(
        [
            "## Ei",
            "Nanoseconds a value, and truearc's time as a share of Boost's with no promotion:",
            table(["Range", *programs, "Share", "Share, slice"], times),
            f"Misrounded results among {POINTS:,}, judged by MPFR:",
            table(["Range", *judged], errors),
        ]
    )
