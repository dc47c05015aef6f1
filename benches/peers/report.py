"""Prints the machine, the peers' versions and the tables. `run` builds what this needs."""

import argparse
import os
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

import ei
import trajectories

PARTS = {"ei": ei.report, "trajectories": trajectories.report}


def machine(build: Path) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    rust = subprocess.check_output(["rustc", "--version"], text=True).split()[1]
    compiled_peers = subprocess.check_output([build / "ei_peers", "versions"], text=True)
    return (
        f"{model[1] if model else os.uname().machine}, one of {os.cpu_count()} cores. Rust {rust}; "
        f"{compiled_peers}; heyoka {version('heyoka')}; SciPy {version('scipy')}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with the compiled contenders")
    parser.add_argument("part", nargs="?", choices=PARTS, help="default: both")
    options = parser.parse_args()

    # One core for everyone, child processes included.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(machine(options.build), flush=True)
    for name, report in PARTS.items():
        if options.part in (None, name):
            print(f"\n{report(options.build)}", flush=True)


if __name__ == "__main__":
    main()
