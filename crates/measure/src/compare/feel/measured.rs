//! Measures the feel of the exact motion, and of a run.

use truearc_loop::Simulation;
use truearc_math::bisection::try_bisect;
use truearc_message::error::Result;
use truearc_model::rule::Float;
use truearc_model::scenario::Law;
use truearc_model::state::State;
use truearc_model::vector::{add_scaled, difference, dot, length, only_axis};
use truearc_oracle::{Event, Scenario, Trajectory};

use super::controller::Landmarks;
use super::parts::Feel;
use crate::flight::{Horizon, bare_flight};

/// A glide is followed for this many decay times, which leaves 10⁻¹³ of it.
const GLIDE_DECAYS: f64 = 30.0;
const MOST_GLIDE_FRAMES: f64 = 1e6;

/// The root of c s² + k s = g, in the form that holds as c or k goes to 0.
pub(in crate::compare) fn terminal_airspeed(gravity: f64, rate: f64, coefficient: f64) -> f64 {
    if gravity == 0.0 {
        0.0
    } else {
        2.0 * gravity / (rate + (rate * rate + 4.0 * coefficient * gravity).sqrt())
    }
}

impl Horizon {
    /// The first two states that straddle the way back down through the starting height.
    fn landing(&self, states: &[State]) -> Option<[State; 2]> {
        let is_above = |state: &State| self.height(state.position) > 0.0;
        let pair = states.windows(2).find(|pair| is_above(&pair[0]) && !is_above(&pair[1]))?;
        Some([pair[0], pair[1]])
    }

    pub(super) fn range(&self, [above, below]: [State; 2]) -> f64 {
        let (above, below) = (above.position, below.position);
        let share = self.height(above) / (self.height(above) - self.height(below));
        length(
            self.across(difference(
                add_scaled(above, share, difference(below, above)),
                self.origin,
            )),
        )
    }
}

impl Feel {
    /// `outline` is the exact motion at evenly spaced times.
    pub(in crate::compare) fn exact(
        exact: &Trajectory,
        outline: &[State],
        events: &[Event],
    ) -> Result<(Self, Landmarks)> {
        let scenario = exact.scenario();
        let horizon = Horizon::of(scenario);
        let mut corners: Vec<State> =
            outline.iter().copied().chain(events.iter().map(|event| event.state)).collect();
        let presses = scenario.inputs().iter().map(|input| input.at);
        let releases = scenario.controls().iter().filter_map(|control| control.until);
        for time in presses.chain(releases).filter(|&time| time <= scenario.duration()) {
            corners.push(exact.state_at(time)?);
        }
        corners.sort_by(|a, b| a.time.total_cmp(&b.time));

        let first_contact = events.iter().find(|event| event.wall().or(event.obstacle()).is_some());
        let glide =
            glide_scenario(scenario).map(|glide| glide.state_at(glide.duration())).transpose()?;
        let landmarks = Landmarks::of(scenario, &corners, events);
        let feel = Self {
            range: exact_range(scenario, outline, first_contact.map(|event| event.state.time))?,
            terminal_speed: exact_terminal_speed(scenario, &horizon),
            glide_distance: glide.map(|end| length(end.position)),
            time_to_top_speed: landmarks.exact_time_to_top_speed(exact, &corners)?,
            ..landmarks.feel(&horizon, &corners)
        };
        Ok((feel, landmarks))
    }

    /// Only what applies to the `exact` motion is measured.
    pub(in crate::compare) fn simulated(
        scenario: &Scenario,
        simulation: Simulation,
        states: &[State],
        exact: &Self,
        landmarks: &Landmarks,
    ) -> Self {
        let horizon = Horizon::of(scenario);
        let glide = || {
            let glide = glide_scenario(scenario).filter(|glide| {
                glide.duration() * simulation.rate_for(glide) <= MOST_GLIDE_FRAMES
            })?;
            let end = simulation.run(&glide).ok()?.last()?.ok()?;
            (length(end.velocity) < 1e-3 * length(glide.start().velocity))
                .then(|| length(end.position))
        };
        Self {
            range: exact.range.and_then(|_| {
                let open: Vec<State> = simulation
                    .run(&in_the_open(scenario).ok()?)
                    .ok()?
                    .map_while(|state| state.ok())
                    .collect();
                horizon.landing(&open).map(|pair| horizon.range(pair))
            }),
            terminal_speed: exact
                .terminal_speed
                .and_then(|speed| terminal_speed(simulation, scenario, speed)),
            glide_distance: exact.glide_distance.and_then(|_| glide()),
            ..landmarks.feel(&horizon, states)
        }
    }
}

fn exact_range(
    scenario: &Scenario,
    outline: &[State],
    first_contact: Option<f64>,
) -> Result<Option<f64>> {
    let (horizon, open) = (Horizon::of(scenario), in_the_open(scenario)?.trajectory()?);
    let states =
        outline.iter().map(|state| open.state_at(state.time)).collect::<Result<Vec<_>>>()?;
    let Some(pair) = horizon.landing(&states) else { return Ok(None) };
    let is_below =
        |time: f64| open.state_at(time).map(|state| horizon.height(state.position) <= 0.0);
    let [above, below] = try_bisect(pair.map(|state| state.time), 1e-12 * pair[1].time, is_below)?;
    let range = horizon.range([open.state_at(above)?, open.state_at(below)?]);
    Ok((range > 0.0 && first_contact.is_none_or(|contact| above <= contact)).then_some(range))
}

/// Whether a force acts that a long fall or a glide, as they are measured here, would leave out.
fn has_other_forces(scenario: &Scenario) -> bool {
    scenario.spring().is_some() || scenario.lift() != 0.0
}

fn exact_terminal_speed(scenario: &Scenario, horizon: &Horizon) -> Option<f64> {
    let (gravity, drag) = (scenario.table.gravity.values, &scenario.resistance);
    if has_other_forces(scenario) || !(scenario.controls().is_empty() || drag.is_nil()) {
        return None;
    }
    let rate =
        only_axis(gravity).map(|axis| drag.rates[axis]).or(drag.common_rate())?.approximate();
    let by_drag = match drag.law {
        Law::Linear | Law::Quadratic => {
            terminal_airspeed(length(gravity), rate, drag.coefficient)
                + dot(horizon.down, scenario.wind_vector())
        }
        _ => f64::INFINITY,
    };
    let speed = by_drag.min(scenario.table.max_fall_speed.unwrap_or(f64::INFINITY));
    (gravity != [0.0; 3] && speed.is_finite()).then_some(speed)
}

fn in_the_open(scenario: &Scenario) -> Result<Scenario> {
    scenario.to_builder().without_surfaces().build()
}

/// A coast with no gravity or wind, long enough to come to a stop, if it ever does.
fn glide_scenario(scenario: &Scenario) -> Option<Scenario> {
    let (horizon, drag) = (Horizon::of(scenario), &scenario.resistance);
    let is_steered = scenario.controls().iter().any(|control| !control.toward.is_empty());
    if has_other_forces(scenario) || is_steered || scenario.surfaces().any(|it| it.friction > 0.0) {
        return None;
    }
    let pressed = scenario.table.input.iter().rev().map(|input| {
        let mut velocity = [0.0; 3];
        input.velocity.entries().for_each(|(axis, value)| velocity[axis] = value);
        velocity
    });
    let velocity = [scenario.start().velocity]
        .into_iter()
        .chain(pressed)
        .map(|velocity| horizon.across(velocity))
        .find(|across| *across != [0.0; 3])?;
    let times = (0..3).filter(|&axis| velocity[axis] != 0.0).map(|axis| match drag.law {
        Law::Brake => 1.0 + 2.0 * velocity[axis].abs() / drag.deceleration[axis],
        Law::Fading => f64::INFINITY,
        _ => GLIDE_DECAYS / drag.rates[axis].approximate(),
    });
    let mut builder = bare_flight(scenario, velocity).duration(times.fold(1.0, f64::max));
    (builder.0.gravity.values, builder.0.wind, builder.0.max_fall_speed) = ([0.0; 3], None, None);
    builder.build().ok()
}

/// The speed along gravity that one frame leaves unchanged, if the rule settles there. It is
/// found by bisection, starting from a `guess` at its size.
pub(crate) fn terminal_speed(
    simulation: Simulation,
    scenario: &Scenario,
    guess: f64,
) -> Option<f64> {
    let horizon = Horizon::of(scenario);
    let drift = horizon.across(scenario.wind_vector());
    let gain = |speed: f64| {
        let fall = bare_flight(scenario, add_scaled(drift, speed, horizon.down))
            .duration(1.0 / simulation.rate_for(scenario));
        let after = simulation.float(Float::F64).run(&fall.build().ok()?).ok()?.nth(1)?.ok()?;
        Some(dot(horizon.down, after.velocity) - speed)
    };
    let cap = scenario.table.max_fall_speed.unwrap_or(f64::INFINITY);
    let slow = dot(horizon.down, scenario.wind_vector()).min(cap);
    if gain(slow)? <= 0.0 {
        return Some(slow);
    }
    let step = (guess - slow).abs().max(guess.abs());
    let mut doublings = (0..60).map(|n| (slow + libm::scalbn(step, n)).min(cap));
    let fast = doublings.find(|&speed| gain(speed).is_none_or(|gain| gain <= 0.0))?;
    let is_too_fast = |speed: f64| gain(speed).map(|gain| gain <= 0.0).ok_or(());
    let [_, fast] = try_bisect([slow, fast], step * 1e-21, is_too_fast).ok()?;
    // A nudge must shrink, or the rule runs away from this speed.
    let nudge = step * 1e-6;
    ((gain(fast - nudge)? - nudge).abs() <= nudge * (1.0 + 1e-6)).then_some(fast)
}
