//! The one model of noise: how far a logged number may be from the value that its loop meant.
//!
//! It is the sum of what printing loses, what a clock's printing does to a moving body, and what the
//! game's own roundings gather. Measured data has a scatter as well.

use truearc_log::{Columns, Log};

/// What is known of a log's errors before anything is fitted.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    position: Columns,
    velocity: Columns,
    /// The most that a row's time is off by. Even frames are counted, so there it is nothing.
    timing: f64,
    /// Whether to allow for f32 arithmetic.
    pub single: bool,
}

/// Where in a run a number is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// The frames since a state that is known or fitted.
    pub frames: f64,
    /// The largest that the quantity has been, and the fastest that it has changed.
    pub size: f64,
    pub rate: f64,
}

impl Noise {
    pub fn of(log: &Log, is_even: bool) -> Self {
        let timing = if is_even { 0.0 } else { log.time_error };
        let (position, velocity) = (log.position, log.velocity);
        Self { position, velocity, timing, single: position.precision.single }
    }

    /// The most that one component of a position may be off.
    pub fn position(&self, value: f64, extent: Extent) -> f64 {
        self.position.precision.error(value) + self.unprinted(extent)
    }

    pub fn velocity(&self, value: f64, extent: Extent) -> f64 {
        self.velocity.precision.error(value) + self.unprinted(extent)
    }

    /// What a replay from the start may be off by as well. In f32 a damping factor is rounded the
    /// same way at every step, and at each of an engine's four substeps until the velocity has decayed.
    pub fn rounded_factor(&self, Extent { frames, size, .. }: Extent) -> f64 {
        const FRAMES_TO_DECAY: f64 = 500.0;
        let roundings = frames + 3.0 * frames.min(FRAMES_TO_DECAY);
        f64::from(self.single) * size * roundings * f64::from(f32::EPSILON) / 2.0
    }

    fn unprinted(&self, Extent { frames, size, rate }: Extent) -> f64 {
        (size * drift(self.single, frames) + self.timing * rate).max(f64::MIN_POSITIVE.sqrt())
    }
}

/// The standard deviation of errors that are spread evenly within a bound.
pub fn deviation(bound: f64) -> f64 {
    bound / 3f64.sqrt()
}

/// The share of a value that a correct loop's own roundings can come to after some frames: a random
/// walk with a slight bias. In f64 there is room for a velocity worked out from positions.
fn drift(single: bool, frames: f64) -> f64 {
    let epsilon = if single { f32::EPSILON.into() } else { 200.0 * f64::EPSILON };
    epsilon * (1.0 + frames.sqrt() + frames / 20.0)
}
