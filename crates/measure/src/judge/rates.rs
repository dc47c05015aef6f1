//! The velocity and the spin.
//!
//! Sound engines keep a velocity that is half a step early or late, and a run whose position is within
//! tolerance may still take a bounce a few frames off. So by default a velocity may lie anywhere
//! between the reference's nearby values and the slopes of the run's own positions, which have been
//! judged already. A spin has no such slope.

use std::array::from_fn;

use truearc_message::error::Result;
use truearc_model::state::State;
use truearc_model::vector::{add_scaled, length};

use super::deviation::{Deviation, Quantity};
use super::observation::Observed;
use super::report::Report;
use super::rows::{Rows, largest};
use super::standard::Judge;
use crate::measure::energy;

/// Of the top speed on an axis, for a velocity whose positions are there to compare it with. An engine
/// may damp it once more than the move had, which takes about this much at 60 Hz.
const SHARE_BESIDE_POSITIONS: f64 = 0.02;
/// Of the top value, for a spin or a velocity that stands alone.
const SHARE_ALONE: f64 = 0.05;
/// Of the top speed on any axis: a contact solver leaks this much from one axis to another.
const LEAK: f64 = 0.002;
/// For a body that does not move.
const FLOOR: f64 = 1e-9;
/// The steps by which a value may be early or late: one for the convention, and one for a button.
const STEPS_OFF: f64 = 2.0;
/// The steps of gravity that a resting body may have in its velocity: one, with a margin for uneven frames.
const RESTING_STEPS: f64 = 1.5;
/// The jumps around one row that are looked at; a ball that comes to rest has dozens.
const MOST_JUMPS: usize = 4;
/// How many rows early or late a run that has drifted may take a jump.
const MOST_DRIFT: usize = 32;
/// The two sides of a jump are read this share of the window away from it.
const JUMP_WIDTH: f64 = 1e-6;

/// The least and the greatest of some values, on each axis.
#[derive(Clone, Copy)]
struct Hull {
    least: [f64; 3],
    most: [f64; 3],
}

impl Hull {
    fn of(value: [f64; 3]) -> Self {
        Self { least: value, most: value }
    }

    fn include(&mut self, value: [f64; 3]) {
        self.least = from_fn(|axis| self.least[axis].min(value[axis]));
        self.most = from_fn(|axis| self.most[axis].max(value[axis]));
    }

    fn widen(&mut self, by: [f64; 3]) {
        (self.least, self.most) =
            (add_scaled(self.least, -1.0, by), add_scaled(self.most, 1.0, by));
    }

    /// The point of it that is nearest to a reading, or `otherwise` on an axis that has no number.
    fn nearest(&self, reading: &Observed, otherwise: [f64; 3]) -> [f64; 3] {
        from_fn(|axis| match reading.values[axis] {
            Some(own) if own.is_finite() => own.max(self.least[axis]).min(self.most[axis]),
            _ => otherwise[axis],
        })
    }

    /// The first axis on which a reading is further outside it than is allowed.
    fn breach(&self, reading: &Observed, allowed: [f64; 3]) -> Option<usize> {
        let offset = reading.offset_from(self.nearest(reading, self.least));
        (0..3).find(|&axis| offset[axis].abs() > allowed[axis] + reading.precision)
    }
}

impl Judge<'_> {
    /// A default tolerance is applied only if nothing else fails: a wrong path has a wrong velocity
    /// too, and the path says more of the cause.
    pub(super) fn judge_rates(&mut self, rows: &Rows, report: &mut Report) -> Result<()> {
        let mut judged = vec![(Quantity::Velocity, self.limits.velocity)];
        judged.extend(rows.start.spin.map(|_| (Quantity::Spin, self.limits.spin)));
        let defaults = judged.iter().map(|&(quantity, _)| self.default_limits(rows, quantity));
        let (defaults, mut by_default): (Vec<[f64; 3]>, _) = (defaults.collect(), None);
        for (row, seen) in rows.seen.iter().enumerate() {
            if seen.velocity.is_empty() && seen.spin.is_empty() {
                continue;
            }
            let nearest = self.nearest_across_jumps(rows, row)?;
            for (&(quantity, given), &default) in judged.iter().zip(&defaults) {
                let (reading, limit) = (quantity.in_row(seen), given.unwrap_or(f64::MAX));
                let Some(mut found) = Deviation::measure(row, quantity, reading, &nearest, limit)
                else {
                    continue;
                };
                if found.is_failure() && report.is_clear_until(row) {
                    let exact = &rows.expected[row].state;
                    found.allowed += self.reference.blur(seen, exact, quantity)?;
                }
                report.include(found);
                if given.is_none() && report.first_failure.or(by_default).is_none() {
                    by_default = self.excess(rows, row, quantity, &nearest, default)?;
                }
            }
            if let Some(error) = self.energy_error(rows, row, &nearest) {
                report.max_energy_error = Some(report.max_energy_error.unwrap_or(0.0).max(error));
            }
        }
        report.first_failure = report.first_failure.or(by_default);
        Ok(())
    }

    /// How far outside its hull a velocity or a spin may be, on each axis.
    fn default_limits(&self, rows: &Rows, quantity: Quantity) -> [f64; 3] {
        let leak = (LEAK * rows.top_speed().max(self.reference.others_speed())).max(FLOOR);
        if quantity == Quantity::Spin {
            let top = largest(rows.path().map(|state| length(quantity.of(state))));
            let radius = self.reference.scenario.map_or(0.0, |scenario| scenario.radius());
            let tremble = leak + SHARE_ALONE * length(self.resting_velocity(rows));
            let rolling = if radius > 0.0 { tremble / radius } else { FLOOR };
            return [(SHARE_ALONE * top).max(rolling); 3];
        }
        // A contact that holds a body leaves it a little of the step's gravity, on any axis.
        let is_held = self.reference.may_touch();
        let residue = if is_held { SHARE_ALONE * length(self.resting_velocity(rows)) } else { 0.0 };
        from_fn(|axis| {
            let has_positions = rows.seen.iter().any(|seen| seen.position.values[axis].is_some());
            let share = if has_positions { SHARE_BESIDE_POSITIONS } else { SHARE_ALONE };
            let top = largest(rows.path().map(|state| state.velocity[axis].abs()));
            (share * top).max(leak).max(residue)
        })
    }

    /// A body at rest may keep the velocity that gravity gave it since it was last held.
    fn resting_velocity(&self, rows: &Rows) -> [f64; 3] {
        self.reference.weight.map(|weight| RESTING_STEPS * weight * rows.step)
    }

    /// A row's failure under the default tolerance. The hull is widened only as far as it must be,
    /// since each step costs more than the last.
    fn excess(
        &mut self,
        rows: &Rows,
        row: usize,
        quantity: Quantity,
        nearest: &State,
        allowed: [f64; 3],
    ) -> Result<Option<Deviation>> {
        let (seen, reading) = (&rows.seen[row], quantity.in_row(&rows.seen[row]));
        let mut hull = Hull::of(quantity.of(nearest));
        if quantity == Quantity::Velocity && hull.breach(reading, allowed).is_some() {
            include_slopes(&mut hull, rows, row);
            // The last row may have bounced, with no later one to show it.
            let may_bounce = self.reference.may_touch();
            let is_last = row + 1 == rows.seen.len() && row > 0 && may_bounce;
            if is_last {
                let arrival = length(from_fn(|it| hull.most[it].abs().max(hull.least[it].abs())));
                hull = Hull { least: [-arrival; 3], most: [arrival; 3] };
            }
            hull.widen(self.resting_velocity(rows));
        }
        if hull.breach(reading, allowed).is_some() {
            // Slopes show a late button themselves.
            let has_slopes = quantity == Quantity::Velocity && !seen.position.is_empty();
            let steps = if has_slopes { 1.0 } else { STEPS_OFF };
            let window = steps * rows.step + seen.time_precision + drift(rows, row);
            for share in [-1.0, -0.5, 0.5, 1.0] {
                hull.include(quantity.of(&self.reference.at(seen.time + share * window)?.state));
            }
        }
        Ok(hull.breach(reading, allowed).and_then(|axis| {
            let edge = hull.nearest(reading, hull.least)[axis];
            let limit = allowed[axis] + (edge - quantity.of(nearest)[axis]).abs();
            Deviation::measure(row, quantity, &reading.on(axis), nearest, limit)
        }))
    }

    /// The expected state at a row, with the velocity and the spin nearest to the observed ones of
    /// those that lie between the two sides of any jump that the row straddles.
    fn nearest_across_jumps(&mut self, rows: &Rows, row: usize) -> Result<State> {
        let (seen, exact, jumps) =
            (&rows.seen[row], rows.expected[row].state, &self.reference.jumps);
        let gaps = neighbours(rows, row).map(|other| (rows.seen[other].time - seen.time).abs());
        let spacing = gaps.filter(|&gap| gap > 0.0).reduce(f64::min).unwrap_or(0.0);
        let within = |window: f64| {
            let later = jumps[jumps.partition_point(|&jump| jump < seen.time - window)..].iter();
            later.take_while(move |&&jump| jump <= seen.time + window).take(MOST_JUMPS)
        };
        let next_row = spacing * (1.0 + JUMP_WIDTH) + seen.time_precision;
        if within(next_row + MOST_DRIFT as f64 * rows.spacing).next().is_none() {
            return Ok(exact);
        }
        let window = next_row + drift(rows, row);
        let sides =
            within(window).flat_map(|jump| [-1.0, 1.0].map(|it| jump + it * JUMP_WIDTH * window));
        let sides: Vec<f64> = sides.collect();
        if sides.is_empty() {
            return Ok(exact);
        }
        let spin = Quantity::Spin.of(&exact);
        let (mut velocities, mut spins) = (Hull::of(exact.velocity), Hull::of(spin));
        for time in sides.into_iter().chain([seen.time - spacing, seen.time + spacing]) {
            let state = self.reference.at(time)?.state;
            velocities.include(state.velocity);
            spins.include(Quantity::Spin.of(&state));
        }
        Ok(State {
            velocity: velocities.nearest(&seen.velocity, exact.velocity),
            spin: exact.spin.map(|_| spins.nearest(&seen.spin, spin)),
            ..exact
        })
    }

    /// The error in the energy per unit mass, if the row has a position and a velocity.
    fn energy_error(&self, rows: &Rows, row: usize, exact: &State) -> Option<f64> {
        let seen = &rows.seen[row];
        let is_whole = !seen.position.is_empty() && !seen.velocity.is_empty();
        let scenario = self.reference.scenario.filter(|_| is_whole)?;
        let own = State {
            position: add_scaled(exact.position, 1.0, rows.offset(row)),
            velocity: add_scaled(exact.velocity, 1.0, seen.velocity.offset_from(exact.velocity)),
            ..*exact
        };
        let error = (energy(scenario, &own) - energy(scenario, exact)).abs();
        Some(if error.is_nan() { f64::INFINITY } else { error })
    }
}

fn neighbours(rows: &Rows, row: usize) -> impl Iterator<Item = usize> + use<> {
    row.checked_sub(1).into_iter().chain(Some(row + 1).filter(|&next| next < rows.seen.len()))
}

/// How early or late a run may be at a row. One that was already off by a distance comes to a surface
/// that much early or late.
fn drift(rows: &Rows, row: usize) -> f64 {
    let earlier = length(rows.offset(row.saturating_sub(MOST_DRIFT)));
    let off = length(rows.offset(row)).min(2.0 * earlier);
    let speed = length(rows.expected[row].state.velocity).max(f64::MIN_POSITIVE);
    (2.0 * off / speed).min(MOST_DRIFT as f64 * rows.spacing)
}

/// Adds the velocities that the run's own positions show on each side of a row, with what printing
/// leaves open, and with as much again as they change in a step.
fn include_slopes(hull: &mut Hull, rows: &Rows, row: usize) {
    let seen = rows.seen;
    let slope = |from: usize, axis: usize| {
        let (a, b) = (seen.get(from)?, seen.get(from + 1)?);
        let span = Some(b.time - a.time).filter(|&span| span > 0.0)?;
        let slope = (b.position.values[axis]? - a.position.values[axis]?) / span;
        let printing = a.position.precision + b.position.precision;
        let blur = (printing + slope.abs() * (a.time_precision + b.time_precision)) / span;
        Some((slope, blur, span))
    };
    let sides =
        [row.checked_sub(1).map(|from| (from, from.checked_sub(1))), Some((row, Some(row + 1)))];
    for axis in 0..3 {
        for (near, far) in sides.into_iter().flatten() {
            let Some((value, blur, _)) = slope(near, axis) else { continue };
            // The trend carries on to the row, and half a step past it.
            let trend = far.and_then(|far| slope(far, axis)).map_or(0.0, |(beyond, _, span)| {
                (value - beyond) * (0.5 + rows.step / span / 2.0).min(1.0)
            });
            for edge in [value - blur, value + blur, value + trend] {
                hull.least[axis] = hull.least[axis].min(edge);
                hull.most[axis] = hull.most[axis].max(edge);
            }
        }
    }
}
