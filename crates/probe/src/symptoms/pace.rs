//! A game whose own time runs slow at some rate.

use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::{brief, roundest};

use crate::fault::Fault;
use crate::gap::Parting;
use crate::quantity::Quantity;
use crate::runs::Runs;
use crate::script::Phase;
use crate::track::{Track, bounds, largest};

/// A game that runs at under this share of its speed feels slow. With a fixed step, less loss shows.
const SLOW: f64 = 0.92;
const SLOW_STEPS: f64 = 0.94;
/// The paces that are tried, in hundredths.
const PACES: std::ops::RangeInclusive<u32> = 10..=160;
/// A pace needs so many of the slowest frames, and must leave only this share of the gap.
const LEAST_FRAMES: f64 = 5.0;
const EXPLAINS: f64 = 0.2;
/// Truncation error also changes a pace, but in proportion to the frame, give or take this share.
const PROPORTIONAL: f64 = 0.4;
/// A longer step, in seconds, is a gun's or an animation's, unless nothing else moves.
const LONGEST_STEP: f64 = 1.0 / 15.0;

/// The length of the fixed step that moves it. It is the same at the two finest rates.
pub fn fixed_step(quantity: &Quantity) -> Option<f64> {
    let [.., coarser, finest] = &quantity.tracks[..] else { return None };
    let (near, step) = (coarser.tick()?, finest.tick()?);
    ((near - step).abs() < 1.5 / coarser.hz && step > 1.5 / finest.hz).then_some(step)
}

/// That, unless it may be a smooth motion that is printed coarsely.
pub fn plain_step(quantity: &Quantity) -> Option<f64> {
    let finest = quantity.tracks.last()?;
    fixed_step(quantity).filter(|_| largest(finest.changes()) > 1.5 * quantity.resolution)
}

/// The share of the fast run's speed at which the slow one goes through a phase. `None` if it makes
/// another move.
fn pace(slow: &Track, fast: &Track, phase: &Phase) -> Option<f64> {
    let frames = slow.index_at(phase.start)..=slow.index_at(phase.end);
    let stride = frames.clone().count().div_ceil(60);
    let miss = |pace: f64, delay: f64| {
        let gap = |at: usize| {
            slow.values[at] - fast.at(phase.start + (slow.times[at] - phase.start) * pace + delay)
        };
        // A faster run comes to the next phase's keys sooner.
        let within =
            |at: &usize| (slow.times[*at] - phase.start) * pace <= phase.end - phase.start + 1e-9;
        let gaps: Vec<f64> = frames.clone().step_by(stride).filter(within).map(gap).collect();
        gaps.iter().map(|it| it.abs()).sum::<f64>() / gaps.len() as f64
    };
    let best = |pace: f64| {
        [-0.5, 0.0, 0.5]
            .map(|it| miss(pace, it / slow.hz))
            .into_iter()
            .fold(f64::INFINITY, f64::min)
    };
    let tried = PACES.map(|it| f64::from(it) / 100.0).map(|pace| (pace, best(pace)));
    let (pace, least) = tried.min_by(|a, b| a.1.total_cmp(&b.1))?;
    // The best of a motion that no pace fits is at the edge of those tried.
    let is_found = pace > f64::from(*PACES.start()) / 100.0;
    let [low, high] = bounds(fast.during(phase.start..phase.end));
    let agrees = best(1.0) < (1.0 - SLOW) * (high - low);
    if is_found && least < EXPLAINS * best(1.0) { Some(pace) } else { agrees.then_some(1.0) }
}

/// Steps that come more seldom at some rate than at the finest.
pub fn late_steps<'a>(runs: &'a Runs) -> Option<Fault<'a>> {
    let all_step = runs.quantities.iter().all(|it| it.is_timer() || fixed_step(it).is_some());
    runs.quantities.iter().find_map(|quantity| {
        let step = fixed_step(quantity).filter(|&it| it <= LONGEST_STEP || all_step)?;
        // With its remainder dropped, every step takes the next whole number of frames.
        let paced = |rate: usize| {
            let (tick, hz) = (quantity.tracks[rate].tick()?, runs.rates[rate]);
            let is_whole =
                (tick * hz - (tick * hz).round()).abs() < 1e-6 && tick - step <= 1.0 / hz + 1e-9;
            (is_whole && hz * step > 1.0).then_some((rate, step / tick))
        };
        let (rate, pace) =
            (0..=runs.fastest).filter_map(paced).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let track = &quantity.tracks[rate];
        let start = track.times[track.changes().iter().position(|&it| it != 0.0)? + 1];
        (pace < SLOW_STEPS)
            .then(|| fault(runs, quantity, start, Slowness { rate, pace, step: Some(step) }))
    })
}

/// The first phase in which it moves for long enough to show a pace.
fn first_move<'a>(runs: &'a Runs, quantity: &Quantity) -> Option<&'a Phase> {
    runs.script.phases.iter().find(|it| {
        let [low, high] = bounds(quantity.tracks[runs.fastest].during(it.start..it.end));
        high - low > 10.0 * quantity.resolution
            && (it.end - it.start) * runs.rates[0] >= LEAST_FRAMES
    })
}

/// For a game that is known to lengthen short frames: how much too fast that makes it.
pub fn floor<'a>(runs: &Runs, &Parting { quantity, time, .. }: &Parting<'a>) -> Option<Fault<'a>> {
    let (tuned, fast) = (&quantity.tracks[runs.tuned.min(1)], &quantity.tracks[runs.fastest]);
    let pace = pace(tuned, fast, first_move(runs, quantity)?).filter(|&it| it < SLOW)?;
    let least = (pace * fast.hz).recip();
    let finding = format!(
        "dt is kept above about {} s: at {} Hz {} moves at {:.0}% of its speed",
        roundest(least, least / 30.0),
        brief(fast.hz),
        quantity.quoted(),
        100.0 / pace
    );
    let help = "lower that floor below the shortest frame that matters";
    Some(Fault::named(
        quantity,
        time,
        Diagnosis::new(Cause::WrongRate, finding, help, "dt = max(dt, 1e-6)"),
    ))
}

/// A first move that is the same at every rate but for its speed.
pub fn slow_motion<'a>(runs: &Runs, parting: &Parting<'a>) -> Option<Fault<'a>> {
    let (quantity, fast) = (parting.quantity, &parting.quantity.tracks[runs.fastest]);
    let phase = first_move(runs, quantity)?;
    let paces: Vec<f64> = quantity.tracks[..runs.fastest]
        .iter()
        .map(|it| pace(it, fast, phase))
        .collect::<Option<_>>()?;
    let (rate, &least) = paces.iter().enumerate().min_by(|a, b| a.1.total_cmp(b.1))?;
    let longer = |at: usize| runs.rates[at].recip() - fast.hz.recip();
    let is_proportional = (1..paces.len()).all(|at| {
        let expected = (1.0 - paces[0]) * longer(at) / longer(0);
        (1.0 - paces[at] - expected).abs() <= PROPORTIONAL * expected.abs() + 0.04
    });
    // What lacks dt is slower at every slower rate.
    let half = runs.nearest(fast.hz / 2.0).min(paces.len() - 1);
    let is_wrong = plain_step(quantity).is_some() || !is_proportional && paces[half] > SLOW;
    (least < SLOW && is_wrong).then(|| {
        fault(
            runs,
            quantity,
            phase.start + runs.rates[0].recip(),
            Slowness { rate, pace: least, step: plain_step(quantity) },
        )
    })
}

/// The place of a rate, the share of its speed that the game has there, and its fixed step.
struct Slowness {
    rate: usize,
    pace: f64,
    step: Option<f64>,
}

fn fault<'a>(
    runs: &Runs,
    quantity: &'a Quantity,
    time: f64,
    Slowness { rate, pace, step }: Slowness,
) -> Fault<'a> {
    let hz = runs.rates[rate];
    let slow = format!(
        "at {} Hz {} moves at {:.0}% of its speed",
        brief(hz),
        quantity.quoted(),
        100.0 * pace
    );
    let (how, help, fix) = match step {
        Some(step) => (
            format!("a fixed step of about {} s loses time", roundest(step, step / 30.0)),
            "add dt to an accumulator, step while it holds a whole step, and keep what is left",
            "accumulator -= step  # after each step, in place of setting it to zero; and `while`, not `if`".to_owned(),
        ),
        None if rate == 0 => (
            format!("dt is capped at about {} s", roundest(pace / hz, pace / hz / 30.0)),
            "raise the cap above the longest frame that matters, or take several steps in such a frame",
            format!("dt = min(dt, {})", brief(1.5 / hz)),
        ),
        None => (
            "dt loses a part of each frame".to_owned(),
            "it may be cut to whole milliseconds; take it from a finer clock, or carry what is cut",
            "dt = now - last; last = now  # in seconds, with their fractions".to_owned(),
        ),
    };
    Fault::named(
        quantity,
        time,
        Diagnosis::new(Cause::WrongRate, format!("{how}: {slow}"), help, fix),
    )
}
