//! One of the scenario's numbers that a loop has otherwise, in words and as the code that mends it.

use super::cause::{Cause, Diagnosis};
use super::evidence::Evidence;
use super::knob::{Fault, Knob};
use super::readings::{Reading, decay_rate, stated_rate};
use super::search::Account;
use super::wording::{OWN_NUMBER, first};
use crate::log::Setting;
use crate::study::digits::{brief, brief_share, roundest};
use crate::vector::{AXIS_NAMES, length, only_axis};
use crate::{Axis, Rule};

/// One of the scenario's numbers: what it is called, its size, and the code that applies it.
pub struct Term {
    name: &'static str,
    pub size: f64,
    code: String,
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

    /// A number of the scenario's that the loop has otherwise.
    pub fn describe_ratio(
        &self,
        account: &Account,
        fault: &Fault,
        Term { name, size, code }: Term,
    ) -> Diagnosis {
        let (ratio, hz) = (fault.values[0], self.hz);
        let is_share = matches!(fault.knob, Knob::Drag | Knob::Lerp(_));
        let kept = 1.0 - ratio * size / hz;
        let shown = |value: f64| {
            roundest(
                value,
                (fault.uncertainty / ratio.abs() * value.abs())
                    .clamp(5e-4 * value.abs(), 0.05 * value.abs() + 1e-300),
            )
        };
        let tuned = |tuned: f64| match tuned {
            1.0 => String::new(),
            _ => {
                format!(", which is right at {} Hz; the log runs at {} Hz", brief(tuned), brief(hz))
            }
        };
        let by_power = [
            Some(Reading::PerFrame(shown(hz / ratio))),
            None,
            Some(Reading::TimesDt(shown(hz * ratio))),
        ];
        let with = |cause, finding: String, help: &str| Diagnosis::new(cause, finding, help, &code);
        let what = if fault.knob == Knob::Drag {
            "the velocity is multiplied by"
        } else {
            "the distance to the target speed is multiplied by"
        };
        match fault.reading.or(by_power[(fault.power + 1) as usize]) {
            Some(Reading::PerFrame(rate)) if is_share || fault.knob == Knob::SpringDamping => with(
                Cause::DampingPerStep,
                match fault.knob {
                    Knob::SpringDamping => format!(
                        "the spring's damping is applied per step, not per second{}",
                        tuned(rate)
                    ),
                    _ => format!(
                        "damping is applied per step, not per second: {what} {} at every step{}",
                        brief_share(kept),
                        tuned(rate)
                    ),
                },
                &format!(
                    "at {} Hz the factor should be {}",
                    brief(hz),
                    brief_share((-size / hz).exp())
                ),
            ),
            Some(Reading::PerFrame(rate)) => with(
                Cause::MissingDt,
                match fault.knob {
                    Knob::Move | Knob::Step(_) => format!(
                        "{name} lacks dt: each frame moves the body by {} times its velocity{}",
                        brief(ratio / hz),
                        tuned(rate)
                    ),
                    _ => format!(
                        "{name} lacks dt: {} is applied once a frame{}",
                        brief(ratio * size / hz),
                        tuned(rate)
                    ),
                },
                match (fault.knob, ratio) {
                    (Knob::Gravity, 2.0) => {
                        "multiply it by the frame's length; gravity added twice looks the same, and a log at another rate would tell"
                    }
                    _ => "multiply it by the frame's length",
                },
            ),
            Some(Reading::TimesDt(rate)) => with(
                Cause::ExtraDt,
                format!(
                    "{name} is multiplied by dt once too often: it comes to {} in place of {}{}",
                    brief(ratio * size),
                    brief(size),
                    tuned(rate)
                ),
                "an acceleration and the move each take one dt, and a velocity that is set takes none",
            ),
            Some(Reading::FactorTimesDt(rate)) => with(
                Cause::ExtraDt,
                format!(
                    "a factor is multiplied by dt, where it should be raised to it: {what} {} at every step{}",
                    brief_share(kept),
                    tuned(rate)
                ),
                &format!(
                    "at {} Hz the factor should be {}",
                    brief(hz),
                    brief_share((-size / hz).exp())
                ),
            ),
            Some(Reading::Twice) => with(
                Cause::GravityTwice,
                format!(
                    "gravity is counted twice: it is {}, not {}",
                    brief(2.0 * size),
                    brief(size)
                ),
                &format!(
                    "look for gravity added by your own code as well as by the engine; a gravity added once a frame and tuned at {} Hz looks the same",
                    brief(hz / 2.0)
                ),
            ),
            Some(Reading::Flipped) => with(
                Cause::FlippedAxis,
                "gravity is flipped: it pulls the other way".into(),
                "check which way the game's axis points, and the sign of gravity in the game and in the scenario",
            ),
            Some(Reading::Absent) => with(
                Cause::MissingForce,
                format!("{} is not applied", name.trim_end_matches("'s rate")),
                "check that the body has it switched on, or take it out of the scenario",
            ),
            Some(Reading::Convention(number, meant, engine)) => {
                self.convention(number, meant, engine, size)
            }
            Some(Reading::Rate(rate)) => {
                let finding = format!(
                    "the loop takes steps of 1/{} s, and its rows were read as {} Hz",
                    brief(rate),
                    brief(hz)
                );
                let mut cause = Diagnosis::new(
                    Cause::WrongRate,
                    finding,
                    "if the log has times, the loop's dt is not the time that passes; if it counts frames, pass",
                    "dt = now - last_frame_time",
                );
                cause.help = cause.help.suggest(Setting::Hz, brief(rate));
                cause
            }
            Some(Reading::Unit) | None => {
                let base = if size == 0.0 { 1.0 } else { size };
                let factor = if fault.knob == Knob::Drag {
                    account.game.style.stepping.scheme().factor()
                } else {
                    account.game.style.lerp
                };
                // Even frames show one frame's share, and not the formula that made it.
                let loss = ratio * base / hz;
                let rate = factor
                    .number_for(-(-loss).ln_1p(), 1.0 / hz)
                    .filter(|_| !self.is_even)
                    .unwrap_or(-(-loss).ln_1p() * hz);
                let finding = match fault.knob {
                    Knob::Gravity => {
                        let gravity = self.case.scenario.gravity().iter();
                        let list = |ratio: f64| {
                            gravity
                                .clone()
                                .map(|it| shown(it * ratio).to_string())
                                .collect::<Vec<_>>()
                                .join(", ")
                        };
                        format!("gravity is ({}), not ({})", list(ratio), list(1.0))
                    }
                    Knob::Move => {
                        format!("the body moves {} times as far as its velocity says", shown(ratio))
                    }
                    _ if is_share && rate.is_finite() => format!(
                        "{name} is {}, not {}",
                        roundest(
                            rate,
                            (rate * loss).abs().min(0.02 * rate.abs()) / 2.0
                                + (shown(rate) - rate).abs()
                        ),
                        brief(size)
                    ),
                    _ => format!("{name} is {}, not {}", shown(ratio * base), brief(size)),
                };
                with(Cause::OtherConstants, finding, OWN_NUMBER)
            }
        }
    }

    fn convention(&self, number: f64, meant: &str, engine: Rule, rate: f64) -> Diagnosis {
        let actual = decay_rate(engine, number, self.hz).unwrap_or(rate);
        let reads_alike = |it: &Rule| {
            decay_rate(*it, number, self.hz)
                .is_some_and(|other| (other / actual - 1.0).abs() < 1e-9)
        };
        let engines = Rule::all().filter(|rule| rule.version().is_some()).filter(reads_alike);
        let names: Vec<String> = engines.map(|rule| format!("`{rule}`")).collect();
        let finding = format!(
            "the damping number is from another engine's convention: {} is meant as {meant}, but in {} it keeps {}% of the velocity each second, not {}%",
            brief(number),
            names.join(", "),
            brief(100.0 * (-actual).exp()),
            brief(100.0 * (-rate).exp())
        );
        let right = engine.damping_for(rate, self.hz).map_or("?".into(), brief_share);
        let help = format!(
            "there, at {} Hz, use {right}; `convert` gives the number for any engine",
            brief(self.hz)
        );
        Diagnosis::new(Cause::DampingConvention, finding, help, format!("damping = {right}"))
    }
}
