//! The verdict on a loop with no bug: a pass, or its truncation error.

use std::cmp::Ordering;

use truearc_measure::Verdict;
use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::brief;

use crate::fault::{Fault, fixed_step_fix};
use crate::feel;
use crate::gap::Parting;
use crate::quantity::Quantity;
use crate::report::{Followed, Probed};
use crate::runs::Runs;
use crate::symptoms::pace;

pub fn rule(
    runs: &Runs,
    parting: Option<&Parting>,
    tolerance: Option<f64>,
    mut report: Probed,
) -> Probed {
    let [slowest, fastest] = [0, runs.fastest].map(|it| brief(runs.rates[it]));
    let distance =
        |it: &Followed| if tolerance.is_some() { it.vector_distance } else { it.distance };
    let excess = |it: &Followed| distance(it) / tolerance.unwrap_or(it.tolerance);
    // A tolerance is a distance, so it is for positions if there are any. They also matter most.
    let has_position = report.quantities.iter().any(|it| it.is_position);
    let judged = report
        .quantities
        .iter()
        .filter(|it| it.is_position || !has_position || tolerance.is_none());
    let rank = |it: &Followed| (it.is_position && excess(it) > 1.0, excess(it), it.distance);
    let worst = judged.max_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal));
    let apart = worst.filter(|it| excess(it) > 1.0).and_then(|it| {
        let quantity = runs.quantities.iter().find(|own| own.column == it.column)?;
        Some((
            quantity,
            it.time,
            format!("{} is up to {} apart", quantity.quoted(), brief(distance(it))),
        ))
    });
    let felt = feel::felt(runs, parting.map_or(f64::INFINITY, |it| it.time));
    let fails = felt.is_some() || tolerance.is_some() && apart.is_some();
    let Some((quantity, time, size)) = felt.or(apart) else {
        return report
            .ruled(Verdict::Pass, format!("the game does the same at {slowest} to {fastest} Hz"));
    };
    let magnified = parting.map_or_else(String::new, |it| {
        format!(
            "; it is magnified in {} from t = {} s, as a bounce or a near miss does",
            it.quantity.quoted(),
            brief(it.time)
        )
    });
    let finding = format!("the truncation error of a sound loop{magnified}");
    let (help, fix) = cure(runs, quantity);
    let diagnosis = Diagnosis::new(Cause::RuleBias, finding, help, fix);
    report.diagnosis = Fault::named(quantity, time, diagnosis).placed(runs.script, runs.tuned_hz());
    let allowed = tolerance
        .filter(|_| fails)
        .map_or_else(String::new, |it| format!(", and the tolerance is {it}"));
    let reason = format!("the loop has no bug, but by its truncation error {size}{allowed}");
    report.about(quantity).ruled(if fails { Verdict::Fail } else { Verdict::Bias }, reason)
}

/// What would take a sound loop's truncation error away.
fn cure(runs: &Runs, quantity: &Quantity) -> (&'static str, String) {
    if runs.quantities.iter().any(|it| pace::plain_step(it).is_some()) {
        let help = "the game has a fixed step, and a key may reach it one step apart; to hide the steps, draw between the last two";
        (help, "sprite.position = lerp(old, p, accumulator / step)".to_owned())
    } else if !feel::jumps(runs, quantity).is_empty() {
        let help = "if that matters, move by the mean of the old and the new velocity; or use a fixed step";
        (help, "old = v; v += acceleration * dt; p += (old + v) / 2 * dt".to_owned())
    } else {
        ("if that matters, run the same code at a fixed step", fixed_step_fix(runs.tuned_hz()))
    }
}
