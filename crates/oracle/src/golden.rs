//! Golden files: a scenario with its exact samples and events, as self-describing JSON.

use serde::{Deserialize, Serialize};
use strum::VariantArray;
use truearc_message::error::{Error, Result};
use truearc_message::names::find_by_name;
use truearc_model::scenario::{Orientation, PerAxis, ScenarioTable};
use truearc_model::state::State;

use crate::event::{Event, EventKind, EventRecord, StateRecord};
use crate::scenario::{Scenario, ScenarioBuilder};

const FORMAT: &str = "truearc-golden";
const LATEST_VERSION: u32 = 3;
const MOST_ROWS: u64 = 1_000_000;
const ACCURACY: &str = "Inputs are the nearest f64, taken as exact. Each value is the f64 nearest to the exact one, with \
    the exceptions that the manual's page on accuracy states.";
const METHOD: &str = "Closed forms where they exist and Taylor series elsewhere, in double-double, and again at a higher \
    precision where that leaves a rounding or an event undecided.";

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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Golden"))]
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
    /// The names of each sample's values: t, the position's axes, the velocity's, then any spin's and
    /// orientation's. With several bodies, each has its own after the time, with its name before them.
    columns: Vec<String>,
    /// One row for each time i / hz up to the duration.
    samples: Vec<Vec<f64>>,
    /// In order of time.
    events: Vec<EventRecord>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Header {
    /// Always "truearc-golden".
    #[cfg_attr(feature = "schema", schemars(extend("const" = FORMAT)))]
    format: String,
    /// The version of this format. The newest is written, and all are read.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = LATEST_VERSION)))]
    format_version: u32,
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
    /// As [`Scenario::trajectory`], and past a million rows, which count once for each body.
    pub fn new(scenario: &Scenario) -> std::result::Result<Self, Error> {
        let rows = scenario.sample_count() * scenario.bodies().len() as u64;
        if rows > MOST_ROWS {
            return Err(Error::invalid(format!(
                "{rows} rows are past a golden file's limit of {MOST_ROWS}"
            )));
        }
        let trajectory = scenario.trajectory()?;
        let samples = match scenario.bodies() {
            [_] => trajectory.try_samples().collect::<Result<_>>()?,
            _ => trajectory.rows().collect::<Result<Vec<_>>>()?.concat(),
        };
        Ok(Self { scenario: scenario.clone(), samples, events: scenario.events()? })
    }

    /// The scenario.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The state at each of the scenario's sample times. With several bodies, those of one time follow
    /// each other.
    pub fn samples(&self) -> &[State] {
        &self.samples
    }

    /// The states of all the bodies, at each of the scenario's sample times.
    pub fn rows(&self) -> std::slice::Chunks<'_, State> {
        self.samples.chunks(self.scenario.bodies().len())
    }

    /// What is stored of one body.
    #[doc(hidden)]
    pub fn of_body(&self, index: usize) -> Self {
        let scenario = self.scenario.bodies()[index].clone();
        let events = self.events.iter().filter_map(|event| event.of(&scenario)).collect();
        Self { samples: self.rows().map(|row| row[index]).collect(), events, scenario }
    }

    /// The events, in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The file's text, in the newest format. It is the same on every platform, and holds no date or crate version.
    pub fn to_json(&self) -> String {
        let samples = self.rows().map(|row| compact(&State::row(row).collect::<Vec<f64>>()));
        let events = self.events.iter().map(compact);
        let fields = [
            ("format", compact(&FORMAT)),
            ("format_version", compact(&LATEST_VERSION)),
            ("scenario", compact(&self.scenario.table)),
            ("method", compact(&METHOD)),
            ("accuracy", compact(&ACCURACY)),
            ("columns", compact(&self.scenario.columns())),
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
        if format != FORMAT || !(1..=LATEST_VERSION).contains(&format_version) {
            let message = format!(
                "this is `{format}` version {format_version}, but this truearc reads `{FORMAT}` up to version {LATEST_VERSION}"
            );
            return Err(Error::invalid(message));
        }
        let file: GoldenFile = serde_json::from_str(text).map_err(malformed)?;
        if let Some(key) = file.scenario.missing_key() {
            return Err(Error::invalid(format!("not a golden file: missing field `{key}`")));
        }
        let scenario = ScenarioBuilder(file.scenario).build()?;
        let (dimensions, rows) = (scenario.dimensions(), scenario.sample_count());
        if file.columns != scenario.columns() {
            return Err(Error::invalid(format!(
                "the columns of a scenario in {dimensions}D are {:?}",
                scenario.columns()
            )));
        }
        if file.samples.len() as u64 != rows {
            return Err(Error::invalid(format!(
                "the file has {} rows, but its scenario has {rows}",
                file.samples.len()
            )));
        }
        let starts: Vec<State> = scenario.bodies().iter().map(Scenario::start).collect();
        let mut samples = Vec::with_capacity(file.samples.len() * starts.len());
        file.samples.iter().enumerate().try_for_each(|(row, values)| {
            match values.split_first() {
                Some((&time, _)) if time != row as f64 / scenario.hz() => {
                    Err(Error::invalid(format!(
                        "row {row} is at t = {time:?}, but its scenario samples it at t = {:?}",
                        row as f64 / scenario.hz()
                    )))
                }
                Some((&time, values)) if values.len() + 1 == file.columns.len() => {
                    let mut rest = values;
                    samples.extend(starts.iter().map(|start| {
                        let own;
                        (own, rest) = rest.split_at(start.values().count() - 1);
                        start.with_values(time, own)
                    }));
                    Ok(())
                }
                _ => Err(Error::invalid(format!(
                    "row {row} has {} values, not {}",
                    values.len(),
                    file.columns.len()
                ))),
            }
        })?;
        let events =
            file.events.iter().enumerate().map(|(index, record)| record.read(index, &scenario));
        Ok(Self { samples, events: events.collect::<Result<_>>()?, scenario })
    }
}

impl StateRecord {
    /// `None` unless the scenario has such a body, with such values.
    fn read<'a>(
        &self,
        name: Option<&str>,
        scenario: &'a Scenario,
    ) -> Option<(&'a Scenario, State)> {
        let body = scenario.bodies().iter().find(|body| body.name() == name)?;
        let spin = self.spin.as_ref().map_or(&[][..], PerAxis::as_slice);
        let orientation = self.orientation.as_ref().map_or(&[][..], Orientation::as_slice);
        let (start, values) =
            (body.start(), [&self.position[..], &self.velocity, spin, orientation]);
        let wanted = [start.position(), start.velocity(), start.spin(), start.orientation()];
        (values.map(<[f64]>::len) == wanted.map(<[f64]>::len))
            .then(|| (body, start.with_values(self.t, &values.concat())))
    }
}

impl EventRecord {
    fn read(&self, index: usize, scenario: &Scenario) -> Result<Event> {
        let kinds = EventKind::VARIANTS.iter().copied();
        let kind = find_by_name("event kind", &self.kind, kinds, EventKind::into)?;
        let Self { wall, obstacle, link, .. } = *self;
        let event = || {
            let counts =
                [scenario.walls().len(), scenario.obstacles().len(), scenario.links().len()];
            let mut indices = [wall, obstacle, link].into_iter().zip(counts);
            indices.all(|(index, count)| index.is_none_or(|it| it < count)).then_some(())?;
            let (body, state) = self.state.read(self.body.as_deref(), scenario)?;
            let other = match (&self.other, &self.other_state) {
                (None, None) => None,
                (name, record) => {
                    let (other, state) = record.as_ref()?.read(name.as_deref(), scenario)?;
                    Some((other.name?, state))
                }
            };
            Some(Event { kind, wall, obstacle, link, body: body.name, other, state })
        };
        event().ok_or_else(|| {
            Error::invalid(format!(
                "event {index} does not fit the scenario's axes, walls and obstacles, or its bodies"
            ))
        })
    }
}
