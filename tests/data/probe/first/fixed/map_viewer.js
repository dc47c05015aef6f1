// Map viewer
const PAN = 420;
const ZOOM_STEP = 1.015;
const view = { x: 0, y: 0, zoom: 1 };

function clamp(v, lo, hi) {
  return Math.min(hi, Math.max(lo, v));
}

function update(dt, keys) {
  const pan = (PAN * dt) / view.zoom;
  if (keys.has('a')) view.x -= pan;
  if (keys.has('d')) view.x += pan;
  if (keys.has('w')) view.y -= pan;
  if (keys.has('s')) view.y += pan;
  if (keys.has('e')) view.zoom *= ZOOM_STEP ** (dt * 60);
  if (keys.has('q')) view.zoom /= ZOOM_STEP ** (dt * 60);
  view.zoom = clamp(view.zoom, 0.1, 20);
}

console.log('map loaded');
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const words = line.trim().split(/\s+/);
  const dt = Number(words[0]);
  const keys = new Set(words.slice(1));
  update(dt, keys);
  console.log(`x=${view.x.toFixed(1)} y=${view.y.toFixed(1)} zoom=${view.zoom.toFixed(3)}`);
});
