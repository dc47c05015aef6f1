//! One-off questions to a scenario.

use super::piece::{Instant, Noise};
use super::range::{decays_out_of_range, has_moderate_inputs, is_moderate, refuse_hovering};
use super::solver::{Solution, solve};
use super::{Event, Trajectory};
use crate::error::Error;
use crate::law::{Body, Medium};
use crate::num::cpu::fastest;
use crate::num::dd::Dd;
use crate::num::real::Real;

use crate::num::wide::Wide;
use crate::scenario::{Law, Scenario};
use crate::special::Kernels;
use crate::state::State;

impl Scenario {
    /// The exact state at any time from 0 on, within the duration or past it.
    ///
    /// In free flight under no drag or `linear`, this is one closed form and does not allocate.
    /// Otherwise it solves the motion up to `time`; for many times, keep a [`Trajectory`].
    ///
    /// # Errors
    ///
    /// As [`Scenario::trajectory`], and if `time` is negative, NaN or past 1e100.
    #[inline]
    pub fn state_at(&self, time: f64) -> Result<State, Error> {
        match self.closed_form_at(time) {
            Some(state) => refuse_hovering(self).map(|()| state),
            None => Trajectory::until(self, time)?.state_at(time),
        }
    }

    fn closed_form_at(&self, time: f64) -> Option<State> {
        let is_elementary = self.is_free_flight() && matches!(self.law(), Law::None | Law::Linear);
        if !(is_elementary && time >= 0.0 && is_moderate(time)) {
            return None;
        }
        fastest(
            #[inline(always)]
            || {
                let (medium, body) = (Medium::<Dd>::of(self), Body::at_start(self));
                let mut state = self.state(time + 0.0, [0.0; 3], [0.0; 3]);
                let mut instant = Instant::new(&body.time, Real::of(time));
                for axis in 0..self.dimensions() {
                    let gravity = self.table.gravity.values[axis];
                    let inputs = [
                        body.position[axis].rounded(),
                        body.velocity[axis].rounded(),
                        gravity,
                        medium.wind[axis],
                        medium.rates[axis].rounded(),
                    ];
                    let motion = medium.linear_motion(axis, &body, gravity);
                    if !inputs.into_iter().all(is_moderate) || decays_out_of_range(&motion, time) {
                        return None;
                    }
                    instant.fill(&mut state, axis, &motion, &Noise::default());
                }
                Some(state)
            },
        )
    }

    /// Solves the motion over the whole duration, so that each state then costs the same.
    ///
    /// # Errors
    ///
    /// - [`Accuracy`](crate::ErrorKind::Accuracy) if bounces amplify rounding errors past the
    ///   promise. The message names the time reached.
    /// - [`Invalid`](crate::ErrorKind::Invalid) past 100,000 events, apexes aside.
    /// - [`Unsupported`](crate::ErrorKind::Unsupported) if the body comes to slide on a slope under
    ///   per-axis drag, or meets a slope while a button holds its velocity.
    pub fn trajectory(&self) -> Result<Trajectory, Error> {
        Trajectory::until(self, self.duration())
    }

    /// Every event up to the duration, in order.
    ///
    /// # Errors
    ///
    /// As [`Scenario::trajectory`].
    pub fn events(&self) -> Result<Vec<Event>, Error> {
        refuse_hovering(self)?;
        if has_moderate_inputs(self) && is_moderate(self.duration()) {
            let solution = solve::<Dd>(self, self.duration(), true)?;
            if solution.stays_in_range(self.duration()) {
                return Ok(self.rounded_events(&solution));
            }
        }
        Ok(self.rounded_events(&solve::<Wide>(self, self.duration(), true)?))
    }

    fn rounded_events<A: Kernels>(&self, solution: &Solution<A>) -> Vec<Event> {
        let round = |values: &[Real<A>; 3], noise: [f64; 3]| {
            std::array::from_fn(|axis| values[axis].rounded_within(&Real::of(noise[axis])))
        };
        let events = solution.events.iter().map(|event| Event {
            kind: event.kind,
            wall: event.wall,
            obstacle: None,
            state: self.state(
                event.body.time.rounded(),
                round(&event.body.position, event.noise.position),
                round(&event.body.velocity, event.noise.velocity),
            ),
        });
        events.collect()
    }
}

impl Solution<Dd> {
    /// Whether no velocity decays too far for a plain double-double before `end`.
    pub(super) fn stays_in_range(&self, end: f64) -> bool {
        let ends = self.pieces.iter().skip(1).map(|piece| piece.start.rounded()).chain([end]);
        self.pieces.iter().zip(ends).all(|(piece, end)| {
            !piece
                .axes
                .iter()
                .any(|motion| decays_out_of_range(motion, end - piece.start.rounded()))
        })
    }
}
