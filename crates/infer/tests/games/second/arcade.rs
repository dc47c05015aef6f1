//! Balls, cameras and loops with a step of their own.

use crate::game::{Console, Game, lerp};

pub(super) fn games() -> Vec<Game> {
    vec![squash_court_ball(), tabletop_marble(), meadow_scroll_camera(), trench_interceptor()]
}

/// Sound: a served ball rebounds from four walls, and gains speed at each end.
fn squash_court_ball() -> Game {
    Game {
        name: "squash-court-ball",
        cause: None,
        console: Console::Love,
        rates: [60.0, 144.0],
        seconds: 4.5,
        keys: &[("serve", 0.4, 0.5)],
        start: || {
            let (mut x, mut y, mut vx, mut vy) = (216.0_f64, 120.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                if keys.pressed("serve") {
                    (vx, vy) = (205.0, -125.0);
                }
                x += vx * dt;
                y += vy * dt;
                if !(12.0..=420.0).contains(&x) {
                    (x, vx) = (x.clamp(12.0, 420.0), -vx * 1.06);
                }
                if !(0.0..=238.0).contains(&y) {
                    (y, vy) = (y.clamp(0.0, 238.0), -vy);
                }
                vec![x, y]
            })
        },
    }
}

/// Sound: a marble is stepped at 50 Hz by an accumulator, and drawn between its last two steps.
fn tabletop_marble() -> Game {
    Game {
        name: "tabletop-marble",
        cause: None,
        console: Console::Unity,
        rates: [60.0, 144.0],
        seconds: 4.5,
        keys: &[("right", 0.3, 1.6), ("up", 1.1, 2.3), ("left", 2.7, 3.3)],
        start: || {
            let (mut now, mut before, mut velocity, mut owed) =
                ([0.0; 2], [0.0; 2], [0.0; 2], 0.0_f64);
            Box::new(move |dt, keys| {
                let tilt = [keys.axis("left", "right"), keys.axis("down", "up")];
                owed += dt;
                while owed >= 0.02 {
                    owed -= 0.02;
                    before = now;
                    for ((p, v), push) in now.iter_mut().zip(&mut velocity).zip(tilt) {
                        *v = (*v + push * 0.15) * 0.985;
                        *p += *v * 0.02;
                    }
                }
                let part = owed / 0.02;
                vec![lerp(before[0], now[0], part), 0.5, lerp(before[1], now[1], part)]
            })
        },
    }
}

/// A camera trails a hero who leaves its dead zone; it closes a share of the gap each frame.
fn meadow_scroll_camera() -> Game {
    Game {
        name: "meadow-scroll-camera",
        cause: Some("damping-per-step"),
        console: Console::Pygame,
        rates: [60.0, 144.0],
        seconds: 5.0,
        keys: &[("right", 0.3, 1.8), ("left", 2.9, 3.8)],
        start: || {
            let (mut hero, mut camera) = (0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                hero += keys.axis("left", "right") * 240.0 * dt;
                let gap = hero - camera;
                let outside = gap - gap.clamp(-40.0, 40.0);
                camera += outside / 18.0;
                vec![camera, 96.0]
            })
        },
    }
}

/// A fighter is stepped at most 25 times a second, by a timer that goes back to zero.
fn trench_interceptor() -> Game {
    Game {
        name: "trench-interceptor",
        cause: Some("wrong-rate"),
        console: Console::Browser,
        rates: [30.0, 144.0],
        seconds: 3.5,
        keys: &[("right", 0.3, 1.5), ("up", 1.1, 2.0), ("left", 2.3, 3.0)],
        start: || {
            let (mut x, mut y, mut waited) = (120.0_f64, 520.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                waited += dt;
                if waited >= 0.04 {
                    waited = 0.0;
                    x = (x + keys.axis("left", "right") * 11.0).clamp(0.0, 600.0);
                    y = (y + keys.axis("up", "down") * 8.0).clamp(200.0, 560.0);
                }
                vec![x, y]
            })
        },
    }
}
