//! A loop that tends to no motion at all as its frames shrink.

use super::by_segments;
use crate::fault::Fault;
use crate::gap::{AGREEMENT, AT_ONCE, Parting, parting, widest};
use crate::runs::Runs;
use crate::track::changes;

/// Truncation error halves with each doubling, so it soon falls under this share of itself.
const UNSHRUNK: f64 = 0.7;
/// What is applied once a frame doubles with the rate, give or take this ratio.
const DOUBLES: f64 = 1.35;

/// A parting that each doubling of the rate makes as wide again.
pub fn lasting<'a>(runs: &Runs, parting: &Parting<'a>) -> Option<Fault<'a>> {
    let Parting { quantity, time, .. } = *parting;
    never_agrees(runs, parting).then(|| Fault {
        quantity,
        time,
        diagnosis: by_segments::diagnosis(runs, quantity, runs.tuned),
    })
}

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
pub fn growing<'a>(runs: &'a Runs) -> Option<Fault<'a>> {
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
