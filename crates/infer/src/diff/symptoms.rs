//! What only one of two logs shows: a damping that acts above a speed, a step that is unstable, and a
//! surface that is missed.

use truearc_model::vector::length;

use super::alignment::{Alignment, Match};
use super::edit::Edit;
use super::pair::{Pair, Piece, Track};
use super::relation::{Constant, Relation};
use crate::score::MARGIN;
use crate::segments::{Contact, Law, Segment};

/// A single frame obeys a law if it misses by under this share of what the damping does.
const OBEYS: f64 = 0.08;
/// What each such frame is worth in bits, and the most that count: they follow from each other.
const FRAME_BITS: f64 = 3.0;
const MOST_FRAMES: usize = 4;
const MOST_TRIED: usize = 32;
/// A loss is well known if its deviation is under this share of it.
const WELL_KNOWN: f64 = 0.05;
/// A velocity that keeps this near to -1 times itself is only jitter, or steps that beat against the frames.
const JITTER: f64 = 0.02;
/// A surface is flat if the velocity along it changes by under this share of the speed into it.
const FLAT: f64 = 0.2;
/// The frames within which two logs are at one place, and for which a body must then go on through it.
const SAME_PLACE: f64 = 3.0;
const THROUGH: f64 = 5.0;

/// A damping that acts only above a speed may hold the faster log at that speed, for one frame at a time.
/// It then has no segment there, but those frames lose the share that the slower log's segment does.
pub fn add_damping_above_a_speed(pair: &Pair, track: usize, alignment: &mut Alignment) {
    let own = &pair.tracks[track];
    let (series, ratio) = (&own.channels[1].series, pair.ratio());
    let is_matched = |place: usize| {
        let matched = alignment.matches.iter().filter(|it| it.places[0] == place);
        matched
            .flat_map(|it| &it.relations)
            .any(|it| it.edit == Some(Edit::Damping) && it.saving > MARGIN)
    };
    let evidence = |(place, piece): (usize, &Piece)| {
        let fit = &piece.segment.fit;
        let is_known = fit.law == Law::Damped && fit.loss.deviation < WELL_KNOWN * fit.loss.value;
        (is_known && !is_matched(place)).then_some(())?;
        let obeying = |loss: f64, is_alone: bool| {
            let obeys = |&at: &usize| {
                let (before, after) = (series.velocity(at - 1), series.velocity(at));
                let (lost, pushed) =
                    (loss * before, fit.push.value * series.steps[at] / series.hz.powi(2));
                let noise = 4.0 * series.errors[at];
                (after - before - pushed + lost).abs().max(noise) < OBEYS * lost.abs()
            };
            let counts =
                |at: &usize| obeys(at) && !(is_alone && (obeys(&(at - 1)) || obeys(&(at + 1))));
            let speeds: Vec<f64> = (3..series.len() - 1)
                .filter(counts)
                .map(|at| series.velocity(at - 1).abs())
                .collect();
            // They are all just above the one speed.
            let near = |own: &f64| {
                speeds
                    .iter()
                    .filter(|it| !is_alone || (*it / own - 1.0).abs() < fit.loss.value / 2.0)
                    .count()
            };
            speeds.iter().take(MOST_TRIED).map(near).max().unwrap_or(0).min(MOST_FRAMES) as f64
        };
        let saving =
            FRAME_BITS * (obeying(fit.loss.value, true) - obeying(fit.loss.value / ratio, false));
        let (constant, edit) = (Constant::Loss, Some(Edit::Damping));
        let relation = Relation {
            constant,
            values: [fit.loss; 2],
            edit,
            power: 1,
            is_added: false,
            saving,
            deviations: 0.0,
        };
        Some(Match { track, places: [place, usize::MAX], relations: vec![relation] })
    };
    let found = own.pieces[0].iter().enumerate().filter_map(evidence);
    let best = found.max_by(|a, b| a.relations[0].saving.total_cmp(&b.relations[0].saving));
    if let Some(best) = best.filter(|it| it.relations[0].saving > 0.0) {
        alignment.saving += best.relations[0].saving;
        alignment.matches.push(best);
    }
}

/// A segment of the slower log in which a frame's drag reverses the velocity, or a spring's swing grows.
pub fn unstable<'a>(pair: &'a Pair) -> Option<(&'a Track, &'a Segment)> {
    let hz = pair.rates[0];
    let is_unstable = |it: &&Piece| {
        let fit = &it.segment.fit;
        // The recurrence has a root below -1 once `stiffness h² + 2 loss > 4`.
        let swing = fit.stiffness.value / (hz * hz) + 2.0 * fit.loss.value;
        let reverses = fit.loss.value - 1.0 > 3.0 * fit.loss.deviation + JITTER;
        let turns = fit.velocities.windows(3).any(|it| (it[1] - it[0]) * (it[2] - it[1]) < 0.0);
        (reverses || swing > 4.0)
            && (swing - 4.0).abs() > JITTER
            && turns
            && fit.residual < fit.floor.max(JITTER * it.top_speed / hz)
    };
    let mut tracks = pair.tracks.iter().filter(|_| !pair.is_stepped());
    tracks.find_map(|track| Some((track, &track.pieces[0].iter().find(is_unstable)?.segment)))
}

/// A contact of the faster log, where the slower one comes to the same place and carries on through it.
pub fn tunnelling(pair: &Pair) -> Option<Contact> {
    let (slow, frame) = (pair.logs[0], pair.frame());
    (!pair.is_stepped()).then_some(())?;
    let own = slow.contacts();
    pair.logs[1].contacts().into_iter().find(|contact| {
        let ([before, after], axis) = (contact.velocities, contact.axis);
        let is_flat = (0..3)
            .all(|it| it == axis || (after[it] - before[it]).abs() < FLAT * before[axis].abs());
        let rows = &slow.log.rows;
        let row = |time: f64| &rows[rows.partition_point(|it| it.time < time).min(rows.len() - 1)];
        let apart = slow.log.position.distance(row(contact.time).position, contact.position);
        let beyond = row(contact.time + (THROUGH + SAME_PLACE) * frame).position[axis]
            - contact.position[axis];
        let turns_too = own
            .iter()
            .any(|it| it.axis == axis && (it.time - contact.time).abs() < 4.0 * THROUGH * frame);
        is_flat
            && !turns_too
            && apart < SAME_PLACE * frame * length(before)
            && beyond / before[axis] > THROUGH * frame
    })
}
