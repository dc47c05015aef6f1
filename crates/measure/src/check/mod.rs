//! Measuring a run against the exact motion.

mod bodies;
mod source;

use truearc_loop::Simulation;
use truearc_message::error::{Error, Result};
use truearc_model::state::State;
use truearc_model::vector::Vector;
use truearc_model::vector::sealed::Arithmetic;
use truearc_oracle::{Golden, Scenario, VelocityFunction};

use crate::judge::{Judge, Limits, Observation, Report, Scene};
pub(crate) use bodies::Standard;
use source::{MOST_STEPS, Source};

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
    source: Source<'a>,
    simulation: Option<Simulation>,
    limits: Limits,
}

impl<'a> Check<'a> {
    /// A check against a scenario's exact motion.
    pub fn new(scenario: &'a Scenario) -> Self {
        Self::of(Source::Scenario(scenario))
    }

    /// A check against the samples stored in a golden file. Only a time that it has no sample for
    /// is computed afresh.
    pub fn golden(golden: &'a Golden) -> Self {
        Self::of(Source::Golden(golden))
    }

    /// A check against your own velocity function. [`Check::step`] runs for `duration` at `hz`.
    /// The quadrature's estimated error is added to the tolerance.
    pub fn against(function: &'a VelocityFunction<'a>, duration: f64, hz: f64) -> Self {
        Self::of(Source::Function { function, duration, hz })
    }

    fn of(source: Source<'a>) -> Self {
        Self { source, simulation: None, limits: Limits::default() }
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
    /// the times checked, and at least 1e-9. So that a long run hides nothing, the default also holds
    /// each direction, and each second, to 5% of the motion in it, plus what a sound first-order loop
    /// at that frame rate is off by. A body that stands on a surface is allowed what one frame of
    /// gravity moves it.
    pub fn tolerance(mut self, distance: f64) -> Self {
        self.limits.position = Some(distance);
        self
    }

    /// The largest error allowed in the height of each apex. With this or
    /// [`Check::impact_time_tolerance`] and no [`Check::tolerance`], each bounce may put the run a
    /// little more out of phase across that surface. Its motion along the surface is still judged.
    pub fn apex_tolerance(mut self, distance: f64) -> Self {
        self.limits.apex = Some(distance);
        self
    }

    /// The largest error allowed in the time of each bounce. Bounces too small for the run's frame
    /// rate to show, or lower than the apex tolerance, are not judged.
    pub fn impact_time_tolerance(mut self, seconds: f64) -> Self {
        self.limits.impact_time = Some(seconds);
        self
    }

    /// The largest difference allowed from the exact velocity. A sample that straddles an impact or
    /// a button press may have the velocity of either side.
    ///
    /// By default a velocity must be the exact one within a step, or else the slope of the run's
    /// own positions, to 2% of the top speed on each axis.
    pub fn velocity_tolerance(mut self, speed: f64) -> Self {
        self.limits.velocity = Some(speed);
        self
    }

    /// The largest difference allowed from the exact spin, in radians a second. The default is 5% of
    /// the fastest spin, at any time within two steps.
    pub fn spin_tolerance(mut self, spin: f64) -> Self {
        self.limits.spin = Some(spin);
        self
    }

    /// The largest angle allowed from the exact orientation, in radians. The default is 1% of the
    /// angle turned through so far and one step of the fastest spin, and at most 0.5.
    pub fn orientation_tolerance(mut self, radians: f64) -> Self {
        self.limits.orientation = Some(radians);
        self
    }

    /// Says that the observations are meant to cover only a part of the motion. Without this, a run
    /// that ends before nine tenths of the duration is inconclusive.
    pub fn excerpt(mut self) -> Self {
        self.limits.is_excerpt = true;
        self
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
        self.frames(&self.run(None, &mut step)?)
    }

    /// Compares each observation with the exact state at its time, which may be past the duration.
    /// A value that is not finite fails the check, and an empty run is inconclusive.
    ///
    /// # Errors
    ///
    /// If a tolerance, precision or time is negative or NaN, or the reference cannot be computed.
    pub fn observations(
        self,
        observations: impl IntoIterator<Item = impl Into<Observation>>,
    ) -> std::result::Result<Report, Error> {
        let observations: Vec<Observation> = observations.into_iter().map(Into::into).collect();
        if self.scenario().is_some_and(|it| !it.is_lone_body()) {
            return self.bodies(&[observations]);
        }
        self.judge(last_time(&observations))?.report(&observations)
    }

    /// As [`Check::observations`], with a run for each of [`Scenario::bodies`]. All must pass. Bodies
    /// that are linked or that collide share the default tolerance of the one with the longest path.
    ///
    /// ```
    /// use truearc::{Check, Observation, Scenario};
    ///
    /// let coasting = |v| Scenario::builder().velocity([v]);
    /// let two = Scenario::builder().body("a", coasting(1.0)).body("b", coasting(2.0));
    /// let two = two.duration(1.0).hz(2.0).build()?;
    /// let run = |v: f64| [0.0, 0.5, 1.0].map(|t| Observation::at(t).position([v * t])).to_vec();
    /// let report = Check::new(&two).bodies(&[run(1.0), run(3.0)])?;
    /// assert_eq!((report.passed, report.body.as_deref()), (false, Some("b")));
    /// # Ok::<(), truearc::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Check::observations`], and unless there are as many runs as bodies.
    pub fn bodies(self, runs: &[Vec<Observation>]) -> std::result::Result<Report, Error> {
        let scenario =
            self.scenario().ok_or_else(|| Error::unsupported("bodies need a scenario"))?;
        bodies::require_run_for_each(scenario, runs.len())?;
        let (Self { simulation, limits, .. }, golden) = (self, self.source.golden());
        if scenario.system_key().is_some() {
            let exact = scenario.ending_at(last_time(runs.iter().flatten()))?.trajectory()?;
            let standard =
                Standard { scene: &Scene::new(exact)?, scenario, limits, golden, simulation };
            return Ok(Report::of_bodies(scenario, standard.reports(runs)?));
        }
        let alone = |(index, (body, run)): (usize, (&Scenario, &Vec<Observation>))| {
            let stored = golden.map(|golden| golden.of_body(index));
            let source = stored.as_ref().map_or(Source::Scenario(body), Source::Golden);
            let check = Check { source, simulation, limits: limits.for_body(body, scenario) };
            check.judge(last_time(run))?.report(run)
        };
        let each = scenario.bodies().iter().zip(runs).enumerate().map(alone);
        Ok(Report::of_bodies(scenario, each.collect::<Result<_>>()?))
    }
}

fn last_time<'a>(observations: impl IntoIterator<Item = &'a Observation>) -> f64 {
    let times = observations.into_iter().map(|seen| seen.time);
    times.filter(|time| time.is_finite()).fold(0.0, f64::max)
}

#[doc(hidden)]
impl<'a> Check<'a> {
    /// Judges a step function's states, of which the first is the start.
    pub fn frames(self, states: &[State]) -> Result<Report> {
        // With no step taken there is nothing to judge.
        self.observations(states.iter().copied().skip(usize::from(states.len() == 1)))
    }

    /// The judge of any number of runs up to the time `end`.
    pub fn judge(&self, end: f64) -> Result<Judge<'a>> {
        let reference =
            self.source.reference(self.simulation, end, self.limits.judges_bounces())?;
        Ok(Judge { reference, limits: self.limits })
    }

    /// The states of a step function, at `hz` or else the check's own rate.
    pub fn run<A, V: Vector<A>>(
        &self,
        hz: Option<f64>,
        step: &mut impl FnMut(&mut V, &mut V, V::Scalar),
    ) -> Result<Vec<State>> {
        let several = self.scenario().filter(|scenario| scenario.bodies().len() > 1);
        several.into_iter().try_for_each(|it| it.require_lone_body("a step function"))?;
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
                orientation: None,
                dimensions: V::DIMENSIONS,
            }
        });
        Ok(states.collect())
    }

    pub fn scenario(&self) -> Option<&'a Scenario> {
        self.source.scenario()
    }

    /// The rule to check against, if its frame rate was left open.
    pub fn unpaced_simulation(&self) -> Option<Simulation> {
        self.simulation.filter(|simulation| simulation.hz.is_none())
    }

    /// The rate at which a step function runs.
    pub fn hz(&self) -> f64 {
        let of_rule = self.simulation.zip(self.source.scenario());
        of_rule.map_or(self.source.hz(), |(simulation, scenario)| simulation.rate_for(scenario))
    }
}
