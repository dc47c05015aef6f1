// Endless scroll
// One line a frame on standard input: dt, then the keys that are down.

const GRAVITY = 1500;
const JUMP = 720;
const speed = 300;
const dino = { y: 0, vy: 0 };
let distance = 0;

function update(dt, keys) {
  distance += Math.round(speed * dt);
  if (keys.has('space') && dino.y === 0) dino.vy = JUMP;
  const g = keys.has('down') ? GRAVITY * 3 : GRAVITY;
  dino.y += dino.vy * dt - 0.5 * g * dt * dt;
  dino.vy -= g * dt;
  if (dino.y <= 0) {
    dino.y = 0;
    dino.vy = 0;
  }
}

require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const words = line.trim().split(/\s+/);
  const dt = Number(words[0]);
  const keys = new Set(words.slice(1));
  update(dt, keys);
  console.log({ distance: Math.round(distance), y: Math.round(dino.y) });
});
