//! Where a body is, and how fast it moves, at one instant.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::vector::{AXIS_NAMES, Vector, add_scaled, difference};

/// A body's position and velocity at one time.
///
/// ```
/// let scenario = truearc::Scenario::builder().velocity([3.0, 4.0]).duration(2.0).build()?;
/// let state = scenario.state_at(2.0)?;
/// assert_eq!((state.time(), state.position()), (2.0, &[6.0, 8.0][..]));
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    #[doc(hidden)]
    pub time: f64,
    #[doc(hidden)]
    pub position: [f64; 3],
    #[doc(hidden)]
    pub velocity: [f64; 3],
    /// In 2D only the last component is used.
    #[doc(hidden)]
    pub spin: Option<[f64; 3]>,
    /// In 2D only the last component is used, and is the angle.
    #[doc(hidden)]
    pub orientation: Option<[f64; 4]>,
    #[doc(hidden)]
    pub dimensions: usize,
}

impl State {
    /// The time on the scenario's clock, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The position, with as many components as the scenario has axes.
    pub fn position(&self) -> &[f64] {
        &self.position[..self.dimensions]
    }

    /// The velocity, with as many components as the scenario has axes.
    pub fn velocity(&self) -> &[f64] {
        &self.velocity[..self.dimensions]
    }

    /// The position as your own vector type. Axes that the scenario lacks are zero, and axes that
    /// the type lacks are left out.
    pub fn position_as<A, V: Vector<A>>(&self) -> V {
        V::narrow(self.position)
    }

    /// The velocity as your own vector type, padded or cut as in [`State::position_as`].
    pub fn velocity_as<A, V: Vector<A>>(&self) -> V {
        V::narrow(self.velocity)
    }

    /// The spin in radians a second: one component in 2D and three in 3D. It is empty unless the
    /// body has `spin`, `inertia` or `moments`.
    pub fn spin(&self) -> &[f64] {
        self.spin.as_ref().map_or(&[], |spin| &spin[if self.dimensions == 3 { 0 } else { 2 }..])
    }

    /// In 2D the angle, which is not wrapped. In 3D the quaternion x, y, z, w, which has length 1 and
    /// never jumps in sign. It is empty unless the body has `moments`.
    pub fn orientation(&self) -> &[f64] {
        self.orientation
            .as_ref()
            .map_or(&[], |all| &all[if self.dimensions == 3 { 0 } else { 3 }..])
    }

    /// The time, the position, the velocity, and any spin and orientation: a row of a trace.
    pub fn values(&self) -> impl Iterator<Item = f64> {
        let vectors = self.position().iter().chain(self.velocity()).chain(self.spin());
        [self.time].into_iter().chain(vectors.chain(self.orientation()).copied())
    }

    /// The row of a trace that holds the states of several bodies at one time.
    pub fn row(states: &[Self]) -> impl Iterator<Item = f64> {
        (0..).zip(states).flat_map(|(body, state)| state.values().skip(usize::from(body > 0)))
    }

    /// The names of [`State::values`].
    #[doc(hidden)]
    pub fn columns(&self) -> Vec<String> {
        let axes = |prefix: &'static str, count: usize| {
            AXIS_NAMES[..count].iter().map(move |axis| format!("{prefix}{axis}"))
        };
        let mut names = vec!["t".to_owned()];
        names.extend(axes("", self.dimensions).chain(axes("v", self.dimensions)));
        match self.spin().len() {
            1 => names.push("spin".to_owned()),
            count => names.extend(axes("spin_", count)),
        }
        match self.orientation().len() {
            0 => {}
            1 => names.push("angle".to_owned()),
            _ => names.extend(axes("q", 3).chain(["qw".to_owned()])),
        }
        names
    }

    /// A state with this one's columns, from the values that follow the time in a row.
    #[doc(hidden)]
    pub fn with_values(mut self, time: f64, values: &[f64]) -> Self {
        let (position, rest) = values.split_at(self.dimensions);
        let (velocity, rest) = rest.split_at(self.dimensions);
        let (spin, orientation) = rest.split_at(self.spin().len());
        if let Some(own) = &mut self.orientation {
            own[4 - orientation.len()..].copy_from_slice(orientation);
        }
        self.position[..self.dimensions].copy_from_slice(position);
        self.velocity[..self.dimensions].copy_from_slice(velocity);
        if let Some(own) = &mut self.spin {
            own[3 - spin.len()..].copy_from_slice(spin);
        }
        Self { time, ..self }
    }

    /// The state at `time`, on the straight line from this one to `next`.
    #[doc(hidden)]
    pub fn towards(&self, next: &Self, time: f64) -> Self {
        let share = (time - self.time) / (next.time - self.time);
        let between = |a: [f64; 3], b: [f64; 3]| add_scaled(a, share, difference(b, a));
        Self {
            time,
            position: between(self.position, next.position),
            velocity: between(self.velocity, next.velocity),
            spin: self.spin.zip(next.spin).map(|(a, b)| between(a, b)),
            orientation: self
                .orientation
                .zip(next.orientation)
                .map(|(a, b)| std::array::from_fn(|part| a[part] + share * (b[part] - a[part]))),
            ..*self
        }
    }

    #[doc(hidden)]
    pub fn is_finite(&self) -> bool {
        self.values().skip(1).all(f64::is_finite)
    }

    /// The fields `t`, `position`, `velocity` and any `spin` and `orientation`, which an event has too.
    #[doc(hidden)]
    pub fn write_fields<M: SerializeMap>(&self, fields: &mut M) -> Result<(), M::Error> {
        fields.serialize_entry("t", &self.time)?;
        fields.serialize_entry("position", self.position())?;
        fields.serialize_entry("velocity", self.velocity())?;
        for (name, values) in [("spin", self.spin()), ("orientation", self.orientation())] {
            match values {
                [] => {}
                [value] => fields.serialize_entry(name, value)?,
                values => fields.serialize_entry(name, values)?,
            }
        }
        Ok(())
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let mut fields = output.serialize_map(None)?;
        self.write_fields(&mut fields)?;
        fields.end()
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for State {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "State".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let vector = |least: usize| {
            schemars::json_schema!({
                "type": "array",
                "items": { "type": "number" },
                "minItems": least,
                "maxItems": 3,
            })
        };
        let quaternion = schemars::json_schema!({
            "type": "array",
            "items": { "type": "number" },
            "minItems": 4,
            "maxItems": 4,
        });
        schemars::json_schema!({
            "description": "A body's position and velocity at one time.",
            "type": "object",
            "properties": {
                "t": { "type": "number" },
                "position": vector(1),
                "velocity": vector(1),
                "spin": { "anyOf": [{ "type": "number" }, vector(3)] },
                "orientation": { "anyOf": [{ "type": "number" }, quaternion] },
            },
            "required": ["t", "position", "velocity"],
        })
    }
}
