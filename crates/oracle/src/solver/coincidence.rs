//! Guards that fall together by their very form, which makes that no tie.

use truearc_math::expression::{Expr, JUDGED_ORDERS};
use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;

use super::context::Solver;
use super::guard::GuardId;
use crate::law::Phase;

impl<A: Kernels> Solver<A> {
    /// Whether a guard that is within its error of zero is surely at zero, where a `path` ends at
    /// `time` by this `trigger`, or by none.
    pub(super) fn is_surely_due(
        &self,
        id: GuardId,
        trigger: Option<GuardId>,
        path: &Phase<A>,
        time: &Real<A>,
    ) -> bool {
        let is_timed = |id| self.level(id).is_some_and(|it| self.crosses_at(&it, time.rounded()));
        let Some(trigger) = trigger else { return time.0.is_f64() && is_timed(id) };
        match (id, trigger) {
            (GuardId::Slip(a), GuardId::Slip(b)) => {
                self.mode.slip_together([a, b], &self.world, &self.estimate.now())
            }
            (GuardId::Gap(a), GuardId::Gap(b)) if a == b.back() && self.world.has_two_sides(a) => {
                true
            }
            _ => {
                self.level(id).is_some_and(|level| Some(level) == self.level(trigger))
                    || (is_timed(id) && is_timed(trigger))
                    || self.vanishes_on_level(id, trigger, path)
                    || self.vanishes_on_level(trigger, id, path)
            }
        }
    }

    /// Whether a gap is exactly zero where a path that runs along one axis meets the level of
    /// `other`, as a corner's is under a ball that drops on a seam.
    fn vanishes_on_level(&self, id: GuardId, other: GuardId, path: &Phase<A>) -> bool {
        let (GuardId::Gap(id), Some(level)) = (id, self.level(other)) else { return false };
        let is_steady = |part: &Expr<A>| {
            part.degree() < JUDGED_ORDERS
                && (1..=part.degree()).all(|order| part.term(order).is_exactly(0.0))
        };
        let mut there = self.estimate.now();
        there.position[level.axis] = level.place();
        let contact = self.world.contact(id, &self.resting);
        level.velocity == 0.0
            && (0..3).all(|axis| axis == level.axis || is_steady(&path.position[axis]))
            && contact
                .is_some_and(|it| it.surface.velocity == [0.0; 3] && it.gap(&there).is_always(0.0))
    }
}
