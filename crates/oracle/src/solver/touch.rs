//! Which features the body touches, and which of those can act on it.

use std::array::from_fn;
use std::cmp::Ordering;
use std::sync::Arc;

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{
    self, Vec3, add_scaled, approximate, cross, difference, dot,
};
use truearc_math::kernels::Kernels;
use truearc_model::geometry::margins::{BOX_LEEWAY, START_ROUNDING};
use truearc_model::geometry::{Corner, Face, Shape, Signs};

use super::constraint::{solve, subsets};
use super::guard::{Expectations, GuardId};
use super::world::{CAP, Contact, ContactId, Contacts, World};
use crate::judge::Judge;
use crate::law::Phase;

impl<A: Kernels> World<A> {
    /// The walls, and the features of the obstacles that are about where the body is.
    fn around(
        &self,
        phase: &Phase<A>,
        is_whole: impl Fn(usize) -> bool,
        judge: &Judge,
    ) -> Contacts<A> {
        let mut contacts = self.walls.clone();
        if !self.problem.obstacles.is_empty() {
            let edge = |sign: f64, part: &Expr<A>| {
                let error = judge.slack::<A>(part.ball().radius).approximate();
                part.approximate() + sign * (BOX_LEEWAY * part.approximate().abs() + 2.0 * error)
            };
            let bounds = [-1.0, 1.0].map(|sign| phase.position.each_ref().map(|it| edge(sign, it)));
            let near =
                self.obstacles_near(&bounds, [phase.time.approximate(); 2], usize::MAX, is_whole);
            contacts.extend(near.into_iter().flat_map(|surface| self.features(surface)));
        }
        contacts
    }

    /// The features that only rounding keeps the start off, nearest first.
    pub(crate) fn started_on(&self, start: &Phase<A>, judge: &Judge) -> Contacts<A> {
        let (position, body) = (approximate(&start.position), self.scenario().extent());
        let gap = |contact: &Contact<A>| contact.gap(start).ball().value.size();
        let mut near = self.around(start, |_| true, judge);
        near.retain(|contact| {
            let found = contact.surface.separation(position, 0.0, &body);
            let is_within = contact.region(start).all(|height| height.ball().value >= 0.0);
            // The gap's own rounding is under an eighth of what is allowed.
            is_within
                && found.gap <= found.rounding
                && gap(contact) <= found.rounding * (1.0 + 2.0 * f64::EPSILON / START_ROUNDING)
        });
        near.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        near
    }

    /// The features that the body touches, in the order in which they act, and last the cap.
    pub(super) fn touching(
        &self,
        phase: &Phase<A>,
        expectations: &Expectations,
        is_whole: impl Fn(usize) -> bool,
        judge: &Judge,
    ) -> Contacts<A> {
        let mut contacts = self.around(phase, is_whole, judge);
        contacts.retain(|contact| {
            let (id, gap) = (GuardId::Gap(contact.id), contact.gap(phase));
            let is_known = expectations.stated(id) > 0;
            if !is_known && judge.certain_sign(gap.ball()).is_some_and(Ordering::is_ne) {
                return false;
            }
            let region: Vec<Expr<A>> = contact.region(phase).collect();
            if region.iter().any(|height| judge.certain_sign(height.ball()) == Some(Ordering::Less))
            {
                return false;
            }
            let local = contact.local(phase);
            judge.sign_of(
                gap.ball(),
                expectations.zeros(id) > 0 || contact.feature.surely_holds(&local),
            );
            for (index, (height, bound)) in region.iter().zip(&contact.feature.region).enumerate() {
                let is_expected = expectations.zeros(GuardId::Region(contact.id, index)) > 0;
                if !is_expected
                    && judge.certain_sign(height.ball()).is_none()
                    && !bound.surely_holds(&local)
                {
                    judge.note_tie();
                }
            }
            true
        });
        contacts.extend(self.cap.clone());
        contacts
    }

    /// Whether two touched features surely face the same way and move alike: a ball's on one solid
    /// do, as do any whose normals have no error.
    pub(super) fn is_seamless(&self, a: &Contact<A>, b: &Contact<A>, now: &Phase<A>) -> bool {
        let is_alike = || {
            a.surface.velocity == b.surface.velocity
                && difference(&a.normal(now), &b.normal(now)).iter().all(|it| it.is_always(0.0))
        };
        a.id != CAP
            && b.id != CAP
            && ((a.id.surface == b.id.surface && self.scenario().radius() > 0.0) || is_alike())
    }

    /// The sides that a point is on, of the segments whose ends it has slid to. It stays on its own
    /// side of those and its floor, as they are one solid. Turning from its track to the open, it
    /// comes first to the side that faces back.
    pub(crate) fn own_sides(
        &self,
        resting: &Contacts<A>,
        touching: &Contacts<A>,
        now: &Phase<A>,
        judge: &Judge,
    ) -> Vec<ContactId> {
        let Some(floor) = resting.iter().find(|it| it.id != CAP) else { return Vec::new() };
        let turn = |from: &Vec3<A>, to: &Vec3<A>| judge.certain_sign(cross(from, to)[2].ball());
        let is_own = |side: &&Arc<Contact<A>>| {
            let mut bounds = side.feature.region.iter().zip(side.region(now));
            let end = bounds.find(|(_, height)| judge.is_negligible(std::slice::from_ref(height)));
            let open = || turn(&floor.relative_velocity(now), &floor.normal(now));
            resting.iter().all(|it| it.id.surface != side.id.surface)
                && end.is_some_and(|(end, _)| open() == turn(&end.normal(), &side.normal(now)))
        };
        let sides = touching.iter().filter(|it| self.has_two_sides(it.id));
        sides.filter(is_own).map(|side| side.id).collect()
    }

    /// Whether a touched feature can act. A point or a box at a corner touches faces that it only
    /// passes, and a point on a segment touches both of its sides.
    ///
    /// `pushed` gives the acceleration. `arrived` says whether the body is known to have come to a
    /// feature from outside.
    pub(crate) fn is_live(
        &self,
        contact: &Contact<A>,
        touching: &Contacts<A>,
        phase: &Phase<A>,
        pushed: &dyn Fn() -> Vec3<A>,
        arrived: &dyn Fn(ContactId) -> bool,
        judge: &Judge,
    ) -> bool {
        let siblings = || touching.iter().filter(|other| other.id.surface == contact.id.surface);
        if self.scenario().radius() > 0.0 || siblings().count() == 1 {
            return true;
        }
        let body = self.scenario().extent();
        let is_segment =
            |it: &Contact<A>| matches!(it.surface.shape.as_met_by(&body), Shape::Segment { .. });
        if body.is_box() && touching.iter().any(|it| is_segment(it)) {
            let is_hidden = |face: &Contact<A>| is_hidden(face, touching, phase, judge);
            if is_hidden(contact) {
                return false;
            }
            // A face is run into only if the solid is. Otherwise the box passes the corner.
            if is_segment(contact) {
                let is_entered = |it: &Contact<A>| {
                    judge.sign_of(it.departure(phase).ball(), arrived(it.id)).is_lt()
                };
                return !is_entered(contact)
                    || siblings().all(|it| is_hidden(it) || is_entered(it));
            }
        }
        if is_segment(contact) {
            if let Some(known) = siblings().find(|side| arrived(side.id)) {
                return known.id == contact.id;
            }
            // At the start the body is on the side that it moves to; later it has come from the other.
            let departure = judge.sign(&contact.departure(phase));
            let side =
                if phase.time.ball().value.is_zero() { departure } else { departure.reverse() };
            return side
                .then_with(|| judge.sign(&dot(&contact.normal(phase), &pushed())).reverse())
                .is_gt();
        }
        let face = |contact: &Contact<A>| -> Option<Face> {
            let (axis, _) = contact.feature.level()?;
            Some((axis, contact.normal(phase)[axis].approximate() as i8))
        };
        let solids = touching
            .chunk_by(|a, b| a.id.surface == b.id.surface)
            .filter(|faces| faces[0].id != CAP && !is_segment(&faces[0]));
        // Solids that face each other across a box are as far apart as it is wide, and it passes between.
        let size = body.size;
        let is_apart = |&(axis, sign): &Face| {
            size[axis] > 0.0 && siblings().any(|own| face(own) == Some((axis, -sign)))
        };
        // A solid that moves otherwise is part of the corner if the corner slides along a face of it.
        let lasting_faces = |solid: &[Arc<Contact<A>>]| {
            let drift =
                |axis: usize| contact.surface.velocity[axis] - solid[0].surface.velocity[axis];
            let mut faces = solid.iter().map(|it| face(it)).collect::<Option<Vec<Face>>>()?;
            faces.iter().all(|&(axis, sign)| drift(axis) * f64::from(sign) <= 0.0).then_some(())?;
            faces.retain(|&(axis, _)| drift(axis) == 0.0);
            (!faces.is_empty()).then_some(faces)
        };
        let solids = solids.filter_map(lasting_faces);
        let corner = Corner(solids.filter(|faces| !faces.iter().any(is_apart)).collect());
        let signs =
            |vector: Vec3<A>| -> Signs { vector.each_ref().map(|part| judge.sign(part) as i8) };
        let way = signs(contact.relative_velocity(phase));
        let mut live = corner.struck(way);
        if live.is_empty() {
            let gravity = self.scenario().table.gravity.values;
            let first =
                (0..3).fold(
                    0,
                    |most, axis| {
                        if gravity[axis].abs() > gravity[most].abs() { axis } else { most }
                    },
                );
            live = corner.bearing(way, signs(pushed()), first);
        }
        face(contact).is_some_and(|face| live.contains(&face))
    }
}

impl<A: Kernels> Contact<A> {
    /// Whether two features have opposite normals here.
    pub(super) fn faces(&self, other: &Self, phase: &Phase<A>, judge: &Judge) -> bool {
        judge.is_negligible(&add_scaled(&self.normal(phase), &Expr::of(1.0), &other.normal(phase)))
    }
}

/// Whether a face that ends here runs on inside another solid, as the end of a ramp does in a floor.
fn is_hidden<A: Kernels>(
    face: &Contact<A>,
    touching: &Contacts<A>,
    phase: &Phase<A>,
    judge: &Judge,
) -> bool {
    let normal = face.normal(phase);
    let others = touching.iter().filter(|it| it.id.surface == face.id.surface && it.id != face.id);
    let onwards = others.fold(vector::of([0.0; 3]), |sum, other| {
        difference(&sum, &vector::across(&other.normal(phase), &normal))
    });
    touching.chunk_by(|a, b| a.id.surface == b.id.surface).any(|solid| {
        let is_entered = |it: &Arc<Contact<A>>| {
            judge.certain_sign(dot(&it.normal(phase), &onwards).ball()) == Some(Ordering::Less)
        };
        solid[0].id != CAP
            && solid[0].id.surface != face.id.surface
            && solid[0].surface.velocity == face.surface.velocity
            && solid.iter().all(is_entered)
    })
}

/// Whether a feature, or one that it continues, is in a list.
pub(super) fn is_among<A: Kernels>(
    contact: &Contact<A>,
    list: &[Arc<Contact<A>>],
    phase: &Phase<A>,
    judge: &Judge,
) -> bool {
    list.iter().any(|other| is_continuation(other, contact, phase, judge))
}

/// Whether two features face the same way and move alike here, as they do on both sides of a seam.
pub(crate) fn is_continuation<A: Kernels>(
    a: &Contact<A>,
    b: &Contact<A>,
    phase: &Phase<A>,
    judge: &Judge,
) -> bool {
    let is_wall = |contact: &Contact<A>| matches!(contact.surface.shape, Shape::Plane { .. });
    a.id == b.id
        || (!(is_wall(a) && is_wall(b))
            && a.surface.velocity == b.surface.velocity
            && judge.is_negligible(&difference(&a.normal(phase), &b.normal(phase))))
}

/// Contacts that no change of the velocity along the `free` axes can satisfy at once, if there are
/// such. By Farkas's lemma, their normals then balance on those axes with positive weights, and the
/// weighted departures add up to less than zero, so the body `enters` one at least.
pub(super) fn obstruction<A: Kernels>(
    contacts: &Contacts<A>,
    phase: &Phase<A>,
    free: [bool; 3],
    enters: impl Fn(&Contact<A>) -> bool,
    judge: &Judge,
) -> Option<Contacts<A>> {
    let is_entered: Vec<bool> = contacts.iter().map(|contact| enters(contact)).collect();
    let normals: Vec<Vec3<A>> = contacts.iter().map(|contact| contact.normal(phase)).collect();
    let loose = |normal: &Vec3<A>| -> Vec3<A> {
        from_fn(|axis| if free[axis] { normal[axis].clone() } else { Expr::of(0.0) })
    };
    let most = free.iter().filter(|&&is_free| is_free).count() + 1;
    (1..=most).flat_map(|size| subsets(contacts.len(), size)).find_map(|set| {
        set.iter().any(|&index| is_entered[index]).then_some(())?;
        let parts: Vec<Vec3<A>> = set.iter().map(|&index| loose(&normals[index])).collect();
        let (last, others) = parts.split_last()?;
        let equation = |part: &Vec3<A>| {
            others.iter().map(|other| dot(part, other)).chain([-dot(part, last)]).collect()
        };
        let mut weights = solve(others.iter().map(equation).collect(), judge)?;
        weights.push(Expr::of(1.0));
        let weighted = || set.iter().zip(&weights);
        let sum = weighted().fold(vector::of([0.0; 3]), |sum, (&index, weight)| {
            add_scaled(&sum, weight, &normals[index])
        });
        let is_balanced = weights
            .iter()
            .all(|weight| judge.certain_sign(weight.ball()) == Some(Ordering::Greater))
            && judge.is_negligible(&loose(&sum));
        let departure = || {
            weighted().fold(Expr::of(0.0), |sum, (&index, weight)| {
                sum + weight * contacts[index].departure(phase)
            })
        };
        (is_balanced && judge.sign(&departure()).is_lt())
            .then(|| set.iter().map(|&index| contacts[index].clone()).collect())
    })
}
