//! How a drag, a spring, a growing push or a lift stands to its twin's.

use truearc_model::rule::Factor;

use super::{LEAST_EFFECT, Matching};
use crate::diff::edit::Edit;
use crate::diff::relation::{Constant, Relation, Way};
use crate::segments::{Estimate, Fit};

/// A ramp and a decay are alike until they have moved the body by many times its noise.
const RAMP_OR_DECAY: f64 = 3.0;
/// The ways to turn a rate into the share that a frame keeps.
const FACTORS: [Factor; 3] = [Factor::Exponential, Factor::Taylor(1), Factor::Implicit];

impl Matching<'_> {
    /// The share of the velocity that a frame takes.
    pub(super) fn loss(&self, fits: [&Fit; 2]) -> Relation {
        let values = [0, 1].map(|at| {
            let (fit, frames) = (fits[at], self.pieces[at].segment.frames() as f64);
            let change =
                fit.velocities.iter().fold(0.0, |most, it| (it - fit.speed.value).abs().max(most));
            let moved = change / self.pair.rates[at] * frames.min(fit.loss.value.abs().recip());
            let blur = libm::hypot(
                LEAST_EFFECT / frames,
                fit.loss.value * RAMP_OR_DECAY * fit.floor / moved,
            );
            Estimate { deviation: libm::hypot(fit.loss.deviation, blur), ..fit.loss }
        });
        let (first, whole) = (values[0].value, self.whole(0, 1));
        // The second log's frame, in the first's, on the game's own clock.
        let step = whole.factor * self.pair.ratio().powi(whole.power - 1);
        // Substeps fall between the formulas, and a spring's pull takes its own share.
        let swing = fits[0].stiffness.value.abs().sqrt() / self.pair.rates[0];
        let between = (first.abs().min(1.0) / 8.0 + swing / 2.0) * f64::from(step != 1.0);
        let by_formula = |factor: Factor| {
            let rate = factor.number_for(-libm::log1p(-first), 1.0);
            let share = rate.map_or(first * step, |rate| 1.0 - factor.evaluate(rate, step));
            Way { factor: share / first, blur: between * share.abs(), ..Way::SOUND }
        };
        let mut ways = FACTORS.map(by_formula).to_vec();
        let damps = values.iter().all(|it| it.value > 2.0 * it.deviation);
        ways.extend((self.has(Edit::Damping) && damps).then_some(Way::scaled(Edit::Damping, 0)));
        let times_dt = (1.0 - (1.0 - first) * step) / first;
        let times_dt = Way { factor: times_dt, ..Way::scaled(Edit::FactorTimesDt, 0) };
        ways.extend(self.has(Edit::FactorTimesDt).then_some(times_dt));
        let found = self.relate(Constant::Loss, values, (Way::SOUND, &ways), 0.0);
        Relation { power: whole.power.max((found.edit == Some(Edit::Damping)).into()), ..found }
    }

    pub(super) fn stiffness(&self, fits: [&Fit; 2]) -> Relation {
        let ways = self.ways(|edit| match edit {
            Edit::Push(power) => Some(Way::scaled(edit, power)),
            _ => None,
        });
        let share = fits[0].loss.value.abs().min(1.0) / 2.0;
        self.relate(
            Constant::Stiffness,
            fits.map(|it| it.stiffness),
            (self.whole(1, 2), &ways),
            share,
        )
    }

    pub(super) fn jerk(&self, fits: [&Fit; 2]) -> Relation {
        // A force that piles up starts from a frame or two of its own growth.
        let piles_up = |it: &Fit| {
            it.push.value.abs()
                < 3.0 * (it.jerk.value.abs() * self.pair.frame() + it.push.deviation)
        };
        let is_kept = |edit| edit == Edit::KeptForce && fits.into_iter().all(piles_up);
        let ways = self.ways(|edit| is_kept(edit).then_some(Way::scaled(edit, 1)));
        self.relate(Constant::Jerk, fits.map(|it| it.jerk), (self.whole(1, 3), &ways), 0.0)
    }

    /// A number per second, which one kind of edit applies once a frame.
    pub(super) fn rate(
        &self,
        constant: Constant,
        values: [Estimate; 2],
        is_its: fn(Edit) -> bool,
    ) -> Relation {
        let ways = self.ways(|edit| is_its(edit).then_some(Way::scaled(edit, 1)));
        let share = (values[0].value / self.pair.rates[0]).abs();
        self.relate(constant, values, (self.whole(0, 1), &ways), share)
    }
}
