//! Each bug in words, with the user's own numbers, and the line of code that mends it.

use super::cause::{Cause, Diagnosis};
use super::evidence::Evidence;
use super::knob::{Coordinates, Cut, Fault, Group, Knob, Part, holds};
use super::readings::{Reading, UNITS, decay_rate, stated_rate};
use super::search::Account;
use crate::log::Setting;
use crate::study::digits::{brief, brief_share, roundest};
use crate::vector::{AXIS_NAMES, add_scaled, dot, length, only_axis};
use crate::{Axis, Law, Rule, Scenario};

pub const SWEEP_HELP: &str = "test the whole move against the surface, not only where it ends, and check the collision layers";
pub const SWEEP: &str = "if dot(p + v * dt - point, n) < radius { bounce() }";
const OWN_NUMBER: &str = "if the game's number is the one that you want, put it in the scenario";

fn first<T>(items: &[T], group: Group) -> Option<&T> {
    items.iter().enumerate().find(|(at, _)| holds(group, *at)).map(|(_, item)| item)
}

pub fn stated_restitution(scenario: &Scenario, group: Group) -> f64 {
    first(&scenario.surfaces().collect::<Vec<_>>(), group)
        .map_or(0.0, |surface| surface.restitution)
}

pub fn restitution(speeds: [f64; 2], share: f64, stated: f64) -> Diagnosis {
    let [inward, outward] = speeds.map(brief);
    let finding = format!(
        "the restitution is {share}, not {}: the body goes in at {inward} and out at {outward}",
        brief(stated)
    );
    let help = "an engine combines both bodies' restitutions, and a speculative contact slows the body before it bounces";
    Diagnosis::new(
        Cause::WrongRestitution,
        finding,
        help,
        format!("v -= (1 + {}) * dot(v, n) * n", brief(stated)),
    )
}

/// `speeds` are the fastest impact that did not bounce, and the slowest that did.
pub fn threshold(speeds: [f64; 2]) -> Diagnosis {
    let [dead, alive] = speeds.map(brief);
    let finding =
        format!("slow impacts do not bounce: one at {alive} does, and one at {dead} does not");
    let help = "lower the engine's bounce threshold, or give the scenario a `rest_speed`";
    Diagnosis::new(
        Cause::BounceThreshold,
        finding,
        help,
        format!("bounce_threshold = {}", roundest(speeds[0] / 10.0, speeds[0] / 30.0)),
    )
}

pub fn friction(loss: &str, restitution: f64) -> Diagnosis {
    let finding = format!("the body loses speed along the surface: {loss}");
    let help = "set the friction to 0 and scale only the velocity across the surface, or give the scenario's surface a `friction`";
    Diagnosis::new(
        Cause::ContactFriction,
        finding,
        help,
        format!("v -= (1 + {}) * dot(v, n) * n", brief(restitution)),
    )
}

pub fn radius(excess: f64, stated: f64) -> Diagnosis {
    let finding = format!(
        "the body turns {} from the surface, and its radius is {}",
        brief(stated + excess),
        brief(stated)
    );
    let help = "check the collider's size and offset, and the position of the surface";
    Diagnosis::new(
        Cause::WrongRadius,
        finding,
        help,
        format!("if dot(p - point, n) < {} {{ bounce() }}", brief(stated)),
    )
}

/// One of the scenario's numbers: what it is called, its size, and the code that applies it.
struct Term {
    name: &'static str,
    size: f64,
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

    fn add(&self, acceleration: [f64; 3]) -> String {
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

    fn term(&self, knob: Knob) -> Option<Term> {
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
    fn describe_ratio(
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

    fn coordinates(&self, change: Coordinates, fault: &Fault, within: f64) -> Diagnosis {
        let [unit, origin @ ..] = fault.values;
        let axes = self.case.log.position.axes();
        let factor = roundest(unit, unit.abs() * 2e-4 + fault.uncertainty);
        let origin = origin.map(|part| roundest(part, within));
        let list = |of: &dyn Fn(usize) -> String, between: &str| {
            axes.clone().map(of).collect::<Vec<_>>().join(between)
        };
        let pair = |&(metre, name): &(f64, &str)| match fault.reading {
            Some(_) if unit == metre => Some(format!(", as {name} are to metres")),
            Some(_) if unit == 1.0 / metre => Some(format!(", as metres are to {name}")),
            _ => None,
        };
        let flipped = (0..3).find(|&axis| change.signs[axis] < 0.0);
        let swapped = (0..3).find(|&axis| change.sources[axis] != axis);
        let (cause, mut finding) = match (flipped, swapped) {
            (Some(axis), _) => {
                (Cause::FlippedAxis, format!("the {} axis is flipped", AXIS_NAMES[axis]))
            }
            (_, Some(axis)) => (
                Cause::SwappedAxes,
                format!(
                    "the {} and {} axes are swapped",
                    AXIS_NAMES[axis], AXIS_NAMES[change.sources[axis]]
                ),
            ),
            _ if change.scales => (
                Cause::UnitFactor,
                format!(
                    "a unit factor: the log's lengths are {factor} times the scenario's{}",
                    UNITS.iter().find_map(pair).unwrap_or_default()
                ),
            ),
            _ => (
                Cause::Offset,
                format!(
                    "the whole path is moved by ({})",
                    list(&|axis| origin[axis].to_string(), ", ")
                ),
            ),
        };
        if change.scales && cause != Cause::UnitFactor {
            finding +=
                &format!(", and there is a unit factor of {factor}, as in pixels on a screen");
        }
        if change.shifts && cause != Cause::Offset {
            finding += &format!(
                ", measured from another origin, ({})",
                list(&|axis| origin[axis].to_string(), ", ")
            );
        }
        let back = |axis: usize| {
            let from = change.sources[axis];
            let own = format!("p.{}", AXIS_NAMES[from]);
            let moved = if origin[from] == 0.0 {
                own
            } else {
                format!("({own} - {})", origin[from]).replace("- -", "+ ")
            };
            format!(
                "{}{moved}{}",
                if change.signs[from] < 0.0 { "-" } else { "" },
                if change.scales { format!(" / {factor}") } else { String::new() }
            )
        };
        let help = match cause {
            Cause::Offset => {
                "check the scenario's `position`, and which point of the body is logged"
            }
            _ if change.shifts => "write the scenario in the game's coordinates",
            _ => "write the scenario in the game's coordinates, or pass",
        };
        let mut diagnosis =
            Diagnosis::new(cause, finding, help, format!("print({})", list(&back, ", ")));
        if !change.shifts && cause != Cause::UnitFactor {
            let target = |axis: usize| {
                format!(
                    "{}{}",
                    if change.signs[axis] < 0.0 { "-" } else { "" },
                    AXIS_NAMES[change.sources[axis]]
                )
            };
            diagnosis.help = diagnosis.help.suggest(Setting::Axes, list(&target, ","));
        }
        if !change.shifts && change.scales {
            diagnosis.help =
                diagnosis.help.suggest(Setting::Scale, roundest(1.0 / factor, 1e-6 / factor));
        }
        diagnosis
    }

    fn clamp(&self, speed: f64, what: &str) -> Diagnosis {
        let engines = Rule::all()
            .filter(|rule| (rule.scheme().clamp_speed(1.0 / self.hz) / speed - 1.0).abs() < 2e-3);
        let engines: Vec<String> = engines.map(|rule| format!("`{rule}`")).collect();
        let known = if engines.is_empty() {
            String::new()
        } else {
            format!(", as in {}", engines.join(", "))
        };
        let finding = format!(
            "{what} is held at {}, which is {} units a step{known}",
            brief(speed),
            brief(speed / self.hz)
        );
        let needed = self.case.exact.iter().map(|it| length(it[1])).fold(0.0, f64::max);
        let help = "raise the limit, or use smaller units; if it is meant, give the scenario a `max_fall_speed`";
        Diagnosis::new(
            Cause::SpeedClamp,
            finding,
            help,
            format!("max_speed = {}", roundest(1.2 * needed, 0.15 * needed)),
        )
    }

    pub fn describe(&self, account: &Account, fault: &Fault) -> Diagnosis {
        if let Some(term) = self.term(fault.knob) {
            return self.describe_ratio(account, fault, term);
        }
        let (scenario, [value, vector @ ..]) = (self.case.scenario, fault.values);
        let (gravity, start) = (scenario.table.gravity.values, scenario.start());
        let within = self.noise[account.reach - 1][0];
        let shown = |value: f64| {
            roundest(value, (1e-3 * value.abs()).max(fault.uncertainty.min(0.02 * value.abs())))
        };
        let impacts = || self.impacts(&account.game, account.reach.min(account.departure + 5000));
        let other = |name: &str, key: &str, stated: [f64; 3]| {
            let own = add_scaled(stated, 1.0, vector);
            let own = self.vector(own.map(|part| roundest(part, 1e-3 * length(own))));
            let finding =
                format!("{name} is {own}, not {}", self.vector(stated)).replace("vec", "");
            Diagnosis::new(
                Cause::OtherConstants,
                finding,
                OWN_NUMBER,
                format!("{key} = {}", self.vector(stated)),
            )
        };
        match fault.knob {
            Knob::GravityWhile(part) => {
                let (size, own) = (brief(length(gravity)), shown(length(gravity) * value));
                let (when, key) = match part {
                    Part::Falling => ("falling".into(), "when = \"falling\"".into()),
                    Part::Rising => ("rising".into(), "when = \"rising\"".into()),
                    Part::SlowerThan(speed) => (
                        format!("slower than about {}", brief(speed)),
                        format!("slower_than = {}", brief(speed)),
                    ),
                    Part::After(time) => (
                        format!("in the air from t = {}", brief(time)),
                        format!("at = {}", brief(time)),
                    ),
                };
                let scales =
                    scenario.controls().iter().any(|control| control.gravity_scale.is_some());
                let (cause, finding) = match scales {
                    true => (
                        Cause::OtherConstants,
                        format!("gravity while {when} is {} times the scenario's", shown(value)),
                    ),
                    false => (
                        Cause::GravityChanges,
                        format!(
                            "gravity changes in flight: it is {own} while {when}, and {size} otherwise"
                        ),
                    ),
                };
                let help = format!(
                    "if it is meant, give the scenario a [[control]] with {key} and gravity_scale = {}",
                    shown(value)
                );
                Diagnosis::new(cause, finding, help, self.add(gravity))
            }
            Knob::FallCap => match scenario.max_fall_speed() {
                Some(stated) if value > stated => Diagnosis::new(
                    Cause::OtherConstants,
                    format!("the fall is limited to {}, not {}", shown(value), brief(stated)),
                    OWN_NUMBER,
                    format!("max_fall_speed = {}", brief(stated)),
                ),
                _ => self.clamp(shown(value), "the speed of the fall"),
            },
            Knob::Clamp(Some(axis)) => {
                self.clamp(shown(value), &format!("the velocity along {}", AXIS_NAMES[axis]))
            }
            Knob::Clamp(None) => self.clamp(shown(value), "the speed"),
            Knob::EngineClamp => self.clamp(
                account.game.style.stepping.scheme().clamp_speed(1.0 / self.hz),
                "the speed",
            ),
            Knob::Start => {
                let own = self.vector(vector.map(|part| roundest(part, within))).replace("vec", "");
                Diagnosis::new(
                    Cause::Offset,
                    format!("the start is moved by {own}"),
                    "check the scenario's `position`",
                    format!("p = {}", self.vector(start.position)),
                )
            }
            Knob::StartVelocity => other("the starting velocity", "v", start.velocity),
            Knob::Push => other("gravity", "gravity", gravity),
            Knob::Coordinates(change) => self.coordinates(change, fault, within / 2.0),
            Knob::Shift(by) => {
                let first = self.rows[0].time + by as f64 / self.hz;
                let finding = format!(
                    "the log is one frame off: each row holds the state of the frame {} its time",
                    if by > 0 { "after" } else { "before" }
                );
                let mut cause = Diagnosis::new(
                    Cause::FrameOff,
                    finding,
                    "log after the physics step and after the clock advances",
                    "step(dt); t += dt; print(t, p)",
                );
                if first > -0.5 / self.hz {
                    cause.help = crate::log::Note::new(format!("{}, or pass", cause.help))
                        .suggest(Setting::Start, first.max(0.0));
                }
                cause
            }
            Knob::Law(law) => {
                let finding = format!(
                    "the game follows the `{law}` law, and the scenario says `{}`",
                    scenario.law()
                );
                let help = match (law, scenario.law()) {
                    (Law::Linear, Law::Fading) => {
                        "mend the scenario: `v *= b^dt; v += a*dt` converges to `linear`, and the Ei formula solves a drag that dies away"
                    }
                    _ => "mend the scenario",
                };
                Diagnosis::new(Cause::WrongLaw, finding, help, format!("law = \"{law}\""))
            }
            Knob::NoWind => {
                let wind = self.vector(scenario.wind_vector());
                Diagnosis::new(
                    Cause::MissingForce,
                    "wind is not applied",
                    "apply the drag to v - wind, not to v",
                    format!("v = {wind} + (v - {wind}) * factor"),
                )
            }
            Knob::NoFallCap => {
                let cap = brief(scenario.max_fall_speed().unwrap_or_default());
                Diagnosis::new(
                    Cause::MissingForce,
                    "the limit on the fall is not applied",
                    "limit the velocity after adding gravity",
                    format!("fall_speed = min(fall_speed, {cap})"),
                )
            }
            Knob::Whole { cut, moves, .. } => {
                let how = match cut {
                    Cut::TowardsZero => "cut",
                    Cut::Down => "rounded down",
                    Cut::Nearest => "rounded",
                };
                let finding = format!(
                    "the {} is {how} to whole units at every frame, which at {} Hz loses up to {} units a second",
                    if moves { "move" } else { "position" },
                    brief(self.hz),
                    brief(if cut == Cut::Nearest { self.hz / 2.0 } else { self.hz })
                );
                Diagnosis::new(
                    Cause::TruncatedPosition,
                    finding,
                    "keep the position in floats, and round only what is drawn",
                    "p += v * dt; sprite.position = round(p)",
                )
            }
            Knob::Uncleared(_) => Diagnosis::new(
                Cause::ForceNotCleared,
                "last frame's force is kept, so the acceleration after n frames is n times what it should be",
                "set the force to zero after each step",
                format!("a = {}; v += a * dt", self.vector(gravity)),
            ),
            Knob::Restitution(group) => {
                let (share, stated) = (shown(value.max(0.0)), stated_restitution(scenario, group));
                let is_it = |it: &&super::replay::Impact| {
                    (it.speeds[1] - value.max(0.0) * it.speeds[0]).abs() < 0.02 * it.speeds[0]
                };
                let all = impacts();
                let inward =
                    all.iter().find(is_it).or(all.first()).map_or(0.0, |impact| impact.speeds[0]);
                restitution([inward, inward * share], share, stated)
            }
            Knob::Radius => {
                radius(roundest(value, within.max(1e-3 * value.abs())), scenario.radius())
            }
            Knob::Rub(_) => friction(
                &format!("each contact keeps {} of it", shown(value)),
                stated_restitution(scenario, !0),
            ),
            Knob::Friction => friction(
                &format!("as under a friction of {}", shown(value)),
                stated_restitution(scenario, !0),
            ),
            Knob::Threshold(speed) => {
                let alive =
                    impacts().into_iter().filter(|it| it.speeds[1] > 0.0).map(|it| it.speeds[0]);
                threshold([speed / 1.001, alive.fold(f64::INFINITY, f64::min)])
            }
            Knob::Through(solid, _) => {
                let (surface, extent) = (scenario.surface(solid), scenario.extent());
                let apart =
                    |row: &crate::log::Row| surface.separation(row.position, row.time, &extent);
                let row = &self.rows[account.departure.min(self.rows.len() - 1)];
                let before = &self.rows[account.departure.clamp(1, self.rows.len() - 1) - 1];
                let speed =
                    dot(apart(before).normal, add_scaled(before.position, -1.0, row.position))
                        / (row.time - before.time).max(1.0 / self.hz);
                let name = solid
                    .checked_sub(scenario.walls().len())
                    .map_or(format!("wall {}", solid + 1), |it| format!("obstacle {}", it + 1));
                let finding = format!(
                    "the body passes through {name} near line {}, at a speed of {}",
                    row.line,
                    brief(speed.abs())
                );
                Diagnosis::new(
                    Cause::Tunnelling,
                    finding,
                    SWEEP_HELP,
                    SWEEP.replace("radius", &brief(scenario.radius())),
                )
            }
            _ => Diagnosis::new(
                Cause::OtherConstants,
                "one of the game's numbers is not the scenario's",
                OWN_NUMBER,
                "",
            ),
        }
    }
}
