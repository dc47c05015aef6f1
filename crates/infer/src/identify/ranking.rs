//! Orders the rules that fit, and groups those that the log cannot tell apart.

use serde::Serialize;
use truearc_log::Motion;
use truearc_message::digits::roundest;
use truearc_model::rule::{Basis, Factor, Float, Rule};

use truearc_model::vector::length;

use super::fit::{Fit, Fitter};
use super::model;
use super::to_type::ToType;
use crate::score::typed;

/// Two fits differ when their squared misses, in variances, differ by five standard deviations.
const DISTINCT: f64 = 25.0;

/// A rule, and the numbers with which it best matches the log. An uncertainty is three standard
/// deviations.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Candidate {
    /// The rule. For measured data it is one with no bias to speak of, `exact` or `rk4`.
    pub rule: Rule,
    /// `none`, `linear`, `quadratic`, `brake`, `spring` or `lift`.
    pub law: &'static str,
    /// The rule's own number, which for a spring is its damping; `None` if the rule's drag is fixed.
    pub damping: Option<f64>,
    /// How far the damping may be off.
    pub damping_uncertainty: f64,
    /// Up to the log's last axis.
    pub gravity: Vec<f64>,
    /// How far any component may be off.
    pub gravity_uncertainty: f64,
    /// What to type, where the engine takes other numbers than those.
    pub to_type: Option<ToType>,
    /// Under `linear`, the decay rate that a second of steps comes to.
    pub rate: Option<f64>,
    /// Under `linear`, the share of the velocity that one step keeps.
    pub retain_per_step: Option<f64>,
    /// Under `quadratic`, the coefficient.
    pub coefficient: Option<f64>,
    /// How far it may be off.
    pub coefficient_uncertainty: Option<f64>,
    /// A spring's stiffness per unit of mass.
    pub stiffness: Option<f64>,
    /// How far it may be off.
    pub stiffness_uncertainty: Option<f64>,
    /// A spring's anchor. Unless gravity was given, it is where the body would hang at rest.
    pub anchor: Option<Vec<f64>>,
    /// Under `lift`, the acceleration is this vector crossed with the velocity: a scenario's `lift` times
    /// its `spin`. It has three components, and in 2D lies along z.
    pub lift: Option<[f64; 3]>,
    /// Its length, which is the rate at which it turns a velocity across it, in radians a second.
    pub lift_rate: Option<f64>,
    /// How far that may be off.
    pub lift_uncertainty: Option<f64>,
    /// The root mean square of the misses in position, rounded up to a tenth of the log's precision.
    pub residual: f64,
    /// From 1. The log cannot tell apart the candidates of one group.
    pub group: usize,
    /// How the rule is known.
    pub basis: Basis,
    /// The state at the start of the main flight, and how far its velocity and the anchor may be off.
    #[serde(skip)]
    pub(super) start: Motion,
    #[serde(skip)]
    pub(super) velocity_uncertainty: f64,
    #[serde(skip)]
    pub(crate) anchor_uncertainty: f64,
}

pub fn candidate(fit: &Fit, fitter: &Fitter, group: usize) -> Candidate {
    let (evidence, Fit { rule, forces, unknowns, uncertainty, .. }) = (&fitter.evidence, fit);
    let (hz, rate) = (evidence.steps.hz, unknowns.rate);
    let dimensions = evidence.log.position.axes().last().map_or(0, |last| last + 1);
    let damping_at = |rate: f64| model::damping(*rule, *forces, rate, hz).flatten();
    // An f32 engine rounds its factor, the same way at every step and substep.
    let rounding = if evidence.single { f32::EPSILON.into() } else { 64.0 * f64::EPSILON };
    let rate_uncertainty = uncertainty.rate + 4.0 * hz * rounding;
    let damping = damping_at(rate);
    let spread =
        |axis: usize| uncertainty.gravity[axis] + 100.0 * rounding * unknowns.gravity[axis].abs();
    let pull_uncertainty = (0..3).map(spread).fold(0.0, f64::max);
    let gravity =
        if forces.spring { evidence.gravity.unwrap_or_default() } else { unknowns.gravity };
    let anchor =
        (0..dimensions).map(|axis| (unknowns.gravity[axis] - gravity[axis]) / unknowns.stiffness);
    let law = match () {
        _ if forces.spring => "spring",
        _ if forces.lift => "lift",
        _ if forces.quadratic => "quadratic",
        _ if rate == 0.0 && damping.is_some() => "none",
        _ if rule.is_quadratic() => "quadratic",
        _ if rule.scheme().is_friction() => "brake",
        _ => "linear",
    };
    let linear = Some(rate).filter(|_| matches!(law, "linear" | "none") && damping.is_some());
    let coefficient = if forces.quadratic {
        [unknowns.coefficient, uncertainty.coefficient]
    } else {
        [rate, rate_uncertainty]
    };
    // Below this, which residual is least is chance, and should not decide the order.
    let quantum = roundest(fitter.precision() / 10.0, fitter.precision() / 30.0);
    let residual = (fit.residual / quantum).ceil().max(1.0) * quantum;
    let found = Candidate {
        rule: *rule,
        law,
        damping,
        // A rule may have no number for the far end of a wide range.
        damping_uncertainty: damping.map_or(0.0, |damping| {
            damping_at(rate + rate_uncertainty)
                .map_or(rate_uncertainty, |far| (far - damping).abs())
        }),
        gravity: gravity[..dimensions].to_vec(),
        gravity_uncertainty: if evidence.gravity.is_some() || forces.spring {
            0.0
        } else {
            pull_uncertainty
        },
        to_type: None,
        rate: linear,
        retain_per_step: linear.map(|rate| libm::exp(-rate / hz)),
        coefficient: (law == "quadratic" || forces.quadratic).then_some(coefficient[0]),
        coefficient_uncertainty: (law == "quadratic" || forces.quadratic).then_some(coefficient[1]),
        stiffness: forces.spring.then_some(unknowns.stiffness),
        stiffness_uncertainty: forces.spring.then_some(uncertainty.stiffness),
        anchor: forces.spring.then(|| anchor.collect()),

        lift: forces.lift.then_some(unknowns.lift),
        lift_rate: forces.lift.then(|| length(unknowns.lift)),
        lift_uncertainty: forces.lift.then(|| length(uncertainty.lift)),
        residual: roundest(residual, residual * 1e-9),
        group,
        basis: rule.basis(),
        start: unknowns.starts[0],
        velocity_uncertainty: uncertainty.starts[0][1].into_iter().fold(0.0, f64::max) * 3.0,
        anchor_uncertainty: pull_uncertainty / unknowns.stiffness,
    };
    let damping = found.damping.zip(Some(found.damping_uncertainty));
    let to_type = ToType::of(*rule, hz, damping, (&found.gravity, found.gravity_uncertainty));
    Candidate { to_type, ..found }
}

/// Best first. Among equals, people type round numbers, and an engine logs its own float type.
/// A game whose velocity is `per_frame` has its damping per frame too.
pub fn rank(mut fits: Vec<Fit>, fitter: &Fitter, per_frame: bool) -> Vec<Candidate> {
    fits.sort_by(|a, b| a.chi_square().total_cmp(&b.chi_square()));
    let (mut group, mut leader) = (0, f64::NEG_INFINITY);
    let mut candidates = Vec::new();
    for fit in &fits {
        if fit.chi_square() > leader + DISTINCT {
            (group, leader) = (group + 1, fit.chi_square());
        }
        candidates.push(candidate(fit, fitter, group));
    }
    let oddness = |it: &Candidate| {
        let gravity = it.gravity.iter().map(|&value| (value, it.gravity_uncertainty));
        let constants = [
            it.damping.zip(Some(it.damping_uncertainty)),
            it.coefficient.zip(it.coefficient_uncertainty),
            it.stiffness.zip(it.stiffness_uncertainty),
            it.lift_rate.zip(it.lift_uncertainty),
        ];
        let digits = gravity
            .chain(constants.into_iter().flatten())
            .map(|(value, within)| typed(value, within));
        let is_f32 = it.rule.float() == Float::F32;
        (
            digits.sum::<f64>().round() as i64,
            per_frame
                && !it.rule.damps_per_step()
                && it.rule.scheme().factor() != Factor::LostPerSixtieth,
            is_f32 != fitter.evidence.single,
            it.basis == Basis::Read,
            Rule::all().position(|rule| rule == it.rule),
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
