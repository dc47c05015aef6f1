//! A body that steers, as a distance along its path and a heading.
//!
//! A car's x and y follow no simple law while it turns, but its speed and its heading do.

use std::f64::consts::{PI, TAU};

use super::coordinate::Coordinate;
use crate::segments::{Channel, Law, Segments, Series};

/// A heading is measured from a move of this many deviations of the noise.
const CLEAR_MOVE: f64 = 30.0;
/// The share of the moves that must be so clear, and that must turn.
const MOSTLY_CLEAR: f64 = 0.7;
const SOME_TURNING: f64 = 0.05;
/// A frame turns if its heading changes by this many deviations, and by less than a corner, in radians.
const TURNS: f64 = 3.0;
const CORNER: f64 = 0.5;
/// The new description must be at most this share of the old: the fix for an axis is the plainer.
const SHORTER: f64 = 0.9;

type Tracks = Vec<(Coordinate, [Channel; 2])>;

/// The tracks, with two axes replaced by a distance and a heading if those describe both logs more briefly.
pub fn if_shorter(logs: [&Segments; 2], mut tracks: Tracks) -> Tracks {
    let bits = |both: &[Channel; 2]| both[0].bits() + both[1].bits();
    for [first, second] in [[0, 1], [0, 2]].into_iter().filter(|it| it[1] < tracks.len()) {
        let plane = [&tracks[first].1, &tracks[second].1];
        let series = [0, 1].map(|at| polar(logs[at], plane.map(|it| &it[at].series)));
        let [Some(slow), Some(fast)] = series else { continue };
        let cut = |it: &Series| Channel::cut(&Channel::with_best_move(it.clone()), None);
        let [distance, heading] = [0, 1].map(|at| [cut(&slow[at]), cut(&fast[at])]);
        // A body that swings about a point has a spring in its distance too, and is not steered.
        let swings =
            distance.iter().all(|it| it.segments.iter().any(|it| it.fit.law == Law::Sprung));
        if !swings && bits(&distance) + bits(&heading) < SHORTER * (bits(plane[0]) + bits(plane[1]))
        {
            tracks[first] = (Coordinate::Distance, distance);
            tracks[second] = (Coordinate::Heading, heading);
            break;
        }
    }
    tracks
}

/// The distance and the heading, if the body turns and its log is fine enough to show that.
fn polar(log: &Segments, [x, y]: [&Series; 2]) -> Option<[Series; 2]> {
    let noise = |at: usize| libm::hypot(x.errors[at], y.errors[at]);
    let (mut distances, mut headings, mut blurs) = (vec![0.0], vec![f64::NAN], vec![0.0]);
    let [mut moving, mut clear, mut turning] = [0.0; 3];
    for at in 1..x.len() {
        let [dx, dy] = [x, y].map(|it| it.values[at] - it.values[at - 1]);
        let (moved, last) = (libm::hypot(dx, dy), headings[at - 1]);
        let (is_clear, blur) = (moved > CLEAR_MOVE * noise(at), noise(at) / moved);
        let turn = (libm::atan2(dy, dx) - last + PI).rem_euclid(TAU) - PI;
        moving += f64::from(moved > noise(at));
        clear += f64::from(is_clear);
        turning += f64::from(is_clear && (TURNS * blur..CORNER).contains(&turn.abs()));
        distances.push(distances[at - 1] + moved);
        headings.push(match (is_clear, last.is_nan()) {
            (true, true) => libm::atan2(dy, dx),
            (true, false) => last + turn,
            (false, _) => last,
        });
        blurs.push(if is_clear { blur } else { 0.0 });
    }
    (clear > MOSTLY_CLEAR * moving && turning > SOME_TURNING * clear).then_some(())?;
    let first = *headings.iter().find(|it| !it.is_nan())?;
    headings.iter_mut().filter(|it| it.is_nan()).for_each(|it| *it = first);
    let errors = (0..x.len()).map(noise).collect();
    Some([Series::new(&log.frames, distances, errors), Series::new(&log.frames, headings, blurs)])
}
