//! Deciding signs, and saying so when the precision cannot.

use std::cell::Cell;
use std::cmp::Ordering;

use truearc_math::expression::Expr;
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_math::num::real::Real;
use truearc_message::error::Error;

use crate::margins::SLACK_BITS;

/// Why a solution stopped. Times are in seconds.
#[derive(Clone, Debug)]
pub(super) enum Halt {
    /// Two quantities agree as far as this precision shows, when so many bits have been `lost`.
    Tie {
        time: f64,
        lost: u32,
    },
    /// A value has too few digits right to be rounded, but is near no tie.
    Blurred {
        time: f64,
    },
    /// Errors have grown too large for this precision.
    Inaccurate {
        time: f64,
    },
    /// A velocity decays below the range of a plain double-double.
    Faint,
    Refused(Error),
}

impl Halt {
    /// Of two doubts of a rounding, the one that needs the higher precision, or else the first.
    pub(super) fn worse(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        match (first, second) {
            (Some(Self::Blurred { .. }), tie @ Some(Self::Tie { .. })) => tie,
            (first, second) => first.or(second),
        }
    }
}

/// Compares quantities with zero, and notes any comparison that their error leaves open.
pub struct Judge {
    /// An error of 1, with its slack, is 2 to this power.
    unit: i32,
    met_tie: Cell<bool>,
}

impl Judge {
    /// Errors are in last places times 2^`growth`.
    pub(super) fn new<A: Kernels>(growth: i32) -> Self {
        Self { unit: growth + SLACK_BITS - A::precision(), met_tie: Cell::new(false) }
    }

    pub(super) fn unit(&self) -> i32 {
        self.unit
    }

    /// How far from the truth a number with this error may be.
    pub(super) fn slack<A: Kernels>(&self, error: f64) -> Real<A> {
        Real::of(error.min(f64::MAX)).shifted(self.unit)
    }

    /// The slack of an error of 1, in plain `f64`.
    pub(super) fn rough_slack(&self) -> f64 {
        libm::scalbn(1.0, self.unit)
    }

    /// The sign, if the error leaves no doubt of it.
    pub(super) fn certain_sign<A: Kernels>(&self, ball: &Ball<A>) -> Option<Ordering> {
        let is_clear = ball.radius == 0.0 || ball.value.abs() > self.slack(ball.radius);
        ball.value.partial_cmp(&0.0).filter(|_| is_clear)
    }

    /// The sign. One that is in doubt is taken as zero, and noted as a tie unless it was `expected`
    /// to be zero.
    pub(super) fn sign_of<A: Kernels>(&self, ball: &Ball<A>, expected: bool) -> Ordering {
        let sign = self.certain_sign(ball);
        if sign.is_none() && !expected {
            self.note_tie();
        }
        sign.unwrap_or(Ordering::Equal)
    }

    pub(super) fn sign<A: Kernels>(&self, quantity: &Expr<A>) -> Ordering {
        self.sign_of(quantity.ball(), false)
    }

    /// Whether the change of a quantity so dwarfs its error that it passes through zero, and does not
    /// just tend to it.
    pub(super) fn is_steep<A: Kernels>(&self, change: &Ball<A>) -> bool {
        change.value.abs() > self.slack::<A>(change.radius).shifted(A::precision() / 2)
    }

    /// Whether every part is within its error of zero, where nothing hangs on its being exactly so.
    pub(super) fn is_negligible<A: Kernels>(&self, parts: &[Expr<A>]) -> bool {
        parts.iter().all(|part| self.sign_of(part.ball(), true).is_eq())
    }

    /// Whether a vector's term of this order is surely not zero.
    pub(super) fn has_length<A: Kernels>(&self, vector: &[Expr<A>], order: usize) -> bool {
        let terms: Vec<Ball<A>> = vector.iter().map(|part| part.term(order)).collect();
        self.certain_sign(&Ball::norm(&terms)) == Some(Ordering::Greater)
    }

    pub(super) fn note_tie(&self) {
        self.met_tie.set(true);
    }

    pub(super) fn met_tie(&self) -> bool {
        self.met_tie.get()
    }
}
