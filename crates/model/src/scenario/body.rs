//! The keys of one of several bodies.

use serde::{Deserialize, Serialize};

use super::control::Control;
use super::drag::{Coefficient, DragTable};
use super::force::{Force, Orientation};
use super::input::Input;
use super::spring::Spring;
use super::values::{PerAxis, is_zero};
use crate::vector::Components;

/// One of several bodies. Its keys mean what they do at the top of a scenario of one body.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[body]] table")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Body"))]
pub struct BodyTable {
    /// What its columns, its events and links call it.
    pub name: String,
    pub position: Components,
    pub velocity: Components,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub radius: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<Components>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_fall_speed: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mass: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moments: Option<PerAxis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orientation: Option<Orientation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inertia: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spin: Option<PerAxis>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub angular_drag: f64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub lift: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drag: Option<DragTable<Coefficient>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spring: Option<Box<Spring>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub force: Vec<Force>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub input: Vec<Input>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub control: Vec<Control>,
    /// Whether the builder that it came from also had keys that belong to the whole scenario.
    #[serde(skip)]
    pub had_other_keys: bool,
}
