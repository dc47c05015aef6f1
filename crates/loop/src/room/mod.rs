//! The surfaces around the body, and a frame among them.
//!
//! Contacts are worked out in `f64` whatever the rule computes in, and the result is rounded.

mod overlap;
mod resolution;
mod response;
mod solid;
mod sweep;

use truearc_model::geometry::{Extent, Shape};
use truearc_model::rule::Float;
use truearc_model::vector::{add_scaled, difference, dot, largest_component, length};
use truearc_oracle::Scenario;

use crate::collision::Collision;
use crate::step::Body;
pub use resolution::{Impact, Resolution};
use solid::{Probe, Solid};

pub(crate) type Held = [Option<f64>; 3];

/// A bounce goes the wrong way if its normal is more than 15° off, which turns the body by 30°.
const RIGHT_WAY_COSINE: f64 = 0.965_925_826_289_068_3;

/// The solids and the body's shape. The open fields may be edited before the first frame.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Room {
    /// The walls, then the obstacles.
    pub solids: Vec<Solid>,
    pub radius: f64,
    /// A rebound slower than this is none.
    pub rest_speed: f64,
    pub inertia: Option<f64>,
    pub resolution: Resolution,
    pub rub: Option<Rub>,
    /// A solid that the loop does not see, and the time from which it does not.
    pub overlooked: Option<(usize, f64)>,
    /// What the last frame met.
    pub impact: Option<Impact>,
    /// About how many times a solid has been probed.
    pub work: usize,
    /// Counted only if set.
    pub mistakes: Option<Mistakes>,
    /// Of a body that is a box.
    size: [f64; 3],
    dimensions: usize,
    float: Float,
    /// The solids that can be within `range` of `centre`; the rest need no test.
    near: Vec<usize>,
    centre: [f64; 3],
    range: f64,
    /// The furthest that the body can move in this frame.
    reach: f64,
    /// How far rounding may leave the body from a surface that it is on.
    slack: f64,
    /// The solids that pushed the body in this frame, and which way.
    struck: Vec<(usize, [f64; 3])>,
    /// Those that stopped a held velocity in the last frame.
    stops: Vec<(usize, [f64; 3])>,
}

/// A bounce that scales the velocity along the surface too.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Rub {
    pub kept: f64,
    /// A contact that is no faster than this keeps all.
    pub least_speed: f64,
}

/// Bounces that a way of colliding got wrong, judged from the run's own state at each frame.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mistakes {
    pub missed: usize,
    pub wrong_way: usize,
}

/// A stretch of a frame: where the body starts it, when, and for how long.
#[derive(Clone, Copy)]
struct Leg {
    start: Body,
    time: f64,
    span: f64,
}

impl Leg {
    fn end(&self) -> f64 {
        self.time + self.span
    }
}

impl Room {
    pub fn new(scenario: &Scenario, collision: Collision, float: Float) -> Self {
        let start = scenario.start().position;
        let mut room = Self {
            solids: scenario.surfaces().map(Solid::from).collect(),
            radius: scenario.radius(),
            rest_speed: scenario.table.rest_speed,
            resolution: Resolution::Named(collision),
            rub: None,
            overlooked: None,
            impact: None,
            work: 0,
            mistakes: None,
            size: scenario.extent().size,
            inertia: scenario.inertia(),
            dimensions: scenario.dimensions(),
            float,
            near: Vec::new(),
            centre: start,
            range: f64::NEG_INFINITY,
            reach: 0.0,
            slack: 0.0,
            struck: Vec::new(),
            stops: Vec::new(),
        };
        room.gather(start, 0.0, 0.0);
        room
    }

    /// The gap to a solid and its normal.
    pub fn probe(&self, solid: usize, position: [f64; 3], time: f64) -> Probe {
        let solid = &self.solids[solid];
        let mut extent =
            Extent { radius: self.radius, size: self.size, dimensions: self.dimensions };
        // A true point could slip through a segment, or down the seam between two boxes.
        match solid.shape {
            Shape::Box { .. } if self.is_point() => {
                extent.size[..self.dimensions].fill(4.0 * self.slack)
            }
            Shape::Segment { .. } if self.is_point() => extent.radius = 2.0 * self.slack,
            _ => {}
        }
        let local = add_scaled(position, -time, solid.velocity);
        let found = solid.shape.separation(local, &extent);
        // So near a segment, the way to its nearest point is all rounding.
        let side = self.is_point().then(|| solid.side_facing(local)).flatten();
        Probe { gap: found.gap, normal: side.unwrap_or(found.normal) }
    }

    /// One frame from `time`. `advance` takes a body, the time already spent, and a step.
    pub fn frame(
        &mut self,
        body: Body,
        time: f64,
        h: f64,
        held: &Held,
        advance: impl Fn(Body, f64, f64) -> Body,
    ) -> Body {
        if self.solids.is_empty() {
            return advance(body, 0.0, h);
        }
        if let Some((solid, from)) = self.overlooked {
            self.solids[solid].is_broken |= time >= from;
        }
        self.struck.clear();
        self.impact = None;
        let leg = Leg { start: body, time, span: h };
        let end = match self.resolution {
            Resolution::Named(Collision::TimeOfImpact | Collision::StopShort) => {
                self.swept_frame(leg, held, advance)
            }
            Resolution::Named(_) => self.discrete_frame(&leg, advance(body, 0.0, h), held),
            Resolution::NextFrame => advance(self.discrete_frame(&leg, body, held), 0.0, h),
            by_hand => {
                let free = advance(body, 0.0, h);
                let end = self.discrete_frame(&leg, free, held);
                let path = [body.position, free.position];
                self.impact.map_or(end, |impact| by_hand.amend(impact, path, end, h))
            }
        };
        self.work += self.near.len();
        self.break_touched(&leg);
        let stops =
            self.struck.iter().filter(|&&(solid, normal)| self.is_stop(solid, normal, held));
        self.stops = stops.copied().collect();
        let round = |vector| self.float.round(vector);
        Body { position: round(end.position), velocity: round(end.velocity), ..end }
    }

    /// A frame that looks for contacts only where its step ends, at `free`.
    fn discrete_frame(&mut self, leg: &Leg, free: Body, held: &Held) -> Body {
        self.gather_along(leg, &free);
        let due = self.mistakes.and_then(|_| self.bounce_due(leg, &free));
        let end = self.push_out(leg, free, held, true);
        self.count_mistakes(leg, due);
        end
    }

    /// Whether the body is on a surface that faces against `gravity`, and is leaving it too slowly
    /// to stay off it for a step of `h`.
    pub fn supports(&self, body: &Body, gravity: [f64; 3], time: f64, h: f64) -> bool {
        self.present().filter(|&solid| !self.solids[solid].breaks).any(|solid| {
            let Probe { gap, normal } = self.probe(solid, body.position, time);
            let weight = -dot(normal, gravity);
            let leaving = dot(normal, difference(body.velocity, self.solids[solid].velocity));
            let noise = 4.0 * self.float.epsilon() * largest_component(body.velocity);
            // A push along a held axis leaves the body just off a round surface.
            let is_on = gap <= self.slack || self.stops.iter().any(|&(stop, _)| stop == solid);
            is_on && weight > 0.0 && leaving <= weight * h + noise
        })
    }

    /// Whether the straight line between two positions, from `time` for `span`, enters a solid.
    pub fn obstructs(&mut self, [from, to]: [[f64; 3]; 2], time: f64, span: f64) -> bool {
        let [start, end] = [from, to].map(|position| Body { position, ..Body::default() });
        let leg = Leg { start, time, span };
        self.gather_along(&leg, &end);
        self.first_hit(self.present(), &leg, &end, |span| leg.towards(&end, span)).is_some()
    }

    /// How far the body can move from `position` with no solid having any part in a frame.
    pub(super) fn clearance(&self, position: [f64; 3]) -> f64 {
        if self.solids.is_empty() {
            return f64::INFINITY;
        }
        let extent = self.radius.abs() + largest_component(self.size);
        let mut gap = match self.near.len() == self.solids.len() {
            true => f64::MAX,
            false => self.range - length(difference(position, self.centre)),
        };
        for solid in self.present() {
            let is_still = self.solids[solid].velocity == [0.0; 3];
            gap = gap.min(if is_still { self.probe(solid, position, 0.0).gap } else { 0.0 });
        }
        // A ball that is taken for a box reaches further, and a step's path bulges from its chord.
        let corner =
            if self.resolution.collision() == Collision::LeastOverlap { extent } else { 0.0 };
        0.9 * gap - corner - 16.0 * self.float.epsilon() * (largest_component(position) + extent)
    }

    /// What breaks does so at any touch. A touch at the frame's end waits for the next frame, in
    /// which it may yet be a bounce.
    fn break_touched(&mut self, leg: &Leg) {
        for place in 0..self.near.len() {
            let solid = self.near[place];
            if self.solids[solid].breaks && self.touches_at_start(solid, leg) {
                self.solids[solid].is_broken = true;
            }
        }
    }

    fn is_point(&self) -> bool {
        self.radius == 0.0 && self.size == [0.0; 3]
    }

    fn present(&self) -> impl Iterator<Item = usize> + Clone {
        self.near.iter().copied().filter(|&solid| !self.solids[solid].is_broken)
    }

    /// Rounding must not make the top of the next tile into a step.
    fn is_inside(&self, solid: usize, probe: &Probe) -> bool {
        probe.gap < if self.solids[solid].is_wall() { 0.0 } else { -self.slack }
    }

    fn gather_along(&mut self, leg: &Leg, end: &Body) {
        let travel = length(difference(end.position, leg.start.position));
        let reach = 2.0 * (travel + length(leg.start.velocity) * leg.span.abs());
        self.gather(leg.start.position, reach, leg.time);
    }

    fn gather(&mut self, position: [f64; 3], reach: f64, time: f64) {
        let extent = self.radius.abs() + largest_component(self.size);
        self.reach = reach;
        self.slack = 4.0 * self.float.epsilon() * (largest_component(position) + extent + reach);
        if length(difference(position, self.centre)) + reach + extent <= self.range {
            return;
        }
        (self.centre, self.range) = (position, 16.0 * reach + 2.0 * extent + 4.0 * self.slack);
        let is_near = |&index: &usize| {
            let solid = &self.solids[index];
            solid.is_wall()
                || solid.velocity != [0.0; 3]
                || self.probe(index, position, time).gap <= self.range
        };
        self.near = (0..self.solids.len()).filter(is_near).collect();
        self.work += self.solids.len();
    }

    /// The normal of the first bounce on the straight line from the leg's start to `end`.
    fn bounce_due(&self, leg: &Leg, end: &Body) -> Option<[f64; 3]> {
        let afar = self.present().filter(|&solid| !self.touches_at_start(solid, leg));
        let hit = self.first_hit(afar, leg, end, |span| leg.towards(end, span))?;
        // Sliding from one tile to the next is no bounce.
        let is_like = |solid: usize| {
            let normal = self.probe(solid, leg.start.position, leg.time).normal;
            self.touches_at_start(solid, leg) && dot(normal, hit.normal) > RIGHT_WAY_COSINE
        };
        let is_sliding = self.present().any(|solid| self.touches_at_start(solid, leg));
        let is_seam = is_sliding
            && (self.present().any(is_like)
                || self.hides(hit.solid, leg.towards(end, hit.span).position, leg.time));
        (!is_seam).then_some(hit.normal)
    }

    /// Whether `position` is inside a solid other than this one.
    fn hides(&self, solid: usize, position: [f64; 3], time: f64) -> bool {
        self.present().any(|other| {
            other != solid && self.is_inside(other, &self.probe(other, position, time))
        })
    }

    fn touches_at_start(&self, solid: usize, leg: &Leg) -> bool {
        self.probe(solid, leg.start.position, leg.time).gap <= self.slack
    }

    fn count_mistakes(&mut self, leg: &Leg, due: Option<[f64; 3]>) {
        let Some(mut mistakes) = self.mistakes else { return };
        let agrees = |a: [f64; 3], b: [f64; 3]| dot(a, b) > RIGHT_WAY_COSINE;
        let resting = || {
            let touched = self.present().filter(|&solid| self.touches_at_start(solid, leg));
            touched.map(|solid| self.probe(solid, leg.start.position, leg.time).normal)
        };
        let fresh = self.struck.iter().filter(|&&(solid, normal)| {
            !self.touches_at_start(solid, leg) && !resting().any(|other| agrees(normal, other))
        });
        let is_right = due.is_some_and(|due| self.struck.iter().any(|made| agrees(made.1, due)));
        match (fresh.count() > 0, due) {
            _ if is_right => {}
            (true, _) => mistakes.wrong_way += 1,
            (false, Some(_)) => mistakes.missed += 1,
            (false, None) => {}
        }
        self.mistakes = Some(mistakes);
    }
}
