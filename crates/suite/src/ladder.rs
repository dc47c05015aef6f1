//! Running cases at each rate, until each has its outcome.

use truearc_message::error::{Error, Result};

use crate::case::Case;
use crate::convergence::{REFINEMENT, account, converges_at, is_falling, order};
use crate::engine::{Engine, Trial};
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
pub(crate) enum End {
    Skipped,
    Error(Error),
    Unfit(Unfit),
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

    fn report(self) -> ScenarioReport {
        let (case, runs) = (self.case, &self.runs[..]);
        let (verdict, reason) = match &self.end {
            Some(End::Skipped) if runs.is_empty() => (Outcome::Skipped, None),
            Some(End::Skipped) => {
                (Outcome::Inconclusive, Some("it is skipped at some rates only".to_owned()))
            }
            Some(End::Error(error)) => (Outcome::Fail, Some(error.message().to_owned())),
            Some(End::Unfit(Unfit::Wrong(why))) => (Outcome::Fail, Some(why.clone())),
            Some(End::Unfit(Unfit::Incomplete(why))) => (Outcome::Inconclusive, Some(why.clone())),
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
            expected: None,
            rates: runs.iter().map(|run| run.hz).collect(),
            errors: errors.iter().map(|it| it.is_finite().then_some(*it)).collect(),
            passed_at: passed_at.filter(|_| self.end.is_none()),
            order: order(&errors[..shown]),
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
    for ((index, hz), result) in wanted.into_iter().zip(engine.run(&trials)) {
        let ladder = &mut *ladders[index];
        if ladder.end.is_some() {
            continue;
        }
        let runs = result.map_err(End::Error).and_then(|runs| runs.ok_or(End::Skipped));
        match runs.and_then(|runs| Residuals::of(ladder.case, hz, &runs).map_err(End::Unfit)) {
            Ok(residuals) => ladder.runs.push(residuals),
            Err(end) => ladder.end = Some(end),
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
        if reports.is_empty()
            && first.iter().all(|it| matches!(it.end, Some(End::Error(_))))
            && let Some(End::Error(error)) = first[0].end.take()
        {
            return Err(error);
        }
        climb(engine, others, &RATES[..1])?;
        climb(engine, &mut all, &RATES[1..])?;
        all.retain(|ladder| !ladder.converges());
        climb(engine, &mut all, &[LAST_CHANCE_HZ])?;
        reports.extend(ladders.into_iter().map(Ladder::report));
    }
    Ok(reports)
}
