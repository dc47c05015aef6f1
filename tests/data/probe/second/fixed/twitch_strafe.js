// Twitch strafe
// One line a frame on standard input: dt, then the keys that are down.

const SPEED = 8;
const SNAP = 62;
const player = { x: 0, vx: 0 };

const lerp = (a, b, t) => a + (b - a) * t;

function wishSpeed(keys) {
  let wish = 0;
  if (keys.has('d')) wish += SPEED;
  if (keys.has('a')) wish -= SPEED;
  return keys.has('ctrl') ? wish / 2 : wish;
}

require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const words = line.trim().split(/\s+/);
  const dt = Number(words[0]);
  const keys = new Set(words.slice(1));
  const wish = wishSpeed(keys);
  player.vx = lerp(player.vx, wish, Math.min(1, SNAP * dt));
  player.x += player.vx * dt;
  console.log(`x=${player.x.toFixed(3)} vx=${player.vx.toFixed(3)}`);
});
