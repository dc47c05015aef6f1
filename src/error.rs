//! The crate's one error type.

use std::fmt::Display;
use std::ops::Range;

/// What went wrong, in broad terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// An error whose message names the cause and the place.
///
/// ```
/// use truearc::{ErrorKind, Scenario};
///
/// let error = Scenario::from_toml("position = [0]\ngravty = [-10]").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Invalid);
/// assert_eq!(error.to_string(), "line 2: unknown key `gravty`; did you mean `gravity`?");
/// ```
#[derive(Clone, PartialEq, thiserror::Error)]
#[error("{}{}", .0.place.as_ref().map(|place| format!("line {}: ", place.line)).unwrap_or_default(), .0.message)]
pub struct Error(Box<Details>);

/// The message itself, since this is what a test or `main` prints of an error that `?` returned.
impl std::fmt::Debug for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Display::fmt(self, formatter)
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Details {
    kind: ErrorKind,
    message: String,
    /// The scenario key at fault, as a dotted path such as `wall.0.normal`.
    key: Option<String>,
    place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq)]
struct Place {
    line: usize,
    span: Range<usize>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The broad class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, without the line number.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The bytes at fault, if the error came from reading a scenario's text.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.place.as_ref().map(|place| place.span.clone())
    }

    #[cfg(feature = "cli")]
    pub(crate) fn line(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.line)
    }

    /// For an error in a text that the user never saw.
    #[cfg(feature = "cli")]
    pub(crate) fn without_place(mut self) -> Self {
        self.0.place = None;
        self
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new(Details { kind, message: message.to_string(), key: None, place: None }))
    }

    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn unsupported(message: impl Display) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn accuracy(message: impl Display) -> Self {
        Self::new(ErrorKind::Accuracy, message)
    }

    pub(crate) fn no_solution(message: impl Display) -> Self {
        Self::new(ErrorKind::NoSolution, message)
    }

    pub(crate) fn key(&self) -> Option<&str> {
        self.0.key.as_deref()
    }

    pub(crate) fn at_key(mut self, key: impl Display) -> Self {
        self.0.key = Some(key.to_string());
        self
    }

    pub(crate) fn at_span(mut self, text: &str, span: Range<usize>) -> Self {
        let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        self.0.place = Some(Place { line, span });
        self
    }
}

/// The message for a name that is none of `known`, with the nearest one if any is near.
pub(crate) fn unknown_name(what: &str, given: &str, known: &[&str]) -> String {
    let given: String = given.chars().take(60).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&given.to_lowercase(), name);
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) > 0.8 => {
            format!("unknown {what} `{given}`; did you mean `{nearest}`?")
        }
        _ => format!("unknown {what} `{given}`; expected one of {}", known.join(", ")),
    }
}

/// The item whose name is `given`, in any letter case and with `_` or a space for `-`.
pub(crate) fn find_by_name<T: Copy>(
    what: &str,
    given: &str,
    items: impl Iterator<Item = T> + Clone,
    name: impl Fn(T) -> &'static str,
) -> Result<T> {
    let wanted = given.trim().to_lowercase().replace(['_', ' '], "-");
    items.clone().find(|&item| name(item) == wanted).ok_or_else(|| {
        Error::invalid(unknown_name(what, given, &items.map(&name).collect::<Vec<_>>()))
    })
}
