"""Keywords as a request to the library."""

import json
import math
from collections.abc import Iterable, Mapping
from typing import SupportsFloat

import numpy as np

from . import _native
from ._results import Record, response_of


def call(operation: str, fields: Mapping[str, object]) -> Record:
    """An operation's whole response."""
    return response_of(_native.call(operation, request_of(fields)))


def request_of(fields: Mapping[str, object]) -> str:
    return json.dumps({"from" if key == "from_" else key: _plain(it) for key, it in fields.items()})


def _plain(value: object) -> object:
    """What JSON cannot hold goes as text, so that the library refuses it under its option's name."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(it) for key, it in value.items()}
    if isinstance(value, Iterable):
        return [_plain(it) for it in value]
    if isinstance(value, SupportsFloat) and math.isfinite(value):
        return float(value)
    return str(value)
