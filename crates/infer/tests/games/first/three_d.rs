//! First- and third-person controllers.

use crate::game::{Console, Game, lerp, move_toward};

pub(super) const GAMES: &[Game] =
    &[UNITY_WALKER, UNITY_LEAPER, GODOT_SLIDER, STRAFER, MARBLE, GALLERY, SKY_MAZE];

/// A `CharacterController` with smoothed axes and a jump set from its height. Sound.
const UNITY_WALKER: Game = Game {
    name: "unity-walker",
    cause: None,
    console: Console::Unity,
    rates: [60.0, 144.0],
    seconds: 4.0,
    keys: &[("forward", 0.2, 1.8), ("jump", 1.0, 1.1), ("right", 2.4, 3.2)],
    start: || {
        let (mut p, mut input, mut vy) = ([0.0, 1.08, 0.0], [0.0; 2], 0.0);
        Box::new(move |dt, keys| {
            let grounded = p[1] <= 1.08;
            if grounded && vy < 0.0 {
                vy = -2.0;
            }
            input[0] = move_toward(input[0], keys.axis("left", "right"), 3.0 * dt);
            input[1] = move_toward(input[1], keys.axis("back", "forward"), 3.0 * dt);
            if grounded && keys.pressed("jump") {
                vy = f64::sqrt(2.0 * 1.5 * 9.81);
            }
            vy -= 9.81 * dt;
            p[0] += input[0] * 6.0 * dt;
            p[1] = f64::max(p[1] + vy * dt, 1.08);
            p[2] += input[1] * 6.0 * dt;
            p.to_vec()
        })
    },
};

/// A `CharacterController` whose jump speed is `jumpForce * Time.deltaTime`.
const UNITY_LEAPER: Game = Game {
    name: "unity-leaper",
    cause: Some("extra-dt"),
    console: Console::Unity,
    rates: [60.0, 144.0],
    seconds: 4.0,
    keys: &[("forward", 0.2, 1.4), ("jump", 0.6, 0.7), ("jump", 2.3, 2.4)],
    start: || {
        let (mut y, mut z, mut vy) = (1.0, 0.0, 0.0);
        Box::new(move |dt, keys| {
            if y <= 1.0 {
                vy = if keys.pressed("jump") { 520.0 * dt } else { 0.0 };
            }
            vy -= 18.0 * dt;
            y = f64::max(y + vy * dt, 1.0);
            z += 5.0 * keys.axis("back", "forward") * dt;
            vec![0.0, y, z]
        })
    },
};

/// A 3D body whose walking speed is scaled by delta before `move_and_slide` scales it again.
const GODOT_SLIDER: Game = Game {
    name: "godot-slider",
    cause: Some("extra-dt"),
    console: Console::Godot,
    rates: [60.0, 120.0],
    seconds: 3.5,
    keys: &[("forward", 0.2, 1.3), ("jump", 1.6, 1.7), ("right", 2.6, 3.1)],
    start: || {
        let (mut p, mut v) = ([0.0_f64; 3], [0.0; 3]);
        Box::new(move |dt, keys| {
            v[0] = keys.axis("left", "right") * 300.0 * dt;
            v[2] = keys.axis("forward", "back") * 300.0 * dt;
            if p[1] > 0.0 {
                v[1] -= 9.8 * dt;
            } else {
                v[1] = if keys.pressed("jump") { 4.5 } else { 0.0 };
            }
            for (p, v) in p.iter_mut().zip(v) {
                *p += v * dt;
            }
            p[1] = p[1].max(0.0);
            p.to_vec()
        })
    },
};

/// Quake's ground friction, with its stop speed, and acceleration along the wish. Sound.
const STRAFER: Game = Game {
    name: "strafer",
    cause: None,
    console: Console::Csv,
    rates: [60.0, 144.0],
    seconds: 4.0,
    keys: &[("forward", 0.2, 2.2), ("right", 0.9, 1.6), ("jump", 1.8, 1.9)],
    start: || {
        let (mut p, mut v) = ([0.0_f64; 3], [0.0_f64; 3]);
        Box::new(move |dt, keys| {
            if p[2] <= 0.0 {
                v[2] = if keys.pressed("jump") { 270.0 } else { 0.0 };
            }
            let (grounded, speed) = (p[2] <= 0.0 && v[2] <= 0.0, v[0].hypot(v[1]));
            if grounded && speed > 0.0 {
                let kept = (speed - speed.max(100.0) * 4.0 * dt).max(0.0) / speed;
                v = [v[0] * kept, v[1] * kept, 0.0];
            }
            let (ahead, side) = (keys.axis("back", "forward"), keys.axis("left", "right"));
            let length = ahead.hypot(side).max(1.0);
            let wish = [ahead / length, side / length];
            let room = if grounded { 320.0 } else { 30.0 } - v[0] * wish[0] - v[1] * wish[1];
            let gain = room.clamp(0.0, 3200.0 * dt);
            v = [v[0] + gain * wish[0], v[1] + gain * wish[1], v[2] - 800.0 * dt];
            p = [p[0] + v[0] * dt, p[1] + v[1] * dt, (p[2] + v[2] * dt).max(0.0)];
            p.to_vec()
        })
    },
};

/// A rigid body with drag, stepped at 50 Hz and drawn between its last two steps. Sound.
const MARBLE: Game = Game {
    name: "marble",
    cause: None,
    console: Console::Unity,
    rates: [60.0, 144.0],
    seconds: 4.5,
    keys: &[("forward", 0.2, 1.6), ("right", 1.2, 2.2)],
    start: || {
        const STEP: f64 = 0.02;
        let (mut p, mut last, mut v, mut owed) = ([0.0; 2], [0.0; 2], [0.0; 2], 0.0);
        Box::new(move |dt, keys| {
            let force = [keys.axis("left", "right"), keys.axis("back", "forward")];
            owed += dt.min(0.333);
            while owed >= STEP {
                owed -= STEP;
                last = p;
                for i in 0..2 {
                    v[i] = (v[i] + 10.0 * force[i] * STEP) / (1.0 + 1.2 * STEP);
                    p[i] += v[i] * STEP;
                }
            }
            vec![lerp(last[0], p[0], owed / STEP), 0.5, lerp(last[1], p[1], owed / STEP)]
        })
    },
};

/// A three.js walker whose velocity is lerped toward the keys' by 0.08 a frame.
const GALLERY: Game = Game {
    name: "gallery",
    cause: Some("damping-per-step"),
    console: Console::Browser,
    rates: [30.0, 144.0],
    seconds: 4.0,
    keys: &[("forward", 0.2, 1.5), ("right", 2.2, 3.0)],
    start: || {
        let (mut x, mut z, mut vx, mut vz) = (0.0, 8.0, 0.0, 0.0);
        Box::new(move |dt, keys| {
            let dt = dt.min(0.1);
            vx = lerp(vx, 4.0 * keys.axis("left", "right"), 0.08);
            vz = lerp(vz, 4.0 * keys.axis("forward", "back"), 0.08);
            x += vx * dt;
            z += vz * dt;
            vec![x, 1.6, z]
        })
    },
};

/// A three.js first-person walker with four substeps, a capped dt and exponential drag. Sound.
const SKY_MAZE: Game = Game {
    name: "sky-maze",
    cause: None,
    console: Console::Browser,
    rates: [60.0, 144.0],
    seconds: 4.0,
    keys: &[("forward", 0.2, 1.8), ("jump", 1.0, 1.1), ("left", 2.6, 3.2)],
    start: || {
        let (mut p, mut v) = ([0.0, 1.7, 0.0], [0.0; 3]);
        Box::new(move |dt, keys| {
            let h = dt.min(0.05) / 4.0;
            for _ in 0..4 {
                let grounded = p[1] <= 1.7;
                let (push, drag) = if grounded { (36.0, 6.0) } else { (7.0, 0.7) };
                if grounded {
                    v[1] = if keys.down("jump") { 9.0 } else { 0.0 };
                }
                v[0] += push * keys.axis("left", "right") * h;
                v[1] -= 24.0 * h;
                v[2] += push * keys.axis("forward", "back") * h;
                for (p, v) in p.iter_mut().zip(&mut v) {
                    *v *= f64::exp(-drag * h);
                    *p += *v * h;
                }
                p[1] = f64::max(p[1], 1.7);
            }
            p.to_vec()
        })
    },
};
