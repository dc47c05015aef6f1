"""The solver of control/ and world/: controls, springs, obstacles, friction and spin.

A *mode* says which surfaces hold the body, whether each sticks or slips, and which controls act.
Its *guards* are functions of time that must not be negative while it lasts. At each instant every
mode is tried, and the first whose guards all start non-negative is taken. The motion in it is a
power series, from Picard's iteration of Newton's law with the contact forces solved for.

It refuses held velocities, the laws `launch` and `brake`, two impacts at one instant, and a point
body exactly on a corner. In 3D it has friction only on planes, and no slip that starts from rest.
"""

from .solver import KEYS, solve

__all__ = ["KEYS", "solve"]
