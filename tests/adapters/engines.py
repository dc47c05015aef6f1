"""How each engine's game is set up and run, and the faults that are put in it."""

import sys
from dataclasses import dataclass, field

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]


@dataclass(frozen=True)
class Edit:
    old: str
    new: str


@dataclass(frozen=True)
class Bug:
    name: str
    edit: Edit
    cause: str


@dataclass(frozen=True)
class Engine:
    """The game is in the folder that is named after the adapter, and is sound as it stands."""

    name: str
    adapter: str
    source: str
    command: list[str]
    bugs: list[Bug]
    # Makes the game stop with an error that has the word `kaput`.
    crash: Edit | None = None
    keys: tuple[str, str] = ("right", "space")
    build: list[str] = field(default_factory=list)
    # Makes the adapter follow a quantity that the first bug does not touch.
    follow: Edit | None = None
    # Runs the game with no probe, and ends.
    unprobed: list[str] = field(default_factory=list)


def c_engine(compiler: str, standard: str, bug: Bug) -> Engine:
    return Engine(
        name=compiler,
        adapter="c",
        source="game.c",
        build=[compiler, f"-std={standard}", *WARNINGS, "game.c", "-o", "game"],
        command=["./game"],
        bugs=[bug],
        unprobed=["./game"],
    )


ENGINES = [
    Engine(
        name="Godot 3",
        adapter="godot3",
        source="player.gd",
        command=["godot3-server", "--no-window", "--fixed-fps", "{hz}"],
        keys=("ui_right", "ui_accept"),
        bugs=[
            Bug("_physics_process", Edit("900.0 * delta", "15.0"), "missing-dt"),
            Bug("_process", Edit("0.6 * delta", "0.01"), "missing-dt"),
        ],
        crash=Edit("velocity.y = -400.0", "get_parent().kaput()"),
        follow=Edit("FOLLOW := []", 'FOLLOW := ["Camera.zoom"]'),
        unprobed=["godot3-server", "--quit"],
    ),
    Engine(
        name="LÖVE",
        adapter="love",
        source="main.lua",
        command=["love", "."],
        bugs=[Bug("gravity", Edit("900 * dt", "15"), "missing-dt")],
        crash=Edit("player.vy = -400", 'error("kaput")'),
        follow=Edit("FOLLOW = {}", 'FOLLOW = { "player.x" }'),
        # LÖVE itself would open a window.
        unprobed=["lua5.4", "truearc_probe.lua"],
    ),
    Engine(
        name="pygame",
        adapter="pygame",
        source="main.py",
        command=[sys.executable, "truearc_probe.py", "main.py"],
        bugs=[Bug("dash", Edit("dash_left -= dt", "dash_left -= 1 / 60"), "frame-timer")],
        crash=Edit("player.dash_left = 0.5", "player.kaput()"),
        follow=Edit("FOLLOW: list[str] = []", 'FOLLOW = ["position.x"]'),
    ),
    Engine(
        name="browser",
        adapter="browser",
        source="game.js",
        command=["node", "truearc_probe.mjs", "index.html"],
        bugs=[Bug("drag", Edit("Math.exp(-3 * dt)", "0.95"), "damping-per-step")],
        crash=Edit("ship.vx += 600 * dt", "ship.kaput()"),
        follow=Edit("/** @type {string[]} */ ([])", '["ship.y"]'),
    ),
    Engine(
        name="C#",
        adapter="csharp",
        source="Game.cs",
        build=["mcs", "-warn:4", "-warnaserror", "Game.cs", "TruearcProbe.cs"],
        command=["mono", "Game.exe"],
        bugs=[Bug("run", Edit("180f * dt", "10800f * dt * dt"), "extra-dt")],
        crash=Edit("Fall += 900f * dt", 'throw new System.Exception("kaput" + (Fall = 1))'),
        unprobed=["mono", "Game.exe"],
    ),
    c_engine("gcc", "c99", Bug("run", Edit("180 * dt", "3"), "missing-dt")),
    c_engine("g++", "c++11", Bug("thrust", Edit("900 * dt", "15"), "missing-dt")),
]
