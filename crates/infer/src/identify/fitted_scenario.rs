//! The scenario that a fit describes.

use truearc_message::digits::roundest;
use truearc_message::error::Error;
use truearc_model::scenario::{Drag, Spring};
use truearc_model::vector::{difference, length};
use truearc_oracle::Scenario;

use super::identification::Identification;
use super::ranking::Candidate;

impl Identification {
    /// The main flight under the best candidate, without surfaces, and with each number cut to the
    /// digits that the log supports. Its time 0 is the flight's start. `None` if no
    /// rule fits.
    ///
    /// # Errors
    ///
    /// If the fitted numbers are out of a scenario's range.
    pub fn scenario(&self) -> Result<Option<Scenario>, Error> {
        let Some(best) = self.candidates.first() else { return Ok(None) };
        let unrounded = self.rounded_within(0.0, best)?;
        // The numbers' errors offset each other, so rounding each by its own may change the path.
        let keeps_path = |rounded: &Scenario| {
            (0..=8).all(|eighth| {
                let time = unrounded.duration() * f64::from(eighth) / 8.0;
                let [a, b] = [rounded, &unrounded].map(|one| one.state_at(time).ok());
                a.zip(b).is_some_and(|(a, b)| {
                    length(difference(a.position, b.position)) <= self.precision
                })
            })
        };
        let shares = [1.0, 0.1, 1e-2, 1e-3, 1e-4].into_iter();
        let mut roundings = shares.filter_map(|share| self.rounded_within(share, best).ok());
        Ok(Some(roundings.find(keeps_path).unwrap_or(unrounded)))
    }

    /// The flight with each number moved by at most `share` of its uncertainty.
    fn rounded_within(&self, share: f64, best: &Candidate) -> Result<Scenario, Error> {
        let number = |value: f64, uncertainty: f64| roundest(value, share * uncertainty);
        let tidy = |vector: &[f64], uncertainty: f64| -> Vec<f64> {
            vector[..best.gravity.len()].iter().map(|&value| number(value, uncertainty)).collect()
        };
        let mut gravity = tidy(&best.gravity, best.gravity_uncertainty);
        let mut builder = Scenario::builder().hz(self.hz).duration(self.end_time - self.start_time);
        if let Some(cap) = self.clamp.as_ref().filter(|clamp| clamp.is_fall_cap(best)) {
            // A cap needs gravity on its own axis alone.
            let across = gravity
                .iter_mut()
                .enumerate()
                .filter(|(axis, _)| cap.axis.map(|it| it as usize) != Some(*axis));
            across.for_each(|(_, part)| *part = 0.0);
            builder = builder.max_fall_speed(cap.speed);
        }
        builder = builder.gravity(gravity).position(tidy(&best.start[0], self.precision));
        builder = builder.velocity(tidy(&best.start[1], best.velocity_uncertainty));
        let Some(damping) = best.damping.map(|damping| number(damping, best.damping_uncertainty))
        else {
            return builder.drag(Drag::fixed(best.rule)).build();
        };
        let constant =
            |value: Option<f64>, uncertainty: Option<f64>| Some(number(value?, uncertainty?));
        if let (Some(stiffness), Some(anchor)) =
            (constant(best.stiffness, best.stiffness_uncertainty), &best.anchor)
        {
            return builder
                .spring(
                    Spring::new(tidy(anchor, best.anchor_uncertainty), stiffness)
                        .with_damping(damping),
                )
                .build();
        }
        if let Some((lift, within)) = best.lift.zip(best.lift_uncertainty) {
            let spin = lift.map(|part| number(part, within));
            builder =
                builder.lift(1.0).spin(&spin[if best.gravity.len() == 2 { 2.. } else { 0.. }]);
        }
        let drag = match constant(best.coefficient, best.coefficient_uncertainty) {
            Some(coefficient) if !best.rule.is_quadratic() && damping == 0.0 => {
                Drag::quadratic(coefficient)
            }
            Some(coefficient) if !best.rule.is_quadratic() => {
                Drag::quadratic(coefficient).rate(damping)
            }
            _ if best.law == "none" || best.lift.is_some() && damping == 0.0 => Drag::none(), // Only a number per step takes the rate that it was tuned at.
            _ if best.rule.damps_per_step() => Drag::engine(best.rule, damping).engine_hz(self.hz),
            _ => Drag::engine(best.rule, damping),
        };
        builder.drag(drag).build()
    }
}
