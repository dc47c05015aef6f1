//! Measuring a run against the exact motion.

mod bounces;
mod observation;
mod reference;
mod report;
mod tolerance;

use crate::error::{Error, Result};
use crate::format::Golden;
use crate::oracle::VelocityFunction;
use crate::scenario::{Axis, Scenario};
use crate::simulation::Simulation;
use crate::state::State;
use crate::vector::sealed::Arithmetic;
use crate::vector::{Vector, length};
pub use observation::Observation;
use observation::Observed;
use reference::{Reference, Yardstick};
pub use report::{Deviation, Quantity, Report};
pub(super) use tolerance::{default_tolerance, narrowest_extent};

/// A run is kept in memory.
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
    source: Yardstick<'a>,
    simulation: Option<Simulation>,
    tolerance: Option<f64>,
    velocity_tolerance: Option<f64>,
    apex_tolerance: Option<f64>,
    impact_time_tolerance: Option<f64>,
}

impl<'a> Check<'a> {
    /// A check against a scenario's exact motion.
    pub fn new(scenario: &'a Scenario) -> Self {
        Self::of(Yardstick::Scenario(scenario))
    }

    /// A check against the samples stored in a golden file. Only a time that it has no sample for
    /// is computed afresh.
    pub fn golden(golden: &'a Golden) -> Self {
        Self::of(Yardstick::Golden(golden))
    }

    /// A check against your own velocity function. [`Check::step`] runs for `duration` at `hz`.
    /// The quadrature's estimated error is added to the tolerance.
    pub fn against(function: &'a VelocityFunction<'a>, duration: f64, hz: f64) -> Self {
        Self::of(Yardstick::Function { function, duration, hz })
    }

    fn of(source: Yardstick<'a>) -> Self {
        Self {
            source,
            simulation: None,
            tolerance: None,
            velocity_tolerance: None,
            apex_tolerance: None,
            impact_time_tolerance: None,
        }
    }

    /// Measures against a rule's own steps on the scenario, and not the exact motion: a regression
    /// test of an ordinary loop. Between two frames the rule moves in a straight line.
    ///
    /// ```
    /// use truearc::{Check, Scenario, Simulation};
    ///
    /// let fall = Scenario::builder().gravity([-9.81]).duration(1.0).build()?;
    /// let check = Check::new(&fall).simulation(Simulation::new("semi-implicit".parse()?));
    /// let step = |y: &mut [f64; 1], v: &mut [f64; 1], dt: f64| {
    ///     v[0] -= 9.81 * dt;
    ///     y[0] += v[0] * dt;
    /// };
    /// check.tolerance(1e-12).step(step)?.assert_passed();
    /// # Ok::<(), truearc::Error>(())
    /// ```
    pub fn simulation(self, simulation: Simulation) -> Self {
        Self { simulation: Some(simulation), ..self }
    }

    /// The largest distance allowed from the exact position.
    ///
    /// The default is 1% of the diagonal of the box around the exact path, from its start through
    /// the times checked, and at least 1e-9. So that a long run cannot hide a lost jump, the default
    /// also holds each direction to 5% of the path's extent in that direction, plus what a correct
    /// first-order loop at that frame rate would be off by.
    pub fn tolerance(self, distance: f64) -> Self {
        Self { tolerance: Some(distance), ..self }
    }

    /// The largest error allowed in the height of each apex. With this or
    /// [`Check::impact_time_tolerance`], the position is judged only if a tolerance is set for it.
    pub fn apex_tolerance(self, distance: f64) -> Self {
        Self { apex_tolerance: Some(distance), ..self }
    }

    /// The largest error allowed in the time of each bounce. Bounces too small for the run's frame
    /// rate to show, or lower than the apex tolerance, are not judged.
    pub fn impact_time_tolerance(self, seconds: f64) -> Self {
        Self { impact_time_tolerance: Some(seconds), ..self }
    }

    /// The largest difference allowed from the exact velocity. Unless this is set, a velocity
    /// fails only by not being finite. A sample that straddles an impact or a button press may have
    /// the velocity of either side.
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
        let states = self.run(None, &mut step)?;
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
        let mut reference = Reference::new(self.source, self.simulation, end)?;
        let start = reference.at(0.0)?.0;
        let expected: Vec<(State, f64)> =
            observations.iter().map(|seen| reference.beside(seen)).collect::<Result<_>>()?;
        let path = expected.iter().map(|(state, _)| *state).chain([start]);
        let tolerance = self.tolerance.unwrap_or_else(|| default_tolerance(path.clone()));
        let judges_position = self.tolerance.is_some() || !self.judges_bounces();

        let mut report = Report::empty(&self, tolerance, judges_position);
        for (step, (exact, reference_error)) in expected.iter().enumerate() {
            let seen = &observations[step];
            report.samples += usize::from(!seen.position.is_empty() || !seen.velocity.is_empty());
            let limit = if judges_position { tolerance + reference_error } else { f64::MAX };
            let position = measure(step, Quantity::Position, &seen.position, exact, limit);
            // A velocity that straddles a jump is measured from the nearest that it may have.
            let nearest = reference.nearest_across_jumps(&observations, &expected, step)?;
            let limit = self.velocity_tolerance.unwrap_or(f64::MAX);
            let velocity = measure(step, Quantity::Velocity, &seen.velocity, &nearest, limit);
            for mut deviation in [position, velocity].into_iter().flatten() {
                if deviation.error > deviation.allowed && report.first_failure.is_none() {
                    deviation.allowed += reference.blur(seen, exact, deviation.quantity)?;
                }
                report.include(deviation);
            }
            if let Some(error) = reference.energy_error(seen, &nearest) {
                report.max_energy_error = Some(report.max_energy_error.unwrap_or(0.0).max(error));
            }
        }
        if self.judges_bounces() {
            self.judge_bounces(&observations, end, &mut report)?;
        } else if self.tolerance.is_none() && report.first_failure.is_none() {
            tolerance::judge_each_direction(&observations, path, &mut reference, &mut report)?;
        }
        Ok(report)
    }

    /// The states of a step function, at `hz` or else the check's own rate.
    pub(crate) fn run<A, V: Vector<A>>(
        &self,
        hz: Option<f64>,
        step: &mut impl FnMut(&mut V, &mut V, V::Scalar),
    ) -> Result<Vec<State>> {
        let (start, duration) = self.source.start_and_duration()?;
        let hz = hz.unwrap_or(self.hz());
        let clock = Scenario::builder().position([0.0]).duration(duration).hz(hz).build()?;
        let count = clock.sample_count();
        if V::DIMENSIONS < start.dimensions {
            return Err(Error::invalid(format!(
                "the step function's vectors are {}D, but the scenario is {}D",
                V::DIMENSIONS,
                start.dimensions
            )));
        }
        if count > MOST_STEPS {
            return Err(Error::invalid(format!(
                "{count} steps are past the limit of {MOST_STEPS}"
            )));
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

    #[cfg(feature = "study")]
    pub(crate) fn scenario(&self) -> Option<&'a Scenario> {
        self.source.scenario()
    }

    /// The rule to check against, if its frame rate was left open.
    #[cfg(feature = "study")]
    pub(crate) fn unpaced_simulation(&self) -> Option<Simulation> {
        self.simulation.filter(|simulation| simulation.hz.is_none())
    }

    /// The rate at which a step function runs.
    pub(crate) fn hz(&self) -> f64 {
        let of_rule = self.simulation.zip(self.source.scenario());
        of_rule.map_or(self.source.hz(), |(simulation, scenario)| simulation.rate_for(scenario))
    }

    fn judges_bounces(&self) -> bool {
        self.apex_tolerance.is_some() || self.impact_time_tolerance.is_some()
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
        require(&"the apex tolerance", self.apex_tolerance.unwrap_or(0.0))?;
        require(&"the impact time tolerance", self.impact_time_tolerance.unwrap_or(0.0))?;
        observations.iter().enumerate().try_for_each(|(step, seen)| {
            require(&format_args!("the time of observation {step}"), seen.time)?;
            let precisions =
                [seen.time_precision, seen.position.precision, seen.velocity.precision];
            precisions.into_iter().try_for_each(|precision| {
                require(&format_args!("a precision of observation {step}"), precision)
            })
        })
    }
}

fn measure(
    step: usize,
    quantity: Quantity,
    reading: &Observed,
    exact: &State,
    limit: f64,
) -> Option<Deviation> {
    let expected = quantity.of(exact);
    let offset = reading
        .offset_from(expected)
        .map(|offset| if offset.is_nan() { f64::INFINITY } else { offset });
    let given = (0..3).rev().filter_map(|axis| Some((axis, reading.values[axis]?)));
    let (axis, got) = given.max_by(|a, b| offset[a.0].abs().total_cmp(&offset[b.0].abs()))?;
    Some(Deviation {
        step,
        time: exact.time,
        quantity,
        axis: Axis::ALL[axis],
        expected: expected[axis],
        got,
        error: length(offset),
        allowed: (limit + reading.precision).min(f64::MAX),
    })
}
