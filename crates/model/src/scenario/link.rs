//! What joins bodies: rods, ropes and springs, and the law by which they collide.

use serde::{Deserialize, Serialize};

use super::values::is_zero;
use crate::vector::{Components, IntoVector};

/// A rod, a rope or a spring, from a body's centre to another's or to a fixed point.
///
/// ```
/// use truearc::{End, Link};
///
/// let arm = Link::rod("a", End::point([0.0, 0.0]));
/// let tether = Link::rope("a", "b").with_length(2.0).with_restitution(0.3);
/// let coil = Link::spring("b", "c", 40.0).with_damping(0.5);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[link]] table")]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "A rod, a rope or a spring between centres.")
)]
#[must_use]
pub struct Link {
    pub(crate) kind: LinkKind,
    pub(crate) from: End,
    pub(crate) to: End,
    /// By default the distance at the start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) length: Option<f64>,
    /// Of a spring: the force for each unit of stretch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) stiffness: Option<f64>,
    /// Of a spring: the force for each unit of the stretch's rate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) damping: Option<f64>,
    /// Of a rope, for when it comes taut: from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) restitution: Option<f64>,
}

/// What a [`Link`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
pub enum LinkKind {
    /// It keeps its length.
    Rod,
    /// It only pulls, and only at its full length.
    Rope,
    /// It pulls or pushes toward its length.
    Spring,
}

/// One end of a [`Link`]. A `&str` converts to the body of that name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "A body's name, or a fixed point.")
)]
pub struct End(pub(crate) Attachment);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a body's name, or a point such as [0, 2]")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
pub(crate) enum Attachment {
    Body(String),
    Point(Components),
}

impl From<&str> for End {
    fn from(name: &str) -> Self {
        Self(Attachment::Body(name.to_owned()))
    }
}

impl End {
    /// A point that is fixed in the world.
    pub fn point<A>(point: impl IntoVector<A>) -> Self {
        Self(Attachment::Point(Components::of(point)))
    }

    /// The body's name, if it is a body.
    pub fn as_body(&self) -> Option<&str> {
        let Attachment::Body(name) = &self.0 else { return None };
        Some(name)
    }

    /// The point, if it is a fixed point.
    pub fn as_point(&self) -> Option<&[f64]> {
        let Attachment::Point(point) = &self.0 else { return None };
        Some(point.as_slice())
    }
}

impl Link {
    fn new(kind: LinkKind, from: End, to: End) -> Self {
        Self { kind, from, to, length: None, stiffness: None, damping: None, restitution: None }
    }

    /// A rod.
    pub fn rod(from: impl Into<End>, to: impl Into<End>) -> Self {
        Self::new(LinkKind::Rod, from.into(), to.into())
    }

    /// A rope.
    pub fn rope(from: impl Into<End>, to: impl Into<End>) -> Self {
        Self::new(LinkKind::Rope, from.into(), to.into())
    }

    /// A spring, with the force for each unit of stretch.
    pub fn spring(from: impl Into<End>, to: impl Into<End>, stiffness: f64) -> Self {
        Self { stiffness: Some(stiffness), ..Self::new(LinkKind::Spring, from.into(), to.into()) }
    }

    /// Sets the length, which is otherwise the distance at the start.
    pub fn with_length(self, length: f64) -> Self {
        Self { length: Some(length), ..self }
    }

    /// Sets a spring's force for each unit of the stretch's rate.
    pub fn with_damping(self, damping: f64) -> Self {
        Self { damping: Some(damping), ..self }
    }

    /// Sets the share of its speed that a rope gives back when it comes taut.
    pub fn with_restitution(self, restitution: f64) -> Self {
        Self { restitution: Some(restitution), ..self }
    }

    /// What it is.
    pub fn kind(&self) -> LinkKind {
        self.kind
    }

    /// The keys `from` and `to`.
    pub fn ends(&self) -> [&End; 2] {
        [&self.from, &self.to]
    }

    /// The length, if one was given.
    pub fn length(&self) -> Option<f64> {
        self.length
    }

    /// A spring's stiffness; zero for any other link.
    pub fn stiffness(&self) -> f64 {
        self.stiffness.unwrap_or(0.0)
    }

    /// A spring's damping; zero unless given.
    pub fn damping(&self) -> f64 {
        self.damping.unwrap_or(0.0)
    }

    /// A rope's restitution; zero unless given.
    pub fn restitution(&self) -> f64 {
        self.restitution.unwrap_or(0.0)
    }
}

/// How balls bounce off each other: the table `[collision]`.
///
/// ```
/// let pool = truearc::Collisions::new(0.95).with_friction(0.05);
/// assert_eq!(pool.restitution(), 0.95);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [collision] table")]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "How balls bounce off each other. Without it they pass through.")
)]
#[must_use]
pub struct Collisions {
    /// The share of the speed of approach that a bounce keeps, from 0 to 1.
    pub(crate) restitution: f64,
    /// Coulomb's coefficient.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) friction: f64,
}

impl Collisions {
    /// A bounce keeps this share, from 0 to 1, of the speed of approach.
    pub fn new(restitution: f64) -> Self {
        Self { restitution, friction: 0.0 }
    }

    /// Sets Coulomb's coefficient of friction, which is 0 otherwise.
    pub fn with_friction(self, friction: f64) -> Self {
        Self { friction, ..self }
    }

    /// The share of the speed of approach that a bounce keeps.
    pub fn restitution(&self) -> f64 {
        self.restitution
    }

    /// Coulomb's coefficient of friction.
    pub fn friction(&self) -> f64 {
        self.friction
    }
}
