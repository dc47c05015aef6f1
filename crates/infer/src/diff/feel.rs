//! What a player feels of a log.

use serde::Serialize;
use truearc_log::Row;
use truearc_measure::track::{Height, ROWS_FROM_START, Rise, rises};
use truearc_message::digits::roundest;
use truearc_model::vector::{difference, length};

use super::coverage::extents;
use crate::segments::{Segment, Segments};

/// A jump's height, or a top speed, that differs by this share of the lesser is felt, whatever its cause.
const FELT: f64 = 0.1;
/// A rise is a jump if it has this share of a second's travel along gravity, or of the log's whole extent.
const LEAST_JUMP: f64 = 0.01;
/// The share of the least jump by which an engine lands a body above or below where it stood.
const LEVEL: f64 = 0.1;
/// The share of its speed that a body has lost when it has stopped, and that printing may blur.
const SPEED_RESOLUTION: f64 = 0.01;
/// The share of the top speed to which it is shown.
const SHOWN: f64 = 1e-4;
/// A frame of this many usual ones at the start of a jump changes its height by chance.
const HITCH: f64 = 1.5;
/// A top speed is felt as its mean over this long, in seconds: one frame's says more of the frame.
const SUSTAINED: f64 = 0.2;
/// A jump is found in another log within this long of its time, in seconds, or half its rise if that is more.
const BY_HAND: f64 = 0.2;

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
    jumps: Vec<Jump>,
    /// What printing may have done to a height.
    #[serde(skip)]
    height_error: f64,
    #[serde(skip)]
    sustained_speed: f64,
}

#[derive(Clone, Copy, Debug)]
struct Jump {
    rise: Rise,
    /// It follows one law to its top, so no key that was let go has cut it short.
    is_free: bool,
}

impl LogFeel {
    pub(super) fn of(cut: &Segments) -> Self {
        let (log, frames) = (cut.log, &cut.frames);
        let across = |mut vector: [f64; 3]| {
            cut.down.into_iter().for_each(|(axis, _)| vector[axis] = 0.0);
            vector
        };
        // The fitted velocities, which have neither printing's errors nor teleports.
        let lasts = |frame: &usize| {
            cut.channels().all(|(_, it)| it.segment_at(*frame).is_some_and(|it| !it.is_brief()))
        };
        let moves: Vec<usize> = (1..=cut.last_frame()).filter(lasts).collect();
        let runs = moves.iter().any(|&frame| across(cut.velocity(frame)) != [0.0; 3]);
        let part = |vector: [f64; 3]| if runs { across(vector) } else { vector };
        let speeds: Vec<f64> = moves.iter().map(|&it| length(part(cut.velocity(it)))).collect();
        let top_speed = speeds.iter().copied().fold(0.0, f64::max);
        let stopping_distance = || {
            let last = speeds.iter().rposition(|&it| it >= (1.0 - SPEED_RESOLUTION) * top_speed)?;
            let stop =
                last + speeds[last..].iter().position(|&it| it <= SPEED_RESOLUTION * top_speed)?;
            let [from, to] = [last, stop].map(|at| part(frames.row(moves[at]).position));
            Some(length(difference(to, from)))
        };
        let span = ((SUSTAINED * frames.hz).round() as usize).clamp(1, speeds.len().max(1));
        let sums = speeds.windows(span).step_by(span.div_ceil(16)).map(|it| it.iter().sum::<f64>());

        let is_free = |rise: &Rise| {
            let channel = cut.down.and_then(|(axis, _)| cut.axes[axis].as_ref());
            let lasting =
                channel.into_iter().flat_map(|it| &it.segments).filter(|it| !it.is_brief());
            let slack = 2.5 / frames.hz;
            let hitches = |it: &Segment| {
                channel.is_some_and(|own| {
                    own.series.steps[*it.rows.start()..=it.rows.start() + 1]
                        .iter()
                        .any(|&step| step > HITCH)
                })
            };
            lasting.into_iter().any(|it| {
                it.start < rise.start + slack && rise.peak - slack < it.end && !hitches(it)
            })
        };
        let mut all = jumps(cut).into_iter();
        let rises = all.next().into_iter().chain(all.filter(|it| it.is_from_rest));
        let jumps: Vec<Jump> = rises.map(|rise| Jump { rise, is_free: is_free(&rise) }).collect();
        let printing =
            log.finite_rows().last().map_or(0.0, |it| log.position.print_error(it.position));
        Self {
            hz: frames.drawn_hz,
            apex: jumps.first().map(|jump| jump.rise.height),
            air_time: jumps.first().and_then(|jump| jump.rise.air_time),
            top_speed: roundest(top_speed, SHOWN * top_speed),
            stopping_distance: runs.then(stopping_distance).flatten(),
            jumps,
            height_error: 2.0 * printing,
            sustained_speed: sums.fold(0.0, f64::max) / span as f64,
        }
    }

    /// The first jump that both logs have, and that a player would feel to differ. With a `delay`, the
    /// other was played by hand that much later.
    pub(super) fn unlike_jumps(&self, other: &Self, delay: Option<f64>) -> Option<[Rise; 2]> {
        self.jumps.iter().find_map(|own| {
            let start = own.rise.start + delay.unwrap_or(0.0);
            let reach =
                ((own.rise.peak - own.rise.start) / 2.0).max(delay.map_or(0.0, |_| BY_HAND));
            let later = other.jumps.partition_point(|it| it.rise.start < start - reach);
            let twin = other.jumps.get(later).filter(|it| it.rise.start <= start + reach)?;
            let is_fair =
                delay.is_none() || [own, twin].iter().all(|it| it.is_free && it.rise.is_from_rest);
            let printing = self.height_error + other.height_error;
            (is_fair && is_felt([own.rise.height, twin.rise.height], printing))
                .then_some([own.rise, twin.rise])
        })
    }

    pub(super) fn has_unlike_top_speed(&self, other: &Self) -> bool {
        is_felt(
            [self.sustained_speed, other.sustained_speed],
            (self.height_error + other.height_error) / SUSTAINED,
        )
    }
}

fn is_felt([a, b]: [f64; 2], printing: f64) -> bool {
    (a - b).abs() > FELT * a.min(b) + printing
}

/// Every jump and bounce of a log.
pub(super) fn jumps(cut: &Segments) -> Vec<Rise> {
    let (log, rows) = (cut.log, cut.log.finite_rows());
    let Some((axis, down)) = cut.down else { return Vec::new() };
    let height = |row: &Row| Height { time: row.time, height: -down * row.position[axis] };
    // A row that only repeats a fixed step would look like a landing.
    let is_repeat = |at: &usize| {
        let kept = &cut.frames.rows;
        kept.first() < Some(at) && Some(at) < kept.last() && kept.binary_search(at).is_err()
    };
    let steps = (0..rows.len()).filter(|at| !is_repeat(at));
    let mut track: Vec<Height> = steps.map(|at| height(&rows[at])).collect();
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
