//! JSON results.

use serde::Serialize;
use serde_json::Value;

use crate::failure::{Failure, Outcome};
use crate::files;
use truearc::render::text::exact;

/// A number, or for one that is not finite the string `inf`, `-inf` or `nan`. `None` is null.
pub fn number(value: impl Into<Option<f64>>) -> Value {
    match value.into() {
        Some(value) if value.is_finite() => value.into(),
        Some(value) => exact(value).into(),
        None => Value::Null,
    }
}

pub fn print(value: &impl Serialize) -> Outcome {
    files::print(serde_json::to_string_pretty(value).map_err(Failure::bad_input)?)
}
