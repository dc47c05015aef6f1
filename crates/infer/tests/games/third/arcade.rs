//! Balls, cameras and loops with a step of their own.

use crate::game::{Console, Game, lerp};

pub(super) fn games() -> Vec<Game> {
    vec![fairground_beach_ball(), desert_hurdler(), subway_lane_runner(), chimney_sweep()]
}

/// Sound: a thrown ball bounces lower each time, and rebounds from a wall.
fn fairground_beach_ball() -> Game {
    Game {
        name: "fairground-beach-ball",
        cause: None,
        console: Console::Browser,
        rates: [60.0, 144.0],
        seconds: 5.0,
        keys: &[("throw", 0.4, 0.5)],
        start: || {
            let (mut x, mut y, mut vx, mut vy) = (40.0_f64, 460.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                if keys.pressed("throw") {
                    (vx, vy) = (230.0, -640.0);
                }
                vy += 900.0 * dt;
                x += vx * dt;
                y += vy * dt;
                if x > 600.0 {
                    (x, vx) = (600.0, -vx * 0.8);
                }
                if y > 460.0 {
                    y = 460.0;
                    vy = if vy > 60.0 { -vy * 0.7 } else { 0.0 };
                }
                vec![x, y]
            })
        },
    }
}

/// Sound: a hurdler is stepped at 120 Hz by an accumulator, and printed at its last step.
fn desert_hurdler() -> Game {
    Game {
        name: "desert-hurdler",
        cause: None,
        console: Console::Browser,
        rates: [60.0, 144.0],
        seconds: 4.0,
        keys: &[("right", 0.3, 3.2), ("jump", 0.9, 1.0), ("jump", 2.2, 2.3)],
        start: || {
            let (mut x, mut y, mut vx, mut vy, mut owed) =
                (30.0_f64, 200.0_f64, 0.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                if keys.pressed("jump") && y >= 200.0 {
                    vy = -4.4;
                }
                owed += dt.min(0.25);
                while owed >= 1.0 / 120.0 {
                    owed -= 1.0 / 120.0;
                    vx = (vx + keys.axis("left", "right") * 0.1) * 0.95;
                    vy += 0.1;
                    x += vx;
                    y += vy;
                    if y >= 200.0 {
                        (y, vy) = (200.0, 0.0);
                    }
                }
                vec![x, y]
            })
        },
    }
}

/// A runner goes forward by dt, and is lerped to its lane by a constant each frame.
fn subway_lane_runner() -> Game {
    Game {
        name: "subway-lane-runner",
        cause: Some("damping-per-step"),
        console: Console::Unity,
        rates: [60.0, 144.0],
        seconds: 4.0,
        keys: &[("start", 0.3, 0.4), ("right", 0.9, 1.0), ("left", 1.9, 2.0), ("left", 2.8, 2.9)],
        start: || {
            let (mut x, mut z, mut lane, mut running) = (0.0_f64, 0.0_f64, 0.0_f64, false);
            Box::new(move |dt, keys| {
                running |= keys.pressed("start");
                if keys.pressed("right") {
                    lane = (lane + 1.0).min(1.0);
                }
                if keys.pressed("left") {
                    lane = (lane - 1.0).max(-1.0);
                }
                if running {
                    z += 8.0 * dt;
                }
                x = lerp(x, lane * 2.5, 0.09);
                vec![x, 1.0, z]
            })
        },
    }
}

/// A sweep is stepped at 60 Hz by a timer that drops whatever is left over.
fn chimney_sweep() -> Game {
    Game {
        name: "chimney-sweep",
        cause: Some("wrong-rate"),
        console: Console::Love,
        rates: [60.0, 144.0],
        seconds: 3.5,
        keys: &[("right", 0.3, 2.4), ("jump", 0.8, 1.0)],
        start: || {
            let (mut x, mut y, mut vy, mut waited) = (48.0_f64, 208.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                waited += dt;
                if waited >= 0.016 {
                    waited = 0.0;
                    if keys.down("jump") && y >= 208.0 {
                        vy = -6.2;
                    }
                    vy += 0.25;
                    x += keys.axis("left", "right") * 2.5;
                    y += vy;
                    if y >= 208.0 {
                        (y, vy) = (208.0, 0.0);
                    }
                }
                vec![x, y]
            })
        },
    }
}
