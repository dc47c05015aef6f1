"""The command line of `regenerate`."""

import argparse
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from . import store
from .cases import Case, find_cases
from .errors import Failure


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="regenerate",
        description="Recomputes the reference values. The inputs are the scenario files, and the"
        " times and arguments in the stored tables. Nothing is written unless every case succeeds.",
        epilog="The exit status is 1 if --check finds a difference, and 2 on an error.",
    )
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="ei, special, digits, flight, motion, control, world, or one scenario such as"
        " world/pegs (default: all)",
    )
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    parser.add_argument(
        "--data",
        type=Path,
        default=Path(__file__).parent.parent / "data",
        metavar="FOLDER",
        help="a copy of tests/data to use in its place",
    )
    return parser.parse_args()


def compute(cases: Mapping[str, Case]) -> store.Files:
    files: dict[Path, str | None] = {}
    for name, case in cases.items():
        start = time.monotonic()
        try:
            files |= case()
        except (Failure, OSError) as error:
            raise Failure(f"{name}: {error}") from error
        print(f"{time.monotonic() - start:5.1f} s  {name}", flush=True)
    return files


def main() -> int:
    arguments = parse_arguments()
    files = compute(find_cases(arguments.data, arguments.names))
    changed = {}
    for path, text in files.items():
        if difference := store.difference(path, text):
            print(f"{path} differs: {difference}")
            changed[path] = text
    same = sum(text is not None for path, text in files.items() if path not in changed)
    if arguments.check:
        print(f"Files that match: {same}. Files that differ: {len(changed)}.")
        return 1 if changed else 0
    store.write(changed)
    print(f"Files that match: {same}. Files updated: {len(changed)}.")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError) as failure:
        print(f"error: {failure}", file=sys.stderr)
        sys.exit(2)
