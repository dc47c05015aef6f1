//! Cuts a log into stretches of free flight: between bounces, and clear of a speed clamp.

use std::ops::Range;

use nalgebra::Vector3;

use crate::log::{Log, Row};

/// The fewest rows that say more than a fit's own unknowns.
pub const FEWEST_ROWS: usize = 6;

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

/// The stretches in which the acceleration changes smoothly, those with most to tell first.
pub fn smooth_stretches(log: &Log, rows: &[Row], without: Option<&Plateau>) -> Vec<Range<usize>> {
    let mut usable = vec![true; rows.len()];
    let mut exclude = |from: usize, to: usize| usable[from..to.min(rows.len())].fill(false);
    if let Some(plateau) = without {
        exclude(plateau.rows.start.saturating_sub(2), plateau.rows.end + 2);
    }
    let speeds = velocities(log, rows);
    for accelerations in [differences(&speeds), differences(&differences(&positions(log, rows)))] {
        for (index, pair) in accelerations.windows(2).enumerate() {
            // Drag changes the acceleration by a small share in a step; a contact, by all of it.
            let smooth = 0.4 * pair[0].value.norm().min(pair[1].value.norm());
            if (pair[1].value - pair[0].value).norm() > smooth + pair[0].noise + pair[1].noise {
                exclude(index, index + 4);
            }
        }
    }
    let mut stretches = runs(&usable);
    stretches.retain(|stretch| stretch.len() >= FEWEST_ROWS);
    let change = |stretch: &Range<usize>| {
        (speeds[stretch.end - 2].value - speeds[stretch.start].value).norm()
    };
    stretches.sort_by(|a, b| change(b).total_cmp(&change(a)));
    stretches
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
