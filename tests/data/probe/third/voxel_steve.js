// Voxel steve
// One line a frame on standard input: dt, then the keys that are down.

const TICK = 0.05;
let pos = { z: 0, y: 64 };
let last = { ...pos };
const vel = { z: 0, y: 0 };
let partial = 0;

function tick(keys) {
  last = { ...pos };
  const onGround = pos.y <= 64;
  if (onGround && keys.has('space')) vel.y = 0.42;
  if (keys.has('w')) vel.z += onGround ? 0.098 : 0.0196;
  pos = { z: pos.z + vel.z, y: Math.max(64, pos.y + vel.y) };
  vel.y = pos.y <= 64 ? 0 : (vel.y - 0.08) * 0.98;
  vel.z *= onGround ? 0.546 : 0.91;
}

require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const words = line.trim().split(/\s+/);
  const dt = Number(words[0]);
  const keys = new Set(words.slice(1));
  partial += dt / TICK;
  for (; partial >= 1; partial -= 1) tick(keys);
  const y = last.y + (pos.y - last.y) * partial;
  const z = last.z + (pos.z - last.z) * partial;
  console.log(`XYZ: 0.500 / ${y.toFixed(3)} / ${z.toFixed(3)}`);
});
