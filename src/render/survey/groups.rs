//! The rules of a survey that have the same result.

use truearc_measure::Survey;
use truearc_message::text::{optional, significant};

use crate::{Run, Simulation, Stability, Sweep};

/// Rules with the same result. The first stands for them all.
pub(super) struct AlikeRules<'a> {
    pub(super) members: Vec<&'a (Simulation, Sweep)>,
}

impl<'a> AlikeRules<'a> {
    pub(super) fn all(survey: &'a Survey) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        for entry in &survey.sweeps {
            match groups.iter_mut().find(|group| are_alike(group.sweep(), &entry.1)) {
                Some(group) => group.members.push(entry),
                None => groups.push(Self { members: vec![entry] }),
            }
        }
        groups
    }

    pub(super) fn sweep(&self) -> &'a Sweep {
        &self.members[0].1
    }

    pub(super) fn names(&self) -> String {
        self.members.iter().map(|(it, _)| it.rule().id()).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn short_name(&self) -> String {
        match (self.members[0].0.rule(), self.members.len() - 1) {
            (rule, 0) => rule.to_string(),
            (rule, others) => format!("{rule} +{others}"),
        }
    }
}

/// Whether two sweeps differ by no more than 1%, or than rounding.
fn are_alike(a: &Sweep, b: &Sweep) -> bool {
    let rounding = 1e-9 * a.tolerance;
    let is_near =
        |a: f64, b: f64| a == b || (a - b).abs() <= 0.01 * a.min(b) || a.max(b) < rounding;
    let faults = |run: &Run| {
        let names = run.audit.iter().flat_map(|audit| audit.faults()).map(|(name, _)| name);
        (names.collect::<Vec<_>>(), run.missed_bounces, run.wrong_way_bounces, run.speed_clamped)
    };
    let is_same_run = |(a, b): (&Run, &Run)| {
        let mut feels = a.feel.parts().into_iter().zip(b.feel.parts());
        a.hz == b.hz
            && a.verdict == b.verdict
            && is_near(a.max_position_error, b.max_position_error)
            && feels.all(|((_, a), (_, b))| {
                a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() <= 1e-3 * a.abs())
            })
            && faults(a) == faults(b)
    };
    a.runs.len() == b.runs.len()
        && a.runs.iter().zip(&b.runs).all(is_same_run)
        && a.lowest_hz.is_some() == b.lowest_hz.is_some()
        && limits(&a.stability) == limits(&b.stability)
}

/// A sweep's run at the survey's main rate, or its only one.
pub(super) fn main_run<'a>(survey: &Survey, sweep: &'a Sweep) -> Option<&'a Run> {
    sweep.runs.iter().find(|run| run.hz == survey.main_hz()).or(sweep.runs.first())
}

/// The rates below which a step reverses the velocity and blows up. An engine that clamps its factor
/// stops the body where another would reverse it.
pub(super) fn limits(stability: &Stability) -> [String; 2] {
    let reverses = match stability.stops_below_hz {
        Some(hz) => format!("stops {}", significant(hz, 3)),
        None => optional(stability.reverses_below_hz, 3),
    };
    match stability.blows_up_below_hz {
        Some(f64::INFINITY) => [reverses, "always".to_owned()],
        hz => [reverses, optional(hz, 3)],
    }
}
