//! The accelerations of an island's bodies before any constraint acts.

use std::array::from_fn;

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{self, Vec3, add_scaled, cross, dot};
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_model::scenario::LinkKind;

use super::assembly::Assembly;
use super::pose::{Poses, Rates, along};
use super::touch::{Form, Touch};

/// The coefficient in a `band` of a table: band k lies between the rows k - 1 and k.
fn coefficient<A: Kernels>(rows: &[[f64; 2]], band: usize, speed: &Expr<A>) -> Expr<A> {
    let ([slow, below], [fast, above]) = (rows[band.max(1) - 1], rows[band.min(rows.len() - 1)]);
    if below == above {
        return Expr::of(below);
    }
    (speed - slow) * ((Expr::of(above) - below) / (Expr::of(fast) - slow)) + below
}

impl<A: Kernels> Assembly<A> {
    /// `clock` is the time of the last cue, and `band` gives a body's place in its table of drag.
    pub(super) fn free_accelerations(
        &self,
        island: usize,
        poses: &Poses<A>,
        clock: f64,
        band: impl Fn(usize) -> usize,
    ) -> Rates<A> {
        let own = |&body: &usize| (body, self.on_one_body(body, poses, clock, band(body)));
        let mut rates: Rates<A> = self.islands[island].iter().map(own).collect();
        for spring in self.links(island, LinkKind::Spring) {
            let force = self.spring_force(spring, poses);
            for (body, sign) in spring.bodies().zip([1.0, -1.0]) {
                let share = Expr::from(&self.mobility[body][0]) * sign;
                let own = rates.get_mut(&body).expect("a link's bodies are on one island");
                (0..3).for_each(|axis| own[axis] = &own[axis] + &force[axis] * &share);
            }
        }
        rates
    }

    /// Whether a spring's force has the direction of its offset in it, which has none at zero.
    pub(super) fn has_direction(&self, spring: &Touch<A>) -> bool {
        let is_pointlike =
            matches!(&spring.form, Form::Distance { reach, .. } if reach.is_exactly(0.0));
        !is_pointlike || self.link_of(spring.id).is_some_and(|link| link.damping() > 0.0)
    }

    /// On its first body, at the offset d: -(k (|d| - L) + c |d|') d / |d|.
    fn spring_force(&self, spring: &Touch<A>, poses: &Poses<A>) -> Vec3<A> {
        let (Form::Distance { reach, .. }, Some(link)) = (&spring.form, self.link_of(spring.id))
        else {
            unreachable!("a spring is a link")
        };
        let offset = spring.offset(poses);
        if !self.has_direction(spring) {
            return offset.map(|part| part * -link.stiffness());
        }
        let distance = Expr::norm(&offset);
        let opening = dot(&offset, &spring.relative_velocity(poses)) * link.damping() / &distance;
        let tension = (&distance + Expr::from(reach)) * link.stiffness() + opening;
        vector::scaled(&offset, &-(tension / distance))
    }

    fn on_one_body(&self, body: usize, poses: &Poses<A>, clock: f64, band: usize) -> [Expr<A>; 6] {
        let (member, pose) = (&self.members[body], &poses[&body]);
        let (scenario, medium) = (member.scenario(), &member.world.medium);
        let mut load = medium.base.clone();
        let inputs = scenario.inputs().iter();
        let pressed = inputs.filter(|it| it.at <= clock && it.until.is_none_or(|end| clock < end));
        let thrusts = pressed.flat_map(|input| input.acceleration.entries());
        for (axis, part) in scenario.gravity().iter().copied().enumerate().chain(thrusts) {
            load.push(axis, &Ball::exact(part));
        }
        let [x, y, z, angular @ ..] = medium.accelerations(&pose.phase, &load);
        let mut linear = [x, y, z];
        if let Some(rows) = scenario.drag_by_speed() {
            let airspeed = self.airspeed(body, poses);
            let speed = Expr::norm(&airspeed);
            linear = add_scaled(&linear, &-(coefficient(rows, band, &speed) * speed), &airspeed);
        }

        let (axes, mut torque) = (pose.axes(self.dimensions()), vector::of([0.0; 3]));
        let [per_mass, per_moment] = self.mobility[body].each_ref().map(Expr::from);
        for given in scenario.forces().iter().filter(|force| force.acts_at(clock)) {
            let [force, point, twist] = given.vectors().map(vector::of);
            let (force, twist) = if given.is_in_body_frame() {
                let twist = add_scaled(&twist, &Expr::of(1.0), &cross(&point, &force));
                (along(&axes, &force), along(&axes, &twist))
            } else {
                let turned = cross(&along(&axes, &point), &force);
                (force, add_scaled(&twist, &Expr::of(1.0), &turned))
            };
            linear = add_scaled(&linear, &per_mass, &force);
            torque = add_scaled(&torque, &Expr::of(1.0), &twist);
        }
        let turned = match scenario.moments() {
            Some(&[a, b, c]) if a != b || b != c => {
                euler([a, b, c], &axes, &pose.phase.spin, &torque)
            }
            _ => vector::scaled(&torque, &per_moment),
        };
        from_fn(|it| if it < 3 { linear[it].clone() } else { &angular[it - 3] + &turned[it - 3] })
    }
}

/// Euler's equations, in the body's `axes`: I₁ ω₁' = τ₁ + (I₂ - I₃) ω₂ ω₃, and so on round.
fn euler<A: Kernels>(
    moments: [f64; 3],
    axes: &[Vec3<A>; 3],
    spin: &Vec3<A>,
    torque: &Vec3<A>,
) -> Vec3<A> {
    let own_spin = axes.each_ref().map(|axis| dot(axis, spin));
    let own = from_fn(|axis| {
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        let excess = Expr::of(moments[next]) - moments[last];
        (dot(&axes[axis], torque) + &own_spin[next] * &own_spin[last] * excess) / moments[axis]
    });
    along(axes, &own)
}
