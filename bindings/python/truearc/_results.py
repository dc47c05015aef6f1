"""A command's JSON as plain Python."""

import json
from typing import Any

_NOT_FINITE = ("inf", "-inf", "nan")


class Record(dict[str, Any]):
    """A dict whose keys are attributes too."""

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

    def __bool__(self) -> bool:
        return bool(self.get("passed", True))

    def __str__(self) -> str:
        return self.text


def output_of(text: str) -> Record:
    """All that the library produced, from its JSON."""
    return Record(json.loads(text, object_hook=_record))


def result_of(whole: Record) -> Result:
    result = Result(whole.json)
    result.text = whole.text.rstrip()
    result.notes = whole.notes + ([whole.error] if whole.get("error") else [])
    return result


def _record(fields: dict[str, Any]) -> Record:
    """JSON has to spell a number that is not finite as a string."""
    return Record({key: float(it) if it in _NOT_FINITE else it for key, it in fields.items()})
