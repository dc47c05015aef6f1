// Pinball lane
// One line a frame on standard input: dt, then the keys that are down.

const MAX_STEP = 1 / 200;
const SLOPE = 420;
const ball = { y: 600, vy: 0 };
let pulled = 0;

function step(h) {
  ball.vy += SLOPE * h;
  ball.vy -= ball.vy * 0.2 * h;
  ball.y += ball.vy * h;
  if (ball.y > 600) {
    ball.y = 600;
    ball.vy = ball.vy > 40 ? -0.4 * ball.vy : 0;
  }
}

require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const words = line.trim().split(/\s+/);
  const dt = Number(words[0]);
  const keys = new Set(words.slice(1));
  if (keys.has('plunge')) {
    pulled = Math.min(1, pulled + 3 * dt);
  } else if (pulled > 0) {
    ball.vy = -520 * pulled;
    pulled = 0;
  }
  const n = Math.ceil(dt / MAX_STEP);
  for (let i = 0; i < n; i++) step(dt / n);
  console.log(`y=${ball.y.toFixed(2)} plunger=${pulled.toFixed(2)}`);
});
