//! The keys that Rapier can express. Any other is refused, since one that is ignored would be blamed
//! on the engine.

use serde::Deserialize;

/// A vector; or in 2D one number, about z.
#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum Axial {
    Flat(f32),
    Full(Vec<f32>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub gravity: Option<Vec<f32>>,
    pub duration: f64,
    pub hz: f64,
    #[serde(default)]
    pub wall: Vec<Surface>,
    #[serde(default)]
    pub obstacle: Vec<Surface>,
    pub body: Vec<Body>,
    #[serde(default)]
    pub link: Vec<Link>,
    pub collision: Option<Surface>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Body {
    pub name: Option<String>,
    pub position: Vec<f32>,
    pub velocity: Vec<f32>,
    pub radius: f32,
    pub size: Option<Vec<f32>>,
    pub mass: Option<f32>,
    pub inertia: Option<f32>,
    pub moments: Option<Axial>,
    pub spin: Option<Axial>,
    pub orientation: Option<Axial>,
    pub drag: Option<Drag>,
    pub angular_drag: f32,
    pub force: Vec<Force>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, tag = "law", rename_all = "lowercase")]
pub enum Drag {
    Linear { rate: f32 },
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Force {
    pub at: f64,
    pub until: Option<f64>,
    pub force: Vec<f32>,
    pub point: Vec<f32>,
    pub torque: Option<Axial>,
    pub frame: String,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Surface {
    pub point: Vec<f32>,
    pub normal: Vec<f32>,
    #[serde(rename = "box")]
    pub cuboid: Option<Cuboid>,
    pub ball: Option<Ball>,
    pub velocity: Option<Vec<f32>>,
    pub restitution: f32,
    pub friction: f32,
}

#[derive(Deserialize)]
pub struct Cuboid {
    pub min: Vec<f32>,
    pub max: Vec<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ball {
    pub center: Vec<f32>,
    pub radius: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, tag = "kind", rename_all = "lowercase")]
pub enum Link {
    Rope { from: End, to: End, length: f32 },
    Spring { from: End, to: End, length: f32, stiffness: f32, damping: Option<f32> },
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum End {
    Body(String),
    Point(Vec<f32>),
}

impl Scenario {
    /// A lone body's keys stand at the top, and are first moved to a list of one.
    pub fn read(mut keys: serde_json::Map<String, serde_json::Value>) -> Option<Self> {
        // An engine has its own threshold for a bounce.
        keys.remove("rest_speed");
        if !keys.contains_key("body") {
            let world = ["gravity", "duration", "hz", "wall", "obstacle", "link", "collision"];
            let mut body = keys.clone();
            body.retain(|key, _| !world.contains(&key.as_str()));
            keys.retain(|key, _| !body.contains_key(key));
            keys.insert("body".into(), vec![body].into());
        }
        let scenario: Self = serde_json::from_value(keys.into()).ok()?;
        // One material for each body cannot serve both collisions and surfaces.
        let is_open = scenario.wall.is_empty() && scenario.obstacle.is_empty();
        let is_rigid = scenario.body.iter().all(|it| {
            let can_turn = it.inertia.is_some() || it.moments.is_some();
            (it.radius > 0.0 || it.size.is_some()) && (can_turn || it.spin.is_none())
        });
        (is_rigid && (is_open || scenario.collision.is_none())).then_some(scenario)
    }
}
