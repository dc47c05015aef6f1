"""How every contender is timed, and how the results are laid out."""

import math
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]

ROUNDS = 5
SECONDS_PER_TURN = 0.05


@dataclass(frozen=True)
class Result:
    """The processor time of the fastest pass over a job, and what it computed."""

    seconds: float
    values: Values

    def misrounded(self, truth: Values) -> int:
        return int(np.count_nonzero(self.values.reshape(truth.shape) != truth))


Contender = Callable[[], Result]


def compiled(program: Path, job: str, arguments: Values | None = None) -> Contender:
    """A program that times itself. It reads raw f64 arguments, repeats the job for one turn, and
    writes the seconds of its fastest pass and then the values, also as raw f64."""
    data = b"" if arguments is None else arguments.tobytes()

    def turn() -> Result:
        run = subprocess.run([program, job], input=data, stdout=subprocess.PIPE, check=True)
        numbers = np.frombuffer(run.stdout)
        return Result(float(numbers[0]), numbers[1:])

    return turn


def in_process(work: Callable[[], NDArray[np.generic]]) -> Contender:
    """A Python call. Rounding its values to f64 is not timed."""

    def turn() -> Result:
        best, deadline = math.inf, time.process_time() + SECONDS_PER_TURN
        while True:
            start = time.process_time()
            values = work()
            end = time.process_time()
            best = min(best, end - start)
            if end > deadline:
                return Result(best, values.astype(np.float64))

    return turn


def race(contenders: dict[str, Contender]) -> dict[str, Result]:
    """Each one's best turn. They alternate, so that a slow spell of the machine hits them all."""
    rounds = [{name: turn() for name, turn in contenders.items()} for _ in range(ROUNDS)]
    return {
        name: min((results[name] for results in rounds), key=lambda result: result.seconds)
        for name in contenders
    }


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    decimals = 2 - math.floor(math.log10(value))
    return f"{round(value, decimals):,.{max(decimals, 0)}f}"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    rule = ["---"] + ["--:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])
