//! `truearc trace` on a million rows and on ten million: its time, the share of that spent
//! computing, and (on Linux) its peak memory.

use std::error::Error;
use std::hint::black_box;
use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use truearc::Scenario;

/// Seconds, and the peak resident memory as the kernel words it.
fn trace(scenario: &str) -> Result<(f64, String), Box<dyn Error>> {
    let started = Instant::now();
    let mut command = Command::new(env!("CARGO_BIN_EXE_truearc-under-test"));
    let mut child = command
        .args(["trace", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    child.stdin.take().ok_or("no input")?.write_all(scenario.as_bytes())?;
    let mut output = child.stdout.take().ok_or("no output")?;
    let (mut buffer, mut peak, mut reads) = (vec![0; 1 << 16], "unknown".to_owned(), 0);
    while output.read(&mut buffer)? > 0 {
        reads += 1;
        if reads % 200 == 0 {
            let status =
                std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            peak = status
                .lines()
                .find_map(|line| line.strip_prefix("VmHWM:"))
                .map_or(peak, |size| size.trim().to_owned());
        }
    }
    assert!(child.wait()?.success());
    Ok((started.elapsed().as_secs_f64(), peak))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!(
        "| Law | 1 million rows | 10 million | Ratio | Share computing | Peak memory |\n|---|--:|--:|--:|--:|--:|"
    );
    for (law, constant, seconds) in [
        ("fading", "retain = 0.5", 10.0),
        ("quadratic", "coefficient = 0.05", 10.0),
        ("linear", "retain = 0.5", 10.0),
        ("linear", "retain = 0.5", 1e5),
    ] {
        let text = |rows: f64| {
            let throw = "position = [0, 10]\nvelocity = [12, 8]\ngravity = [0, -9.81]";
            format!(
                "{throw}\nduration = {seconds}\nhz = {}\n[drag]\nlaw = \"{law}\"\n{constant}\n",
                rows / seconds
            )
        };
        let ((short, _), (long, peak)) = (trace(&text(1e6))?, trace(&text(1e7))?);
        let started = Instant::now();
        Scenario::from_toml(&text(1e7))?
            .trajectory()?
            .samples()
            .for_each(|state| _ = black_box(state));
        let computing = 100.0 * started.elapsed().as_secs_f64() / long;
        println!(
            "| `{law}`, {seconds} s | {short:.2} s | {long:.2} s | {:.1} | {computing:.0}% | {peak} |",
            long / short
        );
    }
    Ok(())
}
