//! `truearc convert`

use std::path::PathBuf;

use crate::{Damping, ErrorKind, Rule, Scenario, StepRatio};
use clap::{ArgGroup, Args};
use serde_json::{Map, Value, json};

use crate::cli::arguments::{magnitude, note_basis, number};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::host::Host;
use crate::cli::project::{Project, describe};
use crate::render::table::Table;
use crate::render::text::{exact, json_number, optional, significant, vector, wrap};

/// Carry a damping number, or per-step constants, to another rule or frame rate
#[derive(Args)]
#[command(
    group(ArgGroup::new("what").required(true).multiple(true).args(["damping", "step_speed", "step_gravity", "step_factor", "lerp"])),
    after_help = "Examples:\n  truearc convert --from unity --to godot --damping 0.5 --hz 50 --to-hz 60\n  \
        truearc convert --from per-step --to phaser --damping 0.99 --hz 60\n  \
        truearc convert --step-speed 4 --step-gravity 0.25 --step-factor 0.9 --hz 60 --to-hz 144\n  \
        truearc convert --lerp 0.1 --hz 60 --to-hz 144"
)]
pub struct Convert {
    /// The rule that the damping number is for; `truearc rules` lists them
    #[arg(long, value_name = "ID", requires = "damping")]
    from: Option<Rule>,
    /// The rule to convert to [default: the same]
    #[arg(long, value_name = "ID", requires = "damping")]
    to: Option<Rule>,
    /// The damping number, as it is typed on the body
    #[arg(long, value_name = "X", value_parser = number, allow_hyphen_values = true, requires = "from")]
    damping: Option<f64>,
    #[command(flatten)]
    project: Project,
    /// The rate of the steps that the numbers were tuned at; in Unity, of the Fixed Timestep
    #[arg(long, value_name = "N", value_parser = number, allow_hyphen_values = true)]
    hz: f64,
    /// The new rate [default: the same, or 50 for a move to Unity]
    #[arg(long, value_name = "M", value_parser = number, allow_hyphen_values = true)]
    to_hz: Option<f64>,
    /// The throw on which to measure the path error that remains [default: velocity [12, 8] under
    /// gravity [0, -9.81], for 4 s]
    #[arg(long, value_name = "FILE", requires = "damping")]
    scenario: Option<PathBuf>,
    /// A speed, in distance per step
    #[arg(long, value_name = "X", value_parser = number, allow_hyphen_values = true)]
    step_speed: Option<f64>,
    /// A gravity, in distance per step squared
    #[arg(long, value_name = "X", value_parser = number, allow_hyphen_values = true)]
    step_gravity: Option<f64>,
    /// A factor that the velocity is multiplied by at each step
    #[arg(long, value_name = "X", value_parser = number, allow_hyphen_values = true)]
    step_factor: Option<f64>,
    /// The share of `x = lerp(x, target, F)` at each step
    #[arg(long, value_name = "F", value_parser = number, allow_hyphen_values = true)]
    lerp: Option<f64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// The answer, in both forms.
#[derive(Default)]
struct Answer {
    fields: Map<String, Value>,
    paragraphs: Vec<String>,
}

impl Convert {
    pub fn run(self, host: &dyn Host) -> Outcome {
        self.project.require_use(&[self.from, self.to])?;
        // A game that moves to another engine gets that engine's own fixed step.
        let own_hz = |rule: Option<Rule>| rule?.default_hz();
        let new_hz = own_hz(self.to).filter(|_| own_hz(self.to) != own_hz(self.from));
        let (mut answer, to_hz) = (Answer::default(), self.to_hz.or(new_hz).unwrap_or(self.hz));
        if let Some((from, typed)) = self.from.zip(self.damping) {
            let added = self.project.damping(from).unwrap_or(0.0);
            // A body's number in Godot's 2D may be negative, so only the sum is judged.
            let old = Damping::new(from, typed + added, self.hz)?;
            let unsolved = |reason: String| {
                let fields = json!({ "damping": null, "reason": reason });
                host.answer(self.json, &fields, String::new)
                    .err()
                    .unwrap_or(Failure::negative(reason))
            };
            let new = match old.convert(self.to.unwrap_or(from), to_hz) {
                Err(error) if error.kind() == ErrorKind::NoSolution => {
                    Err(unsolved(error.to_string()))
                }
                converted => converted.map_err(Failure::from),
            }?;
            let to_type = self.project.to_type(new.rule(), new.number()).map_err(unsolved)?;
            self.explain(host, [old, new], [typed, to_type], &mut answer)?;
        }
        let ratios = [StepRatio::new(self.hz, to_hz)?, StepRatio::new(self.hz, 1.0)?];
        self.rescale(ratios, to_hz, &mut answer)?;
        self.lerp(ratios, to_hz, &mut answer)?;
        host.answer(self.json, &answer.fields, || answer.paragraphs.join("\n\n"))
    }

    /// `typed` are the numbers on the bodies, without the project's.
    fn explain(
        &self,
        host: &dyn Host,
        [old, new]: [Damping; 2],
        typed: [f64; 2],
        answer: &mut Answer,
    ) -> Outcome {
        let throw = match &self.scenario {
            Some(path) => host.read_scenario(path)?,
            None => Scenario::builder()
                .velocity([12.0, 8.0])
                .gravity([0.0, -9.81])
                .duration(4.0)
                .build()?,
        };
        let gravity = magnitude(throw.gravity());
        let path_error = old.path_error(&new, &throw);
        let fields = [
            ("damping", Some(typed[1])),
            ("total_damping", Some(new.number())),
            ("project_damping", self.project.damping(new.rule())),
            ("hz", Some(new.hz())),
            ("retain", new.retain()),
            ("half_life", new.half_life()),
            ("terminal_speed", new.terminal_speed(gravity)),
            ("old_terminal_speed", old.terminal_speed(gravity)),
            ("path_error", path_error.clone().ok()),
        ];
        answer.fields.extend(fields.map(|(name, value)| (name.to_owned(), json_number(value))));

        let name = |damping: &Damping| format!("{} at {} Hz", damping.rule(), damping.hz());
        let mut table = Table::new([String::new(), name(&old), name(&new)]);
        table.push(["damping number".into(), significant(typed[0], 6), significant(typed[1], 6)]);
        let mut row = |label: String, value: &dyn Fn(&Damping) -> Option<f64>| {
            table.push([label, optional(value(&old), 6), optional(value(&new), 6)])
        };
        if [old, new].iter().any(|damping| damping.rule().project_damping().is_some()) {
            row("with the project's".into(), &|damping| Some(damping.number()));
        }
        row("share kept per second".into(), &Damping::retain);
        row("half-life (s)".into(), &Damping::half_life);
        row(format!("terminal speed under gravity {}", significant(gravity, 6)), &|damping| {
            damping.terminal_speed(gravity)
        });
        let place = self
            .project
            .damping(new.rule())
            .map(|added| format!("\non the body, {}", describe(added)));
        answer.paragraphs.extend([
            format!("damping for {}: {}{}", name(&new), exact(typed[1]), place.unwrap_or_default()),
            table.to_string(),
        ]);
        answer.paragraphs.push(wrap(&match path_error {
            Ok(error) => format!(
                "The path error that remains is {}: the largest distance between the two rules' paths, thrown at {} under gravity {} for {} s.",
                significant(error, 3),
                vector(throw.start().velocity(), 6),
                vector(throw.gravity(), 6),
                throw.duration()
            ),
            Err(reason) => format!("The path error that remains was not measured: {reason}."),
        }));
        for rule in Rule::all().filter(|rule| [old.rule(), new.rule()].contains(rule)) {
            note_basis(host, rule);
            if let Some(note) = rule.note().filter(|_| rule.version().is_some()) {
                answer.paragraphs.push(wrap(&format!("{rule}: {note}")));
            }
        }
        Ok(())
    }

    fn rescale(&self, ratios: [StepRatio; 2], to_hz: f64, answer: &mut Answer) -> Outcome {
        if let Some(factor) = self.step_factor.filter(|&factor| factor < 0.0) {
            return Err(Failure::bad_input(format!(
                "--step-factor must be 0 or more, not {factor}"
            )));
        }
        let constants = [
            ("speed", self.step_speed, StepRatio::speed as fn(_, _) -> _),
            ("gravity", self.step_gravity, StepRatio::gravity),
            ("factor", self.step_factor, StepRatio::factor),
        ];
        let at = |hz: f64| format!("a step at {hz} Hz");
        let mut table = Table::new([String::new(), at(self.hz), at(to_hz), "a second".to_owned()]);
        let mut per_second = Map::new();
        for (name, old, rescale) in constants {
            let Some(old) = old else { continue };
            let [new, second] = ratios.map(|ratio| rescale(ratio, old));
            if !new.is_finite() {
                return Err(Failure::bad_input(format!("--step-{name} overflows at the new rate")));
            }
            answer.fields.insert(format!("step_{name}"), new.into());
            per_second.insert(name.to_owned(), json_number(second));
            table.push([name.to_owned(), exact(old), exact(new), exact(second)]);
        }
        if !per_second.is_empty() {
            answer.fields.insert("per_second".to_owned(), per_second.into());
            answer.paragraphs.push(table.to_string());
        }
        Ok(())
    }

    fn lerp(&self, [ratio, second]: [StepRatio; 2], to_hz: f64, answer: &mut Answer) -> Outcome {
        let Some(share) = self.lerp else { return Ok(()) };
        if !(0.0..=1.0).contains(&share) {
            return Err(Failure::bad_input(format!("--lerp is a share from 0 to 1, not {share}")));
        }
        let (new, rate) = (ratio.lerp(share), second.lerp_rate(share));
        answer
            .fields
            .extend([("lerp".to_owned(), new.into()), ("rate".to_owned(), json_number(rate))]);
        let (new, rate) = (exact(new), exact(rate));
        answer.paragraphs.push(format!(
            "lerp at {to_hz} Hz: {new}\nrate: {rate}\nat any frame rate: x = lerp(x, target, 1 - exp(-{rate} * dt))"
        ));
        Ok(())
    }
}
