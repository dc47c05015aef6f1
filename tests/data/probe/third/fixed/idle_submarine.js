// Idle submarine
// One line a frame on standard input: dt, then the keys that are down.

const BALLAST = 9;
const FLOAT = 3;
const WATER = 1.4;
const sub = { depth: 0, sink: 0, oxygen: 100 };

function update(dt, keys) {
  sub.sink += ((keys.has('dive') ? BALLAST : 0) - FLOAT - WATER * sub.sink) * dt;
  sub.depth += sub.sink * dt;
  if (sub.depth <= 0) {
    sub.depth = 0;
    sub.sink = 0;
  }
  if (sub.depth > 1) {
    sub.oxygen -= 0.08 * 60 * dt;
  } else {
    sub.oxygen = Math.min(100, sub.oxygen + 25 * dt);
  }
}

require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const words = line.trim().split(/\s+/);
  const dt = Number(words[0]);
  const keys = new Set(words.slice(1));
  update(dt, keys);
  console.log(JSON.stringify({ depth: +sub.depth.toFixed(2), oxygen: +sub.oxygen.toFixed(1) }));
});
