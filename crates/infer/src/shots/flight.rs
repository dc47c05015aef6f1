//! Where a launcher puts a shot, beside where it was seen.

use truearc_loop::Simulation;
use truearc_model::scenario::{Drag, Law};
use truearc_model::state::State;
use truearc_oracle::{Scenario, ScenarioBuilder};

use super::shot::{Measured, Shot};

/// Newton's method needs about five, and more to climb back from a fall at terminal speed.
const MOST_ITERATIONS: usize = 24;
/// With so many steps in the time that drag takes to act, RK4 is off by under a millionth. The most
/// steps bound the work.
const STEPS_A_DECAY: f64 = 16.0;
const MOST_STEPS: f64 = 1000.0;
/// After a step of this share of the time, what is left is near its square.
const CONVERGED: f64 = 1e-6;
/// A shot that has climbed this share of its drop arrives at under two thirds of its launch slope, or
/// on the way up. Its range at that height says little, so it is judged by its height at that range.
const HIGH_TARGET: f64 = 0.25;

#[derive(Clone, Copy, Debug)]
pub struct Launcher {
    pub law: Law,
    pub speed: f64,
    /// The rate of linear drag, or the coefficient of quadratic.
    pub drag: f64,
    pub gravity: f64,
}

/// A measurement, and how much more the launcher gives.
pub struct Miss {
    pub line: usize,
    pub seen: Measured,
    pub excess: f64,
    pub is_time: bool,
}

impl Launcher {
    /// With y counting up.
    pub fn scenario(&self, shot: &Shot) -> ScenarioBuilder {
        let drag = match self.law {
            Law::Linear if self.drag > 0.0 => Drag::linear().rate(self.drag),
            Law::Quadratic if self.drag > 0.0 => Drag::quadratic(self.drag),
            _ => Drag::none(),
        };
        let velocity = [libm::cos(shot.angle), libm::sin(shot.angle)].map(|part| self.speed * part);
        let flight = Scenario::builder().position([0.0, shot.launch_height]).velocity(velocity);
        flight.gravity([0.0, -self.gravity]).drag(drag)
    }

    /// The state in which the shot ends, and its misses. `None` if it never gets there.
    pub fn fire(&self, shot: &Shot) -> Option<(State, Vec<Miss>)> {
        let is_high = shot.landing_height.value - shot.launch_height > HIGH_TARGET * shot.drop();
        let (axis, point) = (usize::from(!is_high), [shot.range, shot.landing_height]);
        let end = self.seek(shot, shot.vacuum_time(self.gravity), |state| {
            let is_early = axis == 1 && state.velocity[1] >= 0.0;
            if is_early {
                state.time
            } else {
                (point[axis].value - state.position[axis]) / state.velocity[axis]
            }
        })?;
        let miss = |seen: Measured, value: f64, is_time| Miss {
            line: shot.line,
            seen,
            excess: value - seen.value,
            is_time,
        };
        let mut misses = vec![miss(point[1 - axis], end.position[1 - axis], false)];
        misses.extend(shot.time.map(|seen| miss(seen, end.time, true)));
        if let Some(seen) = shot.apex {
            let highest = if shot.angle > 0.0 && end.velocity[1] < 0.0 {
                // At the apex drag has no vertical part, so the slope of that velocity is gravity.
                self.seek(shot, end.time / 2.0, |state| state.velocity[1] / self.gravity)?.position
                    [1]
            } else {
                end.position[1].max(shot.launch_height)
            };
            misses.push(miss(seen, highest, false));
        }
        Some((end, misses))
    }

    /// Newton's method from `time`. `step` says how much later than a state the one sought is.
    fn seek(&self, shot: &Shot, mut time: f64, step: impl Fn(&State) -> f64) -> Option<State> {
        for _ in 0..MOST_ITERATIONS {
            let step = step(&self.state_at(shot, time)?);
            if step.abs() <= CONVERGED * time {
                return self.state_at(shot, time + step);
            }
            time += step.clamp(-time / 2.0, time);
        }
        None
    }

    /// Quadratic drag has no closed form, and its exact motion takes too long for a search.
    fn state_at(&self, shot: &Shot, time: f64) -> Option<State> {
        if self.law != Law::Quadratic {
            return self.scenario(shot).duration(time).build().ok()?.state_at(time).ok();
        }
        let decays = self.drag
            * (self.speed + (self.gravity / self.drag).sqrt().min(self.gravity * time))
            * time;
        let steps = (STEPS_A_DECAY * (1.0 + decays)).ceil().min(MOST_STEPS);
        // Half a step more keeps rounding from losing the last.
        let flight = self.scenario(shot).hz(steps / time).duration(time * (1.0 + 0.5 / steps));
        Simulation::new("rk4".parse().ok()?).run(&flight.build().ok()?).ok()?.last()?.ok()
    }
}
