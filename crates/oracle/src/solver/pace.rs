//! Foreseeing the limit on steps. A stiff motion under the general law would take many seconds to
//! reach it, and nothing but an event makes its panels longer.

use crate::margins::{GENERAL_STEP, HOPELESS, MOST_STEPS, PACE_PANELS};

/// A run of general panels with no event.
#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    panels: usize,
    /// The time that this lap of [`PACE_PANELS`] has covered, and that the last one did.
    laps: [f64; 2],
}

impl Pace {
    /// Counts a panel. Says whether the pace is steady, and the time that remains [`HOPELESS`] at it.
    pub(super) fn is_hopeless_after(&mut self, length: f64, remaining: f64) -> bool {
        self.panels += 1;
        self.laps[0] += length;
        if !self.panels.is_multiple_of(PACE_PANELS) {
            return false;
        }
        let [lap, last_lap] = std::mem::replace(&mut self.laps, [0.0; 2]);
        self.laps[1] = lap;
        // Panels that shrink fast are closing in on a point, such as the end of a swerve.
        let steps = remaining / lap * (PACE_PANELS * GENERAL_STEP) as f64;
        (last_lap / 16.0..1.05 * last_lap).contains(&lap) && steps > HOPELESS * MOST_STEPS as f64
    }
}
