//! The suite's own scenarios.

use include_dir::{Dir, include_dir};
use truearc_oracle::Scenario;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

/// The name and the text of each, in order of name.
pub fn files() -> Vec<(&'static str, &'static str)> {
    let named = FILES.files().filter_map(|file| {
        Some((file.path().to_str()?.strip_suffix(".toml")?, file.contents_utf8()?))
    });
    let mut files: Vec<_> = named.collect();
    files.sort_unstable();
    files
}

pub(crate) fn built_in() -> Vec<(String, Scenario)> {
    let read = |text| Scenario::from_toml(text).expect("a test reads every scenario of the suite");
    files().into_iter().map(|(name, text)| (name.to_owned(), read(text))).collect()
}
