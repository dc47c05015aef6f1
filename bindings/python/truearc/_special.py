"""Special functions, correctly rounded, on a number or on each element of an array."""

from typing import overload

from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, floats


class SpecialFunction:
    def __init__(self, name: str, definition: str) -> None:
        self._name = name
        self.__name__ = name.replace("-", "_")
        self.__doc__ = f"{definition}, correctly rounded, of a number or an array."

    @overload
    def __call__(self, x: float) -> float: ...
    @overload
    def __call__(self, x: ArrayLike) -> Floats: ...
    def __call__(self, x: ArrayLike) -> float | Floats:
        arguments = floats(x)
        values = _native.special(self._name, arguments.ravel())
        return values.reshape(arguments.shape) if arguments.ndim else float(values[0])

    def __repr__(self) -> str:
        return f"<function truearc.{self.__name__}>"


ei = SpecialFunction("ei", "The exponential integral Ei(x)")
e1 = SpecialFunction("e1", "The exponential integral E1(x)")
ei_scaled = SpecialFunction("ei-scaled", "e^-x Ei(x)")
e1_scaled = SpecialFunction("e1-scaled", "e^x E1(x)")
ein = SpecialFunction("ein", "The integral of (1 - e^-t) / t from 0 to x")
phi1 = SpecialFunction("phi1", "(e^x - 1) / x")
phi2 = SpecialFunction("phi2", "(e^x - 1 - x) / x^2")
