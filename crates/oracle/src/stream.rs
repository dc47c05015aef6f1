//! The pieces of a motion in order, solved as they are asked for and held to the limits.

use std::sync::Arc;

use truearc_math::kernels::Kernels;
use truearc_math::num::dd::Dd;
use truearc_math::num::precision::work_done;
use truearc_math::num::real::Real;
use truearc_message::error::Error;

use crate::interrupt::poll;
use crate::judge::Halt;
use crate::law::Motion;
use crate::margins::{Aim, FAINT_BITS, MOST_STEPS};
use crate::piece::{Piece, Rounder};
use crate::problem::Problem;
use crate::solver::{ExactEvent, Solver};

/// What to solve for.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub(super) with_events: bool,
    /// The work allowed, as `precision::work_done` counts it.
    pub(super) most_work: u64,
}

#[derive(Clone)]
pub(super) struct Pieces<A> {
    problem: Arc<Problem>,
    solver: Box<Solver<A>>,
    end: Real<A>,
    pub(super) is_finished: bool,
    work_left: u64,
}

impl<A: Kernels> Pieces<A> {
    pub(super) fn new(problem: &Arc<Problem>, request: Request) -> Result<Self, Halt> {
        Ok(Self {
            solver: Box::new(Solver::new(problem, request.with_events)?),
            problem: problem.clone(),
            end: problem.units.time(problem.end),
            is_finished: false,
            work_left: request.most_work,
        })
    }

    pub(super) fn aiming(mut self, aim: Aim) -> Self {
        self.solver.aim = aim;
        self
    }

    /// The same motion from here on in a plain double-double, if that has the range.
    pub(super) fn narrowed(&self) -> Option<Pieces<Dd>> {
        self.problem.is_moderate.then_some(())?;
        Some(Pieces {
            solver: Box::new(self.solver.narrowed()?),
            problem: self.problem.clone(),
            end: Real::of(self.problem.end),
            is_finished: self.is_finished,
            work_left: self.work_left,
        })
    }

    /// Where the next piece starts.
    pub(super) fn time(&self) -> &Real<A> {
        self.solver.time()
    }

    /// Whether any flight so far lacked a closed form.
    pub(super) fn has_taken_panels(&self) -> bool {
        self.solver.has_taken_panels()
    }

    pub(super) fn next(&mut self) -> Result<Option<Piece<A>>, Halt> {
        if self.is_finished {
            return Ok(None);
        }
        poll();
        let (was_at_end, work_before) = (*self.time() >= self.end, work_done());
        let piece = self.solver.advance(&self.end)?;
        // After an instant at the end, a last piece of no length holds the state that it left.
        self.is_finished = was_at_end || (piece.end >= self.end && !self.solver.is_fresh());
        let time = || self.problem.units.seconds(&piece.start);
        if self.solver.steps() > MOST_STEPS {
            return Err(Halt::Refused(Error::invalid(format!(
                "the motion is past the limit of {MOST_STEPS} stretches of flight at t = {:?}; shorten `duration`",
                time()
            ))));
        }
        self.work_left = self.work_left.checked_sub(work_done() - work_before).ok_or_else(|| {
            Halt::Refused(Error::accuracy(format!(
                "the accuracy cannot be kept past t = {:?}: the motion needs {} bits or more, and that is past \
                 the limit on work; shorten `duration` to before that time",
                time(),
                A::precision()
            )))
        })?;
        let length = (&piece.end - &piece.start).approximate();
        // A `linear` motion that nothing follows takes care of its own range.
        let is_final = |motion: &Motion<A>| self.is_finished && matches!(motion, Motion::Linear(_));
        let is_faint = |motion: &Motion<A>| {
            !is_final(motion) && motion.faintest(length).is_some_and(|bits| bits < FAINT_BITS)
        };
        if A::IS_DD && piece.flight.motions().any(is_faint) {
            return Err(Halt::Faint);
        }
        Ok(Some(piece))
    }

    /// A copy that will take the same steps again, whatever they count as work then.
    pub(super) fn checkpoint(&self) -> Self {
        Self { work_left: u64::MAX, ..self.clone() }
    }

    /// The events found since the last call.
    pub(super) fn take_events(&mut self) -> Vec<ExactEvent<A>> {
        self.solver.take_events()
    }

    /// The bits that have been lost to rounding so far.
    pub(super) fn lost(&self) -> u32 {
        self.solver.lost()
    }

    pub(super) fn rounder(&self) -> Rounder {
        Rounder { units: self.problem.units, spare_bits: self.problem.spare_bits::<A>(self.lost()) }
    }

    /// As [`Solver::lost_inputs`].
    pub(super) fn lost_inputs(&self) -> Vec<(usize, Option<f64>)> {
        self.solver.lost_inputs()
    }
}
