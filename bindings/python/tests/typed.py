"""For mypy, which also reports an `ignore` that hides no error."""

import io

import numpy as np

import truearc


def uses_the_generated_types(drop: truearc.Scenario) -> float:
    result = truearc.check(drop, "game.log", time_unit="ms", columns=("t", "x"))
    truearc.compare(drop, hz=np.array([30, 60]), rule=["godot"], float="f32")
    truearc.convert(from_="unity", damping=0.5, hz=50, scenario=drop)
    truearc.check(drop, "game.log", tolerence=1)  # type: ignore[call-arg]
    truearc.identify("game.log", time_unit="hours")  # type: ignore[arg-type]
    print(result.text, result["passed"], result.pased)  # type: ignore[attr-defined]
    truearc.check("drop.toml", io.StringIO(), charts=True).plot().save("drop.svg")
    print(drop.gravity[0] * drop.duration, drop.gravty)  # type: ignore[attr-defined]
    if result.diagnosis:
        return len(result.diagnosis.fix) + result.max_position_error
    return truearc.aim(drop, target=[1]).solutions[0].time + truearc.aim(height=2, time=1).speed
