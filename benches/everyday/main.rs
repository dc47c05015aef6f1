//! A thousand seeded everyday scenarios: how many are refused, and how long the rest take to trace
//! and to list their events. Then how the time grows with tiles and with controls.
//!
//! The arguments are a seed, and optionally a folder to write the scenarios to.

mod typist;

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use cpu_time::ThreadTime;
use fastrand::Rng;
use truearc::Scenario;
use typist::{KINDS, Typist};

const COUNT: usize = 1000;
const PROMPT: Duration = Duration::from_millis(100);
const STALLED: Duration = Duration::from_secs(1);

type Operation = fn(&Scenario) -> Result<(), truearc::Error>;

fn trace(scenario: &Scenario) -> Result<(), truearc::Error> {
    scenario.trajectory()?.try_samples().try_for_each(|state| black_box(state).map(drop))
}

fn events(scenario: &Scenario) -> Result<(), truearc::Error> {
    black_box(scenario.history()?);
    Ok(())
}

/// A row of the table. What is refused or slow is named on stderr.
fn measure(name: &str, operation: Operation, scenarios: &[(String, String)]) -> String {
    let (mut refused, mut times) = (0, Vec::new());
    for (label, text) in scenarios {
        let started = ThreadTime::now();
        let outcome = Scenario::from_toml(text).and_then(|scenario| operation(&scenario));
        let time = started.elapsed();
        if let Err(error) = outcome {
            refused += 1;
            eprintln!("{name} {label}: {time:.0?}: {error}");
        } else if time > PROMPT {
            eprintln!("{name} {label}: {time:.0?}");
        }
        times.push(time);
    }
    times.sort_unstable();
    let [slow, stalled] = [PROMPT, STALLED].map(|it| times.iter().filter(|&&t| t > it).count());
    let [median, late, last] = [50, 99, 100].map(|share| times[COUNT * share / 100 - 1]);
    format!(
        "| `{name}` | {refused} | {slow} | {stalled} | {median:.1?} | {late:.0?} | {last:.1?} |"
    )
}

/// A box that runs over a row of tiles, to its end.
fn tiles(count: usize) -> String {
    let tile = |x| {
        format!(
            "[[obstacle]]\nbox = {{ min = [{x}, -1], max = [{}, 0] }}\nrestitution = 0\n",
            x + 1
        )
    };
    let runner =
        "position = [0.5, 0.5]\nvelocity = [4, 0]\ngravity = [0, -10]\nsize = [1, 1]\nhz = 1";
    format!("{runner}\nduration = {}\n{}", count / 4 - 1, (0..count).map(tile).collect::<String>())
}

/// Controls that start one after another and never end, each with a target of its own.
fn controls(count: usize) -> String {
    let control = |at| {
        format!("[[control]]\nat = {at}\ntoward = {{ x = {} }}\nacceleration = 1e-6\n", 100 + at)
    };
    let body = "position = [0]\nvelocity = [0]\ngravity = [0]\nhz = 1";
    format!("{body}\nduration = {count}\n{}", (0..count).map(control).collect::<String>())
}

fn seconds_to_trace(text: &str) -> Result<f64, truearc::Error> {
    let started = ThreadTime::now();
    trace(&Scenario::from_toml(text)?)?;
    Ok(started.elapsed().as_secs_f64())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let mut rng = Rng::with_seed(arguments.next().map_or(Ok(2), |seed| seed.parse())?);
    let scenarios: Vec<(String, String)> = (0..COUNT)
        .zip(KINDS.iter().cycle())
        .map(|(index, (name, kind))| {
            (format!("{index}-{}", name.replace(' ', "-")), Typist::scenario(rng.fork(), *kind))
        })
        .collect();
    if let Some(folder) = arguments.next() {
        for (label, text) in &scenarios {
            std::fs::write(Path::new(&folder).join(format!("{label}.toml")), text)?;
        }
        return Ok(());
    }
    println!("| Of 1,000 | Refused | Over 100 ms | Over 1 s | Median | 99% within | Longest |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (name, operation) in [("trace", trace as Operation), ("events", events)] {
        println!("{}", measure(name, operation, &scenarios));
    }
    for count in [1_000, 10_000, 50_000] {
        println!("{count} tiles: {:.2} s", seconds_to_trace(&tiles(count))?);
    }
    for count in [1_000, 10_000] {
        println!("{count} controls: {:.2} s", seconds_to_trace(&controls(count))?);
    }
    Ok(())
}
