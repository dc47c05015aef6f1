import pytest

import truearc


def semi_implicit(position, velocity, dt):
    velocity -= 10 * dt
    position += velocity * dt


def per_frame(position, velocity, dt):
    velocity = velocity - 10 / 60
    return position + velocity * dt, velocity


def test_a_sound_loop_passes(drop):
    truearc.assert_follows(drop, 0.09, semi_implicit)
    truearc.assert_order(drop, 1, semi_implicit)
    truearc.assert_frame_rate_independent(drop, 0.15, semi_implicit)
    assert truearc.check_step(drop, semi_implicit, rule="semi-implicit", tolerance=1e-12)


def test_a_failure_says_where_why_and_what_to_write(drop):
    with pytest.raises(AssertionError, match=r"(?s)at step \d+.*missing-dt.*fix: "):
        truearc.assert_follows(drop.replace(hz=144), 0.09, per_frame)
    with pytest.raises(AssertionError, match="at order 2"):
        truearc.assert_order(drop, 2, semi_implicit)
    with pytest.raises(AssertionError, match=r"(?s)depends on the frame rate.*missing-dt"):
        truearc.assert_frame_rate_independent(drop, 0.15, per_frame)
    # g t dt / 2
    assert truearc.check_step(drop, semi_implicit).max_position_error == pytest.approx(1 / 12)


def test_a_run_that_is_empty_or_not_finite_fails(drop):
    with pytest.raises((AssertionError, truearc.TruearcError)):
        truearc.assert_follows(drop.replace(hz=0.5), 1, semi_implicit)
    with pytest.raises(AssertionError):
        truearc.assert_follows(drop, 1, lambda p, v, dt: ([float("nan")], v))
    with pytest.raises(truearc.TruearcError, match="NaN|nan"):
        truearc.assert_follows(drop, float("nan"), semi_implicit)


def test_an_engine_is_made_for_each_rate(drop):
    rates = []
    truearc.assert_order(drop, 1, engine=lambda hz: rates.append(hz) or semi_implicit)
    assert rates == [60, 120, 240]


def test_a_steps_own_exception_comes_through_once(drop):
    calls = []
    with pytest.raises(ZeroDivisionError):
        truearc.assert_order(drop, 1, lambda p, v, dt: calls.append(dt) or 1 / 0)
    assert len(calls) == 1
    with pytest.raises(TypeError, match="a step returns"):
        truearc.assert_follows(drop, 1, lambda p, v, dt: p + v * dt)


def test_a_step_that_only_rebinds_its_arguments_fails(drop):
    def rebinds(position, velocity, dt):
        velocity = velocity - 10 * dt
        position = position + velocity * dt

    for assertion in truearc.assert_follows, truearc.assert_frame_rate_independent:
        with pytest.raises(AssertionError, match="never moves"):
            assertion(drop, 100, rebinds)


def test_a_step_with_state_is_not_shared_between_rates(drop):
    boosts = [0.01]

    def boosted_once(position, velocity, dt):
        velocity += boosts.pop() if boosts else 0
        semi_implicit(position, velocity, dt)

    with pytest.raises(AssertionError, match="keeps state.*`engine`"):
        truearc.assert_frame_rate_independent(drop, 1, boosted_once)


def test_a_short_log_is_inconclusive_and_false(drop):
    result = truearc.check(drop, drop.samples()[:5], columns=drop.columns)
    assert result.verdict == "inconclusive" and not result
