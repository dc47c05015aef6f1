"""The exact motion of a body under gravity and drag: an oracle for game loops and engines.

>>> import truearc
>>> drop = truearc.Scenario(position=[20], velocity=[0], gravity=[-10], duration=2, hz=60)
>>> drop.state_at(1).position
array([15.])
"""

from ._commands import aim, check, compare, convert, diff, identify, simulate
from ._errors import AccuracyError, NoSolutionError, TruearcError
from ._plot import Plot
from ._probe import assert_probe, probe
from ._results import Result
from ._scenario import BodyState, Scenario, State, catalogue
from ._special import e1, e1_scaled, ei, ei_scaled, ein, phi1, phi2
from ._steps import assert_follows, assert_frame_rate_independent, assert_order, check_step
from ._suite import suite

__all__ = [
    "AccuracyError",
    "BodyState",
    "NoSolutionError",
    "Plot",
    "Result",
    "Scenario",
    "State",
    "TruearcError",
    "aim",
    "assert_follows",
    "assert_frame_rate_independent",
    "assert_order",
    "assert_probe",
    "catalogue",
    "check",
    "check_step",
    "compare",
    "convert",
    "diff",
    "e1",
    "e1_scaled",
    "ei",
    "ei_scaled",
    "ein",
    "identify",
    "phi1",
    "phi2",
    "probe",
    "simulate",
    "suite",
]

# A traceback names these as users import them.
AccuracyError.__module__ = NoSolutionError.__module__ = TruearcError.__module__ = __name__
