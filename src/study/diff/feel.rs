//! What a player feels of a log.

use serde::Serialize;

use crate::log::Row;
use crate::study::digits::roundest;
use crate::study::phases::Measured;
use crate::vector::{difference, length};

/// The numbers by which a game feels different at another frame rate.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct LogFeel {
    /// The log's frame rate.
    pub hz: f64,
    /// How high the first jump or bounce rises.
    pub apex: Option<f64>,
    /// How long it takes to come back to the height that it left.
    pub air_time: Option<f64>,
    /// The highest speed across gravity, or along it if there is no other motion.
    pub top_speed: f64,
    /// How far the body goes from leaving its top speed to losing 99% of it.
    pub stopping_distance: Option<f64>,
}

impl LogFeel {
    pub(super) fn of(measured: &Measured, hz: f64) -> Self {
        let log = measured.log;
        let rows = &log.rows[..log.rows.iter().take_while(|row| row.is_finite()).count()];
        let (apex, air_time) = measured.down.and_then(|down| jump(rows, down)).unzip();
        let across = |mut position: [f64; 3]| {
            measured.down.into_iter().for_each(|(axis, _)| position[axis] = 0.0);
            position
        };
        let runs = rows.iter().any(|row| across(row.position) != across(rows[0].position));
        let place = |row: &Row| if runs { across(row.position) } else { row.position };
        // Over enough rows that the last printed digit does not count.
        let blur = rows.last().map_or(0.0, |last| log.position.print_error(last.position));
        let moves =
            rows.windows(2).map(|pair| length(difference(place(&pair[1]), place(&pair[0]))));
        let stride = ((100.0 * blur / moves.fold(0.0, f64::max)).ceil() as usize)
            .clamp(1, (hz as usize / 6).max(1));
        let speed = |span: &[Row]| {
            length(difference(place(&span[stride]), place(&span[0])))
                / (span[stride].time - span[0].time)
        };
        let speeds: Vec<f64> = rows.windows(stride + 1).map(speed).collect();
        let top_speed = speeds.iter().copied().fold(0.0, f64::max);
        let stopping_distance =
            speeds.iter().rposition(|&speed| speed >= 0.99 * top_speed).filter(|_| runs).and_then(
                |last| {
                    let stop = last
                        + speeds[last..].iter().position(|&speed| speed <= 0.01 * top_speed)?;
                    Some(length(difference(place(&rows[stop]), place(&rows[last + stride]))))
                },
            );
        let top_speed = roundest(top_speed, 2.0 * blur * hz / stride as f64);
        Self { hz, apex, air_time: air_time.flatten(), top_speed, stopping_distance }
    }
}

/// The first rise: its height, and the time until the body is back.
pub fn jump(rows: &[Row], (axis, down): (usize, f64)) -> Option<(f64, Option<f64>)> {
    let height = |row: usize| -down * rows[row].position[axis];
    let start = (1..rows.len()).find(|&row| height(row) > height(row - 1))? - 1;
    let top = (start + 1..rows.len()).find(|&row| height(row) < height(row - 1))? - 1;
    // An engine may land the body a hair above where it stood.
    let landed = height(start) + 0.005 * (height(top) - height(start));
    let is_back = |&row: &usize| height(row) <= landed || height(row) > height(row - 1);
    let back = (top + 1..rows.len()).find(is_back);
    Some((height(top) - height(start), back.map(|row| rows[row].time - rows[start].time)))
}
