//! A number that the game prints, through all the steady runs.

use truearc_log::names::{self, Component, Meaning, Role};
use truearc_message::names::quoted;

use crate::track::{Track, largest};

/// Prints with more decimals, or more digits, are taken as exact.
const MOST_DECIMALS: i32 = 7;
/// What the arithmetic of a game in `f32` may lose, as a share of the value.
const FLOAT_NOISE: f64 = 3e-7;
/// A flag or a small count has at most so many steps between its ends.
const FEW_STEPS: f64 = 10.0;
/// Words for a number that counts down or up to something.
const TIMER_WORDS: [&str; 13] = [
    "timer",
    "time",
    "cooldown",
    "cd",
    "countdown",
    "delay",
    "left",
    "remaining",
    "ttl",
    "life",
    "age",
    "frames",
    "ticks",
];

/// Words for an amount that is seldom a whole number, though it may be printed as one.
const AMOUNT_WORDS: [&str; 14] = [
    "stamina", "health", "hp", "fuel", "energy", "mana", "heat", "charge", "shield", "alpha",
    "angle", "heading", "rotation", "zoom",
];

#[derive(Clone, Debug)]
pub struct Quantity {
    pub name: String,
    /// Where it stands in a recording.
    pub column: usize,
    pub meaning: Option<Meaning>,
    /// One for each steady rate, from the slowest.
    pub tracks: Vec<Track>,
    pub uneven: Option<Track>,
    /// The power of ten, up to 1, of which every value is a multiple.
    pub quantum: Option<f64>,
    /// The least difference that printing or rounding cannot have made.
    pub resolution: f64,
    /// The size against which a difference is judged.
    pub scale: f64,
}

fn is_multiple(value: f64, unit: f64) -> bool {
    (value / unit - (value / unit).round()).abs() < 1e-6
}

impl Quantity {
    pub fn new(name: &str, column: usize, tracks: Vec<Track>, uneven: Option<Track>) -> Self {
        let values =
            || tracks.iter().chain(&uneven).flat_map(|it| &it.values).filter(|it| it.is_finite());
        let units = || (0..=MOST_DECIMALS).map(|decimals| 10f64.powi(-decimals));
        let quantum = units().find(|&unit| values().all(|&it| is_multiple(it, unit)));
        let decade = |value: f64| {
            if value == 0.0 { 1.0 } else { libm::pow(10.0, libm::log10(value.abs()).floor()) }
        };
        let digit = units().find(|&unit| values().all(|&it| is_multiple(it / decade(it), unit)));
        // Of the run that stays smallest, since another may blow up.
        let sizes =
            tracks.iter().map(|it| largest(it.values.iter().copied().filter(|it| it.is_finite())));
        let size = sizes.filter(|&it| it > 0.0).reduce(f64::min).unwrap_or(0.0);
        let printed = quantum.or(digit.map(|unit| unit * decade(size))).unwrap_or(0.0);
        let resolution = printed.max(FLOAT_NOISE * size);
        let meaning = names::meaning(name);
        Self {
            name: name.to_owned(),
            column,
            meaning,
            tracks,
            uneven,
            quantum,
            resolution,
            scale: 0.0,
        }
    }

    pub fn quoted(&self) -> String {
        quoted(&self.name)
    }

    pub fn has_role(&self, role: Role) -> bool {
        self.meaning.as_ref().is_some_and(|it| it.role == role)
    }

    pub fn is_velocity(&self) -> bool {
        self.has_role(Role::Velocity) || self.has_role(Role::Spin)
    }

    /// The axis of a position or a velocity.
    pub fn axis(&self) -> Option<usize> {
        match self.meaning.as_ref()?.component {
            Component::Axis(axis) => Some(axis),
            Component::Vertical => Some(1),
            _ => None,
        }
    }

    /// Whether a jump could show in it.
    pub fn may_be_height(&self) -> bool {
        self.has_role(Role::Position) && self.axis() != Some(0) || self.is_unlabelled()
    }

    pub fn is_unlabelled(&self) -> bool {
        self.name.starts_with(names::UNLABELLED)
    }

    fn has_word(&self, among: &[&str]) -> bool {
        names::words(&self.name).iter().any(|it| among.contains(&&**it))
    }

    pub fn is_timer(&self) -> bool {
        self.has_role(Role::Time) || self.has_word(&TIMER_WORDS)
    }

    pub fn is_spatial(&self) -> bool {
        self.has_role(Role::Position) || self.is_velocity()
    }

    /// Whether it has so few values that it is a flag or a small count, and no rounded print.
    pub fn is_flag(&self) -> bool {
        self.scale <= FEW_STEPS * self.resolution && !self.is_spatial()
    }

    pub fn may_be_count(&self) -> bool {
        self.quantum == Some(1.0)
            && !self.is_spatial()
            && !self.is_unlabelled()
            && !self.has_word(&AMOUNT_WORDS)
    }

    /// Whether both are axes of one vector, or are the same.
    pub fn is_beside(&self, other: &Self) -> bool {
        let vector =
            |it: &Self| it.axis().and(it.meaning.as_ref()).map(|it| (it.role, it.owner.clone()));
        self.column == other.column
            || vector(self).is_some()
                && vector(self) == vector(other)
                && self.axis() != other.axis()
    }

    /// Its name in a fix.
    pub fn identifier(&self) -> String {
        let is_kept = |it: char| it.is_ascii_alphanumeric() || "_.".contains(it);
        let words: Vec<&str> =
            self.name.split(|it| !is_kept(it)).filter(|it| !it.is_empty()).collect();
        let name = words.join("_");
        let is_valid = name
            .split('.')
            .all(|it| it.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_'));
        if is_valid && !self.is_unlabelled() { name } else { "value".to_owned() }
    }

    /// The name, in a fix, of how fast it changes.
    pub fn rate_identifier(&self) -> String {
        match self.axis() {
            _ if self.is_velocity() => "acceleration".to_owned(),
            Some(axis) => format!("v.{}", ["x", "y", "z"][axis]),
            None => "speed".to_owned(),
        }
    }
}
