"""truearc suite -- python mujoco_adapter.py"""

import math
from collections.abc import Iterable, Iterator

import mujoco
import numpy as np
from protocol import Keys, forces_at, read, run, skip_if


def vector(parts: list[float] | None) -> list[float]:
    return [*(parts or []), 0, 0, 0][:3]


def axial(parts: float | list[float]) -> list[float]:
    return parts if isinstance(parts, list) else [0, 0, parts]


def words(numbers: Iterable[float]) -> str:
    return " ".join(map(str, numbers))


def wall_xml(keys: Keys) -> str:
    # A contact takes the larger of two frictions, and has none with a `condim` of 1.
    friction = keys.get("friction", 0)
    return f"""<geom type="plane" size="0 0 1" pos="{words(vector(keys["point"]))}" conaffinity="1"
        zaxis="{words(vector(keys["normal"]))}" friction="{friction}" condim="{3 if friction else 1}"/>"""


def body_xml(index: int, keys: Keys) -> str:
    """A body that must not turn has only sliding joints. Those must lie along the world's axes."""
    moments = keys.get("moments", 1.0)
    moments = moments if isinstance(moments, list) else [moments] * 3
    skip_if(keys.get("angular_drag") and len(set(moments)) > 1)
    drag = keys["drag"] * keys["mass"]
    joints = [f'<joint type="slide" axis="{words(it)}" damping="{drag}"/>' for it in np.eye(3)]
    if "moments" in keys:
        joints.append(f'<joint type="ball" damping="{keys.get("angular_drag", 0) * moments[0]}"/>')
    shape = f'size="{keys.get("radius")}"'
    if "size" in keys:
        shape = f'type="box" size="{words(side / 2 for side in [*keys["size"], 1][:3])}"'
    return f"""<body pos="{words(vector(keys["position"]))}">{"".join(joints)}<site name="b{index}"/>
        <inertial pos="0 0 0" mass="{keys["mass"]}" diaginertia="{words(moments)}"/>
        <geom {shape} friction="0" condim="1"/></body>"""


def model_xml(keys: Keys) -> str:
    parts = [*map(wall_xml, keys["wall"]), *(body_xml(*it) for it in enumerate(keys["body"]))]
    sites = {body.get("name"): f"b{index}" for index, body in enumerate(keys["body"])}
    tendons = []
    for index, link in enumerate(keys["link"]):
        end, length = link["to"], link["length"]
        if not isinstance(end, str):
            parts.append(f'<site name="p{index}" pos="{words(vector(end))}"/>')
        law = {
            "rope": f'range="0 {length}"',
            "rod": f'range="{length - 1e-6} {length}"',
            "spring": f'springlength="{length}" stiffness="{link.get("stiffness")}"',
        }[link["kind"]]
        tendons.append(f"""<spatial {law} damping="{link.get("damping", 0)}">
            <site site="{sites[link["from"]]}"/>
            <site site="{sites[end] if isinstance(end, str) else f"p{index}"}"/></spatial>""")
    step = 1 / keys["hz"]
    # Limits are as hard as the step allows. Contacts stay soft, since a hard one makes a sliding body hop.
    return f"""<mujoco><option timestep="{step}" gravity="{words(vector(keys["gravity"]))}"
        cone="elliptic"/><default><geom conaffinity="0"/>
        <tendon solreflimit="{2 * step} 1" solimplimit="0.999 0.999 0.001"/></default>
        <worldbody>{"".join(parts)}</worldbody><tendon>{"".join(tendons)}</tendon></mujoco>"""


def main() -> None:
    keys = read()
    # It has no coefficient of restitution.
    bounces = any(wall["restitution"] for wall in keys["wall"])
    skip_if(bounces or keys["obstacle"] or "collision" in keys)
    model = mujoco.MjModel.from_xml_string(model_xml(keys))
    data = mujoco.MjData(model)
    bodies = [(data.body(index + 1), it) for index, it in enumerate(keys["body"])]
    # A body's joints follow each other. A ball joint's velocity is in the body's own axes.
    first = [model.body_dofadr[body.id] for body, _ in bodies]
    for (body, own), dof in zip(bodies, first, strict=True):
        data.qvel[dof : dof + 3] = vector(own["velocity"])
        if "moments" in own:
            turn = own.get("orientation", 0.0)
            if not isinstance(turn, list):
                turn = [0, 0, math.sin(turn / 2), math.cos(turn / 2)]
            data.joint(model.dof_jntid[dof + 3]).qpos = np.roll(turn, 1) / np.linalg.norm(turn)
            mujoco.mj_kinematics(model, data)
            data.qvel[dof + 3 : dof + 6] = body.xmat.reshape(3, 3).T @ axial(own.get("spin", 0))

    def row() -> Iterator[float]:
        mujoco.mj_kinematics(model, data)
        size = keys["dimensions"]
        for (body, own), dof in zip(bodies, first, strict=True):
            yield from body.xpos[:size].tolist() + data.qvel[dof : dof + size].tolist()
            spin = data.qvel[dof + 3 : dof + 6] if "moments" in own else np.zeros(3)
            spin, (w, x, y, z) = (body.xmat.reshape(3, 3) @ spin).tolist(), body.xquat.tolist()
            yield from [spin[2], 2 * math.atan2(z, w)] if size == 2 else [*spin, x, y, z, w]

    def step(time: float) -> None:
        data.xfrc_applied = 0
        for body, own in bodies:
            for load in forces_at(own, time):
                turn = body.xmat.reshape(3, 3)
                frame = turn if load.get("frame") == "body" else np.eye(3)
                force, arm = frame @ vector(load.get("force")), turn @ vector(load.get("point"))
                torque = frame @ axial(load.get("torque", 0)) + np.cross(arm, force)
                body.xfrc_applied += [*force, *torque]
        mujoco.mj_step(model, data)

    run(keys, row, step)


main()
