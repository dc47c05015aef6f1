//! Shots of a given shape: a launch angle, or the height of a lob.
//!
//! Each time of arrival has one launch. A later one is steeper and higher, so the answer is the time
//! at which the angle or the height comes right.

use std::collections::VecDeque;

use nalgebra::Vector3;
use truearc_math::bisection::try_bisect;
use truearc_message::error::{Error, Result};
use truearc_model::scenario::require_positive;
use truearc_model::vector::{Components, IntoVector, difference, dot, length};
use truearc_oracle::{EventKind, ScenarioBuilder};

use super::launch::{Aim, Attempt, MOST_FRAMES, TIME_RATIO, from_origin};
use super::reach::Reach;
use crate::flight::Horizon;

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
    /// -90 and 90; and [`NoSolution`](truearc_message::error::ErrorKind::NoSolution) if no speed will do.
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
    /// [`NoSolution`](truearc_message::error::ErrorKind::NoSolution) if the target is higher.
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
        if unit == 0.0 {
            return Err(Error::no_solution("the body starts at the target, so it needs no launch"));
        }
        // A target that passes overhead can be hit on the way in, and again on the way out.
        let closing =
            dot(difference(self.scenario.start().position, target), self.target_velocity.values);
        let settled =
            if closing > 0.0 { (2.0 * closing / (drift * drift)).min(20.0 * unit) } else { 0.0 };
        let top_speed = self.top_speed().min(gravity * unit / SOONEST);
        let frames_allow =
            self.simulation.map_or(f64::INFINITY, |it| MOST_FRAMES / it.rate_for(self.scenario));
        let attempt =
            |time: f64, guess: Option<Vector3<f64>>| self.attempt(target, time, top_speed, guess);
        // An arrival that no launch can make counts as too flat.
        let is_over =
            |tried: &Attempt| Ok::<_, Error>(tried.shortfall <= 0.0 && excess(tried)? > 0.0);
        let first = attempt(unit.min(frames_allow), None)?;
        let mut tried = VecDeque::from([(is_over(&first)?, first)]);
        // Only a moving target can make an earlier shot steeper again.
        let thorough = if drift > 0.0 { unit / 8.0 } else { f64::INFINITY };
        while let Some((over, soonest)) = tried.front()
            && (*over || (soonest.time > thorough && soonest.shortfall <= 0.0))
            && soonest.time > SOONEST * unit
            && let Ok(earlier) = attempt(soonest.time / TIME_RATIO, None)
        {
            tried.push_front((is_over(&earlier)?, earlier));
        }
        while let Some((over, latest)) = tried.back()
            && (!*over || latest.time < settled)
            && latest.time * TIME_RATIO <= (LATEST * unit).min(frames_allow)
            && let Ok(later) = attempt(latest.time * TIME_RATIO, None)
        {
            let is_lost = later.shortfall > latest.shortfall && latest.shortfall > 0.0;
            tried.push_back((is_over(&later)?, later));
            if is_lost {
                break;
            }
        }

        let mut shots = Vec::new();
        for pair in tried.make_contiguous().windows(2).filter(|pair| pair[0].0 != pair[1].0) {
            let (under, over) =
                if pair[0].0 { (&pair[1].1, &pair[0].1) } else { (&pair[0].1, &pair[1].1) };
            let mut root = attempt(over.time, Some(over.fit.unknowns))?;
            try_bisect([under.time, over.time], 1e-14 * over.time, |time| {
                let middle = attempt(time, Some(root.fit.unknowns))?;
                let is_past = is_over(&middle)?;
                if is_past {
                    root = middle;
                }
                Ok::<_, Error>(is_past)
            })?;
            if excess(&root)? < 1e-7 {
                shots.push(self.shot(&root));
            }
        }
        if !shots.is_empty() {
            return self.sort_out(shots, target);
        }
        let mut missed = tried.iter().filter(|(_, tried)| tried.shortfall > 0.0);
        let clamp = missed.find_map(|(_, tried)| self.clamp_on(&self.shot(tried)));
        let clamp = clamp.map_or(String::new(), |clamp| format!("; {clamp}"));
        Err(Error::no_solution(format!("the target is out of reach: {otherwise}{clamp}")))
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
