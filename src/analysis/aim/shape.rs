//! Shots of a given shape: a launch angle, or the height of a lob.
//!
//! Each time of arrival has one launch. A later one is steeper and higher, so the answer is the time
//! at which the angle or the height comes right.

use nalgebra::Vector3;

use super::{Aim, Attempt, MOST_FRAMES, Reach, TIME_RATIO, from_origin};
use crate::analysis::flight::Horizon;
use crate::bisection::try_bisect;
use crate::error::{Error, Result};
use crate::oracle::EventKind;
use crate::scenario::{ScenarioBuilder, require_positive};
use crate::vector::{Components, IntoVector, difference, dot, length};

/// The times of arrival tried, as multiples of the time to fall the distance to the target.
const SOONEST: f64 = 1e-4;
const LATEST: f64 = 1e3;

impl Aim<'_> {
    /// The launch at `degrees` above the horizontal that passes through `target`.
    ///
    /// ```
    /// use truearc::{Aim, Reach, Scenario};
    ///
    /// let vacuum = Scenario::builder().gravity([0.0, -10.0]).duration(1.0).build()?;
    /// let Reach::Hit(shots) = Aim::new(&vacuum).at_angle([20.0, 0.0], 45.0)? else { panic!() };
    /// assert!((shots[0].velocity()[0] - 10.0).abs() < 1e-9);
    /// # Ok::<(), truearc::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Aim::in_time`], if the scenario has no gravity or one axis, or the angle is not between
    /// -90 and 90; and [`NoSolution`](crate::ErrorKind::NoSolution) if no speed will do.
    pub fn at_angle<A>(
        &self,
        target: impl IntoVector<A>,
        degrees: f64,
    ) -> std::result::Result<Reach, Error> {
        if degrees.is_nan() || degrees.abs() >= 90.0 {
            return Err(Error::invalid(format!(
                "the angle must be between -90 and 90 degrees, not {degrees:?}"
            )));
        }
        if self.scenario.dimensions() == 1 {
            return Err(Error::invalid("a scenario in 1D has no launch angle"));
        }
        let (target, horizon) =
            (self.validate(Components::of(target))?, Horizon::of(self.scenario));
        let excess = |attempt: &Attempt| {
            let launch = attempt.fit.unknowns.into();
            Ok(libm::atan2(-dot(horizon.down, launch), length(horizon.across(launch)))
                - degrees.to_radians())
        };
        self.search(target, 0.0, excess, &format!("no speed at {degrees} degrees reaches it"))
    }

    /// The lob that peaks `height` above the start, and then comes down through `target`.
    ///
    /// # Errors
    ///
    /// As [`Aim::in_time`], if the scenario has no gravity or the height is not positive; and
    /// [`NoSolution`](crate::ErrorKind::NoSolution) if the target is higher.
    pub fn with_apex<A>(
        &self,
        target: impl IntoVector<A>,
        height: f64,
    ) -> std::result::Result<Reach, Error> {
        require_positive("apex", height)?;
        let (target, up) = (self.validate(Components::of(target))?, Horizon::up(self.scenario));
        let excess = |attempt: &Attempt| {
            let flight = from_origin(self.launched(attempt.fit.unknowns));
            // A shot that is still rising has yet to peak, however high a moving target is.
            Ok(self
                .first_peak(flight, up, attempt.time)?
                .map_or(-1.0, |(peak, _)| peak / height - 1.0))
        };
        self.search(
            target,
            height,
            excess,
            &format!("no lob that peaks at {height} comes down on it"),
        )
    }

    /// The shots at which `excess`, an angle or a share, passes through zero.
    fn search(
        &self,
        target: [f64; 3],
        height: f64,
        excess: impl Fn(&Attempt) -> Result<f64>,
        otherwise: &str,
    ) -> Result<Reach> {
        let gravity = length(self.scenario.table.gravity.values);
        if gravity == 0.0 {
            return Err(Error::invalid(
                "an angle or an apex is measured against gravity, and the scenario has none",
            ));
        }
        let (distance, drift) = (
            length(difference(target, self.scenario.start().position)),
            length(self.target_velocity.values),
        );
        let unit = ((distance + height) / gravity).sqrt().max(drift / gravity);
        // A target that passes overhead can be hit on the way in, and again on the way out.
        let settled =
            4.0 * unit.max(if drift > 0.0 { distance / drift } else { 0.0 }).min(10.0 * unit);
        let frames_allow =
            self.simulation.map_or(f64::INFINITY, |it| MOST_FRAMES / it.rate_for(self.scenario));
        let attempt = |time: f64, guess: Option<Vector3<f64>>| {
            self.attempt(target, time, self.top_speed(), guess)
        };
        // A rule that cannot run at all must not pass for a target out of reach.
        self.position_at(from_origin(self.launched(Vector3::zeros())), unit.min(frames_allow))?;

        let (mut shots, mut before, mut time) =
            (Vec::new(), None::<(Attempt, f64)>, SOONEST * unit);
        while time > 0.0 && time <= (LATEST * unit).min(frames_allow) {
            // Too soon an arrival may take more speed than can be computed.
            let tried = attempt(time, before.as_ref().map(|(before, _)| before.fit.unknowns));
            let Some(now) = tried.ok() else {
                time *= TIME_RATIO;
                continue;
            };
            let sign = if now.shortfall > 0.0 { -1.0 } else { excess(&now)? };
            if let Some((earlier, _)) =
                before.filter(|(_, earlier)| (*earlier > 0.0) != (sign > 0.0))
            {
                let near = Some(now.fit.unknowns);
                let is_past = |time: f64| {
                    let middle = attempt(time, near)?;
                    Ok::<_, Error>(
                        (middle.shortfall <= 0.0 && excess(&middle)? > 0.0) == (sign > 0.0),
                    )
                };
                let root = attempt(try_bisect([earlier.time, time], 0.0, is_past)?[1], near)?;
                if root.shortfall <= 0.0 && excess(&root)?.abs() < 1e-7 {
                    shots.push(self.shot(&root));
                }
            }
            if sign > 0.0 && time > settled {
                break;
            }
            (before, time) = (Some((now, sign)), time * TIME_RATIO);
        }
        match shots.is_empty() {
            true => Err(Error::no_solution(format!("the target is out of reach: {otherwise}"))),
            false => self.sort_out(shots, target),
        }
    }

    /// The height and the time of a flight's first peak, if that comes by the time `by`.
    pub(super) fn first_peak(
        &self,
        flight: ScenarioBuilder,
        up: [f64; 3],
        by: f64,
    ) -> Result<Option<(f64, f64)>> {
        let Some(simulation) = self.simulation else {
            let events = flight.duration(by).hz(1.0 / by.max(1.0)).build()?.events()?;
            let apex = events.iter().find(|event| event.kind == EventKind::Apex);
            return Ok(apex.map(|apex| (dot(up, apex.state.position), apex.state.time)));
        };
        let frame = 1.0 / simulation.rate_for(self.scenario);
        let mut highest = (0.0, 0.0);
        for state in simulation.run(&flight.duration(by + frame).build()?)? {
            let state = state?;
            let height = dot(up, state.position);
            if height < highest.0 {
                return Ok(Some(highest));
            }
            highest = (height, state.time);
        }
        Ok(None)
    }
}
