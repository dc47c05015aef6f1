//! The launch that arrives at a given time.

use nalgebra::Vector3;
use truearc_loop::{Body, Collision, Room, Simulation};
use truearc_message::error::{Error, Result};
use truearc_message::text::significant;
use truearc_model::rule::Float;
use truearc_model::scenario::{Axis, Input, LARGEST, Law, require_positive};
use truearc_model::vector::{Components, IntoVector, add_scaled, difference, length};
use truearc_oracle::{Scenario, ScenarioBuilder};

use super::fit::{Nearest, fit};
use super::reach::{Reach, Shot};

/// A miss of this share of the distances involved is a hit.
pub(super) const HIT: f64 = 1e-10;
/// A search that the clamp has stopped ends within this share of it.
const AT_CLAMP: f64 = 1e-6;
/// Each time tried is this much later than the last.
pub(super) const TIME_RATIO: f64 = 1.2;
pub(super) const MOST_FRAMES: f64 = 1e5;

/// Finds launch velocities from a scenario's position, under all its forces.
/// The scenario's own velocity and duration play no part. Shots do not bank off surfaces.
///
/// ```
/// use truearc::{Aim, Drag, Reach, Scenario};
///
/// let range = Scenario::builder().gravity([0.0, -9.81]).drag(Drag::quadratic(0.01)).duration(10.0).build()?;
/// let Reach::Hit(shots) = Aim::new(&range).at_speed([30.0, 5.0], 25.0)? else { panic!("out of reach") };
/// let launch: [f64; 2] = shots[1].velocity_as();
/// let lob = range.to_builder().velocity(launch).build()?;
/// assert!((lob.state_at(shots[1].time)?.position()[0] - 30.0).abs() < 1e-9);
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Aim<'a> {
    pub(super) scenario: &'a Scenario,
    pub(super) simulation: Option<Simulation>,
    pub(super) target_velocity: Components,
    /// The body starts on a floor, so that a launch is a jump.
    is_standing: bool,
}

/// The best launch for one arrival time.
pub(super) struct Attempt {
    pub(super) time: f64,
    pub(super) fit: Nearest,
    /// Positive if the target is out of reach at this time, and negative if there is speed to spare.
    pub(super) shortfall: f64,
}

impl<'a> Aim<'a> {
    /// Aims under the exact motion.
    pub fn new(scenario: &'a Scenario) -> Self {
        let target_velocity = Components { values: [0.0; 3], len: scenario.dimensions() };
        Self { scenario, simulation: None, target_velocity, is_standing: false }
    }

    /// Makes the target move at a constant velocity, from where it is at the launch.
    pub fn target_velocity<A>(self, velocity: impl IntoVector<A>) -> Self {
        Self { target_velocity: Components::of(velocity), ..self }
    }

    /// Aims under a rule's own steps, computed in `f64`, moving in a straight line between frames.
    pub fn simulation(self, simulation: Simulation) -> Self {
        let body = Body { position: self.scenario.start().position, ..Body::default() };
        let room = Room::new(self.scenario, Collision::default(), Float::F64);
        let is_standing = room.supports(&body, self.scenario.table.gravity.values, 0.0, 0.0);
        Self { simulation: Some(simulation.float(Float::F64)), is_standing, ..self }
    }

    /// The launch that is at `target` after `time`.
    ///
    /// # Errors
    ///
    /// If the target's length is not the scenario's, `time` is not positive, a button sets the
    /// velocity, or the rule cannot express the scenario.
    pub fn in_time<A>(
        &self,
        target: impl IntoVector<A>,
        time: f64,
    ) -> std::result::Result<Reach, Error> {
        require_positive("time", time)?;
        let target = self.validate(Components::of(target))?;
        let attempt = self.attempt(target, time, self.top_speed(), None)?;
        let shot = self.shot(&attempt);
        if attempt.shortfall > 0.0 {
            Ok(Reach::Miss(shot))
        } else {
            self.sort_out(vec![shot], target)
        }
    }

    pub(super) fn top_speed(&self) -> f64 {
        self.clamp_speed().min(LARGEST / 10.0)
    }

    pub(super) fn clamp_speed(&self) -> f64 {
        let clamp = |simulation: Simulation| {
            let substeps =
                simulation.rate_for(self.scenario) * f64::from(simulation.substep_count());
            simulation.rule().scheme().clamp_speed(1.0 / substeps)
        };
        let limits_launch = |it: &Simulation| !it.rule().scheme().clamps_only_falls();
        self.simulation.filter(limits_launch).map_or(f64::INFINITY, clamp)
    }

    /// If the rule's speed clamp limits this shot, at its launch or on its way, a clause that says so.
    #[doc(hidden)]
    pub fn clamp_on(&self, shot: &Shot) -> Option<String> {
        let flight = from_origin(self.launched(shot.velocity.values.into())).duration(shot.time);
        let mut steps = self.simulation?.run(&flight.build().ok()?).ok()?;
        steps.by_ref().for_each(drop);
        self.clamp_at(length(shot.velocity.values))
            .or_else(|| steps.clamp_note().and_then(|note| self.clamp_at(f64::MAX).or(Some(note))))
    }

    /// If a launch at `speed` is at the rule's speed clamp or past it, a clause that says so.
    pub(super) fn clamp_at(&self, speed: f64) -> Option<String> {
        let (rule, most) = (self.simulation?.rule(), self.clamp_speed());
        (speed >= most * (1.0 - AT_CLAMP)).then(|| {
            format!("`{rule}` clamps speeds to {} at this frame rate", significant(most, 6))
        })
    }

    /// The flight with its launch made by a button, under a rule whose jump has a first frame of its
    /// own: the flights that are tried have no floor to jump from.
    pub(super) fn jumped(&self, flight: ScenarioBuilder) -> ScenarioBuilder {
        let has_own_jump = self.simulation.is_some_and(|it| it.rule().scheme().has_own_jump());
        if !has_own_jump || self.scenario.law() == Law::Launch {
            return flight;
        }
        let launch = Axis::ALL.into_iter().zip(flight.0.velocity.values);
        let press = launch
            .take(self.scenario.dimensions())
            .fold(Input::at(0.0), |press, (axis, part)| press.velocity(axis, part));
        let mut flight = flight;
        flight.0.input.insert(0, press);
        flight
    }

    pub(super) fn attempt(
        &self,
        target: [f64; 3],
        time: f64,
        speed: f64,
        guess: Option<Vector3<f64>>,
    ) -> Result<Attempt> {
        let table = &self.scenario.table;
        let offset = difference(target, table.position.values);
        let offset = Vector3::from(add_scaled(offset, time, self.target_velocity.values));
        let in_vacuum = offset / time - Vector3::from(table.gravity.values) * (time / 2.0);
        let residual = |velocity: Vector3<f64>| {
            Ok(Vector3::from(self.position_at(from_origin(self.launched(velocity)), time)?)
                - offset)
        };
        let scale = (in_vacuum.norm() + length(self.scenario.wind_vector()))
            .min(speed)
            .max(f64::MIN_POSITIVE.sqrt());
        let fit =
            fit(residual, guess.unwrap_or(in_vacuum), self.scenario.dimensions(), scale, speed)?;
        let size = offset.norm() + fit.unknowns.norm().min(scale) * time;
        let misses = fit.miss > size * if fit.is_limited { HIT / 1e3 } else { HIT };
        let shortfall =
            if misses { fit.miss } else { (fit.unknowns.norm() - speed).min(0.0) * time };
        Ok(Attempt { time, fit, shortfall })
    }

    /// The scenario with a launch velocity, which `max_fall_speed` limits.
    pub(super) fn launched(&self, velocity: Vector3<f64>) -> ScenarioBuilder {
        let mut builder = self.scenario.to_builder();
        let launch = &mut builder.0.velocity.values;
        launch[..self.scenario.dimensions()]
            .copy_from_slice(&velocity.as_slice()[..self.scenario.dimensions()]);
        if let Some(cap) = self.scenario.fall_cap() {
            launch[cap.axis] = (launch[cap.axis] * cap.down).min(cap.speed) * cap.down;
        }
        if self.is_standing { self.jumped(builder) } else { builder }
    }

    pub(super) fn position_at(&self, flight: ScenarioBuilder, time: f64) -> Result<[f64; 3]> {
        let Some(simulation) = self.simulation else {
            return Ok(flight.duration(0.0).build()?.state_at(time)?.position);
        };
        let hz = simulation.rate_for(self.scenario);
        require_positive("hz", hz)?;
        let frames = time * hz;
        if frames > 2.0 * MOST_FRAMES {
            return Err(too_many_frames());
        }
        let flight = flight.duration((frames.floor() + 1.0) / hz).build()?;
        let around = simulation.run(&flight)?.skip(frames as usize).collect::<Result<Vec<_>>>()?;
        match around[..] {
            [before, after] => Ok(add_scaled(
                before.position,
                frames.fract(),
                difference(after.position, before.position),
            )),
            _ => Err(Error::accuracy(format!(
                "`{}` blows up before t = {time:?}",
                simulation.rule()
            ))),
        }
    }

    pub(super) fn shot(&self, attempt: &Attempt) -> Shot {
        let mut velocity = self.launched(attempt.fit.unknowns).0.velocity;
        velocity.values = velocity.values.map(|component| component + 0.0);
        Shot { velocity, time: attempt.time, miss: attempt.fit.miss }
    }

    pub(super) fn validate(&self, target: Components) -> Result<[f64; 3]> {
        self.scenario.require_lone_body("aiming")?;
        let dimensions = self.scenario.dimensions();
        for (name, vector) in [("target", target), ("target's velocity", self.target_velocity)] {
            if vector.len != dimensions || !vector.values.iter().all(|value| value.abs() <= LARGEST)
            {
                let given = if vector.len > 3 {
                    vector.len.to_string()
                } else {
                    format!("{:?}", vector.as_slice())
                };
                return Err(Error::invalid(format!(
                    "the {name} needs {dimensions} finite components, as the scenario has, not {given}"
                )));
            }
        }
        if self.scenario.table.input.iter().any(|input| !input.velocity.is_empty()) {
            return Err(Error::unsupported(
                "aiming with a velocity input has no meaning: the button would replace the launch velocity",
            ));
        }
        Ok(target.values)
    }
}

/// A flight with nothing in its way, moved to the origin so that a far start costs no digits.
pub(super) fn from_origin(flight: ScenarioBuilder) -> ScenarioBuilder {
    let mut flight = flight.without_surfaces();
    let start = std::mem::take(&mut flight.0.position.values);
    if let Some(spring) = &mut flight.0.spring {
        spring.anchor.values = difference(spring.anchor.values, start);
    }
    flight
}

pub(super) fn too_many_frames() -> Error {
    Error::invalid(format!(
        "an arc would last past the limit of {MOST_FRAMES} frames for aiming under a rule"
    ))
}
