//! Which features the body touches, and which of those can act on it.

use std::array::from_fn;
use std::cmp::Ordering;
use std::sync::Arc;

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{self, Vec3, add_scaled, approximate, difference, dot};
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
    fn around(&self, phase: &Phase<A>, is_whole: impl Fn(usize) -> bool) -> Contacts<A> {
        let mut contacts = self.walls.clone();
        if !self.problem.obstacles.is_empty() {
            let position = approximate(&phase.position);
            let bounds = [-BOX_LEEWAY, BOX_LEEWAY]
                .map(|share| position.map(|part| part + share * part.abs()));
            let near =
                self.obstacles_near(&bounds, [phase.time.approximate(); 2], usize::MAX, is_whole);
            contacts.extend(near.into_iter().flat_map(|surface| self.features(surface)));
        }
        contacts
    }

    /// The features that only rounding keeps the start off, nearest first.
    pub(super) fn started_on(&self, start: &Phase<A>) -> Contacts<A> {
        let (position, body) = (approximate(&start.position), self.scenario().extent());
        let gap = |contact: &Contact<A>| contact.gap(start).ball().value.size();
        let mut near = self.around(start, |_| true);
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
        let mut contacts = self.around(phase, is_whole);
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
            judge.sign_of(gap.ball(), expectations.zeros(id) > 0);
            for (index, height) in region.iter().enumerate() {
                judge.sign_of(
                    height.ball(),
                    expectations.zeros(GuardId::Region(contact.id, index)) > 0,
                );
            }
            true
        });
        contacts.extend(self.cap.clone());
        contacts
    }

    /// Whether a touched feature can act. A point or a box at a corner touches faces that it only
    /// passes, and a point on a segment touches both of its sides.
    ///
    /// `pushed` gives the acceleration. `arrived` says whether the body is known to have come to a
    /// feature from outside.
    pub(super) fn is_live(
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
        if let Shape::Segment { .. } = contact.surface.shape {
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
        let solids = touching.chunk_by(|a, b| a.id.surface == b.id.surface).filter(|faces| {
            let Contact { id, surface, .. } = &*faces[0];
            *id != CAP && !matches!(surface.shape, Shape::Segment { .. })
        });
        // Solids that face each other across a box are as far apart as it is wide, and it passes between.
        let size = self.scenario().extent().size;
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
pub(super) fn is_continuation<A: Kernels>(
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
