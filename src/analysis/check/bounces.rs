//! Judging a run by its apexes and the times of its bounces, which a drift in phase leaves alone.

use super::{Check, Deviation, Observation, Quantity, Report};
use crate::analysis::audit::{Auditor, Sample};
use crate::error::{Error, Result};
use crate::oracle::EventKind;
use crate::scenario::Axis;
use crate::vector::{direction, dot, length};

/// A bounce shows only if the flight before it, and the run after it, last this many samples.
const SAMPLES_TO_SHOW: f64 = 4.0;

/// The usual time from one observation to the next.
pub(super) fn spacing(observations: &[Observation]) -> f64 {
    let gaps = observations.windows(2).map(|pair| (pair[1].time - pair[0].time).abs());
    let mut gaps: Vec<f64> = gaps.filter(|&gap| gap > 0.0).collect();
    match gaps.len() {
        0 => 0.0,
        count => *gaps.select_nth_unstable_by(count / 2, f64::total_cmp).1,
    }
}

impl Check<'_> {
    pub(super) fn judge_bounces(
        &self,
        observations: &[Observation],
        end: f64,
        report: &mut Report,
    ) -> Result<()> {
        let scenario =
            self.source.scenario().filter(|_| self.simulation.is_none()).ok_or_else(|| {
                Error::unsupported(
                    "apexes and impact times are judged only against a scenario's exact motion",
                )
            })?;
        if !observations.is_sorted_by(|a, b| a.time <= b.time) {
            return Err(Error::invalid(
                "to judge bounces, the observations must be in order of time",
            ));
        }
        let Some(begin) = observations.first().map(|seen| seen.time) else { return Ok(()) };
        let samples: Vec<Sample> = observations.iter().map(Observation::sample).collect();
        let precision = observations.iter().map(|seen| seen.position.precision).fold(0.0, f64::max);
        let auditor = Auditor::of(scenario, end)?;
        let (events, bounces) = (auditor.events(), auditor.audit(&samples, precision)?.bounces);

        let (gravity, spacing) = (scenario.table.gravity.values, spacing(observations));
        let up = direction(gravity).unwrap_or_default().map(|down| -down);
        let axis = (0..3).max_by(|&a, &b| up[a].abs().total_cmp(&up[b].abs())).unwrap_or(0);
        let step_at =
            |time: f64| samples.partition_point(|it| it.time < time).min(samples.len() - 1);
        let deviation = |quantity, step: usize, expected: f64, got: f64, allowed| Deviation {
            step,
            time: samples[step].time,
            quantity,
            axis: Axis::ALL[axis],
            expected,
            got,
            error: (got - expected).abs(),
            allowed,
        };
        let is_covered = |time: f64| {
            (begin + SAMPLES_TO_SHOW * spacing..=end - SAMPLES_TO_SHOW * spacing).contains(&time)
        };
        let time_of = |index: Option<usize>| Some(events.get(index?)?.state.time);
        let mut deviations = Vec::new();

        if let Some(tolerance) = self.impact_time_tolerance {
            let mut before = f64::NEG_INFINITY;
            for bounce in &bounces {
                let exact = events[bounce.event].state.time;
                let flight = exact - std::mem::replace(&mut before, exact);
                let is_low = length(gravity) > 0.0
                    && length(gravity) * flight * flight / 8.0
                        <= self.apex_tolerance.unwrap_or(0.0);
                if flight >= SAMPLES_TO_SHOW * spacing && !is_low && is_covered(exact) {
                    let (step, got) =
                        (step_at(exact), bounce.observed.time.unwrap_or(f64::INFINITY));
                    let allowed = tolerance + observations[step].time_precision;
                    deviations.push(deviation(Quantity::ImpactTime, step, exact, got, allowed));
                }
            }
        }
        if let Some(tolerance) = self.apex_tolerance {
            // The highest sample may be half a step from the peak.
            let allowed = tolerance + precision + length(gravity) * spacing * spacing / 8.0;
            let height = |step: usize| {
                let known = |i: usize| if up[i] == 0.0 { 0.0 } else { samples[step].position[i] };
                dot(up, std::array::from_fn(known))
            };
            let apexes =
                events.iter().enumerate().filter(|(_, event)| event.kind == EventKind::Apex);
            for (index, apex) in apexes.filter(|(_, apex)| is_covered(apex.state.time)) {
                let after_bounce = bounces.binary_search_by_key(&index, |bounce| bounce.event + 1);
                let followed = after_bounce.ok().and_then(|place| bounces[place].observed.apex);
                let time = apex.state.time;
                let halfway =
                    |other: Option<f64>, or: f64| other.map_or(or, |other| (time + other) / 2.0);
                let flight = step_at(halfway(time_of(index.checked_sub(1)), begin))
                    ..=step_at(halfway(time_of(Some(index + 1)), end));
                let highest = flight.map(height).filter(|height| !height.is_nan()).reduce(f64::max);
                if let Some(got) = followed.or(highest) {
                    let expected = dot(up, apex.state.position);
                    deviations.push(deviation(
                        Quantity::Apex,
                        step_at(time),
                        expected,
                        got,
                        allowed,
                    ));
                }
            }
        }
        deviations.sort_by_key(|deviation| deviation.step);
        deviations.into_iter().for_each(|deviation| report.include(deviation));
        Ok(())
    }
}
