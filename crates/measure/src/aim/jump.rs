//! The launch speed and gravity of a jump with a wanted height.

use nalgebra::Vector3;
use truearc_math::bisection::try_bisect;
use truearc_message::error::Error;
use truearc_message::text::significant;
use truearc_model::scenario::{Control, Input, require_positive};
use truearc_model::vector::{dot, length};
use truearc_oracle::ScenarioBuilder;

use super::fit::fit;
use super::launch::{Aim, HIT, MOST_FRAMES, from_origin};
use crate::flight::Horizon;

/// The two constants of a jump.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Jump {
    /// The launch speed, straight up.
    pub speed: f64,
    /// The size of gravity.
    pub gravity: f64,
    /// The time of the apex: under a rule, that of a frame.
    pub time: f64,
    /// The height reached. It is the one asked for, unless a rule reads a control's condition once a
    /// frame: then some heights are skipped, and this is the nearest.
    pub height: f64,
}

impl Aim<'_> {
    /// The jump that peaks `height` above its start after `time`, under the scenario's drag,
    /// wind and controls. The scenario's gravity gives only the direction; without one, y is up.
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
        self.scenario.require_lone_body("aiming")?;
        let up = Horizon::up(self.scenario);
        let hz = self.simulation.map(|simulation| simulation.rate_for(self.scenario));
        let time = hz.map_or(time, |hz| (time * hz).round().max(1.0) / hz);

        // The unknowns are the speed and gravity × time, so that they have one scale.
        let residual = |unknowns: Vector3<f64>| {
            let mut jump = self.jumping(unknowns[0]);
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
        let jump =
            Jump { speed: found.unknowns[0], gravity: found.unknowns[1] / time, time, height };
        let misses = found.miss > HIT * height;
        // A search that the clamp has flattened may stop anywhere, but drag only adds to the need.
        let needed = if misses { jump.speed.max(in_vacuum) } else { jump.speed };
        if let Some(clamp) = self.clamp_at(needed).filter(|_| needed > self.clamp_speed()) {
            return Err(Error::no_solution(format!(
                "no jump peaks at {height} after {time} s: {clamp}, and this one needs more"
            )));
        }
        if misses || jump.speed <= 0.0 || jump.gravity <= 1e-9 * in_vacuum / time {
            return Err(Error::no_solution(format!(
                "no launch speed and gravity make a jump peak at {height} after {time} s under this drag"
            )));
        }
        Ok(jump)
    }

    /// The launch speed of a jump that peaks `height` above its start, under the scenario's own
    /// gravity, drag and controls. The jump takes the place of the first input that sets an upward
    /// velocity, or else starts at time 0. Other inputs, such as a jump cut, play no part.
    ///
    /// ```
    /// let vacuum = truearc::Scenario::builder().gravity([0.0, -16.0]).duration(1.0).build()?;
    /// assert!((truearc::Aim::new(&vacuum).jump_speed(2.0)?.speed - 8.0).abs() < 1e-14);
    /// # Ok::<(), truearc::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the height is not positive, there is no gravity, the rule cannot run, or no speed will do.
    pub fn jump_speed(&self, height: f64) -> Result<Jump, Error> {
        require_positive("height", height)?;
        self.scenario.require_lone_body("aiming")?;
        let (up, gravity) =
            (Horizon::up(self.scenario), length(self.scenario.table.gravity.values));
        if gravity == 0.0 {
            return Err(Error::invalid(
                "the scenario has no gravity, so a jump needs a time as well as a height",
            ));
        }
        let none = || {
            Error::no_solution(format!(
                "no launch speed makes a jump peak at {height} in this scenario"
            ))
        };
        let longest =
            self.simulation.map_or(f64::INFINITY, |it| MOST_FRAMES / it.rate_for(self.scenario));
        let at_speed = |speed: f64| {
            // Controls may weaken gravity, so the peak can be far later than in a vacuum.
            for by in [2.0, 32.0, 1024.0, 1e6].map(|times| (times * speed / gravity).min(longest)) {
                if let Some((height, time)) = self.first_peak(self.jumping(speed), up, by)? {
                    return Ok(Jump { speed, gravity, time, height });
                }
            }
            Err(none())
        };
        let most = self.top_speed().min(1e12 * (gravity * height).sqrt());
        let (mut slow, mut fast) = (0.0, (2.0 * gravity * height).sqrt().min(most));
        while let reached = at_speed(fast)?.height
            && reached < height
        {
            if fast == most {
                let highest = significant(reached, 6);
                return Err(self.clamp_at(fast).map_or_else(none, |clamp| {
                    Error::no_solution(format!(
                        "no jump peaks at {height}: {clamp}, and that speed reaches {highest}"
                    ))
                }));
            }
            (slow, fast) = (fast, (2.0 * fast).min(most));
        }
        let ends = try_bisect([slow, fast], 1e-17 * fast, |speed| {
            at_speed(speed).map(|it| it.height >= height)
        })?;
        let (low, high) = (at_speed(ends[0].max(1e-17 * fast))?, at_speed(ends[1])?);
        let nearest = if height - low.height < high.height - height { low } else { high };
        match (nearest.height - height).abs() / height {
            off if off <= HIT => Ok(Jump { height, ..nearest }),
            off if off < 0.25 && self.simulation.is_some() => Ok(nearest),
            _ => Err(none()),
        }
    }

    /// A jump straight up from the origin, on a clock that starts when the scenario's own jump does.
    fn jumping(&self, speed: f64) -> ScenarioBuilder {
        let up = Horizon::up(self.scenario);
        let is_jump = |input: &&Input| {
            input
                .velocity
                .entries()
                .chain(input.impulse.entries())
                .any(|(axis, value)| value * up[axis] > 0.0)
        };
        let start =
            self.scenario.inputs().iter().filter(is_jump).map(|input| input.at).reduce(f64::min);
        let start = start.unwrap_or(0.0);
        let lasting =
            self.scenario.controls().iter().filter(|it| it.until.is_none_or(|until| until > start));
        let shifted = lasting.map(|it| Control {
            at: (it.at - start).max(0.0),
            until: it.until.map(|until| until - start),
            ..*it
        });
        let mut jump = from_origin(self.scenario.to_builder()).controls(shifted);
        jump.0.input.clear();
        jump.0.velocity.values = up.map(|part| part * speed);
        self.jumped(jump)
    }
}
