//! The instants at which something happens.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::state::State;

/// What happens at an [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// The velocity along gravity passes smoothly through zero, from rising to falling.
    Apex,
    /// The body bounces off a wall or an obstacle.
    Impact,
    /// The body meets a surface and stays on it, in place of a last impact.
    Rest,
    /// A rest ends.
    Leave,
    /// An axis under the `brake` law, or under a control that drives it to zero, gets there.
    Stop,
    /// The fall reaches `max_fall_speed`.
    Cap,
    /// An axis reaches the velocity that a control drives it `toward`.
    TopSpeed,
    /// Friction ends the slip on a surface: a block stops, or a ball starts to roll.
    Grip,
    /// Friction can no longer hold, and the body starts to slip.
    Slip,
}

impl EventKind {
    pub(crate) const ALL: [Self; 9] = [
        Self::Apex,
        Self::Impact,
        Self::Rest,
        Self::Leave,
        Self::Stop,
        Self::Cap,
        Self::TopSpeed,
        Self::Grip,
        Self::Slip,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Apex => "apex",
            Self::Impact => "impact",
            Self::Rest => "rest",
            Self::Leave => "leave",
            Self::Stop => "stop",
            Self::Cap => "cap",
            Self::TopSpeed => "top-speed",
            Self::Grip => "grip",
            Self::Slip => "slip",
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
    pub(crate) obstacle: Option<usize>,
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

    /// The index in [`Scenario::obstacles`](crate::Scenario::obstacles) of the obstacle involved,
    /// if one is.
    pub fn obstacle(&self) -> Option<usize> {
        self.obstacle
    }

    /// The state just after the event. Its time is rounded, so a sample at that time may still
    /// come before the event.
    pub fn state(&self) -> State {
        self.state
    }
}

/// As in a golden file.
impl Serialize for Event {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let mut fields = output.serialize_map(None)?;
        fields.serialize_entry("kind", self.kind.name())?;
        self.state.write_fields(&mut fields)?;
        for (name, index) in [("wall", self.wall), ("obstacle", self.obstacle)] {
            index.map_or(Ok(()), |index| fields.serialize_entry(name, &index))?;
        }
        fields.end()
    }
}
