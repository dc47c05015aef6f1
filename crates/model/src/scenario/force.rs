//! A force or a torque on a body, and the keys of a body that turns.

use serde::{Deserialize, Serialize};

use super::values::{PerAxis, is_zero};
use crate::vector::{Components, IntoVector};

/// A force, a torque or both, in the units of the body's `mass` and `moments`.
///
/// ```
/// use truearc::Force;
///
/// let thruster = Force::new([0.0, 80.0, 0.0]).at_point([0.02, -1.0, 0.0]).in_body_frame();
/// let motor = Force::torque_of([3.0]).starting_at(0.25).ending_at(1.5);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default, expecting = "a [[force]] table")]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "A force, a torque or both. It acts for `at` <= t < `until`.")
)]
#[must_use]
pub struct Force {
    /// When it starts, in seconds.
    #[serde(skip_serializing_if = "is_zero")]
    pub(crate) at: f64,
    /// When it ends; never by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) until: Option<f64>,
    /// It is divided by the mass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) force: Option<Components>,
    /// Where the force acts: from the centre, in the body's axes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) point: Option<Components>,
    /// One number in 2D, and a vector in 3D.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) torque: Option<PerAxis>,
    /// The axes of `force` and `torque`.
    #[serde(skip_serializing_if = "Frame::is_world")]
    pub(crate) frame: Frame,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
pub(crate) enum Frame {
    #[default]
    World,
    Body,
}

impl Frame {
    fn is_world(&self) -> bool {
        *self == Self::World
    }
}

/// In 2D an angle in radians. In 3D a quaternion x, y, z, w of any length.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected an angle, or a quaternion [x, y, z, w]")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Orientation {
    Angle(f64),
    Quaternion([f64; 4]),
}

impl Force {
    /// A force through the centre, along the world's axes, at all times.
    pub fn new<A>(force: impl IntoVector<A>) -> Self {
        Self { force: Some(Components::of(force)), ..Self::default() }
    }

    /// A torque alone: one component in 2D, and three in 3D.
    pub fn torque_of<A>(torque: impl IntoVector<A>) -> Self {
        Self::default().with_torque(torque)
    }

    /// Sets the torque.
    pub fn with_torque<A>(self, torque: impl IntoVector<A>) -> Self {
        Self { torque: Some(PerAxis::about(Components::of(torque))), ..self }
    }

    /// Sets where the force acts: from the centre, in the body's axes.
    pub fn at_point<A>(self, point: impl IntoVector<A>) -> Self {
        Self { point: Some(Components::of(point)), ..self }
    }

    /// Makes the force and the torque turn with the body: `frame = "body"`.
    pub fn in_body_frame(self) -> Self {
        Self { frame: Frame::Body, ..self }
    }

    /// Sets the key `at`.
    pub fn starting_at(self, seconds: f64) -> Self {
        Self { at: seconds, ..self }
    }

    /// Sets the key `until`.
    pub fn ending_at(self, seconds: f64) -> Self {
        Self { until: Some(seconds), ..self }
    }

    /// When it starts.
    pub fn at(&self) -> f64 {
        self.at
    }

    /// When it ends, if it does.
    pub fn until(&self) -> Option<f64> {
        self.until
    }

    /// The force, if one was given.
    pub fn force(&self) -> Option<&[f64]> {
        self.force.as_ref().map(Components::as_slice)
    }

    /// Where the force acts, if that was given.
    pub fn point(&self) -> Option<&[f64]> {
        self.point.as_ref().map(Components::as_slice)
    }

    /// The torque, if one was given.
    pub fn torque(&self) -> Option<&[f64]> {
        self.torque.as_ref().map(PerAxis::as_slice)
    }

    /// Whether the force and the torque turn with the body.
    pub fn is_in_body_frame(&self) -> bool {
        self.frame == Frame::Body
    }

    #[doc(hidden)]
    pub fn acts_at(&self, time: f64) -> bool {
        self.at <= time && self.until.is_none_or(|until| time < until)
    }

    /// The force, its point and the torque, in three dimensions.
    #[doc(hidden)]
    pub fn vectors(&self) -> [[f64; 3]; 3] {
        let [force, point] = [self.force, self.point].map(|it| it.unwrap_or_default().values);
        [force, point, self.torque.map_or([0.0; 3], PerAxis::axial)]
    }
}

impl Orientation {
    pub fn as_slice(&self) -> &[f64] {
        match self {
            Self::Angle(angle) => std::slice::from_ref(angle),
            Self::Quaternion(parts) => parts,
        }
    }
}
