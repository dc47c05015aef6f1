//! Scenarios as TOML, with errors that point into the text.

use std::ops::Range;

use toml::de::{DeTable, DeValue};
use truearc_message::error::Error;
use truearc_message::names::unknown_name;
use truearc_model::scenario::ScenarioTable;

use super::builder::ScenarioBuilder;
use super::validated::Scenario;

#[doc(hidden)]
pub const MOST_SCENARIO_BYTES: usize = 8 << 20;

impl Scenario {
    /// Reads a scenario file's text, of at most 8 MiB.
    ///
    /// ```
    /// let scenario = truearc::Scenario::from_toml(
    ///     "position = [0, 10]\nvelocity = [12, 8]\ngravity = [0, -9.81]\nduration = 4\nhz = 60",
    /// )?;
    /// assert_eq!(scenario.sample_count(), 241);
    /// # Ok::<(), truearc::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is not TOML or not a valid scenario. The error gives the line, and for an
    /// unknown key the nearest known one.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        if text.len() > MOST_SCENARIO_BYTES {
            return Err(Error::invalid("the scenario is past the limit of 8 MiB"));
        }
        let table: ScenarioTable = toml::from_str(text).map_err(|error| {
            let reworded = Error::invalid(reword(error.message()));
            // A key that is missing from the top level has no place.
            match error
                .span()
                .filter(|span| !(span.start == 0 && error.message().starts_with("missing field")))
            {
                Some(span) => reworded.at_span(text, span),
                None => reworded,
            }
        })?;
        if let Some(key) = table.missing_key() {
            return Err(Error::invalid(format!("missing key `{key}`")));
        }
        ScenarioBuilder(table).build().map_err(|error| {
            match error.key().and_then(|key| locate(text, key)) {
                Some(span) => error.at_span(text, span),
                None => error,
            }
        })
    }

    /// The text of a scenario file that reads back as this scenario.
    pub fn to_toml(&self) -> String {
        toml::to_string(&self.table).expect("a validated scenario is numbers, names and tables")
    }
}

/// Puts serde's messages in the file's own terms.
fn reword(message: &str) -> String {
    if let Some((given, known)) =
        message.strip_prefix("unknown field `").and_then(|rest| rest.rsplit_once("`, expected "))
    {
        let known: Vec<&str> = known.split('`').skip(1).step_by(2).collect();
        let described = unknown_name("key", given, &known);
        // Any value that is no table shows whether the top level knows the key.
        let at_top_level = toml::from_str::<ScenarioTable>(&format!("{given:?} = true"));
        let is_misplaced = |error: toml::de::Error| {
            !(error.message().starts_with("unknown field") || error.message().contains("table"))
        };
        return match at_top_level.err().is_some_and(is_misplaced) {
            true => format!(
                "unknown key `{given}` in this table; move it above the first [table] header"
            ),
            false => described,
        };
    }
    message
        .replace("missing field", "missing key")
        .replace("expected f64", "expected a number")
        .replace(
            "expected a sequence",
            "expected a list: [1, 2] for a vector, or a table such as [[wall]] with two brackets",
        )
}

/// The bytes of the value at a dotted path, or of the nearest table around it that exists.
fn locate(text: &str, key: &str) -> Option<Range<usize>> {
    let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    let (mut value, mut span) = (&root, None);
    for part in key.split('.') {
        let child = match part.parse::<usize>() {
            Ok(index) => value.get(index),
            Err(_) => value.get(part),
        };
        let Some(child) = child else { break };
        (value, span) = (child.get_ref(), Some(child.span()));
    }
    span
}
