// Beach ball
const GRAVITY = 600;
const BOUNCE = 0.75;
const FLOOR = 460;
const WALL = 420;
const ball = { x: 60, y: 60, vx: 80, vy: 0 };

function update(dt, keys) {
  if (keys.has('right')) ball.vx += 120 * dt;
  ball.vy += GRAVITY * dt;
  ball.x += ball.vx * dt;
  ball.y += ball.vy * dt;
  if (ball.y > FLOOR) {
    ball.y = FLOOR;
    ball.vy = -ball.vy * BOUNCE;
  }
  if (ball.x > WALL) {
    ball.x = WALL;
    ball.vx = -ball.vx * BOUNCE;
  }
}

require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const words = line.trim().split(/\s+/);
  const dt = Number(words[0]);
  const keys = new Set(words.slice(1));
  update(dt, keys);
  console.log('ball', ball.x.toFixed(2), ball.y.toFixed(2));
});
