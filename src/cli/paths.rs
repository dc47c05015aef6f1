//! The names of the files that a command writes.

use std::path::PathBuf;

/// An output's name must end as its kind does, so that a slip cannot overwrite a scenario or a log.
fn with_extension(text: &str, extensions: &[&str]) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    let fits = path
        .extension()
        .is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)));
    if fits { Ok(path) } else { Err(format!("the file's name must end in .{}", extensions[0])) }
}

pub fn svg_path(text: &str) -> Result<PathBuf, String> {
    with_extension(text, &["svg"])
}

pub fn toml_path(text: &str) -> Result<PathBuf, String> {
    with_extension(text, &["toml"])
}

pub fn html_path(text: &str) -> Result<PathBuf, String> {
    with_extension(text, &["html", "htm"])
}
