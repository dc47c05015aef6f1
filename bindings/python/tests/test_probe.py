from dataclasses import dataclass

import numpy as np
import pytest

import truearc


@dataclass
class Player:
    keep: object
    x: float = 0.0
    vx: float = 0.0

    def update(self, dt, keys):
        self.vx = 200.0 if "right" in keys else self.vx * self.keep(dt)
        self.x += self.vx * dt
        return self


def test_a_sound_game_passes():
    truearc.assert_probe(lambda: Player(lambda dt: 0.9 ** (60 * dt)).update, ["right@0.25-1.5"])


def test_a_failure_has_the_cause_and_a_fix_in_python():
    # 60 ln 0.9 = -6.3216
    with pytest.raises(
        AssertionError, match=r"(?s)damping-per-step.*vx \*= math.exp\(-6.322 \* dt"
    ):
        truearc.assert_probe(lambda: Player(lambda dt: 0.9).update, ["right@0.25-1.5"])


@pytest.mark.parametrize(
    ("shape", "name"),
    [
        (lambda x: x, "column 1"),
        (lambda x: (0, np.float32(x)), "column 2"),
        (lambda x: {"ball": {"pos": np.array([x, 0])}}, "ball pos.x"),
    ],
)
def test_any_shape_of_state_is_followed(shape, name):
    def new_game():
        player = Player(lambda dt: 0.9)
        return lambda dt, keys: shape(player.update(dt, keys).x)

    result = truearc.probe(new_game, "right@0.25-1.5", duration=2)
    assert not result
    assert (result.diagnosis.cause, result.diagnosis.quantity) == ("damping-per-step", name)


def test_a_games_own_exception_comes_through():
    with pytest.raises(ZeroDivisionError):
        truearc.probe(lambda: lambda dt, keys: 1 / 0)
    with pytest.raises(TypeError, match="must return"):
        truearc.probe(lambda: lambda dt, keys: None)
