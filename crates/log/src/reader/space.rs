//! A log's units of length, and the ways that its axes could lie on the target's.

use truearc_message::error::{Error, Result};
use truearc_message::names::quoted;
use truearc_message::setting::Setting;
use truearc_model::vector::AXIS_NAMES;

use super::reading::{Claim, Context};
use super::record::Sheet;
use super::slots;
use crate::log::Log;

/// For each axis of the result, the log's axis and the sign to give it.
pub type AxisMap = [Option<(usize, f64)>; 3];

const UNCHANGED: AxisMap = [Some((0, 1.0)), Some((1, 1.0)), Some((2, 1.0))];

/// An axis that moves less than this share of the widest is a 2D game's unused third.
const STILL: f64 = 1e-4;
/// The cost in bits of an axis that becomes another, and of a lone number that is not the height.
const RENAMED: f64 = 3.0;
/// The cost of leaving out an axis that moves, which only the user may do.
const MOVING_LEFT_OUT: f64 = 3.0;

/// One way to lay a log's axes on the target's.
#[derive(Default)]
pub struct Axes {
    pub map: AxisMap,
    pub bits: f64,
    /// A phrase for the summary, if any axis is renamed or left out.
    pub changes: Option<String>,
    pub claim: Option<Claim>,
    /// Why the user must ask for it.
    pub objection: Option<Error>,
}

impl Axes {
    fn new(map: AxisMap, present: &[usize]) -> Self {
        let target = |from: usize| {
            let (to, sign) =
                (0..3).find_map(|to| Some((to, map[to].filter(|it| it.0 == from)?.1)))?;
            Some(format!("{}{}", if sign < 0.0 { "-" } else { "" }, AXIS_NAMES[to]))
        };
        let change = |&from: &usize| match (AXIS_NAMES[from], target(from)) {
            (name, None) => Some(format!("{name} left out")),
            (name, Some(target)) => (target != name).then(|| format!("{name} as {target}")),
        };
        let changes = present.iter().filter_map(change).collect::<Vec<_>>().join(", ");
        let targets: Vec<_> = present.iter().map(|&it| target(it).unwrap_or("_".into())).collect();
        let targets = targets.join(",");
        let claim = Some(Claim::new(format!("its axes as {targets}"), Setting::Axes, targets));
        Self { map, changes: (!changes.is_empty()).then_some(changes), claim, ..Self::default() }
    }

    fn objecting(self, text: String) -> Self {
        let value = self.claim.as_ref().map_or("", |claim| &claim.value);
        Self { objection: Some(Error::invalid(text).suggest(Setting::Axes, value)), ..self }
    }
}

/// There is at least one.
pub fn axes(sheet: &Sheet, context: &Context) -> Result<Vec<Axes>> {
    let (options, base) = (context.options, sheet.layout.motion());
    let present: Vec<usize> = (0..3).filter(|axis| sheet.has(base + axis)).collect();
    let limit = context.target.axes.unwrap_or(3);
    if !options.axes.is_empty() {
        let map = given(&options.axes, &present, limit).map_err(Error::invalid)?;
        return Ok(vec![Axes::new(map, &present)]);
    } else if sheet.layout.axis_unknown && context.target.axes.is_some_and(|axes| axes > 1) {
        let text = format!(
            "the position is one number and the scenario has {limit} axes; say which it is, as with"
        );
        let on = |to: usize| {
            let map = std::array::from_fn(|axis| (axis == to).then_some((present[0], 1.0)));
            let bits = if to == context.vertical() { 0.0 } else { RENAMED };
            let axes = Axes { bits, ..Axes::new(map, &present) };
            if options.strict { axes.objecting(text.clone()) } else { axes }
        };
        return Ok((0..limit).map(on).collect());
    } else if present.iter().all(|&axis| axis < limit) {
        return Ok(vec![Axes { claim: None, ..Axes::new(UNCHANGED, &present) }]);
    }
    let ranges = [0, 1, 2].map(|axis| {
        let values = || sheet.column(base + axis).map(|number| number.value);
        values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)
    });
    let widest = ranges.into_iter().filter(|range| range.is_finite()).fold(0.0, f64::max);
    let moving: Vec<usize> = (0..3).filter(|&axis| ranges[axis] > STILL * widest).collect();
    let names: Vec<&str> = moving.iter().map(|&axis| AXIS_NAMES[axis]).collect();
    let text = format!(
        "the log moves along {} and the scenario has {limit} axis(es); match them, as with",
        names.join(", ")
    );
    // The axes keep their order: a swap is a finding.
    let keeping = |mask: u32| {
        let kept: Vec<usize> = present.iter().copied().filter(|it| mask >> it & 1 == 1).collect();
        (kept.len() == mask.count_ones() as usize && kept.len() == limit.min(present.len()))
            .then_some(())?;
        let map: AxisMap = std::array::from_fn(|to| Some((*kept.get(to)?, 1.0)));
        let renamed = kept.iter().enumerate().filter(|(to, from)| to != *from).count();
        let lost = moving.iter().filter(|axis| !kept.contains(axis)).count();
        let bits = RENAMED * renamed as f64 + MOVING_LEFT_OUT * lost as f64;
        let axes = Axes { bits, ..Axes::new(map, &present) };
        // One column for one axis leaves nothing to choose.
        let is_guess = options.strict && renamed > 0 && present.len() > 1;
        Some(if lost > 0 || is_guess { axes.objecting(text.clone()) } else { axes })
    };
    let mut found: Vec<Axes> = (1..8).filter_map(keeping).collect();
    if found.iter().any(|axes| axes.objection.is_none()) {
        found.retain(|axes| axes.objection.is_none());
    }
    Ok(found)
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
    let base = units[sheet.layout.motion()..][..3].iter().flatten().next().copied();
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
    let ratio = log.move_over_velocity();
    (libm::log(unit / ratio).abs() < libm::log(ratio).abs()).then_some(unit)
}
