//! The textbook steps, on all the bodies at once.

use truearc_model::rule::Formula;
use truearc_model::vector::{difference, length};

use super::rigid::{Rigid, Twist};
use super::scene::Scene;

/// The steps that need only the accelerations.
pub(super) const TEXTBOOK: [Formula; 7] = [
    Formula::Euler,
    Formula::SemiImplicit,
    Formula::Trapezoid,
    Formula::VelocityVerlet,
    Formula::PositionVerlet,
    Formula::Midpoint,
    Formula::RungeKutta,
];

fn kicked(bodies: &[Rigid], span: f64, rates: &[Twist]) -> Vec<Rigid> {
    let mut bodies = bodies.to_vec();
    bodies.iter_mut().zip(rates).for_each(|(body, rates)| body.kick(span, *rates));
    bodies
}

impl Scene {
    fn drifted(&self, bodies: &[Rigid], span: f64, by: &[Rigid]) -> Vec<Rigid> {
        let mut bodies = bodies.to_vec();
        bodies
            .iter_mut()
            .zip(by)
            .for_each(|(it, by)| it.drift(span, by, self.scenario.dimensions()));
        bodies
    }

    /// One of [`TEXTBOOK`], from `time`, in the frame that started at `frame`. Returns the most
    /// that any velocity changed by.
    pub(super) fn step(&mut self, formula: Formula, [frame, time]: [f64; 2], h: f64) -> f64 {
        let (start, half) = (&self.bodies[..], h / 2.0);
        // Where the move is by the new velocity, half of the centripetal kick keeps a rod's length, and
        // the other half comes when the velocity is made square to it again. That is RATTLE.
        let share = if formula == Formula::SemiImplicit { 0.5 } else { 1.0 };
        let f = |bodies: &[Rigid], elapsed: f64| {
            self.accelerations(bodies, [frame, time + elapsed], share)
        };
        let coast = |bodies: &[Rigid], span: f64| self.drifted(bodies, span, bodies);
        // From the start, at the rates of `at`.
        let stage = |span: f64, at: &[Rigid], rates: &[Twist]| {
            kicked(&self.drifted(start, span, at), span, rates)
        };
        let mut end = match formula {
            Formula::Euler => stage(h, start, &f(start, 0.0)),
            Formula::SemiImplicit => coast(&kicked(start, h, &f(start, 0.0)), h),
            Formula::Trapezoid => coast(&kicked(&coast(start, half), h, &f(start, 0.0)), half),
            Formula::VelocityVerlet => {
                let first = f(start, 0.0);
                let moved = coast(&kicked(start, half, &first), h);
                kicked(&moved, half, &f(&kicked(&moved, half, &first), h))
            }
            Formula::PositionVerlet => {
                let middle = coast(start, half);
                coast(&kicked(&middle, h, &f(&middle, half)), half)
            }
            Formula::Midpoint => {
                let middle = stage(half, start, &f(start, 0.0));
                stage(h, &middle, &f(&middle, half))
            }
            _ => {
                let (mut at, mut end) = (start.to_vec(), start.to_vec());
                for (elapsed, next, weight) in
                    [(0.0, half, 1.0), (half, half, 2.0), (half, h, 2.0), (h, h, 1.0)]
                {
                    let (rates, span) = (f(&at, elapsed), h * weight / 6.0);
                    end = kicked(&self.drifted(&end, span, &at), span, &rates);
                    at = stage(next, &at, &rates);
                }
                end
            }
        };
        for (body, keys) in end.iter_mut().zip(self.scenario.bodies()) {
            body.normalize();
            for (speed, deceleration) in body.twist[0].iter_mut().zip(keys.deceleration()) {
                *speed -= speed.clamp(-deceleration * h, deceleration * h);
            }
        }
        let kicks = start.iter().zip(&end).map(|(a, b)| length(difference(a.twist[0], b.twist[0])));
        let kick = kicks.fold(0.0, f64::max);
        self.bodies = end;
        kick
    }

    /// Applies the inputs that came after one time, and by another.
    pub(super) fn press(&mut self, after: f64, by: f64) {
        for (body, keys) in self.bodies.iter_mut().zip(self.scenario.bodies()) {
            let mut due: Vec<_> =
                keys.inputs().iter().filter(|it| after < it.at && it.at <= by).collect();
            due.sort_by(|a, b| a.at.total_cmp(&b.at));
            for input in due {
                for (axis, speed) in body.twist[0].iter_mut().enumerate() {
                    let kept = input.velocity.get(axis).unwrap_or(*speed);
                    *speed = kept * input.scale.get(axis).unwrap_or(1.0)
                        + input.impulse.get(axis).unwrap_or(0.0);
                }
            }
        }
        self.keep_rods();
    }
}
