//! Between a rule's own damping number and the decay rate that a second of its steps comes to.

use crate::{Damping, Rule};

/// `None` if the rule takes no such number, or keeps no fixed share of the velocity.
pub fn decay_rate(rule: Rule, damping: f64, hz: f64) -> Option<f64> {
    Damping::new(rule, damping, hz).ok().filter(|_| rule.fixed_hz().is_none())?.rate()
}

pub fn damping_for(rule: Rule, rate: f64, hz: f64) -> Option<f64> {
    let exact = Damping::new("exact".parse().ok()?, rate, hz).ok()?;
    Some(exact.convert(rule, hz).ok()?.number())
}
