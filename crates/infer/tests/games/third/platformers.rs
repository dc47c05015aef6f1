//! Side-on games of running and jumping.

use crate::game::{Console, Game, lerp, move_toward};

pub(super) fn games() -> Vec<Game> {
    vec![
        belfry_ninja(),
        scrapyard_robot(),
        bakery_cat(),
        sewer_frog(),
        boardwalk_skater(),
        bramble_hedgehog(),
        quarry_dwarf(),
    ]
}

/// Sound: a ninja jumps twice, and slides down a wall at a capped speed.
fn belfry_ninja() -> Game {
    Game {
        name: "belfry-ninja",
        cause: None,
        console: Console::Godot,
        rates: [60.0, 144.0],
        seconds: 4.0,
        keys: &[("right", 0.3, 2.5), ("jump", 0.7, 0.8), ("jump", 1.1, 1.2)],
        start: || {
            let (mut x, mut y, mut vx, mut vy, mut jumps) =
                (80.0_f64, 560.0_f64, 0.0_f64, 0.0_f64, 2);
            Box::new(move |dt, keys| {
                vx = move_toward(vx, keys.axis("left", "right") * 250.0, 1500.0 * dt);
                vy += 1150.0 * dt;
                if keys.pressed("jump") && jumps > 0 {
                    jumps -= 1;
                    vy = -470.0;
                }
                x += vx * dt;
                if x >= 368.0 {
                    (x, vx, vy) = (368.0, 0.0, vy.min(130.0));
                }
                y += vy * dt;
                if y >= 560.0 {
                    (y, vy, jumps) = (560.0, 0.0, 2);
                }
                vec![x, y]
            })
        },
    }
}

/// Sound: the stick ramps up, and gravity is heavier in a fall or with jump let go.
fn scrapyard_robot() -> Game {
    Game {
        name: "scrapyard-robot",
        cause: None,
        console: Console::Unity,
        rates: [60.0, 144.0],
        seconds: 4.0,
        keys: &[("right", 0.3, 2.3), ("jump", 0.9, 1.5), ("jump", 2.7, 2.85)],
        start: || {
            let (mut x, mut y, mut stick, mut vy) = (-6.0_f64, 1.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                stick = move_toward(stick, keys.axis("left", "right"), 3.0 * dt);
                if y <= 1.0 {
                    vy = if keys.pressed("jump") { 7.5 } else { -1.0 };
                }
                let weight = if vy < 0.0 {
                    2.4
                } else if keys.down("jump") {
                    1.0
                } else {
                    1.8
                };
                vy -= 9.81 * weight * dt;
                x += stick * 5.5 * dt;
                y = (y + vy * dt).max(1.0);
                vec![x, y, 0.0]
            })
        },
    }
}

/// Sound: dt is counted in sixtieths of a second, and the move has half the acceleration.
fn bakery_cat() -> Game {
    Game {
        name: "bakery-cat",
        cause: None,
        console: Console::Pygame,
        rates: [30.0, 60.0],
        seconds: 4.0,
        keys: &[("right", 0.3, 2.0), ("jump", 1.0, 1.2), ("left", 2.6, 3.2)],
        start: || {
            let (mut x, mut y, mut vx, mut vy) = (90.0_f64, 288.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                let ticks = dt * 60.0;
                let ax = keys.axis("left", "right") * 0.36 - vx * 0.09;
                if keys.pressed("jump") && y >= 288.0 {
                    vy = -8.5;
                }
                x += vx * ticks + 0.5 * ax * ticks * ticks;
                y += vy * ticks + 0.5 * 0.38 * ticks * ticks;
                vx += ax * ticks;
                vy = (vy + 0.38 * ticks).min(7.0);
                if y >= 288.0 {
                    (y, vy) = (288.0, 0.0);
                }
                vec![x.floor(), y.floor()]
            })
        },
    }
}

/// A frog walks and falls by dt, but its vertical speed is added to its height once a frame.
fn sewer_frog() -> Game {
    Game {
        name: "sewer-frog",
        cause: Some("missing-dt"),
        console: Console::Love,
        rates: [60.0, 144.0],
        seconds: 3.5,
        keys: &[("right", 0.3, 2.5), ("jump", 0.7, 0.85), ("jump", 2.0, 2.15)],
        start: || {
            let (mut x, mut y, mut vy) = (60.0_f64, 440.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                x += keys.axis("left", "right") * 160.0 * dt;
                if keys.pressed("jump") && y >= 440.0 {
                    vy = -7.0;
                }
                vy += 17.0 * dt;
                y += vy;
                if y >= 440.0 {
                    (y, vy) = (440.0, 0.0);
                }
                vec![x, y]
            })
        },
    }
}

/// A skater pushes off and rolls; the brake takes a fixed amount each frame.
fn boardwalk_skater() -> Game {
    Game {
        name: "boardwalk-skater",
        cause: Some("missing-dt"),
        console: Console::Godot,
        rates: [60.0, 144.0],
        seconds: 5.0,
        keys: &[("right", 0.3, 1.5), ("jump", 0.7, 0.8), ("left", 3.0, 3.8)],
        start: || {
            let (mut x, mut y, mut vx, mut vy) = (100.0_f64, 320.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                let push = keys.axis("left", "right");
                vx = if push == 0.0 {
                    move_toward(vx, 0.0, 7.0)
                } else {
                    move_toward(vx, push * 340.0, 760.0 * dt)
                };
                if y < 320.0 {
                    vy += 980.0 * dt;
                } else {
                    vy = if keys.pressed("jump") { -330.0 } else { 0.0 };
                }
                x += vx * dt;
                y = (y + vy * dt).min(320.0);
                vec![x, y]
            })
        },
    }
}

/// A hedgehog runs and jumps; its speed is lerped to the target by a constant each frame.
fn bramble_hedgehog() -> Game {
    Game {
        name: "bramble-hedgehog",
        cause: Some("damping-per-step"),
        console: Console::Godot,
        rates: [60.0, 120.0],
        seconds: 4.0,
        keys: &[("right", 0.3, 1.5), ("jump", 1.0, 1.1), ("left", 2.3, 3.0)],
        start: || {
            let (mut x, mut y, mut vx, mut vy) = (160.0_f64, 256.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                let push = keys.axis("left", "right");
                vx = lerp(vx, push * 310.0, if push == 0.0 { 0.07 } else { 0.12 });
                vy += 1400.0 * dt;
                if keys.pressed("jump") && y >= 256.0 {
                    vy = -540.0;
                }
                x += vx * dt;
                y += vy * dt;
                if y >= 256.0 {
                    (y, vy) = (256.0, 0.0);
                }
                vec![x, y]
            })
        },
    }
}

/// A dwarf runs and jumps; each move is cut to whole pixels.
fn quarry_dwarf() -> Game {
    Game {
        name: "quarry-dwarf",
        cause: Some("truncated-position"),
        console: Console::Pygame,
        rates: [60.0, 144.0],
        seconds: 4.0,
        keys: &[("right", 0.3, 1.7), ("jump", 0.8, 0.9), ("left", 2.2, 3.2)],
        start: || {
            let (mut x, mut y, mut vy) = (200.0_f64, 448.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                if keys.pressed("jump") && y >= 448.0 {
                    vy = -600.0;
                }
                vy = (vy + 1600.0 * dt).min(800.0);
                x += (keys.axis("left", "right") * 255.0 * dt).trunc();
                y += (vy * dt).trunc();
                if y >= 448.0 {
                    (y, vy) = (448.0, 0.0);
                }
                vec![x, y]
            })
        },
    }
}
