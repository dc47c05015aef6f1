//! What a run is held to: the reference, and the user's tolerances.

use truearc_oracle::Scenario;

use super::reference::Reference;

/// The tolerances that the user gave. The judge has a default for each quantity that was logged.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub position: Option<f64>,
    pub velocity: Option<f64>,
    pub spin: Option<f64>,
    pub orientation: Option<f64>,
    pub apex: Option<f64>,
    pub impact_time: Option<f64>,
    /// The run is meant to cover only a part of the motion.
    pub is_excerpt: bool,
}

impl Limits {
    /// Without a tolerance that is only for others of the `whole` scenario's bodies.
    pub(crate) fn for_body(self, body: &Scenario, whole: &Scenario) -> Self {
        let is_meant = |has: fn(&Scenario) -> bool| has(body) || !whole.bodies().iter().any(has);
        Self {
            spin: self.spin.filter(|_| is_meant(|it| it.table.has_spin())),
            orientation: self.orientation.filter(|_| is_meant(|it| it.moments().is_some())),
            ..self
        }
    }

    pub(crate) fn judges_bounces(&self) -> bool {
        self.apex.is_some() || self.impact_time.is_some()
    }
}

pub struct Judge<'a> {
    pub reference: Reference<'a>,
    pub limits: Limits,
}
