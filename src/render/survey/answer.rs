//! The few lines that a programmer can act on.

use super::groups::main_run;
use truearc_measure::{Remedy, Run, Survey, Sweep};
use truearc_message::text::significant;

/// With more rules than this, only the usual one gets a verdict in words.
pub const MOST_VERDICTS: usize = 3;
pub const USUAL_RULE: &str = "semi-implicit";

/// Something that a player feels is named if it is off by this share.
const NOTICEABLE: f64 = 0.005;

pub fn answer(survey: &Survey) -> Vec<String> {
    let usual = survey.sweeps.iter().position(|(it, _)| it.rule().id() == USUAL_RULE);
    let leading = match survey.sweeps.len() {
        count @ ..=MOST_VERDICTS => 0..count,
        _ => usual.map_or(0..1, |usual| usual..usual + 1),
    };
    let (mut lines, mut any_fails) = (Vec::new(), false);
    for place in leading {
        let (simulation, sweep) = &survey.sweeps[place];
        let Some(run) = main_run(survey, sweep) else { continue };
        let aside = if Some(place) == usual { ", which most loops are," } else { "" };
        let mut sentences = vec![format!("`{}`{aside} {}", simulation.rule(), verdict(sweep, run))];
        sentences.extend(felt(survey, sweep, run));
        sentences.extend(troubles(survey, sweep, run));
        lines.push(sentences.join(" "));
        any_fails |= !run.verdict.passed();
    }
    if any_fails {
        lines.push(remedy(survey));
    }
    lines
}

fn verdict(sweep: &Sweep, run: &Run) -> String {
    let (hz, tolerance) = (significant(run.hz, 6), significant(sweep.tolerance, 3));
    let error = match (&run.reason, run.max_position_error) {
        (Some(reason), _) => reason.clone(),
        (None, error) if !error.is_finite() => "it blows up".to_owned(),
        (None, error) => format!(
            "it strays up to {} from the exact path, and {tolerance} is allowed",
            significant(error, 3)
        ),
    };
    let outcome = if run.verdict.passed() { "passes" } else { "fails" };
    let rates = match sweep.lowest_hz.zip(sweep.highest_hz) {
        Some((lowest, highest)) if lowest == highest => format!("It passes at {lowest} Hz."),
        Some((lowest, highest)) => format!(
            "It passes at every whole rate from {lowest} Hz to {highest} Hz, where it has room to spare."
        ),
        None => "No rate was found from which it keeps passing.".to_owned(),
    };
    format!("{outcome} at {hz} Hz: {error}. {rates}")
}

/// The two things that a player feels which are furthest off.
fn felt(survey: &Survey, sweep: &Sweep, run: &Run) -> Vec<String> {
    let parts = super::tables::felt_parts(survey).into_iter().filter_map(|part| {
        let ((name, own), exact) = (run.feel.parts()[part], survey.exact_feel().parts()[part].1?);
        Some((part, name, own?, exact, sweep.spread.parts()[part].1.unwrap_or(0.0)))
    });
    let share =
        |&(_, _, own, exact, _): &(usize, &str, f64, f64, f64)| ((own - exact) / exact).abs();
    let mut parts: Vec<_> = parts.filter(|part| share(part) > NOTICEABLE).collect();
    // A wrong jump is what players notice first.
    let is_jump = |part: usize| part == 0 && survey.exact_feel().air_time.is_some();
    parts.sort_by(|a, b| is_jump(b.0).cmp(&is_jump(a.0)).then(share(b).total_cmp(&share(a))));
    let sentence = |&(_, name, own, exact, spread): &(usize, &str, f64, f64, f64)| {
        let varies = match spread > NOTICEABLE * exact.abs() {
            true => format!(", and varies by {} with the frame rate", significant(spread, 2)),
            false => String::new(),
        };
        format!("Its {name} is {}, not {}{varies}.", significant(own, 4), significant(exact, 4))
    };
    parts.iter().take(2).map(sentence).collect()
}

fn troubles(survey: &Survey, sweep: &Sweep, run: &Run) -> Vec<String> {
    let mut found = Vec::new();
    let slowest = survey.rates().iter().copied().fold(f64::INFINITY, f64::min);
    match sweep.stability.blows_up_below_hz {
        Some(f64::INFINITY) => {
            found.push("It feeds energy to the spring at every rate.".to_owned())
        }
        Some(hz) if survey.scenario().spring().is_some() || hz > slowest / 4.0 => {
            found.push(format!("It blows up below {} Hz.", significant(hz, 3)))
        }
        _ => {}
    }
    let (missed, wrong) = (run.missed_bounces.unwrap_or(0), run.wrong_way_bounces.unwrap_or(0));
    if missed + wrong > 0 {
        found.push(format!("Bounces missed: {missed}; sent the wrong way: {wrong}."));
    }
    if run.speed_clamped {
        found.push("The engine's speed clamp acts.".to_owned());
    }
    found
}

fn remedy(survey: &Survey) -> String {
    let hz = significant(survey.main_hz(), 6);
    let Some(Remedy { rule, collision, max_position_error, .. }) = survey.remedy else {
        return format!(
            "No textbook step passes at {hz} Hz: take several steps a frame, or allow more."
        );
    };
    let step = match rule.id() {
        "semi-implicit" => "change the velocity and then move by the new one",
        "trapezoid" => "move by the mean of the old and the new velocity",
        "exact" => "use the exact step, which the manual's page on rules has ready to paste",
        "velocity-verlet" => "use velocity Verlet",
        _ => "use the classical Runge-Kutta step",
    };
    let contact = "bounce at the time of impact (`time-of-impact`)";
    let change = match collision == survey.collision() {
        true => format!("{step} (`{rule}`)"),
        false if rule.id() == "semi-implicit" => format!("{contact} in a `{rule}` loop"),
        false => format!("{step} (`{rule}`), and {contact}"),
    };
    format!("To pass at {hz} Hz, {change}. That strays {}.", significant(max_position_error, 3))
}
