"""Compares computed files with the stored ones, and replaces them."""

import os
from collections.abc import Mapping
from itertools import zip_longest
from pathlib import Path

# The text of each file, or None for one that should not exist.
Files = Mapping[Path, str | None]


def difference(path: Path, text: str | None) -> str | None:
    """How the stored file first differs, or None if it is the same byte for byte."""
    if not path.exists():
        return None if text is None else "it is missing"
    if text is None:
        return "it should not exist"
    stored = path.read_bytes().decode(errors="replace")
    pairs = zip_longest(stored.splitlines(True), text.splitlines(True), fillvalue="")
    for number, (old, new) in enumerate(pairs, start=1):
        if old != new:
            return f"line {number}\n  stored:   {old!r}\n  computed: {new!r}"
    return None


def write(files: Files) -> None:
    """Writes each file in full beside its place, and only then renames them all."""
    drafts: dict[Path, Path] = {}
    try:
        for path, text in files.items():
            if text is not None:
                drafts[path] = path.with_name(f".{path.name}.{os.getpid()}.tmp")
                with drafts[path].open("wb") as file:
                    file.write(text.encode())
                    file.flush()
                    os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
    for path in files.keys() - drafts.keys():
        path.unlink(missing_ok=True)
