//! The launch speed and gravity of a jump with a wanted height and time to its apex.

use nalgebra::Vector3;

use super::Aim;
use super::fit::fit;
use crate::analysis::compare::unobstructed;
use crate::error::Error;
use crate::scenario::require_positive;
use crate::vector::{direction, dot};

/// The two constants of a jump.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Jump {
    /// The launch speed, straight up.
    pub speed: f64,
    /// The size of gravity.
    pub gravity: f64,
    /// The time of the apex: the one asked for or, under a rule, the nearest frame.
    pub time: f64,
}

impl Aim<'_> {
    /// The jump that peaks `height` above its start after `time`, under the scenario's drag and
    /// wind. The scenario's gravity gives only the direction; without one, y is up.
    ///
    /// ```
    /// let vacuum = truearc::Scenario::builder().gravity([0.0, -1.0]).duration(1.0).build()?;
    /// let jump = truearc::Aim::new(&vacuum).jump(2.0, 0.5)?;
    /// assert_eq!((jump.speed, jump.gravity), (8.0, 16.0));
    /// # Ok::<(), truearc::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the height or time is not positive, the rule cannot run, or no such jump exists.
    pub fn jump(&self, height: f64, time: f64) -> Result<Jump, Error> {
        require_positive("height", height)?;
        require_positive("time", time)?;
        let default_up =
            std::array::from_fn(|axis| f64::from(axis == 1.min(self.scenario.dimensions() - 1)));
        let up = direction(self.scenario.table.gravity.values)
            .map_or(default_up, |down| down.map(|x| -x));
        let hz = self.simulation.map(|simulation| simulation.rate_for(self.scenario));
        let time = hz.map_or(time, |hz| (time * hz).round().max(1.0) / hz);

        // The unknowns are the speed and gravity × time, so that they have one scale.
        let residual = |unknowns: Vector3<f64>| {
            let mut jump = unobstructed(self.scenario, up.map(|x| x * unknowns[0]));
            (jump.0.gravity.values, jump.0.max_fall_speed) =
                (up.map(|x| -x * unknowns[1] / time), None);
            let height_at =
                |time: f64| self.position_at(jump.clone(), time).map(|position| dot(up, position));
            let climb = match hz {
                // A frame is the one highest if its two neighbours are level.
                Some(hz) => {
                    (height_at(time + 1.0 / hz)? - height_at((time - 1.0 / hz).max(0.0))?) * hz
                        / 2.0
                }
                None => dot(up, jump.clone().duration(0.0).build()?.state_at(time)?.velocity),
            };
            Ok(Vector3::new(height_at(time)? - height, climb * time, 0.0))
        };
        let in_vacuum = 2.0 * height / time;
        let found =
            fit(residual, Vector3::new(in_vacuum, in_vacuum, 0.0), 2, in_vacuum, f64::INFINITY)?;
        let jump = Jump { speed: found.unknowns[0], gravity: found.unknowns[1] / time, time };
        if found.miss > super::HIT * height
            || jump.speed <= 0.0
            || jump.gravity <= 1e-9 * in_vacuum / time
        {
            return Err(Error::no_solution(format!(
                "no launch speed and gravity make a jump peak at {height} after {time} s under this drag"
            )));
        }
        Ok(jump)
    }
}
