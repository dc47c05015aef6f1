//! What one contact does to the body: it pushes it out, bounces it, and rubs it.

use std::array::from_fn;

use super::{Held, Probe, Room};
use crate::simulation::step::{Mover, cross};
use crate::vector::{add_scaled, difference, dot, length};

impl Room {
    /// Moves the body onto a solid's surface and, if it is approaching, bounces it by the share
    /// `restitution`. It has been inside for at most `span`.
    pub(super) fn respond(
        &self,
        solid: usize,
        Probe { gap, normal }: Probe,
        mut body: Mover,
        restitution: f64,
        held: &Held,
        span: f64,
    ) -> Mover {
        // On a slope the free axes give way, so that a held velocity climbs. It never bounces.
        let free = from_fn(|axis| if held[axis].is_some() { 0.0 } else { normal[axis] });
        let is_held_across = free != normal;
        let push = match dot(free, free) {
            gain if is_held_across && gain > f64::EPSILON => free.map(|part| part / gain),
            _ => normal,
        };
        let depth = (-gap).max(0.0);
        body.position = add_scaled(body.position, depth, push);
        let approach = -dot(normal, difference(body.velocity, self.solids[solid].velocity));
        if approach <= 0.0 {
            return body;
        }
        let rebound = match approach * restitution {
            rebound if rebound >= self.rest_speed && !is_held_across => rebound,
            _ => 0.0,
        };
        body.velocity = add_scaled(add_scaled(body.velocity, approach, push), rebound, push);
        match self.solids[solid].friction {
            0.0 => body,
            _ if is_held_across => body,
            friction => {
                let inside = (depth / approach).min(span);
                self.rub(solid, normal, body, friction * (approach + rebound), inside, held)
            }
        }
    }

    /// Coulomb friction: the impulse that stops the slip, or `most` if that is less. The body has
    /// already moved without it for the time `inside`, and is moved back, or a block that should
    /// hold on a slope would creep.
    // An impulse j on the touching point, at -r n, adds j to the velocity and (j × n) / (I r) to
    // the spin, and so j (1 + 1/I) to the slip.
    fn rub(
        &self,
        solid: usize,
        normal: [f64; 3],
        mut body: Mover,
        most: f64,
        inside: f64,
        held: &Held,
    ) -> Mover {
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
        let needed = length(stopping);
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
        mut body: Mover,
        time: f64,
        solids: impl Iterator<Item = usize> + Clone,
    ) -> Mover {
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
        body: &Mover,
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
        body: Mover,
        bounces: bool,
        held: &Held,
        span: f64,
    ) -> Mover {
        let struck = &mut self.solids[solid];
        struck.is_broken = struck.breaks;
        let restitution = if bounces || struck.breaks { struck.restitution } else { 0.0 };
        self.struck.push((solid, probe.normal));
        self.respond(solid, probe, body, restitution, held, span)
    }
}
