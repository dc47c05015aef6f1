"""Numbers as the library takes them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def floats(values: ArrayLike) -> Floats:
    """Refuses `None`, text and complex numbers, which NumPy would turn into floats."""
    return np.asarray(values).astype(np.float64, casting="same_kind", copy=False)
