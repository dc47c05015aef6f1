import pytest

import truearc


def usual(scenario):
    return truearc.simulate(scenario, "semi-implicit")


def heavy(scenario):
    keys = scenario.to_dict()
    return usual(truearc.Scenario(**{**keys, "gravity": [1.005 * it for it in keys["gravity"]]}))


def test_a_sound_engine_passes_and_a_heavy_one_fails():
    result = truearc.suite(usual, only=["drop", "head-on"])
    assert result and [it.verdict for it in result.scenarios] == ["pass", "pass"]
    assert result.scenarios[0].errors[0] == pytest.approx(9.81 / 60)
    assert not truearc.suite(heavy, only="drop")


def test_none_skips_and_short_rows_are_judged():
    assert truearc.suite(lambda _: None).verdict == "inconclusive"
    result = truearc.suite(lambda it: usual(it)[:, :3], only="drop")
    assert result and result.scenarios[0].not_judged == ["velocity"]


def test_a_baseline_and_scenarios_of_ones_own(tmp_path):
    own = {"mine": truearc.Scenario(position=[0], velocity=[0], gravity=[-20], duration=2, hz=1)}
    (tmp_path / "known.toml").write_text("mine = 'fail'")
    for baseline in ({"mine": "fail"}, tmp_path / "known.toml"):
        assert truearc.suite(heavy, scenarios=own, baseline=baseline)
        assert not truearc.suite(usual, scenarios=own, baseline=baseline)


def test_the_engines_own_error_is_raised():
    with pytest.raises(ZeroDivisionError):
        truearc.suite(lambda _: 1 / 0)
