//! A scenario's inputs, before validation.

use std::borrow::Borrow;

use truearc_message::error::Error;
use truearc_model::scenario::{
    Coefficient, Collisions, Control, Drag, Force, Input, Link, Obstacle, Orientation, PerAxis,
    ScenarioTable, Spring, Wall,
};
use truearc_model::vector::{Components, IntoVector};

use super::validated::Scenario;

impl Scenario {
    /// Starts a scenario. Vectors that are not set are zero, and `hz` is 60.
    #[inline]
    pub fn builder() -> ScenarioBuilder {
        ScenarioBuilder::default()
    }

    /// A builder that holds this scenario, to make a variant of it.
    pub fn to_builder(&self) -> ScenarioBuilder {
        ScenarioBuilder(self.table.clone())
    }

    /// The scenario up to `end`, for asking at times of one's own. Its samples are made sparse, so
    /// that a late end cannot pass the limit on their number.
    #[doc(hidden)]
    pub fn ending_at(&self, end: f64) -> Result<Self, Error> {
        self.to_builder().duration(end).hz(1.0 / end.max(1.0)).build()
    }
}

/// Collects a [`Scenario`]'s inputs. The methods are named after the keys of a scenario file.
///
/// ```
/// use truearc::{Axis, Input, Scenario, Wall};
///
/// let jump = Scenario::builder()
///     .gravity([0.0, -32.0])
///     .wall(Wall::new([0.0, 0.0], [0.0, 1.0], 0.0))
///     .input(Input::at(1.0).velocity(Axis::Y, 16.0))
///     .duration(3.0)
///     .build()?;
/// assert_eq!(jump.state_at(1.5)?.position(), [0.0, 4.0]);
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct ScenarioBuilder(#[doc(hidden)] pub ScenarioTable);

impl Default for ScenarioBuilder {
    #[inline]
    fn default() -> Self {
        Self(ScenarioTable::unset())
    }
}

impl ScenarioBuilder {
    /// The position at time 0.
    #[inline]
    pub fn position<A>(mut self, position: impl IntoVector<A>) -> Self {
        self.0.position = Components::of(position);
        self
    }

    /// The velocity at time 0.
    #[inline]
    pub fn velocity<A>(mut self, velocity: impl IntoVector<A>) -> Self {
        self.0.velocity = Components::of(velocity);
        self
    }

    /// The constant acceleration.
    #[inline]
    pub fn gravity<A>(mut self, gravity: impl IntoVector<A>) -> Self {
        self.0.gravity = Components::of(gravity);
        self
    }

    /// The velocity of the air. It acts through the `linear`, `fading` and `quadratic` laws.
    #[inline]
    pub fn wind<A>(mut self, wind: impl IntoVector<A>) -> Self {
        self.0.wind = Some(Components::of(wind));
        self
    }

    /// The length of the scenario, in seconds. It must be set.
    #[inline]
    pub fn duration(mut self, seconds: f64) -> Self {
        self.0.duration = seconds;
        self
    }

    /// Samples per second; it may be fractional.
    #[inline]
    pub fn hz(mut self, hz: f64) -> Self {
        self.0.hz = hz;
        self
    }

    /// The distance that the body's centre keeps from each surface; 0 unless set.
    pub fn radius(mut self, radius: f64) -> Self {
        self.0.radius = radius;
        self
    }

    /// A rebound slower than this ends in rest; 1e-6 unless set.
    pub fn rest_speed(mut self, speed: f64) -> Self {
        self.0.rest_speed = speed;
        self
    }

    /// Caps the velocity along gravity, which must lie on an axis.
    pub fn max_fall_speed(mut self, speed: f64) -> Self {
        self.0.max_fall_speed = Some(speed);
        self
    }

    /// The drag; none unless set.
    #[inline]
    pub fn drag(mut self, drag: Drag) -> Self {
        self.0.drag = Some(drag.into());
        self
    }

    /// The `quadratic` law, with rows of an airspeed and the coefficient there. That is linear between
    /// the rows, and constant beyond them. A `rate` from an earlier [`Drag::quadratic`] stays.
    pub fn drag_by_speed(mut self, rows: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let drag = self.0.drag.map_or(Drag::quadratic(0.0).0, |drag| drag.constant_part());
        let rows = Coefficient::BySpeed(rows.into_iter().collect());
        self.0.drag = Some(drag.with_coefficient(Some(rows)));
        self
    }

    /// Adds a wall. Walls hit at the same instant act in the order added.
    pub fn wall(mut self, wall: Wall) -> Self {
        self.0.wall.push(wall);
        self
    }

    /// Adds a button press. Inputs at one instant act in the order added.
    pub fn input(mut self, input: Input) -> Self {
        self.0.input.push(input);
        self
    }

    /// Adds a control.
    pub fn control(mut self, control: Control) -> Self {
        self.0.control.push(control);
        self
    }

    /// Adds an obstacle. Those hit at the same instant act in the order added, after any wall.
    pub fn obstacle(mut self, obstacle: Obstacle) -> Self {
        self.0.obstacle.push(obstacle);
        self
    }

    /// Replaces all walls.
    pub fn walls(mut self, walls: impl IntoIterator<Item = impl Borrow<Wall>>) -> Self {
        self.0.wall = walls.into_iter().map(|wall| *wall.borrow()).collect();
        self
    }

    /// Replaces all obstacles.
    pub fn obstacles(mut self, obstacles: impl IntoIterator<Item = impl Borrow<Obstacle>>) -> Self {
        self.0.obstacle = obstacles.into_iter().map(|obstacle| *obstacle.borrow()).collect();
        self
    }

    /// Replaces all inputs.
    pub fn inputs(mut self, inputs: impl IntoIterator<Item = impl Borrow<Input>>) -> Self {
        self.0.input = inputs.into_iter().map(|input| *input.borrow()).collect();
        self
    }

    /// Replaces all controls.
    pub fn controls(mut self, controls: impl IntoIterator<Item = impl Borrow<Control>>) -> Self {
        self.0.control = controls.into_iter().map(|control| *control.borrow()).collect();
        self
    }

    /// The spring, which acts beside any drag; none unless set.
    pub fn spring(mut self, spring: Spring) -> Self {
        self.0.spring = Some(Box::new(spring));
        self
    }

    /// In place of a radius: the sides of an upright box about the position.
    pub fn size<A>(mut self, size: impl IntoVector<A>) -> Self {
        self.0.size = Some(Components::of(size));
        self
    }

    /// I / (m r²): 0.4 for a solid ball. It needs a radius. Unless it is set, contact ignores spin.
    pub fn inertia(mut self, inertia: f64) -> Self {
        self.0.inertia = Some(inertia);
        self
    }

    /// Radians a second at time 0: in 2D one component, positive from x towards y; in 3D three.
    pub fn spin<A>(mut self, spin: impl IntoVector<A>) -> Self {
        self.0.spin = Some(PerAxis::about(Components::of(spin)));
        self
    }

    /// What forces, links and collisions feel; 1 unless set. The other keys are for each unit of it.
    pub fn mass(mut self, mass: f64) -> Self {
        self.0.mass = Some(mass);
        self
    }

    /// The principal moments of inertia, about the body's own axes: one in 2D, and three in 3D. With
    /// them the body has an orientation.
    pub fn moments<A>(mut self, moments: impl IntoVector<A>) -> Self {
        self.0.moments = Some(PerAxis::about(Components::of(moments)));
        self
    }

    /// The orientation at time 0 in 3D: a quaternion x, y, z, w of any length.
    pub fn orientation(mut self, quaternion: [f64; 4]) -> Self {
        self.0.orientation = Some(Orientation::Quaternion(quaternion));
        self
    }

    /// The orientation at time 0 in 2D, in radians.
    pub fn angle(mut self, radians: f64) -> Self {
        self.0.orientation = Some(Orientation::Angle(radians));
        self
    }

    /// Adds a force or a torque.
    pub fn force(mut self, force: Force) -> Self {
        self.0.force.push(force);
        self
    }

    /// Adds one of several bodies, from a builder that has only a body's keys.
    ///
    /// ```
    /// use truearc::{Collisions, Scenario};
    ///
    /// let ball = |x, v| Scenario::builder().position([x]).velocity([v]).radius(0.5);
    /// let pair = Scenario::builder().body("a", ball(0.0, 3.0).mass(2.0)).body("b", ball(4.0, 0.0));
    /// let pair = pair.collisions(Collisions::new(1.0)).duration(2.0).build()?;
    /// let states = pair.trajectory()?.states_at(2.0)?;
    /// assert_eq!([states[0].velocity(), states[1].velocity()], [[1.0], [4.0]]);
    /// # Ok::<(), truearc::Error>(())
    /// ```
    pub fn body(mut self, name: impl Into<String>, Self(mut keys): Self) -> Self {
        let mut body = keys.take_body(name.into());
        // Unset, the duration is not equal to itself.
        let is_unset = std::mem::replace(&mut keys.duration, 0.0).is_nan();
        body.had_other_keys =
            !is_unset || keys != ScenarioTable { duration: 0.0, ..ScenarioTable::unset() };
        self.0.body.push(body);
        self
    }

    /// Adds a rod, a rope or a spring.
    pub fn link(mut self, link: Link) -> Self {
        self.0.link.push(link);
        self
    }

    /// How the bodies bounce off each other. Unless it is set, they pass through.
    pub fn collisions(mut self, collisions: Collisions) -> Self {
        self.0.collision = Some(collisions);
        self
    }

    /// The rate at which the spin decays; 0 unless set.
    pub fn angular_drag(mut self, rate: f64) -> Self {
        self.0.angular_drag = rate;
        self
    }

    /// Adds `lift * spin × (v - wind)` to the acceleration; 0 unless set.
    pub fn lift(mut self, lift: f64) -> Self {
        self.0.lift = lift;
        self
    }

    /// What the scenario is for, for people to read.
    pub fn description(mut self, text: impl Into<String>) -> Self {
        self.0.description = text.into();
        self
    }

    /// Words to pick scenarios by.
    pub fn tags(mut self, tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.tags = tags.into_iter().map(Into::into).collect();
        self
    }

    /// Takes out every wall and obstacle.
    #[doc(hidden)]
    pub fn without_surfaces(mut self) -> Self {
        (self.0.wall, self.0.obstacle) = (Vec::new(), Vec::new());
        self
    }

    /// Validates the inputs.
    ///
    /// # Errors
    ///
    /// If a number is out of range, vectors differ in length, the body starts inside a solid, or a
    /// combination has no meaning. The message names the key.
    #[inline]
    pub fn build(mut self) -> Result<Scenario, Error> {
        if !self.0.body.is_empty() {
            return Scenario::of_several(self.0);
        }
        let table = &mut self.0;
        let vectors = [&mut table.position, &mut table.velocity, &mut table.gravity];
        let dimensions = vectors.iter().map(|vector| vector.len).find(|&len| len > 0).unwrap_or(0);
        for unset in vectors.into_iter().filter(|vector| vector.len == 0) {
            unset.len = dimensions;
        }
        Scenario::of_one(self.0)
    }
}
