//! A spring that is let go from rest, in closed form: x″ + 2ζω x′ + ω² x = 0.
//!
//! With ζ < 1 and β = √(1 − ζ²), each half swing lasts π / βω and keeps e^(−δ) of the last, where
//! the *decrement* δ is πζ / β. A `band` is a share of the first distance, between 0 and 1.

use std::f64::consts::{PI, TAU};

use libm::{cos, exp, expm1, hypot, log, sin};
use truearc_math::bisection::bisect;

/// A swing that passes the band by no more than rounding only touches it.
const TOUCH: f64 = 1e-12;

/// A spring, for each unit of mass.
#[derive(Clone, Copy, Debug)]
pub struct Oscillator {
    /// ω, in radians a second without damping.
    pub angular_frequency: f64,
    /// ζ, which is 1 for critical damping.
    pub ratio: f64,
}

impl Oscillator {
    /// The ratio whose first swing passes the anchor by this share, which is over 0 and at most 1.
    pub fn ratio_for_overshoot(share: f64) -> f64 {
        ratio_for_decrement(log(share).abs())
    }

    /// The time from one peak to the next, if it swings.
    pub fn damped_period(self) -> Option<f64> {
        (self.ratio < 1.0).then(|| TAU / (self.angular_frequency * beta(self.ratio)))
    }

    /// The share of the first distance by which it passes the anchor.
    pub fn overshoot(self) -> f64 {
        if self.ratio < 1.0 { exp(-PI * self.ratio / beta(self.ratio)) } else { 0.0 }
    }

    /// The last time at which it is outside the band. Infinite without damping.
    pub fn settling_time(self, band: f64) -> f64 {
        settling(self.ratio, band) / self.angular_frequency
    }

    /// The spring of this frequency that settles soonest: its first swing just touches the band.
    pub fn quickest(angular_frequency: f64, band: f64) -> Self {
        Self { angular_frequency, ratio: Self::ratio_for_overshoot(band) }
    }

    /// The least and the most damped springs of this frequency that have settled by `time`, if any
    /// has. The first settles sooner if `time` lies in a jump, where a swing stops leaving the band.
    pub fn settled_by(angular_frequency: f64, time: f64, band: f64) -> Option<[Self; 2]> {
        let (phase, decay) = (angular_frequency * time, -log(band));
        let has_settled = |ratio: f64| settling(ratio, band) <= phase;
        // From this ratio on, the nth swing stays within the band.
        let touching = |swing: f64| ratio_for_decrement(decay / swing);
        has_settled(touching(1.0)).then_some(())?;
        // While n swings leave the band, the phase is over nπ. As the ratio grows it may rise, and
        // then falls to that of the nth peak, √(n²π² + decay²). So few values of n need trying.
        let tries = 0..=(decay / PI) as u32 + 1;
        let mut counts = tries.map(|fewer| ((phase / PI).floor() - f64::from(fewer)).max(0.0));
        let least = counts.find_map(|swings| {
            let start = touching(swings + 1.0);
            if has_settled(start) {
                return Some(start);
            }
            (hypot(swings * PI, decay) <= phase)
                .then(|| bisect([start, touching(swings)], 0.0, has_settled)[1])
        });
        // Only rounding leaves none, with so many swings that their envelope is exact.
        let least = least.unwrap_or(decay / phase);
        // More than e^(−phase / ζ) remains of a strongly damped spring.
        let [most, _] = bisect([touching(1.0), 1.0 + phase / decay], 0.0, |it| !has_settled(it));
        Some([least, most].map(|ratio| Self { angular_frequency, ratio }))
    }
}

/// √|1 − ζ²|
fn beta(ratio: f64) -> f64 {
    (1.0 - ratio).abs().sqrt() * (1.0 + ratio).sqrt()
}

fn ratio_for_decrement(decrement: f64) -> f64 {
    decrement / hypot(PI, decrement)
}

/// The share of the first distance that remains at the phase ωt.
fn remaining(ratio: f64, phase: f64) -> f64 {
    let beta = beta(ratio);
    if ratio < 1.0 {
        exp(-ratio * phase) * (cos(beta * phase) + ratio * sin(beta * phase) / beta)
    } else if ratio == 1.0 {
        exp(-phase) * (1.0 + phase)
    } else {
        // The slow rate ζ − β, in a form that does not cancel.
        let slow = (ratio + beta).recip();
        exp(-slow * phase) * (1.0 - slow * expm1(-2.0 * beta * phase) / (2.0 * beta))
    }
}

/// The phase ωt of the last exit from the band.
fn settling(ratio: f64, band: f64) -> f64 {
    let fall_to =
        |share: f64, end: f64| bisect([0.0, end], 0.0, |at| remaining(ratio, at) <= share)[1];
    let decay = -log(band);
    if ratio >= 1.0 {
        // With u = phase / 2ζ, at most (1 + u) e^(−u) remains, which is under e^(1 − u / 2).
        return fall_to(band, 4.0 * ratio * (1.0 + decay));
    }
    let half_swing = PI / beta(ratio);
    let decrement = ratio * half_swing;
    // Each peak is a release from rest, so the exit follows the last one outside the band.
    let swings = (decay / decrement * (1.0 - TOUCH)).ceil() - 1.0;
    swings * half_swing + fall_to(exp(swings * decrement - decay), half_swing)
}
