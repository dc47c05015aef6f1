//! Games seen from above.

use crate::game::{Console, Game, lerp, move_toward};

pub(super) const GAMES: &[Game] =
    &[RECT_FARMER, INT_TANK, SLIME_RPG, DODGE_ROLL, KNOCKBACK, TILE_HERO];

/// A walker that keeps its position in a pygame `Rect`, which holds whole pixels.
const RECT_FARMER: Game = Game {
    name: "rect-farmer",
    cause: Some("truncated-position"),
    console: Console::Pygame,
    rates: [60.0, 144.0],
    seconds: 4.0,
    keys: &[("right", 0.2, 1.0), ("down", 1.3, 1.9), ("left", 2.3, 3.1)],
    start: || {
        let speed = 200.0;
        let (mut x, mut y) = (400.0_f64, 200.0_f64);
        Box::new(move |dt, keys| {
            let (mut dx, mut dy) = (keys.axis("left", "right"), keys.axis("up", "down"));
            let length = dx.hypot(dy);
            if length > 0.0 {
                dx /= length;
                dy /= length;
            }
            x = (x + dx * speed * dt).trunc();
            y = (y + dy * speed * dt).trunc();
            vec![x, y]
        })
    },
};

/// A tank that gathers speed, and casts each frame's move to an int.
const INT_TANK: Game = Game {
    name: "int-tank",
    cause: Some("truncated-position"),
    console: Console::Csv,
    rates: [60.0, 120.0],
    seconds: 4.0,
    keys: &[("up", 0.2, 1.8), ("down", 2.4, 3.6)],
    start: || {
        let (mut y, mut speed) = (500, 0.0);
        Box::new(move |dt, keys| {
            let target = 230.0 * keys.axis("up", "down");
            speed = move_toward(speed, target, 600.0 * dt);
            y += (speed * dt) as i32;
            vec![320.0, f64::from(y)]
        })
    },
};

/// An eight-way walker whose velocity is lerped by `k * delta`. Sound.
const SLIME_RPG: Game = Game {
    name: "slime-rpg",
    cause: None,
    console: Console::Godot,
    rates: [60.0, 144.0],
    seconds: 4.0,
    keys: &[("right", 0.2, 1.5), ("down", 0.9, 2.1), ("left", 2.7, 3.3)],
    start: || {
        let (mut p, mut v) = ([160.0, 90.0], [0.0; 2]);
        Box::new(move |dt, keys| {
            let input = [keys.axis("left", "right"), keys.axis("up", "down")];
            let length = input[0].hypot(input[1]);
            let rate = if length > 0.0 { 10.0 } else { 6.0 };
            for i in 0..2 {
                v[i] = lerp(v[i], 130.0 * input[i] / length.max(1.0), rate * dt);
                p[i] += v[i] * dt;
            }
            p.to_vec()
        })
    },
};

/// A walker with a dash that lasts 10 frames.
const DODGE_ROLL: Game = Game {
    name: "dodge-roll",
    cause: Some("frame-timer"),
    console: Console::Pygame,
    rates: [30.0, 60.0],
    seconds: 3.5,
    keys: &[("right", 0.2, 1.5), ("dash", 0.7, 0.8), ("dash", 2.2, 2.3)],
    start: || {
        let (mut x, mut facing, mut dash) = (100.0, 1.0, 0);
        Box::new(move |dt, keys| {
            let walk = keys.axis("left", "right");
            if walk != 0.0 {
                facing = walk;
            }
            if keys.pressed("dash") && dash == 0 {
                dash = 10;
            }
            if dash > 0 {
                dash -= 1;
                x += facing * 650.0 * dt;
            } else {
                x += walk * 160.0 * dt;
            }
            vec![x, 240.0]
        })
    },
};

/// A walker who is knocked back. The knock is lerped to zero by 0.1 a frame.
const KNOCKBACK: Game = Game {
    name: "knockback",
    cause: Some("damping-per-step"),
    console: Console::Godot,
    rates: [60.0, 144.0],
    seconds: 3.5,
    keys: &[("right", 0.2, 0.9), ("hit", 1.3, 1.4), ("down", 2.4, 2.9)],
    start: || {
        let (mut x, mut y, mut knock) = (300.0, 200.0, 0.0);
        Box::new(move |dt, keys| {
            if keys.pressed("hit") {
                knock = -600.0;
            }
            x += (140.0 * keys.axis("left", "right") + knock) * dt;
            y += 140.0 * keys.axis("up", "down") * dt;
            knock = lerp(knock, 0.0, 0.1);
            vec![x, y]
        })
    },
};

/// Steps from tile to tile with an eased tween of a quarter of a second. Sound.
const TILE_HERO: Game = Game {
    name: "tile-hero",
    cause: None,
    console: Console::Love,
    rates: [60.0, 144.0],
    seconds: 3.5,
    keys: &[("right", 0.2, 0.3), ("right", 0.8, 0.9), ("down", 1.4, 1.5), ("left", 2.2, 2.3)],
    start: || {
        let (mut from, mut to, mut progress) = ([128.0; 2], [128.0; 2], 1.0_f64);
        Box::new(move |dt, keys| {
            let (dx, dy) = (keys.axis("left", "right"), keys.axis("up", "down"));
            if progress >= 1.0 && (dx != 0.0 || dy != 0.0) {
                from = to;
                to = [from[0] + 32.0 * dx, from[1] + 32.0 * dy];
                progress = 0.0;
            }
            progress = (progress + dt / 0.25).min(1.0);
            let eased = progress * (2.0 - progress);
            vec![lerp(from[0], to[0], eased), lerp(from[1], to[1], eased)]
        })
    },
};
