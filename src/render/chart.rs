//! Line charts as data. Nothing here knows any physics.

use std::ops::Range;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub type Point = (f64, f64);

/// Width over height of the area inside the axes.
pub const ASPECT: f64 = 615.0 / 360.0;
pub const TIME: &str = "time (s)";
pub const BLACK: Colour = Colour(0, 0, 0);
/// Okabe and Ito's colours, which stay distinct under colour blindness.
pub const COLOURS: [Colour; 6] = [
    Colour(213, 94, 0),
    Colour(0, 114, 178),
    Colour(0, 158, 115),
    Colour(204, 121, 167),
    Colour(230, 159, 0),
    Colour(86, 180, 233),
];

/// Red, green and blue. It serialises as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "String", inline))]
pub struct Colour(pub u8, pub u8, pub u8);

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(&format_args!("#{:02x}{:02x}{:02x}", self.0, self.1, self.2))
    }
}

impl<'de> Deserialize<'de> for Colour {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = String::deserialize(input)?;
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
        let value = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let value = value.ok_or_else(|| D::Error::custom("a colour is written `#rrggbb`"))?;
        let [_, red, green, blue] = value.to_be_bytes();
        Ok(Self(red, green, blue))
    }
}

/// How a [`Series`] is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Style {
    /// A plain line.
    Line,
    /// A line with a dot at each point.
    DottedLine,
    /// A dot at each point.
    Dots,
    /// A ring around each point.
    Rings,
    /// The inside of a convex outline.
    Filled,
}

/// What a [`Series`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "SeriesRole"))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Role {
    /// The exact motion.
    Exact,
    /// What a loop or a log has, with a point for each frame.
    Frames,
    /// Events, or other places.
    Marks,
    /// A wall or an obstacle, at time 0.
    Surface,
    /// Where an obstacle that moves is at the end.
    Destination,
    /// A rod, a rope or a spring, at time 0.
    Link,
}

/// A line, or a set of marks.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Series {
    /// Empty for no entry in the legend.
    pub label: String,
    /// What it stands for.
    pub role: Role,
    /// Its colour.
    pub colour: Colour,
    /// How it is drawn.
    pub style: Style,
    /// The width of its strokes, in pixels.
    pub width: u32,
    /// Across, and up. The JSON ends before the first that is not finite.
    #[serde(serialize_with = "serialize_finite")]
    pub points: Vec<Point>,
    /// On a path, the time of each point.
    pub times: Vec<f64>,
    /// On an exact path, the body's shape around its position. A point has none.
    pub outline: Vec<Point>,
    /// For a surface, how far it moves in a second.
    pub velocity: Point,
    /// For a surface, when the exact motion breaks it.
    pub breaks_at: Option<f64>,
    /// For each end of a link, which of the exact paths it follows. A fixed end follows none.
    pub follows: Vec<Option<usize>>,
}

impl Series {
    pub(crate) fn new(
        label: impl ToString,
        colour: Colour,
        style: Style,
        points: Vec<Point>,
    ) -> Self {
        Self {
            label: label.to_string(),
            role: Role::Frames,
            colour,
            style,
            width: 2,
            points,
            times: Vec::new(),
            outline: Vec::new(),
            velocity: (0.0, 0.0),
            breaks_at: None,
            follows: Vec::new(),
        }
    }
}

fn serialize_finite<S: Serializer>(points: &[Point], output: S) -> Result<S::Ok, S::Error> {
    output.collect_seq(points.iter().take_while(|(x, y)| x.is_finite() && y.is_finite()))
}

/// The data behind a plot.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Chart {
    /// Its heading.
    pub title: String,
    /// Of the axis across, and of the upright one.
    pub labels: [String; 2],
    /// Whether the axis across is the time, in seconds.
    pub against_time: bool,
    /// What each axis shows.
    pub ranges: [Range<f64>; 2],
    /// If set, a point (x, y) stands for this times 2^x, and 10^y.
    #[serde(skip)]
    pub(crate) logarithmic_from: Option<f64>,
    /// From the back to the front.
    pub series: Vec<Series>,
    /// Whether a point (x, y) stands for -y, so that the axis counts downwards.
    pub counts_down: bool,
}

impl Chart {
    /// A quantity against time, in a view that holds every point.
    pub(crate) fn over_time(title: impl ToString, quantity: &str, series: Vec<Series>) -> Self {
        Self {
            title: title.to_string(),
            labels: [TIME, quantity].map(str::to_owned),
            against_time: true,
            ranges: bounds(series.iter().flat_map(|line| line.points.iter().copied())),
            series,
            ..Self::default()
        }
    }

    /// The same chart, with its upright axis counting downwards.
    pub(crate) fn flipped(mut self) -> Self {
        for Series { points, outline, velocity, .. } in &mut self.series {
            points.iter_mut().chain(outline).chain([velocity]).for_each(|it| it.1 = -it.1);
        }
        self.ranges[1] = -self.ranges[1].end..-self.ranges[1].start;
        Self { counts_down: !self.counts_down, ..self }
    }
}

/// The box around the points, with a margin, and never empty.
pub fn bounds(points: impl Iterator<Item = Point> + Clone) -> [Range<f64>; 2] {
    [|point: Point| point.0, |point: Point| point.1].map(|coordinate| {
        let values = points.clone().map(coordinate).filter(|value| value.abs() < 1e300);
        let (least, most) = (
            values.clone().reduce(f64::min).unwrap_or(0.0),
            values.reduce(f64::max).unwrap_or(0.0),
        );
        let margin = if most > least {
            (most - least).max(most.abs() * 1e-9).max(1e-290) * 0.05
        } else {
            most.abs().max(1.0) * 0.05
        };
        least - margin..most + margin
    })
}
