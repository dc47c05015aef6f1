//! Cars, missiles and cameras.

use crate::game::{Console, Game, move_toward};

pub(super) const GAMES: &[Game] =
    &[RALLY, GO_KART, MISSILE, SCROLL_CAMERA, SMOOTH_CAMERA, BANKED_PUCK];

/// A car on the bicycle model, with rolling friction, air drag and a brake. Sound.
const RALLY: Game = Game {
    name: "rally",
    cause: None,
    console: Console::Godot,
    rates: [60.0, 120.0],
    seconds: 5.0,
    keys: &[("gas", 0.2, 3.0), ("right", 1.5, 2.3), ("brake", 3.6, 4.4)],
    start: || {
        let (mut x, mut y, mut heading, mut speed) = (100.0, 100.0, 0.0_f64, 0.0_f64);
        Box::new(move |dt, keys| {
            let engine = if keys.down("gas") { 520.0 } else { 0.0 };
            speed += (engine - 0.8 * speed - 0.002 * speed * speed) * dt;
            if keys.down("brake") {
                speed = move_toward(speed, 0.0, 450.0 * dt);
            }
            let steer = 0.3 * keys.axis("left", "right");
            heading += speed * steer.tan() / 64.0 * dt;
            x += speed * heading.cos() * dt;
            y += speed * heading.sin() * dt;
            vec![x, y]
        })
    },
};

/// A kart whose engine and steering use dt, but which coasts down by 2 px/s a frame.
const GO_KART: Game = Game {
    name: "go-kart",
    cause: Some("missing-dt"),
    console: Console::Pygame,
    rates: [60.0, 144.0],
    seconds: 5.0,
    keys: &[("gas", 0.2, 2.0), ("left", 1.2, 1.6)],
    start: || {
        let (mut x, mut y, mut angle, mut speed) = (80.0, 500.0, 0.0_f64, 0.0_f64);
        Box::new(move |dt, keys| {
            if keys.down("gas") {
                speed = (speed + 220.0 * dt).min(280.0);
            } else {
                speed = (speed - 2.0).max(0.0);
            }
            angle += 110.0 * keys.axis("right", "left") * dt;
            x += speed * angle.to_radians().cos() * dt;
            y -= speed * angle.to_radians().sin() * dt;
            vec![x, y]
        })
    },
};

/// A missile that turns toward its target at a limited rate and stops on a hit. Sound.
const MISSILE: Game = Game {
    name: "missile",
    cause: None,
    console: Console::Love,
    rates: [30.0, 60.0],
    seconds: 4.0,
    keys: &[("fire", 0.2, 0.3)],
    start: || {
        let (mut x, mut y, mut angle, mut speed) = (100.0, 500.0, -1.6_f64, 0.0);
        let mut fired = false;
        Box::new(move |dt, keys| {
            fired |= keys.pressed("fire");
            let (dx, dy): (f64, f64) = (700.0 - x, 380.0 - y);
            if fired && dx.hypot(dy) > 16.0 {
                angle = move_toward(angle, dy.atan2(dx), 1.7 * dt);
                speed = move_toward(speed, 300.0, 450.0 * dt);
                x += angle.cos() * speed * dt;
                y += angle.sin() * speed * dt;
            }
            vec![x, y]
        })
    },
};

/// A camera that closes a twentieth of the gap to the player each frame.
const SCROLL_CAMERA: Game = Game {
    name: "scroll-camera",
    cause: Some("damping-per-step"),
    console: Console::Pygame,
    rates: [30.0, 60.0],
    seconds: 5.0,
    keys: &[("right", 0.2, 1.4), ("left", 2.8, 3.4)],
    start: || {
        let (mut player, mut scroll) = (150.0, 0.0);
        Box::new(move |dt, keys| {
            player += 180.0 * keys.axis("left", "right") * dt;
            scroll += (player - scroll - 150.0) / 20.0;
            vec![scroll, 0.0]
        })
    },
};

/// A camera on a critically damped spring, in the manner of `SmoothDamp`. Sound.
const SMOOTH_CAMERA: Game = Game {
    name: "smooth-camera",
    cause: None,
    console: Console::Unity,
    rates: [30.0, 144.0],
    seconds: 4.5,
    keys: &[("right", 0.2, 1.5), ("up", 2.2, 3.0)],
    start: || {
        let (mut target, mut p, mut v) = ([0.0, 2.0], [0.0, 2.0], [0.0; 2]);
        Box::new(move |dt, keys| {
            target[0] += 6.0 * keys.axis("left", "right") * dt;
            target[1] += 6.0 * keys.axis("down", "up") * dt;
            let omega = 2.0 / 0.3;
            let decay = f64::exp(-omega * dt);
            for i in 0..2 {
                let gap = p[i] - target[i];
                let carry = (v[i] + omega * gap) * dt;
                v[i] = (v[i] - omega * carry) * decay;
                p[i] = target[i] + (gap + carry) * decay;
            }
            vec![p[0], p[1], -10.0]
        })
    },
};

/// A puck that runs as many whole 5 ms steps as fit in the frame, and drops the rest.
const BANKED_PUCK: Game = Game {
    name: "banked-puck",
    cause: Some("wrong-rate"),
    console: Console::Csv,
    rates: [60.0, 144.0],
    seconds: 4.0,
    keys: &[("right", 0.2, 1.2), ("up", 1.8, 2.4)],
    start: || {
        const STEP: f64 = 0.005;
        let (mut p, mut v) = ([1.0, 1.0], [0.0; 2]);
        Box::new(move |dt, keys| {
            let push = [keys.axis("left", "right"), keys.axis("down", "up")];
            for _ in 0..(dt / STEP) as u32 {
                for i in 0..2 {
                    v[i] += (9.0 * push[i] - 1.5 * v[i]) * STEP;
                    p[i] += v[i] * STEP;
                }
            }
            p.to_vec()
        })
    },
};
