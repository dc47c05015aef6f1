//! The instants at which something happens.

use serde::Deserialize;
use serde::ser::{Serialize, SerializeMap, Serializer};
use strum::{Display, IntoStaticStr, VariantArray};
use truearc_model::scenario::PerAxis;
use truearc_model::state::State;

/// What happens at an [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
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
    #[doc(hidden)]
    pub state: State,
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
        fields.serialize_entry("kind", <&str>::from(self.kind))?;
        self.state.write_fields(&mut fields)?;
        for (name, index) in [("wall", self.wall), ("obstacle", self.obstacle)] {
            index.map_or(Ok(()), |index| fields.serialize_entry(name, &index))?;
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
    pub t: f64,
    pub position: Vec<f64>,
    pub velocity: Vec<f64>,
    /// If the scenario has `spin` or `inertia`: one number in 2D, and a vector in 3D.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spin: Option<PerAxis>,
    /// The index, from 0, of the wall involved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wall: Option<usize>,
    /// The index, from 0, of the obstacle involved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<usize>,
}
