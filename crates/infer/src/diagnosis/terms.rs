//! The scenario's numbers, in words and as the code that applies them.

use truearc_message::digits::brief;
use truearc_model::scenario::Axis;
use truearc_model::vector::{AXIS_NAMES, length, only_axis};

use super::evidence::Evidence;
use super::knob::{Knob, first};
use super::readings::stated_rate;

pub const OWN_NUMBER: &str =
    "if the game's number is the one that you want, put it in the scenario";

/// One of the scenario's numbers: what it is called, its size, and the code that applies it.
pub struct Term {
    pub name: &'static str,
    pub size: f64,
    pub code: String,
}

impl Evidence<'_> {
    /// A vector as code; in one dimension, a number.
    pub fn vector(&self, vector: [f64; 3]) -> String {
        let parts: Vec<String> =
            vector[..self.case.scenario.dimensions()].iter().map(|&it| brief(it)).collect();
        if parts.len() == 1 { parts.concat() } else { format!("vec({})", parts.join(", ")) }
    }

    fn velocity_on(&self, axis: usize) -> String {
        if self.case.scenario.dimensions() == 1 {
            "v".into()
        } else {
            format!("v.{}", AXIS_NAMES[axis])
        }
    }

    pub fn add(&self, acceleration: [f64; 3]) -> String {
        match only_axis(acceleration) {
            Some(axis) if acceleration[axis] < 0.0 => {
                format!("{} -= {} * dt", self.velocity_on(axis), brief(-acceleration[axis]))
            }
            Some(axis) => {
                format!("{} += {} * dt", self.velocity_on(axis), brief(acceleration[axis]))
            }
            None => format!("v += {} * dt", self.vector(acceleration)),
        }
    }

    pub fn term(&self, knob: Knob) -> Option<Term> {
        let scenario = self.case.scenario;
        let most = |of: &dyn Fn(Axis) -> f64| Axis::ALL.map(of).into_iter().fold(0.0, f64::max);
        let term = |name, size: f64, code: &dyn Fn(String) -> String| {
            Some(Term { name, size, code: code(brief(size)) })
        };
        let steering = |group| {
            let control = first(scenario.controls(), group)?;
            let (axis, target) = control.toward.entries().next()?;
            Some((control, self.velocity_on(axis), target))
        };
        match knob {
            Knob::Gravity => term("gravity", length(scenario.table.gravity.values), &|_| {
                self.add(scenario.table.gravity.values)
            }),
            Knob::Drag => term("the drag's rate", stated_rate(scenario, knob), &|k| {
                format!("v *= exp(-{k} * dt)")
            }),
            Knob::Coefficient => term("the quadratic drag", scenario.coefficient(), &|c| {
                format!("v /= 1 + {c} * length(v) * dt")
            }),
            Knob::Brake => term(
                "the brake",
                scenario.deceleration().iter().copied().fold(0.0, f64::max),
                &|it| format!("v = move_toward(v, 0, {it} * dt)"),
            ),
            Knob::Stiffness => term(
                "the spring's stiffness",
                most(&|axis| scenario.spring().map_or(0.0, |it| it.stiffness(axis))),
                &|k| format!("v += {k} * (anchor - p) * dt"),
            ),
            Knob::SpringDamping => term(
                "the spring's damping",
                most(&|axis| scenario.spring().map_or(0.0, |it| it.damping(axis))),
                &|c| format!("v *= exp(-{c} * dt)"),
            ),
            Knob::Thrust => {
                let input =
                    scenario.inputs().iter().find(|input| !input.acceleration.is_empty())?;
                let thrust = Axis::ALL.map(|axis| input.acceleration_on(axis).unwrap_or(0.0));
                term("the thrust", length(thrust), &|_| self.add(thrust))
            }
            Knob::Lift => {
                term("the lift", scenario.lift(), &|it| format!("v += {it} * cross(spin, v) * dt"))
            }
            Knob::SpinDecay => term("the angular drag", scenario.angular_drag(), &|k| {
                format!("spin *= exp(-{k} * dt)")
            }),
            Knob::Inertia => term("the inertia", scenario.inertia()?, &|it| {
                format!("inertia = {it} * mass * radius * radius")
            }),
            Knob::Run(group) => {
                let (control, v, target) = steering(group)?;
                term("the run's acceleration", control.acceleration?, &|it| {
                    format!("{v} = move_toward({v}, {}, {it} * dt)", brief(target))
                })
            }
            Knob::Lerp(group) => {
                let (control, v, target) = steering(group)?;
                term("the lerp's rate", control.rate?, &|k| {
                    format!("{v} = lerp({v}, {}, 1 - exp(-{k} * dt))", brief(target))
                })
            }
            Knob::TopSpeed(group) => term("the run's top speed", steering(group)?.2.abs(), &|it| {
                format!("top_speed = {it}")
            }),
            Knob::Jump(group) => {
                let input = first(scenario.inputs(), group)?;
                let (axis, speed) = input
                    .velocity
                    .entries()
                    .chain(input.impulse.entries())
                    .find(|it| it.1 != 0.0)?;
                let name = if scenario.table.gravity.values[axis] == 0.0 {
                    "the button's speed"
                } else {
                    "the jump's speed"
                };
                let sign = if input.velocity.is_empty() { "+=" } else { "=" };
                term(name, speed.abs(), &|_| {
                    format!("{} {sign} {}", self.velocity_on(axis), brief(speed))
                })
            }
            Knob::Launch(only) => {
                let start = scenario.start().velocity;
                term(
                    "the starting speed",
                    only.map_or(length(start), |axis| start[axis].abs()),
                    &|_| format!("v = {}", self.vector(start)),
                )
            }
            Knob::Move => term("the move", 1.0, &|_| "p += v * dt".into()),
            Knob::Step(_) => term("the whole step", 1.0, &|_| {
                format!("{}; p += v * dt", self.add(scenario.table.gravity.values))
            }),
            _ => None,
        }
    }
}
