//! Fits each law of drag to the shots, and chooses among them.
//!
//! The table is first held to its own digits. If no law fits those, it is taken as measured data, with
//! the scatter that the best law leaves.

use truearc_message::digits::roundest;
use truearc_message::error::{Error, Result};
use truearc_message::note::Note;
use truearc_model::scenario::Law;
use truearc_oracle::Scenario;

use super::fitted::{FittedLauncher, ShotFit};
use super::flight::{Launcher, Miss};
use super::shot::Shot;
use super::table::ShotTable;
use crate::least_squares::{Solution, solve};

/// Simplest first.
const LAWS: [Law; 3] = [Law::None, Law::Linear, Law::Quadratic];
/// No number is trusted to a smaller share than this, which is a few roundings of an `f32`.
const FINEST: f64 = 1e-6;
/// A scatter over this share of the usual range is a wrong law, not a loop's frames or a tape measure.
const MOST_SCATTER: f64 = 0.02;
/// A law is ruled out at this many standard deviations, and an uncertainty is the second many.
const RULED_OUT: f64 = 3.0;
const UNCERTAINTY: f64 = 2.0;
/// Each unknown is a logarithm within this of its start. A speed or a drag 50 times that is no throw,
/// and is slow to solve.
const WIDEST: f64 = 4.0;
const NUDGE: f64 = 1e-6;
const ITERATIONS: usize = 60;
/// Rounding a scenario's numbers by this share of their uncertainties seldom spoils the fit.
const TIDY: f64 = 0.25;

/// Fits a launch speed and a drag; and the size of gravity, if that is not given.
///
/// # Errors
///
/// If the table cannot determine them.
pub fn fit_shots(table: &ShotTable, gravity: Option<f64>, noise: Option<f64>) -> Result<ShotFit> {
    let problem = Problem::new(&table.shots, gravity)?;
    let mut scatter = noise;
    let mut fits = problem.fit_all(scatter.unwrap_or(0.0), &[]);
    let spare = problem.measurements - problem.unknowns(Law::Linear);
    if noise.is_none() && spare > 0 && !fits.iter().any(|fit| problem.is_within_errors(fit)) {
        let most = MOST_SCATTER * problem.length;
        fits = problem.fit_all(most, &fits);
        let least = fits.iter().map(|fit| problem.scatter(fit)).fold(f64::INFINITY, f64::min);
        // Few spare measurements may understate it: this is near Student's t over the normal's, at 95%.
        let widened = least * (1.0 + 1.2 / spare as f64 + 1.5 / (spare as f64).powi(2));
        scatter = (least <= most).then_some(widened);
        fits = problem.fit_all(scatter.unwrap_or(0.0), &fits);
    }
    let best = fits.iter().map(Fit::chi_squared).fold(f64::INFINITY, f64::min);
    let is_good =
        |fit: &Fit| problem.is_within_errors(fit) && fit.chi_squared() <= best + RULED_OUT.powi(2);
    let laws: Vec<_> = fits.iter().map(|fit| problem.describe(fit, is_good(fit))).collect();
    // The two laws of drag have as many unknowns, so the nearer of them is preferred.
    let rank = |at: usize| (problem.unknowns(fits[at].law), fits[at].chi_squared());
    let good = (0..laws.len()).filter(|&at| laws[at].fits);
    let chosen = good.clone().reduce(|a, b| if rank(b) < rank(a) { b } else { a });
    let rivals = good.filter(|&at| Some(at) != chosen && laws[at].drag > laws[at].drag_uncertainty);
    Ok(ShotFit {
        launcher: chosen.map(|at| laws[at].clone()),
        rivals: rivals.map(|at| laws[at].law.clone()).collect(),
        scenario: chosen.and_then(|at| problem.scenario(fits[at].law, &laws[at])),
        laws,
        shots: table.shots.len(),
        tested: problem.distinct > problem.unknowns(Law::Linear),
        scatter,
    })
}

struct Problem<'a> {
    shots: &'a [Shot],
    /// A first guess, from the shots as if in a vacuum.
    start: Launcher,
    fits_gravity: bool,
    /// The usual range and time of flight.
    length: f64,
    time: f64,
    measurements: usize,
    /// Those that do not repeat a shot.
    distinct: usize,
}

struct Fit {
    law: Law,
    solution: Solution,
    misses: Vec<Miss>,
}

impl Fit {
    fn chi_squared(&self) -> f64 {
        self.solution.misses.norm_squared()
    }
}

impl<'a> Problem<'a> {
    fn new(shots: &'a [Shot], given: Option<f64>) -> Result<Self> {
        let timed =
            shots.iter().filter_map(|shot| Some(2.0 * shot.drop() / shot.time?.value.powi(2)));
        let gravity = given.or(root_mean_square(timed)).ok_or_else(|| {
            Note::naming("ranges and heights show only speed² / gravity; give {gravity} or {scenario}, or add the times of flight")
        })?;
        let count =
            |shot: &Shot| 1 + usize::from(shot.apex.is_some()) + usize::from(shot.time.is_some());
        let setting = |shot: &Shot| (shot.angle, shot.launch_height, shot.landing_height.value);
        let is_new = |&(at, shot): &(usize, &Shot)| {
            shots[..at].iter().all(|it| setting(it) != setting(shot))
        };
        // Drag only shortens a shot, so the greatest of these is nearest, and gets every shot there.
        let speeds =
            shots.iter().map(|it| it.range.value / libm::cos(it.angle) / it.vacuum_time(gravity));
        let problem = Self {
            shots,
            start: Launcher {
                law: Law::None,
                speed: speeds.fold(0.0, f64::max),
                drag: 0.0,
                gravity,
            },
            fits_gravity: given.is_none(),
            length: root_mean_square(shots.iter().map(|shot| shot.range.value)).unwrap_or(0.0),
            time: root_mean_square(shots.iter().map(|shot| shot.vacuum_time(gravity)))
                .unwrap_or(0.0),
            measurements: shots.iter().map(count).sum(),
            distinct: shots.iter().enumerate().filter(is_new).map(|it| count(it.1)).sum(),
        };
        if problem.distinct < problem.unknowns(Law::Linear) {
            return Err(Error::invalid(
                "these shots are too few to tell speed from drag; fire at three angles or more",
            ));
        }
        Ok(problem)
    }

    fn unknowns(&self, law: Law) -> usize {
        1 + usize::from(self.fits_gravity) + usize::from(law != Law::None)
    }

    /// A drag that takes much of a usual shot's speed.
    fn strong_drag(&self, law: Law) -> f64 {
        if law == Law::Linear { self.time.recip() } else { self.length.recip() }
    }

    /// The unknowns are the logarithms of the speed, of any unknown gravity, and of 1 + any drag, each in
    /// its own scale. So all start from 0.
    fn launcher(&self, law: Law, values: &[f64]) -> Launcher {
        let drag = if law == Law::None { 0.0 } else { libm::expm1(values[values.len() - 1]) };
        Launcher {
            law,
            speed: self.start.speed * libm::exp(values[0]),
            drag: drag * self.strong_drag(law),
            gravity: self.start.gravity
                * if self.fits_gravity { libm::exp(values[1]) } else { 1.0 },
        }
    }

    fn misses(&self, law: Law, values: &[f64]) -> Option<Vec<Miss>> {
        let launcher = self.launcher(law, values);
        (launcher.drag >= 0.0 && values.iter().all(|it| it.abs() <= WIDEST)).then_some(())?;
        let shots = self.shots.iter().map(|shot| Some(launcher.fire(shot)?.1));
        Some(shots.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// What makes a length of a miss. A time is taken to scatter by the same share as a range.
    fn to_length(&self, miss: &Miss) -> f64 {
        if miss.is_time { self.length / self.time } else { 1.0 }
    }

    /// Each law starts from its `earlier` fit, or else from the fit without drag.
    fn fit_all(&self, scatter: f64, earlier: &[Fit]) -> Vec<Fit> {
        let scatter = scatter.max(FINEST * self.length);
        let weighted = |miss: &Miss| {
            miss.excess / libm::hypot(miss.seen.rounding, scatter / self.to_length(miss))
        };
        let mut fits: Vec<Fit> = Vec::new();
        for law in LAWS {
            let from = earlier.iter().find(|fit| fit.law == law).or(fits.first());
            let mut start = from.map_or(Vec::new(), |fit| fit.solution.values.clone());
            start.resize(self.unknowns(law), 0.0);
            let model =
                |values: &[f64]| Some(self.misses(law, values)?.iter().map(weighted).collect());
            let solution = solve(&start, &vec![NUDGE; start.len()], ITERATIONS, model);
            fits.extend(solution.and_then(|solution| {
                Some(Fit { law, misses: self.misses(law, &solution.values)?, solution })
            }));
        }
        fits
    }

    fn spare(&self, fit: &Fit) -> f64 {
        (self.measurements - self.unknowns(fit.law)) as f64
    }

    /// By Fisher's rule, χ is near normal, about √spare with a deviation of √½.
    fn is_within_errors(&self, fit: &Fit) -> bool {
        fit.chi_squared().sqrt() <= self.spare(fit).sqrt() + RULED_OUT * 0.5_f64.sqrt()
    }

    /// The standard deviation that a fit's misses show, beyond their rounding.
    fn scatter(&self, fit: &Fit) -> f64 {
        let beyond = |miss: &Miss| (miss.excess.powi(2) - miss.seen.rounding.powi(2)).max(0.0);
        let squares = fit.misses.iter().map(|miss| beyond(miss) * self.to_length(miss).powi(2));
        (squares.sum::<f64>() / self.spare(fit)).sqrt()
    }

    fn describe(&self, fit: &Fit, fits: bool) -> FittedLauncher {
        let Fit { law, solution, misses } = fit;
        let Launcher { speed, drag, gravity, .. } = self.launcher(*law, &solution.values);
        let share = |at: usize| UNCERTAINTY * solution.deviations[at];
        let drag_scale = if *law == Law::None { 0.0 } else { drag + self.strong_drag(*law) };
        let typical = |is_time| {
            root_mean_square(misses.iter().filter(|it| it.is_time == is_time).map(|it| it.excess))
        };
        FittedLauncher {
            law: law.to_string(),
            fits,
            speed,
            speed_uncertainty: speed * share(0),
            drag,
            drag_uncertainty: drag_scale * share(solution.values.len() - 1),
            gravity,
            gravity_uncertainty: self.fits_gravity.then(|| gravity * share(1)),
            miss: typical(false).unwrap_or(0.0),
            time_miss: typical(true),
            worst_line: misses[solution.misses.iamax()].line,
        }
    }

    /// The longest shot until it lands, with its numbers cut to the digits that the table supports.
    fn scenario(&self, law: Law, found: &FittedLauncher) -> Option<Scenario> {
        let tidy = |value: f64, uncertainty: f64| {
            roundest(value, TIDY * uncertainty.min(value * MOST_SCATTER))
        };
        let launcher = Launcher {
            law,
            speed: tidy(found.speed, found.speed_uncertainty),
            drag: tidy(found.drag, found.drag_uncertainty),
            gravity: tidy(found.gravity, found.gravity_uncertainty.unwrap_or(0.0)),
        };
        let shot = self.shots.iter().max_by(|a, b| a.range.value.total_cmp(&b.range.value))?;
        launcher.scenario(shot).duration(launcher.fire(shot)?.0.time).build().ok()
    }
}

fn root_mean_square(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), it| (count + 1.0, sum + it * it));
    (count > 0.0).then(|| f64::sqrt(sum / count))
}
