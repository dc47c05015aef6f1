"""Playing one's own game at several frame rates.

`new_game()` makes a fresh game for each run, as a function `update(dt, keys)`. That gets one frame's
length and the set of keys that are down, and returns what to follow: a dict, a tuple, a number, or an
object with such fields.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, SupportsFloat, TypeAlias, cast

from . import _native
from ._requests import request_of
from ._results import response_of, result_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._generated.requests import ProbeRequest
    from ._result_types import Probed

Update: TypeAlias = Callable[[float, frozenset[str]], object]


def probe(
    new_game: Callable[[], Update], presses: Iterable[str] = (), /, **options: Unpack[ProbeRequest]
) -> Probed:
    """Says whether a game depends on the frame rate, and why. A press is as in `right@0.25-1.5`."""

    def play(frames: str) -> str:
        update = new_game()
        lines = (line.split() for line in frames.splitlines())
        return "".join(_printed(update(float(dt), frozenset(keys))) for dt, *keys in lines)

    request = request_of({"keys": presses, "language": "python", **options})
    return cast("Probed", result_of(response_of(_native.probe(request, play))))


def assert_probe(
    new_game: Callable[[], Update], presses: Iterable[str] = (), /, **options: Unpack[ProbeRequest]
) -> None:
    """Asserts that a game does not depend on the frame rate."""
    __tracebackhide__ = True
    result = probe(new_game, presses, **options)
    if not result:
        raise AssertionError(result.text)


def _printed(state: object) -> str:
    if state is None:
        raise TypeError("`update(dt, keys)` must return the numbers to follow")
    return json.dumps(state, default=_plain) + "\n"


def _plain(value: object) -> object:
    """A vector as a list, a NumPy number as a float, and any other object as its fields."""
    if isinstance(value, Iterable):
        return list(value)
    return float(value) if isinstance(value, SupportsFloat) else getattr(value, "__dict__", None)
