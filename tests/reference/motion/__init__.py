"""The solver of flight/ and motion/: every drag law, with frictionless walls and timed inputs.

Between events, a flight is a closed form, or a Taylor series under quadratic drag. An event is a
root of a function of that flight.

It assumes that walls which hold the body at once are perpendicular, that only an input lifts the
body off a wall, and that drag is the same on each axis if the body rests on a slanted wall.
"""

from .solver import FLIGHT_KEYS, KEYS, solve, solve_flight

__all__ = ["FLIGHT_KEYS", "KEYS", "solve", "solve_flight"]
