//! Side-on games of running and jumping.

use crate::game::{Console, Game, move_toward};

pub(super) fn games() -> Vec<Game> {
    vec![
        cellar_knight(),
        rooftop_courier(),
        pixel_spelunker(),
        orchard_fox(),
        crate_hopper(),
        glacier_penguin(),
        spring_heeled_plumber(),
    ]
}

/// Sound: a knight jumps onto a ledge, then hops with a jump that is cut on release.
fn cellar_knight() -> Game {
    Game {
        name: "cellar-knight",
        cause: None,
        console: Console::Love,
        rates: [60.0, 144.0],
        seconds: 4.0,
        keys: &[("right", 0.3, 2.6), ("jump", 0.8, 1.3), ("jump", 2.9, 3.05)],
        start: || {
            let (mut x, mut y, mut vx, mut vy, mut grounded) =
                (64.0_f64, 416.0_f64, 0.0_f64, 0.0_f64, true);
            Box::new(move |dt, keys| {
                let push = keys.axis("left", "right");
                vx = move_toward(vx, push * 190.0, if push == 0.0 { 1700.0 } else { 1100.0 } * dt);
                if keys.pressed("jump") && grounded {
                    vy = -520.0;
                }
                if keys.released("jump") && vy < 0.0 {
                    vy *= 0.5;
                }
                vy = (vy + 1300.0 * dt).min(600.0);
                x += vx * dt;
                if x > 224.0 && y > 352.0 {
                    (x, vx) = (224.0, 0.0);
                }
                y += vy * dt;
                let floor = if x > 224.0 { 352.0 } else { 416.0 };
                grounded = y >= floor;
                if grounded {
                    (y, vy) = (floor, 0.0);
                }
                vec![x, y]
            })
        },
    }
}

/// Sound: the run eases in by a critically damped spring, more slowly in the air.
fn rooftop_courier() -> Game {
    Game {
        name: "rooftop-courier",
        cause: None,
        console: Console::Unity,
        rates: [60.0, 144.0],
        seconds: 4.0,
        keys: &[("right", 0.3, 1.9), ("jump", 1.0, 1.15), ("left", 2.4, 3.1)],
        start: || {
            let (mut x, mut y, mut vx, mut vy, mut ease) =
                (-4.0_f64, 0.5_f64, 0.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                let grounded = y <= 0.5;
                let omega = 2.0 / if grounded { 0.12 } else { 0.3 };
                let target = keys.axis("left", "right") * 7.0;
                let (gap, decay) = (vx - target, (-omega * dt).exp());
                let carried = (ease + omega * gap) * dt;
                ease = (ease - omega * carried) * decay;
                vx = target + (gap + carried) * decay;
                if grounded {
                    vy = if keys.pressed("jump") { 13.0 } else { 0.0 };
                }
                vy -= 29.0 * dt;
                x += vx * dt;
                y = (y + vy * dt).max(0.5);
                vec![x, y, 0.0]
            })
        },
    }
}

/// Sound: moves by whole pixels and keeps the remainder; gravity is halved near the apex.
fn pixel_spelunker() -> Game {
    Game {
        name: "pixel-spelunker",
        cause: None,
        console: Console::Csv,
        rates: [60.0, 120.0],
        seconds: 3.5,
        keys: &[("right", 0.3, 1.8), ("jump", 0.9, 1.4), ("left", 2.2, 2.9)],
        start: || {
            let (mut x, mut y, mut vx, mut vy) = (40.0_f64, 160.0_f64, 0.0_f64, 0.0_f64);
            let (mut spare_x, mut spare_y) = (0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                vx = move_toward(vx, keys.axis("left", "right") * 96.0, 800.0 * dt);
                if keys.pressed("jump") && y >= 160.0 {
                    vy = -250.0;
                }
                let gravity = if vy.abs() < 35.0 && keys.down("jump") { 380.0 } else { 760.0 };
                if y < 160.0 {
                    vy = move_toward(vy, 180.0, gravity * dt);
                }
                spare_x += vx * dt;
                spare_y += vy * dt;
                let (step_x, step_y) = (spare_x.round(), spare_y.round());
                (spare_x, spare_y) = (spare_x - step_x, spare_y - step_y);
                (x, y) = (x + step_x, y + step_y);
                if y >= 160.0 && vy > 0.0 {
                    (y, vy, spare_y) = (160.0, 0.0, 0.0);
                }
                vec![x, y]
            })
        },
    }
}

/// A fox runs and jumps; gravity is added once a frame, though the move has its dt.
fn orchard_fox() -> Game {
    Game {
        name: "orchard-fox",
        cause: Some("missing-dt"),
        console: Console::Godot,
        rates: [60.0, 144.0],
        seconds: 3.5,
        keys: &[("right", 0.3, 2.4), ("jump", 0.7, 0.85), ("jump", 1.9, 2.05)],
        start: || {
            let (mut x, mut y, mut vy) = (120.0_f64, 480.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                vy = (vy + 24.0).min(900.0);
                if keys.pressed("jump") && y >= 480.0 {
                    vy = -620.0;
                }
                x += keys.axis("left", "right") * 230.0 * dt;
                y += vy * dt;
                if y >= 480.0 {
                    (y, vy) = (480.0, 0.0);
                }
                vec![x, y]
            })
        },
    }
}

/// A canvas platformer with no dt anywhere.
fn crate_hopper() -> Game {
    Game {
        name: "crate-hopper",
        cause: Some("missing-dt"),
        console: Console::Browser,
        rates: [60.0, 144.0],
        seconds: 3.5,
        keys: &[("right", 0.3, 1.5), ("jump", 0.8, 0.95), ("left", 2.0, 2.6)],
        start: || {
            let (mut x, mut y, mut vx, mut vy) = (80.0_f64, 340.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |_, keys| {
                vx = move_toward(vx, keys.axis("left", "right") * 4.0, 0.4);
                if keys.pressed("jump") && y >= 340.0 {
                    vy = -11.5;
                }
                x = (x + vx).clamp(0.0, 930.0);
                y += vy;
                if y + vy < 340.0 {
                    vy += 0.55;
                } else {
                    (y, vy) = (340.0, 0.0);
                }
                vec![x, y]
            })
        },
    }
}

/// A penguin skids; with no key down, its speed on the ground is scaled once a frame.
fn glacier_penguin() -> Game {
    Game {
        name: "glacier-penguin",
        cause: Some("damping-per-step"),
        console: Console::Love,
        rates: [60.0, 144.0],
        seconds: 4.5,
        keys: &[("right", 0.3, 1.4), ("jump", 0.6, 0.75), ("left", 2.7, 3.3)],
        start: || {
            let (mut x, mut y, mut vx, mut vy) = (200.0_f64, 300.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                let push = keys.axis("left", "right");
                vx = (vx + push * 900.0 * dt).clamp(-280.0, 280.0);
                if y >= 300.0 {
                    if push == 0.0 {
                        vx *= 0.93;
                    }
                    vy = if keys.pressed("jump") { -380.0 } else { 0.0 };
                }
                if push == 0.0 && vx.abs() < 4.0 {
                    vx = 0.0;
                }
                vy += 1200.0 * dt;
                x += vx * dt;
                y = (y + vy * dt).min(300.0);
                vec![x, y]
            })
        },
    }
}

/// Holding jump keeps the rise going; the longest hold is counted in frames.
fn spring_heeled_plumber() -> Game {
    Game {
        name: "spring-heeled-plumber",
        cause: Some("frame-timer"),
        console: Console::Pygame,
        rates: [60.0, 144.0],
        seconds: 4.0,
        keys: &[("right", 0.3, 3.2), ("jump", 0.6, 1.1), ("jump", 2.1, 2.6)],
        start: || {
            let (mut x, mut y, mut vy, mut hold) = (50.0_f64, 500.0_f64, 0.0_f64, 0);
            Box::new(move |dt, keys| {
                if keys.pressed("jump") && y >= 500.0 {
                    hold = 14;
                }
                if hold > 0 && keys.down("jump") {
                    hold -= 1;
                    vy = -370.0;
                } else {
                    hold = 0;
                    vy += 1500.0 * dt;
                }
                x += keys.axis("left", "right") * 170.0 * dt;
                y += vy * dt;
                if y >= 500.0 {
                    (y, vy) = (500.0, 0.0);
                }
                vec![x, y]
            })
        },
    }
}
