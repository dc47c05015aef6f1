//! The names of a system's constraints and guards, and what is known of those at an instant.

use std::collections::BTreeMap;

use crate::solver::ContactId;

/// In the order in which they act at one instant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Joint {
    Surface(usize, ContactId),
    /// Its first body, and its index.
    Link(usize, usize),
    Pair(usize, usize),
}

/// A resistance of Coulomb's kind: it opposes a motion with a bounded force, or else stops it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rub {
    Slip(Joint),
    Roll(Joint),
    /// The law `brake`, on one body and one axis.
    Brake(usize, usize),
}

/// What a row of a constraint keeps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Normal(Joint),
    /// One of the directions in which a resistance holds.
    Stuck(Rub, usize),
}

/// A quantity that stays 0 or more while a mode lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum GuardId {
    Gap(Joint),
    /// A body slides out of a feature's region, by one of its bounds.
    Region(Joint, usize),
    /// A surface would have to pull, or a rope to push.
    Force(Joint),
    /// A resistance can no longer hold, one way or the other.
    Limit(Rub, bool),
    /// The motion that it opposes comes to an end.
    Motion(Rub),
    /// A body's airspeed passes a row of its table of drag.
    Row(usize, usize),
    /// A body's velocity against gravity falls through zero.
    Climb(usize),
    /// A vector whose length is in a force has turned a right angle. So no panel runs through its
    /// zero, where the force has a corner.
    Turn(usize),
    /// A corner of a box that turns reaches a wall.
    Corner(Joint),
}

/// For some guards, how many of their leading terms are zero.
#[derive(Clone, Default)]
pub(super) struct Zeros(pub(super) BTreeMap<GuardId, usize>);

impl Zeros {
    pub(super) fn of(&self, id: GuardId) -> usize {
        self.0.get(&id).copied().unwrap_or(0)
    }

    pub(super) fn note(&mut self, id: GuardId, zeros: usize) {
        let known = self.0.entry(id).or_default();
        *known = zeros.max(*known);
    }

    /// What follows from a guard's having reached zero.
    pub(super) fn reached(&mut self, id: GuardId) {
        self.note(id, 1);
        match id {
            GuardId::Force(joint) => self.note(GuardId::Gap(joint), 3),
            GuardId::Limit(rub, _) => self.note(GuardId::Motion(rub), 2),
            _ => {}
        }
    }

    /// After the velocities of some bodies jump, only what their positions decide still holds.
    pub(super) fn forget_velocities(&mut self, has_jumped: &dyn Fn(usize) -> bool) {
        let is_hit = |joint: Joint| match joint {
            Joint::Surface(body, _) | Joint::Link(body, _) => has_jumped(body),
            Joint::Pair(a, b) => has_jumped(a) || has_jumped(b),
        };
        self.0.retain(|id, zeros| match *id {
            GuardId::Gap(joint) | GuardId::Region(joint, _) => {
                *zeros = if is_hit(joint) { 1 } else { *zeros };
                true
            }
            GuardId::Force(joint) => !is_hit(joint),
            GuardId::Limit(rub, _) | GuardId::Motion(rub) => match rub {
                Rub::Slip(joint) | Rub::Roll(joint) => !is_hit(joint),
                Rub::Brake(body, _) => !has_jumped(body),
            },
            GuardId::Row(body, _) | GuardId::Climb(body) => !has_jumped(body),
            GuardId::Turn(_) | GuardId::Corner(_) => false,
        });
    }
}
