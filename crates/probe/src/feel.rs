//! Truncation error that a player would feel: in the height of a jump, or in a top speed.

use truearc_log::names::Role;
use truearc_message::digits::brief;

use crate::quantity::Quantity;
use crate::runs::Runs;
use crate::track::{Track, largest, peak};

/// A difference of over this share of the lesser is felt, as in the judge.
const FELT: f64 = 0.1;
/// A jump rises for at least so many of the slowest frames.
const LEAST_RISE: f64 = 4.0;
/// A top speed is held for twice this long, in seconds, to within that share.
const HELD: f64 = 0.1;
const STEADY: f64 = 0.02;

/// A jump from rest: when it starts, and how long it rises.
pub struct Jump {
    pub start: f64,
    rise: f64,
    /// Which way it goes.
    pub sign: f64,
}

/// Those in the fastest run. A jump is at its fastest when it starts, and comes down again.
pub fn jumps(runs: &Runs, quantity: &Quantity) -> Vec<Jump> {
    let (fast, slow) = (&quantity.tracks[runs.fastest], &quantity.tracks[0]);
    // At the slowest frames, so that a coarse print shows every move.
    let values: Vec<f64> = slow.times.iter().map(|&it| fast.at(it)).collect();
    let moves = crate::track::changes(&values);
    let jump = |first: usize| {
        let sign = moves[first].signum();
        let frames = moves[first..].iter().take_while(|&&it| it * sign > 0.0).count();
        let falls = moves[first + frames..].iter().find(|&&it| it != 0.0)?;
        let rise = &moves[first..first + frames];
        let slows = peak(rise) <= 1 && rise.last()?.abs() < largest(rise.iter().copied()) / 2.0;
        (frames as f64 >= LEAST_RISE
            && slows
            && falls * sign < 0.0
            && moves.get(first + frames + 2)? * sign < 0.0)
            .then(|| Jump { start: slow.times[first], rise: frames as f64 / slow.hz, sign })
    };
    let starts = (1..moves.len()).filter(|&at| moves[at - 1] == 0.0 && moves[at] != 0.0);
    starts.filter(|_| quantity.may_be_height()).filter_map(jump).collect()
}

/// The speed at which it moves steadily from a time on, if it does.
fn held_speed(quantity: &Quantity, track: &Track, time: f64) -> Option<f64> {
    let [first, second] =
        [0.0, HELD].map(|later| track.at(time + later + HELD) - track.at(time + later));
    let is_steady = (first - second).abs() <= STEADY * first.abs()
        && first.abs() * STEADY > quantity.resolution;
    is_steady.then(|| (first + second).abs() / (2.0 * HELD))
}

/// What differs by enough to be felt, of what starts by `until`: where, when, and in words.
pub fn felt<'a>(runs: &'a Runs, until: f64) -> Option<(&'a Quantity, f64, String)> {
    runs.quantities.iter().find_map(|quantity| {
        let both = [&quantity.tracks[0], &quantity.tracks[runs.fastest]];
        let differs = |what: &str, time: f64, [slow, fast]: [f64; 2], noise: f64| {
            let [at_slow, at_fast] = both.map(|it| brief(it.hz));
            ((slow - fast).abs() - noise > FELT * slow.min(fast)).then(|| {
                let (name, [slow, fast]) = (quantity.quoted(), [slow, fast].map(brief));
                (
                    quantity,
                    time,
                    format!(
                        "{what} of {name} is {slow} at {at_slow} Hz and {fast} at {at_fast} Hz"
                    ),
                )
            })
        };
        let unlike_jump = |jump: Jump| {
            let height = |track: &Track| {
                let values = track.during(jump.start..jump.start + 1.5 * jump.rise);
                largest(values.iter().map(|it| ((it - values[0]) * jump.sign).max(0.0)))
            };
            // Only a body that is at rest in both runs makes the same jump.
            let is_level =
                (both[0].at(jump.start) - both[1].at(jump.start)).abs() <= quantity.resolution;
            differs(
                "the jump",
                jump.start + both[0].hz.recip(),
                both.map(height),
                quantity.resolution,
            )
            .filter(|_| is_level)
        };
        let unlike_speed = || {
            let speeds = |time: f64| {
                Some((
                    time,
                    [held_speed(quantity, both[0], time)?, held_speed(quantity, both[1], time)?],
                ))
            };
            let (time, held) = both[0].times.iter().find_map(|&it| speeds(it))?;
            let top = |it: &Quantity| {
                largest(crate::track::without_leaps(&it.tracks[0].changes())) * both[0].hz
            };
            let is_top = held[0] > (1.0 - FELT) * largest(runs.vector_of(quantity).map(top));
            let is_place = quantity.has_role(Role::Position) || quantity.is_unlabelled();
            (is_top && is_place && runs.script.phase_at(time).start <= until).then_some(())?;
            differs("the top speed", time, held, 0.0)
        };
        jumps(runs, quantity)
            .into_iter()
            .filter(|it| it.start <= until)
            .find_map(unlike_jump)
            .or_else(unlike_speed)
    })
}
