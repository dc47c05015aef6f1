//! A scenario that has passed every check, and what can be read from it.

use truearc_model::geometry::Extent;
use truearc_model::name::Name;
use truearc_model::rule::{Rate, Rule};
use truearc_model::scenario::{
    Axis, Control, Dimension, Drag, FallCap, Input, Law, Obstacle, Orientation, PerAxis,
    Resistance, ScenarioTable, Schedule, Spring, Surface, Wall, sample_count, visit_numbers,
};
use truearc_model::state::State;
use truearc_model::vector::Components;

/// A body, the forces on it, and the times to sample. It is always valid.
///
/// Build one with [`Scenario::builder`], or read one with [`Scenario::from_toml`].
///
/// ```
/// use truearc::{Drag, Scenario};
///
/// let arrow = Scenario::builder()
///     .position([0.0, 10.0])
///     .velocity([12.0, 8.0])
///     .gravity([0.0, -9.81])
///     .drag(Drag::linear().retain(0.5))
///     .duration(4.0)
///     .build()?;
/// assert_eq!(arrow.state_at(2.0)?.velocity()[0], 3.0);
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    /// The inputs, as they were given.
    #[doc(hidden)]
    pub table: ScenarioTable,
    #[doc(hidden)]
    pub resistance: Resistance,
    /// For each `[[body]]`, the scenario that it would be by itself.
    pub(crate) bodies: Vec<Scenario>,
    /// If this is one of those.
    pub(crate) name: Option<Name>,
    /// What makes the motion more than that of lone bodies, as a message says it.
    pub(crate) system_key: Option<&'static str>,
}

impl Scenario {
    /// The number of axes: 1, 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.table.dimensions()
    }

    /// The position and velocity as given, before any input or impact at time 0. Of several bodies,
    /// they are the first one's.
    pub fn start(&self) -> State {
        let body = self.bodies.first().unwrap_or(self);
        body.state(0.0, body.table.position.values, body.table.velocity.values)
    }

    /// The constant acceleration.
    pub fn gravity(&self) -> &[f64] {
        self.table.gravity.as_slice()
    }

    /// The velocity of the air.
    pub fn wind(&self) -> &[f64] {
        Components::or_zeros(&self.table.wind, self.dimensions())
    }

    /// The length of the scenario, in seconds.
    pub fn duration(&self) -> f64 {
        self.table.duration
    }

    /// Samples per second.
    pub fn hz(&self) -> f64 {
        self.table.hz
    }

    /// The number of samples, the one at time 0 included.
    pub fn sample_count(&self) -> u64 {
        sample_count(self.duration(), self.hz())
    }

    /// The law of motion. For a drag given as an engine's number, it is that engine's limit.
    pub fn law(&self) -> Law {
        self.resistance.law
    }

    /// The decay rate k = -ln(`retain`) on an axis, to about an ulp; zero if the law has none.
    pub fn rate(&self, axis: Axis) -> f64 {
        self.resistance.rates[axis as usize].approximate()
    }

    /// The distance that the body's centre keeps from each surface.
    pub fn radius(&self) -> f64 {
        self.table.radius
    }

    /// The walls, in the order listed.
    pub fn walls(&self) -> &[Wall] {
        &self.table.wall
    }

    /// The cap on the velocity along gravity, if there is one.
    pub fn max_fall_speed(&self) -> Option<f64> {
        self.table.max_fall_speed
    }

    /// Whether any button is pressed.
    pub fn has_inputs(&self) -> bool {
        !self.table.input.is_empty()
    }

    /// The drag as it was given, but for any [`Scenario::drag_by_speed`].
    pub fn drag(&self) -> Option<Drag> {
        self.table.drag.as_ref().map(|drag| Drag(drag.constant_part()))
    }

    /// The share of velocity kept after one second on an axis: as given, or else to about an ulp.
    pub fn retain(&self, axis: Axis) -> f64 {
        match self.resistance.rates[axis as usize] {
            Rate::Kept { share, times: 1.0 } => share,
            rate => libm::exp(-rate.approximate()),
        }
    }

    /// The coefficient of the `quadratic` law; zero under any other, and for a table of it.
    pub fn coefficient(&self) -> f64 {
        self.resistance.coefficient
    }

    /// The deceleration of the `brake` law on each axis; zero under any other.
    pub fn deceleration(&self) -> &[f64] {
        &self.resistance.deceleration[..self.dimensions()]
    }

    /// The engine that the drag was given by, if it was.
    pub fn engine(&self) -> Option<Rule> {
        self.table.drag.as_ref()?.engine
    }

    /// That engine's own damping number.
    pub fn damping(&self) -> Option<f64> {
        self.table.drag.as_ref()?.damping
    }

    /// The frame rate that the damping number was tuned at, if one was given.
    pub fn engine_hz(&self) -> Option<f64> {
        self.table.drag.as_ref()?.engine_hz
    }

    /// A rebound slower than this ends in rest.
    pub fn rest_speed(&self) -> f64 {
        self.table.rest_speed
    }

    /// The button presses, in the order listed.
    pub fn inputs(&self) -> &[Input] {
        &self.table.input
    }

    /// The controls, in the order listed.
    pub fn controls(&self) -> &[Control] {
        &self.table.control
    }

    /// The spring, if there is one.
    pub fn spring(&self) -> Option<Spring> {
        self.table.spring.as_deref().copied()
    }

    /// The obstacles, in the order listed.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.table.obstacle
    }

    /// The sides of the body, if it is an upright box.
    pub fn size(&self) -> Option<&[f64]> {
        self.table.size.as_ref().map(Components::as_slice)
    }

    /// I / (m r²), if contact feels the spin.
    pub fn inertia(&self) -> Option<f64> {
        self.table.inertia
    }

    /// The spin at time 0, if one was given: one component in 2D, and three in 3D.
    pub fn spin(&self) -> Option<&[f64]> {
        self.table.spin.as_ref().map(PerAxis::as_slice)
    }

    /// The rate at which the spin decays.
    pub fn angular_drag(&self) -> f64 {
        self.table.angular_drag
    }

    /// The factor on `spin × (v - wind)` in the acceleration.
    pub fn lift(&self) -> f64 {
        self.table.lift
    }

    /// What the scenario is for; empty unless given.
    pub fn description(&self) -> &str {
        &self.table.description
    }

    /// Words to pick scenarios by.
    pub fn tags(&self) -> &[String] {
        &self.table.tags
    }

    /// Whether the wind acts, through the drag or the lift.
    pub fn feels_wind(&self) -> bool {
        self.law().feels_wind() || self.lift() != 0.0
    }

    /// The header of a trace: the names of [`State::values`], or for several bodies of [`State::row`].
    pub fn columns(&self) -> Vec<String> {
        let mut columns = self.start().columns();
        if !self.bodies.is_empty() {
            columns.truncate(1);
        }
        for (body, keys) in self.bodies.iter().zip(&self.table.body) {
            columns.extend(body.columns()[1..].iter().map(|it| format!("{}.{it}", keys.name)));
        }
        columns
    }
}

#[doc(hidden)]
impl Scenario {
    /// Whether only gravity, the drag and the wind act, on a body that does not spin.
    #[inline]
    pub fn is_free_flight(&self) -> bool {
        let table = &self.table;
        self.is_lone_body()
            && !self.has_surfaces()
            && table.input.is_empty()
            && table.control.is_empty()
            && table.max_fall_speed.is_none()
            && table.spring.is_none()
            && !table.has_spin()
    }

    /// Whether there is no `[[body]]`, and none of the keys that make a system.
    #[inline]
    pub fn is_lone_body(&self) -> bool {
        self.bodies.is_empty() && self.system_key.is_none()
    }

    /// Whether there is any wall or obstacle.
    #[inline]
    pub fn has_surfaces(&self) -> bool {
        !(self.table.wall.is_empty() && self.table.obstacle.is_empty())
    }

    /// The walls, then the obstacles: the order in which they act.
    pub fn surfaces(&self) -> impl Iterator<Item = Surface> + Clone {
        self.walls().iter().map(Surface::from).chain(self.obstacles().iter().map(Surface::from))
    }

    /// One of [`Scenario::surfaces`].
    pub fn surface(&self, index: usize) -> Surface {
        match self.walls().get(index) {
            Some(wall) => wall.into(),
            None => (&self.obstacles()[index - self.walls().len()]).into(),
        }
    }

    /// What the body takes up around its position.
    pub fn extent(&self) -> Extent {
        self.table.extent()
    }

    pub(crate) fn has_conditional_inputs(&self) -> bool {
        self.inputs().iter().any(|input| !input.when.is_empty())
    }

    /// When the inputs and controls start and end.
    pub fn schedule(&self) -> Schedule {
        Schedule::of(&self.table)
    }

    /// A state with the spin of the start, if the body spins.
    #[inline]
    pub(crate) fn state(&self, time: f64, position: [f64; 3], velocity: [f64; 3]) -> State {
        let spin = self.table.has_spin().then(|| self.table.spin.map_or([0.0; 3], PerAxis::axial));
        let orientation = self.table.moments.map(|_| self.first_orientation());
        State { time, position, velocity, spin, orientation, dimensions: self.dimensions() }
    }

    #[cold]
    fn first_orientation(&self) -> [f64; 4] {
        match self.table.orientation {
            Some(Orientation::Angle(angle)) => [0.0, 0.0, 0.0, angle],
            Some(Orientation::Quaternion(parts)) => {
                let length = parts.into_iter().fold(0.0, libm::hypot);
                parts.map(|part| part / length)
            }
            None => [0.0, 0.0, 0.0, f64::from(self.dimensions() == 3)],
        }
    }

    pub fn wind_vector(&self) -> [f64; 3] {
        self.table.wind.map_or([0.0; 3], |wind| wind.values)
    }

    /// The cap on falling, if any.
    pub fn fall_cap(&self) -> Option<FallCap> {
        self.table.fall_cap()
    }

    /// Visits each number but the duration and `hz`, with its units.
    pub(crate) fn visit_numbers(&mut self, visit: &mut dyn FnMut(&mut f64, Dimension)) {
        visit_numbers(&mut self.table, &mut self.resistance, visit);
        self.bodies.iter_mut().for_each(|body| body.visit_numbers(visit));
    }
}
