"""How often `truearc probe` is right, and how long it takes.

Usage: python3 benches/probe.py TRUEARC [--steady] [SET ...]

It probes each game of `tests/data/probe`, and each faulty one again with its bug mended. With
`--steady`, the games are taken to own their clocks. It needs Lua 5.4, Node, and Linux's `/proc`.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

GAMES = Path(__file__).parent.parent / "tests" / "data" / "probe"
SETS = ["first", "second", "third"]


@dataclass
class Timed:
    answer: dict[str, Any]
    seconds: float
    own_cpu_seconds: float


def probe(truearc: Path, folder: Path, flags: list[str], command: list[str]) -> Timed:
    start = time.perf_counter()
    arguments = [str(truearc), "probe", "--json", *flags, "--", *command]
    with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.PIPE) as process:
        assert process.stdout
        answer = json.loads(process.stdout.read())
        # Until it is reaped, its own time stands apart from that of its children.
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        user, system = Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]
    own = (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
    return Timed(answer, time.perf_counter() - start, own)


def outcome(answer: dict[str, Any], causes: list[str] | None) -> str:
    if answer["verdict"] == "inconclusive":
        return "inconclusive"
    if causes is None:
        return "sound and passed" if answer["passed"] else "false alarm"
    if answer["passed"]:
        return "false pass"
    if not (first := answer["diagnosis"]):
        return "not named"
    is_right = all(it["cause"] in causes for it in [first, *first["also"]])
    return "right cause" if is_right else "wrong cause"


def main() -> None:
    truearc, *options = sys.argv[1:]
    prefix = ["env", "HZ={hz}"] if "--steady" in options else []
    times: list[Timed] = []
    for name in [it for it in options if it in SETS] or SETS:
        counts: Counter[str] = Counter()
        for game in json.loads((GAMES / name / "truth.json").read_text()):
            mended = [] if game["sound"] else [(game["fixed"], None)]
            for (program, *words), causes in [(game["command"], game.get("causes")), *mended]:
                command = [*prefix, sys.executable if program == "python3" else program, *words]
                timed = probe(Path(truearc).resolve(), GAMES / name, game["args"], command)
                counts[outcome(timed.answer, causes)] += 1
                times += [] if program == "node" else [timed]
        print(f"{name}: {dict(sorted(counts.items()))}")
    for what, seconds in [
        ("a probe in Python or Lua", [it.seconds for it in times]),
        ("truearc's own CPU time in it", [it.own_cpu_seconds for it in times]),
    ]:
        print(f"{what}: median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
