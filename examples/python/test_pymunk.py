import pymunk

import truearc


def test_a_pymunk_throw_follows_the_exact_path():
    throw = truearc.Scenario.from_catalogue("linear")  # keeps half its velocity each second
    space, ball = pymunk.Space(), pymunk.Body(mass=1, moment=1)
    space.gravity, space.damping = (0, -9.81), 0.5
    ball.position, ball.velocity = (0, 10), (12, 8)
    space.add(ball)

    def step(position, velocity, dt):
        space.step(dt)
        return ball.position, ball.velocity

    truearc.assert_follows(throw, 0.3, step)
