//! What one contact does to the body: it pushes it out, bounces it, and rubs it.

use std::array::from_fn;

use truearc_model::vector::{add_scaled, cross, difference, dot, length};

use super::resolution::Impact;
use super::solid::Probe;
use super::{Held, RIGHT_WAY_COSINE, Room};
use crate::step::Body;

/// A normal's part on the free axes, and its part on the held ones.
fn split(normal: [f64; 3], held: &Held) -> [[f64; 3]; 2] {
    let free = from_fn(|axis| if held[axis].is_some() { 0.0 } else { normal[axis] });
    [free, difference(normal, free)]
}

impl Room {
    /// Whether a surface stops a held velocity: if the free axes cannot give way, and from then on
    /// for as long as the body presses on it, though it may curve.
    pub(super) fn is_stop(&self, solid: usize, normal: [f64; 3], held: &Held) -> bool {
        let [free, across] = split(normal, held).map(|part| dot(part, part));
        let goes_on = || self.stops.iter().any(|&(_, last)| dot(last, normal) > RIGHT_WAY_COSINE);
        // A round surface may have been upright where the body met it, earlier in the frame.
        let turned = self.solids[solid].curvature(self.radius) * self.reach;
        let leeway = (turned * turned).clamp(f64::EPSILON, 1.0 - RIGHT_WAY_COSINE.powi(2));
        !self.solids[solid].breaks && across > f64::EPSILON && (free <= leeway || goes_on())
    }

    /// Moves the body onto a solid's surface and, if it is approaching, bounces it by the share
    /// `restitution`. It has been inside for at most `span`.
    pub(super) fn respond(
        &self,
        solid: usize,
        Probe { gap, normal }: Probe,
        mut body: Body,
        restitution: f64,
        held: &Held,
        span: f64,
    ) -> Body {
        // On a slope the free axes give way, so that a held velocity climbs. It never bounces.
        let [free, across] = split(normal, held);
        let is_held_across = across != [0.0; 3];
        let giving = if self.is_stop(solid, normal, held) { across } else { free };
        let push =
            if is_held_across { giving.map(|part| part / dot(giving, giving)) } else { normal };
        let depth = (-gap).max(0.0);
        body.position = add_scaled(body.position, depth, push);
        let relative = difference(body.velocity, self.solids[solid].felt_velocity);
        let approach = -dot(normal, relative);
        if approach <= 0.0 {
            return body;
        }
        let rebound = match approach * restitution {
            rebound if rebound >= self.rest_speed && !is_held_across => rebound,
            _ => 0.0,
        };
        body.velocity = add_scaled(add_scaled(body.velocity, approach, push), rebound, push);
        if let Some(rub) = self.rub.filter(|rub| approach > rub.least_speed) {
            let along = add_scaled(relative, approach, normal);
            body.velocity = add_scaled(body.velocity, rub.kept - 1.0, along);
        }
        match self.solids[solid].friction {
            0.0 => body,
            _ if is_held_across => body,
            friction => {
                let inside = (depth / approach).min(span);
                self.grip(solid, normal, body, friction * (approach + rebound), inside, held)
            }
        }
    }

    /// Coulomb friction: the impulse that stops the slip, or `most` if that is less. The body has
    /// already moved without it for the time `inside`, and is moved back, or a block that should
    /// hold on a slope would creep.
    // An impulse j on the touching point, at -r n, adds j to the velocity and (j × n) / (I r) to
    // the spin, and so j (1 + 1/I) to the slip.
    fn grip(
        &self,
        solid: usize,
        normal: [f64; 3],
        mut body: Body,
        most: f64,
        inside: f64,
        held: &Held,
    ) -> Body {
        let relative = difference(body.velocity, self.solids[solid].velocity);
        let mut slip = add_scaled(relative, -dot(relative, normal), normal);
        if self.inertia.is_some() {
            slip = add_scaled(slip, -self.radius, cross(body.spin, normal));
        }
        let turning = self.inertia.map_or(0.0, f64::recip);
        let moving = |axis: usize| if held[axis].is_some() { 0.0 } else { 1.0 };
        let stopping = from_fn(|axis| match moving(axis) + turning {
            0.0 => 0.0,
            response => -slip[axis] / response,
        });
        // Friction is against the whole slip, so a held axis that slips takes its share.
        let needed =
            length(from_fn(|axis| if stopping[axis] == 0.0 { slip[axis] } else { stopping[axis] }));
        let impulse = if needed > most { stopping.map(|j| j * (most / needed)) } else { stopping };
        let change = from_fn(|axis| impulse[axis] * moving(axis));
        body.velocity = add_scaled(body.velocity, 1.0, change);
        body.position = add_scaled(body.position, inside, change);
        if self.inertia.is_some() && self.radius > 0.0 {
            body.spin = add_scaled(body.spin, turning / self.radius, cross(impulse, normal));
        }
        body
    }

    /// Moves the body out of the solids, with no bounce. In a sharp corner, leaving one enters the
    /// next, so each move is square to those before it.
    pub(super) fn confine(
        &self,
        mut body: Body,
        time: f64,
        solids: impl Iterator<Item = usize> + Clone,
    ) -> Body {
        let mut moves = [[0.0; 3]; 3];
        for made in 0..3 {
            let Some((solid, Probe { gap, normal })) = self.deepest(&body, time, solids.clone())
            else {
                break;
            };
            let out = moves[..made].iter().fold(normal, |out, &made| {
                add_scaled(out, -dot(out, made) / dot(made, made), made)
            });
            let gain = dot(out, out);
            if gain < self.float.epsilon() {
                break;
            }
            let relative = difference(body.velocity, self.solids[solid].velocity);
            body.position = add_scaled(body.position, -gap / gain, out);
            body.velocity = add_scaled(body.velocity, -dot(normal, relative).min(0.0) / gain, out);
            moves[made] = out;
        }
        body
    }

    /// The solid that the body is furthest inside, if any.
    pub(super) fn deepest(
        &self,
        body: &Body,
        time: f64,
        solids: impl Iterator<Item = usize>,
    ) -> Option<(usize, Probe)> {
        solids
            .map(|solid| (solid, self.probe(solid, body.position, time)))
            .filter(|(solid, probe)| self.is_inside(*solid, probe))
            .min_by(|a, b| a.1.gap.total_cmp(&b.1.gap))
    }

    /// A bounce that counts: it is remembered, and breaks a brick.
    pub(super) fn strike(
        &mut self,
        (solid, probe): (usize, Probe),
        body: Body,
        bounces: bool,
        held: &Held,
        span: f64,
    ) -> Body {
        let struck = &mut self.solids[solid];
        struck.is_broken = struck.breaks;
        let restitution = if bounces || struck.breaks { struck.restitution } else { 0.0 };
        self.struck.push((solid, probe.normal));
        let after = if self.solids[solid].breaks {
            // What breaks is gone before a held velocity could climb it or be stopped by it.
            let after = self.respond(solid, probe, body, restitution, &[None; 3], span);
            Body { velocity: from_fn(|axis| held[axis].unwrap_or(after.velocity[axis])), ..after }
        } else {
            self.respond(solid, probe, body, restitution, held, span)
        };
        let (normal, own) = (probe.normal, self.solids[solid].velocity);
        let leaving = |body: Body| dot(normal, difference(body.velocity, own));
        let impact = Impact { solid, normal, inward: -leaving(body), outward: leaving(after) };
        self.impact = self.impact.filter(|it| it.inward >= impact.inward).or(Some(impact));
        after
    }
}
