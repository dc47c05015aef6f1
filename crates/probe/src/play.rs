//! The frames of one run.

use std::fmt::Write;
use std::iter::{once, repeat_n};

use truearc_message::digits::brief;

use crate::script::{Keys, Script};

/// An *instant* is a frame in which almost no time passes, so that only what ignores dt acts. None is
/// shorter than this, in seconds.
pub const INSTANT: f64 = 1e-6;
/// Frames beside instants are stretched by this, so that no round timer ends exactly on one of them.
const STRETCH: f64 = 1.0 + 1.0 / 997.0;
/// The length of a hitch, in seconds.
pub const HITCH: f64 = 0.25;

#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub dt: f64,
    pub keys: &'a Keys,
}

/// What a game is given in one run.
#[derive(Clone, Debug)]
pub struct Play<'a> {
    /// The rate for a game that owns its clock.
    pub hz: f64,
    /// At least one.
    pub frames: Vec<Frame<'a>>,
    /// As in "the run at 60 Hz".
    pub description: String,
}

/// Instants in a row. Two runs whose instants take the same time agree in a sound game, to the
/// square of that time.
#[derive(Clone, Copy)]
pub struct Instants {
    pub count: usize,
    /// Of all of them together.
    pub time: f64,
}

impl Instants {
    fn like(self, frame: Frame<'_>) -> impl Iterator<Item = Frame<'_>> {
        repeat_n(Frame { dt: self.time / self.count as f64, ..frame }, self.count)
    }
}

fn stretched(frame: Frame<'_>) -> Frame<'_> {
    Frame { dt: frame.dt * STRETCH, ..frame }
}

/// Frames of one length, with the keys of their middles.
fn even(script: &Script, hz: f64, until: f64) -> impl Iterator<Item = Frame<'_>> {
    let frame = move |index| Frame {
        dt: hz.recip(),
        keys: &script.phase_at((index as f64 + 0.5) / hz).keys,
    };
    (0..((until * hz).round() as usize).max(1)).map(frame)
}

impl<'a> Play<'a> {
    pub(crate) fn steady(script: &'a Script, hz: f64) -> Self {
        let frames = even(script, hz, script.duration()).collect();
        Self { hz, frames, description: format!("at {} Hz", brief(hz)) }
    }

    /// Each frame is followed by some instants.
    pub(crate) fn padded(script: &'a Script, hz: f64, instants: Instants) -> Self {
        let group = |frame: Frame<'a>| once(stretched(frame)).chain(instants.like(frame));
        Self::with_instants(hz, even(script, hz, script.duration()).flat_map(group).collect())
    }

    /// Some instants come after the first `before` frames, and `after` frames follow.
    pub(crate) fn burst(
        script: &'a Script,
        hz: f64,
        instants: Instants,
        [before, after]: [usize; 2],
    ) -> Self {
        let mut frames: Vec<Frame> =
            even(script, hz, (before + after) as f64 / hz).map(stretched).collect();
        frames.splice(before..before, instants.like(frames[before - 1]));
        Self::with_instants(hz, frames)
    }

    fn with_instants(hz: f64, frames: Vec<Frame<'a>>) -> Self {
        Self { hz, frames, description: "with frames of almost no length".to_owned() }
    }

    /// Frames of random lengths between those of two rates. They end where the phases do.
    pub(crate) fn uneven(script: &'a Script, hz: f64, [slowest, fastest]: [f64; 2]) -> Self {
        let (mut random, mut frames) = (fastrand::Rng::with_seed(1), Vec::new());
        for phase in &script.phases {
            let (first, mut length) = (frames.len(), 0.0);
            while length < phase.end - phase.start {
                let dt = fastest.recip() + random.f64() * (slowest.recip() - fastest.recip());
                frames.push(Frame { dt, keys: &phase.keys });
                length += dt;
            }
            frames[first..].iter_mut().for_each(|it| it.dt *= (phase.end - phase.start) / length);
        }
        Self { hz, frames, description: "with uneven frames".to_owned() }
    }

    /// The frames of [`HITCH`] seconds from `time` on are one.
    pub(crate) fn hitch(script: &'a Script, hz: f64, time: f64) -> Self {
        let mut frames = Self::steady(script, hz).frames;
        let first = ((time * hz).round() as usize).min(frames.len() - 1);
        let lost = first..(first + (HITCH * hz).ceil() as usize).min(frames.len());
        let long = Frame { dt: lost.len() as f64 / hz, ..frames[first] };
        frames.splice(lost, [long]);
        Self { hz, frames, description: format!("with a hitch of {HITCH} s") }
    }

    /// With every key so many frames later.
    pub(crate) fn delayed(mut self, frames: usize) -> Self {
        for index in (0..self.frames.len()).rev() {
            self.frames[index].keys = self.frames[index.saturating_sub(frames)].keys;
        }
        self
    }

    /// When each frame ends.
    pub(crate) fn times(&self) -> Vec<f64> {
        // Counted in frames of the play's rate, so that a steady run's sum is exact.
        let (usual, mut frames) = (self.hz.recip(), 0.0);
        self.frames.iter().map(|frame| (frames += frame.dt / usual, frames / self.hz).1).collect()
    }

    /// A line for each frame: dt, and then the keys that are down.
    pub fn input(&self) -> String {
        let mut text = String::new();
        for frame in &self.frames {
            let _ = write!(text, "{}", frame.dt);
            text.extend(frame.keys.names().flat_map(|name| [" ", name]).chain(["\n"]));
        }
        text
    }
}
