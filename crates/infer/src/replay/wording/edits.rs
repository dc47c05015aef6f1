//! Each edit in words, with the user's own numbers, and the line of code that mends it.

use truearc_loop::{Operation, Rounding, Statement, Truncated};
use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::{brief, roundest};
use truearc_message::note::Note;
use truearc_message::setting::Setting;
use truearc_model::rule::Rule;
use truearc_model::scenario::{Axis, Law};
use truearc_model::vector::{AXIS_NAMES, add_scaled, dot, length, only_axis};

use super::constant::{OWN_NUMBER, WrongConstant, name_of, shown};
use super::contact;
use crate::replay::clock::Timestep;
use crate::replay::edit::{Change, Edit, Form, Likeness, Lines, size};
use crate::replay::evidence::Evidence;
use crate::replay::hypothesis::Trial;

/// The contacts that are looked through for an example.
const ROWS_SEARCHED: usize = 5000;

impl Evidence<'_> {
    /// A vector as code; in one dimension, a number.
    pub fn vector(&self, vector: [f64; 3]) -> String {
        let parts: Vec<String> =
            vector[..self.case.scenario.dimensions()].iter().map(|&it| brief(it)).collect();
        if parts.len() == 1 { parts.concat() } else { format!("vec({})", parts.join(", ")) }
    }

    /// A statement as code, on only the axes that it does something to.
    pub fn code(&self, statement: Statement) -> String {
        let axes = statement.sound_constant(1.0).map(|it| it != 0.0);
        Statement { axes: if axes == [false; 3] { statement.axes } else { axes }, ..statement }
            .code(self.axes())
    }

    fn gravity_code(&self) -> String {
        self.code(Statement::per_axis(Operation::Gravity, self.gravity()))
    }

    pub fn describe(&self, trial: &Trial, edit: &Edit) -> Diagnosis {
        let (scenario, game, hz) =
            (self.case.scenario, &self.baseline.game, trial.hypothesis.style.clock.hz);
        let (number, within) = (edit.number, self.bounds[trial.reach.max(1) - 1].position);
        let stated = |lines: Lines| game.statements[lines.first];
        let constant = |stated: Statement, name, fix, form| {
            WrongConstant { evidence: self, edit, stated, name, fix, hz }.describe(form)
        };
        let plain = |vector: [f64; 3], within: f64| {
            self.vector(vector.map(|it| roundest(it, within))).replace("vec", "")
        };
        let other = |name: &str, stated: [f64; 3], fix: String| {
            let own = add_scaled(stated, 1.0, edit.offset());
            let finding =
                format!("{name} is {}, not {}", plain(own, 1e-4 * length(own)), plain(stated, 0.0));
            Diagnosis::new(Cause::OtherConstants, finding, OWN_NUMBER, fix)
        };
        let launch = format!("v = {}", self.vector(game.start.velocity));
        match edit.change {
            Change::Constant(lines, form) if lines.likeness == Likeness::Spring => {
                let each = lines.among(&game.statements).map(|line| game.statements[line]);
                let fix: Vec<String> =
                    each.filter(|it| size(it) != 0.0).map(|it| self.code(it)).collect();
                constant(stated(lines), "the spring's pull", fix.join("; "), form)
            }
            Change::Constant(lines, form) => constant(
                stated(lines),
                name_of(&stated(lines), self.gravity()),
                self.code(stated(lines)),
                form,
            ),
            Change::Launch(only) => {
                let speed =
                    only.map_or(length(game.start.velocity), |axis| game.start.velocity[axis]);
                let form = if edit.reading.is_some() { Form::TimesDt } else { Form::Sound };
                constant(
                    Statement::new(Operation::SetVelocity, speed),
                    "the starting speed",
                    launch,
                    form,
                )
            }
            Change::Target(lines) => {
                let speed = Statement::new(Operation::SetVelocity, edit.prior.unit);
                constant(speed, "the run's top speed", self.code(stated(lines)), Form::Sound)
            }
            Change::Inertia => {
                let fix = format!("inertia = {} * mass * radius * radius", brief(edit.prior.unit));
                constant(
                    Statement::new(Operation::SetVelocity, edit.prior.unit),
                    "the inertia",
                    fix,
                    Form::Sound,
                )
            }
            Change::Axes(lines) => {
                let own = stated(lines);
                let what = if own.operation == Operation::Damp { "the drag" } else { "the lerp" };
                let spared = (0..3)
                    .filter(|&axis| self.axes()[axis] && own.sound_constant(1.0)[axis] == 0.0);
                let spared: Vec<&str> = spared.map(|axis| AXIS_NAMES[axis]).collect();
                let finding = format!(
                    "{what} acts on the whole velocity, so along {} too{}",
                    spared.join(" and "),
                    self.capped_fall(size(&own))
                );
                Diagnosis::new(
                    Cause::WrongAxis,
                    finding,
                    "apply it to one component, not to the vector",
                    self.code(own),
                )
            }
            Change::Timer(lines, tuned) => {
                let window = stated(lines).condition;
                let seconds = window.until.unwrap_or(window.at) - window.at;
                let frames = (seconds * tuned).round();
                let [own, right, tuned, hz] = [frames / hz, seconds, tuned, hz].map(brief);
                let finding = format!(
                    "a duration is counted in frames: {frames} of them are {right} s at {tuned} Hz, and {own} s at the log's {hz} Hz"
                );
                let help = "keep the timer in seconds, and take dt off it at every frame";
                Diagnosis::new(
                    Cause::FrameTimer,
                    finding,
                    help,
                    format!("timer -= dt # start it at {right}, not at {frames}"),
                )
            }
            Change::Add(added) => self.further(added, edit, hz),
            Change::Drop(line) => {
                let (finding, help) = (
                    "the limit on the fall is not applied",
                    "limit the velocity after adding gravity",
                );
                Diagnosis::new(Cause::MissingForce, finding, help, self.code(game.statements[line]))
            }
            Change::Push => {
                let mut cause = other("gravity", self.gravity(), self.gravity_code());
                if let Some(spring) = scenario.spring() {
                    // A steady pull only moves the place where a spring hangs at rest.
                    let moved =
                        Axis::ALL.map(|it| edit.offset()[it as usize] / spring.stiffness(it));
                    let moved =
                        plain(moved.map(|it| if it.is_finite() { it } else { 0.0 }), within);
                    cause.finding = format!(
                        "the spring's anchor is moved by {moved}, or else {}",
                        cause.finding
                    );
                    cause.fix = format!("anchor = {}; {}", self.vector(game.anchor), cause.fix);
                }
                cause
            }
            Change::Law(law) => {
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
                    .with_setting_as_fix()
            }
            Change::NoWind => {
                let damp = self.code(game.statements[self.baseline.damping]);
                let quadratic =
                    game.statements.iter().find(|it| it.operation == Operation::QuadraticDrag);
                let drag = quadratic.map_or(damp, |it| self.code(*it));
                let fix =
                    format!("wind = {}\nv -= wind\n{drag}\nv += wind", self.vector(game.drag_wind));
                Diagnosis::new(
                    Cause::MissingForce,
                    "wind is not applied",
                    "apply the drag to v - wind, not to v",
                    fix,
                )
            }
            Change::StartPosition => {
                let finding = format!("the start is moved by {}", plain(edit.offset(), within));
                Diagnosis::new(
                    Cause::Offset,
                    finding,
                    "check the scenario's `position`",
                    format!("p = {}", self.vector(game.start.position)),
                )
            }
            Change::StartVelocity => other("the starting velocity", game.start.velocity, launch),
            Change::Coordinates(change) => self.coordinates(change, edit, within / 2.0),
            Change::Shift(by) => {
                let side = if by > 0 { "after" } else { "before" };
                let finding = format!(
                    "the log is one frame off: each row holds the state of the frame {side} its time"
                );
                let help = "log after the physics step and after the clock advances";
                let mut cause = Diagnosis::new(
                    Cause::FrameOff,
                    finding,
                    help,
                    "t += dt # after the step, and before the row is printed",
                );
                let first = self.rows[0].time + by as f64 / hz;
                cause.help =
                    Note::new(format!("{help}, or pass")).suggest(Setting::Start, first.max(0.0));
                cause
            }
            Change::Timestep(timestep) => self.timestep(timestep, hz),
            Change::Radius => contact::radius(
                roundest(number.value, within.max(1e-3 * number.value.abs())),
                scenario.radius(),
            ),
            _ => self.contact(trial, edit),
        }
    }

    /// What a damping at this rate along gravity does to a fall.
    fn capped_fall(&self, rate: f64) -> String {
        let most = length(self.gravity()) / rate;
        if most > 0.0 {
            format!(", which holds a fall to a speed of {}", brief(most))
        } else {
            String::new()
        }
    }

    /// A statement that the scenario lacks.
    fn further(&self, added: Statement, edit: &Edit, hz: f64) -> Diagnosis {
        let (own, gravity) = (shown(edit.number, edit.number.value), self.gravity());
        let axis = AXIS_NAMES[added.each_axis().next().unwrap_or(0)];
        let drag = |finding: String, fix: String| {
            let help =
                "take it out of the game, or if it is meant, give the scenario this under [drag]";
            Diagnosis::new(Cause::OtherConstants, finding, help, fix).with_setting_as_fix()
        };
        match added.operation {
            Operation::Damp => {
                let rate = self.rate_behind(edit.number, edit.number.value, hz);
                if added.axes == [true; 3] {
                    return drag(
                        format!("the drag's rate is {rate}, not 0"),
                        format!("law = \"linear\"\nrate = {rate}"),
                    );
                }
                let finding = format!(
                    "a lerp or a damping at the rate {rate} acts along {axis}{}",
                    self.capped_fall(rate)
                );
                let level = Statement {
                    axes: added.axes.map(|it| !it),
                    ..Statement::new(Operation::Damp, rate)
                };
                let help = "apply it to the level components, not to the whole velocity";
                Diagnosis::new(Cause::WrongAxis, finding, help, self.code(level))
            }
            Operation::QuadraticDrag => drag(
                format!("the quadratic drag is {own}, not 0"),
                format!("law = \"quadratic\"\ncoefficient = {own}"),
            ),
            Operation::LimitFall => self.clamp(own, "the speed of the fall", hz),
            Operation::LimitAxes => self.clamp(own, &format!("the velocity along {axis}"), hz),
            Operation::LimitSpeed => self.clamp(own, "the speed", hz),
            Operation::Truncate(part, rounding) => {
                let (how, lost) = match rounding {
                    Rounding::TowardsZero => ("cut", hz),
                    Rounding::Down => ("rounded down", hz),
                    Rounding::Nearest => ("rounded", hz / 2.0),
                };
                let finding = |what: &str, harm: &str| {
                    format!(
                        "the {what} is {how} to whole units at every frame, which at {} Hz {harm} up to {} units a second",
                        brief(hz),
                        brief(lost)
                    )
                };
                if part.is_of_the_position() {
                    let finding =
                        finding(if part == Truncated::Move { "move" } else { "position" }, "loses");
                    let help = "keep the position in floats, and round only what is drawn";
                    return Diagnosis::new(
                        Cause::TruncatedPosition,
                        finding,
                        help,
                        "p += v * dt; sprite.position = round(p)",
                    );
                }
                let finding = finding("velocity", "changes its gain in a second by");
                let fix = if gravity == [0.0; 3] {
                    "v += acceleration * dt".into()
                } else {
                    self.gravity_code()
                };
                let help = "keep the velocity in floats: look for an integer type, a cast or a call that rounds it";
                Diagnosis::new(
                    Cause::TruncatedVelocity,
                    finding,
                    help,
                    fix + " # with v in floats, and never rounded",
                )
            }
            Operation::KeepForce(_) => {
                let finding = "last frame's force is kept, so the acceleration after n frames is n times what it should be";
                let fix = match only_axis(gravity) {
                    Some(axis) if self.axes()[1] => {
                        format!("a = {}; v.{} += a * dt", brief(gravity[axis]), AXIS_NAMES[axis])
                    }
                    Some(_) => format!("a = {}; v += a * dt", brief(gravity[0])),
                    None => "a = 0 # after each step".into(),
                };
                Diagnosis::new(
                    Cause::ForceNotCleared,
                    finding,
                    "set the force to zero after each step",
                    fix,
                )
            }
            _ => {
                let condition = added.condition;
                let (when, key) = match (condition.slower_than, condition.conditions.iter().next())
                {
                    (Some(speed), _) => (
                        format!("slower than about {}", brief(speed)),
                        format!("slower_than = {}", brief(speed)),
                    ),
                    (_, Some(it)) if condition.at == 0.0 => {
                        (it.to_string(), format!("when = \"{it}\""))
                    }
                    _ => (
                        format!("in the air from t = {}", brief(condition.at)),
                        format!("at = {}", brief(condition.at)),
                    ),
                };
                let help = format!(
                    "if it is meant, give the scenario a [[control]] with {key} and gravity_scale = {own}"
                );
                if self
                    .baseline
                    .game
                    .statements
                    .iter()
                    .any(|it| it.operation == Operation::ScaleGravity)
                {
                    let finding = format!("gravity while {when} is {own} times the scenario's");
                    return Diagnosis::new(
                        Cause::OtherConstants,
                        finding,
                        help,
                        self.gravity_code(),
                    );
                }
                let (size, scaled) = (
                    brief(length(gravity)),
                    shown(edit.number, length(gravity) * edit.number.value),
                );
                let finding = format!(
                    "gravity changes in flight: it is {scaled} while {when}, and {size} otherwise"
                );
                Diagnosis::new(Cause::GravityChanges, finding, help, self.gravity_code())
            }
        }
    }

    fn clamp(&self, speed: f64, what: &str, hz: f64) -> Diagnosis {
        let engines = Rule::all()
            .filter(|rule| (rule.scheme().clamp_speed(1.0 / hz) / speed - 1.0).abs() < 2e-3);
        let engines: Vec<String> = engines.map(|rule| format!("`{rule}`")).collect();
        let known = if engines.is_empty() {
            String::new()
        } else {
            format!(", as in {}", engines.join(", "))
        };
        let finding = format!(
            "{what} is held at {}, which is {} units a step{known}",
            brief(speed),
            brief(speed / hz)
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

    fn timestep(&self, timestep: Timestep, rows_hz: f64) -> Diagnosis {
        match timestep {
            Timestep::Fixed { hz: 1.0, .. } => {
                let finding =
                    "the whole step lacks dt: each frame moves the body by 1 times its velocity";
                let help = "multiply every force and the move by dt";
                Diagnosis::new(
                    Cause::MissingDt,
                    finding,
                    help,
                    format!("{}; p += v * dt", self.gravity_code()),
                )
            }
            Timestep::Fixed { hz, .. } => {
                let [own, rows_hz] = [hz, rows_hz].map(brief);
                let finding = format!(
                    "the loop takes steps of 1/{own} s, and its rows were read as {rows_hz} Hz"
                );
                let help = "if the log has times, the loop's dt is not the time that passes; if it counts frames, pass";
                let cause =
                    Diagnosis::new(Cause::WrongRate, finding, help, "dt = now - last_frame_time");
                Diagnosis { help: cause.help.suggest(Setting::Hz, own), ..cause }
            }
            Timestep::DropsRemainder { hz, .. } => {
                let finding = format!(
                    "a fixed step of 1/{} s drops the time that is left over, so the game runs slow at {} Hz",
                    brief(hz),
                    brief(rows_hz)
                );
                let help = "after a step, take its length off the accumulator, and do not set that to zero";
                Diagnosis::new(
                    Cause::WrongRate,
                    finding,
                    help,
                    format!("accumulator -= 1.0 / {}", brief(hz)),
                )
            }
        }
    }

    fn contact(&self, Trial { hypothesis, reach }: &Trial, edit: &Edit) -> Diagnosis {
        let (scenario, solids) = (self.case.scenario, &self.baseline.game.room.solids);
        let own = shown(edit.number, edit.number.value.max(0.0));
        let impacts = self.impacts(hypothesis, (self.case.failure + ROWS_SEARCHED).min(*reach));
        let restitution = solids[impacts.first().map_or(0, |it| it.solid)].restitution;
        let (friction, relative) = (brief(edit.prior.stated), "v - surface_velocity");
        match edit.change {
            Change::Restitution { solid, .. } => {
                let inward =
                    impacts.iter().find(|it| it.solid == solid).map_or(0.0, |it| it.inward);
                let mut cause =
                    contact::restitution([inward, inward * own], own, edit.prior.stated);
                if solids[solid].felt_velocity != [0.0; 3] {
                    cause.fix = contact::bounce(edit.prior.stated, relative);
                }
                cause
            }
            Change::StillSurfaces => {
                let (finding, help) = (
                    "the body bounces as if the surface stood still",
                    "bounce the velocity relative to the surface",
                );
                let moving = solids.iter().find(|it| it.felt_velocity != [0.0; 3]);
                Diagnosis::new(
                    Cause::WrongRestitution,
                    finding,
                    help,
                    contact::bounce(moving.map_or(restitution, |it| it.restitution), relative),
                )
            }
            Change::Rub(_) => {
                contact::friction(&format!("each contact keeps {own} of it"), restitution)
            }
            Change::Friction if own == 0.0 => {
                let help = "an engine combines both bodies' frictions, so give each one";
                Diagnosis::new(
                    Cause::MissingForce,
                    "friction is not applied",
                    help,
                    format!("friction = {friction}"),
                )
            }
            Change::Friction if edit.prior.stated > 0.0 => {
                let finding = format!("the friction is {own}, not {friction}");
                Diagnosis::new(
                    Cause::OtherConstants,
                    finding,
                    OWN_NUMBER,
                    format!("friction = {friction}"),
                )
            }
            Change::Threshold(speed) => {
                let alive = impacts.iter().filter(|it| it.outward > 0.0).map(|it| it.inward);
                contact::threshold([speed, alive.reduce(f64::min).unwrap_or(speed)])
            }
            Change::Overlook(solid, from) => {
                let probe = |row: usize| {
                    self.baseline.game.room.probe(solid, self.row(row).position, self.row(row).time)
                };
                let first = self.rows.partition_point(|row| row.time < from);
                let row = (first..*reach).find(|&row| probe(row).gap < 0.0).unwrap_or(first);
                let speed = dot(
                    probe(row.saturating_sub(1)).normal,
                    self.mean_velocity(row.saturating_sub(1), row),
                );
                let name = solid
                    .checked_sub(scenario.walls().len())
                    .map_or(format!("wall {}", solid + 1), |it| format!("obstacle {}", it + 1));
                let finding = format!(
                    "the body passes through {name} near line {}, at a speed of {}",
                    self.row(row).line,
                    brief(speed.abs())
                );
                contact::tunnelling(finding, scenario.radius())
            }
            _ => contact::friction(&format!("as under a friction of {own}"), restitution),
        }
    }
}
