//! A scenario's bodies and links, with their numbers at one time.

use truearc_model::scenario::{Link, LinkKind};
use truearc_model::vector::{difference, direction, dot, length, padded};
use truearc_oracle::Scenario;

use super::constraint::Row;
use super::rigid::{Rigid, Twist};

/// A link with its ends found.
#[derive(Clone, Debug)]
pub(super) struct Joint {
    pub(super) link: Link,
    pub(super) body: usize,
    /// Another body, or else the `anchor`.
    pub(super) other: Option<usize>,
    anchor: [f64; 3],
    pub(super) length: f64,
}

/// A link at one time, from its other end to its body.
pub(super) struct Span {
    pub(super) distance: f64,
    pub(super) way: [f64; 3],
    pub(super) velocity: [f64; 3],
}

#[derive(Clone, Debug)]
pub(super) struct Scene {
    pub(super) scenario: Scenario,
    pub(super) joints: Vec<Joint>,
    /// For each body, the inverse of its mass and that of its moment of inertia.
    pub(super) mobility: Vec<[f64; 2]>,
    pub(super) bodies: Vec<Rigid>,
    /// For each surface.
    pub(super) is_broken: Vec<bool>,
}

impl Joint {
    pub(super) fn span(&self, bodies: &[Rigid]) -> Span {
        let (own, other) = (&bodies[self.body], self.other.map(|other| &bodies[other]));
        let offset = difference(own.position, other.map_or(self.anchor, |it| it.position));
        Span {
            distance: length(offset),
            way: direction(offset).unwrap_or_default(),
            velocity: difference(own.twist[0], other.map_or([0.0; 3], |it| it.twist[0])),
        }
    }

    /// The row that asks for this rate of the ends along `way`.
    pub(super) fn row(&self, way: [f64; 3], wanted: f64) -> Row {
        let other = self.other.map(|other| (other, [way.map(|part| -part), [0.0; 3]]));
        Row { gradients: [(self.body, [way, [0.0; 3]])].into_iter().chain(other).collect(), wanted }
    }
}

impl Span {
    /// The second derivative of the distance, if the ends coast.
    pub(super) fn centrifugal(&self) -> f64 {
        (dot(self.velocity, self.velocity) - dot(self.velocity, self.way).powi(2)) / self.distance
    }
}

impl Scene {
    pub(super) fn new(scenario: &Scenario) -> Self {
        let bodies: Vec<Rigid> =
            scenario.bodies().iter().map(|it| Rigid::of(&it.start())).collect();
        let joint = |link: &Link| {
            let ends = link.ends();
            let mut named = ends.iter().filter_map(|end| scenario.table.body_named(end.as_body()?));
            let mut joint = Joint {
                link: link.clone(),
                body: named.next().expect("a link is validated to have a body"),
                other: named.next(),
                anchor: padded(ends.iter().find_map(|end| end.as_point()).unwrap_or(&[])).into(),
                length: 0.0,
            };
            joint.length = link.length().unwrap_or(joint.span(&bodies).distance);
            joint
        };
        let mobility = |body: &Scenario| {
            let ball = body.inertia().map(|share| share * body.mass() * body.radius().powi(2));
            [body.mass().recip(), body.moments().map(|it| it[0]).or(ball).map_or(0.0, f64::recip)]
        };
        Self {
            joints: scenario.links().iter().map(joint).collect(),
            mobility: scenario.bodies().iter().map(mobility).collect(),
            is_broken: vec![false; scenario.surfaces().count()],
            scenario: scenario.clone(),
            bodies,
        }
    }

    pub(super) fn joints(&self, kind: LinkKind) -> impl Iterator<Item = &Joint> {
        self.joints.iter().filter(move |joint| joint.link.kind() == kind)
    }

    /// The rods' rows, each of which asks for what `wanted` makes of it.
    pub(super) fn rods(&self, bodies: &[Rigid], wanted: impl Fn(&Joint, &Span) -> f64) -> Vec<Row> {
        let row = |rod: &Joint| {
            let span = rod.span(bodies);
            rod.row(span.way, wanted(rod, &span))
        };
        self.joints(LinkKind::Rod).map(row).collect()
    }

    pub(super) fn twists(&self) -> Vec<Twist> {
        self.bodies.iter().map(|body| body.twist).collect()
    }

    pub(super) fn set_twists(&mut self, twists: Vec<Twist>) {
        self.bodies.iter_mut().zip(twists).for_each(|(body, twist)| body.twist = twist);
    }
}
