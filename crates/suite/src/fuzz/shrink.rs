//! A failure, made simpler for as long as it stays one.

use std::collections::BTreeSet;

use toml::Value;
use truearc_message::error::Result;
use truearc_oracle::Scenario;

use super::fair::fair_case;
use super::simpler::{at, at_place, flattened, places};
use crate::case::Case;
use crate::convergence::last_change;
use crate::engine::Engine;
use crate::ladder::{Ladder, RATES, climb, judge};
use crate::report::{Outcome, ScenarioReport, Shrunk};

/// Each takes some hundred runs of the engine.
const MOST_SHRUNK: usize = 4;
/// A second pass finds what the first made possible, and a third seldom finds more.
const PASSES: usize = 2;
/// A failure is kept this many floors out, if it was, so that it does not shrink to a doubtful one.
const CLEAR: f64 = 3.0;
/// One that was less clear may lose the rest of this share to a rounder number.
const NEARLY: f64 = 0.9;
/// Nearly every scenario has these, so they tell no two faults apart.
const COMMON: [&str; 5] = ["position", "velocity", "gravity", "radius", "size"];

fn keys_of(scenario: &Scenario) -> Value {
    Value::try_from(&scenario.table).expect("a scenario is numbers, names and tables")
}

/// Its keys that are not zero, the kinds of its links, and whether it is in 3D.
fn features(scenario: &Scenario) -> BTreeSet<String> {
    let mut root = keys_of(scenario);
    let mut used = places(&root);
    used.retain(|place| {
        at(&mut root, place).and_then(|it| it.as_float()).is_some_and(|it| it != 0.0)
    });
    let is_telling =
        |key: &String| key.parse::<usize>().is_err() && !COMMON.contains(&key.as_str());
    let kinds = scenario.links().iter().map(|link| link.kind().to_string());
    let depth = (scenario.dimensions() == 3).then(|| "3D".to_owned());
    used.into_iter().flatten().filter(is_telling).chain(kinds).chain(depth).collect()
}

/// How a case fails, from the two rates that show most.
#[derive(Clone, Copy)]
enum Symptom {
    None,
    Broken,
    /// The least that the limit can be from the exact motion, in floors.
    Off(f64),
}

fn symptom(engine: &mut dyn Engine, case: &Case) -> Result<Symptom> {
    let mut ladder = Ladder::new(case);
    climb(engine, &mut [&mut ladder], &RATES[2..])?;
    Ok(match (&ladder.end, ladder.runs.last().map(|run| run.error())) {
        (Some(end), _) if end.outcome == Outcome::Fail => Symptom::Broken,
        (None, Some(error)) if !ladder.converges() => {
            Symptom::Off((error - last_change(&ladder.runs)) / case.floor)
        }
        _ => Symptom::None,
    })
}

/// Ever simpler cases with the first one's symptom.
struct Descent<'a> {
    engine: &'a mut dyn Engine,
    slop: f64,
    symptom: Symptom,
    kept: Vec<Case>,
    tried: BTreeSet<String>,
}

impl Descent<'_> {
    fn keys(&self) -> Value {
        keys_of(&self.kept[self.kept.len() - 1].scenario)
    }

    fn keep_first(&mut self, candidates: &[Value]) -> Result<()> {
        for keys in candidates.iter().filter_map(Value::as_table) {
            let case = fair_case(&self.kept[0].name, keys, self.slop);
            let Some(case) = case.filter(|it| self.tried.insert(it.scenario.to_toml())) else {
                continue;
            };
            let is_alike = match (self.symptom, symptom(self.engine, &case)?) {
                (Symptom::Off(was), Symptom::Off(is)) => is >= CLEAR.min(NEARLY * was),
                pair => matches!(pair, (Symptom::Broken, Symptom::Broken)),
            };
            if is_alike {
                self.kept.push(case);
                break;
            }
        }
        Ok(())
    }
}

fn shrink(engine: &mut dyn Engine, failure: &ScenarioReport, slop: f64) -> Result<ScenarioReport> {
    let case = Case::new(failure.name.clone(), &failure.scenario, slop)?;
    let (symptom, tried) = (symptom(engine, &case)?, BTreeSet::from([case.scenario.to_toml()]));
    let mut descent = Descent { engine, slop, symptom, kept: vec![case], tried };
    for _ in 0..PASSES {
        descent.keep_first(&[flattened("", &descent.keys())])?;
        for place in places(&descent.keys()) {
            descent.keep_first(&at_place(&descent.keys(), &place))?;
        }
    }
    // Two rates are not the whole judge, so the answer is the simplest that the whole judge fails.
    let mut reports =
        descent.kept[1..].chunks(1).rev().flat_map(|case| judge(descent.engine, case));
    let failed = reports.find_map(|all| all.into_iter().find(|it| it.verdict == Outcome::Fail));
    Ok(failed.unwrap_or_else(|| failure.clone()))
}

/// The clearest failure is shrunk first. One that has every key of a shrunk one is taken to be the same.
pub(crate) fn shrink_all(
    engine: &mut dyn Engine,
    reports: &[ScenarioReport],
    slop: f64,
) -> Result<Vec<Shrunk>> {
    let clarity = |it: &ScenarioReport| {
        it.errors.iter().map(|error| error / it.floor).reduce(f64::min).unwrap_or(0.0)
    };
    let mut left: Vec<&ScenarioReport> =
        reports.iter().filter(|it| it.verdict == Outcome::Fail && it.is_news()).collect();
    left.sort_by(|a, b| clarity(a).total_cmp(&clarity(b)));
    let mut shrunk = Vec::new();
    while let Some(failure) = left.pop().filter(|_| shrunk.len() < MOST_SHRUNK) {
        let report = shrink(engine, failure, slop)?;
        let needed = features(&report.scenario);
        left.retain(|other| !features(&other.scenario).is_superset(&needed));
        shrunk.push(Shrunk { toml: report.scenario.to_toml(), report });
    }
    Ok(shrunk)
}
