//! The exact state at each frame of a run, which is the same for every rule.

use std::sync::{Arc, Mutex, PoisonError};

use crate::simulation::Frames;

/// The frames kept in all, some 50 MB. Runs past that ask the trajectory each time.
const MOST_FRAMES: usize = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub(super) struct ExactFrame {
    pub(super) position: [f64; 3],
    pub(super) velocity: [f64; 3],
}

/// A frame rate and a spacing.
pub(super) type Clock = (f64, Frames);

#[derive(Debug, Default)]
pub(super) struct ExactFrames(Mutex<Vec<(Clock, Arc<[ExactFrame]>)>>);

impl ExactFrames {
    /// As many of the frames as an earlier run has left.
    pub(super) fn known(&self, clock: Clock) -> Arc<[ExactFrame]> {
        let runs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        runs.iter().find(|(own, _)| *own == clock).map_or_else(Arc::default, |run| run.1.clone())
    }

    /// Keeps the `known` frames and those that a run has found `further` on, if there is room.
    pub(super) fn extend(&self, clock: Clock, known: &[ExactFrame], further: &[ExactFrame]) {
        let mut runs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept: usize = runs.iter().map(|(_, frames)| frames.len()).sum();
        if !further.is_empty() && kept + further.len() <= MOST_FRAMES {
            runs.retain(|(own, _)| *own != clock);
            runs.push((clock, [known, further].concat().into()));
        }
    }
}
