//! Each bug in words, with the user's own numbers, and the line of code that mends it.

use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::{brief, roundest};
use truearc_message::note::Note;
use truearc_message::setting::Setting;
use truearc_model::rule::Rule;
use truearc_model::scenario::{Axis, Law};
use truearc_model::vector::{AXIS_NAMES, add_scaled, dot, length};
use truearc_oracle::Scenario;

use super::evidence::Evidence;
use super::knob::{Cut, Fault, Group, Knob, Part, first};
use super::ratio::Ratio;
use super::search::Account;
use super::terms::OWN_NUMBER;

pub const SWEEP_HELP: &str = "test the whole move against the surface, not only where it ends, and check the collision layers";
pub const SWEEP: &str = "if dot(p + v * dt - point, n) < radius { bounce() }";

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

/// Off a surface that moves. `speeds` are the body's own, and `share` is in the surface's frame.
fn moving_restitution(speeds: [f64; 2], share: f64, stated: f64) -> Diagnosis {
    let mut cause = restitution(speeds, share, stated);
    if (speeds[1] - stated * speeds[0]).abs() < 0.02 * speeds[0] {
        cause.finding += ", as if the surface stood still";
        cause.help = Note::new("bounce the velocity relative to the surface");
    }
    cause.fix = cause.fix.replace("dot(v, n)", "dot(v - surface_velocity, n)");
    cause
}

/// A friction of `own`, where the scenario's surfaces have up to `stated`.
fn less_friction(own: f64, stated: f64) -> Diagnosis {
    let fix = format!("friction = {}", brief(stated));
    if own == 0.0 {
        let help = "an engine combines both bodies' frictions, so give each one";
        return Diagnosis::new(Cause::MissingForce, "friction is not applied", help, fix);
    }
    let finding = format!("the friction is {own}, not {}", brief(stated));
    Diagnosis::new(Cause::OtherConstants, finding, OWN_NUMBER, fix)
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

impl Evidence<'_> {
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
            return Ratio { evidence: self, fault, term }.describe(&account.game);
        }
        let (scenario, [value, vector @ ..]) = (self.case.scenario, fault.values);
        let (gravity, start) = (scenario.table.gravity.values, scenario.start());
        let within = self.noise[account.reach - 1][0];
        let shown = |value: f64| {
            roundest(value, (1e-3 * value.abs()).max(fault.uncertainty.min(0.02 * value.abs())))
        };
        let impacts = || self.impacts(&account.game, account.reach.min(account.departure + 5000));
        let roughest = scenario.surfaces().map(|it| it.friction).fold(0.0, f64::max);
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
            Knob::Push => {
                let mut cause = other("gravity", "gravity", gravity);
                if let Some(spring) = scenario.spring() {
                    // A steady pull only moves the place where a spring hangs at rest.
                    let moved = Axis::ALL.map(|it| vector[it as usize] / spring.stiffness(it));
                    let moved =
                        moved.map(|it| if it.is_finite() { roundest(it, within) } else { 0.0 });
                    let moved = self.vector(moved).replace("vec", "");
                    cause.finding = format!(
                        "the spring's anchor is moved by {moved}, or else {}",
                        cause.finding
                    );
                    cause.fix =
                        format!("anchor = {}; {}", self.vector(spring.anchor.values), cause.fix);
                }
                cause
            }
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
                    cause.help = Note::new(format!("{}, or pass", cause.help))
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
                let is_it = |it: &&super::game::Impact| {
                    (it.speeds[1] - value.max(0.0) * it.speeds[0]).abs() < 0.02 * it.speeds[0]
                };
                let all = impacts();
                let speeds =
                    all.iter().find(is_it).or(all.first()).map_or([0.0; 2], |impact| impact.speeds);
                let surfaces: Vec<_> = scenario.surfaces().collect();
                if first(&surfaces, group).is_some_and(|it| it.velocity != [0.0; 3]) {
                    return moving_restitution(speeds, share, stated);
                }
                restitution([speeds[0], speeds[0] * share], share, stated)
            }
            Knob::Radius => {
                radius(roundest(value, within.max(1e-3 * value.abs())), scenario.radius())
            }
            Knob::Rub(_) => friction(
                &format!("each contact keeps {} of it", shown(value)),
                stated_restitution(scenario, !0),
            ),
            Knob::Friction if value < roughest => less_friction(shown(value), roughest),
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
                    |row: &truearc_log::Row| surface.separation(row.position, row.time, &extent);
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
