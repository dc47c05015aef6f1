//! Times `truearc check` on logs of 10,000 to 1,000,000 rows. A ratio near 10 is linear time.
//!
//! `TRUEARC_BASELINE` may name another build of the command, which is then timed on the shortest.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

const DURATION: f64 = 10.0;

/// What a loop does to a gravity that should be applied once, from the time. With 1, it passes.
type Bug = fn(f64) -> f64;

const BUGS: [(&str, Bug); 2] =
    [("a named bug", |_| 2.0), ("no known bug", |time| 2.0 + (3.0 * time).sin())];

/// A row from the step number, the time, the position and the velocity.
type Format = fn(u32, f64, [f64; 2], [f64; 2]) -> String;

const SHAPES: [(&str, &str, Format); 3] = [
    ("CSV", "t,x,y,vx,vy", |_, t, [x, y], [u, v]| format!("{t},{x},{y},{u},{v}")),
    ("console", "", |n, _, [x, y], [u, v]| {
        format!("frame {n}: pos=({x:.4}, {y:.4}) vel=({u:.4}, {v:.4})")
    }),
    ("JSON Lines", "", |_, t, [x, y], [u, v]| {
        format!(r#"{{"t":{t},"position":{{"x":{x},"y":{y}}},"velocity":[{u},{v}]}}"#)
    }),
];

/// The fastest of three runs, in seconds.
fn time_check(
    command: &str,
    (header, format, bug): (&str, Format, Bug),
    rows: u32,
) -> std::io::Result<f64> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let hz = f64::from(rows) / DURATION;
    let (scenario, log) = (folder.join("scenario.toml"), folder.join("flight.log"));
    let throw = "position = [0, 10]\nvelocity = [12, 8]\ngravity = [0, -9.81]";
    fs::write(
        &scenario,
        format!(
            "{throw}\nduration = {DURATION}\nhz = {hz}\n[drag]\nlaw = \"linear\"\nrate = 0.2\n"
        ),
    )?;

    let mut file = BufWriter::new(File::create(&log)?);
    writeln!(file, "{header}")?;
    let (mut position, mut velocity) = ([0.0, 10.0], [12.0, 8.0]);
    for step in 0..rows {
        writeln!(file, "{}", format(step, f64::from(step) / hz, position, velocity))?;
        let gravity = [0.0, -9.81 * bug(f64::from(step) / hz)];
        truearc::exact_step(&mut position, &mut velocity, gravity, 0.2, 1.0 / hz);
    }
    file.flush()?;

    let mut check = Command::new(command);
    check.arg("check").args([&scenario, &log]).stdout(Stdio::null()).stderr(Stdio::null());
    (0..3).try_fold(f64::INFINITY, |fastest, _| {
        let start = Instant::now();
        assert_eq!(check.status()?.code(), Some(i32::from(bug(0.0) != 1.0)));
        Ok(fastest.min(start.elapsed().as_secs_f64()))
    })
}

fn main() -> std::io::Result<()> {
    let passing = SHAPES.map(|(name, header, format)| {
        (format!("{name}, passing"), (header, format, (|_| 1.0) as Bug))
    });
    let failing = BUGS.map(|(name, bug)| (format!("CSV, {name}"), (SHAPES[0].1, SHAPES[0].2, bug)));
    println!(
        "{:<22}{:>12}{:>12}{:>12}{:>8}{:>12}",
        "rows", "10,000", "100,000", "1,000,000", "ratio", "baseline"
    );
    for (name, log) in passing.into_iter().chain(failing) {
        let time = |rows| time_check(env!("CARGO_BIN_EXE_truearc-under-test"), log, rows);
        let (short, middle, long) = (time(10_000)?, time(100_000)?, time(1_000_000)?);
        print!("{name:<22}{short:>10.3} s{middle:>10.2} s{long:>10.2} s{:>8.1}", long / middle);
        if let Ok(baseline) = std::env::var("TRUEARC_BASELINE") {
            print!("{:>10.3} s", time_check(&baseline, log, 10_000)?);
        }
        println!();
    }
    Ok(())
}
