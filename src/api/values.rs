//! The values that options take, and the checks that every caller's must pass.

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use truearc_message::error::Result;
use truearc_message::note::Note;

/// A number on the command line, with spaces around it allowed.
pub fn number(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().parse().ok().filter(|value: &f64| value.is_finite());
    number.ok_or("expected a finite number")
}

/// A share on the command line, such as `0.2` or `20%`.
pub fn share(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .strip_suffix('%')
        .map_or_else(|| number(text), |percent| Ok(number(percent)? / 100.0))
}

/// The schema of what [`list`] reads.
#[cfg(feature = "schema")]
#[derive(schemars::JsonSchema)]
#[schemars(untagged, inline)]
#[allow(dead_code, reason = "only its schema is used")]
pub enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

/// A list, or its only item, or a text with commas between the items.
pub fn list<'de, D: Deserializer<'de>, T: DeserializeOwned>(input: D) -> Result<Vec<T>, D::Error> {
    let read = |item: &str| {
        serde_json::from_value(item.into()).or_else(|as_text| {
            number(item).ok().and_then(|it| serde_json::from_value(it.into()).ok()).ok_or(as_text)
        })
    };
    match Value::deserialize(input)? {
        Value::String(text) => {
            text.split(',').map(|item| read(item.trim()).map_err(D::Error::custom)).collect()
        }
        Value::Array(items) => serde_json::from_value(items.into()).map_err(D::Error::custom),
        item => Ok(vec![serde_json::from_value(item).map_err(D::Error::custom)?]),
    }
}

/// Refuses a request with a sentence that names its fields in braces.
pub fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Note::naming(otherwise).into()) }
}

pub fn require_within(
    field: &str,
    values: impl IntoIterator<Item = f64>,
    range: std::ops::RangeInclusive<f64>,
    described: &str,
) -> Result<()> {
    values.into_iter().try_for_each(|value| {
        require(range.contains(&value), &format!("{{{field}}} must be {described}, not {value}"))
    })
}

pub fn require_not_negative(field: &str, values: impl IntoIterator<Item = f64>) -> Result<()> {
    require_within(field, values, 0.0..=f64::MAX, "a number that is 0 or more")
}

pub fn require_positive(field: &str, values: impl IntoIterator<Item = f64>) -> Result<()> {
    require_within(field, values, 1e-12..=1e12, "a number from 1e-12 to 1e12")
}

/// Refuses more than one of some fields, each given with whether it is set.
pub fn require_at_most_one(fields: &[(&str, bool)]) -> Result<()> {
    let given: Vec<&str> = fields.iter().filter(|it| it.1).map(|it| it.0).collect();
    let [first, second, ..] = given[..] else { return Ok(()) };
    require(false, &format!("{{{first}}} cannot be used with {{{second}}}"))
}

/// The fields of some options that are not at their defaults.
pub fn options_given<T: Default + Serialize>(options: &T) -> Vec<String> {
    let [given, default] =
        [options, &T::default()].map(|it| serde_json::to_value(it).unwrap_or_default());
    let fields = given.as_object().into_iter().flatten();
    fields.filter(|(field, value)| default[field] != **value).map(|it| it.0.clone()).collect()
}

pub fn magnitude(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |length, &part| libm::hypot(length, part))
}
