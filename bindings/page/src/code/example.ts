// The code that "Test my code" opens on.

/** The example's bug. The probe's own fix takes its place. */
export const FAULTY_LINE = "vx *= 0.9;";

export const EXAMPLE = `let x = 0, y = 0, vx = 0, vy = 0;

function update(dt, keys) {
  if (keys.has("right")) {
    vx = 200;
  } else {
    ${FAULTY_LINE}
  }
  x += vx * dt;

  if (keys.has("jump") && y === 0) vy = -600;
  y += (vy + 750 * dt) * dt;
  vy += 1500 * dt;
  if (y >= 0) y = vy = 0;

  return { x, y, vx };
}
`;

export const EXAMPLE_KEYS = [
  { name: "right", from: "0.2", until: "1.5" },
  { name: "jump", from: "0.5", until: "0.7" },
];
