"""Runs pymunk through truearc's suite for engines. For another engine, rewrite `world_of`."""

import re

import pymunk
import pytest

import truearc

SUITE = truearc.catalogue("engine")


def world_of(keys):
    """A step function that advances a new world, with a ball of mass 1, and reads its state back."""
    space, radius = pymunk.Space(), keys["radius"]
    space.gravity = keys["gravity"]
    # pymunk's own default suits pixels: it lets a body sink by 0.1 units.
    space.collision_slop = 0.001
    ball = pymunk.Body(1, keys.get("inertia", float("inf")) * radius**2)
    ball.position, ball.velocity = keys["position"], keys["velocity"]
    shape = pymunk.Circle(ball, radius)
    shape.friction = shape.elasticity = 1  # It multiplies each wall's own.
    space.add(ball, shape)

    ground = space.static_body
    for wall in keys.get("wall", []):
        point, along = pymunk.Vec2d(*wall["point"]), pymunk.Vec2d(*wall["normal"]).perpendicular()
        side = pymunk.Segment(ground, point - 100 * along, point + 100 * along, 0)
        side.friction, side.elasticity = wall.get("friction", 0), wall["restitution"]
        space.add(side)
    # The inside of a hollow ball holds the body as a rope from its centre does.
    for bowl in (obstacle["ball"] for obstacle in keys.get("obstacle", [])):
        rope = bowl["radius"] - radius
        space.add(pymunk.SlideJoint(ground, ball, bowl["center"], (0, 0), 0, rope))
    if spring := keys.get("spring"):
        constants = spring["stiffness"], spring["damping"]
        space.add(pymunk.DampedSpring(ground, ball, spring["anchor"], (0, 0), 0, *constants))

    def step(position, velocity, dt):
        space.step(dt)
        return ball.position, ball.velocity

    return step


@pytest.mark.parametrize("name", SUITE)
def test_the_engine_is_sound(name):
    scenario = SUITE[name]
    keys = scenario.to_dict()
    allowed = float(re.search(r"is within (\S+)", keys["description"])[1])
    # A bounce drifts out of phase even in a sound engine, so it is judged by its apexes.
    limit = "apex_tolerance" if "bounce" in keys["tags"] else "tolerance"
    result = truearc.check_step(scenario, world_of(keys), **{limit: allowed})
    assert result.passed, f"{keys['description']}\n{result}"
