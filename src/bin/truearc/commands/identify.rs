//! `truearc identify`: which rules could have made a log.

use std::fmt::Write as _;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use truearc::Basis;

use crate::arguments::{number, toml_path};
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::json;
use truearc::log::{Log, LogOptions};
use truearc::render::rows::AXES;
use truearc::render::table::Table;
use truearc::study::identify::{self, Candidate, Identification, brief, roundest};

/// Find the rules that could have made a log, each with its damping number and gravity
#[derive(Args)]
#[command(after_help = "Examples:
  truearc identify game.log
  truearc identify game.log --hz 60 --gravity 0,-9.81
  truearc identify game.log --write-scenario fitted.toml")]
pub struct Identify {
    /// A table, console dump or JSON Lines file; - for standard input
    log: PathBuf,
    /// The game's gravity, if you know it, such as 0,-9.81
    #[arg(long, value_name = "V", value_delimiter = ',', value_parser = number, allow_hyphen_values = true)]
    gravity: Vec<f64>,
    /// Write the best fit as a scenario
    #[arg(long, value_name = "F.toml", value_parser = toml_path)]
    write_scenario: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: LogOptions,
}

impl Identify {
    pub fn run(self) -> Outcome {
        let log = crate::logs::load(&self.log, &self.reading, None)?;
        let gravity = gravity(&self.gravity, &log)?;
        let found =
            identify::identify(&log, self.reading.hz, gravity).map_err(Failure::bad_input)?;
        if self.json {
            json::print(&as_json(&log, &found))?;
        } else if !found.candidates.is_empty() {
            files::print(as_text(&log, &found, gravity.is_some()).trim_end())?;
        }
        let Some(best) = found.candidates.first() else {
            return Err(Failure::negative(no_fit(&log, &found, &self)));
        };
        if let Some(path) = &self.write_scenario {
            let scenario = identify::scenario(&log, &found, best).map_err(|error| {
                Failure::bad_input(format!("the fit makes no scenario: {error}"))
            })?;
            let heading = format!(
                "# One free flight, fitted under `{}`. Its time 0 is the log's t = {}.\n",
                best.rule, found.start_time
            );
            files::replace(path, &(heading + &scenario.to_toml()))?;
            files::note(format_args!("wrote {}{}", path.display(), how_to_check(&log, &found)));
        }
        Ok(())
    }
}

/// The flags that pick out the written flight, if it is not the whole log.
fn how_to_check(log: &Log, found: &Identification) -> String {
    let flight = &log.rows[found.flights[0].clone()];
    if flight.len() == log.rows.len() {
        return String::new();
    }
    format!(
        ", which is one flight of the log; check that flight with --lines {}-{} --start {}",
        flight[0].line,
        flight[flight.len() - 1].line,
        flight[0].time - found.start_time
    )
}

/// `--gravity` on the log's axes. Zeros at the end may be left off.
fn gravity(given: &[f64], log: &Log) -> Outcome<Option<[f64; 3]>> {
    let axes: Vec<usize> = log.position.axes().collect();
    let mut gravity = [0.0; 3];
    match given.len() {
        0 => return Ok(None),
        count if count == axes.len() => {
            axes.iter().zip(given).for_each(|(&axis, &part)| gravity[axis] = part)
        }
        count @ (2 | 3) => gravity[..count].copy_from_slice(given),
        count => {
            return Err(Failure::bad_input(format!(
                "--gravity has {count} component(s) and the log {}; give a vector such as 0,-9.81",
                axes.len()
            )));
        }
    }
    Ok(Some(gravity))
}

fn as_json(log: &Log, found: &Identification) -> Value {
    let dimensions = log.position.axes().last().map_or(0, |last| last + 1);
    let candidate = |candidate: &Candidate| {
        json!({
            "rule": candidate.rule.id(),
            "damping": candidate.damping,
            "gravity": candidate.gravity[..dimensions],
            "residual": candidate.residual,
            "group": candidate.group,
            "damping_uncertainty": candidate.damping_uncertainty,
            "gravity_uncertainty": candidate.gravity_uncertainty,
            "basis": candidate.rule.basis().to_string(),
        })
    };
    let lines =
        |rows: &std::ops::Range<usize>| [log.rows[rows.start].line, log.rows[rows.end - 1].line];
    json!({
        "candidates": found.candidates.iter().map(candidate).collect::<Value>(),
        "nearest": found.nearest.as_ref().map(candidate),
        "hz": found.steps.hz,
        "precision": found.precision,
        "lines_fitted": found.flights.iter().map(lines).collect::<Vec<_>>(),
        "clamp": found.clamp.as_ref().map(|clamp| json!({ "speed": clamp.speed, "axis": clamp.axis.map(|axis| AXES[axis]), "lines": lines(&clamp.rows) })),
        "log": log.summary,
        "warnings": log.warnings,
    })
}

/// The damping and gravity, to the digits that the log supports.
fn numbers(log: &Log, candidate: &Candidate) -> [String; 2] {
    let tidy = |value: f64, uncertainty: f64| {
        roundest(value, uncertainty.max(5e-7 * value.abs().min((1.0 - value).abs().max(1e-6))))
            .to_string()
    };
    let gravity: Vec<String> = log
        .position
        .axes()
        .map(|axis| tidy(candidate.gravity[axis], candidate.gravity_uncertainty))
        .collect();
    [
        candidate
            .damping
            .map_or("fixed".into(), |damping| tidy(damping, candidate.damping_uncertainty)),
        gravity.join(", "),
    ]
}

fn extent(log: &Log, found: &Identification) -> String {
    let fitted: usize = found.flights.iter().map(|flight| flight.len()).sum();
    let rate = format!(
        "{} Hz{}",
        brief(found.steps.hz),
        if found.steps.even { "" } else { " on average, in uneven steps" }
    );
    if fitted == log.rows.len() {
        return format!("all {fitted} rows at {rate}");
    }
    let mut flights = found.flights.clone();
    flights.sort_by_key(|flight| flight.start);
    let lines: Vec<String> = flights
        .iter()
        .map(|flight| format!("{}-{}", log.rows[flight.start].line, log.rows[flight.end - 1].line))
        .collect();
    format!(
        "{fitted} of {} rows (the free flight on lines {}) at {rate}",
        log.rows.len(),
        lines.join(", ")
    )
}

fn as_text(log: &Log, found: &Identification, gravity_given: bool) -> String {
    let mut text =
        format!("These rules fit {}, within {:.1e}:\n\n", extent(log, found), found.precision);
    // Rules with the same numbers share a line.
    let mut rows: Vec<[String; 5]> = Vec::new();
    for candidate in &found.candidates {
        let [damping, gravity] = numbers(log, candidate);
        let name = format!(
            "{}{}",
            candidate.rule,
            if candidate.rule.basis() == Basis::Read { "*" } else { "" }
        );
        let row = [
            candidate.group.to_string(),
            damping,
            gravity,
            format!("{:.1e}", candidate.residual),
            name,
        ];
        match rows.iter_mut().find(|other| other[..3] == row[..3]) {
            Some(other) => other[4].extend([", ", &row[4]]),
            None => rows.push(row),
        }
    }
    let mut table = Table::new(["group", "damping", "gravity", "residual", "rules"]);
    rows.into_iter().for_each(|row| table.push(row));
    let _ = writeln!(text, "{table}\n");

    let best = &found.candidates[0];
    if let Some(damping) = best.damping {
        let _ = writeln!(
            text,
            "The first damping is {} +/- {:.0e}.",
            numbers(log, best)[0],
            best.damping_uncertainty.max(damping * 1e-15)
        );
    }
    if found.candidates.iter().any(|candidate| candidate.rule.basis() == Basis::Read) {
        text += "* The engine was not run: its rule rests on reading alone.\n";
    }
    if let Some(clamp) = &found.clamp {
        let _ = writeln!(text, "A speed clamp: {}.", clamp.describe(log));
    }
    text + &how_to_separate(log, found, gravity_given)
}

fn how_to_separate(log: &Log, found: &Identification, gravity_given: bool) -> String {
    let best = &found.candidates[0];
    let rivals: Vec<&Candidate> =
        found.candidates[1..].iter().filter(|rival| rival.group == best.group).collect();
    if rivals.is_empty() {
        return String::new();
    }
    let mut text = String::from("This log cannot tell apart the rules of one group.\n");
    let pulls_otherwise = |rival: &&Candidate| {
        log.position.distance(rival.gravity, best.gravity)
            > rival.gravity_uncertainty + best.gravity_uncertainty
    };
    if !gravity_given && rivals.iter().any(pulls_otherwise) {
        text += "help: --gravity would separate those whose gravity differs\n";
    }
    if found.steps.even
        && rivals.iter().any(|rival| numbers(log, rival)[0] != numbers(log, best)[0])
    {
        text += "help: a log at a second frame rate would separate those whose damping differs: the right rule's stays the same\n";
    }
    if log.velocity.is_empty() {
        text += "help: logging the velocity too would show whether the move comes before or after it changes\n";
    }
    text
}

fn no_fit(log: &Log, found: &Identification, command: &Identify) -> String {
    let mut text = format!(
        "no rule fits {}, within the log's precision of {:.1e}",
        extent(log, found),
        found.precision
    );
    if let Some(nearest) = &found.nearest {
        let [damping, gravity] = numbers(log, nearest);
        let _ = write!(
            text,
            "\n  nearest: `{}` with damping {damping} and gravity ({gravity}), off by {:.1e}",
            nearest.rule, nearest.residual
        );
    }
    let help = match command.reading.hz {
        _ if !command.gravity.is_empty() => "try without --gravity",
        None if !found.steps.even => {
            "if the steps are fixed and only the clock jitters, pass --time-column none --hz N"
        }
        None => "if the loop takes several steps a row, give its rate with --hz",
        Some(_) => "check that --hz is the rate of the physics steps",
    };
    text + "\n  help: " + help + "; thrust, per-axis drag and most quadratic drag are not fitted"
}
