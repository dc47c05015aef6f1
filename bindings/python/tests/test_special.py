import csv
import math

import numpy as np
import pytest

import truearc


def test_the_reference_values_are_reproduced(root):
    with (root / "tests/data/special.csv").open() as file:
        rows = list(csv.reader(file))[1:]
    with (root / "tests/data/ei.csv").open() as file:
        rows += [["ei", *row] for row in list(csv.reader(file))[1:]]
    names = {row[0] for row in rows}
    assert len(names) == 7
    for name in names:
        x, expected = np.array([row[1:] for row in rows if row[0] == name], float).T
        function = getattr(truearc, name.replace("-", "_"))
        np.testing.assert_array_equal(function(x), expected)
        np.testing.assert_array_equal([function(one) for one in x], expected)


def test_an_array_keeps_its_shape_and_is_not_changed():
    x = np.arange(1.0, 7.0).reshape(2, 3)
    assert truearc.ei(x.T)[2, 1] == truearc.ei(6)
    assert x[1, 2] == 6
    assert type(truearc.ei(1)) is float
    assert truearc.ei([]).shape == (0,)
    assert truearc.ei(0) == -math.inf


@pytest.mark.parametrize("x", [None, "1", 1j, [1, None]])
def test_what_is_no_real_number_is_refused(x):
    with pytest.raises(TypeError):
        truearc.ei(x)
