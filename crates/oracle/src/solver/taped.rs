//! A mode's equations and guards as a tape.

use truearc_math::num::ball::Ball;
use truearc_math::num::quad::Quad;

use super::controller::{Edge, Side};
use super::guard::GuardId;
use crate::law::Load;
use crate::tape::Expansion;

/// What one of the tape's guards stands for.
#[derive(Clone, Copy)]
pub(super) enum Watched {
    Guard(GuardId),
    /// The velocity against gravity, whose fall through zero is an apex.
    Climb,
}

/// All that the equations of a body in the air depend on.
pub(super) type Airborne<A> = (Load<A>, Vec<(Edge, Side, [Ball<A>; 2])>);

#[derive(Clone)]
pub(super) struct Taped<A> {
    pub(super) expansion: Expansion<A>,
    pub(super) watched: Vec<Watched>,
    /// With this, the tape outlasts an instant.
    pub(super) airborne: Option<Airborne<A>>,
    /// Whether it serves only one panel.
    pub(super) is_provisional: bool,
    /// The most panels that its next flight is given room for at first.
    pub(super) room: usize,
    /// The errors of the tape's variables at a set time.
    pub(super) errors: Vec<Quad>,
}
