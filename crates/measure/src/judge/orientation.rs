//! The orientation. Its error is the angle of the turn that takes the exact one to it, so q and -q are
//! the same, and so are angles a whole turn apart.

use std::f64::consts::{PI, TAU};

use truearc_model::scenario::{Axis, Orientation};
use truearc_model::state::State;
use truearc_model::vector::{add_scaled, cross, dot, length};

use super::deviation::{Deviation, Quantity};
use super::observation::{Observation, Observed};
use super::report::Report;
use super::rows::{Rows, largest};
use super::standard::Judge;

/// Of the angle turned through so far, as a position has of its path.
const SHARE_OF_TURN: f64 = 0.01;
/// In radians: for a body that nothing touches, and for one that a contact may rock.
const FLOOR: f64 = 1e-9;
const ROCKING: f64 = 0.01;
/// However far a body turns, a larger error than this is plain to see.
const MOST: f64 = 0.5;

impl Observation {
    /// Its position, velocity, spin and orientation, each less the exact one, if both have it. An axis
    /// that was not observed gives zero.
    #[doc(hidden)]
    pub fn offsets_from(&self, exact: &State) -> [Option<[f64; 3]>; 4] {
        let offset = |seen: &Observed, exact: Option<[f64; 3]>| {
            exact.filter(|_| !seen.is_empty()).map(|it| seen.offset_from(it))
        };
        [
            offset(&self.position, Some(exact.position)),
            offset(&self.velocity, Some(exact.velocity)),
            offset(&self.spin, exact.spin),
            exact.orientation.and(self.orientation).map(|it| turn_between(exact, it)),
        ]
    }
}

/// The turn from the exact orientation to an observed one, as a vector along its axis.
fn turn_between(exact: &State, seen: Orientation) -> [f64; 3] {
    let [x, y, z, w] = match (seen, exact.orientation()) {
        (Orientation::Angle(own), &[angle]) => {
            return [0.0, 0.0, (own - angle + PI).rem_euclid(TAU) - PI];
        }
        (Orientation::Angle(own), _) => about_z(own),
        (Orientation::Quaternion(own), _) => own,
    };
    let [a, b, c, d] =
        exact.orientation().try_into().unwrap_or_else(|_| about_z(exact.orientation()[0]));
    // The product of the observed quaternion and the conjugate of the exact one.
    let (own, other) = ([x, y, z], [a, b, c]);
    let axis = add_scaled(add_scaled(cross(other, own), d, own), -w, other);
    let (sine, cosine) = (length(axis), w * d + dot(own, other));
    if sine == 0.0 {
        return [if cosine == 0.0 { f64::NAN } else { 0.0 }; 3];
    }
    axis.map(|part| part / sine * 2.0 * libm::atan2(sine, cosine.abs()) * cosine.signum())
}

fn about_z(angle: f64) -> [f64; 4] {
    [0.0, 0.0, libm::sin(angle / 2.0), libm::cos(angle / 2.0)]
}

impl Judge<'_> {
    pub(super) fn judge_orientations(&self, rows: &Rows, report: &mut Report) {
        if rows.start.orientation.is_none() {
            return;
        }
        let spin = |state: &State| length(state.spin.unwrap_or_default());
        let top_spin = largest(rows.path().map(spin));
        let (mut before, mut turned, mut fastest) = (&rows.start, 0.0, 0.0_f64);
        let least = if self.reference.may_touch() { ROCKING } else { FLOOR };
        for (row, (seen, expected)) in rows.seen.iter().zip(&rows.expected).enumerate() {
            let now = &expected.state;
            turned += spin(before).midpoint(spin(now)) * (now.time - before.time);
            (before, fastest) = (now, fastest.max(spin(before)).max(spin(now)));
            // A first-order loop is up to a frame out, and may take an impact a frame early.
            let frame =
                if self.reference.jumps.is_empty() { fastest } else { top_spin } * rows.step;
            let default = (SHARE_OF_TURN * turned + frame).clamp(least, MOST);
            let limit = self.limits.orientation.unwrap_or(default);
            let Some(own) = seen.orientation else { continue };
            let turn = turn_between(&expected.state, own);
            let axis = (0..3).max_by(|&a, &b| turn[a].abs().total_cmp(&turn[b].abs())).unwrap_or(2);
            let is_finite = turn.iter().all(|part| part.is_finite());
            report.include(Deviation {
                step: row,
                line: None,
                time: seen.time,
                quantity: Quantity::Orientation,
                axis: Axis::ALL[axis],
                expected: 0.0,
                got: if is_finite { turn[axis] } else { f64::NAN },
                error: if is_finite { length(turn) } else { f64::INFINITY },
                allowed: limit + seen.orientation_precision + top_spin * seen.time_precision,
            });
        }
    }
}
