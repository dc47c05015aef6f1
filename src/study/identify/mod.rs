//! Finds the rules that could have made a log, each with its own damping number and gravity.

mod digits;
mod fit;
mod fitted_scenario;
mod flights;
mod model;
mod ranking;
pub mod rate;

use std::ops::Range;

use crate::Rule;

use crate::log::{Log, Steps};
use crate::vector::AXIS_NAMES;
pub use digits::{brief, roundest};
use fit::{Fit, Fitter};
pub use fitted_scenario::scenario;
pub(crate) use fitted_scenario::with_vector;
use flights::{FEWEST_ROWS, Plateau};
use model::{Evidence, Flight};
pub use ranking::Candidate;

/// How much of a long log is fitted. Every rule is replayed over it some hundred times.
pub const MOST_STEPS: u64 = 5000;
const MOST_FLIGHTS: usize = 4;

pub struct Identification {
    /// The rules that fit within the log's precision, best first.
    pub candidates: Vec<Candidate>,
    /// If none does, the one that came nearest.
    pub nearest: Option<Candidate>,
    /// The rows that were fitted, the main flight first.
    pub flights: Vec<Range<usize>>,
    /// When the main flight's starting state applies, on the log's clock.
    pub start_time: f64,
    pub clamp: Option<Clamp>,
    pub steps: Steps,
    /// The distance that printing and the game's own roundings account for.
    pub precision: f64,
}

/// A limit on the speed that the fitted forces would have passed.
#[derive(Clone, Debug)]
pub struct Clamp {
    /// `None` for the speed as a whole.
    pub axis: Option<usize>,
    pub speed: f64,
    /// The rows at the limit.
    pub rows: Range<usize>,
}

impl Clamp {
    pub fn describe(&self, log: &Log) -> String {
        let what = self
            .axis
            .map_or("the speed".into(), |axis| format!("the velocity along {}", AXIS_NAMES[axis]));
        format!("{what} is held at {} from line {}", self.speed, log.rows[self.rows.start].line)
    }

    /// Whether it binds only the axis that gravity lies on, as `max_fall_speed` does.
    pub fn is_fall_cap(&self, candidate: &Candidate) -> bool {
        let pulls = |axis: usize| candidate.gravity[axis].abs() > candidate.gravity_uncertainty;
        (0..3).all(|axis| pulls(axis) == (self.axis == Some(axis)))
    }
}

/// Fits every rule. `hz` is the loop's rate, if the rows' own is not; `gravity` is held if given.
pub fn identify(
    log: &Log,
    hz: Option<f64>,
    gravity: Option<[f64; 3]>,
) -> Result<Identification, String> {
    let steps = match hz {
        None => Steps::of(log),
        // A given rate is believed over a clock that jitters.
        Some(hz) => Steps {
            even: true,
            ..Steps::at(log, hz).ok_or_else(|| {
                format!("some rows are less than a step apart at --hz {hz}, or very many steps")
            })?
        },
    };
    let usable = log
        .rows
        .iter()
        .zip(&steps.since_first)
        .take_while(|(row, step)| row.is_finite() && **step <= MOST_STEPS)
        .count();
    let rows = &log.rows[..usable];
    if usable < FEWEST_ROWS {
        let cause = match log.rows.get(usable) {
            Some(row) if !row.is_finite() => {
                format!(" before line {}, which is not finite", row.line)
            }
            Some(_) => format!(" within its first {MOST_STEPS} steps"),
            None => String::new(),
        };
        return Err(format!(
            "a fit needs {FEWEST_ROWS} rows or more, and the log has {usable}{cause}"
        ));
    }
    if rows.iter().all(|row| row.position == rows[0].position) {
        return Err("the body never moves, so there is nothing to fit".into());
    }

    let plateau = flights::plateau(log, rows);
    let mut cuts = vec![vec![0..usable; 1]];
    cuts.extend(
        plateau.as_ref().map(|plateau| flights::smooth_stretches(log, rows, Some(plateau))),
    );
    cuts.push(flights::smooth_stretches(log, rows, None));
    cuts.retain(|stretches| !stretches.is_empty());
    cuts.dedup();

    // Numbers that are not f32 may still have come from f32 arithmetic, by way of a change of unit.
    let could_be_single = log.position.precision.single;
    let mut nearest: Option<(Fit, Fitter)> = None;
    for single in [could_be_single, true].into_iter().take(if could_be_single { 1 } else { 2 }) {
        for stretches in &cuts {
            let evidence = Evidence { log, steps: &steps, flights: Vec::new(), gravity, single };
            let (fits, fitter) = fit_stretches(evidence, stretches);
            if let Some(best) = best_of(fits.iter().filter(|fit| fit.fits)) {
                let clamp = plateau.and_then(|plateau| clamp(log, &plateau, best, &fitter));
                let candidates =
                    ranking::rank(fits.iter().filter(|fit| fit.fits).cloned().collect(), &fitter);
                return Ok(Identification { candidates, clamp, ..outline(&fitter) });
            }
            nearest = best_of(fits.iter()).cloned().map(|fit| (fit, fitter)).or(nearest);
        }
    }
    let (fit, fitter) = nearest.ok_or("the log's numbers are too large or too small to fit")?;
    Ok(Identification { nearest: Some(ranking::candidate(&fit, &fitter, 1)), ..outline(&fitter) })
}

fn outline(fitter: &Fitter) -> Identification {
    let flights = &fitter.evidence.flights;
    Identification {
        candidates: Vec::new(),
        nearest: None,
        flights: flights.iter().map(|flight| flight.range.clone()).collect(),
        start_time: flights[0].start_time,
        clamp: None,
        steps: fitter.evidence.steps.clone(),
        precision: fitter.precision(),
    }
}

fn best_of<'a>(fits: impl Iterator<Item = &'a Fit>) -> Option<&'a Fit> {
    fits.min_by(|a, b| a.misses.norm().total_cmp(&b.misses.norm()))
}

/// Fits the first stretch, then adds each other one that is free flight under the same forces.
fn fit_stretches<'a>(evidence: Evidence<'a>, stretches: &[Range<usize>]) -> (Vec<Fit>, Fitter<'a>) {
    let with = |evidence: &Evidence<'a>, stretch: &Range<usize>| {
        let mut evidence = evidence.clone();
        evidence.flights.push(Flight::new(evidence.log, evidence.steps, stretch.clone()));
        Fitter::new(evidence)
    };
    let mut fitter = with(&evidence, &stretches[0]);
    let fits: Vec<Fit> = fitter.first_guess().map_or(Vec::new(), |guess| {
        Rule::all().filter_map(|rule| fitter.fit(rule, &guess)).collect()
    });
    let Some(mut best) = best_of(fits.iter().filter(|fit| fit.fits)).cloned() else {
        return (fits, fitter);
    };
    for stretch in stretches[1..].iter().take(MOST_FLIGHTS - 1) {
        let wider = with(&fitter.evidence, stretch);
        let mut guess = best.unknowns.clone();
        guess.starts.push(wider.evidence.flights[guess.starts.len()].rough_start());
        if let Some(fit) = wider.fit(best.rule, &guess).filter(|fit| fit.fits) {
            (best, fitter) = (fit, wider);
        }
    }
    if fitter.evidence.flights.len() == 1 {
        return (fits, fitter);
    }
    let refit = |fit: &Fit| {
        fitter.fit(
            fit.rule,
            &model::Unknowns { starts: best.unknowns.starts.clone(), ..fit.unknowns },
        )
    };
    (fits.iter().filter(|fit| fit.fits).filter_map(refit).collect(), fitter)
}

/// A plateau is a clamp if, from its first row, the fitted forces would have left it far behind.
fn clamp(log: &Log, plateau: &Plateau, fit: &Fit, fitter: &Fitter) -> Option<Clamp> {
    let first = plateau.rows.start;
    let last = (plateau.rows.end - 1).min(first + 200);
    let (from, next) = (log.rows[first], log.rows[first + 3]);
    let heading = [0, 1, 2].map(|axis| next.position[axis] - from.position[axis]);
    let start = [from.position, heading.map(|part| part / (next.time - from.time))];
    let free = fitter.evidence.velocity_without_clamp(
        fit.rule,
        &fit.unknowns,
        start,
        log.rows[last].time - from.time,
    )?;
    let speed = plateau.axis.map_or(log.position.distance(free, [0.0; 3]), |axis| free[axis].abs());
    // A rule's terminal velocity differs from its law's by about the decay of one step.
    let margin = 1.01 + 2.0 * fit.unknowns.rate / fitter.evidence.steps.hz;
    (speed > margin * plateau.speed + 4.0 * plateau.noise).then_some(Clamp {
        axis: plateau.axis,
        speed: roundest(plateau.speed, plateau.noise / 2.0),
        rows: plateau.rows.clone(),
    })
}
