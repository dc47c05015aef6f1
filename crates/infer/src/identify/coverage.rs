//! How much of a log a fit accounts for.

use truearc_loop::Body;
use truearc_model::vector::{difference, length};

use super::fit::Fit;
use super::model::Evidence;
use crate::segments::{Law, Segments};

/// A frame follows a law if their accelerations are within this share.
const FOLLOWS: f64 = 0.1;

/// Of the frames in which the velocity changes, the share that were fitted or that follow the fit's law.
/// Standing and coasting need no law, so they count neither way.
pub fn explained(fit: &Fit, evidence: &Evidence, cut: &Segments) -> f64 {
    let (frames, hz) = (&cut.frames, cut.frames.hz);
    let Some(dynamics) = evidence.dynamics(fit.rule, fit.forces, &fit.unknowns) else { return 0.0 };
    let segments = |frame: usize| {
        cut.channels().filter_map(move |(axis, it)| Some((axis, it.segment_at(frame)?)))
    };
    let changes = |frame: &usize| {
        segments(*frame).any(|(_, it)| it.moves && !it.is_brief() && it.fit.law > Law::Steady)
    };
    let follows = |&frame: &usize| {
        let mut logged = [0.0; 3];
        segments(frame).for_each(|(axis, it)| logged[axis] = it.acceleration(frame, hz));
        let (position, velocity) = (frames.row(frame).position, cut.velocity(frame));
        let body = Body { position, velocity, spin: fit.unknowns.lift, ..Body::default() };
        let h = evidence.steps.hz.recip();
        let fitted = difference(dynamics.step(body, 0.0, h).velocity, velocity).map(|it| it / h);
        // A run along the floor is the player's, and takes nothing from a flight's law.
        let along = |vector: [f64; 3]| {
            [0, 1, 2].map(|axis| if fitted[axis] == 0.0 { 0.0 } else { vector[axis] })
        };
        evidence.flights.iter().any(|it| it.range.contains(&frames.rows[frame]))
            || length(difference(along(logged), fitted)) < FOLLOWS * length(fitted)
    };
    let changing: Vec<usize> = (1..=cut.last_frame()).filter(changes).collect();
    if changing.is_empty() {
        return 1.0;
    }
    changing.iter().filter(|it| follows(it)).count() as f64 / changing.len() as f64
}
