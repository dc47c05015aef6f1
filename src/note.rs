//! What the reader and the studies tell their user: a sentence, and the settings that would help.

use std::fmt;

use serde::{Serialize, Serializer};

/// A setting of the reader or of a study, by the name of its method.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Setting {
    Hz,
    TimeColumn,
    TimeUnit,
    Start,
    PositionColumns,
    Columns,
    Shape,
    Axes,
    Scale,
    Body,
    Lines,
    Decimal,
    SkipBadRows,
    SkipIdle,
    Gravity,
}

/// Writes a setting's name and its value as a user would type them. The value is empty for a
/// switch, and a capital letter stands for one that only the user knows.
pub(crate) type Spelling = fn(&str, &str) -> String;

/// A warning or a piece of advice, which may end in settings to apply together. It serialises as it prints.
#[derive(Clone, Debug, Default)]
pub struct Note {
    text: String,
    suggestions: Vec<(Setting, String)>,
    spelling: Option<Spelling>,
}

impl Note {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(crate) fn suggest(mut self, setting: Setting, value: impl ToString) -> Self {
        self.suggestions.push((setting, value.to_string()));
        self
    }

    /// From now on, prints the settings this way and not by their methods' names.
    #[cfg(feature = "cli")]
    pub(crate) fn spell_with(&mut self, spelling: Spelling) {
        self.spelling = Some(spelling);
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spelling = self.spelling.unwrap_or(|name, value| format!("`{name}({value})`"));
        formatter.write_str(&self.text)?;
        self.suggestions.iter().try_for_each(|(setting, value)| {
            let name = serde_json::to_value(setting).unwrap_or_default();
            write!(formatter, " {}", spelling(name.as_str().unwrap_or_default(), value))
        })
    }
}

impl Serialize for Note {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(self)
    }
}

/// Why a log cannot be read, or cannot answer what was asked of it.
#[derive(Clone, thiserror::Error)]
#[error("{}{note}", line.map_or(String::new(), |line| format!("line {line}: ")))]
#[non_exhaustive]
pub struct LogError {
    /// The line at fault, counted from 1.
    pub line: Option<usize>,
    pub(crate) note: Note,
}

impl LogError {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self { line: None, note: Note::new(text) }
    }

    pub(crate) fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(crate) fn suggest(self, setting: Setting, value: impl ToString) -> Self {
        Self { note: self.note.suggest(setting, value), ..self }
    }
}

/// The message itself, so that `?` and `unwrap` in a test read well.
impl fmt::Debug for LogError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

pub(crate) type Result<T, E = LogError> = std::result::Result<T, E>;

/// The user's text for a message: short, and with nothing that a terminal would act on.
pub(crate) fn quoted(text: &str) -> String {
    let shown: String =
        text.chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(60).is_some() { "..." } else { "" })
}

pub(crate) fn quoted_list<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let mut shown: Vec<String> = names.by_ref().take(12).map(quoted).collect();
    shown.extend(names.next().map(|_| "and more".into()));
    shown.join(", ")
}
