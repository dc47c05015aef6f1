//! Balls, paddles and ships.

use crate::game::{Console, Game};

pub(super) const GAMES: &[Game] = &[PONG_BALL, PADDLE, BEACH_BALL, ROCKS, LANDER];

/// A pong ball that turns at the walls and gains 5% at each paddle. Sound.
const PONG_BALL: Game = Game {
    name: "pong-ball",
    cause: None,
    console: Console::Love,
    rates: [60.0, 144.0],
    seconds: 5.0,
    keys: &[("serve", 0.2, 0.3)],
    start: || {
        let (mut x, mut y, mut vx, mut vy) = (216.0, 120.0, 0.0, 0.0);
        Box::new(move |dt, keys| {
            if keys.pressed("serve") {
                (vx, vy) = (210.0, -130.0);
            }
            x += vx * dt;
            y += vy * dt;
            if !(15.0..=417.0).contains(&x) {
                x = f64::clamp(x, 15.0, 417.0);
                vx *= -1.05;
            }
            if !(0.0..=239.0).contains(&y) {
                y = f64::clamp(y, 0.0, 239.0);
                vy = -vy;
            }
            vec![x, y]
        })
    },
};

/// A breakout paddle that moves 6 px a frame between the walls.
const PADDLE: Game = Game {
    name: "paddle",
    cause: Some("missing-dt"),
    console: Console::Browser,
    rates: [60.0, 120.0],
    seconds: 3.5,
    keys: &[("right", 0.2, 0.6), ("left", 1.1, 2.3), ("right", 2.7, 3.0)],
    start: || {
        let (width, court) = (90.0, 900.0);
        let mut x: f64 = 300.0;
        Box::new(move |_, keys| {
            if keys.down("right") {
                x += 6.0;
            } else if keys.down("left") {
                x -= 6.0;
            }
            x = x.clamp(0.0, court - width);
            vec![x, 580.0]
        })
    },
};

/// A thrown ball that bounces off the floor and a wall, rounded only to be drawn. Sound.
const BEACH_BALL: Game = Game {
    name: "beach-ball",
    cause: None,
    console: Console::Pygame,
    rates: [60.0, 144.0],
    seconds: 5.0,
    keys: &[("drop", 0.2, 0.3)],
    start: || {
        let (mut x, mut y, mut vx, mut vy) = (60.0_f64, 80.0_f64, 170.0, 0.0);
        let mut free = false;
        Box::new(move |dt, keys| {
            free |= keys.pressed("drop");
            if free {
                vy += 900.0 * dt;
                x += vx * dt;
                y += vy * dt;
            }
            if y > 560.0 {
                y = 560.0;
                vy *= -0.75;
            }
            if x > 620.0 {
                x = 620.0;
                vx *= -0.75;
            }
            vec![x.round(), y.round()]
        })
    },
};

/// An Asteroids ship that wraps round the screen. Its speed is scaled by 0.99 a frame.
const ROCKS: Game = Game {
    name: "rocks",
    cause: Some("damping-per-step"),
    console: Console::Browser,
    rates: [60.0, 144.0],
    seconds: 5.0,
    keys: &[("thrust", 0.2, 1.2), ("left", 1.5, 2.0), ("thrust", 2.3, 3.1)],
    start: || {
        let (mut x, mut y, mut vx, mut vy) = (560.0_f64, 300.0_f64, 0.0, 0.0);
        let mut angle: f64 = 0.0;
        Box::new(move |dt, keys| {
            angle += 3.5 * keys.axis("left", "right") * dt;
            if keys.down("thrust") {
                vx += angle.cos() * 320.0 * dt;
                vy += angle.sin() * 320.0 * dt;
            }
            vx *= 0.99;
            vy *= 0.99;
            x = (x + vx * dt).rem_euclid(800.0);
            y = (y + vy * dt).rem_euclid(600.0);
            vec![x, y]
        })
    },
};

/// A lunar lander that lifts off. Gravity has its dt, but the main engine pushes once a frame.
const LANDER: Game = Game {
    name: "lander",
    cause: Some("missing-dt"),
    console: Console::Love,
    rates: [60.0, 144.0],
    seconds: 5.0,
    keys: &[("burn", 0.3, 1.1), ("right", 0.6, 1.1), ("burn", 3.0, 3.4)],
    start: || {
        let (mut x, mut y, mut vx, mut vy) = (200.0, 550.0, 0.0, 0.0);
        Box::new(move |dt, keys| {
            vy += 40.0 * dt;
            if keys.down("burn") {
                vy -= 1.6;
            }
            vx += 35.0 * keys.axis("left", "right") * dt;
            x += vx * dt;
            y += vy * dt;
            if y > 550.0 {
                (y, vx, vy) = (550.0, 0.0, 0.0);
            }
            vec![x, y]
        })
    },
};
