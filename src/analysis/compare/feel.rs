//! What a player feels: the height of a jump, the range, the terminal speed, the length of a glide.

use crate::error::Result;

use crate::rule::Float;
use crate::scenario::{Law, Scenario};
use crate::simulation::Simulation;
use crate::state::State;
use crate::vector::{add_scaled, difference, direction, dot, length, only_axis};

/// A glide is followed for this many decay times, which leaves 10⁻¹³ of it.
const GLIDE_DECAYS: f64 = 30.0;
const MOST_GLIDE_FRAMES: f64 = 1e6;

/// What a player feels. Each is `None` where it does not apply.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Feel {
    /// The height of the first peak above the start, against gravity.
    pub apex_height: Option<f64>,
    /// The distance across gravity on coming back down to the starting height, if no wall comes first.
    pub range: Option<f64>,
    /// The speed along gravity that a long fall settles at.
    pub terminal_speed: Option<f64>,
    /// How far the body coasts in still air before drag stops it, from its starting velocity
    /// across gravity, or else from the last velocity that a button gives it.
    pub glide_distance: Option<f64>,
}

/// The root of c s² + k s = g, in the form that holds as c or k goes to 0.
pub(super) fn terminal_airspeed(gravity: f64, rate: f64, coefficient: f64) -> f64 {
    if gravity == 0.0 {
        0.0
    } else {
        2.0 * gravity / (rate + (rate * rate + 4.0 * coefficient * gravity).sqrt())
    }
}

/// Heights and distances from a scenario's start.
struct Frame {
    origin: [f64; 3],
    /// Zero without gravity.
    down: [f64; 3],
}

impl Frame {
    fn of(scenario: &Scenario) -> Self {
        Self {
            origin: scenario.start().position,
            down: direction(scenario.table.gravity.values).unwrap_or_default(),
        }
    }

    fn height(&self, state: &State) -> f64 {
        -dot(self.down, difference(state.position, self.origin))
    }

    fn across(&self, vector: [f64; 3]) -> [f64; 3] {
        add_scaled(vector, -dot(self.down, vector), self.down)
    }

    fn first_apex(&self, states: &[State]) -> Option<f64> {
        let heights = states.windows(2).map(|pair| (self.height(&pair[0]), self.height(&pair[1])));
        heights.filter(|&(here, next)| here > 0.0 && next < here).map(|(here, _)| here).next()
    }

    /// The first two states that straddle the way back down through the starting height.
    fn landing(&self, states: &[State]) -> Option<[State; 2]> {
        states
            .windows(2)
            .find(|pair| self.height(&pair[0]) > 0.0 && self.height(&pair[1]) <= 0.0)
            .map(|pair| [pair[0], pair[1]])
    }

    fn range(&self, [above, below]: [State; 2]) -> f64 {
        let share = self.height(&above) / (self.height(&above) - self.height(&below));
        let landed = add_scaled(above.position, share, difference(below.position, above.position));
        length(self.across(difference(landed, self.origin)))
    }
}

impl Feel {
    pub(super) fn exact(scenario: &Scenario, outline: &[State]) -> Result<Self> {
        let (frame, events) = (Frame::of(scenario), scenario.events()?);
        let mut corners: Vec<State> =
            outline.iter().copied().chain(events.iter().map(|event| event.state)).collect();
        corners.sort_by(|a, b| a.time.total_cmp(&b.time));

        let open = without_walls(scenario).trajectory()?;
        let mut landing = frame.landing(
            &outline.iter().map(|state| open.state_at(state.time)).collect::<Result<Vec<_>>>()?,
        );
        if let Some([above, below]) = &mut landing {
            for _ in 0..30 {
                let middle = open.state_at((above.time + below.time) / 2.0)?;
                *(if frame.height(&middle) > 0.0 { &mut *above } else { &mut *below }) = middle;
            }
        }
        let first_contact = events
            .iter()
            .find(|event| event.wall.is_some())
            .map_or(f64::INFINITY, |event| event.state.time);
        let glide =
            glide_scenario(scenario).map(|glide| glide.state_at(glide.duration())).transpose()?;
        Ok(Self {
            apex_height: frame.first_apex(&corners),
            range: landing
                .filter(|[above, _]| above.time <= first_contact)
                .map(|pair| frame.range(pair))
                .filter(|&range| range > 0.0),
            terminal_speed: exact_terminal_speed(scenario, &frame),
            glide_distance: glide.map(|end| length(end.position)),
        })
    }

    /// Only what applies to the `exact` motion is measured.
    pub(super) fn simulated(
        scenario: &Scenario,
        simulation: Simulation,
        states: &[State],
        exact: &Self,
    ) -> Self {
        let frame = Frame::of(scenario);
        let glide = || {
            let glide = glide_scenario(scenario).filter(|glide| {
                glide.duration() * simulation.rate_for(glide) <= MOST_GLIDE_FRAMES
            })?;
            let end = simulation.run(&glide).ok()?.last()?.ok()?;
            (length(end.velocity) < 1e-3 * length(glide.start().velocity))
                .then(|| length(end.position))
        };
        Self {
            apex_height: exact.apex_height.and_then(|_| frame.first_apex(states)),
            range: exact.range.and_then(|_| {
                let open: Vec<State> = simulation
                    .run(&without_walls(scenario))
                    .ok()?
                    .map_while(|state| state.ok())
                    .collect();
                frame.landing(&open).map(|pair| frame.range(pair))
            }),
            terminal_speed: exact
                .terminal_speed
                .and_then(|speed| simulation.terminal_speed(scenario, speed)),
            glide_distance: exact.glide_distance.and_then(|_| glide()),
        }
    }

    pub(super) fn spread(feels: impl Iterator<Item = Self> + Clone) -> Self {
        let spread = |part: fn(Self) -> Option<f64>| {
            let values: Vec<f64> = feels.clone().map(part).collect::<Option<_>>()?;
            Some(
                values.iter().copied().reduce(f64::max)?
                    - values.iter().copied().reduce(f64::min)?,
            )
        };
        Self {
            apex_height: spread(|feel| feel.apex_height),
            range: spread(|feel| feel.range),
            terminal_speed: spread(|feel| feel.terminal_speed),
            glide_distance: spread(|feel| feel.glide_distance),
        }
    }
}

fn exact_terminal_speed(scenario: &Scenario, frame: &Frame) -> Option<f64> {
    let (gravity, drag) = (scenario.table.gravity.values, &scenario.resistance);
    let rate =
        only_axis(gravity).map(|axis| drag.rates[axis]).or(drag.common_rate())?.approximate();
    let by_drag = match drag.law {
        Law::Linear | Law::Quadratic => {
            terminal_airspeed(length(gravity), rate, drag.coefficient)
                + dot(frame.down, scenario.wind_vector())
        }
        _ => f64::INFINITY,
    };
    let speed = by_drag.min(scenario.table.max_fall_speed.unwrap_or(f64::INFINITY));
    (gravity != [0.0; 3] && speed.is_finite()).then_some(speed)
}

fn without_walls(scenario: &Scenario) -> Scenario {
    let mut open = scenario.clone();
    open.table.wall.clear();
    open
}

/// The scenario from the origin, without walls or buttons.
pub(in crate::analysis) fn unobstructed(
    scenario: &Scenario,
    velocity: [f64; 3],
) -> crate::scenario::ScenarioBuilder {
    let mut builder = scenario.to_builder();
    let table = &mut builder.0;
    (table.position.values, table.velocity.values) = ([0.0; 3], velocity);
    table.wall.clear();
    table.input.clear();
    builder
}

/// A coast with no gravity or wind, long enough to come to a stop, if it ever does.
fn glide_scenario(scenario: &Scenario) -> Option<Scenario> {
    let (frame, drag) = (Frame::of(scenario), &scenario.resistance);
    let pressed = scenario.table.input.iter().rev().map(|input| {
        let mut velocity = [0.0; 3];
        input.velocity.entries().for_each(|(axis, value)| velocity[axis] = value);
        velocity
    });
    let velocity = [scenario.start().velocity]
        .into_iter()
        .chain(pressed)
        .map(|velocity| frame.across(velocity))
        .find(|across| *across != [0.0; 3])?;
    let times = (0..3).filter(|&axis| velocity[axis] != 0.0).map(|axis| match drag.law {
        Law::Brake => 1.0 + 2.0 * velocity[axis].abs() / drag.deceleration[axis],
        Law::Fading => f64::INFINITY,
        _ => GLIDE_DECAYS / drag.rates[axis].approximate(),
    });
    let mut builder = unobstructed(scenario, velocity).duration(times.fold(1.0, f64::max));
    (builder.0.gravity.values, builder.0.wind, builder.0.max_fall_speed) = ([0.0; 3], None, None);
    builder.build().ok()
}

impl Simulation {
    /// The speed along gravity that one frame leaves unchanged, if the rule settles there. It is
    /// found by bisection, starting from a `guess` at its size.
    pub(in crate::analysis) fn terminal_speed(
        self,
        scenario: &Scenario,
        guess: f64,
    ) -> Option<f64> {
        let frame = Frame::of(scenario);
        let drift = frame.across(scenario.wind_vector());
        let gain = |speed: f64| {
            let fall = unobstructed(scenario, add_scaled(drift, speed, frame.down))
                .duration(1.0 / self.rate_for(scenario));
            let after = self.float(Float::F64).run(&fall.build().ok()?).ok()?.nth(1)?.ok()?;
            Some(dot(frame.down, after.velocity) - speed)
        };
        let cap = scenario.table.max_fall_speed.unwrap_or(f64::INFINITY);
        let mut slow = dot(frame.down, scenario.wind_vector()).min(cap);
        if gain(slow)? <= 0.0 {
            return Some(slow);
        }
        let step = (guess - slow).abs().max(guess.abs());
        let mut doublings = (0..60).map(|n| (slow + libm::scalbn(step, n)).min(cap));
        let mut fast = doublings.find(|&speed| gain(speed).is_none_or(|gain| gain <= 0.0))?;
        for _ in 0..70 {
            let middle = (slow + fast) / 2.0;
            *(if gain(middle)? > 0.0 { &mut slow } else { &mut fast }) = middle;
        }
        // A nudge must shrink, or the rule runs away from this speed.
        let nudge = step * 1e-6;
        ((gain(fast - nudge)? - nudge).abs() <= nudge * (1.0 + 1e-6)).then_some(fast)
    }
}
