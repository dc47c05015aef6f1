//! The bugs that a loop is tried for, each as a change to the scenario or to the loop.

use crate::{Axis, Drag, Law, Rule, ScenarioBuilder};

use super::replay::{Paths, Witness};
use super::stepping::Run;
use super::{Kind, brief, linear_rate};
use crate::study::identify::rate::{damping_for, decay_rate};
use crate::study::identify::{roundest, with_vector};
use crate::vector::AXIS_NAMES;

const USUAL_RATES: [f64; 6] = [60.0, 30.0, 50.0, 120.0, 144.0, 100.0];

/// One account of the log, and what it predicts under each rule.
pub struct Suspect {
    pub kind: Kind,
    pub finding: String,
    pub help: String,
    pub paths: Paths,
}

impl Suspect {
    pub fn new(
        kind: Kind,
        finding: impl Into<String>,
        help: impl Into<String>,
        paths: Paths,
    ) -> Self {
        Self { kind, finding: finding.into(), help: help.into(), paths }
    }
}

fn variant(witness: &Witness, changed: ScenarioBuilder) -> Paths {
    changed.build().map_or(Vec::new(), |scenario| witness.replay(witness.run(&scenario), 0))
}

/// Every loop, with the damping that gives it this decay rate at the log's frame rate.
fn with_rate(witness: &Witness, rate: f64) -> Paths {
    let run = Run { rate: Some(rate), ..witness.run(witness.case.scenario) };
    if rate.is_finite() && rate >= 0.0 { witness.replay(run, 0) } else { Vec::new() }
}

pub fn gravity(witness: &Witness) -> Vec<Suspect> {
    let scenario = witness.case.scenario;
    let times = |factor: f64| {
        let gravity: Vec<f64> = scenario.gravity().iter().map(|part| part * factor).collect();
        variant(witness, with_vector!(scenario.to_builder(), gravity, gravity))
    };
    let Some(down) = scenario.gravity().iter().position(|&part| part != 0.0) else {
        return Vec::new();
    };
    vec![
        Suspect::new(
            Kind::GravityTwice,
            "gravity is counted twice",
            "look for gravity added by your own code as well as by the engine",
            times(2.0),
        ),
        Suspect::new(
            Kind::FlippedAxis,
            format!("gravity is flipped: it pulls the other way along {}", AXIS_NAMES[down]),
            "check which way the game's axis points, and the sign of gravity in the game and in the scenario",
            times(-1.0),
        ),
        Suspect::new(
            Kind::MissingForce,
            "gravity is not applied",
            "check the body's gravity scale, and that it is not kinematic",
            times(0.0),
        ),
    ]
}

/// Another law with the same constants, or a force left out.
pub fn law(witness: &Witness) -> Vec<Suspect> {
    let scenario = witness.case.scenario;
    let rates: Vec<f64> = [Axis::X, Axis::Y, Axis::Z][..scenario.dimensions()]
        .iter()
        .map(|&axis| scenario.rate(axis))
        .collect();
    let laws = [
        (Law::Linear, Drag::linear()),
        (Law::Fading, Drag::fading()),
        (Law::Launch, Drag::launch()),
    ];
    let mut suspects = Vec::new();
    if laws.iter().any(|(law, _)| *law == scenario.law()) {
        for (law, drag) in laws.into_iter().filter(|(law, _)| *law != scenario.law()) {
            let reason = match (law, scenario.law()) {
                (Law::Linear, Law::Fading) => {
                    ": `v *= b^dt; v += a*dt` converges to `linear`, and the Ei formula solves a drag that dies away"
                }
                _ => "",
            };
            suspects.push(Suspect::new(
                Kind::WrongLaw,
                format!(
                    "the game follows the `{law}` law, and the scenario says `{}`",
                    scenario.law()
                ),
                format!("write law = \"{law}\" in the scenario{reason}"),
                variant(
                    witness,
                    scenario.to_builder().drag(with_vector!(drag, rate_per_axis, rates)),
                ),
            ));
        }
    }
    if scenario.law() != Law::None {
        let paths = variant(witness, scenario.to_builder().drag(Drag::none()));
        suspects.push(Suspect::new(
            Kind::MissingForce,
            "drag is not applied",
            "set the body's damping, or remove [drag] from the scenario",
            paths,
        ));
    }
    if scenario.wind().iter().any(|&part| part != 0.0) {
        let calm = vec![0.0; scenario.dimensions()];
        let paths = variant(witness, with_vector!(scenario.to_builder(), wind, calm));
        suspects.push(Suspect::new(
            Kind::MissingForce,
            "wind is not applied",
            "apply the drag to v - wind, not to v",
            paths,
        ));
    }
    suspects
}

/// A factor meant for a second, or for a step of another length, applied at every step.
pub fn damping_per_step(witness: &Witness) -> Vec<Suspect> {
    let (scenario, hz) = (witness.case.scenario, witness.hz);
    let Some(rate) = linear_rate(scenario).filter(|&rate| rate > 0.0) else { return Vec::new() };
    let keeping = |factor: f64| with_rate(witness, -factor.ln() * hz);
    let retain = (-rate).exp();
    let help = format!(
        "multiply by {}^dt, which is {} at {} Hz",
        brief(retain),
        brief_share(retain.powf(1.0 / hz)),
        brief(hz)
    );
    let mut suspects = Vec::new();
    for factor in [retain, 1.0 - rate, 1.0 / (1.0 + rate)] {
        let finding = format!(
            "damping is applied per step, not per second: the velocity is multiplied by {} at every step",
            brief_share(factor)
        );
        suspects.push(Suspect::new(Kind::DampingPerStep, finding, &help, keeping(factor)));
    }
    for tuned in [scenario.hz()].into_iter().chain(USUAL_RATES).filter(|&tuned| tuned != hz) {
        let factor = retain.powf(1.0 / tuned);
        let finding = format!(
            "the drag is {} times the scenario's, as when damping is applied per step, not per second: {} a step is right at {} Hz, and the log runs at {} Hz",
            brief(hz / tuned),
            brief_share(factor),
            brief(tuned),
            brief(hz)
        );
        // The tuned factor may have been worked out as b^dt, 1 - k dt or 1 / (1 + k dt).
        let paths = [factor, 1.0 - rate / tuned, 1.0 / (1.0 + rate / tuned)]
            .into_iter()
            .flat_map(keeping)
            .collect();
        suspects.push(Suspect::new(Kind::DampingPerStep, finding, &help, paths));
    }
    suspects
}

/// A number to four digits, or to four of what it differs from 1 by.
fn brief_share(share: f64) -> String {
    roundest(share, 1e-4 * share.min((1.0 - share).abs())).to_string()
}

/// The scenario's drag as one engine would write it, typed into an engine that reads it otherwise.
pub fn damping_convention(witness: &Witness) -> Vec<Suspect> {
    let (scenario, hz) = (witness.case.scenario, witness.hz);
    let Some(rate) = linear_rate(scenario).filter(|&rate| rate > 0.0) else { return Vec::new() };
    let retain = (-rate).exp();
    let numbers = [
        (rate, "the decay rate"),
        (retain, "the share kept each second"),
        (1.0 - retain, "the share lost each second"),
        (rate / 60.0, "the share lost each 1/60 s"),
    ];
    let mut suspects = Vec::new();
    for (number, meant) in numbers {
        // An engine that reads the number as it was meant has only its own bias.
        let engines = Rule::all().filter(|rule| rule.version().is_some());
        let readings = engines.filter_map(|rule| Some((rule, decay_rate(rule, number, hz)?)));
        let mut misreadings: Vec<_> =
            readings.filter(|(_, actual)| (actual / rate - 1.0).abs() > 2.0 * rate / hz).collect();
        while let Some(&(engine, actual)) = misreadings.first() {
            let reads_alike = |(_, other): &mut (Rule, f64)| {
                *other == actual || (*other / actual - 1.0).abs() < 1e-9
            };
            let names: Vec<String> = misreadings
                .extract_if(.., reads_alike)
                .map(|(rule, _)| format!("`{rule}`"))
                .collect();
            let Some(right) = damping_for(engine, rate, hz) else { continue };
            let finding = format!(
                "the damping number is from another engine's convention: {} is meant as {meant}, but in {} it keeps {}% of the velocity each second, not {}%",
                brief(number),
                names.join(", "),
                brief(100.0 * (-actual).exp()),
                brief(100.0 * retain)
            );
            let help = format!(
                "there, at {} Hz, use {}; `truearc convert` gives the number for any engine",
                brief(hz),
                brief_share(right)
            );
            suspects.push(Suspect::new(
                Kind::DampingConvention,
                finding,
                help,
                with_rate(witness, actual),
            ));
        }
    }
    suspects
}

/// Rows that hold another step's state, or steps of another length than the log's clock says.
pub fn timing(witness: &Witness) -> Vec<Suspect> {
    let (scenario, hz) = (witness.case.scenario, witness.hz);
    let first = witness.case.log.rows[0].time;
    let mut suspects = vec![
        Suspect::new(
            Kind::FrameOff,
            "the log is one frame off: each row holds the state of the frame after its time",
            format!("advance the clock before logging, or pass --start {}", first + 1.0 / hz),
            witness.replay(witness.run(scenario), 1),
        ),
        Suspect::new(
            Kind::FrameOff,
            "the log is one frame off: each row holds the state of the frame before its time",
            format!(
                "log after the physics step{}",
                if first * hz > 0.5 {
                    format!(", or pass --start {}", (first - 1.0 / hz).max(0.0))
                } else {
                    String::new()
                }
            ),
            witness.replay(witness.run(scenario), -1),
        ),
    ];
    for real in USUAL_RATES.into_iter().filter(|&real| real != hz) {
        suspects.push(Suspect::new(
            Kind::WrongRate,
            format!("the loop takes steps of 1/{real} s, and its rows were read as {} Hz", brief(hz)),
            format!("if the log counts frames, pass --hz {real}; if it has times, the loop's dt is not the time that passes"),
            witness.replay(Run { hz: real, ..witness.run(scenario) }, 0),
        ));
    }
    suspects
}
