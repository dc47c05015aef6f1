//! Guards: quantities that stay 0 or more while a mode lasts.
//!
//! A guard's first fall through zero ends the flight, and an instant then decides what follows. On
//! the boundary, a guard holds if the first term of its series that is not zero is positive, or if
//! there is none. So a graze is no event.

use std::cmp::Ordering;

use truearc_math::expression::{Expr, JUDGED_ORDERS};
use truearc_math::kernels::Kernels;

use super::controller::Edge;
use super::world::ContactId;
use crate::judge::Judge;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum GuardId {
    /// The body reaches a feature, or the cap.
    Gap(ContactId),
    /// It slides out of a feature's region, by one of its bounds.
    Region(ContactId, usize),
    /// A surface would have to pull.
    Normal(ContactId),
    /// A held velocity no longer presses on a surface that stopped it.
    Press(ContactId),
    /// Not even the airborne forces keep the body on a surface.
    Skim(ContactId),
    /// Friction can no longer hold, one way or the other.
    Grip(ContactId, bool),
    /// A slip comes to an end.
    Slip(ContactId),
    /// The series of a slip that sets in gradually reaches no further.
    Onset(ContactId),
    /// The body, kept to this side of a gap, passes its narrowest place.
    Throat(ContactId),
    /// A normal passes the horizontal.
    Upright(ContactId),
    /// The velocity reaches an edge.
    Edge(Edge),
    /// The forces no longer keep it there, and it leaves above or below.
    Catch(Edge, bool),
    /// A slip, or the airspeed, has turned a right angle. So no panel runs through its zero, where
    /// the force has a corner.
    Turn(Option<ContactId>),
}

pub(super) struct Guard<A> {
    pub(super) id: GuardId,
    pub(super) value: Expr<A>,
}

/// What is known of the guards at this instant without computing it. A term that is expected to be
/// zero is no tie if it is within its error of zero, and still counts if it is not.
#[derive(Clone, Default)]
pub(super) struct Expectations {
    /// A guard, and how many of its leading terms are zero.
    zeros: Vec<(GuardId, usize)>,
    /// A surface on which the body is passing from one feature to the next.
    passing: Option<usize>,
}

impl Expectations {
    pub(super) fn zeros(&self, id: GuardId) -> usize {
        let implied = match id {
            GuardId::Gap(contact) if Some(contact.surface) == self.passing => 2,
            GuardId::Region(contact, _) if Some(contact.surface) == self.passing => 1,
            _ => 0,
        };
        self.stated(id).max(implied)
    }

    /// The zeros that were stated for this very guard.
    pub(super) fn stated(&self, id: GuardId) -> usize {
        self.zeros.iter().find(|(known, _)| *known == id).map_or(0, |(_, zeros)| *zeros)
    }

    pub(super) fn expect(&mut self, id: GuardId, zeros: usize) {
        match self.zeros.iter_mut().find(|(known, _)| *known == id) {
            Some((_, known)) => *known = zeros.max(*known),
            None => self.zeros.push((id, zeros)),
        }
    }

    /// What follows from a guard's having reached zero.
    pub(super) fn reached(&mut self, id: GuardId) {
        self.expect(id, 1);
        match id {
            GuardId::Region(contact, _) => self.passing = Some(contact.surface),
            GuardId::Normal(contact) | GuardId::Skim(contact) => {
                self.expect(
                    GuardId::Gap(contact),
                    if contact == super::world::CAP { 2 } else { 3 },
                );
                self.expect(GuardId::Normal(contact), 1);
            }
            GuardId::Grip(contact, _) => self.expect(GuardId::Slip(contact), 2),
            GuardId::Turn(Some(contact)) => self.expect(GuardId::Slip(contact), 1),
            GuardId::Catch(edge, _) => self.expect(GuardId::Edge(edge), 2),
            _ => {}
        }
    }

    /// After the velocity jumps, only what the position decides still holds.
    pub(super) fn forget_velocity(&mut self) {
        self.zeros.retain_mut(|(id, zeros)| {
            *zeros = 1;
            matches!(id, GuardId::Region(..) | GuardId::Upright(_))
                || matches!(id, GuardId::Gap(contact) if *contact != super::world::CAP)
        });
    }
}

/// The order and sign of a series' first term that is not zero, from order `from` on; `None` if all
/// are. The first `expected` terms are expected to be zero. `grow` makes an order available.
pub(crate) fn leading<A: Kernels>(
    series: &Expr<A>,
    from: usize,
    expected: usize,
    judge: &Judge,
    grow: impl Fn(usize),
) -> Option<(usize, Ordering)> {
    for order in from..JUDGED_ORDERS {
        grow(order);
        let sign = judge.sign_of(&series.term(order), order < expected);
        if sign.is_ne() {
            return Some((order, sign));
        }
    }
    None
}
