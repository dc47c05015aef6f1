//! The tolerance when none is given.
//!
//! A share of the whole path's size says nothing of a small jump on a long run. So each direction in
//! which the path is narrow is also judged by itself. There a correct loop's own bias is no longer
//! small, and is allowed for by running such loops.

use super::reference::Reference;
use super::{Observation, Quantity, Report, measure};
use crate::error::Result;
use crate::scenario::Scenario;
use crate::simulation::Simulation;
use crate::state::State;
use crate::vector::{difference, direction, dot, length};

const SHARE_OF_PATH: f64 = 0.01;
const FLOOR: f64 = 1e-9;
const SHARE_OF_DIRECTION: f64 = 0.05;
/// The correct loops whose biases, one low and one high, bound the others', and the margin on them.
const CORRECT_LOOPS: [&str; 2] = ["semi-implicit", "euler"];
const BIAS_MARGIN: f64 = 1.5;
const MOST_FRAMES: f64 = 2e6;
const MOST_DIRECTIONS: usize = 12;

pub(in crate::analysis) fn default_tolerance(path: impl Iterator<Item = State> + Clone) -> f64 {
    let extents = std::array::from_fn(|axis| extent(path.clone(), |position| position[axis]));
    (length(extents) * SHARE_OF_PATH).max(FLOOR)
}

/// The least extent of a path in any direction in which it moves enough to be seen.
pub(in crate::analysis) fn narrowest_extent(
    scenario: &Scenario,
    path: impl Iterator<Item = State> + Clone,
) -> Option<f64> {
    let least = least_visible(scenario, 0.0).max(default_tolerance(path.clone()) * 1e-4);
    let extents =
        directions(scenario).into_iter().map(|along| extent(path.clone(), |p| dot(along, p)));
    extents.filter(|&extent| extent > least).reduce(f64::min)
}

fn extent(path: impl Iterator<Item = State>, coordinate: impl Fn([f64; 3]) -> f64) -> f64 {
    let values = path.map(|state| coordinate(state.position));
    let (least, most) = values.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), value| {
        (least.min(value), most.max(value))
    });
    most - least
}

/// The height of a hop that lasts eight frames, at 60 Hz at most. Engines sink and jitter by less.
fn least_visible(scenario: &Scenario, step: f64) -> f64 {
    8.0 * length(scenario.table.gravity.values) * step.max(1.0 / 60.0).powi(2)
}

/// The axes, gravity, and the normals of the walls.
fn directions(scenario: &Scenario) -> Vec<[f64; 3]> {
    let axes = (0..scenario.dimensions()).map(|axis| std::array::from_fn(|i| f64::from(i == axis)));
    let normals = scenario.walls().iter().map(|wall| wall.normal.values);
    let mut found: Vec<[f64; 3]> = Vec::new();
    for new in axes.chain([scenario.table.gravity.values]).chain(normals).filter_map(direction) {
        if found.len() < MOST_DIRECTIONS
            && found.iter().all(|&old| dot(old, new).abs() < 1.0 - 1e-9)
        {
            found.push(new);
        }
    }
    found
}

/// The step of the loop that made the observations. They may skip its frames, or repeat them.
fn likely_step(scenario: &Scenario, observations: &[Observation]) -> f64 {
    let own = 1.0 / scenario.hz();
    super::bounces::spacing(observations).clamp(own.min(1.0 / 60.0), own.max(1.0 / 20.0))
}

/// `path` has the expected state for each observation, in order, and may go on.
pub(super) fn judge_each_direction(
    observations: &[Observation],
    path: impl Iterator<Item = State> + Clone,
    reference: &mut Reference<'_>,
    report: &mut Report,
) -> Result<()> {
    let Some(scenario) = reference.scenario else { return Ok(()) };
    let step = likely_step(scenario, observations);
    let least = least_visible(scenario, step).max(report.tolerance * 1e-4);
    let mut first: Option<(super::Deviation, f64)> = None;
    for along in directions(scenario) {
        let extent = extent(path.clone(), |position| dot(along, position));
        let speed = path.clone().map(|state| dot(along, state.velocity).abs()).fold(0.0, f64::max);
        // A bounce or a button may come a frame late.
        let base = SHARE_OF_DIRECTION * extent + speed * step;
        if extent <= least || base >= report.tolerance {
            continue;
        }
        let mut bias: Option<Vec<f64>> = None;
        for (index, (seen, exact)) in observations.iter().zip(path.clone()).enumerate() {
            let is_seen = (0..3).all(|i| along[i] == 0.0 || seen.position.values[i].is_some());
            let printing = seen.position.precision + speed * seen.time_precision;
            let error = dot(along, seen.position.offset_from(exact.position)).abs() - printing;
            if !is_seen || error <= base.max(least) {
                continue;
            }
            let bias = match &mut bias {
                Some(bias) => bias,
                None => bias.insert(worst_bias_so_far(scenario, reference, step, along)?),
            };
            let frame = ((seen.time / step) as usize + 2).min(bias.len() - 1);
            let limit = (base + BIAS_MARGIN * bias[frame]).max(least);
            if error > limit {
                let found = measure(index, Quantity::Position, &seen.position, &exact, limit);
                let both = [first, found.map(|deviation| (deviation, limit))];
                first = both.into_iter().flatten().min_by_key(|(deviation, _)| deviation.step);
                break;
            }
        }
    }
    if let Some((deviation, limit)) = first {
        (report.first_failure, report.tolerance) = (Some(deviation), limit);
    }
    Ok(())
}

/// For each frame, the furthest that a correct loop has yet been from the reference.
fn worst_bias_so_far(
    scenario: &Scenario,
    reference: &mut Reference<'_>,
    step: f64,
    along: [f64; 3],
) -> Result<Vec<f64>> {
    if reference.rule_hz.is_some() {
        return Ok(vec![0.0]);
    }
    let duration = reference.end.min(MOST_FRAMES * step);
    let scenario = scenario.to_builder().duration(duration).hz(1.0 / step).build()?;
    let run = |id: &str| Simulation::new(id.parse()?).run(&scenario);
    let (mut worst, mut so_far) = (0.0_f64, Vec::new());
    for pair in run(CORRECT_LOOPS[0])?.zip(run(CORRECT_LOOPS[1])?) {
        let (Ok(low), Ok(high)) = pair else {
            so_far.push(f64::INFINITY);
            break;
        };
        let exact = reference.at(low.time)?.0.position;
        let off = |state: State| dot(along, difference(state.position, exact)).abs();
        worst = worst.max(off(low)).max(off(high));
        so_far.push(worst);
    }
    Ok(so_far)
}
