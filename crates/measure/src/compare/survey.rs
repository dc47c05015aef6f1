//! Many rules on one scenario, and the simplest that is good enough.

use truearc_loop::{Collision, Simulation};
use truearc_message::error::{Error, ErrorKind};
use truearc_model::rule::Rule;
use truearc_oracle::Scenario;

use super::comparison::Comparison;
use super::feel::Feel;
use super::results::{Remedy, RuleRun, RuleSummary, SkippedRule, SurveyResults};
use super::sweep::Sweep;

/// From the least change to a game's loop to the most.
const REMEDIES: [&str; 5] = ["semi-implicit", "trapezoid", "exact", "velocity-verlet", "rk4"];

/// The sweeps of several rules.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Survey {
    /// In the order given.
    pub sweeps: Vec<(Simulation, Sweep)>,
    /// The rules that cannot express the scenario, and why.
    pub skipped: Vec<(Rule, Error)>,
    /// The simplest textbook loop that passes at [`Survey::main_hz`], if any does.
    pub remedy: Option<Remedy>,
    pub comparison: Comparison,
}

impl Comparison {
    /// The sweeps as one survey. Those of rules that cannot express the scenario are set aside.
    #[doc(hidden)]
    pub fn gather(
        &self,
        results: impl IntoIterator<Item = (Simulation, Result<Sweep, Error>)>,
    ) -> Result<Survey, Error> {
        let mut survey = Survey {
            sweeps: Vec::new(),
            skipped: Vec::new(),
            remedy: None,
            comparison: self.clone(),
        };
        for (simulation, result) in results {
            match result {
                Err(error) if error.kind() == ErrorKind::Unsupported => {
                    survey.skipped.push((simulation.rule(), error))
                }
                result => survey.sweeps.push((simulation, result?)),
            }
        }
        let ways = [survey.collision(), Collision::TimeOfImpact];
        let mut loops = ways.into_iter().flat_map(|way| REMEDIES.map(|id| (id, way)));
        survey.remedy = loops.find_map(|(id, collision)| {
            let rule: Rule = id.parse().ok().filter(|_| !survey.sweeps.is_empty())?;
            let simulation = Simulation::new(rule).collision(collision).hz(survey.main_hz());
            self.passes(simulation, survey.main_hz()).then_some(())?;
            let error = self.position_error(simulation).ok()?;
            Some(Remedy { rule, collision, max_position_error: error })
        });
        Ok(survey)
    }
}

impl Survey {
    /// The scenario.
    pub fn scenario(&self) -> &Scenario {
        self.comparison.scenario()
    }

    /// The frame rates.
    pub fn rates(&self) -> &[f64] {
        &self.comparison.rates
    }

    /// Of those, the nearest to the scenario's own.
    pub fn main_hz(&self) -> f64 {
        let own = self.scenario().hz();
        let distance = |hz: &f64| libm::log(hz / own).abs();
        self.rates()
            .iter()
            .copied()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(own)
    }

    /// The distance from the exact position within which a rule passes.
    pub fn tolerance(&self) -> f64 {
        self.comparison.tolerance
    }

    /// What a player would feel under the exact motion.
    pub fn exact_feel(&self) -> Feel {
        self.comparison.feel
    }

    pub fn collision(&self) -> Collision {
        self.sweeps.first().map_or(Collision::default(), |(first, _)| first.way_to_collide())
    }

    /// What `truearc compare` prints as JSON.
    pub fn results(&self) -> SurveyResults {
        let (mut results, mut rules) = (Vec::new(), Vec::new());
        for (simulation, sweep) in &self.sweeps {
            let rule = simulation.rule();
            let Sweep { spread, stability, lowest_hz, highest_hz, .. } = *sweep;
            results.extend(sweep.runs.iter().map(|run| RuleRun { rule, run: run.clone() }));
            rules.push(RuleSummary { rule, spread, stability, lowest_hz, highest_hz });
        }
        let skipped = self
            .skipped
            .iter()
            .map(|(rule, error)| SkippedRule { rule: *rule, reason: error.to_string() });
        SurveyResults {
            results,
            rules,
            exact: self.exact_feel(),
            tolerance: self.tolerance(),
            remedy: self.remedy,
            skipped: skipped.collect(),
        }
    }
}
