//! Least squares: the damping, gravity and starting states under which one rule best matches a log.

use crate::Rule;
use nalgebra::{DMatrix, DVector};

use super::model::{Evidence, Unknowns};

const MOST_ITERATIONS: usize = 25;
/// Rounding errors spread evenly over their tolerance have a root mean square of 0.58 of it.
const MOST_RMS: f64 = 0.8;
/// Least squares does not minimise the largest miss, so that may exceed the tolerance a little.
const MOST_MISS: f64 = 1.75;

/// One of the numbers in `Unknowns`.
#[derive(Clone, Copy, PartialEq)]
enum Unknown {
    Rate,
    Gravity(usize),
    /// A flight, position or velocity, and an axis.
    Start(usize, usize, usize),
}

impl Unknown {
    fn of(self, unknowns: &mut Unknowns) -> &mut f64 {
        match self {
            Self::Rate => &mut unknowns.rate,
            Self::Gravity(axis) => &mut unknowns.gravity[axis],
            Self::Start(flight, part, axis) => &mut unknowns.starts[flight][part][axis],
        }
    }
}

#[derive(Clone)]
pub struct Fit {
    pub rule: Rule,
    pub unknowns: Unknowns,
    /// How far each unknown could be off, given the tolerances.
    pub uncertainty: Unknowns,
    /// Each number's miss, in units of its tolerance.
    pub misses: DVector<f64>,
    /// The root mean square of the position's misses, as a distance.
    pub residual: f64,
    /// Whether the misses are within the log's precision.
    pub fits: bool,
}

pub struct Fitter<'a> {
    pub evidence: Evidence<'a>,
    observed: DVector<f64>,
    tolerances: DVector<f64>,
    /// The axes along which anything happens.
    axes: Vec<usize>,
    duration: f64,
    reach: f64,
}

impl<'a> Fitter<'a> {
    pub fn new(evidence: Evidence<'a>) -> Self {
        let rows = || evidence.flights.iter().flat_map(|flight| &flight.rows);
        let first = evidence.flights[0].rows[0];
        let moves = |&axis: &usize| {
            rows()
                .any(|row| row.position[axis] != first.position[axis] || row.velocity[axis] != 0.0)
        };
        let main = &evidence.flights[0].rows;
        Self {
            observed: evidence.observed(),
            tolerances: evidence.tolerances(),
            axes: evidence.log.position.axes().filter(moves).collect(),
            duration: main[main.len() - 1].time - first.time,
            reach: rows()
                .flat_map(|row| row.position)
                .fold(1e-100, |most, value| value.abs().max(most)),
            evidence,
        }
    }

    /// The log's precision in position, as a distance.
    pub fn precision(&self) -> f64 {
        self.position_rms(&self.tolerances)
    }

    fn position_rms(&self, numbers: &DVector<f64>) -> f64 {
        let rows: usize = self.evidence.flights.iter().map(|flight| flight.rows.len()).sum();
        numbers.component_mul(&self.evidence.position_mask()).norm() / (rows as f64).sqrt()
    }

    fn misses(&self, rule: Rule, unknowns: &Unknowns) -> Option<DVector<f64>> {
        let misses = (self.evidence.predicted(rule, unknowns)? - &self.observed)
            .component_div(&self.tolerances);
        misses.norm_squared().is_finite().then_some(misses)
    }

    /// A start for every rule's fit: the best of a ladder of rates, under the exact linear law.
    pub fn first_guess(&self) -> Option<Unknowns> {
        let exact = "exact".parse().ok()?;
        let starts = self.evidence.flights.iter().map(|flight| flight.rough_start()).collect();
        let rough =
            Unknowns { rate: 0.0, gravity: self.evidence.gravity.unwrap_or_default(), starts };
        let rates = [0.0, 0.5, 2.0, 8.0, 30.0, 120.0, 500.0].map(|decays| decays / self.duration);
        let fits = rates
            .into_iter()
            .filter_map(|rate| self.descend(exact, Unknowns { rate, ..rough.clone() }, false, 1));
        fits.min_by(|a, b| a.misses.norm().total_cmp(&b.misses.norm())).map(|fit| fit.unknowns)
    }

    pub fn fit(&self, rule: Rule, guess: &Unknowns) -> Option<Fit> {
        let mut guess = guess.clone();
        if let Some(hz) = rule.fixed_hz() {
            // Its drag depends on which way is down, so gravity must stay on one axis.
            let down = self.down(&guess);
            (0..3).filter(|&axis| axis != down).for_each(|axis| guess.gravity[axis] = 0.0);
            let allowed = hz == self.evidence.steps.hz
                && self.evidence.gravity.is_none_or(|given| given == guess.gravity);
            return allowed.then(|| self.descend(rule, guess, false, MOST_ITERATIONS))?;
        }
        // Under a drag that grows with the speed, the guess may be far too strong.
        let weakened =
            [1.0, 0.1, 0.01].map(|share| Unknowns { rate: guess.rate * share, ..guess.clone() });
        let costs = weakened
            .into_iter()
            .filter_map(|guess| Some((self.misses(rule, &guess)?.norm(), guess)));
        let guess = costs.min_by(|a, b| a.0.total_cmp(&b.0))?.1;
        let free = self.descend(rule, guess, true, MOST_ITERATIONS)?;
        if free.unknowns.rate > free.uncertainty.rate {
            return Some(free);
        }
        // A drag that cannot be told from none is none. The gravity that balanced it is no start:
        // alone, it may drive the body into an engine's speed clamp.
        let gravity = self.evidence.gravity.unwrap_or_default();
        let none = self.descend(
            rule,
            Unknowns { rate: 0.0, gravity, ..free.unknowns.clone() },
            false,
            MOST_ITERATIONS,
        );
        Some(
            none.filter(|none| none.fits)
                .map_or(free.clone(), |none| Fit { uncertainty: free.uncertainty, ..none }),
        )
    }

    fn down(&self, unknowns: &Unknowns) -> usize {
        (0..3)
            .max_by(|&a, &b| unknowns.gravity[a].abs().total_cmp(&unknowns.gravity[b].abs()))
            .unwrap_or(0)
    }

    /// The unknowns to vary, each with a change that is small for it.
    fn free_unknowns(&self, rule: Rule, at: &Unknowns, with_rate: bool) -> Vec<(Unknown, f64)> {
        let size = |power: i32| 1e-6 * self.reach / self.duration.powi(power);
        let mut free = Vec::from_iter(
            with_rate.then_some((Unknown::Rate, 1e-6 * (at.rate + 1.0 / self.duration))),
        );
        for &axis in &self.axes {
            if self.evidence.gravity.is_none()
                && (rule.fixed_hz().is_none() || axis == self.down(at))
            {
                free.push((Unknown::Gravity(axis), size(2)));
            }
            for flight in 0..at.starts.len() {
                free.extend(
                    [0, 1].map(|part| (Unknown::Start(flight, part, axis), size(part as i32))),
                );
            }
        }
        free
    }

    /// Gauss-Newton steps, each halved until it helps. The Jacobian is by forward differences: its
    /// error slows the descent a little and does not move the minimum of a rule that fits.
    fn descend(
        &self,
        rule: Rule,
        mut at: Unknowns,
        with_rate: bool,
        iterations: usize,
    ) -> Option<Fit> {
        let mut misses = self.misses(rule, &at)?;
        let mut uncertainty =
            Unknowns { rate: 0.0, gravity: [0.0; 3], starts: vec![[[0.0; 3]; 2]; at.starts.len()] };
        for _ in 0..iterations {
            let free = self.free_unknowns(rule, &at, with_rate);
            let mut jacobian = DMatrix::zeros(misses.len(), free.len());
            let mut units = Vec::new();
            for (column, &(unknown, nudge)) in free.iter().enumerate() {
                let mut nudged = at.clone();
                *unknown.of(&mut nudged) += nudge;
                let change = self.misses(rule, &nudged)? - &misses;
                // Columns of length 1 keep the normal equations well conditioned.
                let length = change.norm().max(f64::MIN_POSITIVE);
                jacobian.set_column(column, &(change / length));
                units.push(nudge / length);
            }
            let normal =
                jacobian.tr_mul(&jacobian) + DMatrix::identity(free.len(), free.len()) * 1e-13;
            let covariance = normal.cholesky()?.inverse();
            let step = -(&covariance * jacobian.tr_mul(&misses));
            for (column, &(unknown, _)) in free.iter().enumerate() {
                // Three standard deviations, of errors spread evenly over their tolerance.
                *unknown.of(&mut uncertainty) =
                    (3.0 * covariance[(column, column)]).sqrt() * units[column];
            }
            // A step past zero drag stops there, with the other unknowns moved to suit.
            let overshoot = if with_rate { (at.rate / units[0] + step[0]).min(0.0) } else { 0.0 };
            let step = if overshoot < 0.0 {
                step - covariance.column(0) * (overshoot / covariance[(0, 0)])
            } else {
                step
            };

            let before = misses.norm_squared();
            let better = (0..10).find_map(|halvings| {
                let mut next = at.clone();
                for (column, &(unknown, _)) in free.iter().enumerate() {
                    *unknown.of(&mut next) +=
                        step[column] * units[column] / f64::from(1 << halvings);
                }
                next.rate = next.rate.max(0.0);
                self.misses(rule, &next)
                    .filter(|misses| misses.norm_squared() < before)
                    .map(|misses| (next, misses))
            });
            let Some(better) = better else { break };
            (at, misses) = better;
            if before - misses.norm_squared() < 1e-4 * (1.0 + before) {
                break;
            }
        }
        let moving = misses.iter().filter(|&&miss| miss != 0.0).count().max(1);
        let fits = misses.amax() <= MOST_MISS && misses.norm() <= MOST_RMS * (moving as f64).sqrt();
        let residual = self.position_rms(&misses.component_mul(&self.tolerances));
        Some(Fit { rule, unknowns: at, uncertainty, misses, residual, fits })
    }
}
