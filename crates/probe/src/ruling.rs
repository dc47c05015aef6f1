//! The order in which faults are looked for, and the verdict.
//!
//! A game fails only on evidence of a mechanism. Runs that part with none are a sound loop's: a
//! bounce or a near miss magnifies its truncation error.

use std::cmp::Ordering;

use truearc_measure::Verdict;
use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::brief;

use crate::fault::{Fault, fixed_step};
use crate::game::Game;
use crate::gap::{AGREEMENT, FAR, Parting, parting, partings, widest};
use crate::quantity::Quantity;
use crate::report::{Followed, Probed};
use crate::runs::Runs;
use crate::symptoms::{
    by_segments, instability, lost_input, pace, truncation, tunnelling, vanishing,
};
use crate::track::changes;
use crate::{feel, per_frame, remarks};

/// Partings within this long of the first, in seconds, may be its cause. Later ones may be its effect.
const AT_ONCE: f64 = 0.25;
/// `diff` is asked about so many quantities.
const MOST_DIFFS: usize = 6;
/// Truncation error halves with each doubling, so it soon falls under this share of itself.
const UNSHRUNK: f64 = 0.7;
/// What is applied once a frame doubles with the rate, give or take this ratio.
const DOUBLES: f64 = 1.35;

pub fn rule(runs: &Runs, game: &mut dyn Game, tolerance: Option<f64>) -> Probed {
    let mut report = Probed::new(runs);
    if let Some(doubt) = &runs.doubt {
        return report.ruled(Verdict::Inconclusive, doubt.clone());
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
    sound(runs, partings.first(), tolerance, report)
}

fn faults<'a>(
    runs: &'a Runs,
    game: &mut dyn Game,
    partings: &[Parting<'a>],
    report: &mut Probed,
) -> Vec<Fault<'a>> {
    let first = partings.first().map_or(f64::INFINITY, |it| it.time);
    let early = || partings.iter().take_while(|it| it.time <= first + AT_ONCE);
    // These also answer to instants, so they come first.
    let gross = instability::overshoot(runs)
        .or_else(|| not_finite(runs))
        .or_else(|| lost_input::find(runs, game))
        // A dt in whole milliseconds leaves round values too, but seldom whole ones.
        .or_else(|| {
            early()
                .filter(|it| {
                    it.quantity.quantum == Some(1.0) || pace::slow_motion(runs, it).is_none()
                })
                .find_map(|it| truncation::find(runs, it))
        })
        .or_else(|| early().find_map(|it| truncation::dead_zone(runs, it)));
    if let Some(fault) = gross {
        return vec![fault];
    }
    let outcome = (!runs.owns_clock).then(|| per_frame::search(runs, game)).flatten();
    let has_floor = outcome.as_ref().is_some_and(|it| it.has_floor);
    if let Some(fault) = early().filter(|_| has_floor).find_map(|it| pace::floor(runs, it)) {
        return vec![fault];
    }
    let has_instants = outcome.is_some() && !has_floor;
    let per_frame::Outcome { faults, remark, .. } = outcome.unwrap_or_default();
    report.notes.extend(remark);
    if runs.owns_clock {
        report.not_judged.push("uneven frames, since the game owns its clock".to_owned());
    }
    if faults.iter().any(|it| it.cause().is_some()) {
        return faults;
    }
    let unnamed = faults.into_iter().next();
    let lasting = || {
        early().find(|it| never_agrees(runs, it)).map(|it| Fault {
            quantity: it.quantity,
            time: it.time,
            diagnosis: None,
        })
    };
    let vanishing = || early().find_map(|it| vanishing::find(runs, it.quantity, first));
    // A damping that acts once a frame also halves a motion when the rate doubles.
    let may_be_per_frame = !has_instants || unnamed.is_some();
    let found = pace::late_steps(runs)
        .or_else(|| if may_be_per_frame { by_segments(runs, partings) } else { vanishing() })
        .or_else(|| early().find_map(|it| pace::slow_motion(runs, it)))
        .or(unnamed)
        .or_else(|| {
            vanishing().filter(|_| may_be_per_frame).map(|it| Fault { diagnosis: None, ..it })
        })
        .or_else(|| early().find_map(|it| instability::growth(runs, it.quantity, it.time)))
        .or_else(|| partings.first().and_then(|it| tunnelling::find(runs, it)))
        .or_else(|| {
            lasting().map(|it| Fault {
                diagnosis: by_segments::diagnosis(runs, it.quantity, runs.tuned),
                ..it
            })
        })
        .or_else(|| early().find_map(|it| truncation::stall(runs, it)))
        .or_else(|| (!has_instants).then(|| diverging(runs)).flatten());
    found.into_iter().collect()
}

fn not_finite<'a>(runs: &'a Runs) -> Option<Fault<'a>> {
    runs.quantities.iter().find_map(|quantity| {
        let tracks = quantity.tracks[..=runs.fastest].iter();
        let times = tracks.filter_map(|it| {
            Some(
                it.times[it.values.iter().position(|it| {
                    it.is_nan() || it.is_infinite() && quantity.tracks[0].values[0].is_finite()
                })?],
            )
        });
        Some(Fault { quantity, time: times.reduce(f64::min)?, diagnosis: None })
    })
}

/// The first bug that `diff` names in a quantity whose runs disagree.
fn by_segments<'a>(runs: &'a Runs, partings: &[Parting<'a>]) -> Option<Fault<'a>> {
    let onset = |quantity: &'a Quantity| {
        let (slow, fast) = (&quantity.tracks[0], &quantity.tracks[runs.fastest]);
        let gaps = crate::gap::gaps(quantity, slow, fast);
        let frame =
            gaps.iter().position(|&it| it > AGREEMENT * quantity.scale + quantity.resolution)?;
        let parted =
            partings.iter().find(|it| it.quantity.column == quantity.column).map(|it| it.time);
        Some((quantity, slow.times[frame], parted))
    };
    let mut suspects: Vec<_> = runs.quantities.iter().filter_map(onset).collect();
    // `diff` takes each as a position, which a velocity is not.
    suspects.retain(|it| (!it.0.is_velocity() || it.2.is_some()) && !it.0.may_be_count());
    suspects.sort_by(|a, b| {
        a.0.is_velocity()
            .cmp(&b.0.is_velocity())
            .then(a.2.unwrap_or(f64::INFINITY).total_cmp(&b.2.unwrap_or(f64::INFINITY)))
    });
    suspects.into_iter().take(MOST_DIFFS).find_map(|(quantity, time, parted)| {
        let diagnosis = by_segments::diagnosis(runs, quantity, runs.tuned)?;
        Some(Fault::named(quantity, parted.unwrap_or(time), diagnosis))
    })
}

/// Whether each doubling of the rate moves it as far again, so that the loop tends to no motion at all.
fn never_agrees(runs: &Runs, &Parting { quantity, time, .. }: &Parting) -> bool {
    let half = runs.nearest(runs.rates[runs.fastest] / 2.0).min(runs.fastest - 1);
    let tracks = || [&quantity.tracks[half]].into_iter().chain(&quantity.tracks[runs.fastest..]);
    let grows_at = |time: f64| {
        let gaps = changes(&tracks().map(|it| it.at(time)).collect::<Vec<_>>());
        gaps.iter().all(|it| it / gaps[0] > UNSHRUNK)
    };
    let parted = parting(quantity, &quantity.tracks[half], &quantity.tracks[runs.fastest]);
    parted.is_some_and(|it| it <= time + AT_ONCE && grows_at(it) && grows_at(it + AT_ONCE / 2.0))
}

/// A gap that doubles with the rate, where truncation error halves.
fn diverging<'a>(runs: &'a Runs) -> Option<Fault<'a>> {
    (runs.rates.len() == runs.fastest + 3).then_some(())?;
    runs.quantities.iter().find_map(|quantity| {
        let [near, far] =
            [0, 1].map(|it| widest(quantity, runs.fastest + it, runs.fastest + it + 1));
        let doubles = (2.0 / DOUBLES..2.0 * DOUBLES).contains(&(far / near));
        (doubles && near > AGREEMENT * quantity.scale + 2.0 * quantity.resolution).then_some(())?;
        let [fine, finest] = [1, 2].map(|it| &quantity.tracks[runs.fastest + it]);
        let time = parting(quantity, fine, finest)?;
        Some(Fault {
            quantity,
            time,
            diagnosis: by_segments::diagnosis(runs, quantity, runs.tuned),
        })
    })
}

/// The verdict on a loop with no bug.
fn sound(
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
        ("if that matters, run the same code at a fixed step", fixed_step(runs.tuned_hz()))
    }
}
