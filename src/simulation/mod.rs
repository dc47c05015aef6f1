//! Running a rule on a scenario, frame by frame, as a game would.

mod collision;
mod exact_step;
mod forces;
mod frames;
mod step;

use crate::error::{Error, Result};
use crate::rule::{Float, Rule};
use crate::scenario::{Scenario, require_positive, sample_count};
use crate::state::State;
pub use collision::Collision;
pub use exact_step::exact_step;
use forces::Forces;
use frames::Clock;
pub use frames::Frames;
use step::Stepper;

const MOST_SUBSTEPS: u32 = 1000;
/// Frames times substeps.
const MOST_STEPS: f64 = 1e9;

/// A [`Rule`] and the settings to run it with.
///
/// ```
/// use truearc::{Scenario, Simulation};
///
/// let fall = Scenario::builder().gravity([-9.81]).duration(1.0).hz(60.0).build()?;
/// let last = Simulation::new("semi-implicit".parse()?).run(&fall)?.last().unwrap()?;
/// assert!((last.position()[0] + 4.98675).abs() < 1e-12); // The truth is -4.905.
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Simulation {
    rule: Rule,
    hz: Option<f64>,
    float: Float,
    substeps: u32,
    damping: Option<f64>,
    collision: Collision,
    frames: Frames,
}

impl Simulation {
    /// The rule with its engine's own float type and substeps, at the scenario's `hz`.
    pub fn new(rule: Rule) -> Self {
        Self {
            rule,
            hz: rule.fixed_hz(),
            float: rule.float(),
            substeps: rule.scheme().substeps(),
            damping: None,
            collision: Collision::default(),
            frames: Frames::default(),
        }
    }

    /// The frame rate. A per-step damping number stays tuned to the scenario's own rate.
    pub fn hz(self, hz: f64) -> Self {
        Self { hz: Some(hz), ..self }
    }

    /// The type to compute in.
    pub fn float(self, float: Float) -> Self {
        Self { float, ..self }
    }

    /// Substeps in each frame, from 1 to 1,000.
    pub fn substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    /// The rule's own damping number, in place of the scenario's drag.
    pub fn damping(self, damping: f64) -> Self {
        Self { damping: Some(damping), ..self }
    }

    /// How walls are handled.
    pub fn collision(self, collision: Collision) -> Self {
        Self { collision, ..self }
    }

    /// How evenly the frames are spaced.
    pub fn frames(self, frames: Frames) -> Self {
        Self { frames, ..self }
    }

    /// The rule that is run.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The state at time 0 and after each frame, up to the scenario's duration.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) if the rule cannot express the scenario, and
    /// [`Invalid`](crate::ErrorKind::Invalid) for a setting out of range or more than 10⁹ steps.
    pub fn run(&self, scenario: &Scenario) -> std::result::Result<Steps, Error> {
        let hz = self.rate_for(scenario);
        self.validate(scenario, hz)?;
        let forces = Forces::new(scenario, self.rule, self.damping)?;
        let stepper = match self.float {
            Float::F32 => AnyStepper::Single(Stepper::new(scenario, self, forces)),
            Float::F64 => AnyStepper::Double(Stepper::new(scenario, self, forces)),
        };
        let clock = Clock::new(self.frames, hz, sample_count(scenario.duration(), hz) - 1);
        Ok(Steps {
            stepper,
            clock,
            scenario: scenario.clone(),
            rule: self.rule,
            time: None,
            next_input: 0.0,
        })
    }

    pub(crate) fn rate_for(&self, scenario: &Scenario) -> f64 {
        self.hz.unwrap_or(scenario.hz())
    }

    pub(crate) fn forces_on(&self, scenario: &Scenario) -> Result<Forces> {
        Forces::new(scenario, self.rule, self.damping)
    }

    pub(crate) fn substep_count(&self) -> u32 {
        self.substeps
    }

    fn validate(&self, scenario: &Scenario, hz: f64) -> Result<()> {
        let (rule, substeps) = (self.rule, self.substeps);
        require_positive("hz", hz)?;
        if !(1..=MOST_SUBSTEPS).contains(&substeps) {
            return Err(Error::invalid(format!(
                "substeps must be from 1 to {MOST_SUBSTEPS}, not {substeps}"
            )));
        }
        let steps = scenario.duration() * hz * f64::from(substeps);
        if steps > MOST_STEPS {
            return Err(Error::invalid(format!(
                "{steps:.3e} steps are past the limit of {MOST_STEPS:e}"
            )));
        }
        match rule.fixed_hz() {
            Some(fixed) if hz != fixed || substeps != 1 || self.frames != Frames::Even => {
                Err(Error::unsupported(format!(
                    "`{rule}` runs only at an even {fixed} Hz, without substeps"
                )))
            }
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Debug)]
enum AnyStepper {
    Single(Stepper<f32>),
    Double(Stepper<f64>),
}

/// The states of a [`Simulation`], one a frame. If the rule overflows, the last item is an
/// [`Accuracy`](crate::ErrorKind::Accuracy) error.
#[derive(Clone, Debug)]
pub struct Steps {
    stepper: AnyStepper,
    clock: Clock,
    scenario: Scenario,
    rule: Rule,
    /// The time of the last state given out.
    time: Option<f64>,
    next_input: f64,
}

impl Iterator for Steps {
    type Item = std::result::Result<State, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let (step, now) = match self.time {
            None => (None, 0.0),
            Some(before) => {
                self.clock.next().map(|frame| (Some((before, frame.step)), frame.end))?
            }
        };
        // A game sees a button at the first frame that starts on or after the press.
        let controls = (now >= self.next_input).then(|| {
            self.next_input = self.scenario.next_input_after(now).unwrap_or(f64::INFINITY);
            self.scenario.controls(self.time.unwrap_or(f64::NEG_INFINITY), now)
        });
        let (position, velocity) = match &mut self.stepper {
            AnyStepper::Single(stepper) => stepper.frame(step, controls.as_ref()),
            AnyStepper::Double(stepper) => stepper.frame(step, controls.as_ref()),
        };
        self.time = Some(now);
        let state = self.scenario.state(now, position, velocity);
        if !state.is_finite() {
            self.clock.stop();
            let message = format!("`{}` blows up: its numbers overflow at t = {now:?}", self.rule);
            return Some(Err(Error::accuracy(message)));
        }
        Some(Ok(state))
    }
}
