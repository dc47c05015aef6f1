"""Compiles the catalogue's golden files in each language, and compares every bit with their JSON.

Usage: python3 -m tests.sources TRUEARC
"""

import itertools
import json
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
AWKWARD_NAME = '1 "é*\\??-😀'
AWKWARD = r"""
description = "*/ \" \\ ??/ \n#error \u2028 \\u0022 {x} é1 😀 \t7"
tags = ["\"); exit(1); (\""]
duration = 1
hz = 4

[[body]]
name = "int main"
position = [5e-324, -0.0]
velocity = [1e100, 0.1]
"""


def numbers(values):
    """Zero is left out, since C pads its arrays with it."""
    bits = [struct.pack(">d", value).hex() for value in values]
    return [it for it in bits if int(it, 16)]


def text(value):
    return [value.encode().hex()] if value else []


def leaves(value):
    if isinstance(value, dict):
        return [leaf for it in value.values() for leaf in leaves(it)]
    if isinstance(value, list) and not all(isinstance(it, float) for it in value):
        return [len(value), *(leaf for it in value for leaf in leaves(it))]
    return value if isinstance(value, list) else [value]


def state(fields):
    keys = ("position", "velocity", "spin", "orientation")
    return numbers(leaves({key: fields[key] for key in keys if key in fields}))


def expected(path):
    golden = json.loads(path.read_text(encoding="utf-8"))
    keys = leaves(golden["scenario"])
    lines = text(path.stem) + [it.encode().hex() for it in keys if isinstance(it, str)]
    lines += numbers(it for it in keys if not isinstance(it, str))
    lines += [it.encode().hex() for it in golden["columns"]]
    lines += numbers(value for row in golden["samples"] for value in row)
    for event in golden["events"]:
        lines += text(event["kind"]) + numbers([event["t"]])
        lines.append(" ".join(str(event.get(key, -1)) for key in ("wall", "obstacle", "link")))
        lines += text(event.get("body")) + state(event)
        lines += text(event.get("other")) + state(event.get("other_state", {}))
    return lines


def main(truearc, folder):
    def run(*command):
        return subprocess.check_output(command, cwd=folder, text=True).splitlines()

    shutil.copytree(HERE.parent.parent / "data/scenarios", folder / "scenarios")
    (folder / f"scenarios/{AWKWARD_NAME}.toml").write_text(AWKWARD, encoding="utf-8")
    run(truearc, "golden", ".", "--language", "c,csharp")
    stored = sorted(folder.glob("golden/*.json"))
    wanted = [line for path in stored for line in expected(path)]
    headers = [path.with_suffix(".h").read_text() for path in stored]
    names = [re.search(r"truearc_golden golden_(\w+)", it)[1] for it in headers]
    listed = ", ".join(f"&golden_{name}" for name in names)
    # Each is there twice, as it may be in a real test.
    everything = "".join(headers * 2) + f"static const truearc_golden *ALL[] = {{{listed}}};\n"
    (folder / "all.h").write_text(everything)

    strict = ["-Wall", "-Wextra", "-Werror", "-pedantic", "-trigraphs", "-I.", HERE / "check.c"]
    run("gcc", "-std=c99", *strict, "-o", "c", "-lm")
    run("g++", "-std=c++11", "-xc++", *strict, "-o", "cpp")
    for index, path in enumerate(stored):
        path.with_suffix(".cs").rename(folder / f"{index}.cs")
    run("mcs", "-warnaserror", "-out:check.exe", HERE / "Check.cs", *folder.glob("*.cs"))
    programs = {"C": ["./c"], "C++": ["./cpp"], "C#": ["mono", "check.exe", *names]}
    for language, command in programs.items():
        pairs = enumerate(itertools.zip_longest(run(*command), wanted))
        wrong = [(at, *pair) for at, pair in pairs if pair[0] != pair[1]]
        assert not wrong, f"{language}: {len(wrong)} differ, first {wrong[:5]}"
        print(f"{language}: {len(wanted)} values of {len(stored)} scenarios are as in the JSON")


with tempfile.TemporaryDirectory() as scratch:
    main(Path(sys.argv[1]).resolve(), Path(scratch))
