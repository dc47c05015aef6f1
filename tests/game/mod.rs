//! Hand-written game loops that share no code with the product, and a way to run it on their logs.
#![allow(dead_code, reason = "each test file uses a part")]

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

pub const GRAVITY: [f64; 2] = [0.0, -9.81];

/// The throw that `play` starts from, without its drag.
pub const THROW: &str =
    "position = [0, 10]\nvelocity = [12, 8]\ngravity = [0, -9.81]\nduration = 4\nhz = 60\n";

pub fn throw_with(law: &str, constant: &str) -> String {
    format!("{THROW}[drag]\nlaw = \"{law}\"\n{constant}\n")
}

#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub n: usize,
    pub t: f64,
    pub p: [f64; 2],
    pub v: [f64; 2],
}

/// Runs `step(position, velocity, dt)` for `seconds`, and records the start and every frame.
pub fn play(
    hz: f64,
    seconds: f64,
    mut step: impl FnMut(&mut [f64; 2], &mut [f64; 2], f64),
) -> Vec<Frame> {
    let (mut p, mut v) = ([0.0, 10.0], [12.0, 8.0]);
    let frame = |n| {
        if n > 0 {
            step(&mut p, &mut v, 1.0 / hz);
        }
        Frame { n, t: n as f64 / hz, p, v }
    };
    (0..=(seconds * hz).round() as usize).map(frame).collect()
}

/// As `play` for four seconds, with `step(position, velocity, gravity, dt)` run on each axis.
pub fn play_axes(hz: f64, step: impl Fn(&mut f64, &mut f64, f64, f64)) -> Vec<Frame> {
    play(hz, 4.0, |p, v, dt| {
        (0..2).for_each(|axis| step(&mut p[axis], &mut v[axis], GRAVITY[axis], dt))
    })
}

/// The textbook solution of `v' = g - rate v` for the throw.
pub fn exact(rate: f64, t: f64) -> ([f64; 2], [f64; 2]) {
    let terminal = GRAVITY.map(|g| g / rate);
    let excess = [12.0 - terminal[0], 8.0 - terminal[1]];
    let position =
        [0, 1].map(|i| [0.0, 10.0][i] + terminal[i] * t - excess[i] * (-rate * t).exp_m1() / rate);
    (position, [0, 1].map(|i| terminal[i] + excess[i] * (-rate * t).exp()))
}

pub fn print(header: &str, frames: &[Frame], row: impl Fn(&Frame) -> String) -> String {
    let rows = frames.iter().map(|frame| row(frame) + "\n");
    std::iter::once(format!("{header}\n")).chain(rows).collect()
}

pub fn csv(frames: &[Frame]) -> String {
    print("t,x,y,vx,vy", frames, |Frame { t, p, v, .. }| {
        format!("{t},{},{},{},{}", p[0], p[1], v[0], v[1])
    })
}

pub fn rounded_positions(frames: &[Frame], decimals: usize) -> String {
    print("t,x,y", frames, |Frame { t, p, .. }| {
        format!("{t:.4},{:.decimals$},{:.decimals$}", p[0], p[1])
    })
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub output: String,
    pub messages: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.output).unwrap_or_else(|_| panic!("no JSON: {self:?}"))
    }

    pub fn number(&self, field: &str) -> f64 {
        self.json()[field].as_f64().unwrap_or_else(|| panic!("no `{field}`: {self:?}"))
    }
}

pub fn truearc(arguments: &[&str], input: &[u8]) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_truearc"));
    let piped =
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    // A command that refuses its arguments closes the pipe unread.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap(),
        output: text(output.stdout),
        messages: text(output.stderr),
    }
}

/// Runs a command, with each file name taken from a folder.
pub fn in_folder(folder: &str, command: &str) -> Run {
    let is_file =
        |word: &str| [".toml", ".csv", ".txt", ".log"].iter().any(|end| word.ends_with(end));
    let place = |word: &str| if is_file(word) { format!("{folder}/{word}") } else { word.into() };
    let words: Vec<String> = command.split(' ').map(place).collect();
    truearc(&words.iter().map(String::as_str).collect::<Vec<_>>(), b"")
}

pub fn check(scenario: &str, log: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, scenario).unwrap();
    truearc(
        &[&["check", file.path().to_str().unwrap(), "-", "--json"], flags].concat(),
        log.as_ref(),
    )
}

pub fn identify(log: &str, flags: &[&str]) -> Run {
    truearc(&[&["identify", "-", "--json"], flags].concat(), log.as_bytes())
}
