//! What a hand-written step may do that no rule does.

use truearc_model::vector::{add_scaled, difference, length};

use crate::integrator::Displacement;
use crate::truncation::{Rounding, Truncated};

/// A contact's own rounding leaves a body this near to the whole number that it was put at.
const NEARLY_WHOLE: f64 = 1e-5;

#[derive(Clone, Copy, Debug)]
struct Truncation {
    part: Truncated,
    rounding: Rounding,
    axes: [bool; 3],
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Adjustments {
    displacement: Displacement,
    pub(crate) move_scale: f64,
    pub(crate) most_speed: f64,
    pub(crate) most_on_axis: [f64; 3],
    /// A lerp by a weight over 1 goes past its target.
    pub(crate) lerps_overshoot: bool,
    truncation: Option<Truncation>,
    tie: f64,
}

impl Adjustments {
    pub(crate) fn new(displacement: Displacement, tie: f64) -> Self {
        Self {
            displacement,
            move_scale: 1.0,
            most_speed: f64::INFINITY,
            most_on_axis: [f64::INFINITY; 3],
            lerps_overshoot: false,
            truncation: None,
            tie,
        }
    }

    pub(crate) fn truncate(&mut self, part: Truncated, rounding: Rounding, axes: [bool; 3]) {
        self.truncation = Some(Truncation { part, rounding, axes });
    }

    pub(super) fn truncates(&self, part: Truncated) -> bool {
        self.truncation.is_some_and(|it| it.part == part)
    }

    /// `vector`, made whole if it is the part that is.
    pub(super) fn truncated(&self, part: Truncated, vector: [f64; 3]) -> [f64; 3] {
        let Some(own) = self.truncation.filter(|it| it.part == part) else { return vector };
        let whole = |axis: usize| own.rounding.apply(vector[axis], self.tie);
        [0, 1, 2].map(|axis| if own.axes[axis] { whole(axis) } else { vector[axis] })
    }

    /// The velocity that the body moves by. It is kept out of line, since no rule's own step calls it.
    #[cold]
    pub(super) fn limited(&self, velocity: [f64; 3]) -> [f64; 3] {
        let most = self.most_on_axis;
        let mut velocity = [0, 1, 2].map(|i| velocity[i].min(most[i]).max(-most[i]));
        if self.most_speed.is_finite() {
            let excess = (length(velocity) / self.most_speed).max(1.0);
            velocity = velocity.map(|part| part / excess);
        }
        self.truncated(Truncated::Velocity, velocity)
    }

    /// Where a step ends, if the scheme moved it `from` one place `to` another, and its mean
    /// velocity would have moved it by `mean`.
    pub(super) fn destination(
        &self,
        [from, to]: [[f64; 3]; 2],
        mean: [f64; 3],
        gravity: [f64; 3],
    ) -> [f64; 3] {
        let by_mean = |axis: usize| match self.displacement {
            Displacement::ByScheme => false,
            Displacement::Mean => true,
            Displacement::MeanAlongGravity => gravity[axis] != 0.0,
        };
        let to = [0, 1, 2].map(|i| if by_mean(i) { from[i] + mean[i] } else { to[i] });
        if self.move_scale == 1.0 {
            return to;
        }
        add_scaled(from, self.move_scale, difference(to, from))
    }
}

/// A position without what a contact's rounding added to its whole numbers.
pub(super) fn settled(position: [f64; 3]) -> [f64; 3] {
    position.map(|x| if (x - x.round()).abs() < NEARLY_WHOLE { x.round() } else { x })
}
