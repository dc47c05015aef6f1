//! Measuring a run against the exact motion.

use super::observation::Reading;
use super::{Deviation, Observation, Quantity, Report};
use crate::error::{Error, Result};
use crate::oracle::{Trajectory, VelocityFunction};
use crate::scenario::Scenario;
use crate::state::State;
use crate::vector::sealed::Arithmetic;
use crate::vector::{Vector, difference, length};

/// The default tolerance is this share of the path's size, and at least the floor.
const DEFAULT_SHARE: f64 = 0.01;
const DEFAULT_FLOOR: f64 = 1e-9;
/// A step function's run is kept in memory.
const MOST_STEPS: u64 = 10_000_000;

/// Compares a step function, or a recording, with the exact motion, and returns a [`Report`].
///
/// ```
/// use truearc::{Check, Scenario};
///
/// let fall = Scenario::builder().gravity([-9.81]).duration(1.0).hz(60.0).build()?;
/// let report = Check::new(&fall).tolerance(0.01).step(|y: &mut [f64; 1], v, dt| {
///     v[0] -= 9.81 * dt;
///     y[0] += v[0] * dt;
/// })?;
/// assert_eq!(report.first_failure.unwrap().step, 8);
/// assert!((report.max_position_error - 0.08175).abs() < 1e-12);
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Check<'a> {
    reference: Reference<'a>,
    tolerance: Option<f64>,
    velocity_tolerance: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
enum Reference<'a> {
    Scenario(&'a Scenario),
    /// With a duration and a frame rate.
    Function(&'a VelocityFunction<'a>, f64, f64),
}

/// The reference at a time, and the error of its position.
type Lookup<'a> = Box<dyn FnMut(f64) -> Result<(State, f64)> + 'a>;

impl<'a> Check<'a> {
    /// A check against a scenario's exact motion.
    pub fn new(scenario: &'a Scenario) -> Self {
        Self { reference: Reference::Scenario(scenario), tolerance: None, velocity_tolerance: None }
    }

    /// A check against your own velocity function. [`Check::step`] runs for `duration` at `hz`.
    /// The quadrature's estimated error is added to the tolerance.
    pub fn against(function: &'a VelocityFunction<'a>, duration: f64, hz: f64) -> Self {
        Self {
            reference: Reference::Function(function, duration, hz),
            tolerance: None,
            velocity_tolerance: None,
        }
    }

    /// The largest distance allowed from the exact position. The default is 1% of the diagonal of
    /// the box around the exact path, from its start through the times checked, and at least 1e-9.
    pub fn tolerance(self, distance: f64) -> Self {
        Self { tolerance: Some(distance), ..self }
    }

    /// The largest difference allowed from the exact velocity. Unless this is set, a velocity
    /// fails only by not being finite.
    pub fn velocity_tolerance(self, speed: f64) -> Self {
        Self { velocity_tolerance: Some(speed), ..self }
    }

    /// Runs `step(&mut position, &mut velocity, dt)` from the start, once for each frame.
    ///
    /// # Errors
    ///
    /// If the vector type has fewer axes than the scenario, the run has more than 10 million steps,
    /// or as [`Check::observations`].
    pub fn step<A, V: Vector<A>>(
        self,
        mut step: impl FnMut(&mut V, &mut V, V::Scalar),
    ) -> std::result::Result<Report, Error> {
        let (start, clock) = match self.reference {
            Reference::Scenario(scenario) => (scenario.start(), scenario.clone()),
            Reference::Function(function, duration, hz) => (
                function.state_at(0.0)?,
                Scenario::builder().position([0.0]).duration(duration).hz(hz).build()?,
            ),
        };
        let states = run_step_function(start, &clock, &mut step)?;
        // With no step taken there is nothing to judge.
        let skipped = usize::from(states.len() == 1);
        self.observations(states.into_iter().skip(skipped))
    }

    /// Compares each observation with the exact state at its time, which may be past the duration.
    /// A value that is not finite fails the check, and so does an empty run.
    ///
    /// # Errors
    ///
    /// If a tolerance, precision or time is negative or NaN, or the reference cannot be computed.
    pub fn observations(
        self,
        observations: impl IntoIterator<Item = impl Into<Observation>>,
    ) -> std::result::Result<Report, Error> {
        let observations: Vec<Observation> = observations.into_iter().map(Into::into).collect();
        self.validate(&observations)?;
        let end = observations.iter().map(|seen| seen.time).fold(0.0, f64::max);
        let mut lookup = self.lookup(end)?;
        let start = lookup(0.0)?.0;
        let expected =
            observations.iter().map(|seen| lookup(seen.time)).collect::<Result<Vec<_>>>()?;
        let tolerance = self.tolerance.unwrap_or_else(|| {
            default_tolerance(expected.iter().map(|(state, _)| *state).chain([start]))
        });

        let mut report = Report::empty(tolerance, self.velocity_tolerance);
        for (step, (seen, (exact, reference_error))) in
            observations.iter().zip(expected).enumerate()
        {
            report.samples += usize::from(!seen.position.is_empty() || !seen.velocity.is_empty());
            for (quantity, reading, limit) in [
                (Quantity::Position, &seen.position, tolerance + reference_error),
                (Quantity::Velocity, &seen.velocity, self.velocity_tolerance.unwrap_or(f64::MAX)),
            ] {
                let Some(mut deviation) =
                    measure(step, quantity, reading, &exact, limit + reading.precision)
                else {
                    continue;
                };
                if deviation.error > deviation.allowed && report.first_failure.is_none() {
                    for time in [
                        (seen.time - seen.time_precision).max(0.0),
                        (seen.time + seen.time_precision).min(end),
                    ] {
                        let drift =
                            length(difference(quantity.of(&lookup(time)?.0), quantity.of(&exact)));
                        deviation.allowed =
                            deviation.allowed.max(limit + reading.precision + drift);
                    }
                }
                report.include(deviation);
            }
        }
        Ok(report)
    }

    fn validate(&self, observations: &[Observation]) -> Result<()> {
        let require =
            |name: &dyn std::fmt::Display, value: f64| match value >= 0.0 && value.is_finite() {
                true => Ok(()),
                false => Err(Error::invalid(format!(
                    "{name} must be a finite number, 0 or more, not {value:?}"
                ))),
            };
        require(&"the tolerance", self.tolerance.unwrap_or(0.0))?;
        require(&"the velocity tolerance", self.velocity_tolerance.unwrap_or(0.0))?;
        observations.iter().enumerate().try_for_each(|(step, seen)| {
            require(&format_args!("the time of observation {step}"), seen.time)?;
            let precisions =
                [seen.time_precision, seen.position.precision, seen.velocity.precision];
            precisions.into_iter().try_for_each(|precision| {
                require(&format_args!("a precision of observation {step}"), precision)
            })
        })
    }

    fn lookup(&self, end: f64) -> Result<Lookup<'a>> {
        Ok(match self.reference {
            Reference::Scenario(scenario) => {
                let trajectory = Trajectory::until(scenario, end)?;
                Box::new(move |time| Ok((trajectory.state_at(time)?, 0.0)))
            }
            Reference::Function(function, ..) => {
                let mut known = function.origin()?;
                Box::new(move |time| {
                    known = function.advance(&known, time)?;
                    Ok(known)
                })
            }
        })
    }
}

fn measure(
    step: usize,
    quantity: Quantity,
    reading: &Reading,
    exact: &State,
    allowed: f64,
) -> Option<Deviation> {
    let expected = quantity.of(exact);
    let offset = reading
        .offset_from(expected)
        .map(|offset| if offset.is_nan() { f64::INFINITY } else { offset });
    let given = (0..3).rev().filter_map(|axis| Some((axis, reading.values[axis]?)));
    let (axis, got) = given.max_by(|a, b| offset[a.0].abs().total_cmp(&offset[b.0].abs()))?;
    let axis_name = crate::scenario::Axis::ALL[axis];
    Some(Deviation {
        step,
        time: exact.time,
        quantity,
        axis: axis_name,
        expected: expected[axis],
        got,
        error: length(offset),
        allowed: allowed.min(f64::MAX),
    })
}

pub(super) fn default_tolerance(path: impl Iterator<Item = State>) -> f64 {
    let (mut least, mut most) = ([f64::INFINITY; 3], [f64::NEG_INFINITY; 3]);
    for state in path {
        least = std::array::from_fn(|axis| least[axis].min(state.position[axis]));
        most = std::array::from_fn(|axis| most[axis].max(state.position[axis]));
    }
    (length(difference(most, least)) * DEFAULT_SHARE).max(DEFAULT_FLOOR)
}

/// The states of a user's step function at `clock`'s sample times.
pub(super) fn run_step_function<A, V: Vector<A>>(
    start: State,
    clock: &Scenario,
    step: &mut impl FnMut(&mut V, &mut V, V::Scalar),
) -> Result<Vec<State>> {
    let (count, hz) = (clock.sample_count(), clock.hz());
    if V::DIMENSIONS < start.dimensions {
        let message = format!(
            "the step function's vectors are {}D, but the scenario is {}D",
            V::DIMENSIONS,
            start.dimensions
        );
        return Err(Error::invalid(message));
    }
    if count > MOST_STEPS {
        return Err(Error::invalid(format!("{count} steps are past the limit of {MOST_STEPS}")));
    }
    let (mut position, mut velocity) = (V::narrow(start.position), V::narrow(start.velocity));
    let states = (0..count).map(|index| {
        if index > 0 {
            step(&mut position, &mut velocity, V::Scalar::nearest(1.0 / hz));
        }
        State {
            time: index as f64 / hz,
            position: position.widen(),
            velocity: velocity.widen(),
            spin: None,
            dimensions: V::DIMENSIONS,
        }
    });
    Ok(states.collect())
}
