//! Guards that are planes square to an axis. Tiles have little else, and round numbers make many of
//! them fall together. Their places are exact, so comparing those decides the tie.

use std::sync::Arc;

use truearc_math::expression::Expr;
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_math::num::real::Real;

use super::context::Solver;
use super::guard::GuardId;
use super::world::{CAP, Contact};
use crate::law::{Parabola, Phase, TIME};

/// The plane `position[axis] = place + velocity t`.
#[derive(Clone, PartialEq)]
pub(super) struct Level<A> {
    pub(super) axis: usize,
    place: Real<A>,
    pub(super) velocity: f64,
}

impl<A: Kernels> Level<A> {
    pub(super) fn place(&self) -> Expr<A> {
        Expr::Constant(Ball { value: self.place.clone(), radius: 0.0 })
    }

    /// Where one of a contact's guards is zero, if that is a level with an exact place.
    pub(super) fn of(id: GuardId, contact: &Contact<A>) -> Option<Self> {
        let (axis, place) = match id {
            GuardId::Gap(own) if own != CAP => contact.feature.level(),
            GuardId::Region(_, bound) => contact.feature.region[bound].level(),
            _ => None,
        }?;
        let (Ball { value, radius }, velocity) = (place.ball(), contact.surface.velocity[axis]);
        (*radius == 0.0).then(|| Self { axis, place: value.clone(), velocity })
    }
}

impl<A: Kernels> Solver<A> {
    pub(super) fn level(&self, id: GuardId) -> Option<Level<A>> {
        let (GuardId::Gap(contact) | GuardId::Region(contact, _)) = id else { return None };
        let contact: Arc<Contact<A>> = self.world.contact(contact, &self.resting)?;
        Level::of(id, &contact)
    }

    /// Whether an exact parabola has the body crossing a level at just this time.
    pub(super) fn crosses_at(&self, level: &Level<A>, time: f64) -> bool {
        let found = self.estimate.exact[level.axis].and_then(|exact| exact.dd_at(time));
        found.is_some_and(|[position, velocity]| {
            let travel = Ball::exact(level.velocity).product(&Ball::exact(time));
            let place = level.place().ball().sum(&travel);
            place.radius == 0.0
                && place.value.0.as_dd() == Some(position)
                && velocity.hi != level.velocity
        })
    }

    /// Puts the body exactly on the still levels that it has come to, so that whatever else lies on
    /// them is touched beyond doubt. Says whether the time is now exact too.
    pub(super) fn land_on_levels(&mut self, arrivals: &[GuardId]) -> bool {
        // A precision that accepts ties has no need of this, and keeps track of what has decayed.
        if self.spare_bits() >= 0.0 {
            return false;
        }
        let levels: Vec<Level<A>> = arrivals.iter().filter_map(|&id| self.level(id)).collect();
        let time = self.time().rounded();
        let is_timed = levels.iter().any(|level| self.crosses_at(level, time));
        let near = self.estimate.now().position;
        let point = arrivals.iter().find_map(|&id| self.meeting_point(id, &near));
        let estimate = &mut self.estimate;
        if let Some(position) = point {
            estimate.correct(|phase| Phase { position, ..phase.clone() });
        }
        if is_timed {
            estimate.body.time = Real::of(time);
            estimate.uncertainty.forget(TIME);
            estimate.decays.forget_time();
            estimate.adopt_exact_axes();
        }
        for level in levels.iter().filter(|it| it.velocity == 0.0) {
            estimate.correct(|phase| {
                let mut placed = phase.clone();
                placed.position[level.axis] = level.place();
                placed
            });
        }
        is_timed
    }

    /// A body that rests on a moving level has its exact motion, whenever it came to it.
    pub(super) fn ride_levels(&mut self) {
        for support in &self.mode.supports {
            let level = Level::of(GuardId::Gap(support.contact.id), &support.contact);
            if let Some(Level { axis, place, velocity }) = level {
                let (velocity, acceleration) = (Real::of(velocity), Real::zero());
                let ride = Parabola { position: place, velocity, acceleration };
                self.estimate.exact[axis] = ride.exact_from(0.0);
            }
        }
    }
}
