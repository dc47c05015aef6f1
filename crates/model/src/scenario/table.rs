//! A scenario's keys, as they are written in a file.

use serde::{Deserialize, Serialize};

use super::body::BodyTable;
use super::control::Control;
use super::drag::{Coefficient, DragTable};
use super::force::{Force, Orientation};
use super::input::Input;
use super::link::{Collisions, Link};
use super::obstacle::Obstacle;
use super::spring::Spring;
use super::values::{PerAxis, is_zero};
use super::wall::Wall;
use crate::geometry::Extent;
use crate::vector::{Components, only_axis};

/// A body, the forces on it, and the times to sample. Any consistent units will do.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a scenario's keys")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Scenario"))]
pub struct ScenarioTable {
    /// What the scenario is for, for people to read.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// Words to pick scenarios by.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// The position at time 0: 1, 2 or 3 components. It is needed unless there are `body` tables.
    #[serde(default, skip_serializing_if = "Components::is_unset")]
    pub position: Components,
    /// The velocity at time 0. It is needed unless there are `body` tables.
    #[serde(default, skip_serializing_if = "Components::is_unset")]
    pub velocity: Components,
    /// The constant acceleration; zero by default.
    #[serde(default, skip_serializing_if = "Components::is_unset")]
    pub gravity: Components,
    /// Seconds.
    pub duration: f64,
    /// Samples per second.
    pub hz: f64,
    /// The velocity of the air.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wind: Option<Components>,
    /// The distance that the centre keeps from each surface.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub radius: f64,
    /// In place of `radius`: the sides of an upright box about the position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<Components>,
    /// A rebound slower than this ends in rest.
    #[serde(default = "default_rest_speed", skip_serializing_if = "is_default_rest_speed")]
    pub rest_speed: f64,
    /// A cap on the velocity along gravity, which must lie on an axis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_fall_speed: Option<f64>,
    /// 1 by default. Forces, links and collisions feel it; the other keys are for each unit of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mass: Option<f64>,
    /// The principal moments of inertia, about the body's own axes. In 2D one number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moments: Option<PerAxis>,
    /// At time 0. It needs `moments`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orientation: Option<Orientation>,
    /// I / (m r^2): 0.4 for a solid ball. Without it, contact ignores spin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inertia: Option<f64>,
    /// Radians a second at time 0. In 2D one number, positive from x towards y; in 3D a vector.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spin: Option<PerAxis>,
    /// The rate at which the spin decays.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub angular_drag: f64,
    /// Adds lift * spin x (v - wind).
    #[serde(default, skip_serializing_if = "is_zero")]
    pub lift: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drag: Option<DragTable<Coefficient>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spring: Option<Box<Spring>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wall: Vec<Wall>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obstacle: Vec<Obstacle>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub input: Vec<Input>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub control: Vec<Control>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub force: Vec<Force>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collision: Option<Collisions>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub body: Vec<BodyTable>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub link: Vec<Link>,
}

/// Lists once the keys that belong to a body. A new key of [`BodyTable`] does not compile without it.
macro_rules! body_keys {
    ($($key:ident),*) => {
        const BODY_KEYS: &[&str] = &[$(stringify!($key)),*];

        impl ScenarioTable {
            /// Takes the body's keys out.
            pub fn take_body(&mut self, name: String) -> BodyTable {
                BodyTable { name, had_other_keys: false, $($key: std::mem::take(&mut self.$key)),* }
            }

            fn set_body(&mut self, body: &BodyTable) {
                $(self.$key.clone_from(&body.$key);)*
            }

            pub(crate) fn first_body_key(&self) -> Option<&'static str> {
                let unset = BodyTable::default();
                $(if self.$key != unset.$key {
                    return Some(stringify!($key));
                })*
                None
            }
        }
    };
}

body_keys!(
    position,
    velocity,
    radius,
    size,
    max_fall_speed,
    mass,
    moments,
    orientation,
    inertia,
    spin,
    angular_drag,
    lift,
    drag,
    spring,
    force,
    input,
    control
);

fn default_rest_speed() -> f64 {
    1e-6
}

fn is_default_rest_speed(speed: &f64) -> bool {
    *speed == default_rest_speed()
}

/// `max_fall_speed`, resolved to an axis.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct FallCap {
    pub axis: usize,
    /// +1 or -1: the direction of gravity on that axis.
    pub down: f64,
    pub speed: f64,
}

impl ScenarioTable {
    /// No key is set but those that have a default.
    #[inline]
    pub fn unset() -> Self {
        Self {
            description: String::new(),
            tags: Vec::new(),
            position: Components::default(),
            velocity: Components::default(),
            gravity: Components::default(),
            duration: f64::NAN,
            hz: 60.0,
            wind: None,
            radius: 0.0,
            size: None,
            rest_speed: default_rest_speed(),
            max_fall_speed: None,
            mass: None,
            moments: None,
            orientation: None,
            inertia: None,
            spin: None,
            angular_drag: 0.0,
            lift: 0.0,
            drag: None,
            spring: None,
            wall: Vec::new(),
            obstacle: Vec::new(),
            input: Vec::new(),
            control: Vec::new(),
            force: Vec::new(),
            collision: None,
            body: Vec::new(),
            link: Vec::new(),
        }
    }

    #[inline]
    pub fn dimensions(&self) -> usize {
        self.body.first().map_or(self.position.len, |body| body.position.len)
    }

    /// For each `[[body]]`, the scenario that it would be by itself.
    pub fn each_alone(&self) -> impl Iterator<Item = Self> {
        let world = Self { collision: None, body: Vec::new(), link: Vec::new(), ..self.clone() };
        self.body.iter().map(move |body| {
            let mut alone = world.clone();
            alone.set_body(body);
            alone
        })
    }

    /// Whether a dotted path starts with a key that belongs to a body.
    pub fn is_body_key(path: &str) -> bool {
        path.split('.').next().is_some_and(|key| BODY_KEYS.contains(&key))
    }

    pub fn body_named(&self, name: &str) -> Option<usize> {
        self.body.iter().position(|body| body.name == name)
    }

    /// A key that a file must have, and lacks. The builder takes it to be zero.
    pub fn missing_key(&self) -> Option<&'static str> {
        let vectors = [("position", self.position), ("velocity", self.velocity)];
        let missing = vectors.into_iter().find(|(_, vector)| vector.is_unset());
        missing.filter(|_| self.body.is_empty()).map(|(key, _)| key)
    }

    #[inline]
    pub fn drag_by_speed(&self) -> Option<&[[f64; 2]]> {
        self.drag.as_ref()?.by_speed()
    }

    pub fn has_rolling_friction(&self) -> bool {
        self.wall.iter().any(|wall| wall.rolling_friction != 0.0)
            || self.obstacle.iter().any(|obstacle| obstacle.rolling_friction != 0.0)
    }

    pub fn fall_cap(&self) -> Option<FallCap> {
        let speed = self.max_fall_speed?;
        let axis = only_axis(self.gravity.values)?;
        Some(FallCap { axis, down: self.gravity.values[axis].signum(), speed })
    }

    #[inline]
    pub fn has_spin(&self) -> bool {
        self.spin.is_some() || self.inertia.is_some() || self.moments.is_some()
    }

    pub fn extent(&self) -> Extent {
        let size = self.size.unwrap_or_default().values;
        Extent { radius: self.radius, size, dimensions: self.position.len }
    }
}
