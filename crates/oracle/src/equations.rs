//! A smooth motion as formulas: what a free flight or the solver hands to a draft.

use truearc_math::expression::{Expr, Gradient, VARIABLES};
use truearc_math::num::ball::Ball;
use truearc_math::num::dd::Dd;

use crate::law::taylor::Accelerations;
use crate::law::{Body, Freedom, Phase};

/// A smooth motion from time 0, for as long as its guards stay above zero.
pub(crate) struct Equations {
    pub(crate) start: Body<Dd>,
    /// The errors of the start, in last places.
    pub(crate) errors: Gradient,
    /// From [`Equations::variables`].
    pub(crate) phase: Phase<Dd>,
    pub(crate) accelerations: Accelerations<Dd>,
    pub(crate) guards: Vec<Expr<Dd>>,
}

impl Equations {
    /// The variables to write the formulas on.
    pub(crate) fn variables(start: &Body<Dd>, freedom: Freedom) -> Phase<Dd> {
        let phase = start.variables(freedom, &[0.0; VARIABLES], 1);
        phase.time.push(Ball::exact(1.0));
        phase
    }
}
