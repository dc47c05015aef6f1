//! A scenario or a log, as a file or as its text.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use truearc_message::error::{Error, Result};
use truearc_oracle::{MOST_SCENARIO_BYTES, Scenario};

use super::caller::Caller;

/// An input of a request.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a `path`, or a `name` and a `text`")]
pub enum Source {
    /// A file.
    File {
        /// Where it is.
        path: PathBuf,
    },
    /// What a file would hold.
    Text {
        /// What messages call it.
        name: String,
        /// The whole of it.
        text: String,
    },
}

/// An empty text.
impl Default for Source {
    fn default() -> Self {
        Self::text("input", "")
    }
}

/// As the command line gives one.
impl From<OsString> for Source {
    fn from(path: OsString) -> Self {
        Self::file(path)
    }
}

impl From<&Scenario> for Source {
    fn from(scenario: &Scenario) -> Self {
        Self::text("scenario", scenario.to_toml())
    }
}

impl Source {
    /// The file at a path.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::File { path: path.into() }
    }

    /// A text, under a name.
    pub fn text(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::Text { name: name.into(), text: text.into() }
    }

    fn path(&self) -> &Path {
        match self {
            Self::File { path } => path,
            Self::Text { name, .. } => Path::new(name),
        }
    }

    pub(crate) fn name(&self) -> String {
        name_of(self.path())
    }

    /// Its name without any folders.
    pub(crate) fn title(&self) -> String {
        name_of(self.path().file_name().map_or(self.path(), Path::new))
    }

    pub(crate) fn is_standard_input(&self) -> bool {
        matches!(self, Self::File { path } if path == Path::new("-"))
    }

    pub(crate) fn is_json(&self) -> bool {
        self.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
    }

    /// Its text. A file that is known to be past the limit is refused unread.
    pub(crate) fn read(&self, caller: &dyn Caller, most_bytes: u64) -> Result<Cow<'_, str>> {
        let text = match self {
            Self::Text { text, .. } => Some(text.trim_start_matches('\u{feff}').into()),
            Self::File { path } => read_file(caller, path, most_bytes)
                .map_err(|error| cannot("read", path, error))?
                .map(Cow::Owned),
        };
        text.filter(|text| text.len() as u64 <= most_bytes).ok_or_else(|| {
            let reason = format!("the file is past the limit of {} MiB", most_bytes >> 20);
            Error::invalid(reason).in_file(self.name())
        })
    }

    /// As a scenario, in TOML or as the JSON that `suite` sends. An error shows its line, with the place marked.
    pub(crate) fn scenario(&self, caller: &dyn Caller) -> Result<Scenario> {
        let (text, name) = (self.read(caller, MOST_SCENARIO_BYTES as u64)?, self.name());
        // No TOML starts so.
        if text.trim_start().starts_with('{') {
            return scenario_of_keys(&text).map_err(|error| error.in_file(name));
        }
        Scenario::from_toml(&text).map_err(|error| {
            let is_shown =
                |span: &_| text.get(Clone::clone(span)).is_some() && !text.contains('\0');
            let Some(span) = error.span().filter(is_shown) else { return error.in_file(name) };
            let snippet =
                Snippet::source(&*text).path(&name).annotation(AnnotationKind::Primary.span(span));
            let report = annotate_snippets::Group::with_level(Level::ERROR).element(snippet);
            let excerpt = Renderer::plain().render(&[report]);
            error.with_excerpt(excerpt).in_file(&name)
        })
    }
}

/// From a file's keys, as a JSON object. They pass through TOML, to get a file's messages.
pub fn scenario_of_keys(keys: &str) -> Result<Scenario> {
    let keys: Value = serde_json::from_str(keys).map_err(Error::invalid)?;
    if let Some(key) = first_null(&keys, "") {
        return Err(Error::invalid(format!("`{key}` has no value, or is not finite")));
    }
    let text = toml::to_string(&keys).map_err(Error::invalid)?;
    Scenario::from_toml(&text).map_err(|error| {
        // The user never saw that text, so its line's key stands for the place.
        let line = error.line().and_then(|line| text.lines().nth(line - 1));
        let key = line.and_then(|it| it.split_once(" = ")).map(|it| it.0.to_owned());
        let error = error.without_place();
        match key.filter(|key| error.key().is_none() && !error.message().contains(key.as_str())) {
            Some(key) => error.reworded(|note| note.after(format!("`{key}`: "))),
            None => error,
        }
    })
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

/// `None` if the file is too large.
fn read_file(caller: &dyn Caller, path: &Path, most_bytes: u64) -> io::Result<Option<String>> {
    let (file, size) = caller.open(path)?;
    if size.is_some_and(|size| size > most_bytes) {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    decoded(file).take(most_bytes + 1).read_to_end(&mut bytes)?;
    Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
}

/// Text in UTF-8, with a byte-order mark honoured and removed.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes)
}

/// The text of a file's bytes: UTF-8, or UTF-16 with a byte-order mark.
pub fn decode(bytes: &[u8]) -> String {
    let mut text = Vec::new();
    decoded(bytes).read_to_end(&mut text).expect("reading from memory cannot fail");
    String::from_utf8_lossy(&text).into_owned()
}

/// A path as messages show it.
pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

pub fn cannot(verb: &str, path: &Path, error: io::Error) -> Error {
    Error::invalid(format!("cannot {verb} {}: {error}", name_of(path)))
}
