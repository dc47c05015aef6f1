//! An estimate of the rounding error, carried through events.
//!
//! Interval bounds would grow exponentially even on a plain floor. So errors are carried to first
//! order, with their correlations: a covariance over the position, velocity and time of the present
//! instant, mapped through each flight's Jacobian and each event's shift in time. Every flight adds
//! a fresh error of one unit ε = 2^(7 - precision) on each quantity. Errors may all have one sign,
//! so after n flights the standard deviation is multiplied by √n (Cauchy-Schwarz).

use std::array::from_fn;

use nalgebra::{Matrix3, SMatrix, SVector, Vector3};

use crate::num::dd::{Dd, power_of_two};
use crate::num::real::{Arithmetic, Real};
use crate::num::triple::Triple;
use crate::oracle::piece::Noise;
use crate::state::State;
use crate::vector::{difference, largest_component, length};

type Matrix = SMatrix<f64, 7, 7>;
type Column = SVector<f64, 7>;
const VELOCITY: usize = 3;
const TIME: usize = 6;

/// ε is 2 to this power, in units of the last place.
const UNIT_BITS: i32 = 7;
/// Quantities this many bits above the estimate are still taken to be equal.
const SLACK_BITS: i32 = 4;
const PROMISED_BITS: i32 = 64;

/// One flight, in plain `f64`.
pub(super) struct Stretch {
    /// At its start, middle and end.
    pub(super) states: [State; 3],
    pub(super) length: f64,
    /// The drag's rate in the middle.
    pub(super) pull: [f64; 3],
    pub(super) coefficient: f64,
    pub(super) wind: [f64; 3],
    /// At the end.
    pub(super) acceleration: [f64; 3],
}

pub(super) struct Uncertainty {
    /// In units of ε². `None` when no event can depend on the state, so that nothing amplifies.
    covariance: Option<Box<Matrix>>,
    flights: f64,
    /// The rate of change of each quantity at the end of the last flight.
    flow: Column,
    /// The largest size of each quantity so far.
    reached: Column,
}

fn stack(position: [f64; 3], velocity: [f64; 3], time: f64) -> Column {
    Column::from_iterator(position.into_iter().chain(velocity).chain([time]))
}

fn blocks(position: Matrix3<f64>, velocity: Matrix3<f64>) -> Matrix {
    let mut map = Matrix::identity();
    map.fixed_view_mut::<3, 3>(0, 0).copy_from(&position);
    map.fixed_view_mut::<3, 3>(VELOCITY, VELOCITY).copy_from(&velocity);
    map
}

impl Uncertainty {
    pub(super) fn new(start: &State, is_tracked: bool) -> Self {
        let covariance = is_tracked.then(|| Box::new(Matrix::zeros()));
        Self {
            covariance,
            flights: 0.0,
            flow: Column::zeros(),
            reached: stack(start.position, start.velocity, 0.0).abs(),
        }
    }

    pub(super) fn is_tracked(&self) -> bool {
        self.covariance.is_some()
    }

    pub(super) fn reach(&mut self, state: &State) {
        self.reached = self.reached.sup(&stack(state.position, state.velocity, state.time).abs());
    }

    pub(super) fn reach_velocity(&mut self, velocity: [f64; 3]) {
        self.reached = self.reached.sup(&stack([0.0; 3], velocity, 0.0).abs());
    }

    fn map(&mut self, jacobian: impl FnOnce() -> Matrix) {
        if let Some(covariance) = &mut self.covariance {
            let jacobian = jacobian();
            **covariance = jacobian * **covariance * jacobian.transpose();
        }
    }

    /// Adds an error of ε times `direction`. The floor keeps its square from underflowing.
    fn add(&mut self, direction: Column) {
        let direction = direction
            .map(|size| if size == 0.0 { 0.0 } else { size.abs().max(1e-150).copysign(size) });
        if let Some(covariance) = &mut self.covariance {
            **covariance += direction * direction.transpose();
        }
    }

    fn add_each(&mut self, sizes: Column) {
        for index in (0..7).filter(|&index| sizes[index] != 0.0) {
            self.add(Column::ith(index, sizes[index]));
        }
    }

    // An error in the velocity decays at the drag's rate, and along the airspeed u faster by c |u|.
    pub(super) fn fly(&mut self, stretch: &Stretch) {
        let Stretch { states: [start, middle, end], length: time, pull, .. } = *stretch;
        let airspeed = difference(middle.velocity, stretch.wind);
        let heading = Vector3::from(crate::vector::direction(airspeed).unwrap_or_default());
        let response = |of_rate: &dyn Fn(f64) -> f64| {
            let extra =
                of_rate(pull[0] + stretch.coefficient * length(airspeed)) - of_rate(pull[0]);
            Matrix3::from_diagonal(&Vector3::from(pull.map(of_rate)))
                + heading * heading.transpose() * extra
        };
        let travel = response(&|rate| {
            if rate * time < 1e-20 { time } else { -libm::expm1(-rate * time) / rate }
        });
        self.map(|| {
            let mut jacobian =
                blocks(Matrix3::identity(), response(&|rate| libm::exp(-rate * time)));
            jacobian.fixed_view_mut::<3, 3>(0, VELOCITY).copy_from(&travel);
            jacobian
        });

        // Only the move is rounded before an event is found; the new position is rounded after.
        let speeds: [f64; 3] =
            from_fn(|axis| start.velocity[axis].abs().max(end.velocity[axis].abs()));
        let moves = from_fn(|axis| {
            start.velocity[axis].abs() * travel[(axis, axis)] + end.velocity[axis].abs() * time
        });
        // A parabola is a handful of roundings, where an exponential or a series is a hundred or so.
        self.add_each(stack(moves, speeds, 0.0) * if pull == [0.0; 3] { 0.125 } else { 1.0 });
        self.flights += 1.0;
        self.flow = stack(end.velocity, stretch.acceleration, 1.0);
        self.reach(&middle);
        self.reach(&end);
    }

    /// Rounds the position and time of the instant reached, which only the next flight feels.
    pub(super) fn arrive(&mut self, state: &State) {
        const ONE_ROUNDING: f64 = 1.0 / 16.0;
        self.add_each(stack(state.position, [0.0; 3], state.time) * ONE_ROUNDING);
    }

    /// An error in the quantity that `gradient` picks out moves the instant, and all else with it.
    fn shift(&mut self, gradient: Column) {
        let (flow, rate) = (self.flow, gradient.dot(&self.flow));
        if rate != 0.0 {
            self.map(|| Matrix::identity() - flow * gradient.transpose() / rate);
        }
    }

    /// The flight ends where the position (given a `gap_noise`) or the velocity along `normal`
    /// reaches a set value.
    pub(super) fn meet(&mut self, normal: [f64; 3], gap_noise: Option<f64>) {
        let gradient = match gap_noise {
            Some(_) => stack(normal, [0.0; 3], 0.0),
            None => stack([0.0; 3], normal, 0.0),
        };
        self.add(gradient * gap_noise.unwrap_or(0.0));
        self.shift(gradient);
    }

    /// The flight ends at a set time.
    pub(super) fn meet_clock(&mut self) {
        self.shift(Column::ith(TIME, 1.0));
    }

    /// The part across a wall of an error in the velocity is reversed and scaled by `restitution`,
    /// and of one in the position by `position_restitution`.
    pub(super) fn bounce(
        &mut self,
        normal: [f64; 3],
        restitution: f64,
        position_restitution: Option<f64>,
    ) {
        let across = Vector3::from(normal) * Vector3::from(normal).transpose();
        let reflect = |restitution: f64| Matrix3::identity() - across - across * restitution;
        self.map(|| {
            blocks(
                position_restitution.map_or_else(Matrix3::identity, reflect),
                reflect(restitution),
            )
        });
    }

    pub(super) fn confine(&mut self, projector: [[f64; 3]; 3], position_too: bool) {
        let projector = Matrix3::from(projector);
        self.map(|| blocks(if position_too { projector } else { Matrix3::identity() }, projector));
    }

    pub(super) fn set_velocity(&mut self, axis: usize) {
        self.map(|| Matrix::identity() - Matrix::from_diagonal(&Column::ith(VELOCITY + axis, 1.0)));
    }

    /// The error of one quantity at a fixed time, in units of ε.
    fn error(&self, index: usize) -> f64 {
        let Some(covariance) = &self.covariance else { return 0.0 };
        let deviation = |index: usize| (covariance[(index, index)].abs() * self.flights).sqrt();
        if index == TIME {
            deviation(TIME)
        } else {
            deviation(index) + self.flow[index].abs() * deviation(TIME)
        }
    }

    /// The largest component so far, of the position or of the velocity.
    fn size(&self, first: usize) -> f64 {
        largest_component(from_fn(|axis| self.reached[first + axis]))
    }

    pub(super) fn keeps_promise<A: Arithmetic>(&self) -> bool {
        let allowed = libm::scalbn(1.0, (A::precision() - UNIT_BITS - PROMISED_BITS).min(500));
        let keeps = |first: usize| {
            (first..first + 3).all(|index| self.error(index) <= allowed * self.size(first))
        };
        keeps(0) && keeps(VELOCITY)
    }

    fn slack<A: Arithmetic>(&self, index: usize) -> Real<A> {
        Real::of(self.error(index) + self.reached[index])
            .shifted(UNIT_BITS + SLACK_BITS - A::precision())
    }

    fn slack_along<A: Arithmetic>(&self, direction: &Triple<A>, first: usize) -> Real<A> {
        let involved = direction.iter().zip(first..).filter(|(weight, _)| !weight.is_zero());
        involved.fold(Real::zero(), |sum, (weight, index)| sum + weight.abs() * self.slack(index))
    }

    /// How far from zero a distance along `direction` may be and still count as none.
    pub(super) fn position_slack<A: Arithmetic>(&self, direction: &Triple<A>) -> Real<A> {
        self.slack_along(direction, 0)
    }

    pub(super) fn velocity_slack<A: Arithmetic>(&self, direction: &Triple<A>) -> Real<A> {
        self.slack_along(direction, VELOCITY)
    }

    pub(super) fn time_slack<A: Arithmetic>(&self) -> Real<A> {
        self.slack(TIME)
    }

    /// How far the final rounding may look for an exact tie or zero: the estimate in the default
    /// build, but never near the promise. A velocity that has decayed is left alone.
    pub(super) fn noise(&self, velocity: [f64; 3]) -> Noise {
        let noise = |index: usize, own_size: f64| {
            let estimate =
                (self.error(index) + own_size) * power_of_two(UNIT_BITS - Dd::precision());
            estimate.min(own_size * power_of_two(-80))
        };
        let speed = |axis: usize| self.reached[VELOCITY + axis].min(velocity[axis].abs() * 1e6);
        Noise {
            position: from_fn(|axis| noise(axis, self.reached[axis])),
            velocity: from_fn(|axis| noise(VELOCITY + axis, speed(axis))),
        }
    }
}
