// Scope fov
// One line a frame on standard input: dt, then the keys that are down.

const HIP_FOV = 75;
const SCOPE_FOV = 30;
const player = { z: 0, speed: 0 };
const camera = { fov: HIP_FOV };

function moveToward(a, b, step) {
  return Math.abs(b - a) <= step ? b : a + Math.sign(b - a) * step;
}

function update(dt, keys) {
  const aiming = keys.has('aim');
  const want = keys.has('w') ? (aiming ? 2 : 5) : 0;
  player.speed = moveToward(player.speed, want, 20 * dt);
  player.z -= player.speed * dt;
  const goal = aiming ? SCOPE_FOV : HIP_FOV;
  camera.fov += (goal - camera.fov) * 0.08;
}

require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const words = line.trim().split(/\s+/);
  const dt = Number(words[0]);
  const keys = new Set(words.slice(1));
  update(dt, keys);
  console.log(JSON.stringify({ z: player.z, fov: camera.fov }));
});
