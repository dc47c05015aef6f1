// Canvas tank
const STEP = 1 / 60;
const tank = { x: 100, y: 300, angle: 0, speed: 0 };
let lag = 0;

function tick(keys) {
  if (keys.has('left')) tank.angle -= 1.5 * STEP;
  if (keys.has('right')) tank.angle += 1.5 * STEP;
  if (keys.has('up')) {
    tank.speed = Math.min(140, tank.speed + 5);
  } else {
    tank.speed *= 0.92;
  }
  tank.x += Math.cos(tank.angle) * tank.speed * STEP;
  tank.y += Math.sin(tank.angle) * tank.speed * STEP;
}

require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const words = line.trim().split(/\s+/);
  const dt = Number(words[0]);
  const keys = new Set(words.slice(1));
  lag += dt;
  if (lag >= STEP - 1e-6) {
    tick(keys);
    lag = 0;
  }
  console.log(JSON.stringify({ x: +tank.x.toFixed(2), y: +tank.y.toFixed(2), angle: +tank.angle.toFixed(3) }));
});
