//! Questions to a scenario.

use std::cell::RefCell;

use truearc_message::error::Error;
use truearc_model::state::State;

use crate::event::{Event, Rounded};
use crate::events::History;
use crate::free::closed_form_at;
use crate::lost_input::LostInput;
use crate::problem::validate_time;
use crate::scenario::Scenario;
use crate::trajectory::Trajectory;

thread_local! {
    /// The motion that [`Scenario::state_at`] solved last.
    static LATEST: RefCell<Option<Trajectory>> = const { RefCell::new(None) };
}

impl Scenario {
    /// The exact state at any time from 0 on, within the duration or past it.
    ///
    /// In free flight under no drag or `linear`, this is one closed form and does not allocate.
    /// Otherwise the motion is solved up to `time`, and each thread keeps the last one that it
    /// solved, so asking frame by frame is cheap. A [`Trajectory`] is the same, kept by you.
    ///
    /// # Errors
    ///
    /// As [`Scenario::trajectory`], and if `time` is negative, NaN or past 1e100. Several bodies
    /// need [`Trajectory::states_at`].
    #[inline]
    pub fn state_at(&self, time: f64) -> Result<State, Error> {
        closed_form_at(self, time).map_or_else(|| self.solved_at(time), Ok)
    }

    fn solved_at(&self, time: f64) -> Result<State, Error> {
        validate_time(time)?;
        let trajectory = match LATEST.take().filter(|latest| latest.scenario() == self) {
            Some(latest) => latest,
            None => Trajectory::until(self, time)?,
        };
        let state = trajectory.state_at(time);
        LATEST.set(Some(trajectory));
        state
    }

    /// Solves the motion over the whole duration, so that each state then costs the same.
    ///
    /// # Errors
    ///
    /// - `Accuracy` if the motion needs more precision, or more work at
    ///   a high precision, than the limits allow. The message names the time reached.
    /// - `Invalid` past 100,000 events, apexes aside.
    /// - `Unsupported` if moving obstacles crush the body.
    pub fn trajectory(&self) -> Result<Trajectory, Error> {
        Trajectory::until(self, self.duration())
    }

    /// Every event up to the duration, in order.
    ///
    /// # Errors
    ///
    /// As [`Scenario::trajectory`].
    pub fn events(&self) -> Result<Vec<Event>, Error> {
        Ok(self.history()?.events)
    }

    /// Every input up to the duration whose `when` was false, in order of time.
    ///
    /// # Errors
    ///
    /// As [`Scenario::trajectory`].
    pub fn lost_inputs(&self) -> Result<Vec<LostInput>, Error> {
        if !self.bodies().iter().any(Self::has_conditional_inputs) {
            return Ok(Vec::new());
        }
        Ok(History::of(self, Rounded::Time)?.lost_inputs)
    }

    /// Both of those, from one solution.
    #[doc(hidden)]
    pub fn history(&self) -> Result<History, Error> {
        History::of(self, Rounded::All)
    }
}
