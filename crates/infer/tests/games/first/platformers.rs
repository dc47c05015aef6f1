//! Side-on games that run and jump.

use crate::game::{Console, Game, move_toward};

pub(super) const GAMES: &[Game] = &[PLUMBER, CLIMBER, JUMPY, GODOT_KNIGHT, COYOTE, HIGH_HOPPER];

/// A Mario clone with quadratic drag and a held jump, on an accumulator at 60 Hz. Sound.
const PLUMBER: Game = Game {
    name: "plumber",
    cause: None,
    console: Console::Browser,
    rates: [60.0, 144.0],
    seconds: 4.0,
    keys: &[("right", 0.2, 2.4), ("jump", 1.2, 1.6)],
    start: || {
        const STEP: f64 = 1.0 / 60.0;
        let (mut x, mut y, mut vx, mut vy) = (64.0, 192.0, 0.0_f64, 0.0);
        let (mut owed, mut boost) = (0.0, 0.0);
        Box::new(move |dt, keys| {
            if keys.pressed("jump") && y >= 192.0 {
                boost = 0.21;
            }
            owed += dt;
            while owed >= STEP {
                owed -= STEP;
                let run = keys.axis("left", "right");
                vx = if run == 0.0 {
                    move_toward(vx, 0.0, 300.0 * STEP)
                } else {
                    vx + 400.0 * run * STEP
                };
                vx -= vx * vx.abs() / 2500.0;
                if boost > 0.0 && keys.down("jump") {
                    vy = -230.0;
                }
                boost -= STEP;
                x += vx * STEP;
                y = f64::min(y + vy * STEP, 192.0);
                vy = if y < 192.0 { vy + 1500.0 * STEP } else { 0.0 };
            }
            vec![x, y]
        })
    },
};

/// A Celeste-like on whole pixels that keeps its remainders and floats at the apex. Sound.
const CLIMBER: Game = Game {
    name: "climber",
    cause: None,
    console: Console::Csv,
    rates: [60.0, 144.0],
    seconds: 3.5,
    keys: &[("right", 0.2, 1.7), ("jump", 0.7, 1.1), ("left", 2.1, 2.8)],
    start: || {
        let (mut p, mut v, mut rest) = ([24.0, 160.0], [0.0_f64; 2], [0.0_f64; 2]);
        let mut held = 0.0;
        Box::new(move |dt, keys| {
            let grounded = p[1] >= 160.0;
            let grip = if grounded { 950.0 } else { 620.0 };
            v[0] = move_toward(v[0], 95.0 * keys.axis("left", "right"), grip * dt);
            let gravity = if v[1].abs() < 40.0 && keys.down("jump") { 440.0 } else { 880.0 };
            v[1] =
                if grounded && v[1] >= 0.0 { 0.0 } else { move_toward(v[1], 170.0, gravity * dt) };
            if grounded && keys.pressed("jump") {
                held = 0.195;
            }
            if held > 0.0 && keys.down("jump") {
                v[1] = -115.0;
            }
            held -= dt;
            for i in 0..2 {
                rest[i] += v[i] * dt;
                let whole = rest[i].round();
                rest[i] -= whole;
                p[i] += whole;
            }
            p[1] = p[1].min(160.0);
            p.to_vec()
        })
    },
};

/// A pygame tutorial's platformer with `acc += vel * FRICTION`. It has no dt anywhere.
const JUMPY: Game = Game {
    name: "jumpy",
    cause: Some("missing-dt"),
    console: Console::Pygame,
    rates: [30.0, 60.0],
    seconds: 4.0,
    keys: &[("right", 0.2, 1.2), ("jump", 1.8, 1.9), ("left", 3.0, 3.4)],
    start: || {
        let (mut x, mut y, mut vx, mut vy) = (40.0, 560.0, 0.0, 0.0);
        Box::new(move |_, keys| {
            if keys.pressed("jump") && y >= 560.0 {
                vy = -16.0;
            }
            let (ax, ay) = (0.6 * keys.axis("left", "right") + vx * -0.11, 0.9);
            vx += ax;
            vy += ay;
            x += vx + 0.5 * ax;
            y += vy + 0.5 * ay;
            if y > 560.0 {
                (y, vy) = (560.0, 0.0);
            }
            vec![x, y]
        })
    },
};

/// A Godot character moved in `_process`, with `velocity.y += GRAVITY` and no delta on it.
const GODOT_KNIGHT: Game = Game {
    name: "godot-knight",
    cause: Some("missing-dt"),
    console: Console::Godot,
    rates: [60.0, 144.0],
    seconds: 3.5,
    keys: &[("right", 0.2, 1.4), ("jump", 0.7, 0.8), ("jump", 2.1, 2.2)],
    start: || {
        let (mut x, mut y, mut vy) = (120.0, 480.0, 0.0);
        Box::new(move |dt, keys| {
            vy += 20.0;
            if keys.pressed("jump") && y >= 480.0 {
                vy = -550.0;
            }
            x += 200.0 * keys.axis("left", "right") * dt;
            y += vy * dt;
            if y > 480.0 {
                (y, vy) = (480.0, 0.0);
            }
            vec![x, y]
        })
    },
};

/// Jumps, then runs off a ledge, with coyote time, a jump cut and a terminal velocity. Sound.
const COYOTE: Game = Game {
    name: "coyote",
    cause: None,
    console: Console::Godot,
    rates: [60.0, 144.0],
    seconds: 4.0,
    keys: &[("right", 0.2, 2.2), ("jump", 0.5, 1.1), ("jump", 2.8, 3.4)],
    start: || {
        let (mut x, mut y, mut vx, mut vy) = (50.0, 200.0, 0.0, 0.0_f64);
        let mut grace = 0.0;
        Box::new(move |dt, keys| {
            let gravity = if vy > 0.0 { 1600.0 } else { 980.0 };
            vy = (vy + gravity * dt).min(600.0);
            grace -= dt;
            if keys.pressed("jump") && grace > 0.0 {
                (vy, grace) = (-420.0, 0.0);
            }
            if keys.released("jump") && vy < 0.0 {
                vy *= 0.5;
            }
            vx = move_toward(vx, 240.0 * keys.axis("left", "right"), 1400.0 * dt);
            x += vx * dt;
            y += vy * dt;
            let floor = if x < 380.0 { 200.0 } else { 440.0 };
            if y >= floor {
                (y, vy, grace) = (floor, 0.0, 0.1);
            }
            vec![x, y]
        })
    },
};

/// A jump that rises while the key is held, for at most 15 frames.
const HIGH_HOPPER: Game = Game {
    name: "high-hopper",
    cause: Some("frame-timer"),
    console: Console::Love,
    rates: [60.0, 144.0],
    seconds: 3.5,
    keys: &[("jump", 0.3, 1.0), ("right", 1.5, 2.6), ("jump", 1.8, 2.5)],
    start: || {
        let (mut x, mut y, mut vy, mut frames) = (100.0, 400.0, 0.0, 0);
        Box::new(move |dt, keys| {
            if keys.pressed("jump") && y >= 400.0 {
                frames = 15;
            }
            if keys.down("jump") && frames > 0 {
                vy = -340.0;
                frames -= 1;
            } else {
                vy += 1500.0 * dt;
                frames = 0;
            }
            x += 180.0 * keys.axis("left", "right") * dt;
            y += vy * dt;
            if y > 400.0 {
                (y, vy) = (400.0, 0.0);
            }
            vec![x, y]
        })
    },
};
