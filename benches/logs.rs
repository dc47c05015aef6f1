//! Times `check`, `diff` and `identify` on logs of 1,000 to 1,000,000 rows. A ratio near 10 is linear time.
//!
//! `TRUEARC_BASELINE` may name another build of the command, which is then timed on 10,000 rows.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const DURATION: f64 = 10.0;
const ROWS: [u32; 4] = [1_000, 10_000, 100_000, 1_000_000];

/// What a loop does to a gravity that should be applied once, from the time. With 1, it passes.
type Bug = fn(f64) -> f64;

/// A header, and a row from the step number, the time, the position and the velocity.
type Format = (&'static str, fn(u32, f64, [f64; 2], [f64; 2]) -> String);

const CSV: Format = ("t,x,y,vx,vy", |_, t, [x, y], [u, v]| format!("{t},{x},{y},{u},{v}"));
const CONSOLE: Format =
    ("", |n, _, [x, y], [u, v]| format!("frame {n}: pos=({x:.4}, {y:.4}) vel=({u:.4}, {v:.4})"));
const JSON_LINES: Format = ("", |_, t, [x, y], [u, v]| {
    format!(r#"{{"t":{t},"position":{{"x":{x},"y":{y}}},"velocity":[{u},{v}]}}"#)
});

/// Writes its files, with so many rows in all, and gives the command's arguments and the status to expect.
type Job = fn(&Path, u32) -> io::Result<(&'static str, i32)>;

const CHECK: &str = "check scenario.toml flight.log";
const JOBS: [(&str, Job); 8] = [
    ("check CSV, passing", |folder, rows| throw(folder, rows, CSV, |_| 1.0).map(|()| (CHECK, 0))),
    ("check console, passing", |folder, rows| {
        throw(folder, rows, CONSOLE, |_| 1.0).map(|()| (CHECK, 0))
    }),
    ("check JSON, passing", |folder, rows| {
        throw(folder, rows, JSON_LINES, |_| 1.0).map(|()| (CHECK, 0))
    }),
    ("check, a named bug", |folder, rows| throw(folder, rows, CSV, |_| 2.0).map(|()| (CHECK, 1))),
    ("check, no known bug", |folder, rows| {
        throw(folder, rows, CSV, |time| 2.0 + (3.0 * time).sin()).map(|()| (CHECK, 1))
    }),
    ("identify", |folder, rows| {
        throw(folder, rows, CSV, |_| 1.0).map(|()| ("identify flight.log", 0))
    }),
    ("diff, sound", |folder, rows| {
        play(folder, rows, |dt| dt).map(|()| ("diff 60.log 144.log", 0))
    }),
    ("diff, a named bug", |folder, rows| {
        play(folder, rows, |_| 1.0 / 60.0).map(|()| ("diff 60.log 144.log", 1))
    }),
];

fn throw(folder: &Path, rows: u32, (header, format): Format, bug: Bug) -> io::Result<()> {
    let hz = f64::from(rows) / DURATION;
    let throw = "position = [0, 10]\nvelocity = [12, 8]\ngravity = [0, -9.81]";
    let drag = "[drag]\nlaw = \"linear\"\nrate = 0.2";
    fs::write(
        folder.join("scenario.toml"),
        format!("{throw}\nduration = {DURATION}\nhz = {hz}\n{drag}\n"),
    )?;
    let mut file = BufWriter::new(File::create(folder.join("flight.log"))?);
    writeln!(file, "{header}")?;
    let (mut position, mut velocity) = ([0.0, 10.0], [12.0, 8.0]);
    for step in 0..rows {
        writeln!(file, "{}", format(step, f64::from(step) / hz, position, velocity))?;
        let gravity = [0.0, -9.81 * bug(f64::from(step) / hz)];
        truearc::exact_step(&mut position, &mut velocity, gravity, 0.2, 1.0 / hz);
    }
    file.flush()
}

/// A character that runs to and fro and jumps, on uneven frames at two rates. `fall` is what its gravity
/// takes for dt.
fn play(folder: &Path, rows: u32, fall: fn(f64) -> f64) -> io::Result<()> {
    for hz in [60, 144] {
        let mut file = BufWriter::new(File::create(folder.join(format!("{hz}.log")))?);
        let (mut time, [mut x, mut y], [mut u, mut v]) = (0.0, [0.0_f64; 2], [0.0_f64; 2]);
        for frame in 0..rows * hz / (60 + 144) {
            let dt = (1.0 + 0.02 * f64::from(frame).powi(2).sin()) / f64::from(hz);
            let key = [0.0, 200.0, 0.0, -200.0][time as usize % 4];
            u += (key - u).clamp(-900.0 * dt, 900.0 * dt);
            let jumps = (time / 1.7) as u32 != ((time + dt) / 1.7) as u32;
            v = if jumps { 400.0 } else { v - 1200.0 * fall(dt) };
            (time, x, y) = (time + dt, x + u * dt, (y + v * dt).max(0.0));
            writeln!(file, "{time:.6} ({x:.4}, {y:.4})")?;
        }
        file.flush()?;
    }
    Ok(())
}

/// The fastest of three runs, in seconds.
fn time(command: &str, job: Job, rows: u32) -> io::Result<f64> {
    let folder = tempfile::tempdir()?;
    let (arguments, status) = job(folder.path(), rows)?;
    let mut run = Command::new(command);
    run.args(arguments.split(' ')).current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::null());
    (0..3).try_fold(f64::INFINITY, |fastest, _| {
        let start = Instant::now();
        let own = run.status()?.code();
        assert!(
            own == Some(status) || command != UNDER_TEST,
            "{arguments} on {rows} rows gave {own:?}"
        );
        Ok(fastest.min(start.elapsed().as_secs_f64()))
    })
}

const UNDER_TEST: &str = env!("CARGO_BIN_EXE_truearc-under-test");

fn main() -> io::Result<()> {
    let heads: String = ROWS.iter().map(|rows| format!("{rows:>12}")).collect();
    println!("{:<24}{heads}{:>8}{:>12}", "rows", "ratio", "baseline");
    for (name, job) in JOBS {
        let times = ROWS
            .map(|rows| time(UNDER_TEST, job, rows))
            .into_iter()
            .collect::<io::Result<Vec<f64>>>()?;
        let cells: String = times.iter().map(|seconds| format!("{seconds:>10.3} s")).collect();
        print!("{name:<24}{cells}{:>8.1}", times[3] / times[2]);
        if let Ok(baseline) = std::env::var("TRUEARC_BASELINE") {
            print!("{:>10.3} s", time(&baseline, job, ROWS[1])?);
        }
        println!();
    }
    Ok(())
}
