"""Prints the licences of the crates in a binding. Usage: notices.py PACKAGE [TARGET]

It fails if the text of one cannot be found.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

Crate = dict[str, Any]

# Words from the terms of each licence, which a mere mention of it lacks. Of a choice, the first
# here is taken.
TERMS = {
    "MIT": "The above copyright notice and this permission notice",
    "Apache-2.0": "TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION",
    "BSD-2-Clause": "Redistributions in binary form must reproduce",
    "BSD-3-Clause": "may be used to endorse or promote products",
    "Unicode-3.0": "UNICODE LICENSE V3",
    "Zlib": "Altered source versions must be plainly marked",
}

# These crates name a licence and ship no text of it, so they get the standard one in `licences/`.
HOLDERS = {
    "dashu-base": "2022 Jacob Zhong",
    "dashu-float": "2022 Jacob Zhong",
    "dashu-int": "2022 Jacob Zhong",
    "include_dir": "Michael Bryan",
    "plotters": "2019 Hao Hou",
    "plotters-backend": "2019 Hao Hou",
    "plotters-svg": "2019 Hao Hou",
    "pulp-wasm-simd-flag": "2021 sarah",
    "quadrature": "Jacob Finkelman, after code by John D. Cook",
}


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], encoding="utf-8")


def read(folder: Path, pattern: str) -> list[str]:
    """The files under a folder whose whole path in it matches, in any letter case."""
    return [
        file.read_text("utf-8").strip()
        for file in sorted(folder.rglob("*"))
        if re.fullmatch(pattern, file.relative_to(folder).as_posix(), re.IGNORECASE)
        and file.is_file()
    ]


def texts_of(crate: Crate) -> list[str]:
    """A text for each licence that the crate demands, and then its notices."""
    name, folder = crate["name"], Path(crate["manifest_path"]).parent
    offered = read(folder, r"licen[sc]e[^/]*|authors")
    if name in HOLDERS:
        standard = read(Path(__file__).with_name("licences"), r".*\.txt")
        offered += [text.format(holders=HOLDERS[name]) for text in standard]
    texts = []
    for choice in (crate["license"] or "a licence with no name").split(" AND "):
        wanted = [TERMS[it] for it in TERMS if it in re.findall(r"[\w.-]+", choice)]
        found = [text for terms in wanted for text in offered if terms in " ".join(text.split())]
        if not found:
            sys.exit(f"error: no text of {choice} for the crate {name}; see bindings/notices.py")
        texts.append(found[0])
    return texts + read(folder, r"notice[^/]*|copyright|src/.*/license-unicode")


def main(package: str, target: str = "all") -> None:
    edges = ["--edges", "normal,no-proc-macro", "--prefix", "none"]
    tree = cargo("tree", "--package", package, "--target", target, *edges)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    users: dict[str, list[str]] = defaultdict(list)
    for crate in json.loads(cargo("metadata", "--format-version", "1"))["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked:
            for text in dict.fromkeys(texts_of(crate)):
                users[text].append(f"{crate['name']} {crate['version']}")
    sections = (f"== {', '.join(crates)}\n\n{text}\n\n" for text, crates in users.items())
    sys.stdout.buffer.write("".join(sections).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
