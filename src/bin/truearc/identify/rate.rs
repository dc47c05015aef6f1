//! Between a rule's own damping number and the decay rate that a second of its steps comes to.

use truearc::{Damping, Rule};

/// `None` if the rule takes no such number, or keeps no fixed share of the velocity.
pub fn decay_rate(rule: Rule, damping: f64, hz: f64) -> Option<f64> {
    Damping::new(rule, damping, hz).ok().filter(|_| rule.fixed_hz().is_none())?.rate()
}

pub fn damping_for(rule: Rule, rate: f64, hz: f64) -> Option<f64> {
    let exact = Damping::new("exact".parse().ok()?, rate, hz).ok()?;
    Some(exact.convert(rule, hz).ok()?.number())
}

/// Whether the rule's drag grows with the square of the speed.
pub fn is_quadratic(rule: Rule) -> bool {
    rule.fixed_hz().is_none() && decay_rate(rule, 0.001, 60.0).is_none()
}

/// Whether the rule's number is a share per step, so that twice the steps give twice the drag.
pub fn is_per_step(rule: Rule) -> bool {
    let rates = decay_rate(rule, 0.001, 1000.0).zip(decay_rate(rule, 0.001, 2000.0));
    rates.is_some_and(|(slow, fast)| fast > 1.9 * slow)
}
