//! The instants at which something happens.

use std::fmt;

use crate::state::State;

/// What happens at an [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// The velocity along gravity passes smoothly through zero, from rising to falling.
    Apex,
    /// The body bounces off a wall.
    Impact,
    /// The body meets a wall and stays on it, in place of a last impact.
    Rest,
    /// A rest ends.
    Leave,
    /// An axis under the `brake` law reaches zero.
    Stop,
    /// The fall reaches `max_fall_speed`.
    Cap,
}

impl EventKind {
    pub(crate) const ALL: [Self; 6] =
        [Self::Apex, Self::Impact, Self::Rest, Self::Leave, Self::Stop, Self::Cap];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Apex => "apex",
            Self::Impact => "impact",
            Self::Rest => "rest",
            Self::Leave => "leave",
            Self::Stop => "stop",
            Self::Cap => "cap",
        }
    }
}

impl fmt::Display for EventKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Something that happens at one instant, and the state just after it.
///
/// ```
/// use truearc::{EventKind, Scenario};
///
/// let toss = Scenario::builder().velocity([20.0]).gravity([-10.0]).duration(3.0).build()?;
/// let apex = toss.events()?[0];
/// assert_eq!(apex.kind(), EventKind::Apex);
/// assert_eq!((apex.state().time(), apex.state().position()), (2.0, &[20.0][..]));
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub(crate) kind: EventKind,
    pub(crate) wall: Option<usize>,
    pub(crate) state: State,
}

impl Event {
    /// What happens.
    pub fn kind(&self) -> EventKind {
        self.kind
    }

    /// The index in [`Scenario::walls`](crate::Scenario::walls) of the wall involved, if one is.
    pub fn wall(&self) -> Option<usize> {
        self.wall
    }

    /// The state just after the event. Its time is rounded, so a sample at that time may still
    /// come before the event.
    pub fn state(&self) -> State {
        self.state
    }
}
