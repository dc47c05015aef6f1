//! Colliding during the step: find when the body first touches something, and bounce it there.

use truearc_math::bisection::bisect;
use truearc_model::geometry::Shape;
use truearc_model::vector::{add_scaled, difference, dot, length};

use super::solid::{Probe, Solid};
use super::{Held, Leg, Room};
use crate::collision::Collision;
use crate::step::Body;

const SHORT_BY: f64 = 1e-3;
/// A resting body that is inside this early in a leg has been since its start.
const EARLY_SHARE: f64 = 1.0 / 16.0;
/// After this many bounces in one frame, the body slides for the rest of it.
const MOST_BOUNCES: usize = 8;
/// About how many probes it costs to find a time of impact, and to find that a body rests.
const BISECTIONS: usize = 150;
const RESTING: usize = 10;

pub(super) struct Hit {
    pub(super) solid: usize,
    /// The longest step that stays clear.
    pub(super) span: f64,
    pub(super) normal: [f64; 3],
}

/// The plane that touches a solid where the body came to rest on it.
#[derive(Clone, Copy)]
struct Rail {
    solid: usize,
    normal: [f64; 3],
    /// Where the body touches it, at `time`.
    point: [f64; 3],
    time: f64,
}

impl Leg {
    /// The body after `span`, on the straight line to `end`.
    pub(super) fn towards(&self, end: &Body, span: f64) -> Body {
        let chord = difference(end.position, self.start.position);
        Body { position: add_scaled(self.start.position, span / self.span, chord), ..*end }
    }
}

impl Room {
    pub(super) fn swept_frame(
        &mut self,
        frame: Leg,
        held: &Held,
        advance: impl Fn(Body, f64, f64) -> Body,
    ) -> Body {
        let (mut leg, mut spent, mut sliding) = (frame, 0.0, Vec::<Rail>::new());
        for _ in 0..MOST_BOUNCES {
            let free = advance(leg.start, spent, leg.span);
            self.gather_along(&leg, &free);
            self.work += self.near.len();
            let slide =
                |body: Body, span: f64| self.slide(&Leg { span, ..leg }, body, &sliding, held);
            let path = |span: f64| slide(advance(leg.start, spent, span), span);
            let end = slide(free, leg.span);
            let others =
                self.present().filter(|solid| sliding.iter().all(|rail| rail.solid != *solid));
            let Some(hit) = self.first_hit(others, &leg, &end, path) else { return end };
            let span = match self.resolution.collision() {
                Collision::StopShort => (hit.span - SHORT_BY).max(0.0),
                _ => hit.span,
            };
            let arrived = if span > 0.0 { path(span) } else { leg.start };
            let (time, touching) = (leg.time + hit.span, path(hit.span).position);
            let point = add_scaled(
                touching,
                -self.probe(hit.solid, touching, time).gap.min(0.0),
                hit.normal,
            );
            let gap = self.probe(hit.solid, arrived.position, leg.time + span).gap;
            let contact = (hit.solid, Probe { gap, normal: hit.normal });
            self.work += if hit.span > 0.0 { BISECTIONS } else { RESTING } * (1 + sliding.len());
            let body = self.strike(contact, arrived, true, held, 0.0);
            let solid = &self.solids[hit.solid];
            let leaving = dot(hit.normal, difference(body.velocity, solid.velocity));
            if leaving < self.rest_speed && !solid.is_broken {
                sliding.push(Rail { solid: hit.solid, normal: hit.normal, point, time });
            }
            spent += span;
            leg = Leg { start: body, time: frame.time + spent, span: frame.span - spent };
        }
        let free = advance(leg.start, spent, leg.span);
        self.gather_along(&leg, &free);
        self.push_out(&leg, free, held, false)
    }

    /// Keeps the body on the solids that it slides on. Each is a plane for the rest of the frame,
    /// so that the body crosses a seam without sinking.
    fn slide(&self, leg: &Leg, body: Body, sliding: &[Rail], held: &Held) -> Body {
        let body = sliding.iter().fold(body, |body, &Rail { solid, normal, point, time }| {
            let own = self.probe(solid, body.position, leg.end());
            let point = add_scaled(point, leg.end() - time, self.solids[solid].velocity);
            let plane = Probe { gap: dot(normal, difference(body.position, point)), normal };
            // Only the inside of a bowl curves up from its plane.
            let probe = if own.gap < plane.gap - self.slack { own } else { plane };
            match probe.gap < 0.0 {
                true => self.respond(solid, probe, body, 0.0, held, leg.span),
                false => body,
            }
        });
        self.confine(body, leg.end(), sliding.iter().map(|rail| rail.solid))
    }

    /// The first of `solids` that the body meets on `path`, which ends at `end`.
    pub(super) fn first_hit(
        &self,
        solids: impl Iterator<Item = usize>,
        leg: &Leg,
        end: &Body,
        path: impl Fn(f64) -> Body,
    ) -> Option<Hit> {
        let hits = solids.filter_map(|solid| self.hit(solid, leg, end, &path));
        hits.min_by(|a, b| a.span.total_cmp(&b.span))
    }

    /// The normal, if the body starts a leg on a smooth solid and is not leaving it. Such a body
    /// meets the solid at once or not at all, so the time needs no search.
    fn resting_normal(&self, solid: usize, leg: &Leg) -> Option<[f64; 3]> {
        let Solid { shape: Shape::Plane { .. } | Shape::Ball { .. }, velocity, .. } =
            self.solids[solid]
        else {
            return None;
        };
        let Probe { gap, normal } = self.probe(solid, leg.start.position, leg.time);
        let rise = dot(normal, difference(leg.start.velocity, velocity)) * leg.span;
        (gap.max(rise) <= self.slack).then_some(normal)
    }

    /// Along a nearly straight path the gap to a convex solid falls and then rises, so one
    /// bisection finds the first touch or, failing that, the closest approach.
    fn hit(&self, solid: usize, leg: &Leg, end: &Body, path: impl Fn(f64) -> Body) -> Option<Hit> {
        let chord = difference(end.position, leg.start.position);
        let chord = add_scaled(chord, -leg.span, self.solids[solid].velocity);
        let last = self.probe(solid, end.position, leg.end());
        let ends_inside = self.is_inside(solid, &last);
        let has_passed = |probe: &Probe| !ends_inside && dot(probe.normal, chord) > 0.0;
        if !ends_inside {
            let is_by =
                !self.solids[solid].is_wall() && last.gap < length(chord) && has_passed(&last);
            if !is_by || has_passed(&self.probe(solid, leg.start.position, leg.time)) {
                return None;
            }
        }
        let at = |span: f64| self.probe(solid, path(span).position, leg.time + span);
        if let Some(normal) = self.resting_normal(solid, leg).filter(|_| ends_inside)
            && self.is_inside(solid, &at(leg.span * EARLY_SHARE))
        {
            return Some(Hit { solid, span: 0.0, normal });
        }
        let resolution = leg.span * self.float.epsilon();
        let [clear, past] = bisect([0.0, leg.span], resolution, |span| {
            let probe = at(span);
            self.is_inside(solid, &probe) || has_passed(&probe)
        });
        let probe = at(past);
        self.is_inside(solid, &probe).then_some(Hit { solid, span: clear, normal: probe.normal })
    }
}
