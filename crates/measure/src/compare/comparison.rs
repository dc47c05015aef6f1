//! Runs a rule at each frame rate, and judges each run.

use std::sync::Arc;

use truearc_loop::{Frames, Mistakes, Simulation, Steps};
use truearc_message::error::{Error, Result};
use truearc_model::rule::Float;
use truearc_model::scenario::{require_positive, sample_count};
use truearc_model::state::State;
use truearc_model::vector::{difference, length};
use truearc_oracle::{Scenario, Trajectory};

use super::exact_frames::ExactFrames;
use super::feel::{Feel, Landmarks};
use super::sketch::Sketch;
use super::stability::Stability;
use super::sweep::{Run, Sweep, Uneven};
use crate::audit::Auditor;
use crate::judge::{
    Judge, Limits, Lookup, Observation, Reference, Report, Scene, Verdict, default_tolerance,
};
use crate::measure::{observed_order, rounding_floor};

/// Frames in one run.
pub(super) const MOST_FRAMES: f64 = 1e6;
/// The evenly spaced times at which the exact motion is read once, for every rule.
const OUTLINE: u32 = 2048;
/// The most of the scenario's own samples that are read to state the default tolerance as `check` does.
const MOST_SAMPLES: u64 = 100_000;
/// The steps that the search for passing rates may take: about a second's worth, and far fewer for
/// each of a survey's many rules.
const THOROUGH: f64 = 2e6;
pub(super) const BRIEF: f64 = 1e5;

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
    pub(super) exact: Trajectory,
    /// Unless the scenario is a lone body.
    pub(super) scene: Option<Arc<Scene>>,
    exact_frames: Arc<ExactFrames>,
    pub(super) sketch: Arc<Sketch>,
    auditor: Option<Auditor>,
    pub(super) feel: Feel,
    landmarks: Landmarks,
    pub(super) rates: Vec<f64>,
    /// The tolerance that was given, and the distance that it or the default allows.
    pub(super) given_tolerance: Option<f64>,
    pub(super) tolerance: f64,
    /// The steps that may be spent on trying whole rates one by one.
    pub(super) budget: f64,
    pub(super) seed: u64,
}

struct Judged {
    states: Vec<State>,
    report: Report,
    has_overflowed: bool,
    mistakes: Option<Mistakes>,
    speed_clamped: bool,
}

impl Judged {
    /// An error is infinite if the rule overflowed.
    fn error(&self, of_states: f64) -> f64 {
        if self.has_overflowed { f64::INFINITY } else { of_states }
    }

    fn position_error(&self) -> f64 {
        self.error(self.report.max_position_error)
    }

    fn verdict(&self) -> Verdict {
        if self.has_overflowed { Verdict::Fail } else { self.report.verdict }
    }

    fn reason(&self, tolerance: f64) -> Option<String> {
        let is_near = self.position_error() <= tolerance;
        (is_near && !self.report.passed()).then(|| self.report.in_one_line())
    }
}

impl Comparison {
    /// At 30, 60, 120 and 240 Hz, with the default tolerance of [`Check`](crate::Check).
    ///
    /// # Errors
    ///
    /// As [`Scenario::trajectory`].
    pub fn new(scenario: &Scenario) -> std::result::Result<Self, Error> {
        let exact = scenario.trajectory()?;
        if !scenario.is_lone_body() {
            let scene = Scene::new(exact.clone())?;
            let each = scene
                .bodies
                .iter()
                .map(|(it, path)| default_tolerance(path.iter(), Some(it.scenario())));
            let tolerance = each.fold(0.0, f64::max);
            return Ok(Self { scene: Some(Arc::new(scene)), ..Self::of(exact, tolerance) });
        }
        let times = (0..=OUTLINE)
            .map(|index| scenario.duration() * (f64::from(index) / f64::from(OUTLINE)));
        let outline = times.map(|time| exact.state_at(time)).collect::<Result<Vec<State>>>()?;
        let events = exact.timed_events()?;
        let (feel, landmarks) = Feel::exact(&exact, &outline, &events)?;
        let tolerance = match scenario.sample_count() {
            2..=MOST_SAMPLES => {
                let samples = exact.try_samples().collect::<Result<Vec<_>>>()?;
                default_tolerance(samples.iter(), Some(scenario))
            }
            _ => default_tolerance(outline.iter(), Some(scenario)),
        };
        Ok(Self {
            sketch: Arc::new(Sketch::new(&exact, &outline, &events)?),
            auditor: Auditor::new(scenario, scenario.duration())?,
            feel,
            landmarks,
            ..Self::of(exact, tolerance)
        })
    }

    fn of(exact: Trajectory, tolerance: f64) -> Self {
        Self {
            exact,
            scene: None,
            exact_frames: Arc::default(),
            sketch: Arc::default(),
            auditor: None,
            feel: Feel::default(),
            landmarks: Landmarks::default(),
            rates: vec![30.0, 60.0, 120.0, 240.0],
            given_tolerance: None,
            tolerance,
            budget: THOROUGH,
            seed: 1,
        }
    }

    /// The frame rates. A rule with a fixed rate runs at that alone.
    pub fn hz(self, rates: impl IntoIterator<Item = f64>) -> Self {
        Self { rates: rates.into_iter().collect(), ..self }
    }

    /// The distance from the exact position within which a run passes.
    pub fn tolerance(self, distance: f64) -> Self {
        Self { given_tolerance: Some(distance), tolerance: distance, ..self }
    }

    /// The seed of the jittered frames; 1 unless set.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Spends less on finding the lowest rate, which may then be higher than it need be.
    #[doc(hidden)]
    pub fn brief(self) -> Self {
        Self { budget: BRIEF, ..self }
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
        if let Some(scene) = &self.scene {
            return self.sweep_bodies(scene, simulation, &rates);
        }
        let (mut runs, mut before) = (Vec::new(), None);
        for hz in rates {
            let at_rate = simulation.hz(hz);
            let measured = self.measure(at_rate)?;
            let error = measured.position_error();
            let point = self.is_truncation(at_rate, &measured)?.then_some((hz, error));
            let under = |frames: Frames| self.position_error(at_rate.frames(frames)).ok();
            runs.push(Run {
                hz,
                verdict: measured.verdict(),
                reason: measured.reason(self.tolerance),
                max_position_error: error,
                max_velocity_error: measured
                    .error(measured.report.max_velocity_error.unwrap_or(0.0)),
                max_orientation_error: None,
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
                audit: measured.report.audit,
                missed_bounces: measured.mistakes.map(|mistakes| mistakes.missed),
                wrong_way_bounces: measured.mistakes.map(|mistakes| mistakes.wrong_way),
                speed_clamped: measured.speed_clamped,
            });
            before = point;
        }
        let passing = match fixed {
            Some(hz) => runs[0].verdict.passed().then_some(hz..=hz),
            None => self.passing_rates(simulation, &runs),
        };
        Ok(Sweep {
            spread: Feel::spread(runs.iter().map(|run| run.feel)),
            stability: Stability::of(self.scenario(), &simulation)?,
            tolerance: self.tolerance,
            lowest_hz: passing.as_ref().map(|rates| *rates.start()),
            highest_hz: passing.as_ref().map(|rates| *rates.end()),
            runs,
        })
    }

    pub(super) fn scenario(&self) -> &Scenario {
        self.exact.scenario()
    }

    fn validate(&self, simulation: Simulation, hz: f64) -> Result<()> {
        simulation.hz(hz).rows(self.scenario())?;
        let most = (MOST_FRAMES / self.scenario().bodies().len() as f64).floor();
        match sample_count(self.scenario().duration(), hz) as f64 - 1.0 {
            frames if (1.0..=most).contains(&frames) => Ok(()),
            frames => Err(Error::invalid(format!(
                "at {hz} Hz the scenario has {frames} frames; a comparison needs from 1 to {most}"
            ))),
        }
    }

    /// Judges a run as `check` would. `lookup` gives the exact motion.
    pub(super) fn judge<'a>(&'a self, states: &[State], lookup: Lookup<'a>) -> Result<Report> {
        let (scenario, end) = (self.scenario(), states.last().map_or(0.0, |last| last.time));
        let reference = Reference::of_scenario(lookup, end, scenario, self.auditor.clone());
        // The frames of another rate than the scenario's may end well before its duration.
        let limits =
            Limits { position: self.given_tolerance, is_excerpt: true, ..Limits::default() };
        let observations: Vec<Observation> = states.iter().map(|&state| state.into()).collect();
        Judge { reference, limits }.report(&observations)
    }

    fn measure(&self, simulation: Simulation) -> Result<Judged> {
        let mut steps = simulation.run(self.scenario())?;
        steps.stepper.room.mistakes =
            (!self.scenario().obstacles().is_empty()).then(Mistakes::default);
        let (states, has_overflowed) = finite_states(&mut steps);
        let exact = self.exact_beside(simulation, &states)?;
        let hz = simulation.rate_for(self.scenario());
        let lookup = |time: f64| match exact.get((time * hz).round() as usize) {
            Some(&frame) if frame.time == time => Ok(frame.into()),
            _ => Ok(self.exact.state_at(time)?.into()),
        };
        Ok(Judged {
            report: self.judge(&states, Box::new(lookup))?,
            states,
            has_overflowed,
            mistakes: steps.stepper.room.mistakes,
            speed_clamped: steps.stepper.body.was_clamped,
        })
    }

    /// It is infinite if the rule overflows.
    pub(super) fn position_error(&self, simulation: Simulation) -> Result<f64> {
        if self.scene.is_some() {
            return self.error_of_bodies(simulation);
        }
        let (states, has_overflowed) = finite_states(&mut simulation.run(self.scenario())?);
        let exact = self.exact_beside(simulation, &states)?;
        let errors = states.iter().zip(exact.iter());
        let errors = errors.map(|(own, exact)| length(difference(own.position, exact.position)));
        Ok(if has_overflowed { f64::INFINITY } else { errors.fold(0.0, f64::max) })
    }

    /// The exact state at each of a run's frames, and perhaps at later ones. Those of several
    /// bodies follow each other.
    pub(super) fn exact_beside(
        &self,
        simulation: Simulation,
        states: &[State],
    ) -> Result<Arc<[State]>> {
        let clock = (simulation.rate_for(self.scenario()), simulation.spacing());
        let known = self.exact_frames.known(clock);
        if known.len() >= states.len() {
            return Ok(known);
        }
        let exact = |(index, state): (usize, &State)| match &self.scene {
            Some(scene) => scene.bodies[index % scene.bodies.len()].0.state_at(state.time),
            None => self.exact.state_at(state.time),
        };
        let further = states.iter().enumerate().skip(known.len()).map(exact);
        let all: Arc<[State]> =
            known.iter().copied().map(Ok).chain(further).collect::<Result<_>>()?;
        self.exact_frames.keep(clock, &all);
        Ok(all)
    }

    /// Whether the error is mostly the rule's own, and not rounding. In `f32` the same run in
    /// `f64` tells.
    fn is_truncation(&self, simulation: Simulation, measured: &Judged) -> Result<bool> {
        let in_f64 = simulation.float(Float::F64);
        let own_error = if in_f64 == simulation {
            measured.position_error()
        } else {
            self.position_error(in_f64)?
        };
        let floor =
            rounding_floor(&measured.states, f64::EPSILON) * f64::from(simulation.substep_count());
        Ok(own_error > floor && (measured.position_error() - own_error).abs() < own_error / 2.0)
    }
}

/// A run's states, and whether the rule overflowed after them.
pub(super) fn finite_states(steps: &mut Steps) -> (Vec<State>, bool) {
    let mut has_overflowed = false;
    let states =
        steps.map_while(|state| state.inspect_err(|_| has_overflowed = true).ok()).collect();
    (states, has_overflowed)
}
