//! The bodies' accelerations: those of their own forces, of springs, and of rods.

use std::array::from_fn;

use truearc_model::scenario::{Axis, Law, LinkKind};
use truearc_model::vector::{add_scaled, cross, difference, dot, length};
use truearc_oracle::Scenario;

use super::constraint::meet;
use super::rigid::{Rigid, Twist};
use super::scene::Scene;

/// Linear between the rows, and constant beyond them.
fn look_up(rows: &[[f64; 2]], speed: f64) -> f64 {
    let next = rows.partition_point(|row| row[0] <= speed);
    let ([slow, below], [fast, above]) = (rows[next.max(1) - 1], rows[next.min(rows.len() - 1)]);
    if slow == fast { below } else { below + (above - below) * (speed - slow) / (fast - slow) }
}

/// What acts for each unit of mass. A game reads its buttons once, at the `frame`'s start.
fn per_mass(keys: &Scenario, body: &Rigid, [frame, time]: [f64; 2]) -> [f64; 3] {
    let [velocity, spin] = body.twist;
    let airspeed = difference(velocity, keys.wind_vector());
    let speed = length(airspeed);
    let coefficient = keys.drag_by_speed().map_or(keys.coefficient(), |rows| look_up(rows, speed));
    let mut sum = add_scaled(keys.table.gravity.values, keys.lift(), cross(spin, airspeed));
    for (axis, sum) in sum.iter_mut().enumerate().take(keys.dimensions()) {
        let (name, rate) = (Axis::ALL[axis], keys.rate(Axis::ALL[axis]));
        let rate = if keys.law() == Law::Fading { rate * libm::exp(-rate * time) } else { rate };
        *sum -= (rate + coefficient * speed) * airspeed[axis];
        if let Some(spring) = keys.spring() {
            let anchor = spring.anchor()[axis] + spring.velocity()[axis] * time;
            *sum -= spring.stiffness(name) * (body.position[axis] - anchor)
                + spring.damping(name) * (velocity[axis] - spring.velocity()[axis]);
        }
    }
    let inputs = keys.inputs().iter();
    let pressed = inputs.filter(|it| it.at <= frame && it.until.is_none_or(|end| frame < end));
    pressed.flat_map(|it| it.acceleration.entries()).for_each(|(axis, thrust)| sum[axis] += thrust);
    sum
}

fn own(keys: &Scenario, body: &Rigid, mobility: [f64; 2], times: [f64; 2]) -> Twist {
    let (mut linear, mut torque) = (per_mass(keys, body, times), [0.0; 3]);
    for given in keys.forces().iter().filter(|force| force.acts_at(times[0])) {
        let [force, point, twist] = given.vectors();
        let [force, twist] = [force, twist]
            .map(|it| if given.is_in_body_frame() { body.rotated(it, 1.0) } else { it });
        linear = add_scaled(linear, mobility[0], force);
        torque =
            add_scaled(add_scaled(torque, 1.0, twist), 1.0, cross(body.rotated(point, 1.0), force));
    }
    let angular = match keys.moments() {
        // In the body's axes, I ω' = τ - ω × I ω.
        Some(&[a, b, c]) => {
            let (moments, spin) = ([a, b, c], body.rotated(body.twist[1], -1.0));
            let gyroscopic = cross(spin, from_fn(|axis| moments[axis] * spin[axis]));
            let net = difference(body.rotated(torque, -1.0), gyroscopic);
            body.rotated(from_fn(|axis| net[axis] / moments[axis]), 1.0)
        }
        _ => torque.map(|part| part * mobility[1]),
    };
    [linear, add_scaled(angular, -keys.angular_drag(), body.twist[1])]
}

impl Scene {
    /// `times` are the frame's start, and the time of these `bodies`. Rods give this `share` of the
    /// centripetal acceleration.
    pub(super) fn accelerations(
        &self,
        bodies: &[Rigid],
        times: [f64; 2],
        share: f64,
    ) -> Vec<Twist> {
        let each = self.scenario.bodies().iter().zip(bodies).zip(&self.mobility);
        let mut rates: Vec<Twist> =
            each.map(|((keys, body), it)| own(keys, body, *it, times)).collect();
        for spring in self.joints(LinkKind::Spring) {
            let span = spring.span(bodies);
            let tension = spring.link.stiffness() * (span.distance - spring.length)
                + spring.link.damping() * dot(span.way, span.velocity);
            for (body, [way, _]) in spring.row(span.way, 0.0).gradients {
                rates[body][0] = add_scaled(rates[body][0], -tension * self.mobility[body][0], way);
            }
        }
        meet(&self.rods(bodies, |_, span| -share * span.centrifugal()), &mut rates, &self.mobility);
        rates
    }
}
