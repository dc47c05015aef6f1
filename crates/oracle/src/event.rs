//! The instants at which something happens.

use serde::Deserialize;
use serde::ser::{Serialize, SerializeMap, Serializer};
use strum::{Display, IntoStaticStr, VariantArray};
use truearc_model::name::Name;
use truearc_model::scenario::{Orientation, PerAxis};
use truearc_model::state::State;

use crate::scenario::Scenario;

/// What happens at an [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum EventKind {
    /// The velocity along gravity passes smoothly through zero, from rising to falling.
    Apex,
    /// The body bounces off a wall, an obstacle, another body or the end of a rope.
    Impact,
    /// The body meets a surface or another body and stays on it, in place of a last impact.
    Rest,
    /// A rest ends.
    Leave,
    /// An axis under the `brake` law, or under a control that drives it to zero, gets there. Or
    /// rolling friction stops a ball.
    Stop,
    /// The fall reaches `max_fall_speed`.
    Cap,
    /// An axis reaches the velocity that a control drives it `toward`.
    TopSpeed,
    /// Friction ends the slip on a surface: a block stops, or a ball starts to roll.
    Grip,
    /// Friction can no longer hold, and the body starts to slip.
    Slip,
    /// A rope comes taut, and gives no rebound.
    Taut,
    /// A taut rope goes slack.
    Slack,
}

/// Which of an event's values must be correctly rounded.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rounded {
    All,
    /// The others are within their error, and are zero if they may be.
    Time,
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
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(with = "EventRecord", inline)
)]
pub struct Event {
    #[doc(hidden)]
    pub kind: EventKind,
    pub(crate) wall: Option<usize>,
    pub(crate) obstacle: Option<usize>,
    pub(crate) link: Option<usize>,
    pub(crate) body: Option<Name>,
    pub(crate) other: Option<(Name, State)>,
    #[doc(hidden)]
    pub state: State,
}

impl Event {
    /// Of a lone body, with the index of any surface among the walls and then the obstacles.
    pub(crate) fn new(
        kind: EventKind,
        state: State,
        surface: Option<usize>,
        scenario: &Scenario,
    ) -> Self {
        let walls = scenario.walls().len();
        let (wall, obstacle) =
            (surface.filter(|&it| it < walls), surface.and_then(|it| it.checked_sub(walls)));
        Self { kind, wall, obstacle, link: None, body: scenario.name, other: None, state }
    }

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

    /// The index in [`Scenario::links`] of the rope involved, if one is.
    pub fn link(&self) -> Option<usize> {
        self.link
    }

    /// The name of the body, if it is a `[[body]]`.
    pub fn body(&self) -> Option<&str> {
        self.body.as_ref().map(Name::as_str)
    }

    /// The name and the state of a second body: the later of two that collide, or a rope's other end.
    pub fn other(&self) -> Option<(&str, State)> {
        self.other.as_ref().map(|(name, state)| (name.as_str(), *state))
    }

    /// The event as one body has it, with that body's state, if that takes part.
    pub fn of(&self, body: &Scenario) -> Option<Self> {
        match (self.body, self.other) {
            (Some(own), Some((other, state))) if Some(other) == body.name => {
                Some(Self { body: body.name, state, other: Some((own, self.state)), ..*self })
            }
            (own, _) => (own == body.name).then_some(*self),
        }
    }

    /// The body's state just after the event. Its time is rounded, so a sample at that time may still
    /// come before the event.
    pub fn state(&self) -> State {
        self.state
    }
}

/// As in a golden file.
impl Serialize for Event {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let mut fields = output.serialize_map(None)?;
        fields.serialize_entry("kind", <&str>::from(self.kind))?;
        self.body().map_or(Ok(()), |name| fields.serialize_entry("body", name))?;
        self.state.write_fields(&mut fields)?;
        for (name, index) in [("wall", self.wall), ("obstacle", self.obstacle), ("link", self.link)]
        {
            index.map_or(Ok(()), |index| fields.serialize_entry(name, &index))?;
        }
        if let Some((name, state)) = self.other() {
            fields.serialize_entry("other", name)?;
            fields.serialize_entry("other_state", &state)?;
        }
        fields.end()
    }
}

/// Something that happens at one instant, and the state just after it.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Event"))]
pub(crate) struct EventRecord {
    #[cfg_attr(feature = "schema", schemars(extend("enum" = EventKind::VARIANTS.iter().map(<&str>::from).collect::<Vec<_>>())))]
    pub kind: String,
    /// The name of the body, if it is a `[[body]]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    #[serde(flatten)]
    pub state: StateRecord,
    /// The index, from 0, of the wall involved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wall: Option<usize>,
    /// The index, from 0, of the obstacle involved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<usize>,
    /// The index, from 0, of the rope involved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<usize>,
    /// The name of a second body: the later of two that collide, or a rope's other end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_state: Option<StateRecord>,
}

/// A body's state just after an event.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "EventState"))]
pub(crate) struct StateRecord {
    pub t: f64,
    pub position: Vec<f64>,
    pub velocity: Vec<f64>,
    /// If the body has `spin`, `inertia` or `moments`: one number in 2D, and a vector in 3D.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spin: Option<PerAxis>,
    /// If the body has `moments`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orientation: Option<Orientation>,
}
