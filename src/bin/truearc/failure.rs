//! Why a command stopped, and the exit status that says so.

use std::fmt::Display;
use std::io;

use truearc::ErrorKind;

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
}

/// A status, and the message for standard error. An empty message prints nothing.
#[derive(Debug)]
pub struct Failure {
    pub status: Status,
    pub message: String,
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn bad_input(message: impl Display) -> Self {
        Self { status: Status::BadInput, message: format!("error: {message}") }
    }

    pub fn negative(message: impl Display) -> Self {
        Self { status: Status::Negative, message: message.to_string() }
    }

    /// For a flag that this build cannot serve.
    #[cfg(not(feature = "mpfr"))]
    pub fn needs_mpfr(flag: &str) -> Self {
        Self::bad_input(format!(
            "{flag} needs the `mpfr` feature, which this build lacks\n  \
             help: install `m4` and a C compiler, then build again with `--features mpfr`"
        ))
    }

    /// Names the file or line that the failure is about.
    pub fn about(self, place: impl Display) -> Self {
        Self { message: self.message.replacen("error: ", &format!("error: {place}: "), 1), ..self }
    }
}

/// For errors in writing standard output. Errors on files name the file where they arise.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => {
                Self { status: Status::PipeClosed, message: String::new() }
            }
            _ => Self::bad_input(format!("cannot write the output: {error}")),
        }
    }
}

impl From<truearc::Error> for Failure {
    fn from(error: truearc::Error) -> Self {
        match error.kind() {
            ErrorKind::NoSolution => Self::negative(error),
            ErrorKind::Accuracy => Self { status: Status::Accuracy, ..Self::bad_input(error) },
            _ => Self::bad_input(error),
        }
    }
}
