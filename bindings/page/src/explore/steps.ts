// The code of each step that `compare` may advise. It is JavaScript, for one axis.

const GENERAL = "// acceleration(p, v) is your gravity, drag and other forces.";

export const STEPS: Record<string, string> = {
  "semi-implicit": `${GENERAL}
v += acceleration(p, v) * dt;
p += v * dt;`,

  trapezoid: `${GENERAL}
const old = v;
v += acceleration(p, v) * dt;
p += (old + v) / 2 * dt;`,

  "velocity-verlet": `${GENERAL}
const a = acceleration(p, v);
p += (v + a * dt / 2) * dt;
v += (a + acceleration(p, v + a * dt)) / 2 * dt;`,

  rk4: `${GENERAL}
const a1 = acceleration(p, v), v2 = v + a1 * dt / 2;
const a2 = acceleration(p + v * dt / 2, v2), v3 = v + a2 * dt / 2;
const a3 = acceleration(p + v2 * dt / 2, v3), v4 = v + a3 * dt;
const a4 = acceleration(p + v3 * dt, v4);
p += (v + 2 * v2 + 2 * v3 + v4) / 6 * dt;
v += (a1 + 2 * a2 + 2 * a3 + a4) / 6 * dt;`,

  exact: `// g is gravity, and k the drag's rate: the force is g - k * v.
const z = k * dt, a = g - k * v;
const s = z < 0.01
  ? 0.5 - z / 6 + z * z / 24 - z * z * z / 120
  : (Math.exp(-z) - 1 + z) / (z * z);
p += (v + a * dt * s) * dt;
v += a * dt * (1 - z * s);`,
};

export const EXACT_SPRING = `// The force is k * (anchor - p) - c * v. Gravity g moves the anchor by g / k.
let t = dt, doublings = 0, d = 0, g = 0, h = 0, before = 0, term = 1;
while ((c + Math.sqrt(k)) * t > 0.5) { t /= 2; doublings++; }
for (let n = 1; n <= 14; n++) {
  d += term; g += term * t / n; h += term * t * t / (n * (n + 1));
  [before, term] = [term / n, -(c * term + k * t * before) * t / n];
}
for (; doublings > 0; doublings--)
  [d, g, h] = [d * d - k * g * g, g * (d + 1 - k * h), h * (2 - k * h) + g * g];
const force = k * (anchor - p);
[p, v] = [p + v * g + force * h, v * d + force * g];`;

export const TIME_OF_IMPACT = `// step(p, v, dt) gives [p, v]. gap(p) is the distance to the surface.
let touch = dt;
if (gap(step(p, v, dt)[0]) < 0) {
  touch = 0;
  for (let part = dt / 2; part > 1e-9; part /= 2)
    if (gap(step(p, v, touch + part)[0]) >= 0) touch += part;
}
[p, v] = step(p, v, touch);
if (touch < dt) [p, v] = step(p, -restitution * v, dt - touch);`;
