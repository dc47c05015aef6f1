//! The constants and starting states under which one rule best matches a log.

use nalgebra::DVector;
use truearc_model::rule::Rule;

use super::model::{Evidence, Forces, Unknowns};
use crate::least_squares;

const MOST_ITERATIONS: usize = 25;
/// Rounding errors spread evenly over their tolerance have a root mean square of 0.58 of it.
const MOST_RMS: f64 = 0.8;
/// Least squares does not minimise the largest miss, so that may exceed the tolerance a little.
const MOST_MISS: f64 = 1.75;

/// One of the numbers in `Unknowns`.
#[derive(Clone, Copy, PartialEq)]
enum Unknown {
    Rate,
    Coefficient,
    Stiffness,
    Lift(usize),
    Gravity(usize),
    /// A flight, position or velocity, and an axis.
    Start(usize, usize, usize),
}

impl Unknown {
    fn of(self, unknowns: &mut Unknowns) -> &mut f64 {
        match self {
            Self::Rate => &mut unknowns.rate,
            Self::Coefficient => &mut unknowns.coefficient,
            Self::Stiffness => &mut unknowns.stiffness,
            Self::Lift(axis) => &mut unknowns.lift[axis],
            Self::Gravity(axis) => &mut unknowns.gravity[axis],
            Self::Start(flight, part, axis) => &mut unknowns.starts[flight][part][axis],
        }
    }
}

#[derive(Clone)]
pub struct Fit {
    pub rule: Rule,
    pub forces: Forces,
    pub unknowns: Unknowns,
    /// How far each unknown could be off: three standard deviations.
    pub uncertainty: Unknowns,
    /// Each number's miss, in units of its tolerance.
    pub misses: DVector<f64>,
    /// The root mean square of the position's misses, as a distance.
    pub residual: f64,
    /// Whether the misses are within the log's precision.
    pub fits: bool,
}

impl Fit {
    /// The sum of the squared misses, in variances.
    pub fn chi_square(&self) -> f64 {
        3.0 * self.misses.norm_squared()
    }
}

pub fn best_of<'a>(fits: impl IntoIterator<Item = &'a Fit>) -> Option<&'a Fit> {
    fits.into_iter().min_by(|a, b| a.chi_square().total_cmp(&b.chi_square()))
}

pub struct Fitter<'a> {
    pub evidence: Evidence<'a>,
    observed: Vec<f64>,
    tolerances: DVector<f64>,
    is_position: DVector<f64>,
    /// The axes along which anything happens.
    pub axes: Vec<usize>,
    duration: f64,
    /// The largest coordinate, and the farthest that the main flight gets from its start.
    reach: f64,
    pub travel: f64,
}

impl<'a> Fitter<'a> {
    pub fn new(evidence: Evidence<'a>) -> Self {
        let rows = || evidence.flights.iter().flat_map(|flight| &flight.rows);
        let main = &evidence.flights[0].rows;
        let moves = |&axis: &usize| {
            rows().any(|row| {
                row.position[axis] != main[0].position[axis] || row.velocity[axis] != 0.0
            })
        };
        Self {
            observed: evidence.observed(),
            tolerances: evidence.tolerances().into(),
            is_position: evidence.position_mask().into(),
            axes: evidence.log.position.axes().filter(moves).collect(),
            duration: main[main.len() - 1].time - main[0].time,
            reach: rows().flat_map(|row| row.position).fold(1e-100, |most, it| it.abs().max(most)),
            travel: main
                .iter()
                .map(|row| evidence.log.position.distance(row.position, main[0].position))
                .fold(1e-100, f64::max),
            evidence,
        }
    }

    /// The log's precision in position, as a distance.
    pub fn precision(&self) -> f64 {
        self.position_rms(&self.tolerances)
    }

    fn position_rms(&self, numbers: &DVector<f64>) -> f64 {
        let rows: usize = self.evidence.flights.iter().map(|flight| flight.rows.len()).sum();
        numbers.component_mul(&self.is_position).norm() / (rows as f64).sqrt()
    }

    /// A start for every rule's fit: the best of a ladder of constants, under the law itself.
    pub fn first_guess(&self, forces: Forces) -> Option<Unknowns> {
        let rule = if forces.quadratic || forces.spring || forces.lift { "rk4" } else { "exact" }
            .parse()
            .ok()?;
        let starts = self.evidence.flights.iter().map(|flight| flight.rough_start()).collect();
        let rough = Unknowns {
            gravity: self.evidence.gravity.unwrap_or_default(),
            starts,
            ..Unknowns::default()
        };
        // Lift needs a plane to turn in, and a third axis to be tilted in.
        (self.axes.len() > usize::from(forces.lift) + usize::from(forces.is_tilted)
            || !forces.lift)
            .then_some(())?;
        let ladder: Vec<Unknowns> = match forces {
            _ if forces.lift => vec![rough],
            Forces::NONE => vec![rough],
            Forces::SPRING => vec![self.spring_guess(rough)?],
            Forces::LINEAR => [0.0, 0.5, 2.0, 8.0, 30.0, 120.0, 500.0]
                .map(|it| Unknowns { rate: it / self.duration, ..rough.clone() })
                .into(),
            _ => [0.0, 0.5, 3.0]
                .map(|it| Unknowns { coefficient: it / self.travel, ..rough.clone() })
                .into(),
        };
        let held = |guess| {
            let forces = Forces { lift: false, ..forces };
            self.descend(rule, forces, guess, Forces::NONE, if forces.quadratic { 4 } else { 1 })
        };
        best_of(&ladder.into_iter().filter_map(held).collect::<Vec<_>>())
            .map(|fit| fit.unknowns.clone())
    }

    /// A fit of a swing has a false minimum at every other count of swings, so it starts from the
    /// equation integrated twice, which is linear: `p = p0 + v0 t + g t²/2 - c ∫p - k ∫∫p`.
    fn spring_guess(&self, rough: Unknowns) -> Option<Unknowns> {
        let rows = &self.evidence.flights[0].rows;
        let spread = |&axis: &usize| {
            rows.iter()
                .map(|row| (row.position[axis] - rows[0].position[axis]).abs())
                .fold(0.0, f64::max)
        };
        let axis = *self.axes.iter().max_by(|a, b| spread(a).total_cmp(&spread(b)))?;
        let found = least_squares::solve(&[0.0; 5], &[1.0; 5], 2, |x| {
            let (mut once, mut twice, mut before) = (0.0, 0.0, (0.0, 0.0));
            let miss = |row: &truearc_log::Row| {
                let (t, p) = (
                    (row.time - rows[0].time) / self.duration,
                    (row.position[axis] - rows[0].position[axis]) / self.travel,
                );
                let gained = (p + before.1) / 2.0 * (t - before.0);
                twice += (once + gained / 2.0) * (t - before.0);
                (once, before) = (once + gained, (t, p));
                1e3 * (x[0] + x[1] * t + x[2] * t * t - x[3] * once - x[4] * twice - p)
            };
            Some(rows.iter().map(miss).collect())
        })?;
        let (rate, stiffness) =
            (found.values[3] / self.duration, found.values[4] / self.duration.powi(2));
        (stiffness > 0.0).then_some(Unknowns { rate, stiffness, ..rough })
    }

    pub fn fit(&self, rule: Rule, forces: Forces, guess: &Unknowns) -> Option<Fit> {
        let mut guess = guess.clone();
        if forces.lift && self.evidence.gravity.is_none() {
            let down = down(&guess);
            guess.gravity = [0, 1, 2].map(|axis| guess.gravity[axis] * f64::from(axis == down));
        }
        if let Some(hz) = rule.fixed_hz() {
            // Its drag depends on which way is down, so gravity must stay on one axis.
            let down = down(&guess);
            (0..3).filter(|&axis| axis != down).for_each(|axis| guess.gravity[axis] = 0.0);
            let allowed = hz == self.evidence.steps.hz
                && self.evidence.gravity.is_none_or(|given| given == guess.gravity);
            return allowed
                .then(|| self.descend(rule, forces, guess, Forces::NONE, MOST_ITERATIONS))?;
        }
        // Under a drag that is not a share of the speed, the guess may be far too strong.
        let shares = if rule.is_quadratic() || rule.scheme().is_friction() {
            &[1.0, 0.1, 0.01, 0.0][..]
        } else {
            &[1.0]
        };
        let weakened =
            shares.iter().map(|share| Unknowns { rate: guess.rate * share, ..guess.clone() });
        let starts: Vec<Fit> =
            weakened.filter_map(|guess| self.descend(rule, forces, guess, forces, 0)).collect();
        let free = self.descend(
            rule,
            forces,
            best_of(&starts)?.unknowns.clone(),
            forces,
            MOST_ITERATIONS,
        )?;
        let (found, open) = (&free.unknowns, &free.uncertainty);
        if forces.quadratic && found.coefficient <= open.coefficient
            || forces.spring && found.stiffness <= open.stiffness
            || forces.lift && (0..3).all(|axis| found.lift[axis].abs() <= open.lift[axis])
        {
            return None;
        } else if !forces.linear || found.rate > open.rate {
            return Some(free);
        }
        // A drag that cannot be told from none is none. The gravity that balanced it is no start:
        // alone, it may drive the body into an engine's speed clamp.
        let gravity = if forces.spring || forces.lift {
            found.gravity
        } else {
            self.evidence.gravity.unwrap_or_default()
        };
        let without = Unknowns { rate: 0.0, gravity, ..found.clone() };
        let none = self.descend(
            rule,
            forces,
            without,
            Forces { linear: false, ..forces },
            MOST_ITERATIONS,
        )?;
        Some(if none.fits || found.rate < 0.0 {
            Fit { uncertainty: free.uncertainty, ..none }
        } else {
            free
        })
    }

    /// The unknowns to vary, each with a change that is small for it.
    fn free_unknowns(
        &self,
        rule: Rule,
        at: &Unknowns,
        forces: Forces,
        varied: Forces,
    ) -> Vec<(Unknown, f64)> {
        let size = |power: i32| 1e-6 * self.reach / self.duration.powi(power);
        let constants = [
            varied.linear.then_some((Unknown::Rate, 1e-6 * (at.rate.abs() + 1.0 / self.duration))),
            varied.quadratic.then_some((
                Unknown::Coefficient,
                1e-6 * (at.coefficient.abs() + 1.0 / self.travel),
            )),
            varied.spring.then_some((Unknown::Stiffness, 1e-7 * at.stiffness.abs())),
        ];
        let mut free: Vec<_> = constants.into_iter().flatten().collect();
        // Lift turns the velocity in the plane of the two other axes.
        let turns = |about: &usize| {
            varied.lift
                && (forces.is_tilted || self.axes.len() == 2 || *about == down(at))
                && (1..3).all(|it| self.axes.contains(&((about + it) % 3)))
        };
        free.extend((0..3).filter(turns).map(|about| (Unknown::Lift(about), 1e-6 / self.duration)));
        // A gravity that may point anywhere would stand in for it over a short flight.
        let is_upright = forces.lift || rule.fixed_hz().is_some();
        for &axis in self
            .evidence
            .log
            .position
            .axes()
            .collect::<Vec<_>>()
            .iter()
            .filter(|it| forces.spring || self.axes.contains(it))
        {
            if (self.evidence.gravity.is_none() || forces.spring)
                && (!is_upright || axis == down(at))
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

    fn descend(
        &self,
        rule: Rule,
        forces: Forces,
        mut at: Unknowns,
        varied: Forces,
        iterations: usize,
    ) -> Option<Fit> {
        let (free, nudges): (Vec<Unknown>, Vec<f64>) =
            self.free_unknowns(rule, &at, forces, varied).into_iter().unzip();
        let start: Vec<f64> = free.iter().map(|unknown| *unknown.of(&mut at)).collect();
        let with = |mut base: Unknowns, values: &[f64]| {
            free.iter().zip(values).for_each(|(unknown, &value)| *unknown.of(&mut base) = value);
            base
        };
        let found = least_squares::solve(&start, &nudges, iterations, |values| {
            let predicted = self.evidence.predicted(rule, forces, &with(at.clone(), values))?;
            let pairs = predicted.iter().zip(&self.observed).zip(&self.tolerances);
            Some(
                pairs
                    .map(|((predicted, observed), tolerance)| (predicted - observed) / tolerance)
                    .collect(),
            )
        })?;
        let spreads: Vec<f64> =
            found.deviations.iter().map(|it| (3f64.sqrt() * it).min(1e100)).collect();
        let uncertainty = with(
            Unknowns { starts: vec![Default::default(); at.starts.len()], ..Unknowns::default() },
            &spreads,
        );
        let misses = found.misses;
        let moving = misses.iter().filter(|&&miss| miss != 0.0).count().max(1);
        let is_within = self.evidence.noise.is_some() || misses.amax() <= MOST_MISS;
        let fits = is_within && misses.norm() <= MOST_RMS * (moving as f64).sqrt();
        let residual = self.position_rms(&misses.component_mul(&self.tolerances));
        Some(Fit {
            rule,
            forces,
            unknowns: with(at, &found.values),
            uncertainty,
            misses,
            residual,
            fits,
        })
    }
}

fn down(unknowns: &Unknowns) -> usize {
    (0..3)
        .max_by(|&a, &b| unknowns.gravity[a].abs().total_cmp(&unknowns.gravity[b].abs()))
        .unwrap_or(0)
}

/// How well a law fits.
#[derive(Clone, Copy, PartialEq)]
pub enum Agreement {
    /// Within the log's precision, or its noise.
    Close,
    /// Its misses are small, but follow a pattern.
    Rough,
    None,
}
