//! Textbook steps, written in terms of the law's acceleration `f` or its solution.

use std::array::from_fn;

use super::{Body, World, speed_of};
use crate::law::fading_velocity;
use crate::rule::{Factor, Formula};
use crate::scenario::Law;
use crate::simulation::exact_step::Weights;
use crate::vector::{Scalar, add_scaled, difference};

impl<F: Scalar> World<F> {
    pub(super) fn formula_step(&self, formula: Formula, body: Body<F>, time: f64, h: F) -> Body<F> {
        let Body { position: p, velocity: v } = body;
        let [zero, one, two] = [0.0, 1.0, 2.0].map(F::nearest);
        let half = h / two;
        let f = |velocity: [F; 3], elapsed: F| {
            self.law_acceleration(velocity, v, time + elapsed.into())
        };
        let settle = |velocity: [F; 3]| self.limited(self.braked(velocity, v));
        let kick = |span: F, acceleration: [F; 3]| settle(add_scaled(v, span, acceleration));
        let gravity = self.unopposed(self.acceleration, v);
        let coast = |velocity: [F; 3], acceleration: [F; 3]| {
            add_scaled(p, h, add_scaled(velocity, half, acceleration))
        };

        let (position, velocity) = match formula {
            Formula::Euler => (add_scaled(p, h, v), kick(h, f(v, zero))),
            Formula::SemiImplicit => {
                let next = kick(h, f(v, zero));
                (add_scaled(p, h, next), next)
            }
            Formula::Multibody => {
                let most = Formula::MULTIBODY_CLAMP;
                let next = kick(h, f(v, zero))
                    .map(|component| F::nearest(component.into().clamp(-most, most)));
                (add_scaled(p, h, next), next)
            }
            Formula::Trapezoid => {
                let next = kick(h, f(v, zero));
                (add_scaled(p, half, add_scaled(v, one, next)), next)
            }
            Formula::KinematicDecay => {
                let damped = self.limited(from_fn(|axis| {
                    let wind = F::nearest(self.forces.wind[axis]);
                    wind + (v[axis] - wind)
                        * Factor::KeptPerSecond.evaluate(F::nearest(self.forces.damping[axis]), h)
                }));
                (
                    coast(damped, self.unopposed(self.acceleration, damped)),
                    settle(add_scaled(damped, h, self.acceleration)),
                )
            }
            Formula::KinematicExact => (
                coast(v, gravity),
                settle(from_fn(|axis| self.closed_form_velocity(axis, v[axis], time, h))),
            ),
            Formula::VelocityVerlet => {
                let first = f(v, zero);
                (coast(v, first), kick(half, add_scaled(first, one, f(kick(h, first), h))))
            }
            Formula::PositionVerlet => {
                let next = kick(h, f(v, half));
                (add_scaled(add_scaled(p, half, v), half, next), next)
            }
            Formula::Midpoint => {
                let middle = kick(half, f(v, zero));
                (add_scaled(p, h, middle), kick(h, f(middle, half)))
            }
            Formula::RungeKutta => {
                let f1 = f(v, zero);
                let v2 = kick(half, f1);
                let f2 = f(v2, half);
                let v3 = kick(half, f2);
                let f3 = f(v3, half);
                let v4 = kick(h, f3);
                let weigh = |a: [F; 3], b: [F; 3], c: [F; 3], d: [F; 3]| {
                    from_fn(|i| a[i] + two * (b[i] + c[i]) + d[i])
                };
                let sixth = h / F::nearest(6.0);
                (
                    add_scaled(p, sixth, weigh(v, v2, v3, v4)),
                    kick(sixth, weigh(f1, f2, f3, f(v4, h))),
                )
            }
            Formula::Exact => {
                // An axis without acceleration may be held or capped, and then only coasts.
                let (mut next, acceleration) = (body, f(v, zero));
                for axis in 0..3 {
                    if acceleration[axis] == zero {
                        next.position[axis] += v[axis] * h;
                    } else {
                        next = self.exact_on_axis(next, axis, h);
                    }
                }
                (next.position, settle(next.velocity))
            }
        };
        Body { position, velocity }
    }

    /// dv/dt. `start` is the velocity when the step began, which fixes the direction of a brake
    /// and whether the fall is capped: stages on either side of such a corner would cancel.
    fn law_acceleration(&self, velocity: [F; 3], start: [F; 3], time: f64) -> [F; 3] {
        let forces = &self.forces;
        let airspeed = difference(velocity, forces.wind.map(F::nearest));
        let acceleration = from_fn(|axis| {
            let (a, k) = (self.acceleration[axis], F::nearest(forces.damping[axis]));
            let faded = || k * F::nearest(libm::exp(-forces.damping[axis] * time));
            match forces.law {
                Law::None => a,
                Law::Linear => a - k * airspeed[axis],
                Law::Fading => a - faded() * airspeed[axis],
                Law::Launch => a - faded() * self.launch_velocity[axis],
                Law::Quadratic => {
                    a - (k + F::nearest(forces.coefficient) * speed_of(airspeed)) * airspeed[axis]
                }
                Law::Brake => {
                    let (moving, most) = (start[axis].into(), forces.deceleration[axis]);
                    a - F::nearest(if moving == 0.0 {
                        a.into().clamp(-most, most)
                    } else {
                        most.copysign(moving)
                    })
                }
            }
        });
        self.unopposed(acceleration, start)
    }

    /// Zeroes what a held button or the cap on falling would undo.
    fn unopposed(&self, acceleration: [F; 3], velocity: [F; 3]) -> [F; 3] {
        from_fn(|axis| {
            let capped = self.cap.is_some_and(|cap| {
                let pushed_down = acceleration[axis].into() * cap.down > 0.0;
                cap.axis == axis
                    && pushed_down
                    && velocity[axis] == F::nearest(cap.speed * cap.down)
            });
            if capped || self.held[axis].is_some() { F::nearest(0.0) } else { acceleration[axis] }
        })
    }

    /// As `move_toward` does, a brake stops an axis and does not reverse it.
    fn braked(&self, velocity: [F; 3], start: [F; 3]) -> [F; 3] {
        from_fn(|axis| {
            let holds = self.acceleration[axis].into().abs() <= self.forces.deceleration[axis];
            let reversed = velocity[axis].into() * start[axis].into() < 0.0;
            if self.forces.law == Law::Brake && holds && reversed {
                F::nearest(0.0)
            } else {
                velocity[axis]
            }
        })
    }

    fn closed_form_velocity(&self, axis: usize, velocity: F, time: f64, h: F) -> F {
        let (k, wind) = (self.forces.damping[axis], self.forces.wind[axis]);
        let (a, v, h) = (self.acceleration[axis].into(), velocity.into(), h.into());
        F::nearest(match self.forces.law {
            Law::Fading if k > 0.0 => wind + fading_velocity(v - wind, a, k, time, h),
            Law::Launch => {
                v + a * h
                    + self.launch_velocity[axis].into() * libm::exp(-k * time) * libm::expm1(-k * h)
            }
            _ => {
                let weights = Weights::new(k, h);
                v * weights.decay + (a + k * wind) * weights.once
            }
        })
    }

    fn exact_on_axis(&self, mut body: Body<F>, axis: usize, h: F) -> Body<F> {
        let (k, v) = (self.forces.damping[axis], body.velocity[axis]);
        let push = self.acceleration[axis] + F::nearest(k * self.forces.wind[axis]);
        let weights = Weights::new(k, h.into());
        body.position[axis] += v * F::nearest(weights.once) + push * F::nearest(weights.twice);
        body.velocity[axis] = v * F::nearest(weights.decay) + push * F::nearest(weights.once);
        body
    }
}
