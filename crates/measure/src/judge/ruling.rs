//! From observations to a verdict.

use std::borrow::Cow;

use truearc_message::error::{Error, Result};

use super::coverage;
use super::observation::Observation;
use super::report::Report;
use super::rows::{Rows, largest};
use super::standard::{Judge, Limits};
use super::tolerance::default_tolerance;
use super::verdict::Verdict;
use crate::audit::{Audit, Sample};

impl Judge<'_> {
    /// The observations may be in any order, and none may be past the reference's end.
    pub fn report(&mut self, observations: &[Observation]) -> Result<Report> {
        validate(&self.limits, observations)?;
        let (mut seen, mut order) = (Cow::Borrowed(observations), Vec::new());
        if !observations.is_sorted_by(|a, b| a.time <= b.time) {
            order.extend(0..observations.len());
            order.sort_by(|&a, &b| observations[a].time.total_cmp(&observations[b].time));
            seen = order.iter().map(|&index| observations[index]).collect();
        }
        let mut report = self.report_in_order(&seen)?;
        for deviation in [&mut report.first_failure, &mut report.worst].into_iter().flatten() {
            deviation.step = order.get(deviation.step).copied().unwrap_or(deviation.step);
        }
        Ok(report)
    }

    fn report_in_order(&mut self, seen: &[Observation]) -> Result<Report> {
        let spacing = spacing(seen);
        let rows = Rows {
            seen,
            expected: seen.iter().map(|seen| self.reference.beside(seen)).collect::<Result<_>>()?,
            start: self.reference.at(0.0)?.state,
            spacing,
            step: self.reference.likely_step(spacing),
        };
        let default = || default_tolerance(rows.path(), self.reference.scenario);
        // Bodies that move each other share their errors, so each is allowed what the liveliest is.
        let others = self.reference.scene.filter(|(scene, _)| scene.is_joined()).into_iter();
        let others = others.flat_map(|(scene, _)| &scene.bodies);
        let others = others.map(|(_, path)| default_tolerance(path.iter(), None));
        let tolerance = self.limits.position.unwrap_or_else(|| others.fold(default(), f64::max));
        let mut report = Report::empty(&self.limits, tolerance);
        report.samples = seen.iter().filter(|seen| !seen.is_empty()).count();
        report.audit = self.audit(&rows)?;

        self.judge_positions(&rows, &mut report)?;
        if self.limits.judges_bounces() {
            self.judge_bounces(&rows, &mut report)?;
        }
        self.judge_orientations(&rows, &mut report);
        self.judge_parts(&rows, &mut report)?;
        self.judge_rates(&rows, &mut report)?;
        self.conclude(&rows, &mut report)?;
        Ok(report)
    }

    /// Audits the rows before any position that is not finite.
    fn audit(&self, rows: &Rows) -> Result<Option<Audit>> {
        let has_surfaces = self.reference.scenario.is_some_and(|it| it.has_surfaces());
        let Some(auditor) = self.reference.auditor.as_ref().filter(|_| has_surfaces) else {
            return Ok(None);
        };
        let finite = rows.seen.iter().take_while(|seen| seen.position.is_finite());
        let samples: Vec<Sample> = finite.clone().map(Observation::sample).collect();
        if samples.len() < 2 {
            return Ok(None);
        }
        let exact = if self.reference.rule_hz.is_some() {
            auditor.exact_states(&samples)?
        } else {
            rows.expected[..samples.len()].iter().map(|expected| expected.state).collect()
        };
        let precision = largest(finite.map(|seen| seen.position.precision));
        Ok(Some(auditor.audit_beside(&samples, exact, precision, self.limits.apex)))
    }

    fn conclude(&mut self, rows: &Rows, report: &mut Report) -> Result<()> {
        report.not_judged = self.not_judged(rows);
        let fault = report.audit.as_ref().and_then(Audit::first_fault);
        let frozen = coverage::frozen(rows);
        (report.verdict, report.reason) = if report.first_failure.is_some() {
            (Verdict::Fail, frozen)
        } else if let Some(reason) = frozen.or(fault) {
            (Verdict::Fail, Some(reason))
        } else if let Some(reason) = self.doubt(rows, report)? {
            (Verdict::Inconclusive, Some(reason))
        } else {
            (Verdict::Pass, None)
        };
        report.passed = report.verdict.passed();
        Ok(())
    }
}

/// The median time from one observation to the next.
fn spacing(observations: &[Observation]) -> f64 {
    let gaps = observations.windows(2).map(|pair| pair[1].time - pair[0].time);
    let mut gaps: Vec<f64> = gaps.filter(|&gap| gap > 0.0).collect();
    match gaps.len() {
        0 => 0.0,
        count => *gaps.select_nth_unstable_by(count / 2, f64::total_cmp).1,
    }
}

fn validate(limits: &Limits, observations: &[Observation]) -> Result<()> {
    let require = |name: &dyn std::fmt::Display, value: f64| {
        if value >= 0.0 && value.is_finite() {
            return Ok(());
        }
        Err(Error::invalid(format!("{name} must be a finite number, 0 or more, not {value:?}")))
    };
    require(&"the tolerance", limits.position.unwrap_or(0.0))?;
    require(&"the velocity tolerance", limits.velocity.unwrap_or(0.0))?;
    require(&"the spin tolerance", limits.spin.unwrap_or(0.0))?;
    require(&"the orientation tolerance", limits.orientation.unwrap_or(0.0))?;
    require(&"the apex tolerance", limits.apex.unwrap_or(0.0))?;
    require(&"the impact time tolerance", limits.impact_time.unwrap_or(0.0))?;
    observations.iter().enumerate().try_for_each(|(step, seen)| {
        require(&format_args!("the time of observation {step}"), seen.time)?;
        let Observation { position, velocity, spin, time_precision, .. } = seen;
        [
            *time_precision,
            position.precision,
            velocity.precision,
            spin.precision,
            seen.orientation_precision,
        ]
        .into_iter()
        .try_for_each(|it| require(&format_args!("a precision of observation {step}"), it))
    })
}
