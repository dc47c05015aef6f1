//! Judging a run by its apexes and the times of its bounces, which a drift in phase leaves alone.

use truearc_message::error::{Error, Result};
use truearc_model::scenario::Axis;
use truearc_model::state::State;
use truearc_model::vector::{difference, direction, dot, length};
use truearc_oracle::{Event, EventKind};

use super::deviation::{Deviation, Quantity};
use super::report::Report;
use super::rows::{Rows, largest};
use super::standard::Judge;
use crate::audit::{Audit, Bounce};
use crate::measure::ALIGNED;

/// A bounce shows only if the flight before it, and the run after it, last this many rows.
const ROWS_TO_SHOW: f64 = 4.0;

/// The steps by which a sound engine's bounce may be early or late.
const STEPS_LOST: f64 = 2.0;

/// From a time on, the most that a run may be early or late by.
pub(super) struct Drift {
    pub from: f64,
    pub most: f64,
}

/// A run beside the exact events.
struct Bounces<'a> {
    rows: &'a Rows<'a>,
    events: &'a [Event],
    bounces: &'a [Bounce],
    gravity: f64,
    up: [f64; 3],
    /// The times of the first row and the last.
    begin: f64,
    end: f64,
}

impl Judge<'_> {
    pub(super) fn judge_bounces(&self, rows: &Rows, report: &mut Report) -> Result<()> {
        let reference = &self.reference;
        let auditor = reference.auditor.as_ref().filter(|_| reference.rule_hz.is_none());
        let auditor = auditor.ok_or_else(|| {
            Error::unsupported(
                "apexes and impact times are judged only against a scenario's exact motion",
            )
        })?;
        let (Some(first), Some(last)) = (rows.seen.first(), rows.seen.last()) else {
            return Ok(());
        };
        let run = Bounces {
            rows,
            events: auditor.events(),
            bounces: report.audit.as_ref().map_or(&[], |audit| &audit.bounces),
            gravity: length(reference.gravity()),
            up: direction(reference.gravity()).unwrap_or_default().map(|down| -down),
            begin: first.time,
            end: last.time,
        };
        let lowest = self.limits.apex.unwrap_or(0.0);
        let apexes = self.limits.apex.map_or(Vec::new(), |tolerance| run.apexes(tolerance));
        let times = self.limits.impact_time.map_or(Vec::new(), |it| run.impact_times(it, lowest));
        apexes.into_iter().chain(times).for_each(|deviation| report.include(deviation));
        Ok(())
    }

    /// How far out of phase a run may be in a direction, after each rebound that has a part in it. That
    /// is as far as its own bounces have been, but no further than the tolerances could lead to.
    pub(super) fn drifts(&self, along: [f64; 3], step: f64, audit: Option<&Audit>) -> Vec<Drift> {
        let (Some(auditor), Some(Audit { bounces, .. })) = (&self.reference.auditor, audit) else {
            return Vec::new();
        };
        // A flight of T rises g T² / 8, so one that is higher by d lasts sqrt(T² + 8 d / g).
        let gravity = length(self.reference.gravity());
        let spare = self.limits.apex.filter(|_| gravity > 0.0).map_or(0.0, |it| 8.0 * it / gravity);
        let lag = |bounce: &Bounce| Some((bounce.observed.time? - bounce.exact.time?).abs());
        let (mut possible, mut seen) = (self.limits.impact_time.unwrap_or(0.0), 0.0_f64);
        let each = bounces.iter().enumerate().filter_map(|(index, bounce)| {
            let (event, next) = (&auditor.events()[bounce.event], bounces.get(index + 1));
            let is_along = dot(auditor.normal_at(event), along).abs() > ALIGNED;
            (event.kind == EventKind::Impact && is_along).then_some(())?;
            let time = event.state.time;
            let flight = next.and_then(|it| it.exact.time).unwrap_or(self.reference.end) - time;
            let longer = (flight * flight + spare).sqrt() - flight;
            possible += STEPS_LOST * step + longer;
            seen = seen.max(lag(bounce).unwrap_or(0.0));
            seen = next.and_then(lag).map_or(seen + longer.min(flight), |lag| seen.max(lag));
            Some(Drift {
                from: time - STEPS_LOST * step,
                most: possible.min(seen + STEPS_LOST * step),
            })
        });
        each.collect()
    }
}

impl Bounces<'_> {
    /// Only of bounces that the rows can show, and whose flight is higher than `lowest`.
    fn impact_times(&self, tolerance: f64, lowest: f64) -> Vec<Deviation> {
        let mut before = f64::NEG_INFINITY;
        let each = self.bounces.iter().filter_map(|bounce| {
            let exact = self.events[bounce.event].state;
            let flight = exact.time - std::mem::replace(&mut before, exact.time);
            let is_low = self.gravity > 0.0 && self.gravity * flight * flight / 8.0 <= lowest;
            let is_long = flight >= ROWS_TO_SHOW * self.rows.spacing && !is_low;
            (is_long && self.covers(exact.time)).then_some(())?;
            let got = bounce.observed.time.or(self.goes_astray(&exact).then_some(f64::INFINITY))?;
            let allowed = tolerance + self.rows.seen[self.row_at(exact.time)].time_precision;
            Some(self.deviation(Quantity::ImpactTime, exact.time, exact.time, got, allowed))
        });
        each.collect()
    }

    /// Whether a run in which no bounce was found is off the exact path there, by a good part of what
    /// the bounce does. A glancing one makes no turn that the rows show, even on that path.
    fn goes_astray(&self, bounce: &State) -> bool {
        let before = &self.rows.expected[self.row_at(bounce.time).saturating_sub(1)].state;
        let kick = length(difference(bounce.velocity, before.velocity));
        let span = ROWS_TO_SHOW * self.rows.spacing;
        let mut around = self.row_at(bounce.time - span)..=self.row_at(bounce.time + span);
        around.any(|row| length(self.rows.offset(row)) > kick * self.rows.spacing)
    }

    fn apexes(&self, tolerance: f64) -> Vec<Deviation> {
        let Rows { seen, spacing, .. } = *self.rows;
        let precision = largest(seen.iter().map(|seen| seen.position.precision));
        // The highest row may be half a step from the peak.
        let allowed = tolerance + precision + self.gravity * spacing * spacing / 8.0;
        let height = |row: usize| self.height(row);
        let time_of = |index: Option<usize>| Some(self.events.get(index?)?.state.time);
        let apexes = self.events.iter().enumerate().filter(|(_, it)| it.kind == EventKind::Apex);
        let each =
            apexes.filter(|(_, it)| self.covers(it.state.time)).filter_map(|(index, apex)| {
                let time = apex.state.time;
                let halfway =
                    |other: Option<f64>, or: f64| other.map_or(or, |it| it.midpoint(time));
                let flight = self.row_at(halfway(time_of(index.checked_sub(1)), self.begin))
                    ..=self.row_at(halfway(time_of(Some(index + 1)), self.end));
                let highest = flight.filter_map(height).reduce(f64::max)?;
                let after_bounce = self.bounces.binary_search_by_key(&index, |it| it.event + 1);
                let followed =
                    after_bounce.ok().and_then(|place| self.bounces[place].observed.apex);
                let (expected, got) =
                    (dot(self.up, apex.state.position), followed.unwrap_or(highest));
                Some(self.deviation(Quantity::Apex, time, expected, got, allowed))
            });
        each.chain(self.stunted_last_rise(allowed)).collect()
    }

    /// A rebound whose apex the run ends too soon to show must still have risen as far by then. Until
    /// the apex, a slower rebound is lower by no more than its apex will be.
    fn stunted_last_rise(&self, allowed: f64) -> Option<Deviation> {
        let bounce = self.bounces.iter().rfind(|it| it.observed.time.is_some())?;
        let (exact, own) = (self.events[bounce.event].state, bounce.observed.time?);
        let before = &self.rows.expected[self.row_at(exact.time).saturating_sub(1)].state;
        let turns_up = dot(self.up, before.velocity) < 0.0 && dot(self.up, exact.velocity) > 0.0;
        let next = self.events.get(bounce.event + 1);
        if !turns_up || next.is_some_and(|event| self.covers(event.state.time)) {
            return None;
        }
        let until = self.end - (own - exact.time).max(0.0) - STEPS_LOST * self.rows.step;
        let rising = self.row_at(exact.time)..self.row_at(until);
        let exact_height = |row: usize| dot(self.up, self.rows.expected[row].state.position);
        let expected = rising.map(exact_height).reduce(f64::max)?;
        let rows = self.row_at(own)..self.rows.seen.len();
        let got = rows.filter_map(|row| self.height(row)).reduce(f64::max)?;
        let stunted = self.deviation(Quantity::Apex, until, expected, got, allowed);
        (expected - got > allowed).then_some(stunted)
    }

    fn height(&self, row: usize) -> Option<f64> {
        let part = |axis: usize| match self.up[axis] {
            0.0 => Some(0.0),
            up => Some(up * self.rows.seen[row].position.values[axis]?),
        };
        (0..3).map(part).sum()
    }

    fn covers(&self, time: f64) -> bool {
        let margin = ROWS_TO_SHOW * self.rows.spacing;
        (self.begin + margin..=self.end - margin).contains(&time)
    }

    fn row_at(&self, time: f64) -> usize {
        self.rows.seen.partition_point(|seen| seen.time < time).min(self.rows.seen.len() - 1)
    }

    fn deviation(
        &self,
        of: Quantity,
        time: f64,
        expected: f64,
        got: f64,
        allowed: f64,
    ) -> Deviation {
        let axis = (0..3).max_by(|&a, &b| self.up[a].abs().total_cmp(&self.up[b].abs()));
        let step = self.row_at(time);
        Deviation {
            line: None,
            step,
            time: self.rows.seen[step].time,
            quantity: of,
            axis: Axis::ALL[axis.unwrap_or(0)],
            expected,
            got,
            error: (got - expected).abs(),
            allowed,
        }
    }
}
