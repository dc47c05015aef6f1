//! Times `truearc check` on logs of 100,000 and 1,000,000 rows. A ratio near 10 is linear time.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const DURATION: f64 = 10.0;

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
fn time_check(folder: &Path, header: &str, format: Format, rows: u32) -> std::io::Result<f64> {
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
        truearc::exact_step(&mut position, &mut velocity, [0.0, -9.81], 0.2, 1.0 / hz);
    }
    file.flush()?;

    let mut check = Command::new(env!("CARGO_BIN_EXE_truearc"));
    check.arg("check").args([&scenario, &log]).stdout(Stdio::null()).stderr(Stdio::null());
    (0..3).try_fold(f64::INFINITY, |fastest, _| {
        let start = Instant::now();
        assert!(check.status()?.success());
        Ok(fastest.min(start.elapsed().as_secs_f64()))
    })
}

fn main() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    println!("{:<12}{:>14}{:>16}{:>8}", "shape", "100,000 rows", "1,000,000 rows", "ratio");
    for (name, header, format) in SHAPES {
        let small = time_check(folder.path(), header, format, 100_000)?;
        let large = time_check(folder.path(), header, format, 1_000_000)?;
        println!("{name:<12}{small:>12.2} s{large:>14.2} s{:>8.1}", large / small);
    }
    Ok(())
}
