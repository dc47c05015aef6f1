// Lookahead spring
// One line a frame on standard input: dt, then the keys that are down.

const OMEGA = 7;
const LOOK_AHEAD = 0.3;
const runner = { x: 0, v: 0 };
const cam = { x: 0, v: 0 };

// A critically damped spring, stepped by implicit Euler.
function spring(s, goal, dt) {
  const f = 1 + 2 * dt * OMEGA;
  const hoo = dt * OMEGA * OMEGA;
  const det = f + dt * hoo;
  const x = (f * s.x + dt * s.v + dt * hoo * goal) / det;
  s.v = (s.v + hoo * (goal - s.x)) / det;
  s.x = x;
}

require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const words = line.trim().split(/\s+/);
  const dt = Number(words[0]);
  const keys = new Set(words.slice(1));
  const want = 220 * (Number(keys.has('right')) - Number(keys.has('left')));
  runner.v += Math.max(-700 * dt, Math.min(700 * dt, want - runner.v));
  runner.x += runner.v * dt;
  spring(cam, runner.x + runner.v * LOOK_AHEAD, dt);
  console.log('runner=%s cam=%s', runner.x.toFixed(2), cam.x.toFixed(2));
});
