// Window camera
const WINDOW = 60;
const hero = { x: 0, vx: 0 };
const camera = { x: 0, zoom: 1 };

function damp(a, b, halfLife, dt) {
  return b + (a - b) * Math.pow(2, -dt / halfLife);
}

function update(dt, keys) {
  const input = Number(keys.has('right')) - Number(keys.has('left'));
  hero.vx = damp(hero.vx, input * 250, 0.08, dt);
  hero.x += hero.vx * dt;
  if (hero.x > camera.x + WINDOW) camera.x = hero.x - WINDOW;
  if (hero.x < camera.x - WINDOW) camera.x = hero.x + WINDOW;
  const goal = keys.has('z') ? 1.8 : 1;
  camera.zoom = damp(camera.zoom, goal, 0.15, dt);
  if (Math.abs(camera.zoom - goal) < 0.001) camera.zoom = goal;
}

require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const words = line.trim().split(/\s+/);
  const dt = Number(words[0]);
  const keys = new Set(words.slice(1));
  update(dt, keys);
  console.log(`hero: ${Math.round(hero.x)} camera: ${Math.round(camera.x)} zoom: ${camera.zoom.toFixed(3)}`);
});
