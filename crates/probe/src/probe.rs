//! A probe's settings.

use truearc_message::error::Result;
use truearc_message::note::Note;

use crate::game::{Game, Recording};
use crate::play::Play;
use crate::report::Probed;
use crate::ruling::rule;
use crate::runs::{Runs, rates_that_matter};
use crate::script::{Keys, Script};

/// The rates that can be asked for.
const RATES: std::ops::RangeInclusive<f64> = 0.01..=100_000.0;
const MOST_RATES: usize = 16;

/// Plays a game at several frame rates, and finds what depends on them.
///
/// ```
/// use truearc::{Keys, Probe};
///
/// let probed = Probe::new(["right@0.25-1.5"]).duration(2.0).run(|| {
///     let mut x = 0.0;
///     move |_dt: f64, keys: &Keys| {
///         x += if keys.down("right") { 5.0 } else { 0.0 };
///         [("x", x)]
///     }
/// })?;
/// assert!(probed.diagnosis.unwrap().fix.starts_with("x += 300 * dt"));
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Probe {
    keys: Vec<String>,
    duration: Option<f64>,
    rates: Vec<f64>,
    tuned_hz: Option<f64>,
    tolerance: Option<f64>,
}

impl Probe {
    /// Each key is written `right@0.25-1.5`, with the seconds at which it goes down and up.
    /// `jump@0.5` is a tap, and `right` stays down.
    pub fn new(keys: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let keys = keys.into_iter().map(Into::into).collect();
        Self { keys, duration: None, rates: vec![30.0, 240.0], tuned_hz: None, tolerance: None }
    }

    /// How long the game is played: by default until 1.5 s after the last key, and at least 3 s.
    pub fn duration(self, seconds: f64) -> Self {
        Self { duration: Some(seconds), ..self }
    }

    /// The frame rates that matter, with all between them: by default 30 and 240 Hz.
    pub fn rates(self, rates: impl IntoIterator<Item = f64>) -> Self {
        Self { rates: rates.into_iter().collect(), ..self }
    }

    /// The rate whose feel a fix keeps: by default 60 Hz, or the nearest rate that matters.
    pub fn tuned_hz(self, hz: f64) -> Self {
        Self { tuned_hz: Some(hz), ..self }
    }

    /// The furthest that the runs may be apart, even if the loop has no bug.
    pub fn tolerance(self, distance: f64) -> Self {
        Self { tolerance: Some(distance), ..self }
    }

    /// `new_game` makes a fresh game for each run, as a function that takes one frame's dt and keys,
    /// and gives the numbers to follow, each with its name.
    ///
    /// # Errors
    ///
    /// If a key or a setting is bad, or the names change from one frame to the next.
    pub fn run<U, S, N, V>(&self, mut new_game: impl FnMut() -> U) -> Result<Probed>
    where
        U: FnMut(f64, &Keys) -> S,
        S: IntoIterator<Item = (N, V)>,
        N: AsRef<str>,
        V: Into<f64>,
    {
        self.play(&mut |play: &Play| Recording::of(play, new_game()))
    }

    #[doc(hidden)]
    pub fn play(&self, game: &mut dyn Game) -> Result<Probed> {
        let require = |holds: bool, otherwise: &str| {
            if holds { Ok(()) } else { Err(Note::naming(otherwise)) }
        };
        require(
            self.rates.iter().all(|it| RATES.contains(it)),
            "{rates} must be from 0.01 to 100000",
        )?;
        require(
            (1..=MOST_RATES).contains(&self.rates.len()),
            &format!("{{rates}} takes 1 to {MOST_RATES} numbers"),
        )?;
        require(
            self.tuned_hz.is_none_or(|it| RATES.contains(&it)),
            "{tuned_hz} must be from 0.01 to 100000",
        )?;
        require(self.tolerance.is_none_or(|it| it >= 0.0), "{tolerance} must be 0 or more")?;
        let [slowest, fastest] = crate::track::bounds(&self.rates);
        let usual = if slowest < fastest { 60_f64.clamp(slowest, fastest) } else { 60.0 };
        let tuned_hz = self.tuned_hz.unwrap_or(usual);
        let rates = rates_that_matter(&self.rates, tuned_hz);
        require(rates.len() > 1, "{rates} needs a second rate to compare with")?;
        require(
            self.duration.is_none_or(|it| it.is_finite() && it * rates[0] >= 1.5),
            "{duration} must be at least two frames of the slowest rate",
        )?;
        let script = Script::new(&self.keys, self.duration, rates[0])?;
        let runs = Runs::new(game, &script, rates, tuned_hz)?;
        Ok(rule(&runs, game, self.tolerance))
    }
}
