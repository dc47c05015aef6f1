//! JSON results.

use serde_json::Value;

use crate::failure::Outcome;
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

pub fn print(value: &Value) -> Outcome {
    files::print(format_args!("{value:#}"))
}
