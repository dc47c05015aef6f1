//! Running cases at each rate, until each has its outcome.

use truearc_message::error::{Error, Result};

use crate::case::Case;
use crate::convergence::{REFINEMENT, account, converges_at, is_falling, order};
use crate::engine::{Answer, Engine, Trial};
use crate::floor::FINE_HZ;
use crate::report::{Outcome, Path, ScenarioReport};
use crate::residuals::{Residuals, Unfit};

/// A game's own rate, and three refinements.
pub(crate) const RATES: [f64; 4] = [60.0, 240.0, 960.0, FINE_HZ];
/// For a case that has not converged by then. An impact may fall on the same step at two rates, and so
/// look like a limit.
const LAST_CHANCE_HZ: f64 = FINE_HZ * REFINEMENT;
/// So many cases run together, which keeps the cores busy and bounds the rows that are held.
const BATCH: usize = 16;
/// If so many runs at the start all fail, the adapter is broken, and no engine is being judged.
const FIRST_RUNS: usize = 4;

/// Why a case went no further.
pub(crate) struct End {
    pub outcome: Outcome,
    reason: Option<String>,
    /// If the run gave no rows at all.
    error: Option<Error>,
}

impl End {
    fn of(outcome: Outcome, error: Error) -> Self {
        Self { outcome, reason: Some(error.message().to_owned()), error: Some(error) }
    }
}

/// A case, with its runs so far.
pub(crate) struct Ladder<'a> {
    pub case: &'a Case,
    pub runs: Vec<Residuals>,
    pub end: Option<End>,
}

impl<'a> Ladder<'a> {
    pub fn new(case: &'a Case) -> Self {
        Self { case, runs: Vec::new(), end: None }
    }

    pub fn converges(&self) -> bool {
        converges_at(&self.runs, self.case.floor).is_some()
    }

    fn add(&mut self, hz: f64, answer: Answer) {
        let end = |outcome, reason| End { outcome, reason, error: None };
        self.end = Some(match answer {
            Answer::Runs(runs) => match Residuals::of(self.case, hz, &runs) {
                Ok(residuals) => return self.runs.push(residuals),
                Err(Unfit::Wrong(why)) => end(Outcome::Fail, Some(why)),
                Err(Unfit::Incomplete(why)) => end(Outcome::Inconclusive, Some(why)),
            },
            Answer::Skipped if self.runs.is_empty() => end(Outcome::Skipped, None),
            Answer::Skipped => {
                end(Outcome::Inconclusive, Some(format!("it is skipped only from {hz} Hz")))
            }
            Answer::Failed(error) => End::of(Outcome::Fail, error),
            Answer::Unreadable(error) => End::of(Outcome::Inconclusive, error),
        });
    }

    fn report(self) -> ScenarioReport {
        let (case, runs) = (self.case, &self.runs[..]);
        let (verdict, reason) = match &self.end {
            Some(end) => (end.outcome, end.reason.clone()),
            None if self.converges() => (Outcome::Pass, None),
            None if is_falling(runs) => (Outcome::Inconclusive, Some(account(case, runs))),
            None => (Outcome::Fail, Some(account(case, runs))),
        };
        let errors: Vec<f64> = runs.iter().map(Residuals::error).collect();
        let passed_at = converges_at(runs, case.floor);
        let shown = runs.iter().take_while(|run| passed_at.is_none_or(|hz| run.hz <= hz)).count();
        let path =
            |run: &Residuals| Path { hz: run.hz, rows: run.rows(case), errors: run.worst().errors };
        let lacking = runs.last().map(|run| run.not_judged(case)).unwrap_or_default();
        ScenarioReport {
            name: case.name.clone(),
            description: case.scenario.description().to_owned(),
            verdict,
            baseline: None,
            rates: runs.iter().map(|run| run.hz).collect(),
            passed_at: passed_at.filter(|_| self.end.is_none()),
            order: order(&errors[..shown]),
            errors,
            floor: case.floor,
            paths: runs.iter().filter(|_| reason.is_some()).map(path).collect(),
            reason,
            not_judged: lacking.into_iter().map(str::to_owned).collect(),
            scenario: case.scenario.clone(),
        }
    }
}

/// Runs each case that has not ended at each rate.
pub(crate) fn climb(
    engine: &mut dyn Engine,
    ladders: &mut [&mut Ladder],
    rates: &[f64],
) -> Result<()> {
    let open = (0..ladders.len()).filter(|&index| ladders[index].end.is_none());
    let wanted: Vec<(usize, f64)> =
        open.flat_map(|index| rates.iter().map(move |&hz| (index, hz))).collect();
    let trial = |&(index, hz): &(usize, f64)| {
        let case = ladders[index].case;
        // An engine has no use for them, and must not tell scenarios apart by them.
        let keys = case.scenario.to_builder().description("").tags([""; 0]);
        Ok(Trial { name: &case.name, scenario: keys.hz(hz).build()? })
    };
    let trials = wanted.iter().map(trial).collect::<Result<Vec<Trial>>>()?;
    for ((index, hz), answer) in wanted.into_iter().zip(engine.run(&trials)) {
        if ladders[index].end.is_none() {
            ladders[index].add(hz, answer);
        }
    }
    Ok(())
}

/// A report for each case.
pub(crate) fn judge(engine: &mut dyn Engine, cases: &[Case]) -> Result<Vec<ScenarioReport>> {
    let mut reports = Vec::new();
    for batch in cases.chunks(BATCH) {
        let mut ladders: Vec<Ladder> = batch.iter().map(Ladder::new).collect();
        let mut all: Vec<&mut Ladder> = ladders.iter_mut().collect();
        let (first, others) = all.split_at_mut(FIRST_RUNS.min(batch.len()));
        // One rate comes first, so that a skip costs one run.
        climb(engine, first, &RATES[..1])?;
        let errors: Option<Vec<&Error>> =
            first.iter().map(|it| it.end.as_ref()?.error.as_ref()).collect();
        if let Some(errors) = errors.filter(|_| reports.is_empty()) {
            return Err(errors[0].clone());
        }
        climb(engine, others, &RATES[..1])?;
        climb(engine, &mut all, &RATES[1..])?;
        all.retain(|ladder| !ladder.converges());
        climb(engine, &mut all, &[LAST_CHANCE_HZ])?;
        reports.extend(ladders.into_iter().map(Ladder::report));
    }
    Ok(reports)
}
