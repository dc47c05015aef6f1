//! Moving obstacles that leave the body no room.

use truearc_math::expression::vector::{self, approximate};
use truearc_math::kernels::Kernels;
use truearc_message::error::Error;
use truearc_model::vector::length;

use super::context::{Progress, Solver};
use super::world::{CAP, Contacts};
use crate::judge::{Halt, Judge};
use crate::margins::RALLY_BOUNCES;

const CRUSH: &str = "moving obstacles crush the body";

impl<A: Kernels> Solver<A> {
    pub(super) fn crush(&self) -> Halt {
        self.refuse(CRUSH)
    }

    /// Why no mode obeys these contacts. With enough friction, a body that one surface drives along
    /// another digs in the harder the more it is pushed: Painlevé's paradox.
    pub(super) fn jam(&self, level: &Contacts<A>) -> Halt {
        let surfaces = || level.iter().filter(|it| it.id != CAP).map(|it| it.surface);
        let is_driven = surfaces().any(|a| surfaces().any(|b| a.velocity != b.velocity));
        if is_driven && surfaces().any(|surface| surface.friction > 0.0) {
            return self.refuse(&format!("{CRUSH}, which friction jams between two surfaces,"));
        }
        self.cannot("no way of resting, gripping and slipping there obeys every surface")
    }

    /// A body that bounces between two faces that close on each other does so ever faster. It is
    /// crushed as they meet, if nothing can happen before then and it cannot get out sideways.
    pub(super) fn foresee_crush(&self, judge: &Judge) -> Progress {
        let is_due = self.rally.length.is_multiple_of(RALLY_BOUNCES);
        let Some(pair @ [a, b]) = self.rally.pair().filter(|_| is_due) else { return Ok(()) };
        let now = self.estimate.now();
        let normal = a.normal(&now);
        let are_facing =
            pair.iter().all(|it| it.id != CAP && it.feature.is_flat()) && a.faces(b, &now, judge);
        let closing = -(a.departure(&now) + b.departure(&now));
        if !are_facing
            || closing.approximate() <= 0.0
            || judge.is_negligible(std::slice::from_ref(&closing))
        {
            return Ok(());
        }
        let wait = (a.gap(&now) + b.gap(&now)) / closing;
        let (end, problem) = (&now.time + &wait, &self.world.problem);
        let cue = self.controller.schedule.next_time().unwrap_or(f64::INFINITY);
        if end.ball().value > problem.units.time(problem.end) || end.ball().value > cue {
            return Ok(());
        }
        // Sideways it goes no further than twice what its speed and its acceleration would take it.
        let sideways = |vector| length(approximate(&vector::across(&vector, &normal)));
        let wait = wait.approximate();
        let speed = pair.map(|it| sideways(it.relative_velocity(&now))).into_iter().sum::<f64>()
            + length(approximate(&now.spin)) * self.world.scenario().radius();
        let stray = 2.0 * wait * (speed + wait * sideways(self.rough_acceleration(&now)));
        if pair.iter().flat_map(|it| it.region(&now)).any(|height| height.approximate() <= stray) {
            return Ok(());
        }
        let time = problem.units.seconds(&end.ball().value);
        Err(Halt::Refused(Error::unsupported(format!("{CRUSH} at t = {time:?}"))))
    }
}
