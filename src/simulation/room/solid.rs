//! A wall or an obstacle, as a game loop sees it.

use crate::scenario::{Scenario, Wall};

#[derive(Clone, Debug)]
pub(crate) struct Solid {
    wall: Wall,
    pub(crate) restitution: f64,
    pub(crate) friction: f64,
    pub(crate) velocity: [f64; 3],
    pub(crate) breaks: bool,
    pub(crate) is_broken: bool,
}

/// The body's distance from touching, negative inside, and the direction out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    pub(crate) gap: f64,
    pub(crate) normal: [f64; 3],
}

impl Solid {
    /// The walls, then the obstacles.
    pub(crate) fn all(scenario: &Scenario) -> Vec<Self> {
        let solid = |wall: &Wall| Self {
            wall: *wall,
            restitution: wall.restitution(),
            friction: 0.0,
            velocity: [0.0; 3],
            breaks: false,
            is_broken: false,
        };
        scenario.walls().iter().map(solid).collect()
    }

    pub(crate) fn is_wall(&self) -> bool {
        true
    }

    /// Whether it has no inside.
    pub(super) fn is_thin(&self) -> bool {
        false
    }

    /// A box's least and greatest corners at `time`.
    pub(super) fn corners(&self, _time: f64) -> Option<[[f64; 3]; 2]> {
        None
    }

    pub(super) fn probe(
        &self,
        position: [f64; 3],
        _time: f64,
        radius: f64,
        _half: [f64; 3],
    ) -> Probe {
        let body = crate::geometry::Extent { radius, size: [0.0; 3], dimensions: 3 };
        let found = crate::scenario::Surface::from(&self.wall).separation(position, 0.0, &body);
        Probe { gap: found.gap, normal: found.normal }
    }
}
