//! The exact state at each frame of a run, which is the same for every rule.

use std::sync::{Arc, Mutex, PoisonError};

use truearc_loop::Frames;
use truearc_model::state::State;

/// The frames kept in all, some 50 MB. Runs past that ask the trajectory each time.
const MOST_FRAMES: usize = 1 << 19;

/// A frame rate and a spacing.
pub(super) type Clock = (f64, Frames);

#[derive(Debug, Default)]
pub(super) struct ExactFrames(Mutex<Vec<(Clock, Arc<[State]>)>>);

impl ExactFrames {
    /// As many of the frames as an earlier run has left.
    pub(super) fn known(&self, clock: Clock) -> Arc<[State]> {
        let runs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        runs.iter().find(|(own, _)| *own == clock).map_or_else(Arc::default, |run| run.1.clone())
    }

    /// Keeps a run's frames, if there is room.
    pub(super) fn keep(&self, clock: Clock, frames: &Arc<[State]>) {
        let mut runs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        runs.retain(|(own, _)| *own != clock);
        if runs.iter().map(|(_, kept)| kept.len()).sum::<usize>() + frames.len() <= MOST_FRAMES {
            runs.push((clock, frames.clone()));
        }
    }
}
