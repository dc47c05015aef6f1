//! The launch velocity that reaches a target.
//!
//! At a given time, the position depends smoothly on the launch velocity, so Newton's method finds
//! it. At a given speed, the launch velocities of at most that speed reach a region at each time.
//! An arc is a time at which the target crosses that region's edge; if it never does, the time at
//! which it comes closest is the nearest miss.

mod clearance;
mod fit;
mod jump;

use nalgebra::Vector3;

use crate::error::{Error, Result};
use crate::rule::Float;
use crate::scenario::{LARGEST, Law, Scenario, ScenarioBuilder, require_positive};
use crate::simulation::Simulation;
use crate::vector::{Components, Vector, add_scaled, difference, length};
use fit::{Fit, fit};
pub use jump::Jump;

/// A miss of this share of the distances involved is a hit.
const HIT: f64 = 1e-10;
/// Each time tried is this much later than the last.
const TIME_RATIO: f64 = 1.2;
const MOST_FRAMES: f64 = 1e5;

/// Finds launch velocities from a scenario's position, under its gravity, drag, wind and thrust.
/// The scenario's own velocity and duration play no part. Shots do not bank off walls.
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
    scenario: &'a Scenario,
    simulation: Option<Simulation>,
}

/// A launch, and when it is nearest to the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    velocity: Components,
    /// The time of arrival.
    pub time: f64,
    /// The distance from the target at that time.
    pub miss: f64,
}

impl Shot {
    /// The launch velocity, with as many components as the scenario has axes.
    pub fn velocity(&self) -> &[f64] {
        self.velocity.as_slice()
    }

    /// The launch velocity as your own vector type.
    pub fn velocity_as<A, V: Vector<A>>(&self) -> V {
        V::narrow(self.velocity.values)
    }
}

/// The answer to an [`Aim`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reach {
    /// The shots that hit, earliest first. There is at least one.
    Hit(Vec<Shot>),
    /// The target is out of reach, and this shot comes nearest.
    Miss(Shot),
    /// These shots would hit, but each meets a wall on the way.
    Blocked(Vec<Shot>),
}

/// The best launch for one arrival time.
struct Attempt {
    time: f64,
    fit: Fit,
    /// Positive if the target is out of reach at this time, and negative if there is speed to spare.
    shortfall: f64,
}

impl<'a> Aim<'a> {
    /// Aims under the exact motion.
    pub fn new(scenario: &'a Scenario) -> Self {
        Self { scenario, simulation: None }
    }

    /// Aims under a rule's own steps, computed in `f64`, moving in a straight line between frames.
    pub fn simulation(self, simulation: Simulation) -> Self {
        Self { simulation: Some(simulation.float(Float::F64)), ..self }
    }

    /// The launch that is at `target` after `time`.
    ///
    /// # Errors
    ///
    /// If the target's length is not the scenario's, `time` is not positive, a button sets the
    /// velocity, or the rule cannot express the scenario.
    pub fn in_time<A>(
        &self,
        target: impl Vector<A>,
        time: f64,
    ) -> std::result::Result<Reach, Error> {
        require_positive("time", time)?;
        let target = self.validate(Components::of(target))?;
        let attempt = self.attempt(target, time, self.clamp_speed().min(LARGEST / 10.0), None)?;
        let shot = self.shot(&attempt);
        if attempt.shortfall > 0.0 {
            Ok(Reach::Miss(shot))
        } else {
            self.sort_out(vec![shot], target)
        }
    }

    /// The launches at `speed` that pass through `target`: usually a flat arc and a lob.
    ///
    /// # Errors
    ///
    /// As [`Aim::in_time`].
    pub fn at_speed<A>(
        &self,
        target: impl Vector<A>,
        speed: f64,
    ) -> std::result::Result<Reach, Error> {
        require_positive("speed", speed)?;
        if let Some(simulation) = self.simulation.filter(|_| speed > self.clamp_speed()) {
            let (rule, most) = (simulation.rule(), self.clamp_speed());
            return Err(Error::unsupported(format!(
                "`{rule}` clamps speeds to {most} at this frame rate, so aim with at most that"
            )));
        }
        let target = self.validate(Components::of(target))?;
        let attempt =
            |time: f64, near: &Attempt| self.attempt(target, time, speed, Some(near.fit.unknowns));
        let mut attempts = self.scan(target, speed)?;

        // A narrow window of reach can fall between two times tried, but leaves a dip there.
        let dips = attempts.windows(3).filter(|three| {
            three[1].shortfall > 0.0
                && three[1].shortfall < three[0].shortfall * (1.0 - 1e-9)
                && three[1].shortfall <= three[2].shortfall
        });
        let bottoms = dips
            .map(|three| lowest(three[0].time, three[2].time, |time| attempt(time, &three[1])))
            .collect::<Result<Vec<_>>>()?;
        attempts.extend(bottoms);
        attempts.sort_by(|a, b| a.time.total_cmp(&b.time));

        let mut shots: Vec<Shot> = Vec::new();
        for pair in attempts
            .windows(2)
            .filter(|pair| (pair[0].shortfall > 0.0) != (pair[1].shortfall > 0.0))
        {
            let (outside, inside) =
                if pair[0].shortfall > 0.0 { (&pair[0], &pair[1]) } else { (&pair[1], &pair[0]) };
            let (mut out_time, mut within) = (outside.time, attempt(inside.time, inside)?);
            for _ in 0..52 {
                let middle = attempt((out_time + within.time) / 2.0, &within)?;
                if middle.shortfall > 0.0 || middle.fit.is_limited {
                    out_time = middle.time
                } else {
                    within = middle
                }
            }
            // At the very limit of the range the two arcs are one.
            let is_new = shots.last().is_none_or(|last| within.time > last.time * (1.0 + 1e-7));
            if is_new && within.fit.unknowns.norm() > speed * (1.0 - 1e-6) {
                shots.push(self.shot(&within));
            }
        }
        let nearest = attempts
            .iter()
            .filter(|attempt| attempt.shortfall > 0.0)
            .min_by(|a, b| a.fit.miss.total_cmp(&b.fit.miss));
        match nearest {
            _ if !shots.is_empty() => self.sort_out(shots, target),
            Some(nearest) => Ok(Reach::Miss(self.shot(nearest))),
            None => Err(Error::no_solution(
                "the body starts at the target, and no shot at this speed comes back to it",
            )),
        }
    }

    fn clamp_speed(&self) -> f64 {
        let clamp = |simulation: Simulation| {
            let substeps =
                simulation.rate_for(self.scenario) * f64::from(simulation.substep_count());
            simulation.rule().scheme().clamp_speed(1.0 / substeps)
        };
        self.simulation.map_or(f64::INFINITY, clamp)
    }

    /// Attempts at growing times, from too soon to arrive until the target is hopelessly far.
    fn scan(&self, target: [f64; 3], speed: f64) -> Result<Vec<Attempt>> {
        let table = &self.scenario.table;
        let (distance, gravity) =
            (length(difference(target, table.position.values)), length(table.gravity.values));
        let thrust: f64 = table
            .input
            .iter()
            .flat_map(|input| input.acceleration.entries())
            .map(|(_, thrust)| thrust.abs())
            .sum();
        let soonest = (distance / (speed + length(self.scenario.wind_vector())))
            .min((distance / (gravity + thrust)).sqrt());
        let hang = if gravity > 0.0 { speed / gravity } else { 0.0 };
        let first = if distance > 0.0 { soonest / 4.0 } else { hang.max(1e-3) * 1e-4 };
        let frames_allow = self
            .simulation
            .map_or(f64::INFINITY, |simulation| MOST_FRAMES / simulation.rate_for(self.scenario));
        let last = (1e6 * soonest.max(hang).max(first)).min(frames_allow).max(first);
        let buttons_end =
            table.input.iter().map(|input| input.until.unwrap_or(input.at)).fold(0.0, f64::max);

        let (mut attempts, mut time, mut least): (Vec<Attempt>, _, _) =
            (Vec::new(), first, f64::INFINITY);
        while time <= last && attempts.len() < 1000 {
            let attempt =
                self.attempt(target, time, speed, attempts.last().map(|last| last.fit.unknowns))?;
            least = least.min(attempt.shortfall.max(0.0));
            // A wind that fades can carry the body far off before gravity brings it back.
            let detour = if self.scenario.law() == Law::Fading { speed * hang } else { 0.0 };
            let is_lost =
                attempt.shortfall > 10.0 * (least + distance + detour) && time > buttons_end;
            attempts.push(attempt);
            if is_lost {
                break;
            }
            time *= TIME_RATIO;
        }
        if time > frames_allow
            && gravity > 0.0
            && attempts.last().is_some_and(|last| last.shortfall <= 0.0)
        {
            return Err(too_many_frames());
        }
        // The nearest miss of a distant target may come before any shot could have arrived.
        for _ in 0..200 {
            let [first, second, ..] = &attempts[..] else { break };
            if first.shortfall <= 0.0 || first.shortfall >= second.shortfall {
                break;
            }
            let earlier =
                self.attempt(target, first.time / TIME_RATIO, speed, Some(first.fit.unknowns))?;
            attempts.insert(0, earlier);
        }
        Ok(attempts)
    }

    fn attempt(
        &self,
        target: [f64; 3],
        time: f64,
        speed: f64,
        guess: Option<Vector3<f64>>,
    ) -> Result<Attempt> {
        let table = &self.scenario.table;
        let offset = Vector3::from(difference(target, table.position.values));
        let in_vacuum = offset / time - Vector3::from(table.gravity.values) * (time / 2.0);
        let residual = |velocity: Vector3<f64>| {
            let mut flight = self.launched(velocity);
            flight.0.position.values = [0.0; 3];
            flight.0.wall.clear();
            Ok(Vector3::from(self.position_at(flight, time)?) - offset)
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
    fn launched(&self, velocity: Vector3<f64>) -> ScenarioBuilder {
        let mut builder = self.scenario.to_builder();
        let launch = &mut builder.0.velocity.values;
        launch[..self.scenario.dimensions()]
            .copy_from_slice(&velocity.as_slice()[..self.scenario.dimensions()]);
        if let Some(cap) = self.scenario.fall_cap() {
            launch[cap.axis] = (launch[cap.axis] * cap.down).min(cap.speed) * cap.down;
        }
        builder
    }

    fn position_at(&self, flight: ScenarioBuilder, time: f64) -> Result<[f64; 3]> {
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

    fn shot(&self, attempt: &Attempt) -> Shot {
        let mut velocity = self.launched(attempt.fit.unknowns).0.velocity;
        velocity.values = velocity.values.map(|component| component + 0.0);
        Shot { velocity, time: attempt.time, miss: attempt.fit.miss }
    }

    fn validate(&self, target: Components) -> Result<[f64; 3]> {
        let dimensions = self.scenario.dimensions();
        if target.len != dimensions || !target.values.iter().all(|value| value.abs() <= LARGEST) {
            return Err(Error::invalid(format!(
                "the target needs {dimensions} finite components, as the scenario has, not {:?}",
                target.as_slice()
            )));
        }
        if self.scenario.table.input.iter().any(|input| !input.velocity.is_empty()) {
            return Err(Error::unsupported(
                "aiming with a velocity input has no meaning: the button would replace the launch velocity",
            ));
        }
        Ok(target.values)
    }
}

/// The attempt with the least shortfall between two times, by golden section; or any within reach.
fn lowest(
    mut early: f64,
    mut late: f64,
    attempt: impl Fn(f64) -> Result<Attempt>,
) -> Result<Attempt> {
    const GOLDEN: f64 = 0.381_966_011_250_105_1;
    let mut best = attempt(early + (late - early) * GOLDEN)?;
    while best.shortfall > 0.0 && late - early > late * 1e-9 {
        let far = if best.time - early > late - best.time { early } else { late };
        let mut other = attempt(best.time + (far - best.time) * GOLDEN)?;
        if other.shortfall < best.shortfall {
            std::mem::swap(&mut best, &mut other);
        }
        *(if other.time < best.time { &mut early } else { &mut late }) = other.time;
    }
    Ok(best)
}

fn too_many_frames() -> Error {
    Error::invalid(format!(
        "an arc would last past the limit of {MOST_FRAMES} frames for aiming under a rule"
    ))
}
