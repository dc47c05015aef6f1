//! A rule swept over frame rates, against the exact motion.

mod exact_frames;
mod feel;
mod passing;
mod sketch;
mod stability;
#[cfg(feature = "cli")]
mod survey;

use std::sync::Arc;

use serde::Serialize;

use super::audit::{Audit, Auditor, Sample};
use super::check::{default_tolerance, narrowest_extent};
use super::measure::{observed_order, rounding_floor};
use crate::error::{Error, Result};
use crate::oracle::Trajectory;
use crate::rule::Float;
use crate::scenario::{Scenario, require_positive, sample_count};
use crate::simulation::{Frames, Mistakes, Simulation, Steps};
use crate::state::State;
use crate::text::serialize_number;
use crate::vector::{difference, length};
use exact_frames::{ExactFrame, ExactFrames};
pub use feel::Feel;
use feel::Landmarks;
use sketch::Sketch;
pub use stability::Stability;
#[cfg(feature = "cli")]
pub(crate) use survey::{Remedy, Survey};

/// Frames in one run.
const MOST_FRAMES: f64 = 1e6;

/// Sweeps rules over frame rates on one scenario. It can be shared between threads.
///
/// ```
/// use truearc::{Comparison, Drag, Scenario, Simulation};
///
/// let throw = Scenario::builder().velocity([12.0, 8.0]).gravity([0.0, -9.81]);
/// let throw = throw.drag(Drag::linear().rate(0.2)).duration(4.0).build()?;
/// let sweep = Comparison::new(&throw)?.tolerance(0.1).sweep(Simulation::new("jolt".parse()?))?;
/// assert!((sweep.runs[1].order.unwrap() - 1.0).abs() < 0.01);
/// assert_eq!(sweep.lowest_hz, Some(100.0));
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Comparison {
    exact: Trajectory,
    exact_frames: Arc<ExactFrames>,
    sketch: Arc<Sketch>,
    auditor: Option<Auditor>,
    feel: Feel,
    landmarks: Landmarks,
    rates: Vec<f64>,
    tolerance: f64,
    seed: u64,
}

/// One rule over all the frame rates.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sweep {
    /// One for each frame rate, in the order given.
    pub runs: Vec<Run>,
    /// For each thing that a player feels, the largest value over the rates less the smallest.
    pub spread: Feel,
    /// The frame rates below which the rule misbehaves.
    pub stability: Stability,
    /// The tolerance that `lowest_hz` meets.
    pub tolerance: f64,
    /// The whole frame rate from which the position keeps within the tolerance, if there is one up
    /// to 20,000 Hz. It is found by coming down from a rate that passes with room to spare.
    pub lowest_hz: Option<f64>,
}

/// One rule at one frame rate. An error is infinite if the rule overflowed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Run {
    /// The frame rate.
    pub hz: f64,
    /// The largest distance from the exact position.
    #[serde(serialize_with = "serialize_number")]
    pub max_position_error: f64,
    /// The largest difference from the exact velocity.
    #[serde(serialize_with = "serialize_number")]
    pub max_velocity_error: f64,
    /// The signed order of convergence from the previous rate. `None` for the first rate, and
    /// where only rounding is left.
    pub order: Option<f64>,
    /// What a player feels.
    pub feel: Feel,
    /// The largest position error under uneven frames.
    pub uneven: Uneven,
    /// Its bounces against the exact ones, if there is a wall or an obstacle.
    pub audit: Option<Audit>,
    /// With obstacles: the frames in which the body's path met something and it did not bounce.
    pub missed_bounces: Option<usize>,
    /// With obstacles: the bounces whose normal was more than 15° from that of the first touch, or
    /// that were off nothing.
    pub wrong_way_bounces: Option<usize>,
    /// Whether the engine's speed clamp acted.
    pub speed_clamped: bool,
}

/// The largest position error under each kind of uneven [`Frames`]; `None` if the rule cannot take it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Uneven {
    /// Under [`Frames::Jitter`].
    #[serde(serialize_with = "serialize_number")]
    pub jitter: Option<f64>,
    /// Under [`Frames::Hitch`].
    #[serde(serialize_with = "serialize_number")]
    pub hitch: Option<f64>,
    /// Under [`Frames::WholeMilliseconds`].
    #[serde(serialize_with = "serialize_number")]
    pub whole_milliseconds: Option<f64>,
}

struct RunErrors {
    states: Vec<State>,
    position_error: f64,
    velocity_error: f64,
    mistakes: Option<Mistakes>,
    speed_clamped: bool,
}

impl Comparison {
    /// At 30, 60, 120 and 240 Hz, with a tolerance of 1% of the diagonal of the box around the
    /// exact path, or a quarter of its narrowest side if that is less.
    ///
    /// # Errors
    ///
    /// As [`Scenario::trajectory`].
    pub fn new(scenario: &Scenario) -> std::result::Result<Self, Error> {
        const OUTLINE: u32 = 2048;
        let exact = scenario.trajectory()?;
        let times = (0..=OUTLINE)
            .map(|index| scenario.duration() * (f64::from(index) / f64::from(OUTLINE)));
        let outline = times.map(|time| exact.state_at(time)).collect::<Result<Vec<State>>>()?;
        let events = exact.timed_events()?;
        let (feel, landmarks) = Feel::exact(&exact, &outline, &events)?;
        Ok(Self {
            sketch: Arc::new(Sketch::new(&exact, &outline, &events)?),
            exact,
            exact_frames: Arc::default(),
            auditor: Auditor::new(scenario, scenario.duration())?,
            feel,
            landmarks,
            rates: vec![30.0, 60.0, 120.0, 240.0],
            tolerance: narrowest_extent(scenario, outline.iter().copied())
                .map_or(f64::INFINITY, |extent| extent / 4.0)
                .min(default_tolerance(outline.into_iter())),
            seed: 1,
        })
    }

    /// The frame rates. A rule with a fixed rate runs at that alone.
    pub fn hz(self, rates: impl IntoIterator<Item = f64>) -> Self {
        Self { rates: rates.into_iter().collect(), ..self }
    }

    /// The position tolerance for [`Sweep::lowest_hz`].
    pub fn tolerance(self, distance: f64) -> Self {
        Self { tolerance: distance, ..self }
    }

    /// The seed of the jittered frames; 1 unless set.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// What a player would feel under the exact motion.
    pub fn exact_feel(&self) -> Feel {
        self.feel
    }

    /// Runs the simulation at each frame rate, in place of its own.
    ///
    /// # Errors
    ///
    /// As [`Simulation::run`], and for a run with no frame or with more than a million.
    pub fn sweep(&self, simulation: Simulation) -> std::result::Result<Sweep, Error> {
        require_positive("tolerance", self.tolerance)?;
        let fixed = simulation.rule().fixed_hz();
        let rates = fixed.map_or_else(|| self.rates.clone(), |hz| vec![hz]);
        rates.iter().try_for_each(|&hz| self.validate(simulation, hz))?;
        let (mut runs, mut before) = (Vec::new(), None);
        for hz in rates {
            let at_rate = simulation.hz(hz);
            let measured = self.measure(at_rate)?;
            let point =
                self.is_truncation(at_rate, &measured)?.then_some((hz, measured.position_error));
            let under = |frames: Frames| self.position_error(at_rate.frames(frames)).ok();
            runs.push(Run {
                hz,
                max_position_error: measured.position_error,
                max_velocity_error: measured.velocity_error,
                order: before.zip(point).and_then(|(before, point)| observed_order(before, point)),
                feel: Feel::simulated(
                    self.scenario(),
                    at_rate,
                    &measured.states,
                    &self.feel,
                    &self.landmarks,
                ),
                uneven: Uneven {
                    jitter: under(Frames::Jitter(self.seed)),
                    hitch: under(Frames::Hitch),
                    whole_milliseconds: under(Frames::WholeMilliseconds),
                },
                audit: self.audit(&measured.states)?,
                missed_bounces: measured.mistakes.map(|mistakes| mistakes.missed),
                wrong_way_bounces: measured.mistakes.map(|mistakes| mistakes.wrong_way),
                speed_clamped: measured.speed_clamped,
            });
            before = point;
        }
        Ok(Sweep {
            spread: Feel::spread(runs.iter().map(|run| run.feel)),
            stability: Stability::of(self.scenario(), &simulation)?,
            tolerance: self.tolerance,
            lowest_hz: match fixed {
                Some(hz) => self.passing_error(simulation, hz).map(|_| hz),
                None => self.lowest_hz(simulation, &runs),
            },
            runs,
        })
    }

    fn scenario(&self) -> &Scenario {
        self.exact.scenario()
    }

    fn validate(&self, simulation: Simulation, hz: f64) -> Result<()> {
        simulation.hz(hz).run(self.scenario())?;
        match sample_count(self.scenario().duration(), hz) as f64 - 1.0 {
            1.0..=MOST_FRAMES => Ok(()),
            frames => Err(Error::invalid(format!(
                "at {hz} Hz the scenario has {frames} frames; a comparison needs from 1 to {MOST_FRAMES}"
            ))),
        }
    }

    fn audit(&self, states: &[State]) -> Result<Option<Audit>> {
        let samples = || states.iter().map(Sample::from).collect::<Vec<_>>();
        self.auditor.as_ref().map(|auditor| auditor.audit(&samples(), 0.0)).transpose()
    }

    fn measure(&self, simulation: Simulation) -> Result<RunErrors> {
        let mut steps = simulation.run(self.scenario())?;
        steps.stepper.room.mistakes =
            (!self.scenario().obstacles().is_empty()).then(Mistakes::default);
        let mut states = Vec::new();
        let [position_error, velocity_error] =
            self.follow(simulation, &mut steps, |state, exact| {
                states.push(*state);
                length(difference(state.velocity, exact.velocity))
            })?;
        let (mistakes, speed_clamped) =
            (steps.stepper.room.mistakes, steps.stepper.body.was_clamped);
        Ok(RunErrors { states, position_error, velocity_error, mistakes, speed_clamped })
    }

    fn position_error(&self, simulation: Simulation) -> Result<f64> {
        Ok(self.follow(simulation, &mut simulation.run(self.scenario())?, |_, _| 0.0)?[0])
    }

    /// The largest error of the position, and the largest of `other`. Both are infinite if the rule
    /// overflows.
    fn follow(
        &self,
        simulation: Simulation,
        steps: &mut Steps,
        mut other: impl FnMut(&State, &ExactFrame) -> f64,
    ) -> Result<[f64; 2]> {
        let clock = (simulation.rate_for(self.scenario()), simulation.spacing());
        let (known, mut further, mut worst) =
            (self.exact_frames.known(clock), Vec::new(), [0.0_f64; 2]);
        for (index, state) in steps.enumerate() {
            let Ok(state) = state else {
                worst = [f64::INFINITY; 2];
                break;
            };
            if index >= known.len() {
                let State { position, velocity, .. } = self.exact.state_at(state.time)?;
                further.push(ExactFrame { position, velocity });
            }
            let exact = known.get(index).unwrap_or_else(|| &further[index - known.len()]);
            let error = length(difference(state.position, exact.position));
            worst = [worst[0].max(error), worst[1].max(other(&state, exact))];
        }
        self.exact_frames.extend(clock, &known, &further);
        Ok(worst)
    }

    /// Whether the error is mostly the rule's own, and not rounding. In `f32` the same run in
    /// `f64` tells.
    fn is_truncation(&self, simulation: Simulation, measured: &RunErrors) -> Result<bool> {
        let in_f64 = simulation.float(Float::F64);
        let own_error = if in_f64 == simulation {
            measured.position_error
        } else {
            self.position_error(in_f64)?
        };
        let floor =
            rounding_floor(&measured.states, f64::EPSILON) * f64::from(simulation.substep_count());
        Ok(own_error > floor && (measured.position_error - own_error).abs() < own_error / 2.0)
    }
}
