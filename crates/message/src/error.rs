//! The one error type.

use std::fmt::{self, Display};
use std::ops::Range;

use serde::Serialize;

use crate::note::{Note, Suggestion};
use crate::setting::{Setting, Spelling};

/// What went wrong, in broad terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// An input is malformed, out of range, or past a stated limit.
    Invalid,
    /// Each input is valid, but their combination has no implemented meaning.
    Unsupported,
    /// The promised accuracy cannot be kept.
    Accuracy,
    /// The question has no answer, such as a damping number with no equivalent.
    NoSolution,
}

impl ErrorKind {
    /// The command's exit status for it.
    pub fn status(self) -> u8 {
        match self {
            Self::NoSolution => 1,
            Self::Invalid | Self::Unsupported => 2,
            Self::Accuracy => 3,
        }
    }
}

/// An error whose message names the cause and the place.
///
/// ```
/// use truearc::{ErrorKind, Scenario};
///
/// let error = Scenario::from_toml("position = [0]\ngravty = [-10]").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Invalid);
/// assert_eq!(error.to_string(), "line 2: unknown key `gravty`; did you mean `gravity`?");
/// ```
#[derive(Clone, PartialEq, Serialize)]
#[serde(into = "Diagnostic")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "Diagnostic", inline))]
pub struct Error(Box<Details>);

/// Why a request was refused, or has no answer.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Diagnostic {
    kind: ErrorKind,
    /// The command's exit status.
    status: u8,
    /// The whole message, with its place.
    message: String,
    /// The name of the input at fault.
    file: Option<String>,
    /// The line at fault, counted from 1.
    line: Option<usize>,
    /// Settings that would settle it, if they are applied together.
    suggestions: Vec<Suggestion>,
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        Self {
            kind: error.kind(),
            status: error.kind().status(),
            message: error.to_string(),
            suggestions: error.suggestions().cloned().collect(),
            line: error.line(),
            file: error.0.file,
        }
    }
}

#[derive(Clone, PartialEq)]
struct Details {
    kind: ErrorKind,
    note: Note,
    /// The scenario key at fault, as a dotted path such as `wall.0.normal`.
    key: Option<String>,
    file: Option<String>,
    line: Option<usize>,
    span: Option<Range<usize>>,
    /// The lines that go under the message, with the file's name and the place marked.
    excerpt: Option<String>,
}

#[doc(hidden)]
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The broad class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        self.0.note.as_str()
    }

    /// The name of the input at fault, if a request gave it one.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line at fault in a scenario or a log, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The bytes at fault, if the error came from reading a scenario's text.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }

    /// Settings that would settle it, if they are applied together.
    pub fn suggestions(&self) -> impl Iterator<Item = &Suggestion> {
        self.0.note.suggestions()
    }

    /// With its settings written this way.
    #[must_use]
    pub fn spelt(mut self, spelling: Spelling) -> Self {
        self.0.note.spell(spelling);
        self
    }
}

#[doc(hidden)]
impl Error {
    #[cold]
    pub fn new(kind: ErrorKind, note: Note) -> Self {
        let (key, file, line, span, excerpt) = Default::default();
        Self(Box::new(Details { kind, note, key, file, line, span, excerpt }))
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, Note::new(message))
    }

    pub fn unsupported(message: impl Display) -> Self {
        Self::new(ErrorKind::Unsupported, Note::new(message))
    }

    pub fn accuracy(message: impl Display) -> Self {
        Self::new(ErrorKind::Accuracy, Note::new(message))
    }

    pub fn no_solution(message: impl Display) -> Self {
        Self::new(ErrorKind::NoSolution, Note::new(message))
    }

    pub fn key(&self) -> Option<&str> {
        self.0.key.as_deref()
    }

    pub fn at_key(mut self, key: impl Display) -> Self {
        self.0.key = Some(key.to_string());
        self
    }

    /// On a line.
    pub fn at(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    pub fn at_span(mut self, text: &str, span: Range<usize>) -> Self {
        let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        self.0.span = Some(span);
        self.at(line)
    }

    pub fn in_file(mut self, name: impl Display) -> Self {
        self.0.file = Some(name.to_string());
        self
    }

    pub fn with_excerpt(mut self, excerpt: String) -> Self {
        self.0.excerpt = Some(excerpt);
        self
    }

    /// For an error in a text that the user never saw.
    pub fn without_place(self) -> Self {
        Self::new(self.0.kind, self.0.note)
    }

    pub fn suggest(self, setting: Setting, value: impl ToString) -> Self {
        self.reworded(|note| note.suggest(setting, value))
    }

    pub fn reworded(mut self, change: impl FnOnce(Note) -> Note) -> Self {
        self.0.note = change(self.0.note);
        self
    }
}

/// Bad input.
#[doc(hidden)]
impl From<Note> for Error {
    fn from(note: Note) -> Self {
        Self::new(ErrorKind::Invalid, note)
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { note, file, line, excerpt, .. } = &*self.0;
        if let Some(file) = file.as_ref().filter(|_| excerpt.is_none()) {
            write!(formatter, "{file}: ")?;
        }
        if let Some(line) = line {
            write!(formatter, "line {line}: ")?;
        }
        write!(formatter, "{note}")?;
        excerpt.iter().try_for_each(|excerpt| write!(formatter, "\n{excerpt}"))
    }
}

/// The message itself, since this is what a test or `main` prints of an error that `?` returned.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}
