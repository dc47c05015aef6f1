//! The position's tolerance.
//!
//! The default is a share of the whole path's size. That says nothing of a small jump on a long run,
//! so each direction is also judged by itself, and so is each second. At those scales a sound loop's
//! truncation error is no longer small, and is allowed for.

use std::array::from_fn;

use truearc_loop::Simulation;
use truearc_message::error::Result;
use truearc_model::state::State;
use truearc_model::vector::{add_scaled, difference, direction, dot, length, only_axis};
use truearc_oracle::Scenario;

use super::bounces::Drift;
use super::deviation::{Deviation, Quantity};
use super::reference::Reference;
use super::report::Report;
use super::rows::{Rows, largest};
use super::standard::Judge;
use crate::frame_times::{LONGEST_STEP, USUAL_STEP};
use crate::measure::ALIGNED;

/// Of the diagonal of the box around the path: about what a sound loop is off by at 60 Hz.
const SHARE_OF_PATH: f64 = 0.01;
/// For a body that does not move, and that nothing presses on a surface.
const FLOOR: f64 = 1e-9;
/// Of the path's extent in one direction, or in one stretch of time: about what a player notices.
const SHARE_OF_PART: f64 = 0.05;
/// Each row is compared with one from half of this to all of it earlier, in seconds. A jump, a dash or
/// a stumble fits in it.
const STRETCH: f64 = 1.0;
/// A move under this share of a second's travel is a wobble.
const WOBBLE: f64 = 1e-3;
/// The sound loops whose truncation errors, one low and one high, bound the others', and the margin on them.
const SOUND_LOOPS: [&str; 2] = ["semi-implicit", "euler"];
const TRUNCATION_MARGIN: f64 = 1.5;
/// Past this share of the motion, an allowance for truncation would let a dead ball pass.
const MOST_TRUNCATION: f64 = 1.0 / 3.0;
/// However long the frames are, a jump that is lost fails.
const MOST_OF_EXTENT: f64 = 0.75;
/// These bound the work. Later frames keep the allowance of the last, and further walls have no
/// direction of their own.
const MOST_FRAMES: f64 = 2e6;
const MOST_DIRECTIONS: usize = 12;

pub(crate) fn default_tolerance<'a>(
    path: impl Iterator<Item = &'a State> + Clone,
    scenario: Option<&Scenario>,
) -> f64 {
    let size = length(from_fn(|axis| extent(path.clone().map(|state| state.position[axis]))));
    let sag = scenario.map_or(0.0, sag);
    let stands = size <= sag && path.last().is_some_and(|last| length(last.velocity) <= FLOOR);
    (if stands { sag } else { size * SHARE_OF_PATH }).max(FLOOR)
}

/// One frame of gravity moves a standing body by g h² before its contact can answer. An engine's
/// contacts are no stiffer at a higher rate than the usual one.
fn sag(scenario: &Scenario) -> f64 {
    let step = scenario.hz().recip().clamp(USUAL_STEP, LONGEST_STEP);
    if scenario.has_surfaces() { length(scenario.table.gravity.values) * step * step } else { 0.0 }
}

/// The least move that counts beside a motion of this speed.
pub fn least_visible_at(top_speed: f64) -> f64 {
    (WOBBLE * top_speed * STRETCH).max(FLOOR)
}

/// The range of the finite values.
pub(super) fn extent(values: impl Iterator<Item = f64>) -> f64 {
    let finite = values.filter(|value| value.is_finite());
    let (least, most) = finite.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), value| {
        (least.min(value), most.max(value))
    });
    (most - least).max(0.0)
}

/// How far some of a path goes in one direction, and how fast.
#[derive(Clone, Copy)]
struct Travel {
    extent: f64,
    speed: f64,
}

impl Travel {
    fn of<'a>(path: impl Iterator<Item = &'a State> + Clone, along: [f64; 3]) -> Self {
        Self {
            extent: extent(path.clone().map(|state| dot(along, state.position))),
            speed: largest(path.map(|state| dot(along, state.velocity).abs())),
        }
    }
}

/// One direction of a run, under the default tolerance.
struct Projection<'a> {
    rows: &'a Rows<'a>,
    along: [f64; 3],
    whole: Travel,
    /// For each frame, the furthest that a sound loop has yet been from the reference. Found when
    /// first needed.
    truncation: Option<Vec<f64>>,
}

impl Judge<'_> {
    pub(super) fn judge_positions(&mut self, rows: &Rows, report: &mut Report) -> Result<()> {
        for (row, (seen, expected)) in rows.seen.iter().zip(&rows.expected).enumerate() {
            let limit =
                if report.judges_position { report.tolerance + expected.slack } else { f64::MAX };
            let (quantity, exact) = (Quantity::Position, &expected.state);
            if let Some(mut found) = Deviation::measure(row, quantity, &seen.position, exact, limit)
            {
                if found.is_failure() && report.first_failure.is_none() {
                    found.allowed += self.reference.blur(seen, exact, quantity)?;
                }
                report.include(found);
            }
        }
        Ok(())
    }

    /// Each direction and each second by itself, if no tolerance was given and nothing has failed.
    pub(super) fn judge_parts(&mut self, rows: &Rows, report: &mut Report) -> Result<()> {
        if self.limits.position.is_some() || report.first_failure.is_some() {
            return Ok(());
        }
        let (overall, top_speed) = (report.tolerance, rows.top_speed());
        // Engines sink and jitter by less than a hop that lasts eight frames, of g (8 h)² / 8.
        // A slow loop's last hops last a few of its own frames.
        let hop = (8.0 * USUAL_STEP.powi(2)).max(2.0 * rows.step.powi(2));
        let hop = hop * length(self.reference.gravity());
        let least = least_visible_at(top_speed.min(overall / SHARE_OF_PATH / STRETCH)).max(hop);
        // A body that strikes this one may be a frame deep in it.
        let least = least.max(self.reference.others_speed() * rows.step);
        for along in self.directions() {
            let whole = Travel::of(rows.path(), along);
            let mut projection = Projection { rows, along, whole, truncation: None };
            let found = if report.judges_position {
                self.first_excess(&mut projection, least, overall, top_speed)?
            } else {
                let drifts = self.drifts(along, rows.step, report.audit.as_ref());
                self.first_excess_out_of_phase(
                    &mut projection,
                    &drifts,
                    least.min(overall),
                    overall,
                )?
            };
            if let Some(found) = found.filter(|found| report.is_clear_until(found.step)) {
                (report.first_failure, report.tolerance) = (Some(found), found.allowed);
            }
        }
        Ok(())
    }

    /// The first row that is too far off for the path's extent in this direction, or that has gone
    /// too far off within a stretch.
    fn first_excess(
        &mut self,
        projection: &mut Projection,
        least: f64,
        overall: f64,
        top_speed: f64,
    ) -> Result<Option<Deviation>> {
        let Projection { rows, whole, .. } = *projection;
        // A bounce or a button may come a frame late, and a first-order loop is a frame out anyway.
        let frame = whole.speed * rows.step;
        let base = SHARE_OF_PART * whole.extent + frame;
        // No stretch is held to less than the liveliest would be by itself.
        let liveliest = (SHARE_OF_PATH * top_speed * STRETCH).max(least);
        let bounded = |limit: f64| limit.min(MOST_OF_EXTENT * whole.extent).max(least);
        if bounded(base + frame) >= overall && liveliest >= overall {
            return Ok(None);
        }
        let (mut anchor, mut first) = (0, 0);
        while first < rows.seen.len() {
            let until = rows.seen[first].time + STRETCH / 2.0;
            let end = first + rows.seen[first..].partition_point(|seen| seen.time <= until);
            let local = liveliest + projection.stretch_limit(anchor, end);
            for row in first..end {
                let errors = [projection.error(row), projection.error_since(anchor, row)];
                if errors[0] <= bounded(base + frame) && errors[1] <= local {
                    continue;
                }
                let truncation = projection.truncation(&mut self.reference, row)?;
                let capped = truncation.min(MOST_TRUNCATION * whole.extent).max(frame);
                let (limit, excess) = (bounded(base + capped), errors[1] - local - truncation);
                if errors[0] > limit {
                    return Ok(projection.deviation(row, limit));
                } else if excess > 0.0 && errors[0] > excess {
                    return Ok(projection.deviation(row, errors[0] - excess));
                }
            }
            (anchor, first) = (first, end);
        }
        Ok(None)
    }

    /// Where bounces are judged in place of the position, a run may drift out of phase in each
    /// direction that it has bounced in. It must still be where the exact body is within that drift.
    fn first_excess_out_of_phase(
        &mut self,
        projection: &mut Projection,
        drifts: &[Drift],
        least: f64,
        overall: f64,
    ) -> Result<Option<Deviation>> {
        let Projection { rows, along, whole, .. } = *projection;
        let has_height = dot(along, direction(self.reference.gravity()).unwrap_or_default()).abs();
        let base = (SHARE_OF_PART * whole.extent).min(overall)
            + has_height * self.limits.apex.unwrap_or(0.0);
        let (frame, mut shift) = (whole.speed * rows.step, 0);
        // From there on a sound loop's error is mostly its drift, which is allowed for apart.
        let first_bounce = drifts.first().map_or(rows.seen.len(), |drift| {
            rows.seen.partition_point(|seen| seen.time < drift.from - 2.0 * rows.step)
        });
        for (row, seen) in rows.seen.iter().enumerate() {
            if projection.error(row) <= (base + frame).max(least) {
                continue;
            }
            let truncation = projection.truncation(&mut self.reference, row.min(first_bounce))?;
            let limit =
                (base + truncation.min(MOST_TRUNCATION * whole.extent).max(frame)).max(least);
            let bounces = drifts.partition_point(|drift| drift.from <= seen.time);
            let drift = drifts[..bounces].last().map_or(0.0, |drift| drift.most);
            match projection.matching_shift(row, limit, drift, shift) {
                Some(found) => shift = found,
                None => return Ok(projection.deviation(row, limit)),
            }
        }
        Ok(None)
    }

    /// The axes, gravity, and across and down each wall.
    fn directions(&self) -> Vec<[f64; 3]> {
        let gravity = self.reference.gravity();
        let walls = self.reference.scenario.map_or(&[][..], |scenario| scenario.walls());
        let normals = walls.iter().filter_map(|wall| direction(wall.normal.values));
        let slopes = normals.filter(|&normal| only_axis(normal).is_none()).flat_map(|normal| {
            let downhill = add_scaled(gravity, -dot(gravity, normal), normal);
            [normal, downhill, [normal[1], -normal[0], 0.0]]
        });
        let axes = (0..3).map(|axis| from_fn(|it| f64::from(it == axis)));
        let mut found: Vec<[f64; 3]> = Vec::new();
        for new in axes.chain([gravity]).chain(slopes).filter_map(direction) {
            let is_new = found.iter().all(|&old| dot(old, new).abs() < 1.0 - ALIGNED);
            found.extend((is_new && found.len() < MOST_DIRECTIONS).then_some(new));
        }
        found
    }
}

impl Projection<'_> {
    /// A row's error beyond its excuse; none if it lacks an axis of this direction.
    fn error(&self, row: usize) -> f64 {
        self.offset(row).map_or(0.0, |offset| offset.abs() - self.excuse(row))
    }

    /// How far the error has changed from one row to another, beyond their excuses.
    fn error_since(&self, anchor: usize, row: usize) -> f64 {
        let change = self.offset(row).zip(self.offset(anchor)).map(|(now, then)| now - then);
        change.map_or(0.0, |change| change.abs() - self.excuse(row) - self.excuse(anchor))
    }

    fn offset(&self, row: usize) -> Option<f64> {
        let values = &self.rows.seen[row].position.values;
        let is_seen = (0..3).all(|axis| self.along[axis] == 0.0 || values[axis].is_some());
        is_seen.then(|| dot(self.along, self.rows.offset(row)))
    }

    /// How far the error may change over the rows from `anchor` to just before `end`.
    fn stretch_limit(&self, anchor: usize, end: usize) -> f64 {
        let Rows { seen, expected, step, .. } = self.rows;
        let path = |lag: f64| {
            let from = seen.partition_point(|it| it.time < seen[anchor].time - lag);
            let to = seen.partition_point(|it| it.time <= seen[end - 1].time + lag);
            expected[from..to].iter().map(|expected| &expected.state)
        };
        let stretch = Travel::of(path(2.0 * step), self.along);
        // A run that is off by a distance is early or late by a lag, and takes each change of velocity
        // with that lag. At worst a wall turns its error round.
        let off = length(self.rows.offset(anchor));
        let lag = off / length(expected[anchor].state.velocity);
        let carried = if lag <= STRETCH {
            lag * extent(path(lag).map(|state| dot(self.along, state.velocity)))
        } else {
            2.0 * off
        };
        SHARE_OF_PART * stretch.extent + 2.0 * stretch.speed * step + carried
    }

    /// What printing, and the reference's own error, can account for.
    fn excuse(&self, row: usize) -> f64 {
        let seen = &self.rows.seen[row];
        seen.position.precision
            + self.whole.speed * seen.time_precision
            + self.rows.expected[row].slack
    }

    /// How many rows later the reference gets to within `limit` of this row's position, or past it, if
    /// it does within the time `drift`. The search starts from the last row's answer.
    fn matching_shift(&self, row: usize, limit: f64, drift: f64, hint: isize) -> Option<isize> {
        let Rows { seen, expected, .. } = self.rows;
        let (time, offset) = (seen[row].time, self.offset(row)?);
        // A run that is early gets further than the reference has rows for.
        let last = &expected[expected.len() - 1].state;
        let is_ahead = offset * dot(self.along, last.velocity) > 0.0;
        let overhang = if is_ahead { (time + drift - last.time).max(0.0) } else { 0.0 };
        let needed = self.error(row) - limit - overhang * self.whole.speed;
        let place = |row: usize| dot(self.along, expected[row].state.position);
        let is_within = |shift: &isize| {
            let other = row.checked_add_signed(*shift).and_then(|other| seen.get(other));
            other.is_some_and(|other| (other.time - time).abs() <= drift)
        };
        let reaches = |shift: &isize| {
            offset.signum() * (place(row.saturating_add_signed(*shift)) - place(row)) >= needed
        };
        let hint = Some(hint).filter(is_within).unwrap_or(0);
        let outwards = (0..).map(|by| [hint + by, hint - by].into_iter().filter(is_within));
        outwards.take_while(|both| both.clone().next().is_some()).flatten().find(reaches)
    }

    fn deviation(&self, row: usize, limit: f64) -> Option<Deviation> {
        let (position, exact) = (&self.rows.seen[row].position, &self.rows.expected[row].state);
        let reading = only_axis(self.along).map_or(*position, |axis| position.on(axis));
        Deviation::measure(row, Quantity::Position, &reading, exact, limit)
    }

    /// What a sound loop may be off by at a row.
    fn truncation(&mut self, reference: &mut Reference, row: usize) -> Result<f64> {
        let step = self.rows.step;
        let so_far = match &mut self.truncation {
            Some(so_far) => so_far,
            None => self.truncation.insert(sound_errors(reference, step, self.along)?),
        };
        let frame = (self.rows.seen[row].time / step) as usize + 2;
        Ok(TRUNCATION_MARGIN * so_far.get(frame).or(so_far.last()).unwrap_or(&0.0))
    }
}

/// For each frame, the furthest that a sound loop has yet been from the exact motion.
fn sound_errors(reference: &mut Reference, step: f64, along: [f64; 3]) -> Result<Vec<f64>> {
    let Some(scenario) = reference.scenario.filter(|_| reference.rule_hz.is_none()) else {
        return Ok(Vec::new());
    };
    let (whole, body) =
        reference.scene.map_or((scenario, 0), |(it, body)| (it.exact.scenario(), body));
    let scenario = whole.ending_at(reference.end.min(MOST_FRAMES * step))?;
    let run = |id: &str| {
        let rows = Simulation::new(id.parse()?).hz(step.recip()).rows(&scenario);
        rows.map(|rows| rows.map(|row| row.map(|row| row[body])))
    };
    let (mut worst, mut so_far) = (0.0_f64, Vec::new());
    for pair in run(SOUND_LOOPS[0])?.zip(run(SOUND_LOOPS[1])?) {
        let (Ok(low), Ok(high)) = pair else { break };
        let exact = reference.at(low.time)?.state.position;
        let off = |state: State| dot(along, difference(state.position, exact)).abs();
        worst = worst.max(off(low)).max(off(high));
        so_far.push(worst);
    }
    Ok(so_far)
}
