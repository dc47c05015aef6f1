// Bomb fuse
// One line a frame on standard input: dt, then the keys that are down.

const WALK = 96;
const BLAST_SPEED = 120;
const BLAST_RADIUS = 96;
let x = 48;
let bomb = null;
let blast = 0;

function updateBomb(dt) {
  if (bomb.fuse > 0) {
    bomb.fuse -= dt;
    if (bomb.fuse <= 0) console.log('BOOM');
  } else {
    blast = Math.min(BLAST_RADIUS, blast + BLAST_SPEED * dt);
  }
}

require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const words = line.trim().split(/\s+/);
  const dt = Number(words[0]);
  const keys = new Set(words.slice(1));
  if (keys.has('right')) x += WALK * dt;
  if (keys.has('left')) x -= WALK * dt;
  if (keys.has('bomb') && !bomb) bomb = { x, fuse: 1.5 };
  if (bomb) updateBomb(dt);
  console.log(`x=${x.toFixed(1)} blast=${blast.toFixed(1)}`);
});
