//! Plays a game at a frame rate and gives the log that it prints.

use super::game::{Console, Game, Keys};

/// Who plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    /// Even frames and exact key times, logged as CSV.
    Scripted,
    /// An imitation of a person, from a seed: a wait of 0.5 to 1.6 s, keys off by about 30 ms,
    /// 2% jitter, 1% dropped frames, and the engine's usual print.
    Person(u64),
}

/// Keeps rounding in the clock from moving an event that falls on a frame's edge.
const SLACK: f64 = 1e-9;

/// The log of `game` at `hz`: a row after each frame.
pub fn log(game: &Game, hz: f64, play: Play) -> String {
    let mut script = game.keys.to_vec();
    let mut seconds = game.seconds;
    let (console, mut random) = match play {
        Play::Scripted => (Console::Csv, None),
        Play::Person(seed) => (game.console, Some(Random::new(game.name, hz, seed))),
    };
    if let Some(random) = &mut random {
        let wait = 0.5 + 1.1 * random.uniform();
        seconds += wait;
        for (_, down, up) in &mut script {
            *down += wait + 0.03 * random.gaussian();
            *up += wait + 0.03 * random.gaussian();
        }
    }

    let mut update = (game.start)();
    let mut keys = Keys::default();
    let mut text = String::new();
    let (mut before, mut now, mut frame) = (f64::NEG_INFINITY, 0.0, 0.0);
    while now < seconds - SLACK {
        // Keys are read as a frame begins, and even the shortest press is seen once.
        let held = script.iter().filter(|&&(_, down, up)| {
            down <= now + SLACK && (now + SLACK < up || before + SLACK < down)
        });
        keys = Keys(held.map(|&(key, ..)| key).collect(), keys.0);
        frame += 1.0;
        let (next, dt) = match &mut random {
            None => (frame / hz, 1.0 / hz),
            Some(random) => {
                let frames = if random.uniform() < 0.01 { 2.0 } else { 1.0 };
                let next = now + frames * (1.0 + 0.02 * random.gaussian()) / hz;
                (next, elapsed(console, now, next))
            }
        };
        (before, now) = (now, next);
        let position = update(dt, &keys);
        if text.is_empty() {
            text += header(console, position.len());
        }
        text += &row(console, game.name, stamp(console, now), &position);
        text.push('\n');
    }
    text
}

/// What the engine's clock reads `t` seconds into the game.
fn stamp(console: Console, t: f64) -> f64 {
    match console {
        Console::Browser => (3125.0 + t * 1e4).round() / 10.0,
        Console::Pygame => (240.0 + t * 1e3).floor(),
        _ => t,
    }
}

/// The dt that the engine hands the game, in seconds.
fn elapsed(console: Console, from: f64, to: f64) -> f64 {
    let ticks = stamp(console, to) - stamp(console, from);
    if matches!(console, Console::Browser | Console::Pygame) { ticks / 1e3 } else { ticks }
}

fn header(console: Console, axes: usize) -> &'static str {
    match console {
        Console::Csv if axes == 3 => "t,x,y,z\n",
        Console::Csv => "t,x,y\n",
        Console::Godot => "Godot Engine v3.2.3.stable.custom_build - https://godotengine.org\n \n",
        _ => "",
    }
}

fn row(console: Console, name: &str, t: f64, position: &[f64]) -> String {
    // Adding zero turns -0 into 0.
    let join = |separator: &str, print: fn(f64) -> String| {
        position.iter().map(|&p| print(p + 0.0)).collect::<Vec<_>>().join(separator)
    };
    let single = |p: f64| f64::from(p as f32);
    match console {
        Console::Csv => format!("{t},{}", join(",", |p| p.to_string())),
        Console::Browser => format!("game.js:42 {t} {}", join(" ", |p| shortest(p, -6))),
        Console::Love => format!("{}\t{}", general(t, 14), join("\t", |p| general(p, 14))),
        // Half the games print a `Vector2`, the others its parts.
        Console::Pygame if name.len() & 1 == 1 => {
            format!("{t} [{}]", join(", ", |p| general(p, 6)))
        }
        Console::Pygame => format!("{t} {}", join(" ", |p| shortest(p, -4))),
        Console::Godot => {
            format!("{} ({})", decimals(t, 6), join(", ", |p| decimals(f64::from(p as f32), 6)))
        }
        Console::Unity => format!(
            "{} ({})\nUnityEngine.Debug:Log (object)\nPlayer:Update () (at Assets/Player.cs:41)\n",
            general(single(t), 7),
            join(", ", |p| format!("{p:.2}").replace("-0.00", "0.00")),
        ),
    }
}

/// The fewest digits that identify `x`, with an exponent below ten to the power `least`.
fn shortest(x: f64, least: i32) -> String {
    if x != 0.0 && x.abs() < 10f64.powi(least) { format!("{x:e}") } else { x.to_string() }
}

/// `x` to so many decimal places, less trailing zeros.
fn decimals(x: f64, places: usize) -> String {
    trim(&format!("{x:.places$}")).to_owned()
}

/// C's `%g` with so many significant digits.
fn general(x: f64, digits: usize) -> String {
    let scientific = format!("{x:.*e}", digits - 1);
    let (mantissa, exponent) = scientific.split_once('e').expect("a finite position");
    let exponent: i32 = exponent.parse().expect("a whole exponent");
    if (-4..digits as i32).contains(&exponent) {
        decimals(x, (digits as i32 - 1 - exponent) as usize)
    } else {
        format!("{}e{exponent:+03}", trim(mantissa))
    }
}

fn trim(number: &str) -> &str {
    if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number }
}

/// The SplitMix64 generator.
struct Random(u64);

impl Random {
    /// A different stream for each game, rate and seed.
    fn new(name: &str, hz: f64, seed: u64) -> Self {
        let mut random = Self(seed);
        for word in name.bytes().map(u64::from).chain([hz.to_bits()]) {
            random = Self(random.bits() ^ word);
        }
        random
    }

    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// Uniform in [0, 1).
    fn uniform(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Normal, with mean 0 and deviation 1.
    fn gaussian(&mut self) -> f64 {
        let radius = (-2.0 * (1.0 - self.uniform()).ln()).sqrt();
        radius * (std::f64::consts::TAU * self.uniform()).cos()
    }
}
