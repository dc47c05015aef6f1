//! Which segment of one log is which of the other: sequence alignment, by the bits that it saves.

use super::edit::Edit;
use super::matching::Matching;
use super::pair::{AT_ONCE, Pair, Piece, Track};
use super::relation::Relation;
use crate::score::{digits, either, miss};

/// Two segments that have no more to do with each other may start this far apart, in seconds.
const ANY_TIME: f64 = 1.5;
/// Saying that two segments start at unrelated times.
const UNTIMELY: f64 = 2.5;
/// Segments that both last long are likelier twins than any two that last this long, in seconds.
const BRIEF: f64 = 0.1;
/// The most segments of either log that are skipped between two matches, if the second is to be timed from
/// the first; and the furthest that a segment's place may be from its twin's.
const MOST_SKIPPED: usize = 2;
const BAND: usize = 16;

/// Two pieces of a track, by their places, and how their constants stand.
#[derive(Clone, Debug)]
pub struct Match {
    pub track: usize,
    pub places: [usize; 2],
    pub relations: Vec<Relation>,
}

impl Match {
    /// Its two pieces, unless only the first log has one.
    pub fn twins<'a>(&self, pair: &'a Pair) -> Option<[&'a Piece; 2]> {
        let [slow, fast] = &pair.tracks[self.track].pieces;
        Some([slow.get(self.places[0])?, fast.get(self.places[1])?])
    }
}

#[derive(Clone, Debug, Default)]
pub struct Alignment {
    pub matches: Vec<Match>,
    pub saving: f64,
}

/// How far apart the same key is pressed in two logs: a standard deviation in seconds, and the waits.
#[derive(Clone, Copy)]
pub struct Timing<'a> {
    pub slop: f64,

    pub is_scripted: bool,
    pub delays: &'a [f64],
}

impl Timing<'_> {
    fn saving(&self, delay: f64, expected: f64) -> f64 {
        -either(miss((delay - expected) / self.slop) - digits(ANY_TIME / 3.0, self.slop), UNTIMELY)
    }
}

/// The segments of a script's logs that start at one time, however unlike they are.
pub fn simultaneous(pair: &Pair) -> Vec<Match> {
    let mut matches = Vec::new();
    for (at, track) in pair.tracks.iter().enumerate() {
        for (i, first) in track.pieces[0].iter().enumerate() {
            let is_twin = |it: &Piece| {
                (it.segment.start - first.segment.start).abs() < AT_ONCE * pair.frame()
            };
            let Some(j) = track.pieces[1].iter().position(is_twin) else { continue };
            let pieces = [first, &track.pieces[1][j]];
            let matching = Matching {
                pair,
                track,
                pieces,
                edits: &[],
                key_slop: pair.frame(),
                is_scripted: true,
            };
            matches.push(Match { track: at, places: [i, j], relations: matching.relations() });
        }
    }
    matches
}

/// A match, with the best chain of matches that ends in it.
struct Link {
    own: Match,
    delay: f64,
    total: f64,
    previous: Option<usize>,
}

pub fn align(pair: &Pair, track: usize, edits: &[Edit], timing: Timing) -> Alignment {
    let whole @ Track { pieces: [slow, fast], .. } = &pair.tracks[track];
    let mut links: Vec<Link> = Vec::new();
    for (i, first) in slow.iter().enumerate() {
        for (j, second) in fast.iter().enumerate().filter(|it| it.0.abs_diff(i) <= BAND) {
            let pieces = [first, second];
            let way = pieces.map(|it| it.segment.fit.speed.value + it.segment.last_speed());
            let are_opposed = way[0] * way[1] < -first.top_speed * second.top_speed;
            let matching = Matching {
                pair,
                track: whole,
                pieces,
                edits,
                key_slop: timing.slop * 2f64.sqrt(),
                is_scripted: timing.is_scripted,
            };
            let relations = if are_opposed { Vec::new() } else { matching.relations() };
            if relations.is_empty() {
                continue;
            }
            let delay = second.segment.start - first.segment.start;
            let afresh =
                timing.delays.iter().map(|&it| timing.saving(delay, it)).fold(f64::MIN, f64::max);
            let (mut total, mut previous) = (afresh, None);
            for (at, link) in links.iter().enumerate() {
                let [a, b] = link.own.places;
                if a < i && b < j {
                    let is_next = i - a <= MOST_SKIPPED + 1 && j - b <= MOST_SKIPPED + 1;
                    let follows = if is_next { timing.saving(delay, link.delay) } else { afresh };
                    let chained = link.total + follows.max(afresh);
                    if chained > total {
                        (total, previous) = (chained, Some(at));
                    }
                }
            }
            let shared =
                pieces.map(|it| it.segment.duration()).into_iter().fold(ANY_TIME, f64::min);
            let own = digits(shared, BRIEF) + matching.saving(&relations);
            let is_worth_keeping = own + timing.saving(0.0, 0.0) > 0.0;
            let matched = Match { track, places: [i, j], relations };
            links.extend(is_worth_keeping.then_some(Link {
                own: matched,
                delay,
                total: total + own,
                previous,
            }));
        }
    }
    let last = links.iter().filter(|it| it.total > 0.0).max_by(|a, b| a.total.total_cmp(&b.total));
    let chain = std::iter::successors(last, |link| link.previous.map(|at| &links[at]));
    let mut matches: Vec<Match> = chain.map(|link| link.own.clone()).collect();
    matches.reverse();
    Alignment { matches, saving: last.map_or(0.0, |it| it.total) }
}
