"""Each job in the wheel and in the npm package by turns. The fastest pass counts, and the two must
give the same bits."""

import functools
import json
import subprocess
import sys
import timeit
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import truearc

ROUNDS = 3
ARGUMENTS = 200_000
FUNCTIONS = ["ei", "e1", "ei_scaled", "e1_scaled", "ein", "phi1", "phi2"]

Job = tuple[str, str | list[float]]


def native(name: str, given: str | list[float]) -> tuple[float, NDArray[np.float64]]:
    if isinstance(given, str):
        work = functools.partial(lambda text: truearc.Scenario.from_toml(text).samples(), given)
    else:
        work = functools.partial(getattr(truearc, name), np.array(given))
    passes = 200 if isinstance(given, str) else 10
    return min(timeit.repeat(work, number=1, repeat=passes)), work().ravel()


def in_node(package: str, job: Job) -> tuple[float, NDArray[np.float64]]:
    command = ["node", str(Path(__file__).with_name("worker.mjs")), package]
    numbers = np.frombuffer(subprocess.check_output(command, input=json.dumps(job).encode()))
    return float(numbers[0]), numbers[1:]


def main(package: str) -> None:
    scenarios = ["linear", "fading", "shell", "ball-in-room"]
    jobs: list[Job] = [
        (name, truearc.Scenario.from_catalogue(name).replace(duration=10, hz=60).to_toml())
        for name in scenarios
    ]
    arguments = np.random.default_rng(1).uniform(-40, 40, ARGUMENTS).tolist()
    jobs += [(name, arguments) for name in FUNCTIONS]
    print("| Work | Native | WebAssembly | Ratio |\n|---|--:|--:|--:|")
    for name, given in jobs:
        turns = [(native(name, given), in_node(package, (name, given))) for _ in range(ROUNDS)]
        (_, expected), (_, got) = turns[0]
        if expected.tobytes() != got.tobytes():
            sys.exit(f"`{name}` differs under WebAssembly")
        ours, theirs = (min(turn[side][0] for turn in turns) for side in (0, 1))
        scale, unit, what = (
            (1e6, "µs", "601 samples") if name in scenarios else (1e9 / ARGUMENTS, "ns", "a value")
        )
        times = f"{ours * scale:.0f} {unit} | {theirs * scale:.0f} {unit}"
        print(f"| `{name}`, {what} | {times} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main(sys.argv[1])
