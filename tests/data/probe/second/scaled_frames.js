// Scaled frames
// One line a frame on standard input: dt, then the keys that are down.

// Constants are per frame at 60 Hz, and scaled by the ticker's delta.
const ACCEL = 0.35;
const FRICTION = 0.965;
const bunny = { x: 100, y: 400, vx: 0, vy: 0, rotation: 0 };

function tick(delta, keys) {
  if (keys.has('right')) bunny.vx += ACCEL * delta;
  if (keys.has('left')) bunny.vx -= ACCEL * delta;
  if (keys.has('up')) bunny.vy -= ACCEL * delta;
  if (keys.has('down')) bunny.vy += ACCEL * delta;
  const keep = Math.pow(FRICTION, delta);
  bunny.vx *= keep;
  bunny.vy *= keep;
  bunny.x += bunny.vx * delta;
  bunny.y += bunny.vy * delta;
  bunny.rotation += 0.02 * delta;
}

require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const words = line.trim().split(/\s+/);
  const dt = Number(words[0]);
  const keys = new Set(words.slice(1));
  tick(dt * 60, keys);
  console.log([bunny.x, bunny.y, bunny.rotation].map((v) => v.toFixed(3)).join(', '));
});
