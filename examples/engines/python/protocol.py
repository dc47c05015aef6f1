"""What every adapter shares: the scenario on standard input, and the log of its steps."""

import json
import sys
from collections.abc import Callable, Iterable
from typing import Any

Keys = dict[str, Any]

WORLD_KEYS = {"gravity", "duration", "hz", "rest_speed", "wall", "obstacle", "link", "collision"}
BODY_KEYS = {"name", "position", "velocity", "radius", "size", "mass", "drag", "force"}
TURNING_KEYS = {"inertia", "moments", "spin", "orientation", "angular_drag"}
SURFACE_KEYS = {"point", "normal", "box", "ball", "velocity", "restitution", "friction"}
LINK_KEYS = {"kind", "from", "to", "length", "stiffness", "damping"}
COLUMNS = {2: "x,y,vx,vy,spin,angle", 3: "x,y,z,vx,vy,vz,spin_x,spin_y,spin_z,qx,qy,qz,qw"}


def skip_if(condition: object) -> None:
    if condition:
        sys.exit(77)


def read() -> Keys:
    """The scenario, with a list of bodies. One with no `moments` must not turn."""
    keys: Keys = {"wall": [], "obstacle": [], "link": [], **json.load(sys.stdin)}
    lone = {key: value for key, value in keys.items() if key not in WORLD_KEYS | {"body"}}
    skip_if("body" in keys and lone)
    keys.setdefault("body", [lone])
    # A key that is ignored would be blamed on the engine.
    for body in keys["body"]:
        drag = body.get("drag", {"law": "linear", "rate": 0.0})
        skip_if(body.keys() - BODY_KEYS - TURNING_KEYS or not body.keys() & {"radius", "size"})
        skip_if(drag["law"] != "linear" or not isinstance(drag.get("rate"), float))
        body.update(drag=drag["rate"], mass=body.get("mass", 1.0))
        if "inertia" in body:
            body["moments"] = body["inertia"] * body["mass"] * body["radius"] ** 2
        skip_if("spin" in body and "moments" not in body)
    for surface in keys["wall"] + keys["obstacle"]:
        skip_if(surface.keys() - SURFACE_KEYS or surface.get("ball", {}).get("hollow"))
    for link in keys["link"]:
        skip_if(link.keys() - LINK_KEYS or "length" not in link)
        skip_if(not isinstance(link["from"], str))
    # One material for each body cannot serve both.
    skip_if("collision" in keys and keys["wall"] + keys["obstacle"])
    keys["dimensions"] = len(keys["body"][0]["position"])
    keys.setdefault("gravity", [0.0] * keys["dimensions"])
    return keys


def forces_at(body: Keys, time: float) -> list[Keys]:
    forces = body.get("force", [])
    return [it for it in forces if it.get("at", 0) <= time < it.get("until", float("inf"))]


def run(keys: Keys, row: Callable[[], Iterable[float]], step: Callable[[float], None]) -> None:
    """Prints a row before each step, and after the last. A step is given the time at its start."""
    prefixes = [f"{body['name']}." if "name" in body else "" for body in keys["body"]]
    own = COLUMNS[keys["dimensions"]].split(",")
    lines = [",".join(["t", *(prefix + name for prefix in prefixes for name in own)])]
    for count in range(round(keys["duration"] * keys["hz"]) + 1):
        lines.append(",".join(map(str, [count / keys["hz"], *row()])))
        step(count / keys["hz"])
    print("\n".join(lines))
