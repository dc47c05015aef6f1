//! Single or double precision.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};
use truearc_message::error::Error;
use truearc_message::names::find_by_name;

use crate::by_name;

/// The floating-point type that a rule computes in.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display, IntoStaticStr, VariantArray,
)]
#[serde(into = "&'static str")]
#[strum(serialize_all = "kebab-case")]
pub enum Float {
    /// Single precision.
    F32,
    /// Double precision.
    F64,
}

impl FromStr for Float {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        find_by_name("float type", name, Self::VARIANTS.iter().copied(), Self::into)
    }
}

impl Float {
    #[doc(hidden)]
    pub fn round(self, vector: [f64; 3]) -> [f64; 3] {
        match self {
            Self::F32 => vector.map(|component| f64::from(component as f32)),
            Self::F64 => vector,
        }
    }

    #[doc(hidden)]
    pub fn epsilon(self) -> f64 {
        match self {
            Self::F32 => f32::EPSILON.into(),
            Self::F64 => f64::EPSILON,
        }
    }
}

impl<'de> Deserialize<'de> for Float {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        by_name::deserialize(input)
    }
}

#[cfg(feature = "schema")]
schema_of_names!(Float, Float::VARIANTS);
