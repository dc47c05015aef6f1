"""Prints the licences of the crates in a binding. Usage: notices.py PACKAGE [TARGET]"""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], encoding="utf-8")


def main(package: str, target: str = "all") -> None:
    edges = ["--edges", "normal,no-proc-macro", "--prefix", "none"]
    tree = cargo("tree", "--package", package, "--target", target, *edges)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    holders: dict[str, list[str]] = defaultdict(list)
    for crate in json.loads(cargo("metadata", "--format-version", "1"))["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked:
            files = sorted(Path(crate["manifest_path"]).parent.glob("LICEN[SC]E*"))
            texts = [file.read_text("utf-8").strip() for file in files if file.is_file()]
            # Where there is a choice, the MIT licence is the one taken.
            mit = [text for text in texts if "Permission is hereby granted" in text]
            is_choice = " AND " not in crate["license"]
            for text in (is_choice and mit) or texts or [f"Licensed under {crate['license']}."]:
                holders[text].append(f"{crate['name']} {crate['version']}")
    sections = (f"== {', '.join(crates)}\n\n{text}\n\n" for text, crates in holders.items())
    sys.stdout.buffer.write("".join(sections).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
