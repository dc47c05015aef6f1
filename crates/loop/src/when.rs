//! The `if` around a statement.

use truearc_model::scenario::{Conditions, Control, Input, Stance};

/// A window of time, and conditions on the body. The default always holds.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct When {
    pub at: f64,
    pub until: Option<f64>,
    pub conditions: Conditions,
    /// Only in the air, while the speed along gravity is less than this.
    pub slower_than: Option<f64>,
    /// The press of a button that it answers. Neighbouring statements of one press act together,
    /// and their conditions are read once, at `at`. Those of any other are read at every frame.
    pub press: Option<usize>,
}

impl When {
    pub fn pressed(press: usize, input: &Input) -> Self {
        let Input { at, until, when: conditions, .. } = *input;
        Self { at, until, conditions, slower_than: None, press: Some(press) }
    }

    pub fn is_always(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn reads_the_body(&self) -> bool {
        !self.conditions.is_empty() || self.slower_than.is_some()
    }

    pub(crate) fn holds(&self, stance: Stance) -> bool {
        let is_slow = |limit: f64| !stance.is_grounded && stance.fall_speed.abs() < limit;
        self.conditions.hold(stance) && self.slower_than.is_none_or(is_slow)
    }
}

impl From<&Control> for When {
    fn from(&Control { at, until, when: conditions, slower_than, .. }: &Control) -> Self {
        Self { at, until, conditions, slower_than, press: None }
    }
}
