import json
import pickle
import sys
import threading

import numpy as np
import pytest

import truearc
from truearc import Scenario, TruearcError


def test_the_golden_catalogue_is_reproduced(root):
    files = sorted((root / "data/scenarios").glob("*.toml"))
    assert len(files) == len(truearc.catalogue()) > 30
    for file in files:
        scenario, stored = Scenario.from_file(file), root / "data/golden" / f"{file.stem}.json"
        golden = json.loads(stored.read_text())
        assert scenario.golden() == stored.read_text()
        assert scenario.columns == golden["columns"]
        assert scenario.samples().tobytes() == np.array(golden["samples"]).tobytes()
        assert Scenario(**scenario.to_dict()) == scenario == Scenario.from_catalogue(file.stem)
        events = scenario.events()
        assert events["kind"].tolist() == [event["kind"] for event in golden["events"]]
        assert events["position"].tolist() == [event["position"] for event in golden["events"]]
        spins = [np.ravel(event.get("spin", [])).tolist() for event in golden["events"]]
        assert events["spin"].tolist() == spins


def test_states_come_at_one_time_or_at_many(drop):
    assert drop.state_at(1).t == 1
    assert drop.state_at(1).position.tolist() == [15]
    states = drop.state_at([[0.5], [4]])
    assert states.position.tolist() == [[[18.75]], [[-60]]]
    assert states.velocity.tolist() == [[[-5]], [[-40]]]
    assert drop.state_at([]).position.shape == (0, 1)


@pytest.mark.parametrize("time", [-1, float("nan"), float("inf"), [0, 1e200]])
def test_a_bad_time_is_refused(drop, time):
    with pytest.raises(TruearcError, match="time"):
        drop.state_at(time)


def test_every_key_is_an_attribute(drop, root):
    assert (drop.gravity, drop.hz, drop.radius, drop.wall, drop.drag) == ([-10], 60, 0, [], None)
    assert drop.replace(gravity=None).gravity == [0]
    names = json.loads((root / "schemas/scenario.schema.json").read_text("utf-8"))["properties"]
    for scenario in drop, *truearc.catalogue().values():
        assert Scenario(**{name: getattr(scenario, name) for name in names}) == scenario
    drop.wall.append({})
    assert drop.wall == []
    with pytest.raises(AttributeError, match=r"replace\(hz="):
        drop.hz = 30


def test_keywords_take_any_vector(drop):
    keys = {"velocity": (0,), "gravity": [np.float32(-10)], "duration": np.int64(1), "hz": 60}
    assert Scenario(position=np.array([20]), wind=None, **keys) == drop
    assert pickle.loads(pickle.dumps(drop)) == drop == eval(repr(drop))
    assert drop.replace(hz=2).samples().tolist() == [[0, 20, 0], [0.5, 18.75, -5], [1, 15, -10]]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"gravty": [1]}, "^unknown key `gravty`; did you mean `gravity`"),
        ({"gravity": [float("nan")]}, "`gravity` has no value, or is not finite"),
        ({"drag": {"law": "linear", "retain": 2}}, "retain"),
        ({"hz": None}, "missing key `hz`"),
    ],
)
def test_bad_keywords_are_named(drop, keys, message):
    with pytest.raises(TruearcError, match=message):
        drop.replace(**keys)


def test_an_error_in_a_file_has_its_line(drop, tmp_path):
    with pytest.raises(TruearcError, match="gravty") as raised:
        Scenario.from_toml("position = [0]\ngravty = [-10]")
    assert raised.value.line == 2
    (tmp_path / "notepad.toml").write_text(drop.to_toml(), "utf-16", newline="\r\n")
    assert Scenario.from_file(tmp_path / "notepad.toml") == drop


def test_limits_and_names_are_refused(drop):
    with pytest.raises(TruearcError, match="past the limit"):
        drop.replace(hz=1e12).samples()
    with pytest.raises(TruearcError, match="the tags are"):
        truearc.catalogue("engines")


def test_long_work_lets_other_threads_run(drop):
    # With so long an interval, a thread loses the GIL only by releasing it.
    interval = sys.getswitchinterval()
    scenario, finished = drop.replace(hz=2e6), []
    worker = threading.Thread(target=lambda: finished.append(scenario._solved.samples()))
    sys.setswitchinterval(100)
    try:
        worker.start()
        was_working = not finished
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert was_working and finished


def test_each_body_has_its_state_and_its_events():
    ball = {"radius": 0.5, "velocity": [0, 0]}
    mover = ball | {"name": "a", "position": [0, 0], "velocity": [1, 0], "moments": 1, "spin": 2}
    bodies = [mover, ball | {"name": "b", "position": [2, 0]}]
    pair = Scenario(body=bodies, collision={"restitution": 1}, duration=3, hz=1)
    states = pair.bodies_at(3)
    assert [states[name].position.tolist() for name in "ab"] == [[1, 0], [4, 0]]
    assert [states[name].orientation.tolist() for name in "ab"] == [[6], []]
    assert pair.events()[["t", "body", "other"]].tolist() == [(1, "a", "b")]
    with pytest.raises(ValueError, match="needs one body"):
        pair.state_at(1)
