//! Colliding after the step: find what the body ended up in, and push it out.

use truearc_model::vector::{add_scaled, difference, dot};

use super::solid::Probe;
use super::{Held, Leg, Room};
use crate::collision::Collision;
use crate::step::Body;

/// Obstacles resolved in one frame, before the body is just moved out of the rest.
const MOST_CONTACTS: usize = 4;

impl Room {
    /// Walls act in the order listed, and then obstacles. What has stopped a held velocity acts
    /// before both, or a slope would lift the body for a step that it never takes.
    pub(super) fn push_out(
        &mut self,
        leg: &Leg,
        mut body: Body,
        held: &Held,
        bounces: bool,
    ) -> Body {
        let (time, as_boxes) = (leg.end(), self.resolution.collision() == Collision::LeastOverlap);
        let is_boxed =
            |room: &Self, solid: usize| as_boxes && room.solids[solid].corners(time).is_some();
        for place in 0..self.stops.len() {
            let solid = Some(self.stops[place].0).filter(|&solid| !is_boxed(self, solid));
            let contact = self.deepest(&body, time, solid.into_iter());
            if let Some(contact) =
                contact.filter(|(solid, it)| self.is_stop(*solid, it.normal, held))
            {
                body = self.strike(contact, body, bounces, held, leg.span);
            }
        }
        for place in 0..self.near.len() {
            let solid = self.near[place];
            let contact = match &self.solids[solid] {
                gone if gone.is_broken => None,
                wall if wall.is_wall() => self.deepest(&body, time, [solid].into_iter()),
                _ if is_boxed(self, solid) => self.least_overlap(solid, &body, time),
                _ => None,
            };
            if let Some(contact) = contact {
                body = self.strike(contact, body, bounces, held, leg.span);
            }
        }
        // The deepest first, or the corner of the next tile would trip a body that slides.
        for _ in 0..MOST_CONTACTS {
            let obstacles = self
                .present()
                .filter(|&solid| !self.solids[solid].is_wall() && !is_boxed(self, solid));
            let Some(contact) = self.deepest(&body, time, obstacles) else { break };
            body = self.strike(self.way_out(contact, leg, &body), body, bounces, held, leg.span);
        }
        // Last, since being pushed out of a floor may take a point through the foot of a ramp.
        body = self.stay_on_own_side(leg, body, held, bounces);
        self.confine(body, time, self.present().filter(|&solid| !is_boxed(self, solid)))
    }

    /// A point is never inside a segment, so a loop has to test whether it crossed.
    fn stay_on_own_side(&mut self, leg: &Leg, mut body: Body, held: &Held, bounces: bool) -> Body {
        if !self.is_point() {
            return body;
        }
        for place in 0..self.near.len() {
            let solid = self.near[place];
            if self.solids[solid].is_thin()
                && !self.solids[solid].is_broken
                && let Some(contact) = self.crossing(solid, leg, &body)
            {
                body = self.strike(contact, body, bounces, held, leg.span);
            }
        }
        body
    }

    fn crossing(&self, solid: usize, leg: &Leg, end: &Body) -> Option<(usize, Probe)> {
        let hit = self.first_hit([solid].into_iter(), leg, end, |span| leg.towards(end, span))?;
        let rest = Leg {
            start: leg.towards(end, hit.span),
            time: leg.time + hit.span,
            span: leg.span - hit.span,
        };
        Some((solid, self.past_tangent(solid, &rest, end.position)))
    }

    /// How far `position` is, at the leg's end, from the plane that touches the solid nearest to
    /// the leg's start.
    fn past_tangent(&self, solid: usize, leg: &Leg, position: [f64; 3]) -> Probe {
        let Probe { gap, normal } = self.probe(solid, leg.start.position, leg.time);
        let carried = add_scaled(leg.start.position, leg.span, self.solids[solid].velocity);
        Probe { gap: gap + dot(normal, difference(position, carried)), normal }
    }

    /// The shortest way out of one box may lead into the box beside it. Then the body goes back
    /// out through the face that it came from.
    fn way_out(&self, (solid, probe): (usize, Probe), leg: &Leg, body: &Body) -> (usize, Probe) {
        let exit = add_scaled(body.position, 2.0 * self.slack - probe.gap, probe.normal);
        let others = self.present().filter(|&other| other != solid);
        let beside = self.deepest(&Body { position: exit, ..*body }, leg.end(), others);
        let Some((other, _)) = beside.filter(|_| self.radius == 0.0) else { return (solid, probe) };
        let start_gap = |solid: usize| self.probe(solid, leg.start.position, leg.time).gap;
        [solid, other]
            .into_iter()
            .map(|solid| (solid, self.past_tangent(solid, leg, body.position)))
            .filter(|(_, probe)| probe.gap < 0.0)
            .min_by(|a, b| start_gap(a.0).total_cmp(&start_gap(b.0)))
            .unwrap_or((solid, probe))
    }

    /// The contact between the box around the body and a box, along the axis of least overlap.
    fn least_overlap(&self, solid: usize, body: &Body, time: f64) -> Option<(usize, Probe)> {
        let [least, most] = self.solids[solid].corners(time)?;
        let faces = (0..self.dimensions).flat_map(|axis| {
            let (at, half) = (body.position[axis], self.radius + self.size[axis] / 2.0);
            [(least[axis] - (at + half), axis, -1.0), ((at - half) - most[axis], axis, 1.0)]
        });
        let (gap, axis, side) = faces.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let mut normal = [0.0; 3];
        normal[axis] = side;
        (gap < -self.slack).then_some((solid, Probe { gap, normal }))
    }
}
