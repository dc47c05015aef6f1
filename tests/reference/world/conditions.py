"""The conditions `when` and `slower_than` of inputs and controls."""

from collections.abc import Callable

from ..errors import Unsupported
from ..scenario import Action


def thresholds(action: Action) -> set[float]:
    """The velocities along gravity at which the action may start or stop applying."""
    speeds = {0.0} if action.when else set()
    if action.slower_than is not None:
        speeds |= {action.slower_than, -action.slower_than}
    return speeds


def applies(action: Action, grounded: bool, side_of: Callable[[float], int]) -> bool:
    """`side_of(c)` is the sign of the velocity along gravity, minus c."""

    def holds(condition: str) -> bool:
        match condition:
            case "grounded":
                return grounded
            case "airborne":
                return not grounded
            case "rising":
                return not grounded and side_of(0) < 0
            case "falling":
                return not grounded and side_of(0) > 0
        raise Unsupported(f"there is no condition `{condition}`")

    limit = action.slower_than
    is_slow = limit is None or (not grounded and side_of(limit) < 0 < side_of(-limit))
    return is_slow and all(map(holds, action.when))
