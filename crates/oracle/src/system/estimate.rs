//! The bodies' numbers, with a first-order estimate of their errors.
//!
//! One body carries a square root G of its errors' covariance. For many that would cost the square
//! of their number at each event, so a system carries G R, where R has a few random columns. That
//! keeps each variable's deviation, and the correlations, to within a small factor (a sketch, after
//! Johnson and Lindenstrauss). A formula's gradient has room for as many numbers, so the chain rule
//! carries the errors through an impact with no Jacobian. The random numbers are always the same.

use std::array::from_fn;

use truearc_math::expression::{ENDLESS, Expr, Gradient, VARIABLES};
use truearc_math::kernels::Kernels;
use truearc_math::margins::LEAST_ERROR;
use truearc_math::num::ball::Ball;
use truearc_math::num::real::Real;

use super::assembly::Assembly;
use super::margins::{SIZE_SHARE, SNAP_BITS};
use super::pose::{Place, Pose, Poses, Rates, SLOTS, TURN};
use crate::judge::Judge;
use crate::law::VELOCITY;
use crate::margins::Aim;

/// A fresh error is spread evenly up to this many times its size. The mean of a row is then below
/// an eighth of that size about once in 10⁹ times, which the slack of every decision covers.
const SPREAD: f64 = 4.0;

pub(super) const NO_ERROR: Gradient = [0.0; VARIABLES];

#[derive(Clone)]
pub(super) struct Value<A> {
    pub(super) number: Real<A>,
    /// Its row of G R, in last places.
    pub(super) loadings: Gradient,
}

pub(super) fn add_scaled(row: &mut Gradient, scale: f64, other: &Gradient) {
    row.iter_mut().zip(other).for_each(|(own, other)| *own += scale * other);
}

impl<A: Kernels> Value<A> {
    pub(super) fn exact(number: Real<A>) -> Self {
        Self { number, loadings: NO_ERROR }
    }

    pub(super) fn is_exactly_zero(&self) -> bool {
        self.number.is_zero() && self.loadings == NO_ERROR
    }

    /// A formula whose gradient is the loadings.
    pub(super) fn seeded(&self) -> Expr<A> {
        let ball = Ball { value: self.number.clone(), radius: 0.0 };
        if self.loadings == NO_ERROR {
            Expr::Constant(ball)
        } else {
            Expr::seeded(ball, self.loadings)
        }
    }
}

pub(super) struct Estimate<A> {
    /// At an instant, each body that takes part is there. Otherwise it is at the start of its panel,
    /// and its errors are those at a set time.
    pub(super) bodies: Vec<[Value<A>; SLOTS]>,
    pub(super) time: Value<A>,
    /// Errors may all have one sign, so after n steps a deviation is multiplied by √n.
    pub(super) steps: f64,
    /// The most bits that have been wrong at once.
    pub(super) lost: u32,
    /// The largest position, speed, spin and orientation so far.
    pub(super) sizes: [f64; 4],
    /// How far the panels of a double-double go, and whether there has been one.
    pub(super) aim: Aim,
    pub(super) has_taken_panels: bool,
    random: fastrand::Rng,
}

impl<A: Kernels> Estimate<A> {
    pub(super) fn new(assembly: &Assembly<A>, aim: Aim) -> Self {
        let mut estimate = Self {
            bodies: vec![from_fn(|_| Value::exact(Real::zero())); assembly.members.len()],
            time: Value::exact(Real::zero()),
            steps: 1.0,
            lost: 0,
            sizes: [0.0, 0.0, 0.0, 1.0],
            aim,
            has_taken_panels: false,
            random: fastrand::Rng::with_seed(0),
        };
        for (body, member) in assembly.members.iter().enumerate() {
            (0..SLOTS).for_each(|slot| estimate.set((body, slot), &(&member.start[slot]).into()));
        }
        estimate
    }

    pub(super) fn error(&self, loadings: &Gradient) -> f64 {
        let sum: f64 = loadings.iter().map(|part| part.abs()).sum();
        sum * self.steps.sqrt() / VARIABLES as f64
    }

    pub(super) fn ball(&self, value: &Value<A>) -> Ball<A> {
        Ball { value: value.number.clone(), radius: self.error(&value.loadings) }
    }

    /// Adds an error that is independent of all others.
    pub(super) fn add_error(&mut self, loadings: &mut Gradient, error: f64) {
        if error != 0.0 {
            let most = SPREAD * error.max(LEAST_ERROR);
            loadings.iter_mut().for_each(|part| *part += most * (2.0 * self.random.f64() - 1.0));
        }
    }

    /// The value of a formula on [`Estimate::variables`].
    pub(super) fn value_of(&mut self, formula: &Expr<A>) -> Value<A> {
        let mut loadings = *formula.gradient();
        self.add_error(&mut loadings, formula.ball().radius);
        Value { number: formula.ball().value.clone(), loadings }
    }

    pub(super) fn set(&mut self, place: Place, formula: &Expr<A>) {
        let value = self.value_of(formula);
        self.put(place, value, formula.ball().radius);
    }

    /// Stores a value that was last rounded by so much, and counts the bits that it has lost.
    pub(super) fn put(&mut self, (body, slot): Place, value: Value<A>, rounding: f64) {
        let (error, size) = (self.error(&value.loadings), &mut self.sizes[slot.min(TURN) / 3]);
        *size = size.max(value.number.size()).max(rounding * SIZE_SHARE);
        let share = if error == 0.0 { 1.0 } else { error / size.max(LEAST_ERROR) };
        let is_finite = share.is_finite() && value.number.is_finite();
        let bits = if is_finite { libm::ilogb(share.max(1.0)) as u32 } else { 1 << 20 };
        self.lost = self.lost.max(bits);
        self.bodies[body][slot] = value;
    }

    /// Sets the velocities and spins that differ from those of `before`. Returns whose they are.
    pub(super) fn set_rates(&mut self, before: &Poses<A>, rates: &Rates<A>) -> Vec<usize> {
        let mut changed = Vec::new();
        for (&body, rates) in rates {
            for (slot, rate) in (VELOCITY..).zip(rates) {
                if !rate.is(before[&body].get(slot)) {
                    self.set((body, slot), rate);
                    changed.push(body);
                }
            }
        }
        changed.dedup();
        changed
    }

    fn poses(
        &self,
        bodies: impl IntoIterator<Item = usize>,
        formula: impl Fn(&Value<A>) -> Expr<A>,
    ) -> Poses<A> {
        let time = formula(&self.time);
        let pose = |body: usize| Pose::from_fn(&time, |slot| formula(&self.bodies[body][slot]));
        bodies.into_iter().map(|body| (body, pose(body))).collect()
    }

    /// The bodies with their errors, for deciding signs.
    pub(super) fn now(&self, bodies: impl IntoIterator<Item = usize>) -> Poses<A> {
        self.poses(bodies, |value| Expr::Constant(self.ball(value)))
    }

    /// The bodies for a change: a formula on these has its loadings, and its own rounding.
    pub(super) fn variables(&self, bodies: impl IntoIterator<Item = usize>) -> Poses<A> {
        self.poses(bodies, Value::seeded)
    }

    /// An island's bodies as the variables of its equations, one body's after another's. The time
    /// is last.
    pub(super) fn unknowns(&self, assembly: &Assembly<A>, island: usize) -> Poses<A> {
        let bodies = &assembly.islands[island];
        let time = Expr::variable(SLOTS * bodies.len(), self.ball(&self.time), 1);
        time.push(Ball::exact(1.0));
        let pose = |(order, &body): (usize, &usize)| {
            let variable = |slot: usize| {
                let value = self.ball(&self.bodies[body][slot]);
                let is_free = assembly.members[body].slots[slot];
                if is_free {
                    Expr::variable(SLOTS * order + slot, value, ENDLESS)
                } else {
                    Expr::of(0.0)
                }
            };
            (body, Pose::from_fn(&time, variable))
        };
        bodies.iter().enumerate().map(pose).collect()
    }

    /// At a precision that accepts ties, a value that is within its error of an `f64` is that.
    pub(super) fn snapped(&self, value: &Value<A>, judge: &Judge) -> Value<A> {
        let (number, slack) = (&value.number, judge.slack::<A>(self.error(&value.loadings)));
        let nearest = Real::of(number.rounded());
        if number.abs() <= slack {
            Value::exact(Real::zero())
        } else if slack < number.abs().shifted(-SNAP_BITS) && (&nearest - number).abs() <= slack {
            Value::exact(nearest)
        } else {
            value.clone()
        }
    }
}
