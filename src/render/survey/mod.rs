//! A [`Survey`] of rules as text or as a page. Both open with the answer.

mod answer;
mod page;
mod tables;

use super::text::wrap;
use crate::{Basis, Rule, Run, Simulation, Survey, Sweep};
pub use page::html;

/// With more rules than this, only the usual one gets a verdict in words.
pub const MOST_VERDICTS: usize = 3;
pub const USUAL_RULE: &str = "semi-implicit";

/// The answer, the tables and the caveats, 100 columns wide.
pub fn text(survey: &Survey) -> String {
    let groups = AlikeRules::all(survey);
    let answer: Vec<String> = answer::lines(survey).iter().map(|line| wrap(line)).collect();
    let tables = tables::all(survey, &groups, false).into_iter();
    let paragraphs = [answer.join("\n")]
        .into_iter()
        .chain(tables.map(|(heading, table)| format!("{}\n{table}", wrap(&heading))))
        .chain(caveats(survey).into_iter().map(|caveat| wrap(&caveat)));
    paragraphs.collect::<Vec<_>>().join("\n\n")
}

/// What a reader of the results must be told, a sentence or two each.
pub fn caveats(survey: &Survey) -> Vec<String> {
    let mut caveats = Vec::new();
    let mut list = |opening: &str, is_meant: &dyn Fn(Rule, &Sweep) -> bool| {
        let meant =
            survey.sweeps.iter().filter(|(simulation, sweep)| is_meant(simulation.rule(), sweep));
        let ids: Vec<&str> = meant.map(|(simulation, _)| simulation.rule().id()).collect();
        if !ids.is_empty() {
            caveats.push(format!("{opening}: {}.", ids.join(", ")));
        }
    };
    list("The engine's speed clamp acted, as it takes a unit for a metre, under", &|_, sweep| {
        sweep.runs.iter().any(|run| run.speed_clamped)
    });
    list("These rest on reading alone, as the engines were not run", &|rule, _| {
        rule.basis() == Basis::Read
    });
    if survey.sweeps.len() <= tables::FEW {
        let engines =
            survey.sweeps.iter().map(|(it, _)| it.rule()).filter(|rule| rule.version().is_some());
        caveats.extend(engines.filter_map(|rule| Some(format!("{rule}: {}", rule.note()?))));
    }

    let mut reasons: Vec<(&str, Vec<&str>)> = Vec::new();
    for (rule, error) in &survey.skipped {
        let reason = error.message().split_once("` ").map_or(error.message(), |(_, reason)| reason);
        match reasons.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, rules)) => rules.push(rule.id()),
            None => reasons.push((reason, vec![rule.id()])),
        }
    }
    caveats.extend(
        reasons
            .iter()
            .map(|(reason, rules)| format!("Left out, as they {reason}: {}.", rules.join(", "))),
    );
    if survey.scenario().has_surfaces() {
        caveats.push(format!(
            "Here walls and obstacles are handled by `{}`, as a hand-written loop would; engines' own contact solvers are not modelled.",
            survey.collision()
        ));
    }
    caveats
}

/// Rules with the same result. The first stands for them all.
struct AlikeRules<'a> {
    members: Vec<&'a (Simulation, Sweep)>,
}

impl<'a> AlikeRules<'a> {
    fn all(survey: &'a Survey) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        for entry in &survey.sweeps {
            match groups.iter_mut().find(|group| are_alike(group.sweep(), &entry.1)) {
                Some(group) => group.members.push(entry),
                None => groups.push(Self { members: vec![entry] }),
            }
        }
        groups
    }

    fn sweep(&self) -> &'a Sweep {
        &self.members[0].1
    }

    fn names(&self) -> String {
        self.members.iter().map(|(it, _)| it.rule().id()).collect::<Vec<_>>().join(", ")
    }

    fn short_name(&self) -> String {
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
    let limits = |sweep: &Sweep| tables::limits(&sweep.stability);
    a.runs.len() == b.runs.len()
        && a.runs.iter().zip(&b.runs).all(is_same_run)
        && a.lowest_hz.is_some() == b.lowest_hz.is_some()
        && limits(a) == limits(b)
}

/// A sweep's run at the survey's main rate, or its only one.
fn main_run<'a>(survey: &Survey, sweep: &'a Sweep) -> Option<&'a Run> {
    sweep.runs.iter().find(|run| run.hz == survey.main_hz()).or(sweep.runs.first())
}
