//! The order in which faults are looked for, and the verdict.
//!
//! A game fails only on evidence of a mechanism. Runs that part with none are a sound loop's: a
//! bounce or a near miss magnifies its truncation error.

use truearc_measure::Verdict;
use truearc_message::digits::brief;

use crate::fault::Fault;
use crate::game::Game;
use crate::gap::{AT_ONCE, FAR, Parting, partings, together_until, widest};
use crate::report::Probed;
use crate::runs::Runs;
use crate::symptoms::{
    by_segments, divergence, instability, lost_input, pace, truncation, tunnelling, vanishing,
};
use crate::{per_frame, remarks, sound};

pub fn rule(runs: &Runs, game: &mut dyn Game, tolerance: Option<f64>) -> Probed {
    let mut report = Probed::new(runs);
    if let Some(doubt) = &runs.doubt {
        return report.ruled(Verdict::Inconclusive, doubt.clone());
    }
    if runs.owns_clock {
        report.not_judged.push("uneven frames, since the game owns its clock".to_owned());
    }
    let partings = partings(runs);
    let faults = faults(runs, game, &partings, &mut report);
    if let Some(first) = faults.first() {
        let mut causes = faults.iter().filter_map(|it| it.placed(runs.script, runs.tuned_hz()));
        report.diagnosis = causes.next().map(|mut it| (it.also.extend(causes), it).1);
        let is_lost =
            first.quantity.tracks.iter().all(|it| it.values.iter().any(|it| !it.is_finite()));
        let how = if is_lost { "is not finite" } else { "depends on the frame rate" };
        let reason = format!("{} {how}, {}", first.quantity.quoted(), first.when(runs.script));
        return report.about(first.quantity).ruled(Verdict::Fail, reason);
    }
    let is_far =
        |it: &&Parting| widest(it.quantity, it.rate, runs.fastest) > FAR * it.quantity.scale;
    if let Some(far) = partings.iter().find(is_far).filter(|_| runs.owns_clock) {
        let fault = Fault { quantity: far.quantity, time: far.time, diagnosis: None };
        let reason = format!(
            "{} goes another way at {} Hz, {}. A timer that counts frames does that, and so does a near miss; move the keys a little, or print the timer",
            far.quantity.quoted(),
            brief(runs.rates[far.rate]),
            fault.when(runs.script)
        );
        return report.about(far.quantity).ruled(Verdict::Inconclusive, reason);
    }
    report.not_judged.extend(remarks::idle_keys(runs, game));
    report.notes.extend((!runs.owns_clock).then(|| remarks::hitch(runs, game)).flatten());
    report.notes.extend(partings.is_empty().then(|| remarks::other_frames(runs)).flatten());
    sound::rule(runs, partings.first(), tolerance, report)
}

fn faults<'a>(
    runs: &'a Runs,
    game: &mut dyn Game,
    partings: &[Parting<'a>],
    report: &mut Probed,
) -> Vec<Fault<'a>> {
    let first = partings.first().map_or(f64::INFINITY, |it| it.time);
    let until = first.max(together_until(runs));
    let by = |time: f64| partings.iter().take_while(move |it| it.time <= time + AT_ONCE);
    // A dt in whole milliseconds leaves round values too, but seldom whole ones.
    let may_be_cut =
        |it: &&Parting| it.quantity.quantum == Some(1.0) || pace::slow_motion(runs, it).is_none();
    // These also answer to instants, so they come first.
    let gross = instability::overshoot(runs)
        .or_else(|| instability::not_finite(runs))
        .or_else(|| lost_input::find(runs, game))
        .or_else(|| by(until).filter(may_be_cut).find_map(|it| truncation::find(runs, it)))
        .or_else(|| by(first).find_map(|it| truncation::dead_zone(runs, it)));
    if let Some(fault) = gross {
        return vec![fault];
    }

    let outcome = (!runs.owns_clock).then(|| per_frame::search(runs, game)).flatten();
    let has_instants = outcome.as_ref().is_some_and(|it| !it.has_floor);
    let per_frame::Outcome { faults, remark, has_floor } = outcome.unwrap_or_default();
    report.notes.extend(remark);
    if faults.iter().any(|it| it.cause().is_some()) {
        return faults;
    }

    let unnamed = faults.into_iter().next();
    let vanishing = || by(until).find_map(|it| vanishing::find(runs, it.quantity, until));
    // A damping that acts once a frame also halves a motion when the rate doubles.
    let may_be_per_frame = !has_instants || unnamed.is_some();
    let without_cause = |fault: Fault<'a>| Fault { diagnosis: None, ..fault };
    let found = by(first)
        .filter(|_| has_floor)
        .find_map(|it| pace::floor(runs, it))
        .or_else(|| pace::late_steps(runs))
        .or_else(|| if may_be_per_frame { by_segments::find(runs, partings) } else { vanishing() })
        .or(unnamed)
        .or_else(|| by(first).find_map(|it| pace::slow_motion(runs, it)))
        .or_else(|| may_be_per_frame.then(vanishing)?.map(without_cause))
        .or_else(|| by(first).find_map(|it| instability::growth(runs, it.quantity, it.time)))
        .or_else(|| tunnelling::find(runs, partings.first()?))
        .or_else(|| by(until).find_map(|it| divergence::lasting(runs, it)))
        .or_else(|| by(until).find_map(|it| truncation::stall(runs, it)))
        .or_else(|| (!has_instants).then(|| divergence::growing(runs))?);
    found.into_iter().collect()
}
