//! Orders the rules that fit, and groups those that the log cannot tell apart.

use crate::{Basis, Float, Rule};

use super::digits::{rounded, roundest};
use super::fit::{Fit, Fitter};
use super::model;
use crate::log::Motion;

/// Two fits differ when their squared misses, in variances, differ by five standard deviations.
const DISTINCT: f64 = 25.0;

/// A rule, and the numbers with which it best matches the log.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub rule: Rule,
    /// The rule's own number; `None` if its drag is fixed.
    pub damping: Option<f64>,
    pub damping_uncertainty: f64,
    pub gravity: [f64; 3],
    pub gravity_uncertainty: f64,
    /// The root mean square of the misses in position, rounded up to a tenth of the log's precision.
    pub residual: f64,
    /// From 1.
    pub group: usize,
    /// The state at the start of the main flight.
    pub start: Motion,
    pub velocity_uncertainty: f64,
}

pub fn candidate(fit: &Fit, fitter: &Fitter, group: usize) -> Candidate {
    let (hz, rate) = (fitter.evidence.steps.hz, fit.unknowns.rate);
    let damping_at = |rate: f64| model::damping(fit.rule, rate, hz).flatten();
    // An f32 engine rounds its factor, the same way at every step and substep.
    let rounding = if fitter.evidence.single { f32::EPSILON.into() } else { 64.0 * f64::EPSILON };
    let rate_uncertainty = fit.uncertainty.rate + 4.0 * hz * rounding;
    let damping = damping_at(rate);
    let gravity = fit.unknowns.gravity;
    let gravity_uncertainty = match fitter.evidence.gravity {
        Some(_) => 0.0,
        None => (0..3)
            .map(|axis| fit.uncertainty.gravity[axis] + 100.0 * rounding * gravity[axis].abs())
            .fold(0.0, f64::max),
    };
    // Below this, which residual is least is chance, and should not decide the order.
    let quantum = roundest(fitter.precision() / 10.0, fitter.precision() / 30.0);
    let residual = (fit.residual / quantum).ceil().max(1.0) * quantum;
    Candidate {
        rule: fit.rule,
        damping,
        // A rule may have no number for the far end of a wide range.
        damping_uncertainty: damping.map_or(0.0, |damping| {
            damping_at(rate + rate_uncertainty)
                .map_or(rate_uncertainty, |far| (far - damping).abs())
        }),
        gravity,
        gravity_uncertainty,
        residual: roundest(residual, residual * 1e-9),
        group,
        start: fit.unknowns.starts[0],
        velocity_uncertainty: fit.uncertainty.starts[0][1].into_iter().fold(0.0, f64::max) * 3.0,
    }
}

/// Best first. Among equals, people type round numbers, and an engine logs its own float type.
pub fn rank(mut fits: Vec<Fit>, fitter: &Fitter) -> Vec<Candidate> {
    // Errors spread evenly over a tolerance have a third of its square as their variance.
    let chi_square = |fit: &Fit| 3.0 * fit.misses.norm_squared();
    fits.sort_by(|a, b| chi_square(a).total_cmp(&chi_square(b)));
    let (mut group, mut leader) = (0, f64::NEG_INFINITY);
    let mut candidates = Vec::new();
    for fit in &fits {
        if chi_square(fit) > leader + DISTINCT {
            (group, leader) = (group + 1, chi_square(fit));
        }
        candidates.push(candidate(fit, fitter, group));
    }
    let oddness = |candidate: &Candidate| {
        let digits = |value, uncertainty| rounded(value, uncertainty).1;
        let gravity: usize = candidate
            .gravity
            .iter()
            .map(|&value| digits(value, candidate.gravity_uncertainty))
            .sum();
        let is_f32 = candidate.rule.float() == Float::F32;
        (
            gravity
                + candidate
                    .damping
                    .map_or(0, |damping| digits(damping, candidate.damping_uncertainty)),
            is_f32 != fitter.evidence.single,
            candidate.rule.basis() == Basis::Read,
            Rule::all().position(|rule| rule == candidate.rule),
        )
    };
    candidates.sort_by(|a, b| {
        a.group
            .cmp(&b.group)
            .then(a.residual.total_cmp(&b.residual))
            .then_with(|| oddness(a).cmp(&oddness(b)))
    });
    candidates
}
