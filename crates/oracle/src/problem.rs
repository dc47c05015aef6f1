//! A scenario made ready to solve: in units that suit it, with its obstacles sorted in space.

use std::sync::Arc;

use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;
use truearc_message::error::{Error, Result};
use truearc_model::geometry::Tree;
use truearc_model::scenario::{Dimension, LARGEST};

use crate::law::{SPIN, TIME, VELOCITY};
use crate::margins::{MODERATE, TIE_BITS, TIE_SPANS};
use crate::scenario::Scenario;

/// The units of length and of time, as powers of two of the scenario's own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Units {
    length: i32,
    time: i32,
}

pub(super) struct Problem {
    /// In `units`.
    pub(super) scenario: Scenario,
    pub(super) units: Units,
    /// The time to solve to, in seconds.
    pub(super) end: f64,
    /// Whether a plain double-double has the range.
    pub(super) is_moderate: bool,
    /// Quantities that agree to this many bits are equal.
    pub(super) tie_bits: u32,
    /// The exponent of the least number that counts for those.
    least_exponent: i32,
    pub(super) obstacles: Tree,
}

#[inline(always)]
pub(super) fn is_moderate(value: f64) -> bool {
    value == 0.0 || MODERATE.contains(&value.abs())
}

pub(super) fn validate_time(time: f64) -> Result<()> {
    match (0.0..=LARGEST).contains(&time) {
        true => Ok(()),
        false => Err(Error::invalid(format!("a time must be from 0 to {LARGEST:e}, not {time:?}"))),
    }
}

impl Units {
    fn exponent(self, dimension: Dimension) -> i32 {
        self.length * dimension.length + self.time * dimension.time
    }

    /// The power of two that takes a variable back to the scenario's own units.
    pub(super) fn of_variable(self, index: usize) -> i32 {
        self.exponent(match index {
            ..VELOCITY => Dimension::LENGTH,
            VELOCITY..SPIN => Dimension::SPEED,
            SPIN..TIME => Dimension::RATE,
            _ => Dimension::TIME,
        })
    }

    pub(super) fn time<A: Kernels>(self, seconds: f64) -> Real<A> {
        Real::of(seconds).shifted(-self.time)
    }

    pub(super) fn seconds<A: Kernels>(self, time: &Real<A>) -> f64 {
        time.shifted(self.time).rounded()
    }

    /// The units in which the duration, and the median of the other numbers, are about 1.
    fn suiting(scenario: &mut Scenario) -> Self {
        let duration = scenario.duration();
        let time = if is_moderate(duration) { 0 } else { libm::ilogb(duration) };
        let mut lengths = Vec::new();
        scenario.visit_numbers(&mut |value, dimension| {
            if *value != 0.0 && dimension.length == 1 {
                lengths.push(libm::ilogb(*value) - time * dimension.time);
            }
        });
        lengths.sort_unstable();
        Self { length: lengths[(lengths.len() - 1) / 2], time }
    }

    /// The scenario in these units, unless that would round a number or take it out of range.
    fn convert(self, scenario: &Scenario) -> Option<Scenario> {
        let (mut converted, mut is_exact) = (scenario.clone(), true);
        converted.visit_numbers(&mut |value, dimension| {
            let scaled = libm::scalbn(*value, -self.exponent(dimension));
            is_exact &= libm::scalbn(scaled, self.exponent(dimension)) == *value;
            *value = scaled;
        });
        is_exact.then_some(converted)
    }
}

/// The least and the greatest size of the numbers that are not zero.
fn sizes(scenario: &mut Scenario, end: f64) -> [f64; 2] {
    let mut sizes = if end > 0.0 { [end; 2] } else { [f64::MAX, 0.0] };
    scenario.visit_numbers(&mut |value, _| {
        if *value != 0.0 {
            sizes = [sizes[0].min(value.abs()), sizes[1].max(value.abs())];
        }
    });
    sizes
}

fn obstacles_of(scenario: &Scenario) -> Tree {
    let body = scenario.extent();
    Tree::new(scenario.surfaces().enumerate().filter_map(|(index, surface)| {
        Some((index, surface.shape.bounds(&body)?, surface.velocity))
    }))
}

impl Problem {
    /// That of one of its bodies, which is already in its units.
    pub(super) fn with_scenario(&self, scenario: Scenario) -> Arc<Self> {
        Arc::new(Self { obstacles: obstacles_of(&scenario), scenario, ..*self })
    }

    /// The bits that the precision has beyond what a tie needs, once so many are `lost`.
    pub(super) fn spare_bits<A: Kernels>(&self, lost: u32) -> f64 {
        f64::from(A::precision()) - f64::from(self.tie_bits) - f64::from(lost)
    }

    /// The bits of a tie at a time in seconds, which is an input too.
    pub(super) fn tie_bits_at(&self, time: f64) -> u32 {
        let exponent =
            if time > 0.0 { libm::ilogb(time) - self.units.time } else { self.least_exponent };
        self.tie_bits + TIE_SPANS * (self.least_exponent - exponent).max(0) as u32
    }

    pub(super) fn new(given: &Scenario, end: f64) -> Result<Arc<Self>> {
        validate_time(end)?;
        let (mut scenario, mut units) = (given.clone(), Units::default());
        let mut range = sizes(&mut scenario, end);
        let is_moderate = range.into_iter().chain([given.hz()]).all(is_moderate);
        if !is_moderate {
            let suiting = Units::suiting(&mut scenario);
            if let Some(converted) = suiting.convert(given) {
                (scenario, units) = (converted, suiting);
                range = sizes(&mut scenario, libm::scalbn(end, -units.time).min(f64::MAX));
            }
        }
        let span = libm::ilogb(range[1]).abs_diff(libm::ilogb(range[0]));
        Ok(Arc::new(Self {
            obstacles: obstacles_of(&scenario),
            scenario,
            units,
            end,
            is_moderate,
            tie_bits: TIE_BITS + TIE_SPANS * span,
            least_exponent: libm::ilogb(range[0]),
        }))
    }
}
