//! What a run is measured against, at any time.

use std::array::from_fn;

use super::{MOST_STEPS, Observation, Quantity};
use crate::analysis::measure::{energy, is_bounce};
use crate::error::{Error, Result};
use crate::format::Golden;
use crate::oracle::{Trajectory, VelocityFunction};
use crate::scenario::{Scenario, require_positive};
use crate::simulation::Simulation;
use crate::state::State;
use crate::vector::{add_scaled, difference, length};

/// The jumps around one sample that are looked at; a ball that comes to rest has dozens.
const MOST_JUMPS: usize = 4;
/// How many samples early or late a run that has drifted may take a jump.
const MOST_DRIFT: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(super) enum Yardstick<'a> {
    Scenario(&'a Scenario),
    Golden(&'a Golden),
    Function { function: &'a VelocityFunction<'a>, duration: f64, hz: f64 },
}

impl<'a> Yardstick<'a> {
    pub(super) fn scenario(self) -> Option<&'a Scenario> {
        match self {
            Self::Scenario(scenario) => Some(scenario),
            Self::Golden(golden) => Some(golden.scenario()),
            Self::Function { .. } => None,
        }
    }

    pub(super) fn hz(self) -> f64 {
        match self {
            Self::Scenario(scenario) => scenario.hz(),
            Self::Golden(golden) => golden.scenario().hz(),
            Self::Function { hz, .. } => hz,
        }
    }

    pub(super) fn start_and_duration(self) -> Result<(State, f64)> {
        match self {
            Self::Scenario(scenario) => Ok((scenario.start(), scenario.duration())),
            Self::Golden(golden) => Self::Scenario(golden.scenario()).start_and_duration(),
            Self::Function { function, duration, .. } => Ok((function.state_at(0.0)?, duration)),
        }
    }
}

/// The state at a time, and the error of its position.
type Lookup<'a> = Box<dyn FnMut(f64) -> Result<(State, f64)> + 'a>;

pub(super) struct Reference<'a> {
    lookup: Lookup<'a>,
    pub(super) scenario: Option<&'a Scenario>,
    /// The frame rate, if the reference is a rule's steps.
    pub(super) rule_hz: Option<f64>,
    pub(super) end: f64,
    /// The times at which the velocity jumps, in order. Found when first needed.
    jumps: Option<Vec<f64>>,
}

impl<'a> Reference<'a> {
    /// For times up to `end`.
    pub(super) fn new(
        source: Yardstick<'a>,
        simulation: Option<Simulation>,
        end: f64,
    ) -> Result<Self> {
        let scenario = source.scenario();
        let rule = simulation.zip(scenario);
        let lookup: Lookup<'a> = match (source, rule) {
            (_, Some((simulation, scenario))) => steps_of(simulation, scenario, end)?,
            (Yardstick::Function { .. }, _) if simulation.is_some() => {
                return Err(Error::unsupported("a rule needs a scenario, not a velocity function"));
            }
            (Yardstick::Function { function, .. }, _) => {
                let mut known = function.origin()?;
                Box::new(move |time| {
                    known = function.advance(&known, time)?;
                    Ok(known)
                })
            }
            (Yardstick::Scenario(scenario), _) => {
                let trajectory = Trajectory::until(scenario, end)?;
                Box::new(move |time| Ok((trajectory.state_at(time)?, 0.0)))
            }
            (Yardstick::Golden(golden), _) => samples_of(golden, end),
        };
        let rule_hz = rule.map(|(simulation, scenario)| simulation.rate_for(scenario));
        Ok(Self { lookup, scenario, rule_hz, end, jumps: None })
    }

    pub(super) fn at(&mut self, time: f64) -> Result<(State, f64)> {
        (self.lookup)(time.clamp(0.0, self.end))
    }

    /// The state for an observation. One whose printed time may be a rule's frame is of that frame.
    pub(super) fn beside(&mut self, seen: &Observation) -> Result<(State, f64)> {
        let frame = self.rule_hz.map(|hz| (seen.time * hz).round() / hz);
        let is_it = |frame: &f64| (frame - seen.time).abs() <= seen.time_precision;
        let (state, error) = (self.lookup)(frame.filter(is_it).unwrap_or(seen.time))?;
        Ok((State { time: seen.time, ..state }, error))
    }

    /// How far a quantity moves within the print precision of the observation's time.
    pub(super) fn blur(&mut self, seen: &Observation, exact: &State, of: Quantity) -> Result<f64> {
        [-seen.time_precision, seen.time_precision].into_iter().try_fold(0.0, |most, shift| {
            let shifted = self.at(seen.time + shift)?.0;
            Ok(length(difference(of.of(&shifted), of.of(exact))).max(most))
        })
    }

    /// The expected state at `step`, with the velocity nearest to the observed one of those that
    /// lie between the two sides of any jump that the sample straddles.
    pub(super) fn nearest_across_jumps(
        &mut self,
        observations: &[Observation],
        expected: &[(State, f64)],
        step: usize,
    ) -> Result<State> {
        let (seen, exact) = (&observations[step], expected[step].0);
        if seen.velocity.is_empty() || self.jumps()?.is_empty() {
            return Ok(exact);
        }
        let neighbours = [step.checked_sub(1), Some(step + 1)].into_iter().flatten();
        let gaps = neighbours.filter_map(|other| Some(observations.get(other)?.time - seen.time));
        let spacing = gaps.map(f64::abs).filter(|&gap| gap > 0.0).reduce(f64::min).unwrap_or(0.0);
        // A run that was already off by a distance comes to the surface that much early or late.
        let earlier = step.saturating_sub(MOST_DRIFT);
        let offset = observations[earlier].position.offset_from(expected[earlier].0.position);
        let moved = length(seen.position.offset_from(exact.position)).min(2.0 * length(offset));
        let drift = 2.0 * moved / length(exact.velocity).max(f64::MIN_POSITIVE);
        let window = 1.001 * spacing + seen.time_precision + drift.min(MOST_DRIFT as f64 * spacing);

        let jumps = self.jumps()?;
        let within = jumps[jumps.partition_point(|&jump| jump < seen.time - window)..].iter();
        let within = within.take_while(|&&jump| jump <= seen.time + window).take(MOST_JUMPS);
        let sides: Vec<f64> =
            within.flat_map(|jump| [jump - 1e-6 * window, jump + 1e-6 * window]).collect();
        if sides.is_empty() {
            return Ok(exact);
        }
        let (mut least, mut most) = (exact.velocity, exact.velocity);
        for time in sides.into_iter().chain([seen.time - spacing, seen.time + spacing]) {
            let velocity = self.at(time)?.0.velocity;
            least = from_fn(|axis| least[axis].min(velocity[axis]));
            most = from_fn(|axis| most[axis].max(velocity[axis]));
        }
        let velocity = from_fn(|axis| match seen.velocity.values[axis] {
            Some(own) if own.is_finite() => own.clamp(least[axis], most[axis]),
            _ => exact.velocity[axis],
        });
        Ok(State { velocity, ..exact })
    }

    fn jumps(&mut self) -> Result<&[f64]> {
        if let (None, Some(scenario)) = (&self.jumps, self.scenario) {
            let mut jumps: Vec<f64> = scenario.inputs().iter().map(|input| input.at).collect();
            if scenario.has_surfaces() && self.rule_hz.is_none() {
                let events = scenario.ending_at(self.end)?.events()?;
                jumps.extend(
                    events.iter().filter(|event| is_bounce(event)).map(|event| event.state.time),
                );
            }
            jumps.sort_by(f64::total_cmp);
            self.jumps = Some(jumps);
        }
        Ok(self.jumps.as_deref().unwrap_or_default())
    }

    /// The error in the energy per unit mass, if the observation has a position and a velocity.
    pub(super) fn energy_error(&self, seen: &Observation, exact: &State) -> Option<f64> {
        let scenario =
            self.scenario.filter(|_| !seen.position.is_empty() && !seen.velocity.is_empty())?;
        let own = State {
            position: add_scaled(exact.position, 1.0, seen.position.offset_from(exact.position)),
            velocity: add_scaled(exact.velocity, 1.0, seen.velocity.offset_from(exact.velocity)),
            ..*exact
        };
        let error = (energy(scenario, &own) - energy(scenario, exact)).abs();
        Some(if error.is_nan() { f64::INFINITY } else { error })
    }
}

fn samples_of(golden: &Golden, end: f64) -> Lookup<'_> {
    let mut solved: Option<Trajectory> = None;
    Box::new(move |time| {
        let stored = golden.samples().get((time * golden.scenario().hz()).round() as usize);
        if let Some(sample) = stored.filter(|sample| (sample.time - time).abs() <= 1e-15 * time) {
            return Ok((*sample, 0.0));
        }
        let trajectory = match solved.take() {
            Some(trajectory) => trajectory,
            None => Trajectory::until(golden.scenario(), end)?,
        };
        Ok((solved.insert(trajectory).state_at(time)?, 0.0))
    })
}

fn steps_of<'a>(simulation: Simulation, scenario: &Scenario, end: f64) -> Result<Lookup<'a>> {
    let hz = simulation.rate_for(scenario);
    require_positive("hz", hz)?;
    if end * hz > MOST_STEPS as f64 {
        return Err(Error::invalid(format!(
            "{:.3e} steps of the rule are past the limit of {MOST_STEPS}",
            end * hz
        )));
    }
    let longer = scenario.to_builder().duration(end + 1.5 / hz).build()?;
    let states = simulation.run(&longer)?.collect::<Result<Vec<State>>>()?;
    Ok(Box::new(move |time| {
        let next = states.partition_point(|state| state.time <= time).min(states.len() - 1);
        let (before, after) = (states[next - 1], states[next]);
        let share = (time - before.time) / (after.time - before.time);
        let between = |a: [f64; 3], b: [f64; 3]| add_scaled(a, share, difference(b, a));
        let position = between(before.position, after.position);
        Ok((
            State { time, position, velocity: between(before.velocity, after.velocity), ..before },
            0.0,
        ))
    }))
}
