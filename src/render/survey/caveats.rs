//! What a reader of a survey must be told.

use truearc_measure::Survey;

use super::tables;
use crate::{Basis, Rule, Sweep};

/// A sentence or two each.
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
        let reason = error.message().trim_start_matches(&format!("`{rule}` "));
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
    if !survey.scenario().is_lone_body() {
        caveats.push(
            "Each error is the largest of any body. Only the rates listed were tried.".into(),
        );
    }
    if survey.scenario().has_surfaces() {
        caveats.push(format!(
            "Here walls and obstacles are handled by `{}`, as a hand-written loop would; engines' own contact solvers are not modelled.",
            survey.collision()
        ));
    }
    caveats
}
