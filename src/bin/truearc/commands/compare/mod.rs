//! `truearc compare`

mod page;
mod tables;

use std::path::PathBuf;

use clap::Args;
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::{Value, json};
use truearc::{Basis, Comparison, ErrorKind, Feel, Rule, Scenario, Simulation, State, Sweep};

use crate::arguments::{Stepping, html_path, number};
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::json;
use truearc::audit::{Audit, Auditor, Sample};
use truearc::render::text::wrap;

const MOST_RATES: usize = 32;

/// Sweep rules over frame rates, and measure each against the exact motion
#[derive(Args)]
#[command(
    after_help = "Examples:\n  truearc compare throw.toml\n  truearc compare throw.toml --rule godot,rapier,exact --hz 30,60,144\n  truearc compare ball.toml --collision time-of-impact --report ball.html"
)]
pub struct Compare {
    /// A scenario file
    scenario: PathBuf,
    /// The rules [default: all that can express the scenario]
    #[arg(long, value_name = "ID,ID", value_delimiter = ',')]
    rule: Vec<Rule>,
    /// The frame rates
    #[arg(long, value_name = "N,N", value_parser = number, value_delimiter = ',', allow_hyphen_values = true, default_value = "30,60,120,240")]
    hz: Vec<f64>,
    /// The distance for which to find each rule's lowest passing rate [default: 1% of the path's size]
    #[arg(long, value_name = "X", value_parser = number, allow_hyphen_values = true)]
    tolerance: Option<f64>,
    /// The seed of the jittered frames
    #[arg(long, value_name = "N", default_value_t = 1, allow_hyphen_values = true)]
    seed: u64,
    #[command(flatten)]
    stepping: Stepping,
    /// Also write one self-contained page, with plots
    #[arg(long, value_name = "F.html", value_parser = html_path)]
    report: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Everything that was measured.
struct Study {
    scenario: Scenario,
    rates: Vec<f64>,
    exact: Feel,
    entries: Vec<Entry>,
    /// Why rules were left out.
    skipped: Vec<(Rule, String)>,
    caveats: Vec<String>,
}

struct Entry {
    simulation: Simulation,
    sweep: Sweep,
    /// One for each run, if there are walls.
    audits: Vec<Audit>,
}

impl Entry {
    /// The states up to any overflow.
    fn states(&self, scenario: &Scenario, hz: f64) -> Outcome<Vec<State>> {
        Ok(self.simulation.hz(hz).run(scenario)?.map_while(Result::ok).collect())
    }
}

impl Compare {
    pub fn run(self) -> Outcome {
        let study = self.study()?;
        if let Some(path) = &self.report {
            files::replace(path, &page::html(&files::title(&self.scenario), &study)?)?;
        }
        if self.json {
            study.caveats.iter().for_each(files::note);
            return json::print(&study.json());
        }
        let sections = tables::all(&study, study.entries.len() <= tables::FEW_RULES);
        let sections =
            sections.iter().map(|(heading, table)| format!("{}\n{table}", wrap(heading)));
        files::print(
            sections
                .chain(study.caveats.iter().map(|caveat| wrap(caveat)))
                .collect::<Vec<_>>()
                .join("\n\n"),
        )
    }

    fn study(&self) -> Outcome<Study> {
        if self.hz.len() > MOST_RATES {
            return Err(Failure::bad_input(format!(
                "--hz is past the limit of {MOST_RATES} rates"
            )));
        }
        let scenario = files::read_scenario(&self.scenario)?;
        let comparison = Comparison::new(&scenario)?.hz(self.hz.iter().copied()).seed(self.seed);
        let comparison = self.tolerance.into_iter().fold(comparison, Comparison::tolerance);
        let auditor = Auditor::new(&scenario, scenario.duration())?;
        // A rule with a fixed rate has a fixed drag too, and is compared only on request.
        let rules = if self.rule.is_empty() {
            Rule::all().filter(|rule| rule.fixed_hz().is_none()).collect()
        } else {
            self.rule.clone()
        };

        let progress = ProgressBar::new(rules.len() as u64);
        let sweeps: Vec<_> = rules
            .par_iter()
            .map(|&rule| comparison.sweep(self.stepping.of(rule)))
            .inspect(|_| progress.inc(1))
            .collect();
        progress.finish_and_clear();
        let (mut entries, mut skipped) = (Vec::new(), Vec::new());
        for (rule, sweep) in rules.into_iter().zip(sweeps) {
            match sweep {
                Err(error) if error.kind() == ErrorKind::Unsupported && self.rule.is_empty() => {
                    skipped.push((rule, error.to_string()))
                }
                sweep => entries.push(Entry {
                    simulation: self.stepping.of(rule),
                    sweep: sweep?,
                    audits: Vec::new(),
                }),
            }
        }
        if let Some(auditor) = &auditor {
            entries.par_iter_mut().try_for_each(|entry| -> Outcome {
                let audit = |hz: f64| {
                    Ok(auditor.audit(
                        &entry.states(&scenario, hz)?.iter().map(Sample::from).collect::<Vec<_>>(),
                        0.0,
                    )?)
                };
                entry.audits =
                    entry.sweep.runs.iter().map(|run| audit(run.hz)).collect::<Outcome<_>>()?;
                Ok(())
            })?;
        }
        let caveats = self.caveats(&scenario, &entries, &skipped);
        Ok(Study {
            rates: self.hz.clone(),
            exact: comparison.exact_feel(),
            scenario,
            entries,
            skipped,
            caveats,
        })
    }

    fn caveats(
        &self,
        scenario: &Scenario,
        entries: &[Entry],
        skipped: &[(Rule, String)],
    ) -> Vec<String> {
        let mut caveats = Vec::new();
        let only_read: Vec<&str> = entries
            .iter()
            .map(|entry| entry.simulation.rule())
            .filter(|rule| rule.basis() == Basis::Read)
            .map(Rule::id)
            .collect();
        if !only_read.is_empty() {
            caveats.push(format!(
                "These rest on reading alone, as the engines were not run: {}.",
                only_read.join(", ")
            ));
        }
        let mut reasons: Vec<(&str, Vec<&str>)> = Vec::new();
        for (rule, message) in skipped {
            let reason = message.split_once("` ").map_or(message.as_str(), |(_, reason)| reason);
            match reasons.iter_mut().find(|(known, _)| *known == reason) {
                Some((_, rules)) => rules.push(rule.id()),
                None => reasons.push((reason, vec![rule.id()])),
            }
        }
        caveats.extend(
            reasons.iter().map(|(reason, rules)| {
                format!("Left out, as they {reason}: {}.", rules.join(", "))
            }),
        );
        if !scenario.walls().is_empty() {
            caveats.push(format!("Here {}.", self.stepping.contact_caveat()));
        }
        caveats
    }
}

fn feel_json(feel: &Feel) -> Value {
    tables::FEELS
        .iter()
        .map(|(name, value)| (name.replace(' ', "_"), json::number(value(feel))))
        .collect()
}

impl Study {
    fn json(&self) -> Value {
        let results = self.entries.iter().flat_map(|entry| {
            entry.sweep.runs.iter().enumerate().map(|(index, run)| {
                let truearc::Uneven { jitter, hitch, whole_milliseconds, .. } = run.uneven;
                json!({
                    "rule": entry.simulation.rule().id(),
                    "hz": run.hz,
                    "max_position_error": json::number(run.max_position_error),
                    "max_velocity_error": json::number(run.max_velocity_error),
                    "order": run.order,
                    "feel": feel_json(&run.feel),
                    "uneven": {
                        "jitter": json::number(jitter),
                        "hitch": json::number(hitch),
                        "whole_milliseconds": json::number(whole_milliseconds),
                    },
                    "audit": entry.audits.get(index).map(Audit::json),
                })
            })
        });
        let rules = self.entries.iter().map(|Entry { simulation, sweep, .. }| {
            json!({
                "rule": simulation.rule().id(),
                "spread": feel_json(&sweep.spread),
                "stops_below_hz": sweep.stability.stops_below_hz,
                "reverses_below_hz": sweep.stability.reverses_below_hz,
                "blows_up_below_hz": sweep.stability.blows_up_below_hz,
                "lowest_hz": sweep.lowest_hz,
            })
        });
        json!({
            "results": results.collect::<Value>(),
            "rules": rules.collect::<Value>(),
            "exact": feel_json(&self.exact),
            "tolerance": self.entries.first().map(|entry| entry.sweep.tolerance),
            "skipped": self.skipped.iter().map(|(rule, reason)| json!({ "rule": rule.id(), "reason": reason })).collect::<Value>(),
        })
    }
}
