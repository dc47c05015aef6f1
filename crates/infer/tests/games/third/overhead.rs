//! Games of walking, seen from above or from behind.

use crate::game::{Console, Game, lerp, move_toward};

pub(super) fn games() -> Vec<Game> {
    vec![
        harbour_town_stroller(),
        warehouse_guard(),
        canyon_ranger(),
        hedge_maze_goblin(),
        saloon_gunslinger(),
        station_astronaut(),
    ]
}

/// Sound: a stroller walks from tile to tile, and ends each step that it starts.
fn harbour_town_stroller() -> Game {
    Game {
        name: "harbour-town-stroller",
        cause: None,
        console: Console::Love,
        rates: [60.0, 144.0],
        seconds: 4.0,
        keys: &[("right", 0.3, 1.4), ("down", 1.9, 2.5), ("left", 3.0, 3.15)],
        start: || {
            let (mut x, mut y, mut goal_x, mut goal_y) = (96.0_f64, 64.0_f64, 96.0_f64, 64.0_f64);
            Box::new(move |dt, keys| {
                if x == goal_x && y == goal_y {
                    let dx = keys.axis("left", "right");
                    goal_x += dx * 32.0;
                    if dx == 0.0 {
                        goal_y += keys.axis("up", "down") * 32.0;
                    }
                }
                x = move_toward(x, goal_x, 104.0 * dt);
                y = move_toward(y, goal_y, 104.0 * dt);
                vec![x, y]
            })
        },
    }
}

/// Sound: a guard has a friction that is a multiple of dt, and stops below a small speed.
fn warehouse_guard() -> Game {
    Game {
        name: "warehouse-guard",
        cause: None,
        console: Console::Love,
        rates: [30.0, 144.0],
        seconds: 4.0,
        keys: &[("right", 0.3, 1.8), ("up", 1.2, 2.6)],
        start: || {
            let (mut x, mut y, mut vx, mut vy) = (110.0_f64, 470.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                x += vx * dt;
                y += vy * dt;
                for (v, push) in
                    [(&mut vx, keys.axis("left", "right")), (&mut vy, keys.axis("up", "down"))]
                {
                    *v *= 1.0 - (4.5 * dt).min(1.0);
                    *v += push * 950.0 * dt;
                    if push == 0.0 && v.abs() < 6.0 {
                        *v = 0.0;
                    }
                }
                vec![x, y]
            })
        },
    }
}

/// Sound: a ranger turns, sprints and jumps, with a speed lerped by a multiple of dt.
fn canyon_ranger() -> Game {
    Game {
        name: "canyon-ranger",
        cause: None,
        console: Console::Unity,
        rates: [60.0, 144.0],
        seconds: 4.5,
        keys: &[("up", 0.3, 3.4), ("run", 1.0, 2.2), ("right", 1.6, 2.3), ("jump", 2.6, 2.7)],
        start: || {
            let (mut x, mut y, mut z) = (0.0_f64, 0.08_f64, 0.0_f64);
            let (mut speed, mut vy, mut yaw) = (0.0_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                yaw += keys.axis("left", "right") * 2.1 * dt;
                let pace = if keys.down("run") { 6.2 } else { 2.8 };
                speed = lerp(speed, keys.axis("down", "up") * pace, 7.0 * dt);
                if y <= 0.08 {
                    vy = if keys.pressed("jump") { (2.0_f64 * 1.4 * 16.0).sqrt() } else { -2.0 };
                }
                vy -= 16.0 * dt;
                x += yaw.sin() * speed * dt;
                z += yaw.cos() * speed * dt;
                y = (y + vy * dt).max(0.08);
                vec![x, y, z]
            })
        },
    }
}

/// A goblin walks until a hedge stops it, three pixels a frame.
fn hedge_maze_goblin() -> Game {
    Game {
        name: "hedge-maze-goblin",
        cause: Some("missing-dt"),
        console: Console::Pygame,
        rates: [30.0, 60.0],
        seconds: 3.5,
        keys: &[("right", 0.3, 1.9), ("down", 1.2, 2.2), ("left", 2.5, 3.0)],
        start: || {
            let (mut x, mut y) = (64.0_f64, 64.0_f64);
            Box::new(move |_, keys| {
                let blocked = |x: f64, y: f64| x > 256.0 && y < 320.0;
                let next_x = x + keys.axis("left", "right") * 3.0;
                if !blocked(next_x, y) {
                    x = next_x;
                }
                let next_y = y + keys.axis("up", "down") * 3.0;
                if !blocked(x, next_y) {
                    y = next_y;
                }
                vec![x, y]
            })
        },
    }
}

/// A gunslinger walks and rolls; the length of the roll is counted in frames.
fn saloon_gunslinger() -> Game {
    Game {
        name: "saloon-gunslinger",
        cause: Some("frame-timer"),
        console: Console::Love,
        rates: [60.0, 144.0],
        seconds: 4.0,
        keys: &[("right", 0.3, 1.8), ("roll", 0.8, 0.9), ("down", 2.2, 3.3), ("roll", 2.5, 2.6)],
        start: || {
            let (mut x, mut y, mut aim, mut roll) = (80.0_f64, 90.0_f64, (0.0, 0.0), 0);
            Box::new(move |dt, keys| {
                let (dx, dy) = (keys.axis("left", "right"), keys.axis("up", "down"));
                let length = dx.hypot(dy).max(1.0);
                if roll == 0 {
                    aim = (dx / length, dy / length);
                    if keys.pressed("roll") {
                        roll = 18;
                    }
                }
                let speed = if roll > 0 {
                    roll -= 1;
                    430.0
                } else {
                    140.0
                };
                x += aim.0 * speed * dt;
                y += aim.1 * speed * dt;
                vec![x, y]
            })
        },
    }
}

/// An astronaut walks and jumps; the walk has its dt before it joins a move that has one too.
fn station_astronaut() -> Game {
    Game {
        name: "station-astronaut",
        cause: Some("extra-dt"),
        console: Console::Unity,
        rates: [60.0, 144.0],
        seconds: 4.0,
        keys: &[("up", 0.3, 2.8), ("jump", 0.8, 0.9)],
        start: || {
            let (mut x, mut y, mut z, mut vy) = (2.0_f64, 1.08_f64, 0.0_f64, 0.0_f64);
            Box::new(move |dt, keys| {
                let walk_x = keys.axis("left", "right") * 260.0 * dt;
                let walk_z = keys.axis("down", "up") * 260.0 * dt;
                if y <= 1.08 {
                    vy = if keys.pressed("jump") { 5.0 } else { 0.0 };
                }
                vy -= 7.0 * dt;
                x += walk_x * dt;
                y = (y + vy * dt).max(1.08);
                z += walk_z * dt;
                vec![x, y, z]
            })
        },
    }
}
