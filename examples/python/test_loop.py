"""Tests a Python game loop against a golden file, with nothing but the standard library.

Usage: python3 test_loop.py GOLDEN.json, for a `linear` drag with one `retain`, such as
`truearc init` writes.
"""

import json
import math
import sys
from pathlib import Path
from typing import Callable

Step = Callable[[float, float, float, float, float], tuple[float, float]]


def per_second(p: float, v: float, gravity: float, retain: float, dt: float) -> tuple[float, float]:
    """One axis of the loop under test."""
    v = v * retain**dt + gravity * dt
    return p + v * dt, v


def per_frame(p: float, v: float, gravity: float, retain: float, dt: float) -> tuple[float, float]:
    """The same with a bug: a factor that was tuned at 30 frames a second."""
    v = v * retain ** (1 / 30) + gravity * dt
    return p + v * dt, v


def largest_error(path: Path, step: Step) -> float:
    golden = json.loads(path.read_text(encoding="utf-8"))
    scenario = golden["scenario"]
    retain, dt = scenario["drag"]["retain"], 1 / scenario["hz"]
    axes = list(zip(scenario["position"], scenario["velocity"]))
    worst = 0.0
    for _t, *exact in golden["samples"][1:]:
        axes = [step(p, v, g, retain, dt) for (p, v), g in zip(axes, scenario["gravity"])]
        error = math.dist([p for p, _ in axes], exact[: len(axes)])
        assert math.isfinite(error), "the loop gave a value that is not finite"
        worst = max(worst, error)
    return worst


def main() -> None:
    path, tolerance = Path(sys.argv[1]), 0.5
    good, bad = largest_error(path, per_second), largest_error(path, per_frame)
    print(f"largest error: {good:.3f} with damping per second, {bad:.3f} per frame")
    assert good < tolerance, "the loop strays from the exact path"
    assert bad > tolerance, "the test would not catch per-frame damping"


if __name__ == "__main__":
    main()
