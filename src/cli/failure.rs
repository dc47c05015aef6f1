//! Why a command stopped, and the exit status that says so.

use std::fmt::Display;
use std::io;

use crate::api::Spelling;
use crate::{Error, ErrorKind};

/// A status, and the message for standard error. An empty message prints nothing.
#[derive(Debug)]
pub struct Failure {
    pub status: u8,
    pub message: String,
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn bad_input(message: impl Display) -> Self {
        Error::invalid(message).into()
    }
}

/// For errors in writing standard output. Errors on files name the file where they arise.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            // The reader went away, which is no error.
            io::ErrorKind::BrokenPipe => Self { status: 0, message: String::new() },
            _ => Self::bad_input(format!("cannot write the output: {error}")),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let prefix = if error.kind() == ErrorKind::NoSolution { "" } else { "error: " };
        Self {
            status: error.kind().status(),
            message: format!("{prefix}{}", error.spelt(Spelling::Flag)),
        }
    }
}
