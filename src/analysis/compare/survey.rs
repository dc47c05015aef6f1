//! Many rules on one scenario, and the simplest that is good enough.

use serde::{Serialize, Serializer};

use super::{Comparison, Feel, Run, Stability, Sweep};
use crate::error::{Error, ErrorKind};
use crate::rule::Rule;
use crate::scenario::Scenario;
use crate::simulation::{Collision, Simulation};

/// From the least change to a game's loop to the most.
const REMEDIES: [&str; 5] = ["semi-implicit", "trapezoid", "exact", "velocity-verlet", "rk4"];

/// The sweeps of several rules. It serialises as `truearc compare` prints it.
#[derive(Clone, Debug)]
pub(crate) struct Survey {
    /// In the order given.
    pub sweeps: Vec<(Simulation, Sweep)>,
    /// The rules that cannot express the scenario, and why.
    pub skipped: Vec<(Rule, Error)>,
    /// The simplest textbook loop that passes at [`Survey::main_hz`], if any does.
    pub remedy: Option<Remedy>,
    pub(crate) comparison: Comparison,
}

/// A loop that keeps within the tolerance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Remedy {
    /// How it steps.
    pub rule: Rule,
    /// How it handles surfaces.
    pub collision: Collision,
    /// Its largest distance from the exact position.
    pub max_position_error: f64,
}

impl Comparison {
    /// The sweeps as one survey. Those of rules that cannot express the scenario are set aside.
    pub(crate) fn gather(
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
        let distance = |hz: &f64| (hz / own).ln().abs();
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

    pub(crate) fn collision(&self) -> Collision {
        self.sweeps.first().map_or(Collision::default(), |(first, _)| first.way_to_collide())
    }
}

impl Serialize for Survey {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct OfRule<T> {
            rule: Rule,
            #[serde(flatten)]
            fields: T,
        }
        #[derive(Serialize)]
        struct Summary {
            spread: Feel,
            #[serde(flatten)]
            stability: Stability,
            lowest_hz: Option<f64>,
            highest_hz: Option<f64>,
        }
        #[derive(Serialize)]
        struct Skipped {
            rule: Rule,
            reason: String,
        }
        #[derive(Serialize)]
        struct Whole<'a> {
            results: Vec<OfRule<&'a Run>>,
            rules: Vec<OfRule<Summary>>,
            exact: Feel,
            tolerance: f64,
            remedy: Option<Remedy>,
            skipped: Vec<Skipped>,
        }
        let (mut results, mut rules) = (Vec::new(), Vec::new());
        for (simulation, Sweep { runs, spread, stability, lowest_hz, highest_hz, .. }) in
            &self.sweeps
        {
            let rule = simulation.rule();
            results.extend(runs.iter().map(|run| OfRule { rule, fields: run }));
            let fields = Summary {
                spread: *spread,
                stability: *stability,
                lowest_hz: *lowest_hz,
                highest_hz: *highest_hz,
            };
            rules.push(OfRule { rule, fields });
        }
        let skipped = self
            .skipped
            .iter()
            .map(|(rule, error)| Skipped { rule: *rule, reason: error.to_string() });
        let (exact, tolerance, remedy) = (self.exact_feel(), self.tolerance(), self.remedy);
        Whole { results, rules, exact, tolerance, remedy, skipped: skipped.collect() }
            .serialize(output)
    }
}
