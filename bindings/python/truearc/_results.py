"""A response as plain Python."""

from __future__ import annotations

import html
import json
from typing import TYPE_CHECKING, Any

from ._generated import NUMBER_FIELDS
from ._plot import Plot, plot_of

if TYPE_CHECKING:
    from ._generated.responses import Chart


class Record(dict[str, Any]):
    """A dict whose keys are attributes too."""

    # A type checker reads the generated fields instead, and so finds a misspelt one.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            try:
                return self[name]
            except KeyError:
                raise AttributeError(f"no field `{name}`; there are {', '.join(self)}") from None


class Result(Record):
    """The fields of a command's `--json`. `str` gives its text.

    One that has `passed` is true only if it passed, so `assert truearc.check(...)` is a test.
    """

    text: str
    """What the command prints without `--json`."""
    notes: list[str]
    """Its remarks, such as how it read a log."""
    charts: list[Chart]
    """The data of its plots, with `charts=True`."""
    document: str | None
    """The text of the file that `document=True` asks for."""

    def __bool__(self) -> bool:
        return bool(self.get("passed", True))

    def __str__(self) -> str:
        return self.text

    def plot(self) -> Plot:
        """Draws the `charts`."""
        if not self.charts:
            raise ValueError("this result has no charts; pass `charts=True` to get them")
        return plot_of(self.charts)

    def _repr_html_(self) -> str:
        """A notebook shows the text, and any charts."""
        return f"<pre>{html.escape(self.text)}</pre>{self.plot().svg if self.charts else ''}"


def response_of(text: str) -> Record:
    """A response, from its JSON."""
    is_finite = not any(word in text for word in ('inf"', 'nan"'))
    return Record(json.loads(text, object_hook=Record if is_finite else _with_floats))


def result_of(response: Record) -> Result:
    """A response's result. A shortfall becomes a note."""
    result, shortfall = Result(response["result"]), response["shortfall"]
    result.text = response["text"].rstrip()
    result.notes = response["notes"] + ([shortfall["message"]] if shortfall else [])
    result.charts, result.document = response["charts"], response["document"]
    return result


def _with_floats(fields: dict[str, Any]) -> Record:
    """JSON has to spell a number that is not finite as a string."""
    return Record({key: _floats(it) if key in NUMBER_FIELDS else it for key, it in fields.items()})


def _floats(value: object) -> object:
    if isinstance(value, list):
        return [_floats(it) for it in value]
    return float(value) if isinstance(value, str) else value
