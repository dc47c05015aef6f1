//! The readings of a sheet: each clock that it could have, with each start, map of axes and scale.

use truearc_message::error::Result;
use truearc_message::setting::Setting;

use super::clock::{Clock, EPOCH};
use super::reading::{Claim, Context, Reading, SAMPLE_ROWS, Start};
use super::record::{Record, Sheet};
use super::space::{self, Axes};
use super::{slots, time};
use crate::log::Log;
use crate::precision::Precision;
use crate::row::{Columns, Row};

/// A clock that starts within so many rows of zero is believed, even against the positions: a log
/// that is a frame off is a finding, not something to mend.
const BELIEVED_ROWS: f64 = 2.5;
/// A later clock is the motion's own about as often as not, unless it is past this many seconds.
const LATE_SECONDS: f64 = 60.0;
const LATE_START: f64 = 4.0;
const START_AT_ZERO: f64 = 1.0;
/// Printed after the first step. A rule's bias is half a step, so the gain must be clear.
const START_AFTER_STEP: f64 = 3.0;
/// The log states a unit of length, and the target is in that unit and not in metres.
const NOT_METRES: f64 = 3.0;

/// One of each choice.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub clock: &'a Clock,
    pub axes: &'a Axes,
    pub scale: f64,
    pub start: (f64, Start),
    bits: f64,
}

pub struct Offer<'a> {
    sheet: &'a Sheet,
    context: &'a Context<'a>,
    clocks: Vec<Clock>,
    axes: Vec<Axes>,
}

impl<'a> Offer<'a> {
    pub fn of(sheet: &'a Sheet, context: &'a Context<'a>) -> Result<Self> {
        let axes = space::axes(sheet, context)?;
        Ok(Self { sheet, context, axes, clocks: time::clocks(sheet, context)? })
    }

    /// Whether a start or a scale may be chosen because it suits the target.
    fn may_lean(&self) -> bool {
        self.context.target.axes.is_some() && !self.context.options.strict
    }

    fn starts(&self, clock: &Clock) -> Vec<((f64, Start), f64)> {
        let options = self.context.options;
        let origin = clock.origin.filter(|origin| (0.0..EPOCH).contains(origin));
        if let Some(start) = options.start.or(options.skip_idle.then_some(0.0)) {
            return vec![((start, Start::Given), 0.0)];
        } else if let Some(origin) = origin.filter(|&it| it <= BELIEVED_ROWS * clock.step()) {
            return vec![((origin, Start::Printed), 0.0)];
        } else if !self.may_lean() {
            return vec![((0.0, Start::Assumed), 0.0)];
        }
        let late = |origin: f64| if origin > LATE_SECONDS { LATE_START } else { 0.0 };
        let printed = origin.map(|origin| ((origin, Start::Printed), late(origin)));
        let steps = self.context.rate().map(f64::recip).into_iter().chain([clock.step()]);
        let assumed = steps.map(|step| (step, START_AFTER_STEP)).chain([(0.0, START_AT_ZERO)]);
        let mut starts: Vec<_> =
            assumed.map(|(time, bits)| ((time, Start::Assumed), bits)).collect();
        starts.dedup();
        starts.extend(printed);
        starts
    }

    fn scales(&self) -> Vec<(f64, f64)> {
        let metres = space::common_unit(self.sheet).1.filter(|&it| it != 1.0 && self.may_lean());
        match (self.context.options.scale, metres) {
            (None, Some(metres)) => vec![(metres, 0.0), (1.0, NOT_METRES)],
            (scale, _) => vec![(scale.unwrap_or(1.0), 0.0)],
        }
    }

    /// There is at least one.
    pub fn plans(&self) -> Vec<Plan<'_>> {
        let mut plans = Vec::new();
        for (clock, axes) in
            self.clocks.iter().flat_map(|it| self.axes.iter().map(move |a| (it, a)))
        {
            for (start, start_bits) in self.starts(clock) {
                for (scale, scale_bits) in self.scales() {
                    let bits = clock.bits + axes.bits + start_bits + scale_bits;
                    plans.push(Plan { clock, axes, scale, start, bits });
                }
            }
        }
        plans
    }

    /// One for each plan.
    pub fn readings(&self) -> Vec<Reading> {
        let reading = |plan: Plan| {
            let scale =
                Claim::new(format!("lengths times {}", plan.scale), Setting::Scale, plan.scale);
            let claims = plan.clock.claims.iter().chain(&plan.axes.claim).cloned().chain([scale]);
            Reading { log: self.log(&plan, SAMPLE_ROWS), bits: plan.bits, claims: claims.collect() }
        };
        self.plans().into_iter().map(reading).collect()
    }

    /// The first rows as a plan has them.
    pub fn log(&self, plan: &Plan, most_rows: usize) -> Log {
        let (sheet, map) = (self.sheet, plan.axes.map);
        let records = &sheet.records[..sheet.records.len().min(most_rows)];
        let factors = space::common_unit(sheet).0;
        // For the position, the velocity and the spin, each axis's slot and what to multiply it by.
        let maps =
            [(slots::POSITION, map), (slots::VELOCITY, map), (slots::SPIN, space::map_spin(&map))];
        let slots = maps.map(|(base, map)| {
            let slot = |(from, sign): (usize, f64)| (base + from, sign * factors[base + from]);
            map.map(|it| it.map(slot).filter(|(slot, _)| sheet.has(*slot)))
        });
        let row = |(at, record): (usize, &Record)| {
            let value =
                |it: Option<(usize, f64)>| it.map_or(0.0, |it| record.slots[it.0].value * it.1);
            let [position, velocity, spin] = slots.map(|slots| slots.map(value));
            let time = plan.clock.time(at, plan.start.0);
            Row { line: record.line, time, position, velocity, spin }
        };
        let columns = slots.map(|slots| {
            let used = || slots.iter().flatten();
            let numbers = records.iter().flat_map(|row| used().map(|it| row.slots[it.0]));
            let precision =
                Precision::of(numbers).scaled(used().next().map_or(1.0, |it| it.1.abs()));
            Columns { present: slots.map(|slot| slot.is_some()), precision }
        });
        let mut log = Log::new(records.iter().enumerate().map(row).collect(), columns);
        log.time_error = plan.clock.error;
        log.rows.iter_mut().for_each(|row| row.position = row.position.map(|x| x * plan.scale));
        log.position.precision = log.position.precision.scaled(plan.scale);
        log.rescale_velocity(plan.scale);
        log
    }
}
