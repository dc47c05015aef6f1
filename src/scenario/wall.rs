//! A plane that the body bounces off.

use serde::{Deserialize, Serialize};

use crate::vector::{Components, Vector, difference, direction, dot};

/// A plane. The body lives on the side that the normal points to.
///
/// ```
/// let floor = truearc::Wall::new([0.0, 0.0], [0.0, 1.0], 0.8);
/// assert_eq!(floor.normal(), [0.0, 1.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall(pub(crate) WallTable);

/// A plane. The body lives on the side that the normal points to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[wall]] table")]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Wall"))]
pub(crate) struct WallTable {
    /// Any point of the plane.
    pub(crate) point: Components,
    /// Of any length but zero.
    pub(crate) normal: Components,
    /// The share of the speed across the wall that a bounce keeps, from 0 to 1.
    pub(crate) restitution: f64,
}

impl Wall {
    /// A wall through `point`. The normal need not have length 1. A bounce keeps the share
    /// `restitution`, from 0 to 1, of the speed across the wall.
    pub fn new<A, B>(point: impl Vector<A>, normal: impl Vector<B>, restitution: f64) -> Self {
        Self(WallTable {
            point: Components::of(point),
            normal: Components::of(normal),
            restitution,
        })
    }

    /// A point of the plane.
    pub fn point(&self) -> &[f64] {
        self.0.point.as_slice()
    }

    /// The normal, as given.
    pub fn normal(&self) -> &[f64] {
        self.0.normal.as_slice()
    }

    /// The share of the speed across the wall that a bounce keeps.
    pub fn restitution(&self) -> f64 {
        self.0.restitution
    }

    pub(crate) fn unit_normal(&self) -> [f64; 3] {
        direction(self.0.normal.values).unwrap_or_default()
    }

    /// How far a ball at `position` is from touching, in plain `f64`; negative behind the wall.
    pub(crate) fn gap(&self, position: [f64; 3], radius: f64) -> f64 {
        dot(self.unit_normal(), difference(position, self.0.point.values)) - radius
    }
}

/// Keeps serde out of [`Wall`]'s public traits.
pub(super) mod as_tables {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{Wall, WallTable};

    pub(crate) fn serialize<S: Serializer>(walls: &[Wall], output: S) -> Result<S::Ok, S::Error> {
        output.collect_seq(walls.iter().map(|wall| wall.0))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Wall>, D::Error> {
        Ok(Vec::<WallTable>::deserialize(input)?.into_iter().map(Wall).collect())
    }
}
