//! A body that long frames carry past what stops it in short ones.

use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::brief;

use crate::fault::Fault;
use crate::gap::Parting;
use crate::runs::Runs;

/// The contact is at most so many frames before the runs part, and the body goes on for so many.
const FRAMES: usize = 6;
/// A body that is stopped keeps under this share of its speed, and one that is not keeps over that.
const STOPPED: f64 = 0.05;
const GOES_ON: f64 = 0.7;

pub fn find<'a>(runs: &Runs, &Parting { quantity, rate, time }: &Parting<'a>) -> Option<Fault<'a>> {
    let slow = &quantity.tracks[rate];
    let parted = slow.index_at(time);
    (!quantity.is_velocity() && !quantity.is_timer()).then_some(())?;
    let passes = |&frame: &usize| {
        let step = slow.values[frame] - slow.values[frame - 1];
        let (start, end) = (slow.times[frame], slow.times[frame + 1]);
        let is_stopped = |fast: &crate::track::Track| {
            let share = |from: f64| (fast.at(from + end - start) - fast.at(from)) / step;
            let is_level = (fast.at(start) - slow.values[frame]).abs() < 2.0 * step.abs();
            is_level
                && share(start - (end - start)) > GOES_ON
                && (1..FRAMES / 2)
                    .all(|it| (-1.5..STOPPED).contains(&share(start + it as f64 * (end - start))))
        };
        let goes_on =
            (slow.values[frame + FRAMES] - slow.values[frame]) / step > GOES_ON * FRAMES as f64;
        step.abs() > 3.0 * quantity.resolution
            && goes_on
            && quantity.tracks[runs.fastest..].iter().all(is_stopped)
    };
    let last = parted.min(slow.values.len().checked_sub(FRAMES + 1)?);
    let frame = (parted.saturating_sub(FRAMES).max(1)..=last).find(passes)?;
    let finding = format!(
        "at {} Hz the body passes what stops it at {} Hz, where {} is about {}",
        brief(slow.hz),
        brief(runs.rates[runs.fastest]),
        quantity.quoted(),
        brief(quantity.tracks[runs.fastest].at(slow.times[frame + 1]))
    );
    let help = "test the whole move against the surface, not only where it ends";
    let fix = "if dot(p + v * dt - point, n) < radius { bounce() }";
    Some(Fault::named(
        quantity,
        slow.times[frame],
        Diagnosis::new(Cause::Tunnelling, finding, help, fix),
    ))
}
