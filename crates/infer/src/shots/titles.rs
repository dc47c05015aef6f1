//! What a column of a table of shots holds, and in what unit, from its title.

use std::f64::consts::{PI, TAU};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Angle,
    Range,
    LaunchHeight,
    LandingHeight,
    Apex,
    /// A height whose title does not say which.
    Height,
    Time,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dimension {
    Angle,
    Length,
    Time,
}

impl Role {
    pub fn dimension(self) -> Dimension {
        match self {
            Self::Angle => Dimension::Angle,
            Self::Time => Dimension::Time,
            _ => Dimension::Length,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    names: &'static str,
    pub dimension: Dimension,
    /// In radians, metres or seconds. A game's own lengths have none.
    pub size: Option<f64>,
}

const fn unit(names: &'static str, dimension: Dimension, size: f64) -> Unit {
    Unit { names, dimension, size: Some(size) }
}

pub const DEGREE: Unit = unit("deg degs degree degrees ° º", Dimension::Angle, PI / 180.0);
pub const SECOND: Unit = unit("s sec secs second seconds", Dimension::Time, 1.0);
const UNITS: [Unit; 15] = [
    DEGREE,
    unit("rad rads radian radians", Dimension::Angle, 1.0),
    unit("mrad milliradians", Dimension::Angle, 1e-3),
    unit("mil mils", Dimension::Angle, TAU / 6400.0),
    SECOND,
    unit("ms msec milliseconds", Dimension::Time, 1e-3),
    unit("m meter meters metre metres", Dimension::Length, 1.0),
    unit("mm millimeters millimetres", Dimension::Length, 1e-3),
    unit("cm centimeters centimetres", Dimension::Length, 1e-2),
    unit("km kilometers kilometres", Dimension::Length, 1e3),
    unit("ft foot feet", Dimension::Length, 0.3048),
    unit("yd yds yard yards", Dimension::Length, 0.9144),
    unit("inch inches", Dimension::Length, 0.0254),
    Unit { names: "px pixel pixels", dimension: Dimension::Length, size: None },
    Unit { names: "units unit u uu blocks studs tiles", dimension: Dimension::Length, size: None },
];

impl Unit {
    pub fn named(name: &str) -> Option<Self> {
        UNITS.into_iter().find(|unit| unit.names.split(' ').any(|it| it.eq_ignore_ascii_case(name)))
    }

    pub fn symbol(self) -> &'static str {
        self.names.split(' ').next().unwrap_or_default()
    }
}

pub struct Title {
    pub text: String,
    words: Vec<String>,
}

impl Title {
    pub fn new(text: &str) -> Self {
        let mut spaced = String::new();
        for (before, letter) in std::iter::once(' ').chain(text.chars()).zip(text.chars()) {
            spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
            spaced.extend(letter.to_lowercase());
        }
        let spaced =
            spaced.replace(['°', 'º'], " deg ").replace("(in)", " inch").replace("[in]", " inch");
        let words = spaced.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
        Self { text: text.to_owned(), words: words.map(str::to_owned).collect() }
    }

    fn has(&self, any: &str) -> bool {
        any.split(' ').any(|word| self.words.iter().any(|it| it == word))
    }

    pub fn unit(&self) -> Option<Unit> {
        self.words.iter().rev().find_map(|word| Unit::named(word))
    }

    /// Whether it names a unit that is not known, as `angle (turns)` and `flight_frames` do.
    pub fn has_strange_unit(&self) -> bool {
        self.unit().is_none()
            && (self.text.contains(['(', '[']) || self.has("frames ticks steps turns"))
    }

    pub fn role(&self) -> Option<Role> {
        // A print such as `angle=3` is no title.
        let has_number = self.words.iter().any(|word| word.starts_with(char::is_numeric));
        let is_landing = self.has("landing land landed lands impact hit target end final");
        let is_length = self.unit().is_some_and(|unit| unit.dimension == Dimension::Length);
        let is_height = self.has("height altitude y h") || is_length && self.has("elevation");
        if has_number || self.has("error err sd std stdev spread speed velocity wind yaw azimuth") {
            None
        } else if self.has("time t tof airtime flighttime hangtime duration") {
            (!self.has("apex peak")).then_some(Role::Time)
        } else if self.has("range distance dist carry x")
            || is_landing && self.has("point position pos") && !is_height && !self.has("z")
        {
            (!self.has("apex peak launch start")).then_some(Role::Range)
        } else if self.has("apex peak apogee") || is_height && self.has("max maximum top highest") {
            Some(Role::Apex)
        } else if is_height {
            Some(if self.has("launch start initial muzzle release gun") {
                Role::LaunchHeight
            } else if is_landing || self.has("y") {
                Role::LandingHeight
            } else {
                Role::Height
            })
        } else {
            let is_angle = self.has("angle elevation elev pitch theta θ deg degrees");
            (is_angle && !is_landing).then_some(Role::Angle)
        }
    }
}

/// Whether the titles are those of shots. A log may have an angle and a distance too, but it has a
/// velocity or a frame, or else its clock or its position comes first.
pub fn are_of_shots(titles: &[Title]) -> bool {
    let column = |role| titles.iter().position(|title| title.role() == Some(role));
    let Some(angle) = column(Role::Angle).filter(|_| column(Role::Range).is_some()) else {
        return false;
    };
    let is_of_motion = |title: &Title| {
        title.has("time t x y") && !title.has("flight air hang landing land impact hit target")
    };
    !titles[..angle].iter().any(is_of_motion)
        && !titles.iter().any(|title| title.has("frame tick step dt timestamp vx vy"))
}
