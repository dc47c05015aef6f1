//! More side-on games: flappers, runners and game-jam platformers.

use crate::game::{Console, Game};

pub(super) const GAMES: &[Game] = &[ICE_CAVE, FLAPPER, DINO, JETPACK, PIXEL_FROG, GATED_NINJA];

/// A platformer with dt everywhere but in its friction, `vx *= 0.9`.
const ICE_CAVE: Game = Game {
    name: "ice-cave",
    cause: Some("damping-per-step"),
    console: Console::Love,
    rates: [60.0, 144.0],
    seconds: 4.0,
    keys: &[("right", 0.2, 1.4), ("jump", 2.0, 2.1), ("left", 2.9, 3.4)],
    start: || {
        let (mut x, mut y, mut vx, mut vy) = (80.0, 320.0, 0.0, 0.0);
        Box::new(move |dt, keys| {
            vx += 1800.0 * keys.axis("left", "right") * dt;
            vx *= 0.9;
            vy += 1100.0 * dt;
            if keys.pressed("jump") && y >= 320.0 {
                vy = -450.0;
            }
            x += vx * dt;
            y += vy * dt;
            if y > 320.0 {
                (y, vy) = (320.0, 0.0);
            }
            vec![x, y]
        })
    },
};

/// A flappy bird in pixels a millisecond, which waits for the first flap. Sound.
const FLAPPER: Game = Game {
    name: "flapper",
    cause: None,
    console: Console::Browser,
    rates: [60.0, 144.0],
    seconds: 3.5,
    keys: &[("flap", 0.2, 0.3), ("flap", 0.8, 0.9), ("flap", 1.3, 1.4), ("flap", 2.1, 2.2)],
    start: || {
        let (mut y, mut vy, mut started) = (260.0, 0.0_f64, false);
        Box::new(move |dt, keys| {
            let ms = (dt * 1000.0).min(50.0);
            if keys.pressed("flap") {
                (vy, started) = (-0.38, true);
            }
            if started {
                vy = (vy + 0.0011 * ms).min(0.55);
                y = f64::min(y + vy * ms, 480.0);
            }
            vec![90.0, y]
        })
    },
};

/// An endless runner that scrolls by dt, but jumps and falls by the frame.
const DINO: Game = Game {
    name: "dino",
    cause: Some("missing-dt"),
    console: Console::Browser,
    rates: [60.0, 144.0],
    seconds: 3.5,
    keys: &[("jump", 0.4, 0.5), ("jump", 2.2, 2.3)],
    start: || {
        let (mut distance, mut speed, mut y, mut vy) = (0.0, 300.0, 150.0, 0.0);
        Box::new(move |dt, keys| {
            speed += 6.0 * dt;
            distance += speed * dt;
            if keys.pressed("jump") && y >= 150.0 {
                vy = -11.0;
            }
            y += vy;
            if y < 150.0 {
                vy += 0.6;
            } else {
                (y, vy) = (150.0, 0.0);
            }
            vec![distance, y]
        })
    },
};

/// A jetpack runner whose delta is in 60 Hz frames, with drag as a power of it. Sound.
const JETPACK: Game = Game {
    name: "jetpack",
    cause: None,
    console: Console::Browser,
    rates: [30.0, 144.0],
    seconds: 5.0,
    keys: &[("fly", 0.3, 1.1), ("fly", 1.9, 2.5)],
    start: || {
        let (mut x, mut y, mut vy) = (0.0, 520.0, 0.0);
        Box::new(move |dt, keys| {
            let delta = dt * 60.0;
            vy += if keys.down("fly") { -0.25 } else { 0.2 } * delta;
            vy *= 0.98_f64.powf(delta);
            x += 4.0 * delta;
            y += vy * delta;
            if !(40.0..=520.0).contains(&y) {
                (y, vy) = (f64::clamp(y, 40.0, 520.0), 0.0);
            }
            vec![x, y]
        })
    },
};

/// A hopper that keeps its vertical speed in an int, so gravity is cut each frame.
const PIXEL_FROG: Game = Game {
    name: "pixel-frog",
    cause: Some("truncated-velocity"),
    console: Console::Pygame,
    rates: [60.0, 144.0],
    seconds: 5.0,
    keys: &[("jump", 0.3, 0.4), ("right", 2.4, 3.4), ("jump", 2.7, 2.8)],
    start: || {
        let (mut x, mut y, mut vy) = (60.0, 440.0, 0.0_f64);
        Box::new(move |dt, keys| {
            if keys.pressed("jump") && y >= 440.0 {
                vy = -150.0;
            }
            vy = (vy + 160.0 * dt).trunc();
            x += 70.0 * keys.axis("left", "right") * dt;
            y += vy * dt;
            if y > 440.0 {
                (y, vy) = (440.0, 0.0);
            }
            vec![x, y]
        })
    },
};

/// Steps by 1/50 s once that much has passed, then sets its timer back to zero.
const GATED_NINJA: Game = Game {
    name: "gated-ninja",
    cause: Some("wrong-rate"),
    console: Console::Browser,
    rates: [60.0, 144.0],
    seconds: 3.5,
    keys: &[("right", 0.2, 1.6), ("jump", 0.8, 0.9), ("jump", 2.2, 2.3)],
    start: || {
        const STEP: f64 = 1.0 / 50.0;
        let (mut x, mut y, mut vy, mut timer) = (30.0, 280.0, 0.0, 0.0);
        Box::new(move |dt, keys| {
            if keys.pressed("jump") && y >= 280.0 {
                vy = -480.0;
            }
            timer += dt;
            if timer >= STEP {
                timer = 0.0;
                vy += 1700.0 * STEP;
                x += 220.0 * keys.axis("left", "right") * STEP;
                y += vy * STEP;
                if y > 280.0 {
                    (y, vy) = (280.0, 0.0);
                }
            }
            vec![x, y]
        })
    },
};
