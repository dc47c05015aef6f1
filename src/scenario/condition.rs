//! The `if`s of a character controller.

use std::fmt;

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};

use crate::error::find_by_name;

/// When a [`Control`](crate::Control) or an [`Input`](crate::Input) acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stance {
    pub(crate) is_grounded: bool,
    /// The velocity along gravity.
    pub(crate) fall_speed: f64,
}

impl Condition {
    const ALL: [Self; 4] = [Self::Grounded, Self::Airborne, Self::Rising, Self::Falling];

    fn name(self) -> &'static str {
        match self {
            Self::Grounded => "grounded",
            Self::Airborne => "airborne",
            Self::Rising => "rising",
            Self::Falling => "falling",
        }
    }

    fn holds(self, stance: Stance) -> bool {
        match self {
            Self::Grounded => stance.is_grounded,
            Self::Airborne => !stance.is_grounded,
            Self::Rising => !stance.is_grounded && stance.fall_speed < 0.0,
            Self::Falling => !stance.is_grounded && stance.fall_speed > 0.0,
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Conditions that must all hold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Conditions(u8);

impl Conditions {
    pub(crate) fn is_empty(&self) -> bool {
        self.0 == 0
    }

    pub(crate) fn with(self, condition: Condition) -> Self {
        Self(self.0 | 1 << condition as u8)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Condition> {
        Condition::ALL.into_iter().filter(move |&condition| self.with(condition) == self)
    }

    pub(crate) fn hold(self, stance: Stance) -> bool {
        self.iter().all(|condition| condition.holds(stance))
    }

    /// Whether the direction of the velocity along gravity matters.
    pub(crate) fn depend_on_velocity(self) -> bool {
        self.iter().any(|condition| matches!(condition, Condition::Rising | Condition::Falling))
    }
}

/// grounded, airborne, rising or falling; or a list of them, all of which must hold.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a condition such as \"grounded\", or a list of them")]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "When"))]
pub(super) enum Names {
    One(String),
    Several(Vec<String>),
}

impl Serialize for Conditions {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let mut names: Vec<String> = self.iter().map(|condition| condition.to_string()).collect();
        if names.len() == 1 { Names::One(names.remove(0)) } else { Names::Several(names) }
            .serialize(output)
    }
}

impl<'de> Deserialize<'de> for Conditions {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let names = match Names::deserialize(input)? {
            Names::One(name) => vec![name],
            Names::Several(names) => names,
        };
        names.iter().try_fold(Self::default(), |all, name| {
            let found =
                find_by_name("condition", name, Condition::ALL.into_iter(), Condition::name);
            Ok(all.with(found.map_err(de::Error::custom)?))
        })
    }
}
