"""`python3 -m tests.fixes TRUEARC [WORD]` tests every game, or those with WORD in their name."""

import math
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from textwrap import indent

from . import check_games, diff_games
from .cycle import assert_mends, fix_of
from .game import Game
from .runtimes import RUNTIMES, run


def mend(truearc: str, game: Game) -> tuple[dict[str, str], str]:
    """The game's fix in each language, and what is wrong with it."""
    fixes: dict[str, str] = {}
    try:
        fixes = {language: fix_of(truearc, game, language) for language in RUNTIMES}
        assert_mends(truearc, game, fixes["python"])
    except (AssertionError, NameError, AttributeError, SyntaxError, TypeError) as error:
        return fixes, f"{error}\n{indent(fixes.get('python', ''), '    ')}"
    return fixes, ""


def main(truearc: str, word: str = "") -> int:
    games = [it for it in diff_games.GAMES + check_games.GAMES if word in it.name]
    with ProcessPoolExecutor() as pool:
        mended = list(zip(games, pool.map(partial(mend, os.path.abspath(truearc)), games)))
        failures = [f"{game.name}: {trouble}" for game, (_, trouble) in mended if trouble]
        for failure in failures:
            print("FAILED", failure)
        fixed = [(game, fixes) for game, (fixes, _) in mended if fixes]
        programs = ([(fixes[it], game.axes) for game, fixes in fixed] for it in RUNTIMES)
        states = dict(zip(RUNTIMES, pool.map(run, RUNTIMES, programs)))

    # Three of the languages reckon in f32.
    is_close = partial(math.isclose, rel_tol=1e-4, abs_tol=1e-5)
    for language, own in states.items():
        for (game, fixes), got, expected in zip(fixed, own, states["python"], strict=True):
            if len(got) != len(expected) or not all(map(is_close, got, expected)):
                failures.append(game.name)
                print(f"FAILED {game.name}: {language} gives {got}, and python {expected}")
                print(indent(fixes[language], "    "))
    print(f"{len(games)} games, {len(fixed)} fixes in each language, {len(failures)} failures")
    return int(bool(failures) or not games)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
