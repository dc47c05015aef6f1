//! A step function at several frame rates: how fast it converges, and how far its runs part.

use std::fmt;

use serde::Serialize;
use truearc_message::error::{Error, Result};
use truearc_message::text::{serialize_number, significant};
use truearc_model::state::State;
use truearc_model::vector::sealed::Arithmetic;
use truearc_model::vector::{Vector, difference, length};

use crate::check::Check;
use crate::judge::Verdict;
use crate::measure::{observed_order, rounding_floor};

/// How far an observed order may be from the one asserted.
const ORDER_TOLERANCE: f64 = 0.25;

/// A step function's error at the check's frame rate, and at twice and four times that.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Convergence {
    /// From the lowest rate to the highest.
    pub levels: Vec<ConvergenceLevel>,
    /// What is wrong with the run at the highest rate, apart from its distance from the exact path:
    /// its velocity, a fault in the audit, or that it moves nothing.
    pub fault: Option<String>,
}

/// One frame rate of a [`Convergence`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ConvergenceLevel {
    /// The frame rate.
    pub hz: f64,
    /// The largest distance from the exact position.
    #[serde(serialize_with = "serialize_number")]
    pub max_position_error: f64,
    /// Whether that is no more than rounding.
    pub is_rounding: bool,
    /// The signed order p in error ∝ step^p, from the previous rate to this one.
    pub order: Option<f64>,
}

/// Where runs at half, once, twice and four times the check's frame rate are furthest apart.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RateSpread {
    /// The distance between the two runs; infinite if a value is not finite.
    #[serde(serialize_with = "serialize_number")]
    pub distance: f64,
    /// Their frame rates.
    pub hz: [f64; 2],
    /// Their states at that time.
    pub states: [State; 2],
    /// Whether the body stays where it starts at every rate, so that the runs show nothing.
    pub is_frozen: bool,
}

impl Convergence {
    /// The order between the two highest rates that show one.
    pub fn order(&self) -> Option<f64> {
        self.levels.iter().rev().find_map(|level| level.order)
    }

    /// Whether every order seen is within 0.25 of `order`, no error is only rounding, and there is
    /// no fault.
    pub fn has_order(&self, order: f64) -> bool {
        let is_near = |seen: f64| (seen - order).abs() <= ORDER_TOLERANCE;
        self.fault.is_none()
            && self.levels.iter().all(|level| !level.is_rounding)
            && self.levels[1..].iter().all(|level| level.order.is_some_and(is_near))
    }

    /// What an assertion of this order says, if it fails.
    #[doc(hidden)]
    pub fn failure(&self, order: f64) -> Option<String> {
        (!self.has_order(order)).then(|| {
            format!(
                "the step function does not converge to the exact motion at order {order}\n{self}"
            )
        })
    }
}

impl fmt::Display for Convergence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |level: &ConvergenceLevel| {
            let remark = match level.order {
                _ if level.is_rounding => ", which is only rounding (for an exact step, use `assert_follows`; else lower `hz`)".to_owned(),
                Some(order) => format!(", order {order:.2}"),
                None => String::new(),
            };
            format!(
                "  {} Hz: largest error {}{remark}",
                level.hz,
                significant(level.max_position_error, 4)
            )
        };
        let fault = self.fault.iter().map(|fault| format!("  {fault}"));
        formatter
            .write_str(&self.levels.iter().map(line).chain(fault).collect::<Vec<_>>().join("\n"))
    }
}

impl fmt::Display for RateSpread {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = significant(self.states[0].time, 6);
        match self.distance.is_finite() {
            true => write!(
                formatter,
                "at t = {time} s, runs are {} apart",
                significant(self.distance, 4)
            )?,
            false => write!(formatter, "at t = {time} s, a value is not finite")?,
        }
        for (hz, state) in self.hz.iter().zip(&self.states) {
            let position: Vec<String> =
                state.position().iter().map(|&x| significant(x, 6)).collect();
            write!(formatter, "\n  {hz} Hz: ({})", position.join(", "))?;
        }
        Ok(())
    }
}

impl Check<'_> {
    /// The order of convergence of an engine. `engine` is called once for each frame rate, with that
    /// rate, and returns a fresh step function, so an engine may keep state of its own.
    ///
    /// ```
    /// let fall = truearc::Scenario::builder().gravity([-9.81]).duration(1.0).build()?;
    /// let convergence = truearc::Check::new(&fall).convergence(|_hz| {
    ///     let mut clock = 0.0;
    ///     move |y: &mut [f64; 1], v: &mut [f64; 1], dt: f64| {
    ///         clock += dt;
    ///         v[0] = -9.81 * clock;
    ///         y[0] += v[0] * dt;
    ///     }
    /// })?;
    /// assert!((convergence.order().unwrap() - 1.0).abs() < 1e-6);
    /// # Ok::<(), truearc::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Check::step`], and if a run has no step.
    pub fn convergence<A, V: Vector<A>, S: FnMut(&mut V, &mut V, V::Scalar)>(
        self,
        mut engine: impl FnMut(f64) -> S,
    ) -> std::result::Result<Convergence, Error> {
        let (mut levels, mut fault): (Vec<ConvergenceLevel>, _) = (Vec::new(), None);
        for hz in [1.0, 2.0, 4.0].map(|multiple| self.hz() * multiple) {
            let states = self.run_some(hz, engine(hz))?;
            // Typical rounding, not the worst: an order that shows through it is still evidence.
            let floor = rounding_floor(&states, V::Scalar::EPSILON) / (states.len() as f64).sqrt();
            let report = self.tolerance(f64::MAX).observations(states)?;
            let error = report.max_position_error;
            fault = (report.verdict == Verdict::Fail)
                .then(|| format!("at {hz} Hz, {}", report.finding()));
            let before = levels.last().filter(|before| !before.is_rounding && error > floor);
            let order = before.and_then(|before| {
                observed_order((before.hz, before.max_position_error), (hz, error))
            });
            levels.push(ConvergenceLevel {
                hz,
                max_position_error: error,
                is_rounding: error <= floor,
                order,
            });
        }
        Ok(Convergence { levels, fault })
    }

    /// How far an engine's runs at different frame rates part from one another. Only the start,
    /// duration and rate are used. `engine` is as for [`Check::convergence`].
    ///
    /// # Errors
    ///
    /// As [`Check::convergence`].
    pub fn rate_spread<A, V: Vector<A>, S: FnMut(&mut V, &mut V, V::Scalar)>(
        self,
        mut engine: impl FnMut(f64) -> S,
    ) -> std::result::Result<RateSpread, Error> {
        let (mut runs, mut is_frozen): (Vec<(f64, Vec<State>)>, _) = (Vec::new(), true);
        for halves in [1, 2, 4, 8] {
            let hz = self.hz() * halves as f64 / 2.0;
            let states = self.run_some(hz, engine(hz))?;
            if let Some(&bad) = states.iter().find(|state| !state.is_finite()) {
                let (distance, hz, states) = (f64::INFINITY, [hz; 2], [bad; 2]);
                return Ok(RateSpread { distance, hz, states, is_frozen: false });
            }
            is_frozen &= states.iter().all(|state| state.position == states[0].position);
            runs.push((hz, states.into_iter().step_by(halves).collect()));
        }
        let start = runs[0].1[0];
        let mut widest =
            RateSpread { distance: 0.0, hz: [runs[0].0, runs[1].0], states: [start; 2], is_frozen };
        for (index, (slow_hz, slow)) in runs.iter().enumerate() {
            for (fast_hz, fast) in &runs[index + 1..] {
                for (&a, &b) in slow.iter().zip(fast) {
                    let distance = length(difference(a.position, b.position));
                    if distance > widest.distance {
                        widest = RateSpread {
                            distance,
                            hz: [*slow_hz, *fast_hz],
                            states: [a, b],
                            is_frozen,
                        };
                    }
                }
            }
        }
        Ok(widest)
    }

    /// What `failure` finds in runs that all use one step function, unless that keeps state. It is run
    /// before and after them, and must do the same both times. `remedy` names the way to make one afresh.
    #[doc(hidden)]
    pub fn sharing<A, V: Vector<A>, S: FnMut(&mut V, &mut V, V::Scalar)>(
        &self,
        shared: impl Fn(f64) -> S,
        remedy: &str,
        failure: impl FnOnce() -> Result<Option<String>>,
    ) -> Result<Option<String>> {
        let run = || self.run_some(self.hz(), shared(self.hz()));
        let (before, failure, after) = (run()?, failure()?, run()?);
        let is_same = |(a, b): (f64, f64)| a == b || a.is_nan() && b.is_nan();
        let differs = |(a, b): (&State, &State)| !a.values().zip(b.values()).all(is_same);
        let Some(step) = before.iter().zip(&after).position(differs) else { return Ok(failure) };
        let reason = format!(
            "the step function keeps state from one run to the next (a clock, a cached value, a world): \
             two runs at {} Hz differ at step {step}; make it afresh for each rate with `{remedy}`",
            self.hz()
        );
        Ok(Some(Verdict::Inconclusive.headline(&reason)))
    }

    fn run_some<A, V: Vector<A>>(
        &self,
        hz: f64,
        mut step: impl FnMut(&mut V, &mut V, V::Scalar),
    ) -> Result<Vec<State>> {
        match self.run(Some(hz), &mut step)? {
            states if states.len() > 1 => Ok(states),
            _ => {
                Err(Error::invalid(format!("the run at {hz} Hz is empty, so nothing was checked")))
            }
        }
    }
}
