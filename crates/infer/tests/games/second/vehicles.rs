//! Games of steering and thrust.

use crate::game::{Console, Game};

pub(super) fn games() -> Vec<Game> {
    vec![comet_miner(), crater_lander(), bayou_hovercraft(), dune_tank()]
}

/// Sound: a ship with a drag raised to the power of dt, on a screen that wraps.
fn comet_miner() -> Game {
    Game {
        name: "comet-miner",
        cause: None,
        console: Console::Love,
        rates: [60.0, 144.0],
        seconds: 5.0,
        keys: &[("up", 0.3, 1.6), ("right", 1.4, 1.8), ("up", 2.2, 3.2)],
        start: || {
            let (mut x, mut y, mut vx, mut vy, mut angle) =
                (400.0_f64, 300.0_f64, 0.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                angle += keys.axis("left", "right") * 3.2 * dt;
                if keys.down("up") {
                    vx += angle.cos() * 270.0 * dt;
                    vy += angle.sin() * 270.0 * dt;
                }
                let kept = 0.6_f64.powf(dt);
                (vx, vy) = (vx * kept, vy * kept);
                x = (x + vx * dt).rem_euclid(800.0);
                y = (y + vy * dt).rem_euclid(600.0);
                vec![x, y]
            })
        },
    }
}

/// Sound: a lander lifts off and comes down, with a capped dt.
fn crater_lander() -> Game {
    Game {
        name: "crater-lander",
        cause: None,
        console: Console::Browser,
        rates: [30.0, 60.0],
        seconds: 5.5,
        keys: &[("up", 0.3, 1.5), ("right", 0.8, 1.6), ("up", 3.2, 3.7)],
        start: || {
            let (mut x, mut y, mut vx, mut vy) = (140.0_f64, 520.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                let dt = dt.min(0.05);
                vy += if keys.down("up") { -110.0 } else { 90.0 } * dt;
                vx += keys.axis("left", "right") * 70.0 * dt;
                x += vx * dt;
                y += vy * dt;
                if y >= 520.0 {
                    (y, vx, vy) = (520.0, 0.0, 0.0);
                }
                vec![x, y]
            })
        },
    }
}

/// A hovercraft steers and drifts; its velocity is scaled once a frame.
fn bayou_hovercraft() -> Game {
    Game {
        name: "bayou-hovercraft",
        cause: Some("damping-per-step"),
        console: Console::Browser,
        rates: [60.0, 144.0],
        seconds: 5.0,
        keys: &[("up", 0.3, 2.8), ("left", 1.4, 2.1)],
        start: || {
            let (mut x, mut y, mut vx, mut vy, mut angle) =
                (120.0_f64, 560.0_f64, 0.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                angle += keys.axis("left", "right") * 2.0 * dt;
                if keys.down("up") {
                    vx += angle.cos() * 340.0 * dt;
                    vy += angle.sin() * 340.0 * dt;
                }
                (vx, vy) = (vx * 0.975, vy * 0.975);
                x += vx * dt;
                y += vy * dt;
                vec![x, y]
            })
        },
    }
}

/// A tank turns by dt, but rolls a fixed distance each frame.
fn dune_tank() -> Game {
    Game {
        name: "dune-tank",
        cause: Some("missing-dt"),
        console: Console::Unity,
        rates: [60.0, 120.0],
        seconds: 4.0,
        keys: &[("up", 0.3, 2.4), ("right", 1.1, 1.9), ("down", 2.8, 3.5)],
        start: || {
            let (mut x, mut z, mut heading) = (0.0_f64, -6.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                heading += (keys.axis("left", "right") * 80.0 * dt).to_radians();
                let throttle = keys.axis("down", "up");
                let step = throttle * if throttle < 0.0 { 0.04 } else { 0.07 };
                x += heading.sin() * step;
                z += heading.cos() * step;
                vec![x, 0.4, z]
            })
        },
    }
}
