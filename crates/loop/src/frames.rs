//! When frames end, and what step the game is told that each took.

/// How evenly a simulation's frames are spaced.
///
/// ```
/// use truearc::{Frames, Scenario, Simulation};
///
/// let fall = Scenario::builder().gravity([-10.0]).duration(1.0).build()?;
/// let uneven = Simulation::new("exact".parse()?).frames(Frames::Jitter(7));
/// let last = uneven.run(&fall)?.last().unwrap()?;
/// assert!((last.position()[0] + 5.0).abs() < 1e-12);
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Frames {
    /// Every frame takes 1 / hz.
    #[default]
    Even,
    /// Each frame's end moves by up to a quarter of a frame either way, drawn from this seed.
    Jitter(u64),
    /// A quarter of the way in, one frame takes 0.1 s, or two frames' time if that is longer.
    Hitch,
    /// Frames are even, but the game is told a step rounded to whole milliseconds (17 ms at
    /// 60 Hz), so its clock drifts from the real one.
    WholeMilliseconds,
}

const HITCH_SECONDS: f64 = 0.1;

pub(super) struct Frame {
    pub(super) step: f64,
    pub(super) end: f64,
}

#[derive(Clone, Debug)]
pub(super) struct FrameClock {
    frames: Frames,
    hz: f64,
    index: u64,
    last_index: u64,
    time: f64,
    random: fastrand::Rng,
}

impl FrameClock {
    pub(super) fn new(frames: Frames, hz: f64, last_index: u64) -> Self {
        let seed = if let Frames::Jitter(seed) = frames { seed } else { 0 };
        Self { frames, hz, index: 0, last_index, time: 0.0, random: fastrand::Rng::with_seed(seed) }
    }

    /// For even frames: the number of the last that ended, the rate, and how many are to come.
    pub(super) fn progress(&self) -> Option<(u64, f64, u64)> {
        (self.frames == Frames::Even).then_some((self.index, self.hz, self.last_index - self.index))
    }

    /// Passes over even frames, and returns the end of the last.
    pub(super) fn skip_even(&mut self, frames: u64) -> f64 {
        self.index += frames;
        self.time = self.index as f64 / self.hz;
        self.time
    }

    pub(super) fn stop(&mut self) {
        self.index = self.last_index;
    }
}

impl Iterator for FrameClock {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        if self.index == self.last_index {
            return None;
        }
        let hitches = self.frames == Frames::Hitch && self.index == self.last_index / 4;
        let span = if hitches { (HITCH_SECONDS * self.hz).round().max(2.0) as u64 } else { 1 };
        self.index = self.last_index.min(self.index.saturating_add(span));
        let shift = match self.frames {
            Frames::Jitter(_) if self.index < self.last_index => (self.random.f64() - 0.5) / 2.0,
            _ => 0.0,
        };
        let end = (self.index as f64 + shift) / self.hz;
        let step = match self.frames {
            Frames::Even => 1.0 / self.hz,
            Frames::WholeMilliseconds => (1000.0 / self.hz).round() / 1000.0,
            Frames::Jitter(_) | Frames::Hitch => end - self.time,
        };
        self.time = end;
        Some(Frame { step, end })
    }
}
