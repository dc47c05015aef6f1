//! Games of steering and thrust.

use crate::game::{Console, Game};

pub(super) fn games() -> Vec<Game> {
    vec![
        gravel_rally_car(),
        reef_submarine(),
        nebula_freighter(),
        car_park_kart(),
        cavern_gyrocopter(),
    ]
}

/// Sound: a car steers by its wheelbase, against rolling friction and square drag.
fn gravel_rally_car() -> Game {
    Game {
        name: "gravel-rally-car",
        cause: None,
        console: Console::Godot,
        rates: [60.0, 144.0],
        seconds: 5.0,
        keys: &[("up", 0.3, 3.0), ("right", 1.5, 2.3), ("down", 3.5, 4.1)],
        start: || {
            let (mut x, mut y, mut speed, mut heading) = (100.0_f64, 150.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                let pedal = if keys.down("up") {
                    520.0
                } else if keys.down("down") {
                    -380.0
                } else {
                    0.0
                };
                speed = (speed + (pedal - 0.6 * speed - 0.002 * speed * speed) * dt).max(0.0);
                heading += speed / 64.0 * (keys.axis("left", "right") * 0.26).tan() * dt;
                x += heading.cos() * speed * dt;
                y += heading.sin() * speed * dt;
                vec![x, y]
            })
        },
    }
}

/// Sound: a submarine dives and floats back up, in four sub-steps with exponential drag.
fn reef_submarine() -> Game {
    Game {
        name: "reef-submarine",
        cause: None,
        console: Console::Browser,
        rates: [60.0, 120.0],
        seconds: 5.0,
        keys: &[("down", 0.3, 1.6), ("right", 0.9, 2.8)],
        start: || {
            let (mut x, mut y, mut vx, mut vy) = (90.0_f64, 60.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                let step = dt.min(0.1) / 4.0;
                for _ in 0..4 {
                    let kept = (-1.6 * step).exp();
                    vx = vx * kept + keys.axis("left", "right") * 220.0 * step;
                    vy = vy * kept + (keys.axis("up", "down") * 330.0 - 120.0) * step;
                    x += vx * step;
                    y += vy * step;
                    if y < 60.0 {
                        (y, vy) = (60.0, 0.0);
                    }
                }
                vec![x, y]
            })
        },
    }
}

/// A freighter with a top speed on a screen that wraps, with no dt in its thrust.
fn nebula_freighter() -> Game {
    Game {
        name: "nebula-freighter",
        cause: Some("missing-dt"),
        console: Console::Browser,
        rates: [60.0, 144.0],
        seconds: 4.5,
        keys: &[("up", 0.3, 1.1), ("left", 1.3, 1.8), ("up", 2.1, 2.7)],
        start: || {
            let (mut x, mut y, mut vx, mut vy, mut angle) =
                (200.0_f64, 500.0_f64, 0.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                angle += keys.axis("left", "right") * 3.6 * dt;
                if keys.down("up") {
                    vx += angle.cos() * 3.5;
                    vy += angle.sin() * 3.5;
                }
                let excess = (vx.hypot(vy) / 320.0).max(1.0);
                (vx, vy) = (vx / excess, vy / excess);
                x = (x + vx * dt).rem_euclid(1024.0);
                y = (y + vy * dt).rem_euclid(768.0);
                vec![x, y]
            })
        },
    }
}

/// A kart speeds up and steers by dt; off the throttle, its speed is scaled once a frame.
fn car_park_kart() -> Game {
    Game {
        name: "car-park-kart",
        cause: Some("damping-per-step"),
        console: Console::Pygame,
        rates: [30.0, 144.0],
        seconds: 5.0,
        keys: &[("up", 0.3, 2.0), ("right", 1.2, 1.8), ("up", 3.6, 4.1)],
        start: || {
            let (mut x, mut y, mut speed, mut heading) = (100.0_f64, 100.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                if keys.down("up") {
                    speed = (speed + 240.0 * dt).min(300.0);
                } else {
                    speed *= 0.96;
                }
                heading += keys.axis("left", "right") * 2.4 * speed / 300.0 * dt;
                x += heading.cos() * speed * dt;
                y += heading.sin() * speed * dt;
                vec![x, y]
            })
        },
    }
}

/// A gyrocopter climbs and sinks; its velocity is rounded to whole units each frame.
fn cavern_gyrocopter() -> Game {
    Game {
        name: "cavern-gyrocopter",
        cause: Some("truncated-velocity"),
        console: Console::Csv,
        rates: [60.0, 144.0],
        seconds: 4.5,
        keys: &[("up", 0.3, 1.3), ("right", 0.7, 1.6), ("up", 2.3, 2.7)],
        start: || {
            let (mut x, mut y, mut vx, mut vy) = (80.0_f64, 600.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                let lift = if keys.down("up") { 470.0 } else { 0.0 };
                vx = (vx + keys.axis("left", "right") * 190.0 * dt).round();
                vy = (vy + (200.0 - lift) * dt).round();
                x += vx * dt;
                y += vy * dt;
                if y >= 600.0 {
                    (y, vx, vy) = (600.0, 0.0, 0.0);
                }
                vec![x, y]
            })
        },
    }
}
