//! The usual ways that a game loop handles a surface.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};
use truearc_message::error::Error;
use truearc_message::names::find_by_name;
use truearc_model::by_name;

/// How a simulation handles walls and obstacles. These are the ways of hand-written loops; engines' own contact
/// solvers are not modelled.
///
/// ```
/// assert_eq!("time-of-impact".parse(), Ok(truearc::Collision::TimeOfImpact));
/// ```
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Display,
    IntoStaticStr,
    VariantArray,
)]
#[serde(into = "&'static str")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Collision {
    /// Take the whole step. If it ends inside something, move back onto its surface and bounce.
    #[default]
    Reflect,
    /// Step to the time of impact, bounce, and spend the rest of the frame.
    TimeOfImpact,
    /// As [`Collision::TimeOfImpact`], but bounce 1 ms before the impact.
    StopShort,
    /// As [`Collision::Reflect`], but against a box the body is a box too, and its velocity is
    /// flipped along the axis on which the two overlap least. That gets corners wrong.
    LeastOverlap,
}

impl FromStr for Collision {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        find_by_name("way to collide", name, Self::VARIANTS.iter().copied(), Self::into)
    }
}

impl<'de> Deserialize<'de> for Collision {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        by_name::deserialize(input)
    }
}

#[cfg(feature = "schema")]
truearc_model::schema_of_names!(Collision, Collision::VARIANTS);
