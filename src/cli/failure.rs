//! Why a command stopped, and the exit status that says so.

use std::fmt::Display;
use std::io;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::{ErrorKind, Verdict};

/// The exit statuses other than 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// The reader of standard output went away, which is no error.
    PipeClosed = 0,
    /// A check failed, or there is no solution.
    Negative = 1,
    BadInput = 2,
    /// The accuracy cannot be kept.
    Accuracy = 3,
    /// Nothing failed, but the run cannot show a pass.
    Inconclusive = 4,
}

/// A status, and the message for standard error. An empty message prints nothing.
#[derive(Debug)]
pub struct Failure {
    pub(super) status: Status,
    pub(super) message: String,
    /// The line of a scenario that it is about.
    pub(super) line: Option<usize>,
}

pub type Outcome<T = ()> = Result<T, Failure>;

/// The status for a verdict, which has been printed.
pub(super) fn outcome_of(verdict: Verdict) -> Outcome {
    match verdict {
        Verdict::Pass | Verdict::Bias => Ok(()),
        Verdict::Inconclusive => Err(Failure::new(Status::Inconclusive, "")),
        Verdict::Fail => Err(Failure::negative("")),
    }
}

impl Failure {
    pub(super) fn new(status: Status, message: impl Display) -> Self {
        Self { status, message: message.to_string(), line: None }
    }

    pub(crate) fn bad_input(message: impl Display) -> Self {
        Self::new(Status::BadInput, format!("error: {message}"))
    }

    pub(super) fn negative(message: impl Display) -> Self {
        Self::new(Status::Negative, message)
    }

    /// For a flag that this build cannot serve.
    #[cfg(not(feature = "mpfr"))]
    pub(super) fn needs_mpfr(flag: &str) -> Self {
        Self::bad_input(format!(
            "{flag} needs the `mpfr` feature, which this build lacks\n  \
             help: install `m4` and a C compiler, then build again with `--features mpfr`"
        ))
    }

    /// An error in a scenario's text, with the line shown and the place marked.
    pub(super) fn in_text(error: crate::Error, text: &str, name: &str) -> Self {
        let (title, span, line) = (error.to_string(), error.span(), error.line());
        let failure = Self { line, ..Self::from(error).about(name) };
        let Some(span) =
            span.filter(|span| text.get(span.clone()).is_some() && !text.contains('\0'))
        else {
            return failure;
        };
        let snippet =
            Snippet::source(text).path(name).annotation(AnnotationKind::Primary.span(span));
        let report = [Level::ERROR.primary_title(&title).element(snippet)];
        Self { message: Renderer::plain().render(&report), ..failure }
    }

    /// The failure as JSON, with the fields that it has in the output of [`run`](super::run).
    pub fn to_json(&self) -> String {
        serde_json::json!({ "status": self.status as u8, "error": self.message, "line": self.line })
            .to_string()
    }

    /// Names the file or line that the failure is about.
    pub(super) fn about(self, place: impl Display) -> Self {
        Self { message: self.message.replacen("error: ", &format!("error: {place}: "), 1), ..self }
    }
}

/// For errors in writing standard output. Errors on files name the file where they arise.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::new(Status::PipeClosed, ""),
            _ => Self::bad_input(format!("cannot write the output: {error}")),
        }
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        match error.kind() {
            ErrorKind::NoSolution => Self::negative(error),
            ErrorKind::Accuracy => Self { status: Status::Accuracy, ..Self::bad_input(error) },
            _ => Self::bad_input(error),
        }
    }
}

impl From<clap::Error> for Failure {
    fn from(usage: clap::Error) -> Self {
        Self::new(Status::BadInput, usage.to_string().trim_end())
    }
}
