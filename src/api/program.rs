//! Someone's own code, which truearc runs many times: a command, or a function in another language.

use std::fmt::Display;

use truearc_message::error::{Error, Result};

/// A message quotes so many of the last lines of a program's errors, each cut to that length.
const LINES_QUOTED: usize = 12;
const LONGEST_LINE: usize = 300;

/// What a program is given in one run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The frame rate.
    pub hz: f64,
    /// Its standard input.
    pub input: String,
    /// As in "the run at 60 Hz".
    pub description: String,
    /// Whether the program may decline it.
    pub may_skip: bool,
}

/// What it printed.
#[derive(Clone, Debug, Default)]
pub struct Output {
    /// Its standard output.
    pub text: String,
    /// Its standard error.
    pub errors: String,
    /// Whether it declined the run.
    pub is_skipped: bool,
}

/// A function's text, or its `None` for a skip.
impl From<Option<String>> for Output {
    fn from(text: Option<String>) -> Self {
        Self { is_skipped: text.is_none(), text: text.unwrap_or_default(), errors: String::new() }
    }
}

/// A program that starts afresh for each run.
pub trait Program {
    /// The output of each run, in order.
    fn run(&mut self, runs: &[Run]) -> Vec<Result<Output>>;

    /// Whether it is known to step at [`Run::hz`], whatever its input says.
    fn owns_clock(&self) -> bool {
        false
    }
}

/// A function from a run to its text, whose first error is kept.
pub struct Function<F, E> {
    function: F,
    raised: Option<E>,
}

impl<F: FnMut(&Run) -> Result<Option<String>, E>, E: From<Error>> Function<F, E> {
    /// What some work makes of it, unless it had an error.
    pub fn serve<T>(function: F, work: impl FnOnce(&mut dyn Program) -> Result<T>) -> Result<T, E> {
        let mut program = Self { function, raised: None };
        let result = work(&mut program);
        program.raised.map_or_else(|| Ok(result?), Err)
    }
}

impl<F: FnMut(&Run) -> Result<Option<String>, E>, E> Program for Function<F, E> {
    fn run(&mut self, runs: &[Run]) -> Vec<Result<Output>> {
        let mut call = |run: &Run| {
            let text = self.raised.is_none().then(|| (self.function)(run))?;
            text.map_err(|error| self.raised = Some(error)).ok()
        };
        runs.iter()
            .map(|run| call(run).map(Output::from).ok_or_else(|| run.failure("it failed", "")))
            .collect()
    }
}

impl Run {
    /// The error of this run, with the end of what the program itself said.
    pub fn failure(&self, what: impl Display, errors: &str) -> Error {
        let mut message = format!("in the run {}, {what}", self.description);
        let lines: Vec<&str> = errors.lines().filter(|it| !it.trim().is_empty()).collect();
        if !lines.is_empty() {
            message += "\nthe end of its error output:";
        }
        for line in &lines[lines.len().saturating_sub(LINES_QUOTED)..] {
            message += "\n  | ";
            message.extend(
                line.chars().filter(|it| !it.is_control() || *it == '\t').take(LONGEST_LINE),
            );
        }
        Error::invalid(message)
    }
}
