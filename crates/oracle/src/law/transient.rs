//! The part of a closed form that dies away. Computed by itself, it keeps its digits and its sign
//! long after it has vanished beside the rest.

use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;

use super::errors::Errors;
use super::linear::Linear;
use super::motion::{Evaluated, Motion};
use super::oscillator::Oscillator;
use crate::margins::FORMULA;

#[derive(Debug)]
pub(crate) struct Transient<A> {
    /// The same law with no steady force, from the start's distance to the steady motion.
    motion: Motion<A>,
    errors: Errors,
    /// The steady force, the damping and the stiffness.
    law: [Real<A>; 3],
    /// The rates at which its slowest and its fastest part decay.
    pub(crate) rates: [f64; 2],
}

fn law_of<A: Kernels>(motion: &Motion<A>) -> Option<[Real<A>; 3]> {
    match motion {
        Motion::Linear(linear) => Some([linear.force.clone(), linear.rate.clone(), Real::zero()]),
        Motion::Launch(parts) => {
            Some([parts.1.acceleration.clone(), parts.0.rate.clone(), Real::zero()])
        }
        Motion::Oscillator(spring) if !spring.damping.is_zero() => {
            Some([spring.force.clone(), spring.damping.clone(), Real::of(spring.stiffness)])
        }
        _ => None,
    }
}

impl<A: Kernels> Transient<A> {
    /// Of a motion that began with the errors `start`, if anything in it decays.
    pub(crate) fn of(motion: &Motion<A>, start: &Errors) -> Option<Self> {
        let law = law_of(motion)?;
        let (rate, force_error) = (law[1].approximate(), start.force + FORMULA * law[0].size());
        let glide = |velocity: Real<A>, error: f64| {
            let (position, force) = (Real::zero(), Real::zero());
            let motion = Motion::Linear(Linear { position, velocity, force, rate: law[1].clone() });
            (motion, Errors { velocity: error, ..Errors::default() }, rate)
        };
        let (motion, errors, slowest) = match motion {
            Motion::Linear(linear) => glide(
                &linear.velocity - &linear.force / &linear.rate,
                start.velocity + FORMULA * linear.velocity.size() + force_error / rate,
            ),
            Motion::Launch(parts) => {
                glide(parts.0.velocity.clone(), FORMULA * parts.0.velocity.size())
            }
            Motion::Oscillator(spring) => {
                let distance = spring.offset.size() + spring.anchor_travel.size();
                let errors = Errors {
                    position: start.position + FORMULA * distance + force_error / spring.stiffness,
                    velocity: start.velocity + FORMULA * spring.anchor_velocity.abs(),
                    force: 0.0,
                };
                let swing = Oscillator {
                    offset: &spring.offset - &spring.force / spring.stiffness,
                    force: Real::zero(),
                    anchor_velocity: 0.0,
                    anchor_travel: Real::zero(),
                    ..(**spring).clone()
                };
                (Motion::Oscillator(Box::new(swing)), errors, spring.slowest_rate())
            }
            _ => return None,
        };
        Some(Self { motion, errors, law, rates: [slowest, rate] })
    }

    /// Whether a motion obeys the same equation as the one that this is part of.
    pub(crate) fn shares_law_with(&self, motion: &Motion<A>) -> bool {
        law_of(motion).is_some_and(|law| law == self.law)
    }

    /// What it adds to the position and to the velocity after `time`.
    pub(crate) fn at(&self, time: &Real<A>) -> Evaluated<A> {
        let mut found = self.motion.at(time, &self.errors);
        if let Motion::Linear(Linear { rate, .. }) = &self.motion {
            // The distance that is still to be glided.
            found.values[0] = -(&found.values[1] / rate);
            found.errors[0] = &found.errors[1] / rate * 2.0;
        }
        found
    }
}
