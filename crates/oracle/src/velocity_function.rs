//! A reference made from the user's own velocity function.

use std::cell::Cell;
use std::fmt;

use quadrature::clenshaw_curtis;
use truearc_message::error::{Error, Result};
use truearc_model::state::State;
use truearc_model::vector::{Components, Vector, add_scaled, length};

use crate::problem::validate_time;

/// The most intervals that one integral may be cut into.
const MOST_INTERVALS: usize = 20_000;
/// The accuracy sought, as a share of the distance travelled.
const RELATIVE_TARGET: f64 = 1e-13;
/// The accuracy short of which the integral has not converged.
const RELATIVE_LIMIT: f64 = 1e-9;

/// A motion given by your own velocity function, for a law that truearc does not have. Its position
/// comes from adaptive Clenshaw-Curtis quadrature in plain `f64`, so it is good to about 13 digits
/// and not correctly rounded. Like any quadrature, it cannot see a spike that falls between the
/// points it samples.
///
/// ```
/// use truearc::VelocityFunction;
///
/// let circle = VelocityFunction::new([1.0, 0.0], |t| [-t.sin(), t.cos()]);
/// let (state, error) = (circle.state_at(2.0)?, circle.position_error_at(2.0)?);
/// assert!((state.position()[0] - 2.0_f64.cos()).abs() <= error && error < 1e-12);
/// # Ok::<(), truearc::Error>(())
/// ```
pub struct VelocityFunction<'a> {
    start: Components,
    velocity: Box<dyn Fn(f64) -> [f64; 3] + Send + Sync + 'a>,
}

impl<'a> VelocityFunction<'a> {
    /// A body that is at `position` at time 0 and moves with `velocity(t)`.
    pub fn new<A, V: Vector<A, Scalar = f64>>(
        position: V,
        velocity: impl Fn(f64) -> V + Send + Sync + 'a,
    ) -> Self {
        Self {
            start: Components::of(position),
            velocity: Box::new(move |time| velocity(time).widen()),
        }
    }

    /// The state at `time`.
    ///
    /// # Errors
    ///
    /// If the function returns a value that is not finite, or the integral does not converge.
    pub fn state_at(&self, time: f64) -> std::result::Result<State, Error> {
        Ok(self.advance(&self.origin()?, time)?.0)
    }

    /// An estimate of the error in the position at `time`, as a distance.
    ///
    /// # Errors
    ///
    /// As [`VelocityFunction::state_at`].
    pub fn position_error_at(&self, time: f64) -> std::result::Result<f64, Error> {
        Ok(self.advance(&self.origin()?, time)?.1)
    }

    #[doc(hidden)]
    pub fn origin(&self) -> Result<(State, f64)> {
        let state = State {
            time: 0.0,
            position: self.start.values,
            velocity: [0.0; 3],
            spin: None,
            orientation: None,
            dimensions: self.start.len,
        };
        if !state.is_finite() {
            return Err(Error::invalid("the starting position is not finite"));
        }
        Ok((state, 0.0))
    }

    /// Carries a known state and its error on to `time`, so that no stretch is integrated twice.
    #[doc(hidden)]
    pub fn advance(&self, (known, known_error): &(State, f64), time: f64) -> Result<(State, f64)> {
        validate_time(time)?;
        let (mut moved, mut errors) = ([0.0; 3], [0.0; 3]);
        for axis in 0..self.start.len {
            (moved[axis], errors[axis]) = self.integrate(axis, known.time, time)?;
        }
        let state = State {
            time,
            position: add_scaled(known.position, 1.0, moved),
            velocity: (self.velocity)(time),
            ..*known
        };
        if !state.is_finite() {
            return Err(not_finite(time));
        }
        Ok((state, known_error + length(errors) + f64::EPSILON * length(state.position)))
    }

    /// Splits the interval with the largest error until the total is small.
    fn integrate(&self, axis: usize, from: f64, to: f64) -> Result<(f64, f64)> {
        let mut intervals = vec![self.interval(axis, from, to)?];
        loop {
            let total = |part: fn(&Interval) -> f64| intervals.iter().map(part).sum::<f64>();
            let (error, distance) =
                (total(|interval| interval.error), total(|interval| interval.distance));
            let is_spent = intervals.len() >= MOST_INTERVALS;
            if error <= distance * if is_spent { RELATIVE_LIMIT } else { RELATIVE_TARGET } {
                let rounding =
                    f64::EPSILON * distance * (8.0 + intervals.len() as f64).sqrt() * 4.0;
                return Ok((total(|interval| interval.integral), error + rounding));
            }
            intervals.sort_by(|a, b| b.error.total_cmp(&a.error));
            let worst = &intervals[0];
            if is_spent || worst.split() == worst.from || worst.split() == worst.to {
                let message = format!(
                    "the integral of the velocity function does not converge near t = {:?}",
                    worst.split()
                );
                return Err(Error::accuracy(message));
            }
            // Splitting all that are near the worst keeps the number of sorts small.
            let count = intervals.partition_point(|interval| interval.error >= worst.error / 4.0);
            for parent in intervals.drain(..count).collect::<Vec<_>>() {
                intervals.push(self.interval(axis, parent.from, parent.split())?);
                intervals.push(self.interval(axis, parent.split(), parent.to)?);
            }
        }
    }

    /// The quadrature's own estimate can miss, so the error also counts how far the whole differs
    /// from the sum of two unequal parts. The quadrature turns NaN into 0, so that is caught here.
    fn interval(&self, axis: usize, from: f64, to: f64) -> Result<Interval> {
        let (bad_time, sizes, count) = (Cell::new(None), Cell::new(0.0), Cell::new(0.0));
        let velocity = |time: f64| {
            let value = (self.velocity)(time.clamp(from.min(to), from.max(to)))[axis];
            bad_time.set(bad_time.get().or((!value.is_finite()).then_some(time)));
            sizes.set(sizes.get() + value.abs());
            count.set(count.get() + 1.0);
            value
        };
        let guess = (velocity(from).abs() + velocity(to).abs()) * (to - from).abs();
        let part = |a: f64, b: f64| {
            clenshaw_curtis::integrate(velocity, a, b, guess * RELATIVE_TARGET / 100.0)
        };
        let mut interval = Interval { from, to, integral: 0.0, error: 0.0, distance: 0.0 };
        let (whole, first, second) =
            (part(from, to), part(from, interval.split()), part(interval.split(), to));
        interval.integral = first.integral + second.integral;
        interval.error = 2.0 * (whole.integral - interval.integral).abs()
            + first.error_estimate
            + second.error_estimate;
        interval.distance = sizes.get() / count.get() * (to - from).abs();
        match bad_time.get() {
            None if (interval.error + interval.distance).is_finite() => Ok(interval),
            time => Err(not_finite(time.unwrap_or(from))),
        }
    }
}

fn not_finite(time: f64) -> Error {
    Error::invalid(format!("the velocity function is not finite at t = {time:?}"))
}

struct Interval {
    from: f64,
    to: f64,
    integral: f64,
    error: f64,
    /// Roughly the integral of the speed.
    distance: f64,
}

impl Interval {
    /// Off centre, so that no symmetry makes the whole agree with its parts by accident.
    fn split(&self) -> f64 {
        self.from + (self.to - self.from) * 0.4375
    }
}

impl fmt::Debug for VelocityFunction<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("VelocityFunction")
            .field("position", &self.start.as_slice())
            .finish_non_exhaustive()
    }
}
