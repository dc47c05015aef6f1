//! Puts a log's lengths into the scenario's units, and its axes on the scenario's.

use truearc_message::error::{Error, Result};
use truearc_message::names::quoted;
use truearc_message::setting::Setting;
use truearc_model::vector::AXIS_NAMES;

use super::options::{Hints, LogOptions};
use super::record::Sheet;
use super::slots;
use crate::log::Log;

/// For each axis of the result, the log's axis and the sign to give it.
pub type AxisMap = [Option<(usize, f64)>; 3];

const UNCHANGED: AxisMap = [Some((0, 1.0)), Some((1, 1.0)), Some((2, 1.0))];

/// An axis that moves less than this share of the widest is a 2D game's unused third.
const STILL: f64 = 1e-4;

/// Where each axis goes, and a phrase for the summary if any moves or is dropped.
pub fn map_axes(
    sheet: &Sheet,
    options: &LogOptions,
    hints: Option<&Hints>,
) -> Result<(AxisMap, Option<String>)> {
    let present: Vec<usize> = (0..3).filter(|axis| sheet.has(slots::POSITION + axis)).collect();
    let limit = hints.map_or(3, |hints| hints.axes);
    let mut map = [None; 3];
    if !options.axes.is_empty() {
        map = given(&options.axes, &present, limit).map_err(Error::invalid)?;
    } else if let Some(hints) = hints.filter(|_| sheet.layout.axis_unknown && limit > 1) {
        let text = format!(
            "the position is one number and the scenario has {limit} axes; say which it is, as with"
        );
        return Err(Error::invalid(text).suggest(Setting::Axes, AXIS_NAMES[hints.vertical_axis()]));
    } else if present.iter().all(|&axis| axis < limit) {
        return Ok((UNCHANGED, None));
    } else {
        let ranges = [0, 1, 2].map(|axis| {
            let values = sheet.values(slots::POSITION + axis).into_iter();
            values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
        });
        let widest = ranges.into_iter().filter(|range| range.is_finite()).fold(0.0, f64::max);
        let moving: Vec<usize> =
            present.iter().copied().filter(|&axis| ranges[axis] > STILL * widest).collect();
        let used = if present.len() == limit { &present } else { &moving };
        // One column for one axis leaves nothing to choose.
        if used.len() == limit && (!options.strict || present.len() == 1) {
            used.iter().enumerate().for_each(|(to, &from)| map[to] = Some((from, 1.0)));
        } else if moving.iter().all(|&axis| axis < limit) && present[0] < limit {
            map[..limit].copy_from_slice(&UNCHANGED[..limit]);
        } else {
            let names: Vec<&str> = moving.iter().map(|&axis| AXIS_NAMES[axis]).collect();
            let text = format!(
                "the log moves along {} and the scenario has {limit} axis(es); match them, as with",
                names.join(", ")
            );
            let mut targets = AXIS_NAMES[..limit].iter().copied();
            let target =
                |axis| used.contains(axis).then(|| targets.next()).flatten().unwrap_or("_");
            let axes: Vec<&str> = present.iter().map(target).collect();
            return Err(Error::invalid(text).suggest(Setting::Axes, axes.join(",")));
        }
    }
    let fate = |&from: &usize| {
        let target = (0..3).find_map(|to| Some((to, map[to].filter(|it| it.0 == from)?.1)));
        let Some((to, sign)) = target else {
            return Some(format!("{} left out", AXIS_NAMES[from]));
        };
        let (name, minus) = (AXIS_NAMES[from], if sign < 0.0 { "-" } else { "" });
        (to != from || sign < 0.0).then(|| format!("{name} as {minus}{}", AXIS_NAMES[to]))
    };
    let changes: Vec<String> = present.iter().filter_map(fate).collect();
    Ok((map, (!changes.is_empty()).then(|| changes.join(", "))))
}

/// The map that the user gave: for each of the log's axes, `x`, `-y` and so on, or `_`.
fn given(targets: &[String], present: &[usize], limit: usize) -> Result<AxisMap, String> {
    let (given, own) = (targets.len(), present.len());
    if given != own {
        return Err(format!("{given} axes were given, and the log has {own}"));
    }
    let mut map = [None; 3];
    for (&from, target) in present.iter().zip(targets).filter(|(_, target)| *target != "_") {
        let (name, sign) = target.strip_prefix('-').map_or((&**target, 1.0), |name| (name, -1.0));
        let to = AXIS_NAMES[..limit].iter().position(|axis| axis.eq_ignore_ascii_case(name));
        if to.is_none_or(|to| map[to].replace((from, sign)).is_some()) {
            return Err(format!("the axis {} is given twice, or does not exist", quoted(name)));
        }
    }
    if map == [None; 3] { Err("every axis is left out".into()) } else { Ok(map) }
}

/// What each slot must be multiplied by to be in the unit of the position's first axis, and that
/// unit in metres. A spin is put in radians a second.
pub fn common_unit(sheet: &Sheet) -> ([f64; slots::SLOTS], Option<f64>) {
    let units = sheet.layout.units;
    let base = units[slots::POSITION..slots::VELOCITY].iter().flatten().next().copied();
    let factor = |slot: usize| match slot {
        slots::SPIN.. => units[slot].unwrap_or(1.0),
        _ => units[slot].zip(base).map_or(1.0, |(unit, base)| unit / base),
    };
    (std::array::from_fn(factor), base)
}

/// Where a spin's components go. The spin about one axis turns the next into the one after it, so it
/// follows those two: it changes sign if one is flipped, or if they are swapped.
pub fn map_spin(map: &AxisMap) -> AxisMap {
    std::array::from_fn(|to| {
        let ((a, a_sign), (b, b_sign)) = (map[(to + 1) % 3]?, map[(to + 2) % 3]?);
        let handedness = if (a + 1) % 3 == b { 1.0 } else { -1.0 };
        Some((3 - a - b, a_sign * b_sign * handedness))
    })
}

/// The factor for a velocity whose unit is stated, beside a position whose unit is not. It applies
/// if it brings the velocity nearer to how fast the position changes.
pub fn velocity_factor(sheet: &Sheet, log: &Log) -> Option<f64> {
    let (position, velocity) = sheet.layout.units[slots::POSITION..slots::SPIN].split_at(3);
    let unit = *velocity.iter().flatten().next()?;
    position.iter().all(Option::is_none).then_some(())?;
    is_nearer(unit, 1.0, log.move_over_velocity()).then_some(unit)
}

/// Whether `factor` brings `logged` nearer to `expected`, as a ratio.
fn is_nearer(factor: f64, logged: f64, expected: f64) -> bool {
    (logged * factor / expected).ln().abs() < (logged / expected).ln().abs()
}

/// The factor to the scenario's unit. A scenario states none, so a log in centimetres is turned
/// into metres only if that brings its first rows nearer to the scenario's.
pub fn scale(log: &Log, metres: Option<f64>, hints: Option<&Hints>) -> f64 {
    let (Some(metres), Some(hints)) = (metres, hints) else { return 1.0 };
    let length = |vector: [f64; 3]| log.position.axes().map(|axis| vector[axis].abs()).sum::<f64>();
    let early = &log.rows[..log.rows.len().min(10)];
    let logged: f64 = early.iter().map(|row| length(row.position)).sum();
    let expected: f64 = early.iter().map(|row| length(hints.rough_position(row.time))).sum();
    if is_nearer(metres, logged, expected) { metres } else { 1.0 }
}
