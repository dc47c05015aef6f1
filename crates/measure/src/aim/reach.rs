//! The shots that an aim finds.

use serde::Serialize;
use truearc_model::vector::{Components, Vector};

/// A launch, and when it is nearest to the target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Shot {
    pub(super) velocity: Components,
    /// The time of arrival.
    pub time: f64,
    /// The distance from the target at that time.
    pub miss: f64,
}

impl Shot {
    /// The launch velocity, with as many components as the scenario has axes.
    pub fn velocity(&self) -> &[f64] {
        self.velocity.as_slice()
    }

    /// The launch velocity as your own vector type.
    pub fn velocity_as<A, V: Vector<A>>(&self) -> V {
        V::narrow(self.velocity.values)
    }
}

/// The answer to an [`Aim`](super::Aim). It serialises as a [`ReachSummary`], which `truearc aim`
/// prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(into = "ReachSummary")]
#[cfg_attr(feature = "schema", schemars(with = "ReachSummary"))]
pub enum Reach {
    /// The shots that hit, earliest first. There is at least one.
    Hit(Vec<Shot>),
    /// The target is out of reach, and this shot comes nearest.
    Miss(Shot),
    /// These shots would hit, but each meets a wall or an obstacle on the way.
    Blocked(Vec<Shot>),
}

/// A [`Reach`] as its JSON has it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ReachSummary {
    /// The shots that hit, earliest first.
    pub solutions: Vec<Shot>,
    /// If the target is out of reach, the shot that comes nearest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nearest_miss: Option<Shot>,
    /// If every shot that would hit meets a wall or an obstacle on the way, those shots.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked: Option<Vec<Shot>>,
}

impl From<Reach> for ReachSummary {
    fn from(reach: Reach) -> Self {
        let none = Self { solutions: Vec::new(), nearest_miss: None, blocked: None };
        match reach {
            Reach::Hit(solutions) => Self { solutions, ..none },
            Reach::Miss(shot) => Self { nearest_miss: Some(shot), ..none },
            Reach::Blocked(shots) => Self { blocked: Some(shots), ..none },
        }
    }
}
