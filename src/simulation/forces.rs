//! A scenario's drag in a rule's own terms, or the reason that the rule cannot express it.

use crate::error::{Error, Result};
use crate::rule::{Formula, MINECRAFT, Rate, Rule, Scheme};
use crate::scenario::{Law, Resistance, Scenario};
use crate::vector::only_axis;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Forces {
    pub(crate) law: Law,
    /// The rule's own damping number on each axis. For most formulas it is the rate k.
    pub(crate) damping: [f64; 3],
    pub(crate) coefficient: f64,
    pub(crate) deceleration: [f64; 3],
    pub(crate) wind: [f64; 3],
}

impl Forces {
    pub(super) fn new(scenario: &Scenario, rule: Rule, damping: Option<f64>) -> Result<Self> {
        let cannot = |what: &str| Error::unsupported(format!("`{rule}` cannot express {what}"));
        let scheme = rule.scheme();
        let drag = match damping {
            Some(damping) => own_drag(rule, damping)?,
            None if scenario.resistance.is_nil() => Resistance::NONE,
            None => scenario.resistance,
        };
        if !laws_of(scheme).contains(&drag.law) {
            return Err(cannot(&format!("the `{}` law", drag.law)));
        }
        let wind = if drag.law.feels_wind() { scenario.wind_vector() } else { [0.0; 3] };
        let is_engine = !matches!(scheme, Scheme::Formula(_)) || scheme.is_quadratic();
        if is_engine && wind != [0.0; 3] {
            return Err(cannot("wind"));
        }

        let tuned_hz = scenario.table.drag.and_then(|drag| drag.engine_hz).unwrap_or(scenario.hz());
        let mut numbers = match damping {
            Some(damping) => [damping; 3],
            None => drag.rates.map(|rate| scheme.factor().number_with_limit(rate, tuned_hz)),
        };
        if let Scheme::Minecraft = scheme {
            let up = only_axis(scenario.table.gravity.values)
                .ok_or_else(|| cannot("gravity that is not along one axis"))?;
            numbers = std::array::from_fn(|axis| {
                if axis == up { MINECRAFT.kept_up } else { MINECRAFT.kept_across }
            });
            let is_own = |axis: usize| {
                let own = Rate::Kept { share: numbers[axis], times: MINECRAFT.hz }.approximate();
                (drag.rates[axis].approximate() - own).abs() < 1e-3 * own
            };
            if damping.is_some()
                || !(drag.law == Law::None || (0..scenario.dimensions()).all(is_own))
            {
                return Err(cannot(
                    "a drag other than its own; leave [drag] out, or give engine = \"minecraft\"",
                ));
            }
        } else if is_engine && drag.common_rate().is_none() {
            return Err(cannot("per-axis drag"));
        }
        if scheme.is_quadratic() && numbers[0] != drag.coefficient {
            return Err(cannot("a `quadratic` law whose `rate` and `coefficient` differ"));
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

/// The law that a rule's own number stands for. The number itself is used in place of the rates.
fn own_drag(rule: Rule, damping: f64) -> Result<Resistance> {
    rule.validate_damping(damping)?;
    Ok(match rule.is_quadratic() {
        true => Resistance { law: Law::Quadratic, coefficient: damping, ..Resistance::NONE },
        false => Resistance { law: Law::Linear, ..Resistance::NONE },
    })
}

fn laws_of(scheme: &Scheme) -> &'static [Law] {
    match scheme {
        Scheme::Sequence(_) | Scheme::Minecraft | Scheme::Formula(Formula::Exact) => {
            &[Law::None, Law::Linear]
        }
        Scheme::Formula(Formula::Multibody) => &[Law::None, Law::Quadratic],
        Scheme::Formula(Formula::KinematicDecay | Formula::KinematicExact) => {
            &[Law::None, Law::Linear, Law::Fading, Law::Launch]
        }
        Scheme::Formula(_) => {
            &[Law::None, Law::Linear, Law::Fading, Law::Launch, Law::Quadratic, Law::Brake]
        }
    }
}
