//! Games of walking, seen from above.

use crate::game::{Console, Game, lerp, move_toward};

pub(super) fn games() -> Vec<Game> {
    vec![
        turnip_farmer(),
        crypt_rogue(),
        mall_zombie_survivor(),
        museum_thief(),
        marsh_slime(),
        arena_wizard(),
        gallery_visitor(),
    ]
}

/// Sound: a farmer slides along a fence; only the printed position is rounded.
fn turnip_farmer() -> Game {
    Game {
        name: "turnip-farmer",
        cause: None,
        console: Console::Pygame,
        rates: [30.0, 144.0],
        seconds: 3.5,
        keys: &[("right", 0.3, 2.0), ("down", 1.0, 2.6)],
        start: || {
            let (mut x, mut y) = (320.0_f64, 240.0_f64);
            Box::new(move |dt, keys| {
                let (dx, dy) = (keys.axis("left", "right"), keys.axis("up", "down"));
                let length = dx.hypot(dy).max(1.0);
                x = (x + dx / length * 210.0 * dt).clamp(32.0, 560.0);
                y = (y + dy / length * 210.0 * dt).clamp(32.0, 688.0);
                vec![x.round(), y.round()]
            })
        },
    }
}

/// Sound: a walk that is lerped by a multiple of dt, and a dash timed in seconds.
fn crypt_rogue() -> Game {
    Game {
        name: "crypt-rogue",
        cause: None,
        console: Console::Godot,
        rates: [60.0, 144.0],
        seconds: 4.0,
        keys: &[("right", 0.3, 1.7), ("dash", 0.9, 1.0), ("up", 2.1, 3.0)],
        start: || {
            let (mut x, mut y, mut vx, mut vy, mut dash) =
                (100.0_f64, 400.0_f64, 0.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                let (dx, dy) = (keys.axis("left", "right"), keys.axis("up", "down"));
                let length = dx.hypot(dy).max(1.0);
                if keys.pressed("dash") {
                    dash = 0.25;
                    (vx, vy) = (dx / length * 560.0, dy / length * 560.0);
                }
                if dash > 0.0 {
                    dash -= dt;
                } else {
                    vx = lerp(vx, dx / length * 180.0, 11.0 * dt);
                    vy = lerp(vy, dy / length * 180.0, 11.0 * dt);
                }
                x += vx * dt;
                y += vy * dt;
                vec![x, y]
            })
        },
    }
}

/// A survivor eases up to speed; the position lives in a rectangle of whole pixels.
fn mall_zombie_survivor() -> Game {
    Game {
        name: "mall-zombie-survivor",
        cause: Some("truncated-position"),
        console: Console::Pygame,
        rates: [60.0, 144.0],
        seconds: 4.0,
        keys: &[("right", 0.3, 1.4), ("down", 1.0, 2.0), ("left", 2.4, 3.4)],
        start: || {
            let (mut x, mut y, mut vx, mut vy) = (500.0_f64, 260.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                let (dx, dy) = (keys.axis("left", "right"), keys.axis("up", "down"));
                let length = dx.hypot(dy).max(1.0);
                vx = move_toward(vx, dx / length * 265.0, 1400.0 * dt);
                vy = move_toward(vy, dy / length * 265.0, 1400.0 * dt);
                x = (x + vx * dt).trunc().clamp(0.0, 1240.0);
                y = (y + vy * dt).trunc().clamp(0.0, 680.0);
                vec![x, y]
            })
        },
    }
}

/// A thief walks and sneaks; the velocity is multiplied by dt before a move that does so again.
fn museum_thief() -> Game {
    Game {
        name: "museum-thief",
        cause: Some("extra-dt"),
        console: Console::Godot,
        rates: [60.0, 144.0],
        seconds: 3.5,
        keys: &[("right", 0.3, 1.6), ("sneak", 1.1, 2.7), ("up", 1.9, 2.8)],
        start: || {
            let (mut x, mut y) = (96.0_f64, 512.0_f64);
            Box::new(move |dt, keys| {
                let (dx, dy) = (keys.axis("left", "right"), keys.axis("up", "down"));
                let length = dx.hypot(dy).max(1.0);
                let speed = if keys.down("sneak") { 6000.0 } else { 13000.0 };
                let (vx, vy) = (dx / length * speed * dt, dy / length * speed * dt);
                x += vx * dt;
                y += vy * dt;
                vec![x, y]
            })
        },
    }
}

/// A slime oozes up to speed and to rest; its velocity is cut to whole units each frame.
fn marsh_slime() -> Game {
    Game {
        name: "marsh-slime",
        cause: Some("truncated-velocity"),
        console: Console::Godot,
        rates: [60.0, 144.0],
        seconds: 4.5,
        keys: &[("right", 0.3, 1.5), ("down", 2.4, 3.3)],
        start: || {
            let (mut x, mut y, mut vx, mut vy) = (64.0_f64, 64.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                let (dx, dy) = (keys.axis("left", "right"), keys.axis("up", "down"));
                let length = dx.hypot(dy).max(1.0);
                vx = lerp(vx, dx / length * 110.0, 4.0 * dt).trunc();
                vy = lerp(vy, dy / length * 110.0, 4.0 * dt).trunc();
                x += vx * dt;
                y += vy * dt;
                vec![x, y]
            })
        },
    }
}

/// A wizard glides to a top speed; the push is added once a frame, though the brake has its dt.
fn arena_wizard() -> Game {
    Game {
        name: "arena-wizard",
        cause: Some("missing-dt"),
        console: Console::Love,
        rates: [30.0, 60.0],
        seconds: 4.5,
        keys: &[("right", 0.3, 1.5), ("down", 2.4, 3.4)],
        start: || {
            let (mut x, mut y, mut vx, mut vy) = (150.0_f64, 120.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                let (dx, dy) = (keys.axis("left", "right"), keys.axis("up", "down"));
                let length = dx.hypot(dy).max(1.0);
                for (v, push) in [(&mut vx, dx), (&mut vy, dy)] {
                    if push == 0.0 {
                        *v = move_toward(*v, 0.0, 620.0 * dt);
                    } else {
                        *v = (*v + push / length * 14.0).clamp(-260.0, 260.0);
                    }
                }
                x += vx * dt;
                y += vy * dt;
                vec![x, y]
            })
        },
    }
}

/// Sound: a first-person walk whose drag is a multiple of dt, with a jump.
fn gallery_visitor() -> Game {
    Game {
        name: "gallery-visitor",
        cause: None,
        console: Console::Browser,
        rates: [60.0, 144.0],
        seconds: 4.0,
        keys: &[("up", 0.3, 2.0), ("right", 1.3, 2.7), ("jump", 2.2, 2.3)],
        start: || {
            let (mut x, mut y, mut z) = (0.0_f64, 1.7_f64, 0.0_f64);
            let (mut vx, mut vy, mut vz) = (0.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                let (dx, dy) = (keys.axis("left", "right"), keys.axis("up", "down"));
                let length = dx.hypot(dy).max(1.0);
                vx += (dx / length * 44.0 - vx * 8.0) * dt;
                vz += (dy / length * 44.0 - vz * 8.0) * dt;
                vy -= 18.0 * dt;
                if keys.pressed("jump") && y <= 1.7 {
                    vy = 6.5;
                }
                (x, y, z) = (x + vx * dt, y + vy * dt, z + vz * dt);
                if y < 1.7 {
                    (y, vy) = (1.7, 0.0);
                }
                vec![x, y, z]
            })
        },
    }
}
