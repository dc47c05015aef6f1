//! Something that depends on the frame rate.

use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::brief;

use crate::quantity::Quantity;
use crate::script::Script;

#[derive(Clone)]
pub struct Fault<'a> {
    /// Where it shows, and from when.
    pub quantity: &'a Quantity,
    pub time: f64,
    pub diagnosis: Option<Diagnosis>,
}

impl<'a> Fault<'a> {
    pub fn named(quantity: &'a Quantity, time: f64, diagnosis: Diagnosis) -> Self {
        Self { quantity, time, diagnosis: Some(diagnosis) }
    }

    pub fn cause(&self) -> Option<Cause> {
        self.diagnosis.as_ref().map(|it| it.cause)
    }

    /// As in "from t = 0.5 s, while `jump` is down".
    pub fn when(&self, script: &Script) -> String {
        // A frame that ends where a phase does belongs to that phase.
        format!("from t = {} s, {}", brief(self.time), script.describe(self.time - 1e-6))
    }

    /// The diagnosis, with where and when it acts.
    pub fn placed(&self, script: &Script, tuned_hz: f64) -> Option<Diagnosis> {
        let mut diagnosis = self.diagnosis.clone()?;
        diagnosis.quantity = Some(self.quantity.name.clone());
        diagnosis.phase = Some(self.when(script));
        diagnosis.lines =
            [self.time, script.duration()].map(|it| ((it * tuned_hz).round() as usize).max(1));
        Some(diagnosis)
    }
}

/// The fix that runs the game's own code, unchanged, at one rate.
pub fn fixed_step_fix(hz: f64) -> String {
    format!(
        "step = 1 / {}\naccumulator += dt  # then, while it is at least step: update by step, and take step from it",
        brief(hz)
    )
}
