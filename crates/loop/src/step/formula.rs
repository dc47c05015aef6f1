//! Textbook steps, written in terms of the law's acceleration `f` or its solution.

use std::array::from_fn;

use truearc_model::rule::Formula;
use truearc_model::scenario::Law;
use truearc_model::vector::{Scalar, add_scaled, difference, direction, dot};
use truearc_oracle::fading_velocity;

use super::dynamics::Dynamics;
use super::stride::{Narrowed, Stride, speed_of};

impl<F: Scalar, const BARE: bool> Stride<'_, F, BARE> {
    /// One substep, from `time`.
    #[inline(always)]
    pub(super) fn by_formula(
        &self,
        formula: Formula,
        start: Narrowed<F>,
        time: f64,
    ) -> Narrowed<F> {
        let h = self.substep;
        let Narrowed { position: p, velocity: v, mut was_clamped } = start;
        let [zero, one, two] = [0.0, 1.0, 2.0].map(F::nearest);
        let half = h / two;
        let f = |position: [F; 3], velocity: [F; 3], elapsed: F| {
            let time = time + elapsed.into();
            let by_law = self.law_acceleration(velocity, v, time);
            self.unopposed(self.with_forces(by_law, [position, velocity], time, h.into()), v)
        };
        // `move_toward` has a corner at its target, so it acts after the smooth forces.
        let settle =
            |velocity: [F; 3], span: F| self.limited(self.steered(self.braked(velocity, v), span));
        let kick = |span: F, acceleration: [F; 3]| settle(add_scaled(v, span, acceleration), span);
        let drift = |span: F, velocity: [F; 3]| add_scaled(p, span, velocity);
        let coast = |velocity: [F; 3], acceleration: [F; 3]| {
            let smooth = add_scaled(velocity, h, acceleration);
            let steering = difference(self.limited(self.steered(smooth, h)), self.limited(smooth));
            drift(h, add_scaled(add_scaled(velocity, half, acceleration), one / two, steering))
        };
        let mut within = |free: [F; 3], most: f64| {
            was_clamped |= free.iter().any(|&component| component.into().abs() > most);
            free.map(|component| F::nearest(component.into().clamp(-most, most)))
        };
        // What the kinematic rules take for gravity.
        let pull = || self.with_forces(self.acceleration, [p, v], time, h.into());

        let (position, velocity) = match formula {
            Formula::Euler => (drift(h, v), kick(h, f(p, v, zero))),
            Formula::SemiImplicit | Formula::Character => {
                let next = kick(h, f(p, v, zero));
                (drift(h, next), next)
            }
            Formula::Multibody => {
                let next = within(kick(h, f(p, v, zero)), Formula::MULTIBODY_CLAMP);
                (drift(h, next), next)
            }
            Formula::Trapezoid => {
                let next = kick(h, f(p, v, zero));
                (drift(half, add_scaled(v, one, next)), next)
            }
            Formula::Falling => {
                let down = direction(self.dynamics.gravity).unwrap_or_default().map(F::nearest);
                let mut next = kick(h, f(p, v, zero));
                let excess = dot(next, down) - F::nearest(Formula::FALLING_CLAMP);
                if excess > zero {
                    (next, was_clamped) = (add_scaled(next, -excess, down), true);
                }
                (drift(half, add_scaled(v, one, next)), next)
            }
            Formula::Leapfrog => {
                let mut first = f(p, v, zero);
                if !BARE && self.dynamics.is_leaping {
                    let Dynamics { gravity, gravity_scale, .. } = self.dynamics;
                    first = from_fn(|i| first[i] + F::nearest(gravity[i] * gravity_scale[i]));
                }
                let middle = within(kick(half, first), Formula::LEAPFROG_CLAMP);
                let end = drift(h, middle);
                let next = add_scaled(middle, half, f(end, middle, h));
                (end, within(settle(next, half), Formula::LEAPFROG_CLAMP))
            }
            Formula::KinematicDecay => {
                let drag = &self.dynamics.drag;
                let damped = self.limited(from_fn(|axis| {
                    let wind = F::nearest(drag.wind[axis]);
                    wind + (v[axis] - wind) * self.kept[0][axis]
                }));
                let pull = pull();
                (
                    coast(damped, self.unopposed(pull, damped)),
                    settle(add_scaled(damped, h, pull), h),
                )
            }
            Formula::KinematicExact => {
                let pull = pull();
                let along = |i: usize| self.closed_form_velocity(i, v[i], pull[i], time, h);
                let next = [along(0), along(1), along(2)];
                (coast(v, self.unopposed(pull, v)), settle(next, h))
            }
            Formula::VelocityVerlet => {
                let first = f(p, v, zero);
                let end = coast(v, first);
                let both = add_scaled(first, one, f(end, kick(h, first), h));
                (end, settle(add_scaled(v, half, both), h))
            }
            Formula::PositionVerlet => {
                let middle = drift(half, v);
                let next = kick(h, f(middle, v, half));
                (add_scaled(middle, half, next), next)
            }
            Formula::Midpoint => {
                let middle = kick(half, f(p, v, zero));
                (drift(h, middle), kick(h, f(drift(half, v), middle, half)))
            }
            Formula::RungeKutta => {
                let f1 = f(p, v, zero);
                let v2 = kick(half, f1);
                let f2 = f(drift(half, v), v2, half);
                let v3 = kick(half, f2);
                let f3 = f(drift(half, v2), v3, half);
                let v4 = kick(h, f3);
                let f4 = f(drift(h, v3), v4, h);
                let weigh = |a: [F; 3], b: [F; 3], c: [F; 3], d: [F; 3]| {
                    from_fn(|i| a[i] + two * (b[i] + c[i]) + d[i])
                };
                let sixth = h / F::nearest(6.0);
                (
                    drift(sixth, weigh(v, v2, v3, v4)),
                    settle(add_scaled(v, sixth, weigh(f1, f2, f3, f4)), h),
                )
            }
            Formula::Exact => {
                let end = self.exactly(start, time, h);
                (end.position, self.limited(end.velocity))
            }
        };
        Narrowed { position, velocity, was_clamped }
    }

    /// dv/dt under gravity, thrust and drag. `start` is the velocity when the step began, which
    /// fixes the direction of a brake: stages on either side of that corner would cancel.
    #[inline(always)]
    fn law_acceleration(&self, velocity: [F; 3], start: [F; 3], time: f64) -> [F; 3] {
        let forces = &self.dynamics.drag;
        match forces.law {
            Law::None => self.acceleration,
            Law::Linear => from_fn(|axis| {
                let airspeed = velocity[axis] - F::nearest(forces.wind[axis]);
                self.acceleration[axis] - F::nearest(forces.damping[axis]) * airspeed
            }),
            _ => self.nonlinear_acceleration(velocity, start, time),
        }
    }

    fn nonlinear_acceleration(&self, velocity: [F; 3], start: [F; 3], time: f64) -> [F; 3] {
        let forces = &self.dynamics.drag;
        let airspeed = difference(velocity, forces.wind.map(F::nearest));
        from_fn(|axis| {
            let (a, k) = (self.acceleration[axis], F::nearest(forces.damping[axis]));
            let faded = || k * F::nearest(libm::exp(-forces.damping[axis] * time));
            match forces.law {
                Law::None | Law::Linear => unreachable!("these are linear"),
                Law::Fading => a - faded() * airspeed[axis],
                Law::Launch => a - faded() * F::nearest(self.dynamics.launch_velocity[axis]),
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
        })
    }

    /// Zeroes what a held button or the cap on falling would undo, from the `velocity` at the
    /// step's start.
    #[inline]
    fn unopposed(&self, acceleration: [F; 3], velocity: [F; 3]) -> [F; 3] {
        if BARE {
            return acceleration;
        }
        from_fn(|axis| {
            let capped = self.dynamics.cap.is_some_and(|cap| {
                let pushed_down = acceleration[axis].into() * cap.down > 0.0;
                cap.axis == axis
                    && pushed_down
                    && velocity[axis] == F::nearest(cap.speed * cap.down)
            });
            if capped || self.dynamics.held[axis].is_some() {
                F::nearest(0.0)
            } else {
                acceleration[axis]
            }
        })
    }

    /// As `move_toward` does, a brake stops an axis and does not reverse it.
    #[inline]
    fn braked(&self, velocity: [F; 3], start: [F; 3]) -> [F; 3] {
        if BARE || self.dynamics.drag.law != Law::Brake {
            return velocity;
        }
        from_fn(|axis| {
            let holds =
                self.acceleration[axis].into().abs() <= self.dynamics.drag.deceleration[axis];
            let reversed = velocity[axis].into() * start[axis].into() < 0.0;
            if holds && reversed { F::nearest(0.0) } else { velocity[axis] }
        })
    }

    #[inline]
    fn closed_form_velocity(&self, axis: usize, velocity: F, pull: F, time: f64, h: F) -> F {
        let drag = &self.dynamics.drag;
        let (k, wind) = (drag.damping[axis], drag.wind[axis]);
        let (a, v, h) = (pull.into(), velocity.into(), h.into());
        F::nearest(match drag.law {
            Law::Fading if k > 0.0 => wind + fading_velocity(v - wind, a, k, time, h),
            Law::Launch => {
                let launch = self.dynamics.launch_velocity[axis];
                v + a * h + launch * libm::exp(-k * time) * libm::expm1(-k * h)
            }
            _ => {
                let weights = self.weights[axis];
                v * weights.decay + (a + k * wind) * weights.once
            }
        })
    }

    /// Each axis is one damped spring, seen from the anchor.
    #[inline(always)]
    fn exactly(&self, start: Narrowed<F>, time: f64, h: F) -> Narrowed<F> {
        let Narrowed { position: p, velocity: v, .. } = start;
        let spring = self.dynamics.spring.unwrap_or_default();
        let forces_at = |velocity: [F; 3]| {
            self.with_forces(self.law_acceleration(velocity, v, time), [p, velocity], time, 0.0)
        };
        let (carried, now) = (spring.velocity.map(F::nearest), forces_at(v));
        let (push, allowed, mut end) = (forces_at(carried), self.unopposed(now, v), start);
        for axis in 0..3 {
            if !BARE && (self.dynamics.held[axis].is_some() || allowed[axis] != now[axis]) {
                end.position[axis] += v[axis] * h;
                continue;
            }
            let weights = self.weights[axis];
            let [decay, once, twice] = [weights.decay, weights.once, weights.twice].map(F::nearest);
            let relative = v[axis] - carried[axis];
            end.position[axis] += carried[axis] * h + relative * once + push[axis] * twice;
            end.velocity[axis] = carried[axis] + relative * decay + push[axis] * once;
            // A `move_toward` is a constant force, or the weaker one that just reaches its target.
            let steered = self.steered(end.velocity, once)[axis];
            if steered != end.velocity[axis] && once > F::nearest(0.0) {
                end.position[axis] += (steered - end.velocity[axis]) / once * twice;
                end.velocity[axis] = steered;
            }
        }
        end
    }
}
