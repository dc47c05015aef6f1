//! All that a system's solver carries from one event to the next, and its agenda.

use std::cmp::Ordering;
use std::collections::{BTreeSet, BinaryHeap};
use std::sync::Arc;

use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_math::num::real::Real;
use truearc_message::error::Error;

use super::assembly::Assembly;
use super::estimate::{Estimate, Value};
use super::flight::Flight;
use super::guard::{GuardId, Joint};
use super::path::Piece;
use super::pose::SLOTS;
use super::touch::Touch;
use crate::event::EventKind;
use crate::judge::Halt;
use crate::ladder::Attempt;
use crate::margins::MOST_EVENTS;

/// A guard that falls.
pub(super) struct Trigger<A> {
    pub(super) id: GuardId,
    /// Of a gap.
    pub(super) touch: Option<Touch<A>>,
    /// Its derivative by the time then. Zero if that time is set.
    pub(super) rate: f64,
}

pub(super) enum Cause<A> {
    PanelEnd,
    /// A force or an input starts or ends.
    Cue,
    /// Two balls may be about to meet.
    Approach([usize; 2]),
    Fall(Box<Trigger<A>>),
}

/// Something that is due, unless one of its islands has had a new piece since.
pub(super) struct Due<A> {
    pub(super) time: Real<A>,
    /// Each with its count of pieces. One alone is there twice.
    pub(super) islands: [(usize, usize); 2],
    pub(super) cause: Cause<A>,
}

/// The earliest is the greatest, and so is first on a heap.
impl<A: Kernels> Ord for Due<A> {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_time = other.time.partial_cmp(&self.time).unwrap_or(Ordering::Equal);
        by_time.then(other.islands.cmp(&self.islands))
    }
}

impl<A: Kernels> PartialOrd for Due<A> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<A: Kernels> PartialEq for Due<A> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<A: Kernels> Eq for Due<A> {}

pub(super) struct Island<A> {
    pub(super) flight: Flight<A>,
    pub(super) pieces: usize,
    /// When its pieces end, unless it meets another first.
    pub(super) end: Real<A>,
    /// The times at which a force or an input starts or ends, the next one last.
    pub(super) cues: Vec<f64>,
    /// The guards that stay at zero in this mode.
    pub(super) idle: Vec<GuardId>,
    /// That of a lone bob which loses no energy, if it stood still at its last instant.
    pub(super) turning_height: Option<Value<A>>,
    /// The bits by which drag and dampers may have shrunk a term, and how many more each second.
    pub(super) faded: f64,
    pub(super) fading: f64,
}

pub(super) struct ExactEvent<A> {
    pub(super) kind: EventKind,
    pub(super) joint: Option<Joint>,
    pub(super) time: Ball<A>,
    /// Its body, and any other.
    pub(super) bodies: Vec<(usize, [Ball<A>; SLOTS])>,
    /// The first island of its instant, by which events that are apart but at one time are ordered.
    pub(super) rank: usize,
}

pub(crate) struct Solver<A> {
    pub(super) assembly: Arc<Assembly<A>>,
    pub(super) estimate: Estimate<A>,
    pub(super) islands: Vec<Island<A>>,
    /// For each body.
    pub(super) paths: Vec<Vec<Piece<A>>>,
    pub(super) agenda: BinaryHeap<Due<A>>,
    /// Just past the end, so that whatever happens at the end is found.
    pub(super) horizon: Real<A>,
    pub(super) broken: BTreeSet<usize>,
    /// Pairs of balls that go on touching, with no force between them.
    pub(super) abreast: BTreeSet<Joint>,
    /// `None` if events are not wanted.
    pub(super) events: Option<Vec<ExactEvent<A>>>,
    pub(super) changes: usize,
    pub(super) bytes: usize,
    /// What is left of the work allowed.
    pub(super) work: u64,
    pub(super) faded: f64,
    /// Why it has stopped for good, and at what time. The paths hold before that.
    pub(super) halted: Option<(Halt, Real<A>)>,
}

impl<A: Kernels> Solver<A> {
    pub(super) fn time(&self) -> &Real<A> {
        &self.estimate.time.number
    }

    pub(super) fn piece(&self, body: usize) -> &Piece<A> {
        self.paths[body].last().expect("every body has a piece from time 0 on")
    }

    pub(super) fn island_of(&self, body: usize) -> usize {
        self.assembly.members[body].island
    }

    /// The bits that rounding has spoilt.
    pub(crate) fn lost(&self) -> u32 {
        self.estimate.lost
    }

    /// The bits by which a term may have decayed. A tie needs as many more.
    pub(crate) fn faded(&self) -> f64 {
        self.faded.min(f64::from(u16::MAX))
    }

    pub(super) fn accepts_ties(&self) -> bool {
        self.assembly.problem.spare_bits::<A>(self.lost()) >= self.faded()
    }

    pub(super) fn tie_at(&self, time: f64) -> Halt {
        Halt::Tie { time, lost: self.lost() + self.faded() as u32 }
    }

    pub(super) fn seconds(&self) -> f64 {
        self.assembly.problem.units.seconds(self.time())
    }

    pub(super) fn schedule(&mut self, time: Real<A>, bodies: [usize; 2], cause: Cause<A>) {
        let islands =
            bodies.map(|it| (self.island_of(it), self.islands[self.island_of(it)].pieces));
        self.agenda.push(Due { time, islands, cause });
    }

    /// Brings an island along its pieces to the present time.
    pub(super) fn arrive(&mut self, index: usize) {
        let elapsed = self.time() - &self.piece(self.assembly.islands[index][0]).start;
        let island = &mut self.islands[index];
        island.faded += island.fading * elapsed.approximate();
        island.flight.arrive(&mut self.estimate);
    }

    pub(super) fn count_change(&mut self) -> Attempt {
        self.changes += 1;
        if self.changes <= MOST_EVENTS {
            return Ok(());
        }
        Err(Halt::Refused(Error::invalid(format!(
            "the motion is past the limit of {MOST_EVENTS} events at t = {:?}; shorten `duration`",
            self.seconds()
        ))))
    }

    /// The motion is left out from here on.
    pub(super) fn refuse(&self, reason: &str) -> Halt {
        Halt::Refused(Error::unsupported(format!("at t = {:?}, {reason}", self.seconds())))
    }

    pub(super) fn refuse_tumbling(&self, body: usize) -> Halt {
        let member = &self.assembly.members[body];
        let whole = if member.corners.is_empty() {
            ""
        } else {
            ", or come within a corner's reach of an obstacle"
        };
        self.refuse(&format!(
            "{} would touch something{whole}; the contacts of a body that turns are solved only for \
             a ball, with a `radius` and equal `moments`",
            self.assembly.called(body)
        ))
    }

    /// The motion cannot be followed from here on.
    pub(super) fn cannot(&self, reason: &str) -> Halt {
        Halt::Refused(Error::accuracy(format!(
            "the accuracy cannot be kept past t = {:?}: {reason}",
            self.seconds()
        )))
    }
}
