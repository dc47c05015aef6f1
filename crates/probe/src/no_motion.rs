//! Numbers that differ between frame rates in a sound game too, and so are not followed.

use truearc_log::names::Role;

use crate::quantity::Quantity;
use crate::track::{Track, changes};

/// One column echoes another in at least this share of the frames in which it is not zero.
const ECHOES: f64 = 0.8;
/// Noise turns round on two frames in three, and a random walk on every other. So many frames show it.
const RANDOM_TURNS: std::ops::Range<f64> = 0.45..0.85;
const RANDOM_FRAMES: usize = 96;
/// A frame's noise keeps this share of its size when the frames are finer, and a contact's jitter does not.
const UNSHRUNK: f64 = 0.45;

/// Whether it only repeats what the game is given: the time, dt, the rate, or the count of frames.
pub fn is_clock(quantity: &Quantity) -> bool {
    let is_everywhere = |expected: &dyn Fn(&Track, usize) -> f64| {
        quantity.tracks.iter().all(|track| {
            // The first frame of some games has no dt.
            (1..track.values.len()).all(|at| {
                let expected = expected(track, at);
                (track.values[at] - expected).abs() <= quantity.resolution + 1e-4 * expected.abs()
            })
        })
    };
    let is_named =
        |role| quantity.meaning.as_ref().is_some_and(|it| it.role == role && it.owner.is_empty());
    let may_be_anything =
        quantity.is_unlabelled() || quantity.meaning.is_none() && !quantity.is_timer();
    let counts = |from: f64| is_everywhere(&|_, at| at as f64 + from);
    let in_unit = |unit: f64| {
        let lags =
            |frames: f64| is_everywhere(&|track, at| (track.times[at] - frames / track.hz) * unit);
        is_everywhere(&|track, _| unit / track.hz)
            || !quantity.has_role(Role::Position) && (lags(0.0) || lags(1.0))
    };
    is_named(Role::StepLength)
        || is_named(Role::Frame) && quantity.quantum == Some(1.0)
        || may_be_anything && (counts(0.0) || counts(1.0))
        || in_unit(1.0)
        || in_unit(1e3)
        || is_everywhere(&|track, _| track.hz)
}

/// Whether it is how far another moves in each frame, and so soundly goes with dt.
pub fn is_move_of(quantity: &Quantity, other: &Quantity, rate: usize) -> bool {
    let (own, noise) = (&quantity.tracks[rate].values, quantity.resolution + other.resolution);
    let moves = || own[1..].iter().enumerate().filter(|it| it.1.abs() > 2.0 * noise);
    let others = &other.tracks[rate].values;
    let is_echo =
        |&(at, value): &(usize, &f64)| (others[at + 1] - others[at] - value).abs() <= noise;
    quantity.column != other.column
        && moves().filter(is_echo).count() as f64 > ECHOES * moves().count() as f64
}

/// Whether it is drawn anew on every frame for a while, as a screen shake is.
pub fn is_random(quantity: &Quantity) -> bool {
    let [.., coarser, _, finest] = &quantity.tracks[..] else { return false };
    let size = |moves: &[f64]| moves.iter().map(|it| it.abs()).sum::<f64>() / moves.len() as f64;
    let is_noise = |(values, times): (&[f64], &[f64])| {
        let moves = changes(values);
        let turns = moves.windows(2).filter(|it| it[0] * it[1] < 0.0).count();
        let longer = changes(coarser.during(times[0]..times[times.len() - 1]));
        RANDOM_TURNS.contains(&(turns as f64 / moves.len() as f64))
            && size(&moves) > (UNSHRUNK * size(&longer)).max(quantity.resolution)
    };
    finest
        .values
        .chunks_exact(RANDOM_FRAMES)
        .zip(finest.times.chunks_exact(RANDOM_FRAMES))
        .any(is_noise)
}
