//! Numbers for people to read, and for JSON.

use serde_json::Value;

/// The fewest digits that read back as the same `f64`.
pub fn exact(value: f64) -> String {
    if value.is_nan() { "nan".to_owned() } else { zmij::Buffer::new().format(value).to_owned() }
}

/// So many significant digits, without trailing zeros.
pub fn significant(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits.clamp(1, 17) - 1).parse().unwrap_or(value);
    match rounded.abs() {
        size if size == 0.0 || (1e-3..1e7).contains(&size) => format!("{}", rounded + 0.0),
        size if size.is_finite() => format!("{rounded:e}"),
        _ => exact(rounded),
    }
}

/// A number, or for one that is not finite the string `inf`, `-inf` or `nan`. `None` is null.
pub fn json_number(value: impl Into<Option<f64>>) -> Value {
    match value.into() {
        Some(value) if value.is_finite() => value.into(),
        Some(value) => exact(value).into(),
        None => Value::Null,
    }
}

/// [`json_number`], for `serialize_with`.
pub fn serialize_number<S: serde::Serializer>(
    value: &(impl Into<Option<f64>> + Copy),
    output: S,
) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&json_number(*value), output)
}

/// [`significant`], or a dash.
pub fn optional(value: Option<f64>, digits: usize) -> String {
    value.map_or_else(|| "-".to_owned(), |value| significant(value, digits))
}

/// The components in brackets, each to so many significant digits.
pub fn vector(components: &[f64], digits: usize) -> String {
    format!(
        "[{}]",
        components
            .iter()
            .map(|&component| significant(component, digits))
            .collect::<Vec<_>>()
            .join(", ")
    )
}
