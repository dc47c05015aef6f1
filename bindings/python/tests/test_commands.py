import io
import json
import math
import subprocess
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import truearc
from truearc import NoSolutionError, Scenario, TruearcError

JUMP = Scenario(position=[0], velocity=[300], gravity=[-900], duration=0.25, hz=144)


def jump_log(hz):
    """A gravity of 900, tuned at 60 frames a second and added once a frame."""
    y, v, lines = 0.0, 300.0, ["t,y,vy"]
    for frame in range(hz // 4):
        lines.append(f"{frame / hz},{y},{v}")
        v -= 15
        y += v / hz
    return "\n".join(lines)


def command(*arguments, **options):
    program = Path(sysconfig.get_path("scripts"), "truearc")
    return subprocess.run(
        [program, *arguments], capture_output=True, text=True, check=False, **options
    )


def test_a_failed_check_is_false_and_names_the_cause():
    result = truearc.check(JUMP, jump_log(144))
    assert not result
    assert result.diagnosis.cause == result["diagnosis"]["cause"] == "missing-dt"
    assert result.diagnosis.fix in str(result)
    assert truearc.check(JUMP, jump_log(144), tolerance=1000)


def test_a_log_is_text_bytes_a_path_or_rows(tmp_path):
    text, path = jump_log(144), tmp_path / "-game.log"
    path.write_text(text)
    rows = np.loadtxt(path, delimiter=",", skiprows=1)
    error = truearc.check(JUMP, text).max_position_error
    for log in [text.encode("utf-16"), path, str(path)]:
        assert truearc.check(JUMP, log).max_position_error == error
    assert truearc.check(JUMP, rows, columns=JUMP.columns).max_position_error == error
    with pytest.raises(FileNotFoundError):
        truearc.check(JUMP, "missing.log")


def test_a_log_is_an_open_file(tmp_path):
    text, path = jump_log(144), tmp_path / "game.log"
    error = truearc.check(JUMP, text).max_position_error
    for log in io.StringIO(text), io.StringIO("\ufeff" + text), io.BytesIO(text.encode("utf-16")):
        assert truearc.check(JUMP, log).max_position_error == error
    path.write_text("no rows")
    with path.open() as file, pytest.raises(TruearcError) as raised:
        truearc.identify(file)
    assert raised.value.file == str(path)


def test_a_scenario_is_a_path(drop, tmp_path):
    toml, golden = tmp_path / "drop.toml", tmp_path / "drop.json"
    toml.write_text(drop.to_toml())
    golden.write_text(drop.golden())
    assert truearc.check(golden, drop.samples(), columns=drop.columns)
    for path in toml, str(toml):
        assert truearc.simulate(path, "semi-implicit", hz=2)[-1].tolist() == [1, 12.5, -10]
        assert truearc.check(path, drop.samples(), columns=drop.columns)
        assert truearc.aim(path, target=[-5], time=1).solutions[0].velocity == pytest.approx([-20])
        assert not truearc.check_step(path, lambda p, v, dt: (p + v * dt, v - dt))
        truearc.assert_order(path, 1, lambda p, v, dt: (p + v * dt, v - 10 * dt))
    with pytest.raises(FileNotFoundError):
        truearc.compare(tmp_path / "missing.toml")
    with pytest.raises(TypeError, match="not dict"):
        truearc.compare(drop.to_dict())


@pytest.mark.parametrize("option", ["plot", "report", "write_scenario"])
def test_an_option_that_would_write_a_file_is_refused(drop, option):
    for function, inputs in (truearc.compare, drop), (truearc.identify, jump_log(60)):
        with pytest.raises(TruearcError, match=f"unknown option `{option}`"):
            function(inputs, **{option: "file"})


def test_a_plot_is_the_commands_and_shows_in_a_notebook(tmp_path):
    log, drawn = tmp_path / "a&b.log", tmp_path / "command.svg"
    log.write_text(jump_log(144))
    command("identify", log, "--plot", drawn)
    result = truearc.identify(log, charts=True)
    result.plot().save(tmp_path / "python.svg")
    assert (tmp_path / "python.svg").read_text("utf-8") == drawn.read_text("utf-8")
    assert result.plot()._repr_svg_() in result._repr_html_()
    with pytest.raises(ValueError, match=r"must end in \.svg"):
        result.plot().save(log)

    plain = truearc.diff(log, jump_log(60))
    assert "a&amp;b.log" in plain._repr_html_() and "<svg" not in plain._repr_html_()
    with pytest.raises(ValueError, match="charts=True"):
        plain.plot()
    assert ElementTree.fromstring(JUMP.plot().svg).findall(".//{*}polyline")


def test_diff_and_identify_need_no_scenario():
    assert truearc.diff(jump_log(60), jump_log(144)).diagnosis.cause == "missing-dt"
    found = truearc.identify(jump_log(60))
    assert found.phases[0].kind == "rising"
    assert found.candidates[0].gravity[-1] == pytest.approx(-900)


def test_compare_and_simulate_run_a_rule(drop):
    # Semi-implicit Euler falls g t dt / 2 too far.
    survey = truearc.compare(drop, rule="semi-implicit", hz=np.array([50, 100]))
    assert [run.max_position_error for run in survey.results] == pytest.approx([0.1, 0.05])
    rows = truearc.simulate(drop, "semi-implicit", hz=2)
    assert rows.tolist() == [[0, 20, 0], [0.5, 17.5, -5], [1, 12.5, -10]]


def test_convert_and_aim_give_constants(drop):
    assert truearc.convert(lerp=0.75, hz=30, to_hz=60).lerp == 0.5
    kept = truearc.convert(from_="per-step", to="phaser", damping=0.5, hz=2, scenario=drop)
    assert kept.damping == pytest.approx(0.25)
    for project, typed in (None, 0.4), (0, 0.5):
        moved = truearc.convert(
            from_="jolt", to="godot", damping=0.5, hz=60, project_damping=project
        )
        assert moved.damping == typed
    assert truearc.aim(height=2, time=0.5).gravity == 16
    assert truearc.aim(drop, target=[-5], time=1).solutions[0].velocity == pytest.approx([-20])
    with pytest.raises(NoSolutionError, match="out of reach"):
        truearc.aim(drop, target=[100], speed=1)


def test_bad_input_raises_the_commands_message(drop):
    with pytest.raises(TruearcError, match="did you mean `godot`"):
        truearc.compare(drop, rule="gobot")
    with pytest.raises(TruearcError, match="did you mean `tolerance`"):
        truearc.check(drop, jump_log(60), tolerence=1)
    with pytest.raises(TruearcError, match="empty"):
        truearc.identify("")


def test_a_message_spells_an_option_as_its_keyword(drop):
    with pytest.raises(TruearcError, match="hz=N") as raised:
        truearc.identify("x,y\n0,0\n1,1\n2,3\n")
    assert raised.value.file == "log"
    with pytest.raises(TruearcError, match="did you mean `to_hz`"):
        truearc.convert(lerp=0.5, hz=30, tohz=60)
    with pytest.raises(TruearcError, match="`from_`"):
        truearc.convert(damping=0.5, hz=30)
    with pytest.raises(TruearcError, match="unknown option `plot`"):
        truearc.check(drop, jump_log(60), plot=Path("plot.svg"))


@pytest.mark.parametrize("number", [math.nan, math.inf, np.float32("-inf")])
def test_an_option_that_is_not_finite_is_refused_by_name(drop, number):
    for name, value in ("tolerance", number), ("hz", number), ("hz", [60, number]):
        with pytest.raises(TruearcError, match=f"`{name}`.*finite"):
            truearc.compare(drop, **{name: value})


def test_a_result_that_is_not_finite_is_a_float_and_text_stays_text(drop):
    assert truearc.convert(lerp=1, hz=30).rate == math.inf
    lost = truearc.check_step(drop, lambda p, v, dt: ([math.nan], v))
    assert math.isnan(lost.first_failure.got)
    with pytest.raises(TruearcError) as raised:
        truearc._native.Solved.from_toml("?", "nan")
    assert raised.value.file == "nan"


def test_a_shortfall_raises_or_is_a_note(drop):
    spring = {"stiffness": 1e6, "anchor": [0]}
    with pytest.raises(truearc.AccuracyError):
        truearc.simulate(drop.replace(spring=spring, duration=10), "euler")
    with pytest.raises(NoSolutionError):
        truearc.convert(from_="godot", to="box2d-v3", damping=200, hz=60)
    wild = "t,x\n" + "".join(f"{t},{t**3 % 17}\n" for t in range(40))
    found = truearc.identify(wild, time_unit="s")
    assert not found.candidates and "no rule" in found.notes[-1]


def test_charts_and_documents_come_on_request():
    assert truearc.check(JUMP, jump_log(144), charts=True).charts[0].series
    fitted = truearc.identify(jump_log(60), document=True).document
    assert Scenario.from_toml(fitted).to_dict()["gravity"][-1] == pytest.approx(-900)


def test_the_command_is_installed_and_agrees(tmp_path):
    (tmp_path / "jump.toml").write_text(JUMP.to_toml())
    ran = command("check", tmp_path / "jump.toml", "-", "--json", input=jump_log(144))
    assert ran.returncode == 1
    assert json.loads(ran.stdout) == truearc.check(JUMP, jump_log(144))
    assert command("--help").stdout.count("Usage: truearc") == 1
    assert command("trace", "missing.toml").returncode == 2
