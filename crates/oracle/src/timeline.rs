//! A motion solved in one arithmetic, held in bounded memory.
//!
//! The first pieces are kept. Past those, only the solver's state at the start of each chunk is, and
//! a chunk is solved again when it is asked for.

use std::sync::{Arc, Mutex, PoisonError};

use truearc_math::kernels::Kernels;
use truearc_math::num::precision::work_done;
use truearc_math::num::real::Real;
use truearc_message::error::Error;

use crate::free::FreeFlight;
use crate::judge::Halt;
use crate::law::Motion;
use crate::margins::{FAINT_BITS, MOST_STEPS};
use crate::piece::{Piece, Rounder};
use crate::problem::Problem;
use crate::solver::{ExactEvent, Solver};

const RESIDENT_BYTES: usize = 8 << 20;
const CHUNK_BYTES: usize = 1 << 20;
const CACHED_CHUNKS: usize = 3;

/// What to solve for.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub(super) with_events: bool,
    /// The work allowed, as `precision::work_done` counts it.
    pub(super) most_work: u64,
}

#[derive(Clone)]
enum Engine<A> {
    Free(Box<FreeFlight<A>>),
    Joined(Box<Solver<A>>),
}

/// The pieces of a motion, in order.
#[derive(Clone)]
pub(super) struct Pieces<A> {
    problem: Arc<Problem>,
    engine: Engine<A>,
    end: Real<A>,
    steps: usize,
    is_finished: bool,
    work_limit: u64,
}

impl<A: Kernels> Pieces<A> {
    pub(super) fn new(problem: &Arc<Problem>, request: Request) -> Result<Self, Halt> {
        let work_limit = work_done().saturating_add(request.most_work);
        let engine =
            match (!request.with_events).then(|| FreeFlight::of(&problem.scenario)).flatten() {
                Some(free) => Engine::Free(Box::new(free)),
                None => Engine::Joined(Box::new(Solver::new(problem, request.with_events)?)),
            };
        let end = problem.units.time(problem.end);
        Ok(Self { problem: problem.clone(), engine, end, steps: 0, is_finished: false, work_limit })
    }

    pub(super) fn next(&mut self) -> Result<Option<Piece<A>>, Halt> {
        if self.is_finished {
            return Ok(None);
        }
        let piece = match &mut self.engine {
            Engine::Free(free) => {
                let piece = free.advance(&self.end);
                (self.steps, self.is_finished) = (self.steps + 1, piece.end >= self.end);
                piece
            }
            // The last piece has no length, and holds the state after whatever happens at the end.
            Engine::Joined(solver) => {
                self.is_finished = *solver.time() >= self.end;
                let piece = solver.advance(&self.end)?;
                self.steps = solver.steps();
                piece
            }
        };
        let time = || self.problem.units.seconds(&piece.start);
        if self.steps > MOST_STEPS {
            return Err(Halt::Refused(Error::invalid(format!(
                "the motion is past the limit of {MOST_STEPS} stretches of flight at t = {:?}; shorten `duration`",
                time()
            ))));
        }
        if work_done() > self.work_limit {
            return Err(Halt::Refused(Error::accuracy(format!(
                "the accuracy cannot be kept past t = {:?}: the motion needs {} bits or more, and that is past \
                 the limit on work; shorten `duration` to before that time",
                time(),
                A::precision()
            ))));
        }
        let length = (&piece.end - &piece.start).approximate();
        // A `linear` motion that nothing follows takes care of its own range.
        let is_final = |motion: &Motion<A>| self.is_finished && matches!(motion, Motion::Linear(_));
        let is_faint = |motion: &Motion<A>| {
            !is_final(motion) && motion.faintest(length).is_some_and(|bits| bits < FAINT_BITS)
        };
        if A::LARGEST_BITS <= f64::MAX_EXP && piece.flight.motions().any(is_faint) {
            return Err(Halt::Faint);
        }
        Ok(Some(piece))
    }

    /// The events found since the last call.
    pub(super) fn take_events(&mut self) -> Vec<ExactEvent<A>> {
        match &mut self.engine {
            Engine::Free(_) => Vec::new(),
            Engine::Joined(solver) => solver.take_events(),
        }
    }

    /// The bits that have been lost to rounding so far.
    pub(super) fn lost(&self) -> u32 {
        match &self.engine {
            Engine::Free(_) => 16 + self.steps.max(1).ilog2(),
            Engine::Joined(solver) => solver.lost(),
        }
    }

    pub(super) fn rounder(&self) -> Rounder {
        Rounder { units: self.problem.units, spare_bits: self.problem.spare_bits::<A>(self.lost()) }
    }

    /// As [`Solver::lost_inputs`].
    pub(super) fn lost_inputs(&self) -> Vec<(usize, Option<f64>)> {
        match &self.engine {
            Engine::Free(_) => Vec::new(),
            Engine::Joined(solver) => solver.lost_inputs(),
        }
    }

    /// Hands over pieces until they would fill so many bytes, and says whether there may be more.
    fn take(&mut self, mut bytes: usize, mut keep: impl FnMut(Piece<A>)) -> Result<bool, Halt> {
        let term_bytes = size_of::<Real<A>>().max(A::precision() as usize / 8);
        while bytes > 0 {
            let Some(piece) = self.next()? else { return Ok(false) };
            let terms: usize = piece.flight.motions().map(|motion| motion.terms()).sum();
            bytes = bytes.saturating_sub(size_of::<Piece<A>>() + terms * term_bytes);
            keep(piece);
        }
        Ok(!self.is_finished)
    }
}

type Chunk<A> = Arc<Vec<Piece<A>>>;

pub(super) struct Timeline<A> {
    resident: Vec<Piece<A>>,
    /// Each later chunk's start time, and the state that it is solved from.
    checkpoints: Vec<(Real<A>, Pieces<A>)>,
    cache: Mutex<Vec<(usize, Chunk<A>)>>,
    #[cfg_attr(not(feature = "mpfr"), expect(dead_code, reason = "only certification reads them"))]
    pub(super) events: Vec<ExactEvent<A>>,
    pub(super) rounder: Rounder,
    pub(super) lost: u32,
}

impl<A: Kernels> Timeline<A> {
    pub(super) fn solve(problem: &Arc<Problem>, request: Request) -> Result<Self, Halt> {
        let mut pieces = Pieces::new(problem, request)?;
        let (mut resident, mut checkpoints) = (Vec::new(), Vec::new());
        let mut has_more = pieces.take(RESIDENT_BYTES, |piece| resident.push(piece))?;
        let mut events = pieces.take_events();
        while has_more {
            let (checkpoint, mut start) = (Pieces { work_limit: u64::MAX, ..pieces.clone() }, None);
            has_more =
                pieces.take(CHUNK_BYTES, |piece| start = start.take().or(Some(piece.start)))?;
            checkpoints.extend(start.map(|start| (start, checkpoint)));
            events.extend(pieces.take_events());
        }
        let (rounder, lost) = (pieces.rounder(), pieces.lost());
        Ok(Self { resident, checkpoints, cache: Mutex::default(), events, rounder, lost })
    }

    /// Reads the piece in force at `time`: at a boundary, the one after it.
    #[inline]
    pub(super) fn with_piece<R>(&self, time: &Real<A>, read: impl FnOnce(&Piece<A>) -> R) -> R {
        let later = self.checkpoints.partition_point(|(start, _)| start <= time).checked_sub(1);
        let chunk = later.map(|index| self.chunk(index));
        let pieces = chunk.as_deref().unwrap_or(&self.resident);
        read(&pieces[pieces.partition_point(|piece| piece.start <= *time).saturating_sub(1)])
    }

    fn chunk(&self, index: usize) -> Chunk<A> {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, chunk)) = cache.iter().find(|(cached, _)| *cached == index) {
            return chunk.clone();
        }
        let (mut pieces, mut chunk) = (self.checkpoints[index].1.clone(), Vec::new());
        pieces
            .take(CHUNK_BYTES, |piece| chunk.push(piece))
            .expect("the same steps succeeded before");
        let chunk = Arc::new(chunk);
        cache.truncate(CACHED_CHUNKS - 1);
        cache.insert(0, (index, chunk.clone()));
        chunk
    }
}
