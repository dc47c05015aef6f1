//! A scenario's drag in a rule's own terms, or the reason that the rule cannot express it.

use std::fmt::Display;

use truearc_message::error::{Error, Result};
use truearc_model::rule::{FixedDrag, Formula, Rate, Rule, Scheme};
use truearc_model::scenario::{Law, Resistance};
use truearc_oracle::Scenario;

#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct RuleDrag {
    pub law: Law,
    /// The rule's own damping number on each axis. For most formulas it is the rate k.
    pub damping: [f64; 3],
    pub coefficient: f64,
    pub deceleration: [f64; 3],
    pub wind: [f64; 3],
}

impl RuleDrag {
    pub(crate) const NONE: Self = Self {
        law: Law::None,
        damping: [0.0; 3],
        coefficient: 0.0,
        deceleration: [0.0; 3],
        wind: [0.0; 3],
    };

    pub(super) fn new(scenario: &Scenario, rule: Rule, damping: Option<f64>) -> Result<Self> {
        scenario.require_lone_body("a run of single states")?;
        let scheme = rule.scheme();
        let drag = match damping {
            Some(damping) => own_drag(rule, damping)?,
            None if scenario.resistance.is_nil() => Resistance::NONE,
            None => scenario.resistance,
        };
        if !laws_of(scheme).contains(&drag.law) {
            return Err(cannot(rule, format_args!("the `{}` law", drag.law)));
        }
        let wind = if drag.law.feels_wind() { scenario.wind_vector() } else { [0.0; 3] };
        let is_engine = !matches!(scheme, Scheme::Formula(_)) || scheme.is_quadratic();
        if is_engine && wind != [0.0; 3] {
            return Err(cannot(rule, "wind"));
        }

        let tuned_hz = scenario.engine_hz().unwrap_or(scenario.hz());
        let decelerations = &drag.deceleration[..scenario.dimensions()];
        let is_uniform = drag.common_rate().is_some()
            && decelerations.iter().all(|&each| each == decelerations[0]);
        let numbers = match (scheme.fixed_drag(), damping) {
            (Some(fixed), _) => fixed_shares(scenario, rule, fixed, damping)?,
            _ if is_engine && !is_uniform => return Err(cannot(rule, "per-axis drag")),
            (_, Some(damping)) => [damping; 3],
            _ if scheme.is_friction() => [0.0; 3],
            _ => drag.rates.map(|rate| scheme.factor().number_with_limit(rate, tuned_hz)),
        };
        if scheme.is_quadratic() && numbers[0] != drag.coefficient {
            return Err(cannot(rule, "a `quadratic` law whose `rate` and `coefficient` differ"));
        }
        Ok(Self {
            law: drag.law,
            damping: numbers,
            coefficient: drag.coefficient,
            deceleration: drag.deceleration,
            wind,
        })
    }
}

pub(super) fn cannot(rule: Rule, what: impl Display) -> Error {
    Error::unsupported(format!("`{rule}` cannot express {what}"))
}

/// A rule with a fixed drag brings its own. The scenario may name none, the same, or that of
/// another thing in the same game.
fn fixed_shares(
    scenario: &Scenario,
    rule: Rule,
    fixed: FixedDrag,
    damping: Option<f64>,
) -> Result<[f64; 3]> {
    let shares = fixed
        .shares(scenario.table.gravity.values)
        .ok_or_else(|| cannot(rule, "gravity that is not along one axis"))?;
    let drag = &scenario.resistance;
    let is_own = |axis: usize| {
        let own = Rate::Kept { share: shares[axis], times: fixed.hz }.approximate();
        (drag.rates[axis].approximate() - own).abs() < 1e-3 * own
    };
    let engine = scenario.engine();
    let is_sibling = engine.is_some_and(|engine| engine.fixed_hz() == rule.fixed_hz());
    match damping.is_none()
        && (drag.is_nil() || is_sibling || (0..scenario.dimensions()).all(is_own))
    {
        true => Ok(shares),
        false => Err(cannot(
            rule,
            format_args!(
                "a drag other than its own; leave [drag] out, or give engine = \"{rule}\""
            ),
        )),
    }
}

/// The law that a rule's own number stands for. The number itself is used in place of the rates.
fn own_drag(rule: Rule, damping: f64) -> Result<Resistance> {
    rule.validate_damping(damping)?;
    Ok(match rule.scheme() {
        scheme if scheme.is_quadratic() => {
            Resistance { law: Law::Quadratic, coefficient: damping, ..Resistance::NONE }
        }
        scheme if scheme.is_friction() => Resistance { law: Law::Brake, ..Resistance::NONE },
        _ => Resistance { law: Law::Linear, ..Resistance::NONE },
    })
}

fn laws_of(scheme: &Scheme) -> &'static [Law] {
    match scheme {
        _ if scheme.is_friction() => &[Law::None, Law::Brake],
        Scheme::Sequence(_) | Scheme::Formula(Formula::Exact) => &[Law::None, Law::Linear],
        Scheme::Formula(Formula::Multibody) => &[Law::None, Law::Quadratic],
        Scheme::Formula(Formula::KinematicDecay | Formula::KinematicExact) => {
            &[Law::None, Law::Linear, Law::Fading, Law::Launch]
        }
        Scheme::Formula(_) => {
            &[Law::None, Law::Linear, Law::Fading, Law::Launch, Law::Quadratic, Law::Brake]
        }
    }
}
