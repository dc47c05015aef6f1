//! Running a rule on a scenario, frame by frame, as a game would.

mod collision;
mod drag;
mod exact_step;
mod frames;
mod room;
mod step;
mod stepper;

use crate::error::{Error, Result};
use crate::rule::{Float, Formula, Rule, Scheme};
use crate::scenario::{Scenario, require_positive, sample_count};
use crate::state::State;
use crate::text::significant;
pub use collision::Collision;
pub(crate) use drag::RuleDrag;
pub use exact_step::{exact_lerp, exact_spring_step, exact_step};
use frames::FrameClock;
pub use frames::Frames;
pub(crate) use room::{Mistakes, Room};
pub(crate) use step::{Dynamics, Mover, Steering, Tether};
use stepper::Clearing;
pub(crate) use stepper::Stepper;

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
    pub(crate) hz: Option<f64>,
    float: Float,
    stores_single_velocity: bool,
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
            stores_single_velocity: rule.stores_single_velocity(),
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
        Self { float, stores_single_velocity: false, ..self }
    }

    /// Substeps in each frame, from 1 to 1,000.
    pub fn substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    /// The rule's own damping number, in place of the scenario's drag.
    pub fn damping(self, damping: f64) -> Self {
        Self { damping: Some(damping), ..self }
    }

    /// How walls and obstacles are handled.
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
        Ok(Steps {
            stepper: Stepper::new(scenario, self)?,
            clock: FrameClock::new(self.frames, hz, sample_count(scenario.duration(), hz) - 1),
            clearing: Clearing::default(),
            template: scenario.start(),
            rule: self.rule,
            time: None,
            first_clamp: None,
        })
    }

    pub(crate) fn rate_for(&self, scenario: &Scenario) -> f64 {
        self.hz.unwrap_or(scenario.hz())
    }

    #[cfg(feature = "cli")]
    pub(crate) fn way_to_collide(&self) -> Collision {
        self.collision
    }

    /// The rule's damping number in this scenario.
    #[cfg(feature = "cli")]
    pub(crate) fn damping_in(&self, scenario: &Scenario) -> Result<f64> {
        Ok(RuleDrag::new(scenario, self.rule, self.damping)?.damping[0])
    }

    pub(crate) fn spacing(&self) -> Frames {
        self.frames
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

/// The states of a [`Simulation`], one a frame. If the rule overflows, the last item is an
/// [`Accuracy`](crate::ErrorKind::Accuracy) error.
#[derive(Clone, Debug)]
pub struct Steps {
    pub(crate) stepper: Stepper,
    clearing: Clearing,
    clock: FrameClock,
    /// A state with the scenario's columns.
    template: State,
    rule: Rule,
    /// The time of the last state given out.
    time: Option<f64>,
    /// The end of the first frame in which the speed clamp acted, and that frame's length.
    first_clamp: Option<(f64, f64)>,
}

impl Steps {
    /// If the engine's speed clamp has acted in the steps taken so far, a sentence that says when.
    ///
    /// ```
    /// let pixels = truearc::Scenario::builder().velocity([300.0]).duration(1.0).build()?;
    /// let mut steps = truearc::Simulation::new("planck".parse()?).run(&pixels)?;
    /// steps.by_ref().for_each(drop);
    /// assert!(steps.clamp_note().unwrap().contains("120 units a second"));
    /// # Ok::<(), truearc::Error>(())
    /// ```
    pub fn clamp_note(&self) -> Option<String> {
        let (time, step) = self.first_clamp?;
        let dynamics = &self.stepper.dynamics;
        let limit = dynamics.scheme.clamp_speed(step / f64::from(dynamics.substeps));
        let unit = match dynamics.scheme {
            Scheme::Formula(Formula::Falling) => "a centimetre",
            Scheme::Formula(Formula::Leapfrog) => "about an inch",
            _ => "a metre",
        };
        Some(format!(
            "the speed clamp of `{}` acted, first at t = {}: it allows {} units a second at this frame rate, and the engine takes a unit for {unit}",
            self.rule,
            significant(time, 6),
            significant(limit, 6)
        ))
    }

    /// Takes the next frames in a hurry, if they are even and nothing happens in them, and gives only
    /// their positions. Returns how many. The last frame is always left to [`Iterator::next`].
    pub(crate) fn coast(&mut self, positions: &mut [[f64; 3]]) -> usize {
        let Some((frame, hz, left)) = self.time.and(self.clock.progress()) else { return 0 };
        let most = left.saturating_sub(1).min(positions.len() as u64) as usize;
        let taken = self.stepper.coast(frame, hz, &mut positions[..most]);
        if taken > 0 {
            self.time = Some(self.clock.skip_even(taken as u64));
        }
        taken
    }
}

impl Iterator for Steps {
    type Item = std::result::Result<State, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut now = 0.0;
        if let Some(before) = self.time {
            let frame = self.clock.next()?;
            self.stepper.advance_in(&mut self.clearing, before, frame.step);
            now = frame.end;
            if self.stepper.body.was_clamped {
                self.first_clamp.get_or_insert((now, frame.step));
            }
        }
        // A game sees a button at the first frame that starts on or after the press.
        self.stepper.press(now);
        self.time = Some(now);
        let (body, unsigned_zeros) =
            (self.stepper.body, |vector: [f64; 3]| vector.map(|x| x + 0.0));
        let state = State {
            time: now,
            position: unsigned_zeros(body.position),
            velocity: unsigned_zeros(body.velocity),
            spin: self.template.spin.map(|_| unsigned_zeros(body.spin)),
            ..self.template
        };
        if !state.is_finite() {
            self.clock.stop();
            let message = format!("`{}` blows up: its numbers overflow at t = {now:?}", self.rule);
            return Some(Err(Error::accuracy(message)));
        }
        Some(Ok(state))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Axis, Drag, Input, Obstacle, Wall};

    #[test]
    fn coasting_and_clearings_change_no_bit() {
        let ways = [Collision::Reflect, Collision::TimeOfImpact, Collision::LeastOverlap];
        for drag in [Drag::none(), Drag::linear().rate(0.3), Drag::fading().retain(0.5)] {
            let ball = Scenario::builder().position([0.0, 3.0]).velocity([4.0, 1.0]).radius(0.25);
            let ball = ball.wall(Wall::new([0.0, 0.0], [0.1, 1.0], 0.8)).gravity([0.0, -9.81]);
            let ball = ball.obstacle(Obstacle::cuboid([4.0, -1.0], [5.0, 2.0], 0.9)).drag(drag);
            let ball = ball.input(Input::at(1.5).impulse(Axis::X, 450.0)).duration(2.0).hz(300.0);
            let ball = ball.build().unwrap();
            for simulation in
                Rule::all().flat_map(|it| ways.map(|way| Simulation::new(it).collision(way)))
            {
                let Ok(mut quick) = simulation.run(&ball) else { continue };
                let (mut slow, mut positions, mut coasted) = (quick.clone(), [[0.0; 3]; 40], 0);
                let mut frame_by_frame = || {
                    slow.clearing = Clearing::default();
                    slow.next().map(Result::unwrap)
                };
                while let Some(state) = quick.next() {
                    assert_eq!(state.ok(), frame_by_frame(), "{simulation:?}");
                    let count = quick.coast(&mut positions);
                    for position in &positions[..count] {
                        assert_eq!(*position, frame_by_frame().unwrap().position, "{simulation:?}");
                    }
                    coasted += count;
                }
                assert!(coasted > 10 && frame_by_frame().is_none(), "{simulation:?}");
            }
        }
    }
}
