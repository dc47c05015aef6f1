"""truearc suite -- python pymunk_adapter.py"""

import math
from collections.abc import Iterator

import pymunk
from protocol import Keys, forces_at, read, run, skip_if
from pymunk import Vec2d

REACH = 100.0  # How far a wall runs each way.
THICKNESS = 1.0  # A segment has two sides, so a thin one would let a fast body through.


def add_surface(space: pymunk.Space, keys: Keys) -> None:
    body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    body.velocity = keys.get("velocity", (0, 0))
    shape: pymunk.Shape
    if "normal" in keys:
        normal = Vec2d(*keys["normal"]).normalized()
        middle, along = Vec2d(*keys["point"]) - THICKNESS * normal, REACH * normal.perpendicular()
        shape = pymunk.Segment(body, middle - along, middle + along, THICKNESS)
    elif "ball" in keys:
        shape = pymunk.Circle(body, keys["ball"]["radius"], keys["ball"]["center"])
    else:
        shape = pymunk.Poly.create_box_bb(body, pymunk.BB(*keys["box"]["min"], *keys["box"]["max"]))
    shape.friction, shape.elasticity = keys.get("friction", 0), keys["restitution"]
    space.add(body, shape)


def add_body(space: pymunk.Space, keys: Keys, collision: Keys | None) -> pymunk.Body:
    body = pymunk.Body(keys["mass"], keys.get("moments", math.inf))
    body.position, body.velocity = keys["position"], keys["velocity"]
    body.angle, body.angular_velocity = keys.get("orientation", 0), keys.get("spin", 0)
    size = keys.get("size")
    shape = pymunk.Poly.create_box(body, size) if size else pymunk.Circle(body, keys["radius"])
    # A contact takes the product of two frictions, and of two elasticities.
    shape.friction = math.sqrt(collision.get("friction", 0)) if collision else 1
    shape.elasticity = math.sqrt(collision["restitution"]) if collision else 1
    shape.filter = pymunk.ShapeFilter(group=0 if collision else 1)
    space.add(body, shape)
    return body


def add_link(space: pymunk.Space, keys: Keys, bodies: dict[str, pymunk.Body]) -> None:
    end, length = keys["to"], keys["length"]
    other, anchor = (bodies[end], (0, 0)) if isinstance(end, str) else (space.static_body, end)
    ends = bodies[keys["from"]], other, (0, 0), anchor
    if keys["kind"] == "spring":
        space.add(pymunk.DampedSpring(*ends, length, keys["stiffness"], keys.get("damping", 0)))
    else:
        space.add(pymunk.SlideJoint(*ends, 0 if keys["kind"] == "rope" else length, length))


def main() -> None:
    keys = read()
    # One damping serves every body, and its spin too.
    rates = {it["drag"] for it in keys["body"]}
    rates |= {it.get("angular_drag", 0) for it in keys["body"] if "moments" in it}
    skip_if(keys["dimensions"] != 2 or len(rates) > 1)
    space = pymunk.Space()
    space.gravity, space.damping = keys["gravity"], math.exp(-rates.pop())
    space.collision_slop = 0.005  # The default suits pixels.
    for surface in keys["wall"] + keys["obstacle"]:
        add_surface(space, surface)
    bodies = {it.get("name"): add_body(space, it, keys.get("collision")) for it in keys["body"]}
    for link in keys["link"]:
        add_link(space, link, bodies)

    def row() -> Iterator[float]:
        for body in bodies.values():
            yield from (*body.position, *body.velocity, body.angular_velocity, body.angle)

    def step(time: float) -> None:
        for body, own in zip(bodies.values(), keys["body"], strict=True):
            for load in forces_at(own, time):
                turn = body.angle if load.get("frame") == "body" else 0
                force = Vec2d(*load.get("force", (0, 0))).rotated(turn)
                body.apply_force_at_world_point(
                    force, body.local_to_world(load.get("point", (0, 0)))
                )
                body.torque += load.get("torque", 0)
        space.step(1 / keys["hz"])

    run(keys, row, step)


main()
