//! Walls and obstacles as one kind of thing.

use super::obstacle::Obstacle;
use super::wall::Wall;
use crate::geometry::{Extent, Separation, Shape};
use crate::vector::add_scaled;

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    /// At time 0.
    pub shape: Shape,
    pub velocity: [f64; 3],
    pub restitution: f64,
    pub friction: f64,
    pub rolling_friction: f64,
    pub breaks: bool,
}

impl Surface {
    pub fn separation(&self, position: [f64; 3], time: f64, body: &Extent) -> Separation {
        self.shape.separation(add_scaled(position, -time, self.velocity), body)
    }
}

impl From<&Wall> for Surface {
    fn from(wall: &Wall) -> Self {
        Self {
            shape: Shape::Plane { point: wall.point.values, normal: wall.normal.values },
            velocity: [0.0; 3],
            restitution: wall.restitution,
            friction: wall.friction,
            rolling_friction: wall.rolling_friction,
            breaks: false,
        }
    }
}

impl From<&Obstacle> for Surface {
    fn from(obstacle: &Obstacle) -> Self {
        Self {
            shape: obstacle.shapes().next().expect("an obstacle is validated to have a shape"),
            velocity: obstacle.velocity.unwrap_or_default().values,
            restitution: obstacle.restitution,
            friction: obstacle.friction,
            rolling_friction: obstacle.rolling_friction,
            breaks: obstacle.breaks,
        }
    }
}
