"""Newton's law with constraints, solved for their Lagrange multipliers. The mass is 1."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..vectors import ORIGIN, ZERO, Field, Scalar, add, dot, scale, subtract
from .series import value

# Rows are made of unit vectors, so a pivot is of order 1, or else noise far below this.
SINGULAR_PIVOT = 1e-20


@dataclass(frozen=True)
class Constraint:
    """linear·a + angular·α + offset = 0, for the acceleration a and the angular acceleration α.

    To keep it so, its multiplier m adds m `force` to a, and m `torque` to α.
    """

    linear: Field
    force: Field
    angular: Field = ORIGIN
    torque: Field = ORIGIN
    offset: Scalar = ZERO


@dataclass(frozen=True)
class Rates:
    acceleration: Field
    angular_acceleration: Field
    guards: list[Scalar]


# From the multipliers of some constraints to a guard, which is negative if they cannot be supplied.
Limit = Callable[[Field], Scalar]


@dataclass
class Equations:
    # Without the forces of the constraints.
    acceleration: Field = ORIGIN
    angular_acceleration: Field = ORIGIN
    guards: list[Scalar] = field(default_factory=list)
    constraints: list[Constraint] = field(default_factory=list)
    limits: list[tuple[slice, Limit]] = field(default_factory=list)

    def accelerate(self, by: Field) -> None:
        self.acceleration = add(self.acceleration, by)

    def constrain(self, constraints: list[Constraint], *limits: Limit) -> None:
        first = len(self.constraints)
        self.constraints += constraints
        self.limits += [(slice(first, len(self.constraints)), limit) for limit in limits]

    def solve(self) -> Rates | None:
        """None if the constraints depend on each other."""
        a, alpha = self.acceleration, self.angular_acceleration
        rows: list[Field] = [
            [dot(row.linear, it.force) + dot(row.angular, it.torque) for it in self.constraints]
            + [-(dot(row.linear, a) + dot(row.angular, alpha) + row.offset)]
            for row in self.constraints
        ]
        multipliers = _gauss_jordan(rows)
        if multipliers is None:
            return None
        for multiplier, constraint in zip(multipliers, self.constraints):
            a = add(a, scale(constraint.force, multiplier))
            alpha = add(alpha, scale(constraint.torque, multiplier))
        limits = [limit(multipliers[own]) for own, limit in self.limits]
        return Rates(a, alpha, self.guards + limits)


def _gauss_jordan(rows: list[Field]) -> Field | None:
    """Solves an augmented matrix, with partial pivoting. None if it is singular."""
    for j in range(len(rows)):
        size, best = max((abs(value(rows[i][j])), i) for i in range(j, len(rows)))
        if size < SINGULAR_PIVOT:
            return None
        rows[j], rows[best] = rows[best], rows[j]
        pivot = [x / rows[j][j] for x in rows[j]]
        rows = [pivot if i == j else subtract(r, scale(pivot, r[j])) for i, r in enumerate(rows)]
    return [row[-1] for row in rows]
