// Mouse look
// One line a frame on standard input: dt, then the keys that are down.

const LOOK_SPEED = 5400;
const WALK = 4.5;
const player = { x: 0, z: 0, yaw: 0 };

function readLook(keys, dt) {
  return keys.has('turn') ? LOOK_SPEED * dt : 0;
}

function update(dt, keys) {
  const look = readLook(keys, dt);
  player.yaw += look * dt;
  const a = (player.yaw * Math.PI) / 180;
  const forward = Number(keys.has('w')) - Number(keys.has('s'));
  player.x += Math.sin(a) * forward * WALK * dt;
  player.z += Math.cos(a) * forward * WALK * dt;
}

require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const words = line.trim().split(/\s+/);
  const dt = Number(words[0]);
  const keys = new Set(words.slice(1));
  update(dt, keys);
  console.log(`x: ${player.x.toFixed(3)}, z: ${player.z.toFixed(3)}, yaw: ${player.yaw.toFixed(2)}`);
});
