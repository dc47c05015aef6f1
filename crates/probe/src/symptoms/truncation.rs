//! A value that is cut or rounded in the game's own state, so that a short frame's change is lost.

use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::brief;

use crate::fault::Fault;
use crate::gap::{Parting, parting};
use crate::quantity::Quantity;
use crate::runs::Runs;
use crate::track::{Track, bounds, largest};

/// A value that is rounded only for printing dithers in more than this share of its moves.
const DITHER: f64 = 0.1;
/// A velocity is whole if this share of the moves say so, each to within that.
const WHOLE_SHARE: f64 = 0.9;
const WHOLE_WITHIN: f64 = 0.1;
/// Two rates agree on a move if they do to within this share.
const AGREE: f64 = 0.15;
const LEAST_MOVES: usize = 10;

/// Whether a change is often unlike those beside it: 3, 4, 3 or 0, 5, 0. So the fraction is kept somewhere.
fn dithers(quantity: &Quantity, unit: f64) -> bool {
    let (mut moves, mut lone) = (0, 0);
    for track in &quantity.tracks {
        for it in track.changes().windows(3).filter(|it| it[1] != 0.0) {
            let is_between =
                (it[0] - it[2]).abs() < unit / 2.0 && (it[1] - it[0]).abs() > unit / 2.0;
            moves += 1;
            lone += usize::from(is_between && (it[0] == 0.0 || (it[1] - it[0]).abs() < 1.5 * unit));
        }
    }
    moves < LEAST_MOVES || lone as f64 > DITHER * moves as f64
}

/// Whether its moves near a time are the same at every rate, as those of `x += 5` are.
fn ignores_dt(runs: &Runs, quantity: &Quantity, time: f64) -> bool {
    let phase = runs.script.phase_at(time - 1e-6);
    let first_moves = |rate: usize| -> Vec<f64> {
        let values = quantity.tracks[rate].during(phase.start..runs.script.duration());
        crate::track::changes(values).into_iter().filter(|&it| it != 0.0).skip(1).take(2).collect()
    };
    let (slow, fast) = (first_moves(0), first_moves(runs.fastest));
    slow.len() == fast.len()
        && slow.iter().zip(&fast).all(|(a, b)| (a - b).abs() < quantity.resolution / 2.0)
}

/// The unit to which it is cut, if no frame of either run need have lost more than one.
fn unit(runs: &Runs, quantity: &Quantity, rate: usize, time: f64) -> Option<f64> {
    let unit = quantity.quantum?;
    let (slow, fast) = (&quantity.tracks[rate], &quantity.tracks[runs.fastest]);
    let gaps: Vec<f64> = slow.times[..=slow.index_at(time)]
        .iter()
        .map(|&it| (slow.at(it) - fast.at(it)).abs())
        .collect();
    let since = slow.times[gaps.iter().rposition(|&it| it <= unit).unwrap_or(0)];
    let is_within = gaps[gaps.len() - 1] <= unit * (2.0 + (time - since) * (slow.hz + fast.hz));
    (is_within && !dithers(quantity, unit) && !ignores_dt(runs, quantity, time)).then_some(unit)
}

/// A velocity that is not printed, if the moves show it to be a whole number.
fn whole_velocity(runs: &Runs, quantity: &Quantity) -> Option<Quantity> {
    let is_fine = |it: &&Track| quantity.resolution * it.hz < 4.0 * WHOLE_WITHIN;
    let speeds =
        |track: &Track| -> Vec<f64> { track.changes().iter().map(|it| it * track.hz).collect() };
    let judged: Vec<f64> =
        quantity.tracks.iter().filter(is_fine).flat_map(speeds).filter(|&it| it != 0.0).collect();
    let whole = judged.iter().filter(|it| (*it - it.round()).abs() < 2.0 * WHOLE_WITHIN).count();
    (judged.len() >= LEAST_MOVES && whole as f64 > WHOLE_SHARE * judged.len() as f64)
        .then_some(())?;
    let rounded = |it: &Track| Track {
        hz: it.hz,
        times: it.times[1..].to_vec(),
        values: speeds(it).into_iter().map(f64::round).collect(),
    };
    let velocity =
        Quantity::new("", quantity.column, quantity.tracks.iter().map(rounded).collect(), None);
    Some(Quantity { scale: velocity.tracks[runs.tuned].extent(), ..velocity })
}

pub fn find<'a>(runs: &Runs, &Parting { quantity, rate, time }: &Parting<'a>) -> Option<Fault<'a>> {
    let hidden = || {
        let velocity = whole_velocity(runs, quantity)?;
        let (slow, fast) = (&velocity.tracks[rate], &velocity.tracks[runs.fastest]);
        unit(runs, &velocity, rate, parting(&velocity, slow, fast)?)
    };
    let own = unit(runs, quantity, rate, time);
    let (what, name, unit) = match own {
        Some(unit) => (quantity.quoted(), quantity.identifier(), unit),
        None => (
            format!("the velocity of {}", quantity.quoted()),
            quantity.rate_identifier(),
            hidden()?,
        ),
    };
    let is_velocity = own.is_none() || quantity.is_velocity();
    let cause = if is_velocity { Cause::TruncatedVelocity } else { Cause::TruncatedPosition };
    let units = if unit == 1.0 {
        "whole numbers".to_owned()
    } else {
        format!("multiples of {}", brief(unit))
    };
    let finding =
        format!("{what} is cut to {units} on every frame, so each frame loses its fraction");
    let rate = if is_velocity { "acceleration".to_owned() } else { quantity.rate_identifier() };
    let fix = format!("{name} += {rate} * dt  # in a float, with no int, floor or round");
    let help = "keep the fraction in the game's state, and round only a copy, for drawing; pygame's Rect and an int both cut it";
    Some(Fault::named(quantity, time, Diagnosis::new(cause, finding, help, fix)))
}

/// A move that the slow rates agree on, and that falls short at the fastest and never starts at a finer one.
pub fn dead_zone<'a>(
    runs: &Runs,
    &Parting { quantity, time, .. }: &Parting<'a>,
) -> Option<Fault<'a>> {
    let travel = |rate: usize| travel(runs, quantity, rate, time);
    let stalled =
        (2..runs.rates.len()).find(|&from| (from..runs.rates.len()).all(|it| travel(it) == 0.0))?;
    let agree =
        (travel(1) / travel(0) - 1.0).abs() < AGREE && travel(0) > 10.0 * quantity.resolution;
    (agree && travel(runs.fastest) < travel(0) * (1.0 - AGREE)).then_some(())?;
    let finding = format!(
        "from {} Hz up {} never starts to move: one frame's gain of speed is cut to zero",
        brief(runs.rates[stalled]),
        quantity.quoted()
    );
    let help = "an int, a rounding or a dead zone takes it; keep the velocity in a float, and apply a dead zone only while nothing pushes";
    let fix = format!(
        "{} += acceleration * dt  # and neither round it nor set it to 0 while this pushes",
        if quantity.is_velocity() { quantity.identifier() } else { quantity.rate_identifier() }
    );
    Some(Fault::named(quantity, time, Diagnosis::new(Cause::TruncatedVelocity, finding, help, fix)))
}

/// How far it moves at a rate, in the phase that a time ends.
fn travel(runs: &Runs, quantity: &Quantity, rate: usize, time: f64) -> f64 {
    let phase = runs.script.phase_at(time - 1e-6);
    let [low, high] = bounds(quantity.tracks[rate].during(phase.start..phase.end));
    high - low
}

/// A move that short frames do not make at all, since each is under the last digit of an `f32`.
pub fn stall<'a>(
    runs: &Runs,
    &Parting { quantity, rate, time }: &Parting<'a>,
) -> Option<Fault<'a>> {
    let slow = &quantity.tracks[rate];
    let frame = largest(slow.changes()) * slow.hz / runs.rates[runs.fastest];
    let is_stalled =
        (runs.fastest..runs.rates.len()).all(|it| travel(runs, quantity, it, time) == 0.0);
    (is_stalled && frame < 2.0 * f64::from(f32::EPSILON) * slow.at(time).abs()).then_some(())?;
    let finding = format!(
        "{} is so large that a short frame's move is lost in a 32-bit float",
        quantity.quoted()
    );
    let help = "keep it in a 64-bit float, or move the origin to the body";
    let fix = format!(
        "{} += {} * dt  # in a 64-bit float",
        quantity.identifier(),
        quantity.rate_identifier()
    );
    Some(Fault::named(quantity, time, Diagnosis::new(Cause::TruncatedPosition, finding, help, fix)))
}
