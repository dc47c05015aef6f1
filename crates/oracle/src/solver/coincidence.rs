//! Guards that fall together by their very form, which makes that no tie.

use std::sync::Arc;

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{self, Vec3, cross, dot};
use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;
use truearc_model::geometry::Plane;

use super::constraint::subsets;
use super::context::Solver;
use super::controller::Edge;
use super::guard::GuardId;
use super::world::{CAP, Contact, ContactId};

impl<A: Kernels> Solver<A> {
    /// Whether a guard that is within its error of zero is surely at zero, where a flight ends at
    /// `position` and `time` by this `trigger`, or by none.
    pub(super) fn is_surely_due(
        &self,
        id: GuardId,
        trigger: Option<GuardId>,
        position: &Vec3<A>,
        time: &Real<A>,
    ) -> bool {
        let is_timed = |id| self.level(id).is_some_and(|it| self.crosses_at(&it, time.rounded()));
        let Some(trigger) = trigger else { return time.0.is_f64() && is_timed(id) };
        let meets = |id, other| {
            self.meeting_point(other, position).is_some_and(|point| self.vanishes_at(id, &point))
        };
        match (id, trigger) {
            (GuardId::Slip(contact), GuardId::Edge(edge))
            | (GuardId::Edge(edge), GuardId::Slip(contact)) => self.stops_at(edge, contact),
            // A dying slip has no sure direction, so nor have the forces. The instant judges them anew.
            (GuardId::Normal(_) | GuardId::Grip(..), GuardId::Turn(Some(_))) => true,
            (GuardId::Slip(a), GuardId::Slip(b)) => {
                self.mode.slip_together([a, b], &self.world, &self.estimate.now())
            }
            (GuardId::Gap(a), GuardId::Gap(b)) if a == b.back() && self.world.has_two_sides(a) => {
                true
            }
            _ => {
                self.level(id).is_some_and(|level| Some(level) == self.level(trigger))
                    || (is_timed(id) && is_timed(trigger))
                    || meets(id, trigger)
                    || meets(trigger, id)
            }
        }
    }

    /// Whether a block on a still surface in 2D has no velocity when it comes to this edge, and so no
    /// slip either.
    fn stops_at(&self, edge: Edge, contact: ContactId) -> bool {
        let (Edge::Threshold(speed) | Edge::Target { velocity: speed, .. }) = edge;
        let scenario = self.world.scenario();
        speed == 0.0
            && self.world.roller.is_none()
            && scenario.dimensions() == 2
            && scenario.surface(contact.surface).velocity == [0.0; 3]
    }

    /// The place where a guard is zero, if it is known exactly. That is so if the guard's plane, the
    /// planes that the body is on and the axes that it does not move along meet in one point, and
    /// the numbers nearest to `near` lie on them all with no rounding.
    pub(super) fn meeting_point(&self, id: GuardId, near: &Vec3<A>) -> Option<Vec3<A>> {
        let contact = self.still_contact(id)?;
        let own = match id {
            GuardId::Region(_, bound) => &contact.feature.region[bound],
            _ => contact.feature.plane()?,
        };
        let floors =
            self.resting.iter().filter(|it| it.id != CAP && it.surface.velocity == [0.0; 3]);
        let planes: Vec<&Plane<A>> =
            floors.filter_map(|it| it.feature.plane()).chain([own]).collect();
        let is_steady = |axis: usize| near[axis].ball().radius == 0.0;
        let (judge, mut point) = (self.estimate.judge(), near.clone());
        for part in point.iter_mut().filter(|part| part.ball().radius > 0.0) {
            let is_zero = judge.is_negligible(std::slice::from_ref(part));
            *part = Expr::of(if is_zero { 0.0 } else { part.ball().value.rounded() });
        }
        for (axis, place) in planes.iter().filter_map(|plane| plane.level()) {
            point[axis] = place;
        }
        let steady = (0..3).filter(|&axis| is_steady(axis)).map(vector::unit);
        let normals: Vec<Vec3<A>> = steady.chain(planes.iter().map(|it| it.normal())).collect();
        let spans = subsets(normals.len(), 3).any(|set| {
            let volume = dot(&normals[set[0]], &cross(&normals[set[1]], &normals[set[2]]));
            !judge.is_negligible(&[volume])
        });
        (spans && planes.iter().all(|plane| plane.surely_holds(&point))).then_some(point)
    }

    /// Whether a guard on a still surface is zero at a point beyond doubt.
    fn vanishes_at(&self, id: GuardId, point: &Vec3<A>) -> bool {
        self.still_contact(id).is_some_and(|contact| match id {
            GuardId::Region(_, bound) => contact.feature.region[bound].surely_holds(point),
            _ => contact.feature.surely_holds(point),
        })
    }

    fn still_contact(&self, id: GuardId) -> Option<Arc<Contact<A>>> {
        let (GuardId::Gap(contact) | GuardId::Region(contact, _)) = id else { return None };
        let contact = self.world.contact(contact, &self.resting)?;
        (contact.id != CAP && contact.surface.velocity == [0.0; 3]).then_some(contact)
    }
}
