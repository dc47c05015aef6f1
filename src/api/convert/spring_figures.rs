//! The figures that describe a spring, and the spring that two of them determine.

use std::f64::consts::TAU;

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_measure::Oscillator;
use truearc_message::digits::brief;
use truearc_message::error::{Error, Result};
use truearc_message::note::Note;

use crate::api::values::{number, require, require_positive, share};

/// About the least that a player sees of a move across the screen.
const USUAL_BAND: f64 = 0.01;

/// Any two of these, or one and `damping`, describe a spring.
#[derive(Clone, Debug, Default, PartialEq, Args, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[command(next_help_heading = "A spring, from two figures (--damping is one)")]
pub struct SpringFigures {
    /// A spring's force for each unit of distance
    #[arg(long, value_name = "K", value_parser = number)]
    pub stiffness: Option<f64>,
    /// Its frequency without damping, in hertz, as Box2D takes it
    #[arg(long, visible_alias = "hertz", value_name = "F", value_parser = number)]
    pub frequency: Option<f64>,
    /// Its period without damping, in seconds
    #[arg(long, value_name = "T", value_parser = number)]
    pub period: Option<f64>,
    /// The seconds from one peak to the next, with its damping
    #[arg(long, value_name = "T", value_parser = number)]
    pub damped_period: Option<f64>,
    /// Its damping as a share of the critical one, which is the least that does not overshoot
    #[arg(long, value_name = "Z", value_parser = number)]
    pub damping_ratio: Option<f64>,
    /// The share of the first distance by which it passes its anchor, such as 0.2
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub overshoot: Option<f64>,
    /// The seconds after which it stays near its anchor
    #[arg(long, value_name = "T", value_parser = number)]
    pub settling_time: Option<f64>,
    /// How near that is, as a share of the first distance [default: 0.01]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub within: Option<f64>,
    /// The mass that the stiffness and the damping act on [default: 1]
    #[arg(long, value_name = "M", value_parser = number)]
    pub mass: Option<f64>,
}

/// What one figure says of a spring of unit mass. Frequencies are in radians a second.
#[derive(Clone, Copy)]
enum Known {
    Frequency(f64),
    DampedFrequency(f64),
    Ratio(f64),
    /// ζω, which is half the damping.
    Decay(f64),
    Settling(f64),
}

impl SpringFigures {
    pub(super) fn band(&self) -> f64 {
        self.within.unwrap_or(USUAL_BAND)
    }

    pub(super) fn mass(&self) -> f64 {
        self.mass.unwrap_or(1.0)
    }

    /// The spring; and if a settling time chose its damping, the most damped one that would do too.
    pub(super) fn solve(&self, damping: Option<f64>) -> Result<(Oscillator, Option<Oscillator>)> {
        use Known::{DampedFrequency, Decay, Frequency, Ratio, Settling};
        let [(first, a), (second, b)] = self.pair(damping)?;
        let refuse =
            |why: &str| Err(Note::naming(&format!("{{{first}}} and {{{second}}} {why}")).into());
        let at_unit_frequency = |ratio| Oscillator { angular_frequency: 1.0, ratio };
        let (angular_frequency, ratio) = match (a, b) {
            (Frequency(own), DampedFrequency(damped)) if damped <= own => {
                (own, (1.0 - (damped / own).powi(2)).sqrt())
            }
            (Frequency(_), DampedFrequency(_)) => {
                return refuse("fit no spring: damping can only lengthen the period");
            }
            (Frequency(own), Ratio(ratio)) => (own, ratio),
            (Frequency(own), Decay(decay)) => (own, decay / own),
            (Frequency(own), Settling(time)) => {
                let found = Oscillator::settled_by(own, time, self.band());
                return found
                    .map(|[least, most]| (least, Some(most)))
                    .ok_or_else(|| self.too_soft(own));
            }
            (DampedFrequency(damped), Ratio(ratio)) => {
                let Some(period) = at_unit_frequency(ratio).damped_period() else {
                    return refuse("fit no spring: with a ratio of 1 or more it does not swing");
                };
                (damped * period / TAU, ratio)
            }
            (DampedFrequency(damped), Decay(decay)) => {
                let own = libm::hypot(damped, decay);
                (own, decay / own)
            }
            (Ratio(0.0), Decay(0.0)) => {
                return refuse(
                    "are both 0 for any spring without damping; give {period} in place of one",
                );
            }
            (Ratio(0.0), Decay(_)) | (Ratio(_), Decay(0.0)) => {
                return refuse("fit no spring: only one of them says that it has damping");
            }
            (Ratio(ratio), Decay(decay)) => (decay / ratio, ratio),
            (Ratio(0.0), Settling(_)) => {
                return refuse("fit no spring: without damping it never settles");
            }
            (Ratio(ratio), Settling(time)) => {
                (at_unit_frequency(ratio).settling_time(self.band()) / time, ratio)
            }
            (_, Settling(_)) => {
                return refuse(
                    "do not determine a spring, since several can share them; give {damping_ratio} or {period} in place of one",
                );
            }
            (Ratio(_), _) => {
                return refuse(
                    "say the same thing; give {period} or {settling_time} in place of one",
                );
            }
            _ => {
                return refuse(
                    "say the same thing; give {damping_ratio} or {overshoot} in place of one",
                );
            }
        };
        Ok((Oscillator { angular_frequency, ratio }, None))
    }

    /// The two figures with their fields, in the order of [`Known`].
    fn pair(&self, damping: Option<f64>) -> Result<[(&'static str, Known); 2]> {
        self.validate_shares()?;
        require_positive("within", self.within)?;
        require_positive("mass", self.mass)?;
        let mass = self.mass();
        let figures: [(_, _, &dyn Fn(f64) -> Known); 8] = [
            ("stiffness", self.stiffness, &|it| Known::Frequency((it / mass).sqrt())),
            ("frequency", self.frequency, &|it| Known::Frequency(TAU * it)),
            ("period", self.period, &|it| Known::Frequency(TAU / it)),
            ("damped_period", self.damped_period, &|it| Known::DampedFrequency(TAU / it)),
            ("damping_ratio", self.damping_ratio, &|it| Known::Ratio(it.abs())),
            ("overshoot", self.overshoot, &|it| Known::Ratio(Oscillator::ratio_for_overshoot(it))),
            ("damping", damping, &|it| Known::Decay(it.abs() / mass / 2.0)),
            ("settling_time", self.settling_time, &Known::Settling),
        ];
        let mut given = Vec::new();
        for (field, value, meaning) in figures {
            let may_be_zero = matches!(field, "damping" | "damping_ratio");
            require_positive(field, value.filter(|&it| !(may_be_zero && it == 0.0)))?;
            given.extend(value.map(|it| (field, meaning(it))));
        }
        let count = given.len();
        given.try_into().map_err(|_| {
            let fields = figures.map(|it| format!("{{{}}}", it.0)).join(", ");
            Note::naming(&format!("a spring takes two figures, not {count}; choose from {fields}"))
                .into()
        })
    }

    fn validate_shares(&self) -> Result<()> {
        require(
            self.overshoot != Some(0.0),
            "every ratio from 1 up has an {overshoot} of 0; for the quickest of them, give a {damping_ratio} of 1",
        )?;
        require(
            self.overshoot.is_none_or(|it| it > 0.0 && it <= 1.0),
            "{overshoot} is a share from 0 to 1, such as 0.2 for 20%",
        )?;
        require(
            self.band() > 0.0 && self.band() < 1.0,
            "{within} is a share between 0 and 1, such as 0.01 for 1%",
        )
    }

    fn too_soft(&self, angular_frequency: f64) -> Error {
        let quickest = Oscillator::quickest(angular_frequency, self.band());
        Error::no_solution(format!(
            "no damping settles this spring so soon: the quickest, at a ratio of {}, takes {} s",
            brief(quickest.ratio),
            brief(quickest.settling_time(self.band()))
        ))
    }
}
