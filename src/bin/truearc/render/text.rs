//! Numbers for people to read.

/// The fewest digits that read back as the same `f64`.
pub fn exact(value: f64) -> String {
    if value.is_nan() { "nan".to_owned() } else { zmij::Buffer::new().format(value).to_owned() }
}

/// So many significant digits, without trailing zeros.
pub fn significant(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    match rounded.abs() {
        size if size == 0.0 || (1e-3..1e7).contains(&size) => format!("{}", rounded + 0.0),
        size if size.is_finite() => format!("{rounded:e}"),
        _ => exact(rounded),
    }
}

/// [`significant`], or a dash.
pub fn optional(value: Option<f64>, digits: usize) -> String {
    value.map_or_else(|| "-".to_owned(), |value| significant(value, digits))
}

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

pub fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Breaks a paragraph at spaces, to fit the terminal.
pub fn wrap(paragraph: &str) -> String {
    textwrap::fill(paragraph, usize::from(super::table::WIDTH))
}
