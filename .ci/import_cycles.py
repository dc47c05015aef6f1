"""Fails if any of the workspace's Rust files import each other in a circle.

A file imports the file of the deepest module that one of its paths names. So a name that is taken
from a parent's re-export is an import of the parent.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Module = tuple[str, ...]

ROOT = Path(__file__).resolve().parent.parent
COMMENTS_AND_STRINGS = re.compile(r"""//.*|'"'|"(?:\\.|\\\n|[^"\\])*\"""")
# Inline tests come last in a file, and may use anything.
TESTS = re.compile(r"#\[cfg\((all\()?test\b[^\]]*\]\s*mod \w+ \{.*", re.DOTALL)
USE = re.compile(r"\buse ([^;<]+);")
PATH = re.compile(r"(?<![\w:])\w+(?:::\w+)+")


def modules(source: Path) -> dict[Module, Path]:
    found = {}
    for file in source.rglob("*.rs"):
        parts = file.relative_to(source).with_suffix("").parts
        found[parts[:-1] if parts[-1] in ("mod", "lib") else parts] = file
    return found


def flattened(tree: str) -> Iterator[Module]:
    """Each path of a tree such as `a::{b, c::{d, e}}`."""
    prefixes: list[Module] = [()]
    path: Module = ()
    for token in re.findall(r"\w+|[{},]", tree + ","):
        if token == "{":
            prefixes.append(prefixes[-1] + path)
        elif token not in "},":
            path += (token,)
            continue
        elif path:
            yield prefixes[-1] + path
        if token == "}":
            prefixes.pop()
        path = ()


def named_module(path: Module, own: Module, known: dict[Module, Path]) -> Module:
    """The deepest module on a path that is written in `own`."""
    module = own
    for part in path:
        if part == "crate":
            module = ()
        elif part == "super":
            module = module[:-1]
        elif (*module, part) in known:
            module = (*module, part)
        elif part != "self":
            break
    return module


def imports(source: Path) -> dict[Path, set[Path]]:
    known = modules(source)
    graph = {}
    for own, file in known.items():
        code = TESTS.sub("", COMMENTS_AND_STRINGS.sub("", file.read_text(encoding="utf-8")))
        code = re.sub(r"pub\(in [\w:]+\)", "", code)
        trees = USE.findall(code) + PATH.findall(USE.sub("", code))
        paths = (path for tree in trees for path in flattened(tree))
        graph[file] = {known[named_module(path, own, known)] for path in paths} - {file}
    return graph


def circles(graph: dict[Path, set[Path]]) -> Iterator[list[Path]]:
    """Finds one circle after another, and cuts each."""
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            circle = error.args[1][::-1]
            graph[circle[-2]].remove(circle[-1])
            yield circle


def main() -> int:
    sources = [ROOT / "src", *sorted(ROOT.glob("crates/*/src"))]
    found = [circle for source in sources for circle in circles(imports(source))]
    for circle in found:
        print(" -> ".join(str(file.relative_to(ROOT)) for file in circle))
    print(f"{len(found)} circles of imports")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
