//! The things that a player feels.

use serde::Serialize;

/// What a player feels. Each is `None` where it does not apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Feel {
    /// How high the first jump or throw rises, against gravity, above where it left.
    pub apex_height: Option<f64>,
    /// The distance across gravity on coming back down to the starting height, if no surface comes first.
    pub range: Option<f64>,
    /// The speed along gravity that a long fall settles at.
    pub terminal_speed: Option<f64>,
    /// How far the body coasts in still air before drag stops it, from its starting velocity
    /// across gravity, or else from the last velocity that a button gives it.
    pub glide_distance: Option<f64>,
    /// With buttons and something to stand on: the time from leaving for the first jump to landing.
    pub air_time: Option<f64>,
    /// The time that the first control with a velocity to go `toward` takes to reach it; or, if it
    /// only ever comes near, to reach 95% of the best speed that it does.
    pub time_to_top_speed: Option<f64>,
    /// How far the body goes on after that control ends, if it comes to a stop.
    pub stopping_distance: Option<f64>,
}

impl Feel {
    /// Each part, with its name.
    #[doc(hidden)]
    pub fn parts(&self) -> [(&'static str, Option<f64>); 7] {
        [
            (if self.air_time.is_some() { "jump height" } else { "apex height" }, self.apex_height),
            ("air time", self.air_time),
            ("time to top speed", self.time_to_top_speed),
            ("stopping distance", self.stopping_distance),
            ("range", self.range),
            ("terminal speed", self.terminal_speed),
            ("glide distance", self.glide_distance),
        ]
    }

    pub(in crate::compare) fn spread(feels: impl Iterator<Item = Self> + Clone) -> Self {
        let spread = |part: fn(Self) -> Option<f64>| {
            let values: Vec<f64> = feels.clone().map(part).collect::<Option<_>>()?;
            Some(
                values.iter().copied().reduce(f64::max)?
                    - values.iter().copied().reduce(f64::min)?,
            )
        };
        Self {
            apex_height: spread(|feel| feel.apex_height),
            range: spread(|feel| feel.range),
            terminal_speed: spread(|feel| feel.terminal_speed),
            glide_distance: spread(|feel| feel.glide_distance),
            air_time: spread(|feel| feel.air_time),
            time_to_top_speed: spread(|feel| feel.time_to_top_speed),
            stopping_distance: spread(|feel| feel.stopping_distance),
        }
    }
}
