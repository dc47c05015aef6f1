//! A failure, made simpler for as long as it stays one.

use std::collections::BTreeSet;

use toml::Value;
use truearc_message::error::Result;
use truearc_oracle::Scenario;

use super::fair::fair_case;
use super::simpler::{at_place, flattened, places};
use crate::case::Case;
use crate::convergence::last_change;
use crate::engine::Engine;
use crate::ladder::{End, Ladder, RATES, climb, judge};
use crate::report::{Outcome, ScenarioReport, Shrunk};

/// Each takes some hundred runs of the engine.
const MOST_SHRUNK: usize = 4;
/// A second pass finds what the first made possible, and a third seldom finds more.
const PASSES: usize = 2;
/// A failure is kept this many floors out, if it was, so that it does not shrink to a doubtful one.
const CLEAR: f64 = 3.0;

fn keys_of(scenario: &Scenario) -> Value {
    Value::try_from(&scenario.table).expect("a scenario is numbers, names and tables")
}

/// The keys that it uses, the kinds of its links, and whether it is in 3D.
fn features(scenario: &Scenario) -> BTreeSet<String> {
    let keys = places(&keys_of(scenario)).into_iter().flatten();
    let kinds = scenario.links().iter().map(|link| link.kind().to_string());
    let depth = (scenario.dimensions() == 3).then(|| "3D".to_owned());
    keys.filter(|key| key.parse::<usize>().is_err()).chain(kinds).chain(depth).collect()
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
        (Some(End::Error(_) | End::Unfit(_)), _) | (None, Some(f64::INFINITY)) => Symptom::Broken,
        (None, Some(error)) if !ladder.converges() => {
            Symptom::Off((error - last_change(&ladder.runs)) / case.floor)
        }
        _ => Symptom::None,
    })
}

fn shrink(engine: &mut dyn Engine, failure: &ScenarioReport, slop: f64) -> Result<ScenarioReport> {
    let mut best = Case::new(failure.name.clone(), &failure.scenario, slop)?;
    let first = symptom(engine, &best)?;
    let mut tried = BTreeSet::from([best.scenario.to_toml()]);
    let mut take_first = |candidates: Vec<Value>, best: &mut Case| -> Result<()> {
        for keys in candidates.iter().filter_map(Value::as_table) {
            let case = fair_case(&failure.name, keys, slop);
            let Some(case) = case.filter(|it| tried.insert(it.scenario.to_toml())) else {
                continue;
            };
            let is_alike = match (first, symptom(engine, &case)?) {
                (Symptom::Off(was), Symptom::Off(is)) => is >= CLEAR.min(0.9 * was),
                pair => matches!(pair, (Symptom::Broken, Symptom::Broken)),
            };
            if is_alike {
                *best = case;
                break;
            }
        }
        Ok(())
    };
    for _ in 0..PASSES {
        take_first(vec![flattened("", &keys_of(&best.scenario))], &mut best)?;
        for place in places(&keys_of(&best.scenario)) {
            take_first(at_place(&keys_of(&best.scenario), &place), &mut best)?;
        }
    }
    // Two rates are not the whole judge.
    let report = judge(engine, &[best]).ok().and_then(|mut reports| reports.pop());
    Ok(report.filter(|it| it.verdict == Outcome::Fail).unwrap_or_else(|| failure.clone()))
}

/// The clearest failure is shrunk first. One that has every key of a shrunk one is taken to be the same.
pub(crate) fn shrink_all(
    engine: &mut dyn Engine,
    reports: &[ScenarioReport],
    slop: f64,
) -> Result<Vec<Shrunk>> {
    let clarity = |it: &ScenarioReport| {
        it.errors.iter().flatten().map(|error| error / it.floor).reduce(f64::min).unwrap_or(0.0)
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
