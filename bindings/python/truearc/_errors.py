"""One exception for each exit status of the command."""

import json
from collections.abc import Mapping
from typing import Any


class TruearcError(ValueError):
    """A refusal, with the message that the `truearc` command gives."""

    line: int | None = None
    """The line of a scenario that is at fault, from 1."""


class NoSolutionError(TruearcError):
    """The question has no answer, such as a target that is out of reach."""


class AccuracyError(TruearcError):
    """The promised accuracy cannot be kept."""


def error_of(output: str) -> TruearcError:
    """The exception for a failure that the library gave as JSON."""
    return error_in(json.loads(output))


def error_in(failure: Mapping[str, Any]) -> TruearcError:
    kind = {1: NoSolutionError, 3: AccuracyError}.get(failure["status"], TruearcError)
    error = kind(failure["error"].removeprefix("error: "))
    error.line = failure["line"]
    return error
