//! A scenario as another language holds it.

use std::sync::OnceLock;

use serde_json::{Value, json};

use super::Failure;
use crate::{Error, Golden, Scenario, State, Trajectory};

/// Samples are returned whole.
const MOST_SAMPLES: u64 = 10_000_000;

/// A scenario, solved when it is first asked for a state.
pub struct Solved {
    pub(super) scenario: Scenario,
    trajectory: OnceLock<Result<Trajectory, Error>>,
}

/// The `name`, `tags` and `toml` of each standard scenario, or of those with a tag, as JSON.
pub fn catalogue(tag: Option<&str>) -> Result<String, Failure> {
    let entries = crate::catalogue::chosen(tag)?.into_iter().map(|entry| {
        json!({ "name": entry.name(), "tags": entry.scenario().tags(), "toml": entry.toml() })
    });
    Ok(Value::from_iter(entries).to_string())
}

impl Solved {
    fn new(scenario: Scenario) -> Self {
        Self { scenario, trajectory: OnceLock::new() }
    }

    /// From a file's bytes. An error shows the line, under the file's `name`.
    pub fn from_toml(bytes: &[u8], name: &str) -> Result<Self, Failure> {
        Ok(Self::new(crate::cli::read_scenario(bytes, name)?))
    }

    /// From a file's keys, as a JSON object. They pass through TOML, to get a file's messages.
    pub fn from_keys(keys: &str) -> Result<Self, Failure> {
        let keys: Value = serde_json::from_str(keys).map_err(Failure::bad_input)?;
        if let Some(key) = first_null(&keys, "") {
            return Err(Failure::bad_input(format!("`{key}` has no value, or is not finite")));
        }
        let text = toml::to_string(&keys).map_err(Failure::bad_input)?;
        Ok(Self::new(Scenario::from_toml(&text).map_err(Error::without_place)?))
    }

    /// The standard scenario of this name.
    pub fn from_catalogue(name: &str) -> Result<Self, Failure> {
        Ok(Self::new(crate::catalogue::scenario(name)?))
    }

    /// The scenario itself.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The keys that [`Solved::from_keys`] takes.
    pub fn keys(&self) -> String {
        json!(self.scenario.table).to_string()
    }

    /// The rows of `truearc trace`, end to end.
    pub fn samples(&self) -> Result<Vec<f64>, Failure> {
        let count = self.scenario.sample_count();
        if count > MOST_SAMPLES {
            return Err(Failure::bad_input(format!(
                "{count} samples are past the limit of {MOST_SAMPLES} in memory; lower `hz` or \
                 `duration`, or stream them with `truearc trace`"
            )));
        }
        let mut rows = Vec::with_capacity(count as usize * self.scenario.columns().len());
        for state in self.trajectory().clone()?.try_samples() {
            rows.extend(state?.values());
        }
        Ok(rows)
    }

    /// A row for each time, end to end. A time may be past the duration.
    pub fn states_at(&self, times: &[f64]) -> Result<Vec<f64>, Failure> {
        let end = times.iter().copied().filter(|time| *time <= 1e100).fold(0.0, f64::max);
        let whole = (end <= self.scenario.duration()).then(|| self.trajectory().clone().ok());
        let trajectory =
            whole.flatten().map_or_else(|| Trajectory::until(&self.scenario, end), Ok)?;
        let states = times.iter().map(|&time| trajectory.state_at(time));
        Ok(states.collect::<Result<Vec<_>, _>>()?.iter().flat_map(State::values).collect())
    }

    /// The events, as a JSON list.
    pub fn events(&self) -> Result<String, Failure> {
        Ok(json!(self.scenario.events()?).to_string())
    }

    /// The text of the golden JSON file.
    pub fn golden(&self) -> Result<String, Failure> {
        Ok(Golden::new(&self.scenario)?.to_json())
    }

    fn trajectory(&self) -> &Result<Trajectory, Error> {
        self.trajectory.get_or_init(|| self.scenario.trajectory())
    }
}

/// The key under which a null stands. JavaScript writes NaN and infinity so.
fn first_null<'a>(value: &'a Value, key: &'a str) -> Option<&'a str> {
    match value {
        Value::Null => Some(key),
        Value::Array(items) => items.iter().find_map(|item| first_null(item, key)),
        Value::Object(fields) => fields.iter().find_map(|(key, field)| first_null(field, key)),
        _ => None,
    }
}
