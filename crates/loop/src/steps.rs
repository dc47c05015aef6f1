//! A simulation as it runs.

use truearc_message::error::Error;
use truearc_message::text::significant;
use truearc_model::rule::{Formula, Rule, Scheme};
use truearc_model::scenario::sample_count;
use truearc_model::state::State;
use truearc_oracle::Scenario;

use crate::frames::FrameClock;
use crate::simulation::Simulation;
use crate::stepper::{SafeRegion, Stepper};

impl Simulation {
    /// The state at time 0 and after each frame, up to the scenario's duration.
    ///
    /// # Errors
    ///
    /// `Unsupported` if the rule cannot express the scenario, and
    /// `Invalid` for a setting out of range or more than 10⁹ steps. Several bodies, or one that turns,
    /// need [`Simulation::rows`].
    pub fn run(&self, scenario: &Scenario) -> Result<Steps, Error> {
        let hz = self.rate_for(scenario);
        self.validate(scenario, hz)?;
        Ok(Steps {
            stepper: Stepper::new(scenario, self)?,
            clock: FrameClock::new(self.frames, hz, sample_count(scenario.duration(), hz) - 1),
            region: SafeRegion::default(),
            template: scenario.start(),
            rule: self.rule,
            time: None,
            first_clamp: None,
        })
    }
}

/// The states of a [`Simulation`], one a frame. If the rule overflows, the last item is an
/// `Accuracy` error.
#[derive(Clone, Debug)]
pub struct Steps {
    #[doc(hidden)]
    pub stepper: Stepper,
    region: SafeRegion,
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
    #[doc(hidden)]
    pub fn coast(&mut self, positions: &mut [[f64; 3]]) -> usize {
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
    type Item = Result<State, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut now = 0.0;
        if let Some(before) = self.time {
            let frame = self.clock.next()?;
            self.stepper.advance_in(&mut self.region, before, frame.step);
            now = frame.end;
            if self.stepper.body.was_clamped {
                self.first_clamp.get_or_insert((now, frame.step));
            }
        }
        // A game sees a button at the first frame that starts on or after the press.
        // No statement of a scenario's own asks how long that frame is.
        self.stepper.press(now, 1.0);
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
    use truearc_model::scenario::{Axis, Drag, Input, Obstacle, Wall};

    use super::*;
    use crate::collision::Collision;

    #[test]
    fn coasting_and_safe_regions_change_no_bit() {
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
                    slow.region = SafeRegion::default();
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
