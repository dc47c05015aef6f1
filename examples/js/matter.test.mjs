import { test } from "node:test";
import Matter from "matter-js";
import { Scenario, assertFollows } from "truearc";

test("a matter-js throw follows the exact path", () => {
  const drag = { engine: "matter-js", damping: 0.01 }; // its `frictionAir`
  const start = { position: [0, 0], velocity: [300, -600] }; // pixels and seconds
  const lob = new Scenario({ ...start, gravity: [0, 1000], drag, duration: 1, hz: 60 });
  const [engine, ball] = [Matter.Engine.create(), Matter.Bodies.circle(0, 0, 10)];
  Matter.Composite.add(engine.world, ball);
  Matter.Body.setVelocity(ball, { x: 300 / 60, y: -600 / 60 }); // pixels in 1/60 s
  assertFollows(lob, 12, (position, velocity, dt) => {
    Matter.Engine.update(engine, 1000 * dt);
    return [ball.position, Matter.Vector.mult(ball.velocity, 60)];
  });
});
