//! A step so long that the loop overshoots, or blows up.

use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::brief;

use crate::fault::{Fault, fixed_step_fix};
use crate::gap::outside;
use crate::quantity::Quantity;
use crate::runs::Runs;
use crate::track::{Track, largest};

/// So many frames in a row, each against the last, are no motion that was meant.
const ZIGZAG: usize = 4;
/// An overshoot matters from this share of the quantity's extent.
const OVERSHOOT: f64 = 0.1;
/// A swing has blown up if it is this many times as wide as at the fastest rate.
const WIDER: f64 = 1.5;

/// The frames from which it turns round on every frame.
fn zigzags(track: &Track, noise: f64) -> Vec<usize> {
    let changes = track.changes();
    let turns = |it: &[f64]| it[0] * it[1] < 0.0 && it[1].abs() > noise;
    let starts = changes.windows(ZIGZAG).enumerate().filter(|it| it.1.windows(2).all(turns));
    starts.map(|it| it.0).collect()
}

/// A value that zigzags or overflows at a slow rate, and does not at the fastest.
pub fn overshoot<'a>(runs: &'a Runs) -> Option<Fault<'a>> {
    let find = |quantity: &'a Quantity, rate: usize| {
        let (slow, fast) = (&quantity.tracks[rate], &quantity.tracks[runs.fastest]);
        let span = ZIGZAG as f64 / slow.hz;
        // A rule such as "push against the velocity" zigzags at every rate, by one frame's worth.
        let always: Vec<f64> =
            zigzags(fast, quantity.resolution).into_iter().map(|it| fast.times[it]).collect();
        let is_unstable = |&frame: &usize| {
            let (time, values) = (slow.times[frame], &slow.values[frame..=frame + ZIGZAG]);
            let beyond =
                largest(values.iter().map(|&it| outside(it, fast, time + span / 2.0, span)));
            let next = always.get(always.partition_point(|&it| it < time - span));
            beyond > OVERSHOOT * quantity.scale.max(fast.extent()) + quantity.resolution
                && next.is_none_or(|&it| it > time + span)
        };
        let overflows = || {
            let frame = slow.values.iter().position(|it| !it.is_finite());
            frame.filter(|_| fast.values.iter().all(|it| it.is_finite()))
        };
        let frame =
            zigzags(slow, quantity.resolution).into_iter().find(is_unstable).or_else(overflows)?;
        Some((quantity, rate, slow.times[frame]))
    };
    let found =
        runs.quantities.iter().filter_map(|it| (0..runs.fastest).find_map(|rate| find(it, rate)));
    let (quantity, rate, time) = found.min_by(|a, b| a.2.total_cmp(&b.2))?;
    Some(fault(runs, quantity, rate, time, "overshoots on every frame, or overflows"))
}

/// A swing that grows at the slowest rate.
pub fn growth<'a>(runs: &Runs, quantity: &'a Quantity, time: f64) -> Option<Fault<'a>> {
    let (slow, fast) = (&quantity.tracks[0], &quantity.tracks[runs.fastest]);
    let moves: Vec<f64> =
        slow.changes().into_iter().filter(|it| it.abs() > quantity.resolution).collect();
    let turns = moves.windows(2).filter(|it| it[0] * it[1] < 0.0).count();
    let [[low, high], [least, most]] = [slow, fast].map(|it| crate::track::bounds(&it.values));
    let is_wider = low < least
        && high > most
        && slow.extent() > WIDER * fast.extent().max(quantity.scale / WIDER);
    (is_wider && turns >= 3 && slow.leaps(quantity.resolution).is_empty())
        .then(|| fault(runs, quantity, 0, time, "swings ever wider"))
}

fn fault<'a>(runs: &Runs, quantity: &'a Quantity, rate: usize, time: f64, how: &str) -> Fault<'a> {
    let finding = format!(
        "the step is too long: at {} Hz {} {how}",
        brief(runs.rates[rate]),
        quantity.quoted()
    );
    let help = "take fixed steps that are short enough; for a lerp or a drag, the weight 1 - exp(-k * dt) in place of k * dt also does";
    let fix = fixed_step_fix(runs.rates[runs.tuned.max(rate + 1)]);
    Fault::named(
        quantity,
        time + runs.rates[rate].recip(),
        Diagnosis::new(Cause::UnstableStep, finding, help, fix),
    )
}

/// A value that is lost at the fastest rate too. One that is infinite from the start means "never".
pub fn not_finite<'a>(runs: &'a Runs) -> Option<Fault<'a>> {
    runs.quantities.iter().find_map(|quantity| {
        let is_lost =
            |it: &f64| it.is_nan() || it.is_infinite() && quantity.tracks[0].values[0].is_finite();
        let lost_at = |track: &Track| Some(track.times[track.values.iter().position(is_lost)?]);
        let time = quantity.tracks[..=runs.fastest].iter().filter_map(lost_at).reduce(f64::min)?;
        Some(Fault { quantity, time, diagnosis: None })
    })
}
