//! What a run is held to: the reference, and the user's tolerances.

use super::reference::Reference;

/// The tolerances that the user gave. The judge has a default for each quantity that was logged.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub position: Option<f64>,
    pub velocity: Option<f64>,
    pub spin: Option<f64>,
    pub apex: Option<f64>,
    pub impact_time: Option<f64>,
    /// The run is meant to cover only a part of the motion.
    pub is_excerpt: bool,
}

impl Limits {
    pub(crate) fn judges_bounces(&self) -> bool {
        self.apex.is_some() || self.impact_time.is_some()
    }
}

pub struct Judge<'a> {
    pub reference: Reference<'a>,
    pub limits: Limits,
}
