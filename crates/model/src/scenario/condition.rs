//! The `if`s of a character controller.

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};
use strum::{Display, IntoStaticStr, VariantArray};
use truearc_message::names::find_by_name;

/// When a [`Control`](super::Control) or an [`Input`](super::Input) acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Condition {
    /// Resting on a surface whose normal points against gravity at all.
    Grounded,
    /// Not grounded.
    Airborne,
    /// Airborne, and moving against gravity.
    Rising,
    /// Airborne, and moving along gravity.
    Falling,
}

/// What conditions are judged on.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stance {
    pub is_grounded: bool,
    /// The velocity along gravity.
    pub fall_speed: f64,
}

impl Condition {
    fn holds(self, stance: Stance) -> bool {
        match self {
            Self::Grounded => stance.is_grounded,
            Self::Airborne => !stance.is_grounded,
            Self::Rising => !stance.is_grounded && stance.fall_speed < 0.0,
            Self::Falling => !stance.is_grounded && stance.fall_speed > 0.0,
        }
    }
}

/// Conditions that must all hold.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions(u8);

#[doc(hidden)]
impl Conditions {
    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }

    pub(crate) fn with(self, condition: Condition) -> Self {
        Self(self.0 | 1 << condition as u8)
    }

    pub fn iter(self) -> impl Iterator<Item = Condition> {
        Condition::VARIANTS.iter().copied().filter(move |&condition| self.with(condition) == self)
    }

    pub fn hold(self, stance: Stance) -> bool {
        self.iter().all(|condition| condition.holds(stance))
    }

    /// Whether the direction of the velocity along gravity matters.
    pub fn depend_on_velocity(self) -> bool {
        self.iter().any(|condition| matches!(condition, Condition::Rising | Condition::Falling))
    }
}

/// grounded, airborne, rising or falling; or a list of them, all of which must hold.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a condition such as \"grounded\", or a list of them")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "When"))]
#[doc(hidden)]
pub enum ConditionNames {
    One(String),
    Several(Vec<String>),
}

impl Serialize for Conditions {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let mut names: Vec<String> = self.iter().map(|condition| condition.to_string()).collect();
        if names.len() == 1 {
            ConditionNames::One(names.remove(0))
        } else {
            ConditionNames::Several(names)
        }
        .serialize(output)
    }
}

impl<'de> Deserialize<'de> for Conditions {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let names = match ConditionNames::deserialize(input)? {
            ConditionNames::One(name) => vec![name],
            ConditionNames::Several(names) => names,
        };
        names.iter().try_fold(Self::default(), |all, name| {
            let found = find_by_name(
                "condition",
                name,
                Condition::VARIANTS.iter().copied(),
                Condition::into,
            );
            Ok(all.with(found.map_err(de::Error::custom)?))
        })
    }
}
