//! What the user knows of a log beforehand.

use truearc_log::Log;
use truearc_message::error::Error;
use truearc_model::vector::{Components, IntoVector};

/// What is known beforehand.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct IdentifyOptions {
    gravity: Option<Components>,
    pub(super) noise: Option<f64>,
}

impl IdentifyOptions {
    /// The game's gravity, on the log's axes.
    pub fn gravity<A>(self, gravity: impl IntoVector<A>) -> Self {
        Self { gravity: Some(Components::of(gravity)), ..self }
    }

    /// The standard deviation of a measured position. It is estimated if no rule fits without it.
    pub fn noise(self, distance: f64) -> Self {
        Self { noise: Some(distance), ..self }
    }

    /// The gravity on the log's axes. Zeros at the end may be left off.
    pub(super) fn gravity_for(&self, log: &Log) -> Result<Option<[f64; 3]>, Error> {
        let Some(given) = self.gravity else { return Ok(None) };
        let (axes, mut gravity) = (log.position.axes(), [0.0; 3]);
        match given.len {
            _ if !given.values.iter().all(|part| part.is_finite()) => {
                return Err(Error::invalid("gravity must be finite"));
            }
            count if count == axes.clone().count() => {
                axes.zip(given.values).for_each(|(axis, part)| gravity[axis] = part)
            }
            2 | 3 => gravity = given.values,
            count => {
                let text = format!(
                    "gravity has {count} component(s) and the log {}; give a vector such as 0,-9.81",
                    axes.count()
                );
                return Err(Error::invalid(text));
            }
        }
        Ok(Some(gravity))
    }
}
