//! Pieces of a motion in one arithmetic, held in bounded memory. There may be gaps between them.
//!
//! The first pieces are kept, and the latest. Between those, only the solver's state at the start of
//! each chunk is, and a chunk is solved again when it is asked for.

use std::sync::{Arc, Mutex, PoisonError};

use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;

use crate::judge::Halt;
use crate::piece::Piece;
use crate::problem::Problem;
use crate::stream::Pieces;

const RESIDENT_BYTES: usize = 8 << 20;
/// Room for the pieces of passing each obstacle once, so that a long level is not solved twice.
const OBSTACLE_BYTES: usize = 2 << 10;
const CHUNK_BYTES: usize = 1 << 20;
const CACHED_CHUNKS: usize = 3;

/// Pieces that follow each other.
struct Chunk<A> {
    start: Real<A>,
    count: usize,
    source: Pieces<A>,
}

type Cached<A> = (usize, Arc<Vec<Piece<A>>>);

pub(super) struct Store<A> {
    resident: Vec<Piece<A>>,
    chunks: Vec<Chunk<A>>,
    /// The pieces of the last chunk.
    latest: Vec<Piece<A>>,
    /// The bytes that the resident pieces may still take, or else the last chunk.
    room: usize,
    cache: Mutex<Vec<Cached<A>>>,
    /// Whether the last piece is the motion's last.
    is_complete: bool,
}

fn bytes<A: Kernels>(piece: &Piece<A>) -> usize {
    let terms = piece.flight.panels().map_or(0, |panels| panels.terms());
    let (own, digits) = (size_of::<Real<A>>(), A::precision() as usize / 8);
    let closed_forms = if digits > own { 24 * digits } else { 0 };
    size_of::<Piece<A>>() + closed_forms + terms * own.max(digits)
}

impl<A: Kernels> Store<A> {
    pub(super) fn new(problem: &Problem) -> Self {
        let room = RESIDENT_BYTES + OBSTACLE_BYTES * problem.scenario.obstacles().len();
        let (resident, chunks, latest, cache) = Default::default();
        Self { resident, chunks, latest, room, cache, is_complete: false }
    }

    /// Where the last piece ends.
    pub(super) fn end(&self) -> Real<A> {
        self.latest.last().or(self.resident.last()).map_or(Real::zero(), |last| last.end.clone())
    }

    /// The next pieces will come from another source.
    pub(super) fn leave_gap(&mut self) {
        if !self.chunks.is_empty() {
            self.room = 0;
        }
    }

    /// Takes one more piece, if there is one.
    pub(super) fn take_from(&mut self, source: &mut Pieces<A>) -> Result<(), Halt> {
        let checkpoint = (self.room == 0).then(|| source.checkpoint());
        let Some(piece) = source.next()? else { return Ok(()) };
        if let Some(source) = checkpoint {
            self.chunks.push(Chunk { start: piece.start.clone(), count: 0, source });
            self.latest.clear();
            self.room = CHUNK_BYTES;
        }
        self.room = self.room.saturating_sub(bytes(&piece));
        self.is_complete = source.is_finished;
        match self.chunks.last_mut() {
            Some(chunk) => {
                chunk.count += 1;
                self.latest.push(piece);
            }
            None => self.resident.push(piece),
        }
        Ok(())
    }

    /// Takes every piece up to the end of the motion, or up to a halt.
    pub(super) fn take_all(&mut self, source: &mut Pieces<A>) -> Result<(), Halt> {
        while !source.is_finished {
            self.take_from(source)?;
        }
        Ok(())
    }

    /// Reads the piece in force at `time`, if it is held: at a boundary, the one after it.
    #[inline]
    pub(super) fn with_piece<R>(
        &self,
        time: &Real<A>,
        read: impl FnOnce(&Piece<A>) -> R,
    ) -> Option<R> {
        let started = self.chunks.partition_point(|chunk| chunk.start <= *time);
        let solved_again =
            (1..self.chunks.len()).contains(&started).then(|| self.chunk(started - 1));
        let kept = if started == 0 { &self.resident } else { &self.latest };
        let pieces = solved_again.as_deref().unwrap_or(kept);
        let count = pieces.partition_point(|piece| piece.start <= *time);
        let is_last = self.is_complete && started == self.chunks.len() && count == pieces.len();
        pieces[..count].last().filter(|piece| is_last || piece.end > *time).map(read)
    }

    fn chunk(&self, index: usize) -> Arc<Vec<Piece<A>>> {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, pieces)) = cache.iter().find(|(cached, _)| *cached == index) {
            return pieces.clone();
        }
        let Chunk { count, source, .. } = &self.chunks[index];
        let mut source = source.clone();
        let again = |_| source.next().ok().flatten().expect("the same steps succeeded before");
        let pieces = Arc::new((0..*count).map(again).collect());
        cache.truncate(CACHED_CHUNKS - 1);
        cache.insert(0, (index, Arc::clone(&pieces)));
        pieces
    }
}
