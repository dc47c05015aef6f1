//! The usual ways that a game loop handles a surface.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, find_by_name};

/// How a simulation handles walls and obstacles. These are the ways of hand-written loops; engines' own contact
/// solvers are not modelled.
///
/// ```
/// assert_eq!("time-of-impact".parse(), Ok(truearc::Collision::TimeOfImpact));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

impl Collision {
    fn name(self) -> &'static str {
        match self {
            Self::Reflect => "reflect",
            Self::TimeOfImpact => "time-of-impact",
            Self::StopShort => "stop-short",
            Self::LeastOverlap => "least-overlap",
        }
    }
}

impl FromStr for Collision {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let all = [Self::Reflect, Self::TimeOfImpact, Self::StopShort, Self::LeastOverlap];
        find_by_name("way to collide", name, all.into_iter(), Self::name)
    }
}

/// Serialises as its name.
impl serde::Serialize for Collision {
    fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_str(self.name())
    }
}

impl fmt::Display for Collision {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
