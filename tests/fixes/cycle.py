"""Logs a faulty game, types in the fix that truearc prints, and logs it again."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from .game import Game

FEEL = 0.05
"""The mended path stays within this share of the faulty one's extent, on each axis."""


def ask(truearc: str, game: Game, *flags: str, with_scenario: bool = True) -> tuple[int, Any]:
    """The exit status and the JSON of `check` if the game has a scenario, and else of `diff`."""
    with tempfile.TemporaryDirectory() as folder:
        logs = [f"{hz}.csv" for hz in game.rates]
        for hz, log in zip(game.rates, logs, strict=True):
            Path(folder, log).write_text(game.log(hz))
        Path(folder, "game.toml").write_text(game.scenario)
        words = ["diff", *logs, "--tuned-hz", str(game.tuned_hz)]
        if game.scenario and with_scenario:
            words = ["check", "game.toml", logs[0]]
        command = [truearc, *words, "--json", *flags]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert run.stdout, run.stderr
    return run.returncode, json.loads(run.stdout)


def causes(answer: Any) -> list[Any]:
    return [answer["diagnosis"], *answer["diagnosis"]["also"]] if answer["diagnosis"] else []


def summary(answer: Any) -> str:
    findings = [f"{it['cause']}: {it['finding']}" for it in causes(answer)]
    return "; ".join([answer["verdict"], *(findings or [answer["reason"] or "no cause"])])


def fix_of(truearc: str, game: Game, language: str) -> str:
    _, answer = ask(truearc, game, "--language", language)
    named = [it["cause"] for it in causes(answer)]
    assert game.cause in named, f"expected {game.cause}, and got {summary(answer)}"
    return str(causes(answer)[named.index(game.cause)]["fix"])


def assert_mends(truearc: str, game: Game, fix: str) -> None:
    mended = game.mended(fix)
    status, answer = ask(truearc, mended, with_scenario=False)
    has_no_bug = all(it["cause"] == "rule-bias" for it in causes(answer))
    assert status == 0 or game.keeps_bias and has_no_bug, (
        f"mended, diff still gives {summary(answer)}"
    )
    if game.scenario:
        _, answer = ask(truearc, mended)
        is_sound = [it["cause"] for it in causes(answer)] == ["rule-bias"]
        assert answer["passed"] or is_sound, f"mended, check still gives {summary(answer)}"
    elif game.keeps_feel:
        assert_feels_alike(game, mended)
    if game.cause == "rule-bias":
        gaps = [it["max_position_difference"] for it in (ask(truearc, game)[1], answer)]
        assert gaps[1] < gaps[0] / 2, f"the logs were {gaps[0]} apart, and still are {gaps[1]}"


def assert_feels_alike(game: Game, mended: Game) -> None:
    columns = (list(zip(*it.play(game.tuned_hz), strict=True))[1:] for it in (game, mended))
    for axis, before, after in zip(game.axes, *columns, strict=True):
        gap = max(abs(old - new) for old, new in zip(before, after, strict=True))
        old, new = (max(it) - min(it) for it in (before, after))
        assert gap <= FEEL * old + 1e-9, (
            f"at {game.tuned_hz} Hz {axis} spanned {old:.4g}, now spans {new:.4g}, "
            f"and is off by up to {gap:.4g}"
        )
