//! A spring: y'' = f - c y' - k y, where y = p - u t is the position in the anchor's frame.
//!
//! Let S be the motion from y = 0 and y' = 1 with no force, I its integral, and C = 1 - k I. Then
//!
//! y = y₀ + y₀' S + (f - k y₀) I  and  y' = y₀' S' + (f - k y₀) S.
//!
//! These are summed as series over a short time, which is then doubled. No root of the
//! characteristic equation appears, so critical damping is no special case.

use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;
use truearc_math::polynomial::Polynomial;
use truearc_model::geometry::margins::BOX_LEEWAY;

use super::errors::Errors;
use crate::margins::FORMULA;

#[derive(Clone, Debug)]
pub(crate) struct Oscillator<A> {
    /// y₀
    pub(super) offset: Real<A>,
    /// y₀'
    pub(super) slip: Real<A>,
    pub(super) force: Real<A>,
    pub(super) damping: Real<A>,
    pub(super) stiffness: f64,
    /// u, and u t at the start.
    pub(super) anchor_velocity: f64,
    pub(super) anchor_travel: Real<A>,
}

/// C, S, S' and I at one time.
pub(crate) struct Response<A> {
    pub(crate) cosine: Real<A>,
    pub(crate) sine: Real<A>,
    pub(crate) slope: Real<A>,
    integral: Real<A>,
}

impl<A: Kernels> Oscillator<A> {
    /// No part of the motion changes at a higher rate.
    fn pace(&self) -> f64 {
        self.damping.approximate() + self.stiffness.sqrt()
    }

    /// The series of a solution of z'' = -c z' - k z, in powers of the time over `step`, from its
    /// first two terms. The step is at most about 2 / pace.
    fn series(&self, first: [Real<A>; 2], step: &Real<A>) -> Vec<Real<A>> {
        let (damping, stiffness) = (&self.damping * step, step * step * self.stiffness);
        let size = first[0].abs().max(first[1].abs());
        let mut terms = Vec::from(first);
        for n in 2.. {
            let pulled = &damping * &terms[n - 1] + &stiffness * &terms[n - 2] / (n - 1) as f64;
            terms.push(pulled / -(n as f64));
            if terms[n - 1..].iter().all(|term| term.vanishes_beside(&size, 6))
                || n > 8 * A::precision() as usize
            {
                break;
            }
        }
        terms
    }

    // Twice the time is the same motion twice over, so its matrix is the square of this one.
    pub(crate) fn response(&self, time: &Real<A>) -> Response<A> {
        let doublings = (time.bits() + libm::log2(self.pace()) + 1.0).ceil().max(0.0) as i32;
        let step = time.shifted(-doublings);
        let (mut sine, mut slope, mut integral) = (Real::zero(), Real::zero(), Real::zero());
        for (n, term) in self.series([Real::zero(), Real::of(1.0)], &step).iter().enumerate().rev()
        {
            (sine, slope) = (sine + term, slope + term * n as f64);
            integral = integral + term / (n + 1) as f64;
        }
        (sine, integral) = (sine * &step, integral * &step * &step);
        let mut cosine = -(&integral * self.stiffness) + 1.0;
        for _ in 0..doublings {
            let squared = &sine * &sine;
            integral = &integral * (&cosine + 1.0) + &squared;
            sine = sine * (&cosine + &slope);
            let pulled = squared * self.stiffness;
            (cosine, slope) = (&cosine * &cosine - &pulled, &slope * &slope - pulled);
        }
        Response { cosine, sine, slope, integral }
    }

    /// Whether the position is better measured from the equilibrium, which it may decay to, than
    /// from the start. Under a faint spring the equilibrium is too far away.
    fn is_late(&self, response: &Response<A>) -> bool {
        response.cosine < 0.5
    }

    fn acceleration(&self) -> Real<A> {
        &self.force - &self.offset * self.stiffness
    }

    pub(crate) fn at(&self, time: &Real<A>, response: &Response<A>) -> (Real<A>, Real<A>) {
        let acceleration = self.acceleration();
        let unmoved = match self.is_late(response) {
            true => (&self.force - &acceleration * &response.cosine) / self.stiffness,
            false => &self.offset + &acceleration * &response.integral,
        };
        (
            unmoved
                + &self.slip * &response.sine
                + &self.anchor_travel
                + time * self.anchor_velocity,
            &self.slip * &response.slope + acceleration * &response.sine + self.anchor_velocity,
        )
    }

    // Each doubling doubles the relative error, and errors ride on the envelope, not on the value.
    pub(crate) fn errors(&self, time: f64, response: &Response<A>, start: &Errors) -> [Real<A>; 2] {
        let (frequency, growth) = (self.stiffness.sqrt(), FORMULA * (1.0 + self.pace() * time));
        let Response { cosine, sine, slope, .. } = response;
        let envelope = cosine.weighed(1.0) + slope.weighed(1.0) + sine.weighed(frequency);
        let carried = self.anchor_travel.size() + self.anchor_velocity.abs() * time;
        let position = start.position + FORMULA * (self.offset.size() + self.anchor_travel.size());
        let force = start.force + FORMULA * self.force.size();
        let velocity =
            start.velocity + growth * self.slip.size() + FORMULA * self.anchor_velocity.abs();
        let acceleration = force + self.stiffness * position + growth * self.acceleration().size();
        let swing = time.min(1.0 / frequency);
        let unmoved = match self.is_late(response) {
            true => envelope.weighed(acceleration / self.stiffness) + force / self.stiffness,
            false => Real::of(position + 2.0 * acceleration * swing * swing),
        };
        [
            unmoved + envelope.weighed(velocity * swing) + FORMULA * carried,
            envelope.weighed(velocity + acceleration * swing)
                + FORMULA * self.anchor_velocity.abs(),
        ]
    }

    /// The rate at which the slowest part decays, to a few digits.
    pub(super) fn slowest_rate(&self) -> f64 {
        let rate = self.damping.approximate();
        let root = (rate * rate - 4.0 * self.stiffness).max(0.0).sqrt();
        (rate / 2.0).min(2.0 * self.stiffness / (rate + root))
    }

    /// Bounds on the position up to `time`, to a few digits, if it starts within these `errors` of
    /// the position and the velocity. The energy, y'² + k (y - f/k)², never grows.
    pub(super) fn range(&self, time: f64, errors: [f64; 2]) -> [f64; 2] {
        let (balance, start) =
            (self.force.approximate() / self.stiffness, self.offset.approximate());
        let travels =
            [0.0, time].map(|it| self.anchor_travel.approximate() + self.anchor_velocity * it);
        let speed = self.slip.size() + errors[1];
        let swing = libm::hypot((start - balance).abs() + errors[0], speed / self.stiffness.sqrt());
        let swing =
            swing + BOX_LEEWAY * (swing + balance.abs() + travels[0].abs() + travels[1].abs());
        [balance + travels[0].min(travels[1]) - swing, balance + travels[0].max(travels[1]) + swing]
    }

    /// The rate of an overdamped motion's slow part, once its fast part no longer shows.
    fn creep_rate(&self) -> Option<Real<A>> {
        let discriminant = &self.damping * &self.damping - 4.0 * self.stiffness;
        (discriminant > 12.0 * self.stiffness).then_some(())?;
        let rate = Real::of(2.0 * self.stiffness) / (&self.damping + discriminant.sqrt());
        let fast = &self.slip - self.acceleration() * &rate / self.stiffness;
        // The slip and the offset were rounded in the world's frame.
        let distance = self.offset.abs() + self.anchor_travel.abs();
        let size = self.slip.abs() + distance * &rate + self.anchor_velocity.abs();
        fast.vanishes_beside(&size, -10).then_some(rate)
    }

    /// The rate at which the motion changes; `None` once it is too small to show beside `speed`.
    pub(super) fn visible_rate(&self, speed: f64) -> Option<f64> {
        let frequency = self.stiffness.sqrt();
        let swing = self.slip.abs() + self.acceleration().abs() / frequency;
        // The offset was rounded in the world's frame.
        let distance = self.offset.abs() + self.anchor_travel.abs();
        let noise = Real::of(speed.max(self.anchor_velocity.abs())) + distance * frequency;
        let rate = || self.creep_rate().map_or(self.pace(), |rate| rate.approximate());
        (!swing.vanishes_beside(&noise, -7)).then(rate)
    }

    /// The velocity in powers of the time over 2^`exponent`, which is at most 2 / `visible_rate`.
    pub(super) fn velocity_series(&self, exponent: i32) -> Polynomial<A> {
        let mut series = match self.creep_rate() {
            Some(rate) => super::linear::decay_series(
                self.slip.clone(),
                -(&self.slip * &rate),
                &rate,
                exponent,
            ),
            None => {
                let change = (self.acceleration() - &self.damping * &self.slip).shifted(exponent);
                Polynomial(self.series([self.slip.clone(), change], &Real::power_of_two(exponent)))
            }
        };
        series.0[0] = &series.0[0] + self.anchor_velocity;
        series
    }
}
