//! What never changes in a motion, in one arithmetic: the medium, the body and the surfaces.

use std::array::from_fn;
use std::ops::ControlFlow;
use std::sync::Arc;

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{
    self, Vec3, across, add_scaled, constants, cross, difference, dot,
};
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_model::geometry::margins::BOX_LEEWAY;
use truearc_model::geometry::{Bounds, Extent, Feature, Shape};
use truearc_model::scenario::Surface;

use crate::law::{Freedom, Medium, Phase};
use crate::problem::Problem;
use crate::scenario::Scenario;

/// A surface's index in [`Scenario::surfaces`], and the index of one of its features.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ContactId {
    pub(crate) surface: usize,
    feature: usize,
}

impl ContactId {
    /// For one side of a segment, the other.
    pub(crate) fn back(self) -> Self {
        Self { feature: self.feature ^ 1, ..self }
    }
}

/// The cap on falling acts as a floor that sinks at that speed and is always touched.
pub(super) const CAP: ContactId = ContactId { surface: usize::MAX, feature: 0 };

/// A feature that the body can touch, with its surface's motion and material.
#[derive(Debug)]
pub(crate) struct Contact<A> {
    pub(crate) id: ContactId,
    pub(crate) feature: Feature<A>,
    pub(crate) surface: Surface,
}

pub(super) type Contacts<A> = Vec<Arc<Contact<A>>>;

/// A ball whose spin its contacts feel.
#[derive(Clone, Copy)]
pub(super) struct Roller {
    pub(super) radius: f64,
    /// I / (m r²)
    pub(super) inertia: f64,
}

pub(crate) struct World<A> {
    pub(super) problem: Arc<Problem>,
    pub(crate) medium: Medium<A>,
    pub(super) freedom: Freedom,
    pub(super) roller: Option<Roller>,
    /// The unit vector along gravity, or zero.
    down: [Ball<A>; 3],
    pub(crate) walls: Contacts<A>,
    pub(super) cap: Option<Arc<Contact<A>>>,
}

fn contacts_of<A: Kernels>(
    index: usize,
    surface: Surface,
    body: &Extent,
) -> impl Iterator<Item = Arc<Contact<A>>> + use<A> {
    let features = Feature::all_of(&surface.shape, body).into_iter().enumerate();
    features.map(move |(place, feature)| {
        Arc::new(Contact { id: ContactId { surface: index, feature: place }, feature, surface })
    })
}

impl<A: Kernels> World<A> {
    pub(crate) fn new(problem: &Arc<Problem>) -> Self {
        let scenario = &problem.scenario;
        let (body, gravity) = (scenario.extent(), scenario.table.gravity.values);
        let walls = scenario
            .walls()
            .iter()
            .enumerate()
            .flat_map(|(index, wall)| contacts_of(index, wall.into(), &body));
        let cap = scenario.fall_cap().and_then(|cap| {
            let velocity =
                from_fn(|axis| if axis == cap.axis { cap.down * cap.speed } else { 0.0 });
            let shape = Shape::Plane { point: [0.0; 3], normal: velocity.map(|part| -part) };
            let surface = Surface {
                shape,
                velocity,
                restitution: 0.0,
                friction: 0.0,
                rolling_friction: 0.0,
                breaks: false,
            };
            contacts_of(CAP.surface, surface, &body).next()
        });
        let down = if gravity == [0.0; 3] {
            vector::of(gravity)
        } else {
            vector::normalized(&vector::of(gravity))
        };
        Self {
            problem: problem.clone(),
            medium: Medium::of(scenario),
            freedom: Freedom::of(&scenario.start()),
            roller: scenario.inertia().map(|inertia| Roller { radius: scenario.radius(), inertia }),
            down: vector::balls(&down),
            walls: walls.collect(),
            cap,
        }
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        &self.problem.scenario
    }

    pub(crate) fn down(&self) -> Vec3<A> {
        constants(&self.down)
    }

    pub(crate) fn features(
        &self,
        surface: usize,
    ) -> impl Iterator<Item = Arc<Contact<A>>> + use<A> {
        contacts_of(surface, self.scenario().surface(surface), &self.scenario().extent())
    }

    /// Whether a feature is one side of a segment that has no thickness, and so lies on the other.
    pub(crate) fn has_two_sides(&self, id: ContactId) -> bool {
        let body = self.scenario().extent();
        id != CAP
            && body.radius == 0.0
            && !body.is_box()
            && matches!(self.scenario().surface(id.surface).shape, Shape::Segment { .. })
    }

    /// A feature by its name, which is made afresh unless it is a wall, the cap or `known`.
    pub(super) fn contact(&self, id: ContactId, known: &Contacts<A>) -> Option<Arc<Contact<A>>> {
        let mut known = self.walls.iter().chain(&self.cap).chain(known);
        let found = known.find(|contact| contact.id == id).cloned();
        found.or_else(|| self.features(id.surface).find(|contact| contact.id == id))
    }

    /// The obstacles that may meet a box between two times, in order, up to `most` of those wanted.
    pub(crate) fn obstacles_near(
        &self,
        bounds: &Bounds,
        times: [f64; 2],
        most: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let mut found = Vec::new();
        let _ = self.problem.obstacles.visit(bounds, times, &mut |surface| {
            found.extend(Some(surface).filter(|&surface| is_wanted(surface)));
            if found.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        found.sort_unstable();
        found
    }
}

impl<A: Kernels> Contact<A> {
    /// The body's position in the surface's frame.
    pub(super) fn local(&self, phase: &Phase<A>) -> Vec3<A> {
        match self.surface.velocity {
            [0.0, 0.0, 0.0] => phase.position.clone(),
            velocity => {
                add_scaled(&phase.position, &phase.time, &vector::of(velocity.map(|part| -part)))
            }
        }
    }

    pub(super) fn relative_velocity(&self, phase: &Phase<A>) -> Vec3<A> {
        difference(&phase.velocity, &vector::of(self.surface.velocity))
    }

    /// What must stay 0 or more: the distance from touching, or the speed short of the cap.
    pub(crate) fn gap(&self, phase: &Phase<A>) -> Expr<A> {
        if self.id == CAP { self.departure(phase) } else { self.feature.gap(&self.local(phase)) }
    }

    /// Whether a body that stays within a box between two times surely does not touch it.
    pub(crate) fn misses(&self, [low, high]: &Bounds, times: [f64; 2]) -> bool {
        let moves = self.surface.velocity.map(|velocity| times.map(|time| velocity * time));
        let leeway = |axis: usize| BOX_LEEWAY * moves[axis][1].abs();
        self.feature.misses(&[
            from_fn(|axis| low[axis] - moves[axis][0].max(moves[axis][1]) - leeway(axis)),
            from_fn(|axis| high[axis] - moves[axis][0].min(moves[axis][1]) + leeway(axis)),
        ])
    }

    /// The order of the gap's term that holds the speed of departure.
    pub(super) fn departure_order(&self) -> usize {
        usize::from(self.id != CAP)
    }

    pub(crate) fn normal(&self, phase: &Phase<A>) -> Vec3<A> {
        self.feature.normal(|| self.local(phase))
    }

    /// How fast the body is leaving.
    pub(super) fn departure(&self, phase: &Phase<A>) -> Expr<A> {
        dot(&self.normal(phase), &self.relative_velocity(phase))
    }

    /// The velocity of the touching point along the surface.
    pub(super) fn slip(&self, phase: &Phase<A>, roller: Option<Roller>) -> Vec3<A> {
        let normal = self.normal(phase);
        let sliding = across(&self.relative_velocity(phase), &normal);
        match roller {
            Some(Roller { radius, .. }) => {
                add_scaled(&sliding, &Expr::of(-radius), &cross(&phase.spin, &normal))
            }
            None => sliding,
        }
    }

    /// How far inside each bound of the feature's region the body is.
    pub(crate) fn region(&self, phase: &Phase<A>) -> impl Iterator<Item = Expr<A>> {
        let local = self.local(phase);
        self.feature.region.iter().map(move |bound| bound.height(&local))
    }
}
