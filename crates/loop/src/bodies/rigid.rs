//! One body's numbers, and its orientation.

use std::array::from_fn;

use truearc_model::state::State;
use truearc_model::vector::{add_scaled, cross, dot};

/// A velocity and a spin, or what changes them.
pub(super) type Twist = [[f64; 3]; 2];

#[derive(Clone, Copy, Debug)]
pub(super) struct Rigid {
    pub(super) position: [f64; 3],
    /// A quaternion, in 2D too.
    pub(super) turn: [f64; 4],
    /// In 2D, the angle that is not wrapped.
    pub(super) angle: f64,
    pub(super) twist: Twist,
}

impl Rigid {
    pub(super) fn of(state: &State) -> Self {
        let (turn, angle) = match *state.orientation() {
            [x, y, z, w] => ([x, y, z, w], 0.0),
            [angle] => (about_z(angle), angle),
            _ => (about_z(0.0), 0.0),
        };
        let twist = [state.velocity, state.spin.unwrap_or_default()];
        Self { position: state.position, turn, angle, twist }
    }

    /// With the columns of `start`.
    pub(super) fn state(&self, time: f64, start: &State) -> State {
        let unsigned = |vector: [f64; 3]| vector.map(|part| part + 0.0);
        let turn = if start.dimensions == 2 { [0.0, 0.0, 0.0, self.angle] } else { self.turn };
        State {
            time,
            position: unsigned(self.position),
            velocity: unsigned(self.twist[0]),
            spin: start.spin.map(|_| unsigned(self.twist[1])),
            orientation: start.orientation.map(|_| turn.map(|part| part + 0.0)),
            ..*start
        }
    }

    /// From the body's axes to the world's, or with a `sign` of -1 back.
    pub(super) fn rotated(&self, vector: [f64; 3], sign: f64) -> [f64; 3] {
        let [x, y, z, w] = self.turn;
        let axis = [x, y, z].map(|part| part * sign);
        let twice = cross(axis, vector).map(|part| part * 2.0 / (dot(axis, axis) + w * w));
        add_scaled(add_scaled(vector, w, twice), 1.0, cross(axis, twice))
    }

    /// Moves and turns for a time at the rates that another body has. A quaternion's is (ω, 0) q / 2.
    pub(super) fn drift(&mut self, span: f64, by: &Self, dimensions: usize) {
        let ([velocity, spin], [x, y, z, w]) = (by.twist, by.turn);
        self.position = add_scaled(self.position, span, velocity);
        self.angle += span * spin[2];
        let [a, b, c] = add_scaled(cross(spin, [x, y, z]), w, spin);
        let rate = [a, b, c, -dot(spin, [x, y, z])];
        self.turn = from_fn(|part| self.turn[part] + span / 2.0 * rate[part]);
        if dimensions == 2 {
            self.turn = about_z(self.angle);
        }
    }

    pub(super) fn kick(&mut self, span: f64, rates: Twist) {
        self.twist = from_fn(|part| add_scaled(self.twist[part], span, rates[part]));
    }

    pub(super) fn normalize(&mut self) {
        let length = self.turn.into_iter().fold(0.0, libm::hypot);
        self.turn = self.turn.map(|part| part / length);
    }
}

fn about_z(angle: f64) -> [f64; 4] {
    [0.0, 0.0, libm::sin(angle / 2.0), libm::cos(angle / 2.0)]
}
