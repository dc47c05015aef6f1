//! Two logs of one game, as the tracks that are compared. The lower rate is first.

use truearc_message::digits::brief;

use super::coordinate::Coordinate;
use super::edit::Edit;
use super::{steering, whole_numbers};
use crate::segments::{Channel, Estimate, Law, Segment, Segments};

/// Rates that are nearer than this ratio are one: uneven frames move a log's mean by as much.
const DISTINCT_RATES: f64 = 1.02;
/// A velocity has jumped if it changes by more than this many frames of acceleration, and this share.
const FRAMES_OF_PUSH: f64 = 2.5;
const LEAST_JUMP: f64 = 0.03;
/// Two numbers of one log that are within this share are one constant.
const SAME_CONSTANT: f64 = 0.01;
/// A last frame has its whole gain if it lacks under this share of it.
const WHOLE_GAIN: f64 = 0.05;
/// Segments start at one time if they do within this many frames.
pub const AT_ONCE: f64 = 2.5;
/// At a corner, the velocity or the acceleration changes by this share.
const CORNER: f64 = 0.25;
/// A body sinks into a surface by one frame's move at the most. This allows for a long frame.
const DEEPEST: f64 = 2.0;
/// The most segments of a track that are matched.
const MOST_SEGMENTS: usize = 80;

pub fn are_distinct([slow, fast]: [f64; 2]) -> bool {
    fast > DISTINCT_RATES * slow
}

/// A segment in which the body moves for some frames, with what is around it.
#[derive(Clone)]
pub struct Piece {
    pub segment: Segment,
    /// The velocity just before it, and just after it. A log's end has none.
    pub before: Option<f64>,
    pub after: Option<f64>,
    /// Whether it starts with a jump in the velocity.
    pub is_launch: bool,
    /// The pushes of the segments on either side.
    pub neighbours: [Option<Estimate>; 2],
    /// The speed and the push on the other axes, at its start.
    pub across: [f64; 2],
    /// The length of its first frame, in usual frames.
    pub first_step: f64,
    pub top_speed: f64,

    /// Whether an earlier piece has its speed, and its push.
    pub repeats: [bool; 2],

    /// Whether it starts and ends with a plain change, and is no part of a longer move.
    pub is_whole: bool,
    /// Whether any other has its speed.
    pub recurs: bool,
    /// Whether it plainly goes on at the last speed of a push, and whether it is a push that ends short of a
    /// whole frame's gain, or at a standstill.
    pub coasts: bool,
    pub meets_limit: bool,
}

pub struct Track {
    pub coordinate: Coordinate,
    pub channels: [Channel; 2],
    pub pieces: [Vec<Piece>; 2],

    /// The roundings that its digits allow.
    pub roundings: Vec<Edit>,

    /// Whether its moves alternate between two whole numbers, as when a remainder is kept.
    pub dithers: bool,
}

pub struct Pair<'a> {
    pub logs: [&'a Segments<'a>; 2],
    /// Of the game's steps.
    pub rates: [f64; 2],
    pub tracks: Vec<Track>,
    /// How much later the second log may have been played: not at all, or as the first moves show.
    pub delays: Vec<f64>,
}

impl<'a> Pair<'a> {
    pub fn new(logs: [&'a Segments<'a>; 2]) -> Self {
        let on_axis = |axis: usize| {
            let [slow, fast] = logs.map(|log| log.axes[axis].clone());
            Some((Coordinate::Axis(axis), [slow?, fast?]))
        };
        let mut channels: Vec<_> = (0..3).filter_map(on_axis).collect();
        channels.retain(|(_, both)| both.iter().flat_map(|it| &it.segments).any(|it| it.moves));
        let channels = steering::if_shorter(logs, channels);
        let track = |(coordinate, both): &(Coordinate, [Channel; 2])| {
            let is_axis = |it: &Coordinate| matches!(it, Coordinate::Axis(_));
            let others = channels.iter().filter(|it| it.0 != *coordinate && is_axis(&it.0));
            let others = others.filter(|_| is_axis(coordinate));
            let pieces = [0, 1].map(|at| pieces(&both[at], others.clone().map(|it| &it.1[at])));
            let roundings = match *coordinate {
                Coordinate::Axis(axis) => whole_numbers::allowed(logs, both, axis),
                _ => Vec::new(),
            };
            let dithers = !both.iter().all(|it| whole_numbers::loses_remainder(&it.series));
            Track { coordinate: *coordinate, channels: both.clone(), pieces, roundings, dithers }
        };
        let mut tracks: Vec<Track> = channels.iter().map(track).collect();
        (0..2).for_each(|at| {
            mark_repeats(tracks.iter_mut().flat_map(|it| &mut it.pieces[at]).collect())
        });
        let first_move = |track: &Track, at: usize| Some(track.pieces[at].first()?.segment.start);
        let each = tracks.iter().filter_map(|it| Some(first_move(it, 1)? - first_move(it, 0)?));
        let delays = std::iter::once(0.0).chain(each).collect();
        Self { logs, rates: logs.map(|log| log.frames.hz), tracks, delays }
    }

    pub fn ratio(&self) -> f64 {
        self.rates[1] / self.rates[0]
    }

    /// That of the frames, which is another if they draw a fixed step.
    pub fn drawn_ratio(&self) -> f64 {
        self.logs[1].frames.drawn_hz / self.logs[0].frames.drawn_hz
    }

    /// The log whose frame rate is nearer to this.
    pub fn nearest(&self, hz: f64) -> usize {
        let off = self.logs.map(|it| libm::log(it.frames.drawn_hz / hz).abs());
        usize::from(off[1] < off[0])
    }

    /// The axes that both logs have.
    pub fn present(&self) -> [bool; 3] {
        self.logs[0].log.position.within(&self.logs[1].log.position).present
    }

    /// A number of each log, in words.
    pub fn both(&self, values: [f64; 2]) -> String {
        let [own, rates] =
            [values, self.logs.map(|it| it.frames.drawn_hz)].map(|both| both.map(brief));
        format!("{} at {} Hz and {} at {} Hz", own[0], rates[0], own[1], rates[1])
    }

    /// The sign of gravity on a track, if it is along that.
    pub fn down_on(&self, track: &Track) -> Option<f64> {
        self.logs[1].down.filter(|it| track.coordinate == Coordinate::Axis(it.0)).map(|it| it.1)
    }

    /// The longest that either log waits for a step.
    pub fn frame(&self) -> f64 {
        1.0 / self.rates[0].min(self.rates[1])
    }

    /// Whether either logs a fixed step once a drawn frame.
    pub fn is_stepped(&self) -> bool {
        self.logs.iter().any(|log| log.frames.is_stepped())
    }
}

/// A constant that comes again is the same line of the game, and no new evidence.
fn mark_repeats(mut pieces: Vec<&mut Piece>) {
    let constants =
        |it: &Piece| [it.segment.fit.speed, it.segment.fit.push].map(|it| it.value.abs());
    let all: Vec<[f64; 2]> = pieces.iter().map(|it| constants(it)).collect();
    for (place, piece) in pieces.iter_mut().enumerate() {
        let is_same = |other: &[f64; 2], at: usize| {
            (other[at] - all[place][at]).abs() < SAME_CONSTANT * other[at]
        };
        piece.repeats = [0, 1].map(|at| all[..place].iter().any(|it| is_same(it, at)));
        piece.recurs = all.iter().filter(|it| is_same(it, 0)).count() > 1;
    }
}

fn is_corner(before: &Segment, after: &Segment, hz: f64) -> bool {
    let differ =
        |[a, b]: [f64; 2], blur: f64| (a - b).abs() > CORNER * a.abs().max(b.abs()) + 3.0 * blur;
    let pulls = [before, after].map(|it| it.acceleration(*after.rows.start(), hz));
    let blur = |of: fn(&Segment) -> f64| of(before) + of(after);
    differ(
        [before.last_speed(), after.fit.speed.value],
        blur(|it| it.fit.speed.deviation) + pulls[0].abs() / hz,
    ) || differ(
        pulls,
        blur(|it| it.fit.push.deviation + it.fit.speed.value.abs() * LEAST_JUMP / it.duration()),
    )
}

/// Whether a steady move has just the last speed of the push before it. A limit would cut the last frame's
/// gain short.
fn ends_freely(push: &Segment, steady: &Segment, hz: f64) -> bool {
    let gap = (steady.fit.speed.value - push.last_speed()).abs();
    let blur = push.fit.speed.deviation + steady.fit.speed.deviation;
    [push.fit.law, steady.fit.law] == [Law::Pushed, Law::Steady]
        && gap + blur < WHOLE_GAIN * push.fit.push.value.abs() / hz
}

/// Whether a body only eases back out of a surface. That is an engine's contact solver, and not the game's loop.
fn is_depenetration(piece: &Piece, hz: f64) -> bool {
    let fit = &piece.segment.fit;
    let travel = fit.velocities.iter().map(|it| it.abs()).sum::<f64>() / hz;
    let eases = fit.law == Law::Damped && piece.segment.last_speed().abs() < fit.speed.value.abs();
    piece.before.is_some_and(|impact| {
        eases && impact * fit.speed.value < 0.0 && travel < DEEPEST * impact.abs() / hz
    })
}

fn pieces<'a>(channel: &Channel, others: impl Iterator<Item = &'a Channel> + Clone) -> Vec<Piece> {
    let hz = channel.series.hz;
    let lasting: Vec<&Segment> = channel.segments.iter().filter(|it| !it.is_brief()).collect();
    let piece = |(at, &segment): (usize, &&Segment)| {
        let (first, speed) = (*segment.rows.start(), segment.fit.speed);
        let beside = [at.checked_sub(1).map(|it| lasting[it]), lasting.get(at + 1).copied()];
        let before = beside[0].map(|it| it.last_speed() * f64::from(it.moves));
        let pulls =
            beside[0].into_iter().chain([segment]).map(|it| it.acceleration(first, hz).abs());
        let unseen = first - beside[0].map_or(0, |it| *it.rows.end());
        let gradual = pulls.fold(0.0, f64::max) * (FRAMES_OF_PUSH + unseen as f64) / hz
            + 3.0 * (speed.deviation + beside[0].map_or(0.0, |it| it.fit.speed.deviation))
            + LEAST_JUMP * speed.value.abs();
        let push = |it: &Segment| (it.moves && it.fit.law != Law::Steady).then_some(it.fit.push);
        let across = |of: &dyn Fn(&Channel) -> f64| others.clone().map(of).fold(0.0, libm::hypot);
        let early = first + segment.frames().min(FRAMES_OF_PUSH as usize);
        let push_at = |it: &Channel| it.segment_at(early).and_then(push).map_or(0.0, |it| it.value);
        Piece {
            before,
            after: beside[1].map(|it| it.fit.speed.value * f64::from(it.moves)),
            is_launch: (speed.value - before.unwrap_or(0.0)).abs() > gradual,
            neighbours: beside.map(|it| it.and_then(push)),
            across: [across(&|it| it.velocity(early)), across(&push_at)],
            first_step: channel.series.steps[first + 1],
            top_speed: segment.fit.velocities.iter().fold(0.0, |most, it| it.abs().max(most)),
            segment: segment.clone(),

            repeats: [false; 2],

            recurs: false,

            is_whole: beside[0].is_none_or(|it| is_corner(it, segment, hz))
                && beside[1].is_some_and(|it| is_corner(segment, it, hz)),
            coasts: beside[0].is_some_and(|it| ends_freely(it, segment, hz)),
            meets_limit: beside[1].is_some_and(|it| {
                let gap = it.fit.speed.value * f64::from(it.moves) - segment.last_speed();
                gap.abs() <= FRAMES_OF_PUSH * segment.fit.push.value.abs() / hz
                    && !(it.moves && ends_freely(segment, it, hz))
            }),
        }
    };
    let moving = lasting.iter().enumerate().filter(|it| it.1.moves).map(piece);
    moving.filter(|it| !is_depenetration(it, hz)).take(MOST_SEGMENTS).collect()
}
