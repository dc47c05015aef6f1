//! `truearc compare`

use std::path::PathBuf;

use clap::Args;

use crate::render::survey;
use crate::{Comparison, Rule, Survey};

use crate::cli::arguments::{Stepping, html_path, number};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::host::{self, Host};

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
    /// The distance from the exact path within which a rule passes [default: as for check]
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

impl Compare {
    pub fn run(self, host: &dyn Host) -> Outcome {
        let survey = self.survey(host)?;
        if let Some(path) = &self.report {
            host.replace(path, &survey::html(&survey, &host::title(&self.scenario))?)?;
        }
        if self.json {
            survey::caveats(&survey).iter().for_each(|note| host.note(note));
        }
        host.answer(self.json, &survey, || survey::text(&survey))
    }

    fn survey(&self, host: &dyn Host) -> Outcome<Survey> {
        if self.hz.len() > MOST_RATES {
            return Err(Failure::bad_input(format!(
                "--hz is past the limit of {MOST_RATES} rates"
            )));
        }
        let scenario = host.read_scenario(&self.scenario)?;
        let comparison = Comparison::new(&scenario)?.hz(self.hz.iter().copied()).seed(self.seed);
        let comparison = self.tolerance.into_iter().fold(comparison, Comparison::tolerance);
        // A rule with a fixed rate has a fixed drag too, and is compared only on request.
        let rules: Vec<Rule> = match self.rule.is_empty() {
            true => Rule::all().filter(|rule| rule.fixed_hz().is_none()).collect(),
            false => self.rule.clone(),
        };
        let simulations: Vec<_> = rules.into_iter().map(|rule| self.stepping.of(rule)).collect();
        let (brief, count) = (comparison.clone().brief(), simulations.len());
        let results = host.map(&simulations, |&simulation| {
            let leads =
                count <= survey::MOST_VERDICTS || simulation.rule().id() == survey::USUAL_RULE;
            (simulation, if leads { &comparison } else { &brief }.sweep(simulation))
        });
        let survey = comparison.gather(results)?;
        match survey.skipped.first().filter(|_| !self.rule.is_empty()) {
            Some((_, refusal)) => Err(refusal.clone().into()),
            None => Ok(survey),
        }
    }
}
