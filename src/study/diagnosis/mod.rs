//! The likely cause of a failed check.
//!
//! Each suspect is a loop with one bug. It is run under every rule, since the game's own bias is on
//! top of any bug, and is named only if it reproduces the log. When none does, nothing is said.

mod bias;
mod constants;
mod coordinates;
mod replay;
mod stepping;
mod suspects;

use crate::{Axis, Event, EventKind, Law, Rule, Scenario};
use nalgebra::Vector3;
use serde::Serialize;

use crate::log::{Log, Motion, Row};
use crate::study::identify::brief;
use crate::vector::padded;
use replay::Witness;
use stepping::Stepping;
use suspects::Suspect;

/// A suspect that does not reproduce the log to its precision must leave at most this share of
/// the error unexplained.
const UNEXPLAINED: f64 = 0.03;

/// A check that failed.
pub struct Case<'a> {
    pub scenario: &'a Scenario,
    pub log: &'a Log,
    /// The exact motion at a time.
    pub reference: &'a dyn Fn(f64) -> Option<Motion>,
    /// From `first_contact`.
    pub first_contact: f64,
    pub tolerance: f64,
    pub velocity_tolerance: Option<f64>,
    /// The loop's rate, if the user gave it.
    pub hz: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Rounding,
    RuleBias,
    DampingPerStep,
    DampingConvention,
    GravityTwice,
    MissingForce,
    WrongLaw,
    FrameOff,
    WrongRate,
    FlippedAxis,
    SwappedAxes,
    UnitFactor,
    Offset,
    SpeedClamp,
    OtherConstants,
}

pub struct Cause {
    pub kind: Kind,
    pub finding: String,
    pub help: String,
    /// The rules under which the cause reproduces the log.
    pub rules: Vec<Rule>,
    /// How closely it does.
    pub residual: Option<f64>,
    pub passing_hz: Option<f64>,
}

impl Cause {
    fn new(kind: Kind, finding: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            kind,
            finding: finding.into(),
            help: help.into(),
            rules: Vec::new(),
            residual: None,
            passing_hz: None,
        }
    }
}

/// The decay rate, if the drag is linear and the same on every axis, or absent.
fn linear_rate(scenario: &Scenario) -> Option<f64> {
    let rate = scenario.rate(Axis::X);
    let is_even = [Axis::X, Axis::Y, Axis::Z][..scenario.dimensions()]
        .iter()
        .all(|&axis| scenario.rate(axis) == rate);
    (matches!(scenario.law(), Law::Linear | Law::None) && is_even).then_some(rate)
}

/// When the body first meets a wall, in the log or in the exact motion. Engines' contact rules are
/// not modelled, so later rows are no evidence.
pub fn first_contact(scenario: &Scenario, log: &Log) -> Option<f64> {
    let is_contact = |event: &&Event| matches!(event.kind(), EventKind::Impact | EventKind::Rest);
    let exact = scenario
        .events()
        .ok()?
        .iter()
        .find(is_contact)
        .map_or(f64::INFINITY, |event| event.state().time());
    // An engine may act on a contact a step or two before it happens.
    let is_about_to_hit = |pair: &&[Row]| {
        scenario.walls().iter().any(|wall| {
            let normal = padded(wall.normal()).normalize();
            let gap = |row: &Row| {
                normal.dot(&(Vector3::from(row.position) - padded(wall.point())))
                    - scenario.radius()
            };
            let (before, now) = (gap(&pair[0]), gap(&pair[1]));
            before > now && before > 0.0 && now < 2.0 * (before - now)
        })
    };
    Some(log.rows.windows(2).find(is_about_to_hit).map_or(exact, |pair| exact.min(pair[1].time)))
}

/// A suspect, and how near it came under its best rules.
struct Verdict<'a> {
    witness: &'a Witness<'a>,
    suspect: Suspect,
    steppings: Vec<Stepping>,
    miss: f64,
    /// Whether those rules give the logged velocities too.
    velocity_agrees: bool,
}

impl<'a> Verdict<'a> {
    fn of(witness: &'a Witness, mut suspect: Suspect) -> Option<Self> {
        let paths = std::mem::take(&mut suspect.paths);
        let misses: Vec<f64> = paths.iter().map(|(_, path)| witness.miss(path)).collect();
        let miss = misses.iter().copied().min_by(f64::total_cmp)?;
        let as_good = paths
            .iter()
            .zip(misses)
            .filter(|(_, other)| *other <= 1.05 * miss + witness.noise / 10.0);
        let (agreeing, others): (Vec<_>, Vec<_>) =
            as_good.partition(|((_, path), _)| witness.velocity_agrees(path));
        let velocity_agrees = !agreeing.is_empty();
        let best = if velocity_agrees { agreeing } else { others };
        let steppings = best.iter().map(|((stepping, _), _)| *stepping).collect();
        Some(Self { witness, suspect, steppings, miss, velocity_agrees })
    }

    fn into_cause(self) -> Cause {
        let cause = match self.suspect.kind {
            Kind::RuleBias => bias::cause(self.witness, &self.steppings),
            kind => Cause::new(kind, self.suspect.finding, self.suspect.help),
        };
        let rules =
            Rule::all().filter(|&rule| self.steppings.contains(&Stepping::Rule(rule))).collect();
        Cause { rules, residual: Some(self.miss), ..cause }
    }
}

/// The suspects, the most innocent first: of two that reproduce the log, the earlier is named.
fn verdicts<'a>(witness: &'a Witness) -> Vec<Verdict<'a>> {
    let correct = witness.replay(witness.run(witness.case.scenario), 0);
    let in_other_coordinates = coordinates::suspects(witness, &correct);
    let lineup = [Suspect::new(Kind::RuleBias, "", "", correct)]
        .into_iter()
        .chain(suspects::gravity(witness))
        .chain(suspects::law(witness))
        .chain(suspects::damping_per_step(witness))
        .chain(suspects::damping_convention(witness))
        .chain(suspects::timing(witness))
        .chain(in_other_coordinates);
    lineup.filter_map(|suspect| Verdict::of(witness, suspect)).collect()
}

pub fn diagnose(case: &Case) -> Option<Cause> {
    let witnesses = Witness::all(case);
    let first = witnesses.first()?;
    // A bug that is plain before the failure is still a bug, but a bias that was within tolerance
    // there is not what made the check fail.
    let is_innocent = |cause: &Cause| matches!(cause.kind, Kind::Rounding | Kind::RuleBias);
    explain(first, &witnesses)
        .filter(|cause| first.shows_failure() || !is_innocent(cause))
        // Any drag that is strong enough reproduces a body that never moves.
        .filter(|cause| first.travel() > 0.0 || cause.kind == Kind::MissingForce)
}

fn explain(first: &Witness, witnesses: &[Witness]) -> Option<Cause> {
    if first.error <= first.noise {
        let float = if first.case.log.position.precision.single { "f32" } else { "f64" };
        let finding =
            format!("rounding: the error is no more than a correct loop in {float} can gather");
        return Some(Cause::new(Kind::Rounding, finding, "widen the tolerance"));
    }
    let mut verdicts: Vec<Verdict> = witnesses.iter().flat_map(verdicts).collect();
    verdicts.sort_by_key(|verdict| verdict.suspect.kind != Kind::RuleBias);
    let least = verdicts.iter().map(|verdict| verdict.miss).fold(f64::INFINITY, f64::min);
    // Near the noise, too many suspects reproduce the log for any to be blamed but the innocent one.
    let reproduces = |verdict: &Verdict, noise: f64| {
        verdict.miss <= noise
            && verdict.witness.error
                > if verdict.suspect.kind == Kind::RuleBias { noise } else { 4.0 * noise }
    };
    let comes_near = |verdict: &Verdict| {
        let leeway = if verdict.suspect.kind == Kind::RuleBias { 4.0 } else { 1.0 };
        // When the error dwarfs the log's own motion, any path that is small enough comes near.
        verdict.miss <= leeway * UNEXPLAINED * verdict.witness.error.min(verdict.witness.travel())
            && verdict.miss <= leeway * 1.5 * least
    };
    let within = |noise: fn(&Witness) -> f64| -> Vec<usize> {
        let is_within =
            |&index: &usize| reproduces(&verdicts[index], noise(verdicts[index].witness));
        (0..verdicts.len()).filter(is_within).collect()
    };
    let exactly = Some(within(|witness| witness.noise)).filter(|found| !found.is_empty());
    let found = exactly.unwrap_or_else(|| within(|witness| witness.noise_in_f32));
    // From rest, moving before gravity acts gives the positions of a log that is a frame late.
    if let Some(&index) = found.iter().min_by_key(|&&index| !verdicts[index].velocity_agrees) {
        let may_be_late = first.case.log.velocity.is_empty()
            && found.iter().any(|&other| verdicts[other].suspect.kind == Kind::FrameOff);
        let mut cause = verdicts.swap_remove(index).into_cause();
        if may_be_late && cause.kind == Kind::RuleBias {
            cause.help += "; a log one frame off has the same positions, and logging the velocity would tell them apart";
        }
        return Some(cause);
    }
    constants::cause(first)
        .or_else(|| verdicts.into_iter().find(comes_near).map(Verdict::into_cause))
}
