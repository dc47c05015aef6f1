"""Charts as an image."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from . import _native


@dataclass(frozen=True)
class Plot:
    """What `--plot` draws. A notebook shows it."""

    svg: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the SVG file."""
        if Path(path).suffix.lower() != ".svg":
            raise ValueError(f"a plot is SVG, so the name `{os.fspath(path)}` must end in .svg")
        Path(path).write_text(self.svg, "utf-8")

    def _repr_svg_(self) -> str:
        return self.svg


def plot_of(charts: Sequence[object]) -> Plot:
    return Plot(_native.svg(json.dumps(charts)))
