"""A small game loop with a fault, which can be played, logged and mended."""

import math
import re
from dataclasses import dataclass, replace
from textwrap import dedent
from types import SimpleNamespace
from typing import Any

Path = list[tuple[float, ...]]
"""The time and the position at each frame."""


def vec(x: float = 0, y: float = 0, z: float = 0) -> SimpleNamespace:
    return SimpleNamespace(x=x, y=y, z=z)


@dataclass(frozen=True)
class Game:
    """`frame` is Python, and runs once a frame.

    The fix's lines that start with PATTERN take the place of a line that ends in `#! PATTERN`, and
    the rest that of the line that ends in `#!`. A line that gets none stays. One that ends in
    `#-` goes.
    """

    name: str
    cause: str
    frame: str
    start: str = ""
    axes: str = "xy"
    seconds: float = 3
    rates: tuple[int, int] = (60, 144)
    tuned_hz: int = 60
    keeps_feel: bool = True
    """False if no sound loop moves as this one does at any rate."""
    keeps_bias: bool = False
    """True if a frame is so long that the mended loop's truncation error is still felt."""
    scenario: str = ""
    """With one, the fix is that of `check`, at the first rate."""

    def play(self, hz: int) -> Path:
        now, dt = 0.0, 1 / hz
        state: dict[str, Any] = {
            "math": math,
            "vec": vec,
            "dt": dt,
            **{name: vec() if len(self.axes) > 1 else 0.0 for name in "pv"},
            "x": 0.0,
            "y": 0.0,
            "sprite": SimpleNamespace(position=vec()),
            "held": lambda start, end: start <= now < end,
            "pressed": lambda *times: any(time <= now < time + dt for time in times),
        }
        exec(dedent(self.start), state)  # noqa: S102
        frame = compile(dedent(self.frame), self.name, "exec")
        path = []
        for count in range(round(self.seconds * hz) + 1):
            if len(self.axes) > 1:
                position = vars(state["p"])
            else:
                # On one axis a fix may call the position `p`, or by the axis.
                position = {self.axes: state["p"] + state[self.axes]}
            path.append((count / hz, *(position[axis] for axis in self.axes)))
            now = count / hz + 1e-9
            exec(frame, state)  # noqa: S102
        return path

    def log(self, hz: int) -> str:
        rows = [",".join(f"{value:.6f}" for value in row) for row in self.play(hz)]
        return "\n".join([",".join("t" + self.axes), *rows, ""])

    def mended(self, fix: str) -> "Game":
        code = [line for line in fix.splitlines() if not line.startswith("#")]
        frame = dedent(self.frame).splitlines()
        patterns = [line.partition("#!")[2].strip() for line in frame]
        rest = [it for it in code if not any(re.match(own, it) for own in patterns if own)]
        assert not rest or any(it.endswith("#!") for it in frame), f"no place for {rest}"
        lines = []
        for line, pattern in zip(frame, patterns, strict=True):
            own = [it for it in code if pattern and re.match(pattern, it)]
            indent = line.removesuffix(line.lstrip())
            if not line.endswith("#-"):
                lines += [indent + it for it in (rest if line.endswith("#!") else own)] or [line]
        return replace(self, frame="\n".join(lines))
