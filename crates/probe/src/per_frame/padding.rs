//! Two runs with the same frames, but for the instants between them.
//!
//! Both have the same truncation error, so nothing hides a difference. Both have an instant, so what
//! one more frame settles for good, such as a camera that is a frame behind, is the same in each.

use truearc_message::error::Result;

use crate::game::{Game, Recording};
use crate::gap::{AGREEMENT, parting, widest};
use crate::play::{INSTANT, Instants, Play};
use crate::quantity::Quantity;
use crate::runs::{Runs, is_same};
use crate::track::{Track, changes, largest, peak};

/// The instants after each frame. Both counts are odd, so that a flag that flips agrees.
const INSTANTS: [usize; 2] = [1, 7];
/// A game that keeps dt above less than this gains too little time in instants to show.
const LEAST_DT: f64 = 5e-5;
/// Under a floor on dt the two slowest rates differ by less than this share of the whole spread. A
/// term that lacks dt makes it a seventh.
const SLOW_RATES_AGREE: f64 = 0.08;
/// A smaller effect, as a share of the quantity's scale, is one that no player sees.
const VISIBLE: f64 = 0.003;
/// An effect starts where it passes this share.
const NOISE: f64 = 2e-4;
/// Truncation error can cancel all but a third of an effect, between some two steady rates.
const CONFIRMED: f64 = 0.25;

/// A quantity that more instants change.
pub struct Effect<'a> {
    pub quantity: &'a Quantity,
    /// When the first instants that changed it came, and those that changed it most.
    pub onset: f64,
    pub height: f64,
    /// When it first changes within the instants themselves.
    pub edited_at: Option<f64>,
    /// Whether that change turns round by itself, as a ball's does.
    pub turns: bool,
    /// Whether the judge would not let it pass.
    pub is_large: bool,
    /// Whether frames of the lengths that matter show it too.
    pub matters: bool,
}

fn padded<'a>(runs: &'a Runs, count: usize, instant: f64) -> Play<'a> {
    Play::padded(runs.script, runs.rates[0], Instants { count, time: instant * INSTANTS[1] as f64 })
}

/// From the earliest. `None` if the game lengthens an instant, to keep dt from zero.
///
/// # Errors
///
/// If the game fails on instants.
pub fn effects<'a>(runs: &'a Runs, game: &mut dyn Game) -> Result<Option<Vec<Effect<'a>>>> {
    let plays = INSTANTS.map(|count| padded(runs, count, INSTANT));
    let recordings = game.play(&plays).into_iter().collect::<Result<Vec<_>>>()?;
    let mut effects: Vec<Effect> =
        runs.quantities.iter().filter_map(|it| effect(runs, it, &recordings)).collect();
    effects.sort_by(|a, b| a.onset.total_cmp(&b.onset));
    let Some(Effect { quantity, .. }) = effects.first() else { return Ok(Some(effects)) };
    // A game that ignores dt cannot tell two instants apart either, but its steady runs part.
    let parts = |slow: usize, fast: usize| {
        parting(quantity, &quantity.tracks[slow], &quantity.tracks[fast]).is_some()
    };
    let half = runs.nearest(runs.rates[runs.fastest] / 2.0).min(runs.fastest - 1);
    let is_slight = widest(quantity, 0, 1) < SLOW_RATES_AGREE * widest(quantity, 0, runs.fastest);
    if parts(half, runs.fastest) && (parts(0, 1) || !is_slight) {
        return Ok(Some(effects));
    }
    let longer = game.play(&[padded(runs, INSTANTS[1], LEAST_DT)]).remove(0)?;
    let is_alike = |it| {
        runs.values(&longer, it)
            .zip(runs.values(&recordings[1], it))
            .is_some_and(|it| is_same(it.0, it.1))
    };
    Ok((!runs.quantities.iter().all(is_alike)).then_some(effects))
}

fn effect<'a>(runs: &Runs, quantity: &'a Quantity, recordings: &[Recording]) -> Option<Effect<'a>> {
    let steady = &quantity.tracks[0];
    let groups =
        |which: usize| Some(runs.values(&recordings[which], quantity)?.chunks(INSTANTS[which] + 1));
    let track =
        |which| Some(Track { values: groups(which)?.map(|it| it[0]).collect(), ..steady.clone() });
    let (few, many) = (track(0)?, track(1)?);
    let gaps: Vec<f64> = few.values.iter().zip(&many.values).map(|(a, b)| (a - b).abs()).collect();
    let rounding = quantity.resolution * if quantity.is_flag() { 0.5 } else { 1.5 };
    // A leap that comes one frame sooner is no effect.
    let lasting = largest(gaps.windows(2).map(|it| it[0].min(it[1])));
    (lasting > rounding.max(VISIBLE * quantity.scale)).then_some(())?;

    let noise = rounding + NOISE * quantity.scale;
    let time_of = |frame: usize| steady.times[frame.saturating_sub(1)];
    let is_edited = |group: &[f64]| (group[INSTANTS[1]] - group[1]).abs() > noise;
    let edited_at = groups(1)?.position(is_edited).map(|frame| steady.times[frame]);
    let step = |(frame, group): (usize, &[f64])| {
        let moves = changes(&group[1..]);
        let is_steady = moves.iter().all(|it| it * moves[0] > 0.0) && is_edited(group);
        is_steady
            .then(|| (runs.script.phase_at(steady.times[frame] - 0.5 / steady.hz).start, moves[0]))
    };
    let steps: Vec<(f64, f64)> = groups(1)?.enumerate().filter_map(step).collect();
    let turns = steps
        .iter()
        .zip(steps.iter().skip(1))
        .any(|((phase, a), (next, b))| phase == next && a * b < 0.0);
    let onset = time_of(gaps.iter().position(|&it| it > noise).unwrap_or(peak(&gaps)));

    let extra_frames =
        (runs.rates[runs.fastest] / runs.rates[0] - 1.0) / (INSTANTS[1] - INSTANTS[0]) as f64;
    let steady_gap = largest((0..runs.fastest).map(|slow| widest(quantity, slow, runs.fastest)));
    let padded_gap = largest(crate::gap::gaps(quantity, &few, &many));
    let fastest = &quantity.tracks[runs.fastest];
    let shows_unevenly =
        quantity.uneven.as_ref().is_some_and(|it| parting(quantity, it, fastest).is_some());
    Some(Effect {
        quantity,
        onset: onset.min(edited_at.unwrap_or(onset)),
        height: steady.times[peak(&changes(&gaps))],
        edited_at,
        turns,
        is_large: lasting > AGREEMENT * quantity.scale + rounding,
        matters: steady_gap > CONFIRMED * padded_gap * extra_frames.min(1.0) || shows_unevenly,
    })
}
