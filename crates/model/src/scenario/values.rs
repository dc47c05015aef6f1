//! The forms that a key's value can take.

use serde::{Deserialize, Serialize};

use crate::vector::Components;

/// A coordinate axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    /// The first component.
    X,
    /// The second component.
    Y,
    /// The third component.
    Z,
}

impl Axis {
    /// The three, in order.
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];
}

#[cfg(feature = "schema")]
schema_of_names!(Axis, Axis::ALL);

/// One number for all axes, or one for each.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number, or a list with one number for each axis")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum PerAxis {
    All(f64),
    Each(Components),
}

impl PerAxis {
    /// An axis that the list lacks copies the first.
    #[inline(always)]
    pub(crate) fn values(self) -> [f64; 3] {
        match self {
            Self::All(value) => [value; 3],
            Self::Each(each) => {
                std::array::from_fn(|axis| each.values[if axis < each.len { axis } else { 0 }])
            }
        }
    }

    /// What is about an axis: one number in 2D, and a vector in 3D.
    pub fn about(given: Components) -> Self {
        if given.len == 1 { Self::All(given.values[0]) } else { Self::Each(given) }
    }

    /// What is about an axis, as a vector. In 2D that is along z.
    #[inline]
    pub fn axial(self) -> [f64; 3] {
        match self {
            Self::All(value) => [0.0, 0.0, value],
            Self::Each(each) => each.values,
        }
    }

    pub fn as_slice(&self) -> &[f64] {
        match self {
            Self::All(value) => std::slice::from_ref(value),
            Self::Each(each) => each.as_slice(),
        }
    }

    pub(super) fn numbers(&mut self) -> &mut [f64] {
        match self {
            Self::All(value) => std::slice::from_mut(value),
            Self::Each(each) => &mut each.values,
        }
    }
}

/// A value for some of the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of axes, such as { x = 6 }")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ByAxis {
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    z: Option<f64>,
}

impl ByAxis {
    pub fn is_empty(&self) -> bool {
        self.entries().next().is_none()
    }

    pub fn get(&self, axis: usize) -> Option<f64> {
        [self.x, self.y, self.z][axis]
    }

    pub fn entries(&self) -> impl Iterator<Item = (usize, f64)> + use<> {
        let values = *self;
        (0..3).filter_map(move |axis| Some((axis, values.get(axis)?)))
    }

    pub(crate) fn set(&mut self, axis: Axis, value: f64) {
        *[&mut self.x, &mut self.y, &mut self.z][axis as usize] = Some(value);
    }

    pub(crate) fn numbers(&mut self) -> impl Iterator<Item = &mut f64> {
        [&mut self.x, &mut self.y, &mut self.z].into_iter().flatten()
    }
}

pub(super) fn is_zero(value: &f64) -> bool {
    *value == 0.0
}
