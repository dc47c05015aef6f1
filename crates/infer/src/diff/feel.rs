//! What a player feels of a log.

use serde::Serialize;
use truearc_log::Row;
use truearc_measure::track::{Height, ROWS_FROM_START, Rise, rises, speeds};
use truearc_message::digits::roundest;
use truearc_model::vector::{difference, length};

use super::coverage::extents;
use crate::phases::Measured;

/// A jump's height, or a top speed, that differs by this share of the lesser is felt, whatever its cause.
const FELT: f64 = 0.1;
/// A rise is a jump if it has this share of a second's travel along gravity, or of the log's whole extent.
const LEAST_JUMP: f64 = 0.01;
/// The share of the least jump by which an engine lands a body above or below where it stood.
const LEVEL: f64 = 0.1;
/// The share of its speed that a body has lost when it has stopped, and that printing may blur.
const SPEED_RESOLUTION: f64 = 0.01;
/// A speed is measured over no longer than this, in seconds, or a short dash would be averaged away.
const LONGEST_SPAN: f64 = 1.0 / 6.0;

/// The numbers by which a game feels different at another frame rate.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LogFeel {
    /// The log's frame rate.
    pub hz: f64,
    /// How high the first jump or bounce rises.
    pub apex: Option<f64>,
    /// How long it is in the air.
    pub air_time: Option<f64>,
    /// The highest speed across gravity, or along it if there is no other motion.
    pub top_speed: f64,
    /// How far the body goes from leaving its top speed to losing 99% of it.
    pub stopping_distance: Option<f64>,
    /// The first rise, and every later one from rest.
    #[serde(skip)]
    jumps: Vec<Rise>,
    /// What printing may have done to a height, and to the top speed.
    #[serde(skip)]
    height_error: f64,
    #[serde(skip)]
    speed_error: f64,
}

impl LogFeel {
    pub(super) fn of(measured: &Measured, hz: f64) -> Self {
        let (log, rows) = (measured.log, measured.log.finite_rows());
        let across = |mut position: [f64; 3]| {
            measured.down.into_iter().for_each(|(axis, _)| position[axis] = 0.0);
            position
        };
        let runs = rows.iter().any(|row| across(row.position) != across(rows[0].position));
        let place = |row: &Row| (row.time, if runs { across(row.position) } else { row.position });
        let track: Vec<(f64, [f64; 3])> = rows.iter().map(place).collect();

        // Over enough rows that the last printed digit does not count.
        let fastest = speeds(&track, 1).into_iter().fold(0.0, f64::max);
        let printing = rows.last().map_or(0.0, |last| log.position.print_error(last.position));
        let blur = printing + if measured.is_even { 0.0 } else { fastest * log.time_error };
        let stride = ((blur * hz / fastest / SPEED_RESOLUTION).ceil() as usize)
            .clamp(1, ((hz * LONGEST_SPAN) as usize).max(1));
        let speeds = speeds(&track, stride);
        let top_speed = speeds.iter().copied().fold(0.0, f64::max);
        let stopping_distance = || {
            let last = speeds.iter().rposition(|&it| it >= (1.0 - SPEED_RESOLUTION) * top_speed)?;
            let stop =
                last + speeds[last..].iter().position(|&it| it <= SPEED_RESOLUTION * top_speed)?;
            Some(length(difference(track[stop].1, track[last + stride].1)))
        };
        let speed_error = 2.0 * blur * hz / stride as f64;

        let mut all = jumps(measured).into_iter();
        let jumps: Vec<Rise> =
            all.next().into_iter().chain(all.filter(|it| it.is_from_rest)).collect();
        Self {
            hz,
            apex: jumps.first().map(|jump| jump.height),
            air_time: jumps.first().and_then(|jump| jump.air_time),
            top_speed: roundest(top_speed, speed_error),
            stopping_distance: runs.then(stopping_distance).flatten(),
            jumps,
            height_error: 2.0 * printing,
            speed_error,
        }
    }

    /// The first jump that both logs have, and that a player would feel to differ.
    pub(super) fn unlike_jumps(&self, other: &Self) -> Option<[Rise; 2]> {
        self.jumps.iter().find_map(|own| {
            let reach = (own.peak - own.start) / 2.0;
            let later = other.jumps.partition_point(|it| it.start < own.start - reach);
            let twin = other.jumps.get(later).filter(|it| it.start <= own.start + reach)?;
            let printing = self.height_error + other.height_error;
            is_felt([own.height, twin.height], printing).then_some([*own, *twin])
        })
    }

    pub(super) fn has_unlike_top_speed(&self, other: &Self) -> bool {
        is_felt([self.top_speed, other.top_speed], self.speed_error + other.speed_error)
    }
}

fn is_felt([a, b]: [f64; 2], printing: f64) -> bool {
    (a - b).abs() > FELT * a.min(b) + printing
}

/// Every jump and bounce of a log.
pub(super) fn jumps(measured: &Measured) -> Vec<Rise> {
    let (log, rows) = (measured.log, measured.log.finite_rows());
    let Some((axis, down)) = measured.down else { return Vec::new() };
    let height = |row: &Row| Height { time: row.time, height: -down * row.position[axis] };
    let mut track: Vec<Height> = rows.iter().map(height).collect();
    let climb = |pair: &[Height]| (pair[1].height - pair[0].height) / (pair[1].time - pair[0].time);
    let fastest = track.windows(2).map(|pair| climb(pair).abs()).fold(0.0, f64::max);
    let printing =
        track.iter().map(|it| log.position.precision.error(it.height)).fold(0.0, f64::max);
    let least = LEAST_JUMP * fastest.min(extents(log)[axis]);
    let noise = (LEVEL * least).max(2.0 * printing);
    if let Some(start) = unlogged_start(&track, noise) {
        track.insert(0, start);
    }
    rises(&track, least.max(2.0 * noise), noise).collect()
}

/// A game prints after its step, so a jump in the first frame has left before the first row. Its start
/// is on the parabola through the first three rows: at time 0 if the clock says so, or else one row
/// earlier if the body later stands at that height.
fn unlogged_start(track: &[Height], noise: f64) -> Option<Height> {
    let &[a, b, c, ..] = track else { return None };
    (a.height < b.height && b.height < c.height).then_some(())?;
    let (step, rise) = (b.time - a.time, b.height - a.height);
    let is_timed = a.time > 0.0 && a.time < ROWS_FROM_START * step;
    let time = if is_timed { 0.0 } else { a.time - step };
    let bend = ((c.height - b.height) / (c.time - b.time) - rise / step) / (c.time - a.time);
    let height = a.height + (time - a.time) * (rise / step + (time - b.time) * bend);
    // Extrapolating magnifies the rounding of the three heights some four times.
    let within = (4.0 * noise).max(LEVEL * rise).min(rise / 2.0);
    let stands = |three: &&[Height]| {
        three.iter().all(|it| {
            (it.height - height).abs() <= within && (it.height - three[0].height).abs() <= noise
        })
    };
    let floor = track.windows(3).find(stands).map(|three| three[2].height);
    floor.or(is_timed.then_some(height)).map(|height| Height { time, height })
}
