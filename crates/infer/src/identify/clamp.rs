//! Finds a limit on the speed.

use std::ops::Range;

use nalgebra::Vector3;
use serde::Serialize;
use truearc_log::{Log, Row};
use truearc_loop::Body;
use truearc_message::digits::roundest;
use truearc_model::scenario::Axis;
use truearc_model::vector::difference;

use super::fit::{Fit, Fitter};
use super::model::FEWEST_ROWS;
use super::ranking::Candidate;

/// A limit on the speed that the fitted forces would have passed.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SpeedLimit {
    /// The limit.
    pub speed: f64,
    /// `None` for the speed as a whole.
    pub axis: Option<Axis>,
    /// The first and last line at the limit.
    pub lines: [usize; 2],
    #[serde(skip)]
    pub(super) rows: Range<usize>,
}

impl SpeedLimit {
    /// Whether it binds only the axis that gravity lies on, as `max_fall_speed` does.
    pub(super) fn is_fall_cap(&self, candidate: &Candidate) -> bool {
        let mut pulls = Axis::ALL.into_iter().zip(&candidate.gravity);
        pulls.all(|(axis, part)| {
            (part.abs() > candidate.gravity_uncertainty) == (self.axis == Some(axis))
        })
    }
}

/// A stretch over which the speed, or one component of the velocity, stays at its highest.
#[derive(Clone, Debug)]
pub struct Plateau {
    /// `None` for the speed as a whole.
    pub axis: Option<usize>,
    pub speed: f64,
    pub rows: Range<usize>,
    /// How far the log's precision lets a measured speed stray.
    pub noise: f64,
}

/// A rate of change, when it applies, and the most that rounding can have changed it by.
#[derive(Clone, Copy)]
struct Slope {
    time: f64,
    value: Vector3<f64>,
    noise: f64,
}

fn differences(series: &[Slope]) -> Vec<Slope> {
    let between = |pair: &[Slope]| {
        let span = pair[1].time - pair[0].time;
        Slope {
            time: pair[0].time + span / 2.0,
            value: (pair[1].value - pair[0].value) / span,
            noise: (pair[0].noise + pair[1].noise) / span,
        }
    };
    series.windows(2).map(between).collect()
}

impl Slope {
    /// A value as logged: blurred by its printing, and by the f32 that a game may hold it in.
    fn logged(time: f64, components: [f64; 3], print_error: f64) -> Self {
        let value = Vector3::from(components);
        Self { time, value, noise: print_error + value.norm() * f64::from(f32::EPSILON) * 2.0 }
    }
}

fn positions(log: &Log, rows: &[Row]) -> Vec<Slope> {
    let point =
        |row: &Row| Slope::logged(row.time, row.position, log.position.print_error(row.position));
    rows.iter().map(point).collect()
}

/// The logged velocities, or failing those the mean velocity over each gap.
fn velocities(log: &Log, rows: &[Row]) -> Vec<Slope> {
    if log.velocity.present != log.position.present {
        return differences(&positions(log, rows));
    }
    let point =
        |row: &Row| Slope::logged(row.time, row.velocity, log.velocity.print_error(row.velocity));
    rows.iter().map(point).collect()
}

impl Plateau {
    /// It is a clamp if, from its first row, the fitted forces would have left it far behind.
    pub fn into_limit(self, fit: &Fit, fitter: &Fitter) -> Option<SpeedLimit> {
        let (log, hz) = (fitter.evidence.log, fitter.evidence.steps.hz);
        let (from, next) = (log.rows[self.rows.start], log.rows[self.rows.start + 3]);
        let velocity =
            difference(next.position, from.position).map(|part| part / (next.time - from.time));
        // The rule may be an engine's with this very clamp, so its law is run in its place.
        let law = fitter.evidence.dynamics(fit.rule, fit.forces, &fit.unknowns)?;
        let mut free = fitter.evidence.dynamics("rk4".parse().ok()?, fit.forces, &fit.unknowns)?;
        if fit.rule.is_quadratic()
            || fit.rule.fixed_hz().is_some()
            || fit.rule.scheme().is_friction()
        {
            free = law;
        }
        let start = Body { position: from.position, velocity, ..Body::default() };
        let end = (1..self.rows.len().min(200))
            .fold(start, |body, _| free.step(body, 0.0, next.time / 3.0 - from.time / 3.0));
        let speed = self
            .axis
            .map_or(log.position.distance(end.velocity, [0.0; 3]), |axis| end.velocity[axis].abs());
        // A rule's terminal velocity differs from its law's by about the decay of one step.
        let margin = 1.01 + 2.0 * fit.unknowns.rate / hz;
        (speed > margin * self.speed + 4.0 * self.noise && !fit.forces.spring).then(|| SpeedLimit {
            speed: roundest(self.speed, self.noise / 2.0),
            axis: self.axis.map(|axis| Axis::ALL[axis]),
            lines: [self.rows.start, self.rows.end - 1].map(|row| log.rows[row].line),
            rows: self.rows,
        })
    }
}

fn runs(flags: &[bool]) -> Vec<Range<usize>> {
    let mut start = 0;
    let spans = flags.chunk_by(|a, b| a == b).map(|chunk| {
        start += chunk.len();
        start - chunk.len()..start
    });
    spans.filter(|span| flags[span.start]).collect()
}

/// The longest plateau. Whether it is a clamp or a terminal velocity is for the fit to say.
pub fn plateau(log: &Log, rows: &[Row]) -> Option<Plateau> {
    let series = velocities(log, rows);
    let along = |axis: Option<usize>| {
        let size = |slope: &Slope| axis.map_or(slope.value.norm(), |axis| slope.value[axis].abs());
        // A throw may start faster than the clamp allows, or on an axis that it does not bind.
        let top = series[1..].iter().max_by(|a, b| size(a).total_cmp(&size(b)))?;
        let noise = top.noise + 1e-4 * size(top);
        let at_top: Vec<bool> =
            series.iter().map(|slope| size(slope) >= size(top) - 2.0 * noise).collect();
        let run = runs(&at_top).into_iter().max_by_key(Range::len)?;
        let settled = &series[run.start + run.len() / 2..run.end];
        let speed = settled.iter().map(size).sum::<f64>() / settled.len() as f64;
        // A component that never had to climb is only coasting.
        let climbed = run.start > 1 || axis.is_none() && run.end + FEWEST_ROWS < series.len();
        (run.len() >= 4 && climbed).then_some(Plateau { axis, speed, rows: run, noise })
    };
    let axes = log.position.axes().map(Some);
    let found = std::iter::once(None).chain(axes).filter_map(along);
    // A cap on one axis also levels the speed, if the other axes coast; the simpler account wins.
    found.max_by_key(|plateau| plateau.rows.len() * if plateau.axis.is_some() { 5 } else { 4 })
}
