"""Runs fixes in each language from one state, with one program for each language."""

import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from string import Template
from textwrap import indent

# No two numbers are alike, and the body is about to enter the surface at `point`.
VECTORS = {
    "p": (1.3, 0.2, -0.7),
    "v": (3.1, -4.7, 2.3),
    "n": (0.36, 0.8, 0.48),
    "old": (1.1, 0.4, -0.9),
    "anchor": (5.2, 6.1, -1.9),
    "point": (1.4, 0.3, -0.6),
    "wind": (2.6, 0.15, -1.2),
    "surface_velocity": (0.9, 0.35, 0.1),
    "spin": (7.0, -11.0, 13.0),
    "target": (8.4, -3.3, 2.9),
    "forward": (0.6, 0.64, -0.48),
    "acceleration": (-1.7, 9.3, 0.45),
}
SCALARS = {
    "dt": 0.02,
    "delta": 0.02,
    "x": 1.9,
    "y": -2.4,
    "speed": 6.5,
    "heading": 0.55,
    "turn_rate": 1.6,
    "timer": 0.75,
    "accumulator": 0.013,
    "step": 0.017,
    "radius": 0.25,
    "gap": 0.03,
}


@dataclass(frozen=True)
class Runtime:
    """Templates. A program prints `= NUMBER` for each value, and `= end` after each fix."""

    file: str
    command: str
    program: str
    case: str
    call: str
    variable: str
    number: str
    vectors: tuple[str, str]
    show: str
    indent: str = ""


RUNTIMES = {
    "python": Runtime(
        file="fixes.py",
        command="python3 fixes.py",
        program="import math\nfrom types import SimpleNamespace as V\n"
        "def bounce(): print('= 1')\n$cases\n$calls",
        case="def case$id():\n$variables\n    sprite = V(position=$drawn)\n$fix\n$shown",
        call="case$id(); print('= end')",
        variable="    $name = $value",
        number="{}",
        vectors=("V(x={}, y={})", "V(x={}, y={}, z={})"),
        show="print('=', {})",
        indent="    ",
    ),
    "gdscript": Runtime(
        file="fixes.gd",
        command="godot3-server --script fixes.gd",
        program="extends SceneTree\n$cases\nfunc _init():\n$calls\n\tquit()\n",
        case="class Case$id:\n$variables\n\tvar sprite = {'position': $drawn}\n"
        "\tfunc bounce():\n\t\tprint('= 1')\n\tfunc run():\n$fix\n$shown",
        call="\tCase$id.new().run()\n\tprint('= end')",
        variable="\tvar $name: $type = $value",
        number="{}",
        vectors=("Vector2({}, {})", "Vector3({}, {}, {})"),
        show="print('= ', {})",
        indent="\t\t",
    ),
    "csharp": Runtime(
        file="Fixes.cs",
        command="mcs -warn:0 Fixes.cs Unity.cs && mono Fixes.exe",
        program="using static System.Console;\n$cases\n"
        "class Fixes { static void Main() {\n$calls\n} }",
        case="class Case$id {\n$variables\n"
        "Sprite<$type> sprite = new Sprite<$type> { position = $drawn };\n"
        'void bounce() { WriteLine("= 1"); }\npublic void Run() {\n$fix\n$shown\n} }',
        call='new Case$id().Run(); WriteLine("= end");',
        variable="$type $name = $value;",
        number="{}f",
        vectors=("new Vector2({}, {})", "new Vector3({}, {}, {})"),
        show='WriteLine("= " + {}.ToString(System.Globalization.CultureInfo.InvariantCulture));',
    ),
    "javascript": Runtime(
        file="fixes.mjs",
        command="node fixes.mjs",
        program="const bounce = () => console.log('= 1');\n$cases\n$calls",
        case="function case$id() {\n$variables\n"
        "const sprite = { position: $drawn };\n{\n$fix\n$shown\n} }",
        call="case$id(); console.log('= end');",
        variable="let $name = $value;",
        number="{}",
        vectors=("{{ x: {}, y: {} }}", "{{ x: {}, y: {}, z: {} }}"),
        show="console.log('= ' + {});",
    ),
    "lua": Runtime(
        file="fixes.lua",
        command="lua5.4 fixes.lua",
        program="function bounce() print('= 1') end\n$cases\n"
        "setmetatable(_G, { __newindex = function(_, it) error(it .. ' is global') end })\n$calls",
        case="function case$id()\n$variables\n"
        "local sprite = { position = $drawn }\n$fix\n$shown\nend",
        call="case$id() print('= end')",
        variable="local $name = $value",
        number="{}",
        vectors=("{{ x = {}, y = {} }}", "{{ x = {}, y = {}, z = {} }}"),
        show="print('= ' .. {})",
    ),
    "rust": Runtime(
        file="fixes.rs",
        command="rustc --edition 2021 --allow unused --deny unused-parens fixes.rs && ./fixes",
        program="struct V { x: f32, y: f32, z: f32 }\nstruct Sprite<T> { position: T }\n"
        'fn show(value: f32) { println!("= {value}") }\nfn bounce() { show(1.0) }\n'
        "$cases\nfn main() {\n$calls\n}",
        case="fn case$id() {\n$variables\n"
        "let mut sprite = Sprite { position: $drawn };\n$fix\n$shown\n}",
        call='case$id(); println!("= end");',
        variable="let mut $name = $value;",
        number="{}f32",
        vectors=("V {{ x: {}, y: {}, z: 0.0 }}", "V {{ x: {}, y: {}, z: {} }}"),
        show="show({});",
    ),
}


def case(runtime: Runtime, number: int, fix: str, axes: str) -> str:
    size = 1 if len(axes) == 1 else 3 if "z" in axes else 2
    state = {name: value[:size] for name, value in VECTORS.items()}
    state |= {name: (value,) for name, value in SCALARS.items()}
    if len(axes) < 3:
        state["spin"] = state["spin"][:1]

    def typed(value: tuple[float, ...]) -> dict[str, str]:
        numbers = [runtime.number.format(it) for it in value]
        if len(value) == 1:
            return {"type": "float", "value": numbers[0]}
        text = runtime.vectors[len(value) - 2].format(*numbers)
        return {"type": f"Vector{len(value)}", "value": text}

    # A fix may shadow the others with temporaries of its own.
    results = ["p", "v", "spin", "x", "y", "heading", "turn_rate", "timer", "accumulator"]
    sizes = {name: len(state[name]) for name in results} | {"sprite.position": size}
    shown = [
        runtime.show.format(name + part)
        for name, count in sizes.items()
        for part in ([f".{axis}" for axis in axes] if count > 1 else [""])
    ]
    variable = Template(runtime.variable)
    return Template(runtime.case).substitute(
        id=number,
        variables="\n".join(variable.substitute(typed(it), name=key) for key, it in state.items()),
        type=typed(state["p"])["type"],
        drawn=typed(state["p"])["value"],
        fix=indent(fix, runtime.indent),
        shown=indent("\n".join(shown), runtime.indent),
    )


def run(language: str, fixes: list[tuple[str, str]]) -> list[list[float]]:
    """The state after each fix, which is given with its game's axes."""
    runtime = RUNTIMES[language]
    program = Template(runtime.program).substitute(
        cases="\n".join(case(runtime, number, *it) for number, it in enumerate(fixes)),
        calls="\n".join(Template(runtime.call).substitute(id=it) for it in range(len(fixes))),
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, runtime.file).write_text(program)
        Path(folder, "Unity.cs").write_text(Path(__file__).with_name("Unity.cs").read_text())
        # Godot does not quit after an error in a script.
        command = ["timeout", "60", "sh", "-c", runtime.command]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    words = " ".join(line[2:] for line in done.stdout.splitlines() if line.startswith("= "))
    states = [[float(it) for it in each.split()] for each in words.split("end")[:-1]]
    assert len(states) == len(fixes), f"{language} did not run:\n{done.stderr or done.stdout}"
    return states
