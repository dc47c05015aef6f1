//! `truearc check`: a log against the exact motion, and the likely cause if it fails.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use truearc::{Axis, Deviation, Observation, Quantity, Report, Rule, Scenario};

use crate::arguments::svg_path;
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::json::{self, number};
use truearc::log::{Columns, Hints, Log, LogOptions, Row, not_negative};
use truearc::render::chart;
use truearc::render::plot::{Backdrop, Track, padded};
use truearc::render::rows::AXES;
use truearc::render::text::significant;
use truearc::audit::{Audit, Auditor, Sample};
use truearc::study::diagnosis::{self, Case, Cause, Kind};
use truearc::study::identify::brief;

/// Measure a log against a scenario's exact motion, and explain a failure
#[derive(Args)]
#[command(after_help = "Examples:
  truearc check throw.toml game.log
  truearc check throw.toml game.log --tolerance 0.05 --plot error.svg
  cat game.log | truearc check throw.toml - --json")]
pub struct Check {
    /// The scenario file
    scenario: PathBuf,
    /// A table, console dump or JSON Lines file; - for standard input
    log: PathBuf,
    /// The largest distance allowed [default: 1% of the diagonal of the exact path's bounding box, and at least 1e-9]
    #[arg(long, value_name = "X", value_parser = not_negative, allow_hyphen_values = true)]
    tolerance: Option<f64>,
    /// The largest velocity error allowed [default: not judged]
    #[arg(long, value_name = "X", value_parser = not_negative, allow_hyphen_values = true)]
    velocity_tolerance: Option<f64>,
    /// Draw the log, the exact path and the error
    #[arg(long, value_name = "F.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: LogOptions,
}

struct Findings {
    log: Log,
    report: Report,
    cause: Option<Cause>,
    audit: Option<Audit>,
}

impl Check {
    pub fn run(self) -> Outcome {
        if self.scenario == Path::new("-") && self.log == Path::new("-") {
            return Err(Failure::bad_input(
                "the scenario and the log cannot both be standard input",
            ));
        }
        let scenario = files::read_scenario(&self.scenario)?;
        let log = crate::logs::load(&self.log, &self.reading, Some(&hints(&scenario)))?;
        if self.velocity_tolerance.is_some() && log.velocity.is_empty() {
            return Err(Failure::bad_input(
                "--velocity-tolerance was given, but the log has no velocity; --velocity-columns can name it",
            ));
        }
        let end = log.end();
        if end > 1.01 * scenario.duration() + 1.0 / scenario.hz() {
            files::note(format_args!(
                "the log runs to t = {}, past the scenario's duration of {}; all of it is checked",
                brief(end),
                scenario.duration()
            ));
        }

        let mut check = truearc::Check::new(&scenario);
        check = self.tolerance.map_or(check, |distance| check.tolerance(distance));
        check = self.velocity_tolerance.map_or(check, |speed| check.velocity_tolerance(speed));
        let report = check.observations(log.rows.iter().map(|row| observation(&log, row)))?;

        let is_finite = |failure: &Deviation| failure.got.is_finite();
        let cause = report
            .first_failure
            .filter(is_finite)
            .and_then(|_| diagnose(&scenario, &log, &report, self.reading.hz));
        let audit = audit(&scenario, &log)?;
        if let Some(path) = &self.plot {
            files::replace(path, &plot(&scenario, &log, &self.log)?)?;
        }
        let findings = Findings { log, report, cause, audit };
        if self.json {
            json::print(&findings.as_json())?;
        } else {
            files::print(findings.as_text().trim_end())?;
        }
        if findings.report.passed() { Ok(()) } else { Err(Failure::negative("")) }
    }
}

fn hints(scenario: &Scenario) -> Hints {
    // A button pressed at time 0 changes the start that a log shows.
    let start = scenario.state_at(0.0).unwrap_or(scenario.start());
    Hints {
        scenario: scenario.clone(),
        hz: scenario.hz(),
        duration: scenario.duration(),
        axes: scenario.dimensions(),
        position: start.position_as(),
        velocity: start.velocity_as(),
        gravity: padded(scenario.gravity()).into(),
    }
}

fn observation(log: &Log, row: &Row) -> Observation {
    let seen = Observation::at(row.time)
        .time_precision(log.time_error)
        .position_precision(log.position.print_error(row.position))
        .velocity_precision(log.velocity.print_error(row.velocity));
    let seen = log
        .position
        .axes()
        .fold(seen, |seen, axis| seen.position_on(Axis::ALL[axis], row.position[axis]));
    log.velocity
        .axes()
        .fold(seen, |seen, axis| seen.velocity_on(Axis::ALL[axis], row.velocity[axis]))
}

/// The rows before any that is not finite, with NaN for the axes that the log lacks.
fn samples(log: &Log) -> impl Iterator<Item = Sample> {
    let marked = |columns: Columns, vector: [f64; 3]| {
        [0, 1, 2].map(|axis| if columns.present[axis] { vector[axis] } else { f64::NAN })
    };
    let sample = move |row: &Row| Sample {
        time: row.time,
        position: marked(log.position, row.position),
        velocity: marked(log.velocity, row.velocity),
    };
    log.rows.iter().take_while(|row| row.is_finite()).map(sample)
}

fn audit(scenario: &Scenario, log: &Log) -> Outcome<Option<Audit>> {
    let Some(auditor) = Auditor::new(scenario, log.end())? else { return Ok(None) };
    let samples: Vec<Sample> = samples(log).collect();
    let precision =
        log.rows.iter().map(|row| log.position.print_error(row.position)).fold(0.0, f64::max);
    Ok((samples.len() > 1).then(|| auditor.audit(&samples, precision)).transpose()?)
}

fn plot(scenario: &Scenario, log: &Log, path: &Path) -> Outcome<String> {
    let points = samples(log).map(|sample| (sample.time, sample.position)).collect();
    let tracks = [Track { label: "log".into(), points }];
    let backdrop = Backdrop::new(scenario, log.end())?;
    let title = format!("{}: the logged and the exact path", files::title(path));
    Ok(chart::svg(&[backdrop.paths(title, &tracks)?, backdrop.errors("The error", &tracks)?])?)
}

fn diagnose(scenario: &Scenario, log: &Log, report: &Report, hz: Option<f64>) -> Option<Cause> {
    let scenario = &scenario.to_builder().duration(log.end()).build().ok()?;
    let trajectory = scenario.trajectory().ok()?;
    diagnosis::diagnose(&Case {
        scenario,
        log,
        reference: &|time| {
            let state = trajectory.state_at(time.min(scenario.duration())).ok()?;
            Some([state.position_as(), state.velocity_as()])
        },
        first_contact: diagnosis::first_contact(scenario, log)?,
        tolerance: report.tolerance,
        velocity_tolerance: report.velocity_tolerance,
        hz,
    })
}

impl Findings {
    fn line_of(&self, deviation: &Deviation) -> usize {
        self.log.rows[deviation.step].line
    }

    fn as_json(&self) -> Value {
        let report = &self.report;
        let deviation = |deviation: Deviation| {
            json!({
                "line": self.line_of(&deviation),
                "t": deviation.time,
                "quantity": if deviation.quantity == Quantity::Position { "position" } else { "velocity" },
                "axis": AXES[deviation.axis as usize],
                "expected": number(deviation.expected),
                "got": number(deviation.got),
                "error": number(deviation.error),
                "allowed": deviation.allowed,
            })
        };
        let cause = |cause: &Cause| {
            json!({
                "cause": cause.kind,
                "finding": cause.finding,
                "help": cause.help,
                "rules": cause.rules.iter().copied().map(Rule::id).collect::<Vec<_>>(),
                "residual": cause.residual,
                "passing_hz": cause.passing_hz,
            })
        };
        json!({
            "passed": report.passed(),
            "samples": report.samples,
            "max_position_error": number(report.max_position_error),
            "max_velocity_error": number(report.max_velocity_error),
            "tolerance": report.tolerance,
            "velocity_tolerance": report.velocity_tolerance,
            "first_failure": report.first_failure.map(deviation),
            "worst": report.worst.map(deviation),
            "diagnosis": self.cause.as_ref().map(cause),
            "audit": self.audit.as_ref().map(Audit::json),
            "log": self.log.summary,
            "warnings": self.log.warnings,
        })
    }

    fn as_text(&self) -> String {
        let (report, rows) = (&self.report, &self.log.rows);
        let mut text = match report.first_failure {
            // The library counts observations; a user looks for the line.
            Some(failure) => format!(
                "failed: {}\n",
                failure.to_string().replacen(
                    &format!("step {}", failure.step),
                    &format!("line {}", self.line_of(&failure)),
                    1
                )
            ),
            None => format!(
                "passed: all {} samples, from t = {} to {}, are within {}\n",
                report.samples,
                brief(rows[0].time),
                brief(self.log.end()),
                brief(report.tolerance)
            ),
        };
        if let Some(worst) = report.worst {
            let _ = writeln!(
                text,
                "  largest position error: {} at line {} (t = {} s)",
                brief(worst.error),
                self.line_of(&worst),
                brief(worst.time)
            );
            if report.passed() && worst.error > report.tolerance {
                text += "  that is past the tolerance by no more than the log's print precision\n";
            }
        }
        if let Some(error) = report.max_velocity_error {
            let _ = writeln!(text, "  largest velocity error: {}", brief(error));
        }
        if let Some(cause) = &self.cause {
            let _ = writeln!(text, "likely cause: {}", cause.finding);
            if let Some(residual) = cause.residual {
                let rules: Vec<&str> = cause.rules.iter().copied().map(Rule::id).take(6).collect();
                let under = if rules.is_empty() || cause.kind == Kind::RuleBias {
                    String::new()
                } else {
                    format!(", stepping as {}", rules.join(" or "))
                };
                let _ = writeln!(
                    text,
                    "  evidence: that reproduces the log to within {}{under}",
                    significant(residual, 2)
                );
            }
            let _ = writeln!(text, "  help: {}", cause.help);
        } else if report.first_failure.is_some_and(|failure| failure.got.is_finite()) {
            text += "no known cause reproduces the log; if the loop takes several steps a row, give its rate with --hz\n";
        }
        if let Some(audit) = &self.audit {
            let _ = writeln!(text, "bounces: {}", audit.verdict());
            if !audit.bounces.is_empty() {
                let _ = writeln!(text, "{}", audit.table());
            }
        }
        text
    }
}
