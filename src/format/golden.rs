//! Golden files: a scenario with its exact samples and events, as self-describing JSON.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, find_by_name};
use crate::oracle::{Event, EventKind};
use crate::scenario::{Law, Scenario, ScenarioBuilder, ScenarioTable};
use crate::state::State;

const FORMAT: &str = "truearc-golden";
const VERSION: u32 = 1;
const MOST_ROWS: u64 = 1_000_000;
/// This and [`method`] are part of the format: rewording them would fail every stored file's check.
const ACCURACY: &str = "Inputs are the nearest f64, taken as exact. Each value is the f64 nearest to a number within \
    2^-80 S of the exact one (2^-64 S after events), where S is the largest position or velocity component so far.";

/// A scenario with its exact samples and events: the contents of a golden file.
///
/// ```
/// use truearc::{Golden, Scenario};
///
/// let fall = Scenario::builder().gravity([-10.0]).duration(1.0).hz(2.0).build()?;
/// let text = Golden::new(&fall)?.to_json();
/// let loaded = Golden::from_json(&text)?;
/// assert_eq!(loaded.scenario(), &fall);
/// assert_eq!(loaded.samples()[1].position(), [-1.25]);
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Golden {
    scenario: Scenario,
    samples: Vec<State>,
    events: Vec<Event>,
}

/// A scenario with its exact samples and events.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Golden"))]
pub(super) struct GoldenFile {
    #[serde(flatten)]
    _header: Header,
    scenario: ScenarioTable,
    /// How the values were computed, for people to read.
    #[serde(rename = "method")]
    _method: String,
    /// What is promised of the values, for people to read.
    #[serde(rename = "accuracy")]
    _accuracy: String,
    /// The names of each sample's values: t, the position's axes, then the velocity's.
    columns: Vec<String>,
    /// One row for each time i / hz up to the duration.
    samples: Vec<Vec<f64>>,
    /// In order of time.
    events: Vec<EventRecord>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Header {
    /// Always "truearc-golden".
    #[cfg_attr(test, schemars(extend("const" = FORMAT)))]
    format: String,
    /// The version of this format.
    #[cfg_attr(test, schemars(extend("const" = VERSION)))]
    format_version: u32,
}

/// Something that happens at one instant, and the state just after it.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Event"))]
struct EventRecord {
    #[cfg_attr(test, schemars(extend("enum" = EventKind::ALL.map(EventKind::name))))]
    kind: String,
    t: f64,
    position: Vec<f64>,
    velocity: Vec<f64>,
    /// The index, from 0, of the wall involved.
    #[serde(skip_serializing_if = "Option::is_none")]
    wall: Option<usize>,
}

fn method(law: Law) -> &'static str {
    match law {
        Law::None | Law::Brake => "Polynomials, in double-double, rounded once.",
        Law::Linear | Law::Launch => "The closed form, in double-double, rounded once.",
        Law::Fading => {
            "Velocity from the closed form with Ei, and position by quadrature of it over Taylor panels, in double-double, rounded once."
        }
        Law::Quadratic => "Taylor series over panels, in double-double, rounded once.",
    }
}

fn compact(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("numbers, names and lists serialise")
}

/// One item a line, so that a diff shows which rows changed.
fn lines(items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.collect();
    if items.is_empty() {
        "[]".to_owned()
    } else {
        format!("[\n    {}\n  ]", items.join(",\n    "))
    }
}

impl Golden {
    /// Computes a scenario's samples and events.
    ///
    /// # Errors
    ///
    /// As [`Scenario::trajectory`], and past a million rows.
    pub fn new(scenario: &Scenario) -> std::result::Result<Self, Error> {
        let rows = scenario.sample_count();
        if rows > MOST_ROWS {
            return Err(Error::invalid(format!(
                "{rows} rows are past a golden file's limit of {MOST_ROWS}"
            )));
        }
        Ok(Self {
            scenario: scenario.clone(),
            samples: scenario.trajectory()?.samples().collect(),
            events: scenario.events()?,
        })
    }

    /// The scenario.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The state at each of the scenario's sample times.
    pub fn samples(&self) -> &[State] {
        &self.samples
    }

    /// The events, in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The file's text. It is the same on every platform, and holds no date or crate version.
    pub fn to_json(&self) -> String {
        let samples =
            self.samples.iter().map(|state| compact(&state.values().collect::<Vec<f64>>()));
        let events = self.events.iter().map(|Event { kind, wall, state }| {
            let (position, velocity) = (state.position().to_vec(), state.velocity().to_vec());
            compact(&EventRecord {
                kind: kind.to_string(),
                t: state.time,
                position,
                velocity,
                wall: *wall,
            })
        });
        let fields = [
            ("format", compact(&FORMAT)),
            ("format_version", compact(&VERSION)),
            ("scenario", compact(&self.scenario.table)),
            ("method", compact(&method(self.scenario.law()))),
            ("accuracy", compact(&ACCURACY)),
            ("columns", compact(&State::columns(self.scenario.dimensions()))),
            ("samples", lines(samples)),
            ("events", lines(events)),
        ];
        format!(
            "{{\n{}\n}}\n",
            fields.map(|(name, value)| format!("  \"{name}\": {value}")).join(",\n")
        )
    }

    /// Reads a golden file's text. The values are taken as stored, not recomputed.
    ///
    /// # Errors
    ///
    /// If the text is not a whole golden file, or is of a later format version.
    pub fn from_json(text: &str) -> std::result::Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}');
        let malformed =
            |error: serde_json::Error| Error::invalid(format!("not a golden file: {error}"));
        let Header { format, format_version } = serde_json::from_str(text).map_err(malformed)?;
        if format != FORMAT || format_version != VERSION {
            let message = format!(
                "this is `{format}` version {format_version}, but this truearc reads `{FORMAT}` version {VERSION}"
            );
            return Err(Error::invalid(message));
        }
        let file: GoldenFile = serde_json::from_str(text).map_err(malformed)?;
        let scenario = ScenarioBuilder(file.scenario).build()?;
        let (dimensions, rows) = (scenario.dimensions(), scenario.sample_count());
        if file.columns != State::columns(dimensions) {
            return Err(Error::invalid(format!(
                "the columns of a scenario in {dimensions}D are {:?}",
                State::columns(dimensions)
            )));
        }
        if file.samples.len() as u64 != rows {
            return Err(Error::invalid(format!(
                "the file has {} rows, but its scenario has {rows}",
                file.samples.len()
            )));
        }
        let samples =
            file.samples.iter().enumerate().map(|(row, values)| match values.split_first() {
                Some((&time, values)) if values.len() == 2 * dimensions => {
                    Ok(State::from_values(time, values))
                }
                _ => Err(Error::invalid(format!(
                    "row {row} has {} values, not {}",
                    values.len(),
                    file.columns.len()
                ))),
            });
        let events =
            file.events.iter().enumerate().map(|(index, record)| record.read(index, &scenario));
        Ok(Self {
            samples: samples.collect::<Result<_>>()?,
            events: events.collect::<Result<_>>()?,
            scenario,
        })
    }
}

impl EventRecord {
    fn read(&self, index: usize, scenario: &Scenario) -> Result<Event> {
        let fits = [self.position.len(), self.velocity.len()] == [scenario.dimensions(); 2];
        if !fits || self.wall.is_some_and(|wall| wall >= scenario.walls().len()) {
            return Err(Error::invalid(format!(
                "event {index} does not fit the scenario's axes and walls"
            )));
        }
        let kind =
            find_by_name("event kind", &self.kind, EventKind::ALL.into_iter(), EventKind::name)?;
        Ok(Event {
            kind,
            wall: self.wall,
            state: State::from_values(self.t, &[&self.position[..], &self.velocity].concat()),
        })
    }
}
