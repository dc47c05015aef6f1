//! A motion in one arithmetic, solved from its start and only as far as has been needed.

use std::sync::Arc;

use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;

use crate::judge::Halt;
use crate::piece::{Piece, Rounder};
use crate::problem::Problem;
use crate::solver::ExactEvent;
use crate::store::Store;
use crate::stream::{Pieces, Request};

pub(super) struct Timeline<A> {
    store: Store<A>,
    /// What gives the next piece, or why there is none.
    source: Result<Pieces<A>, Halt>,
    pub(super) events: Vec<ExactEvent<A>>,
    pub(super) rounder: Rounder,
    pub(super) lost: u32,
}

impl<A: Kernels> Timeline<A> {
    pub(super) fn new(problem: &Arc<Problem>, request: Request) -> Self {
        let rounder = Rounder { units: problem.units, spare_bits: f64::NEG_INFINITY };
        let source = Pieces::new(problem, request);
        Self { store: Store::new(problem), source, events: Vec::new(), rounder, lost: 0 }
    }

    /// The whole motion.
    pub(super) fn solve(problem: &Arc<Problem>, request: Request) -> Result<Self, Halt> {
        let mut timeline = Self::new(problem, request);
        timeline.extend(&Real::zero(), usize::MAX)?;
        Ok(timeline)
    }

    /// Solves on until the piece in force at `time` is held, and for so many pieces `more`. Returns
    /// what gives the next.
    pub(super) fn extend(&mut self, time: &Real<A>, mut more: usize) -> Result<&Pieces<A>, Halt> {
        while let Ok(source) = &mut self.source {
            if source.is_finished || (source.time() > time && more == 0) {
                break;
            }
            more -= usize::from(source.time() > time);
            match self.store.take_from(source) {
                Ok(()) => {
                    self.events.extend(source.take_events());
                    (self.rounder, self.lost) = (source.rounder(), source.lost());
                }
                Err(halt) => self.source = Err(halt),
            }
        }
        self.source.as_ref().map_err(Halt::clone)
    }

    /// As [`Store::with_piece`].
    pub(super) fn with_piece<R>(
        &self,
        time: &Real<A>,
        read: impl FnOnce(&Piece<A>) -> R,
    ) -> Option<R> {
        self.store.with_piece(time, read)
    }
}
