"""One exception for each exit status of the command."""

import json
from collections.abc import Mapping
from typing import Any


class TruearcError(ValueError):
    """A refusal, whose message names the cause."""

    file: str | None = None
    """The name of the scenario or the log that is at fault."""
    line: int | None = None
    """Its line, from 1."""


class NoSolutionError(TruearcError):
    """The question has no answer, such as a target that is out of reach."""


class AccuracyError(TruearcError):
    """The promised accuracy cannot be kept."""


def error_of(output: str) -> TruearcError:
    """The exception for an error that the library gave as JSON."""
    return error_in(json.loads(output))


def error_in(fields: Mapping[str, Any]) -> TruearcError:
    kind = {1: NoSolutionError, 3: AccuracyError}.get(fields["status"], TruearcError)
    error = kind(fields["message"])
    error.file, error.line = fields["file"], fields["line"]
    return error
