//! What a command reads from and writes to.

use std::fmt::Display;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::OnceLock;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Serialize;
use serde_json::Value;

use super::failure::{Failure, Outcome};
use crate::Scenario;
use crate::format::MOST_SCENARIO_BYTES;
use crate::render::chart::Chart;

/// A terminal and its disk, or files held in memory.
pub trait Host {
    /// A file's bytes, and their number if it is known.
    fn source(&self, path: &Path) -> io::Result<(Box<dyn Read + '_>, Option<u64>)>;

    /// Writes a whole file.
    fn replace(&self, path: &Path, text: &str) -> Outcome;

    /// As [`Host::replace`], for a file that a user may have edited.
    fn replace_keeping_old(&self, path: &Path, text: &str) -> Outcome {
        self.replace(path, text)
    }

    /// Hands over the charts that `--plot` asked for.
    fn plot(&self, path: &Path, charts: Vec<Chart>) -> Outcome;

    /// For a stream of rows, which stops when its reader goes away. A command with a verdict to give
    /// uses `print`.
    fn stdout(&self) -> Box<dyn Write + '_>;

    /// A remark beside the result. It is never worth failing for.
    fn remark(&self, text: &dyn Display);

    /// Does the work for each index below `count`, in any order, and shows the progress.
    fn for_each(&self, count: usize, work: &(dyn Fn(usize) + Sync));

    /// A function to tell how many of these rows have been printed.
    fn row_progress(&self, rows: u64) -> Box<dyn Fn(u64) + '_>;

    /// Offers the result as data, whichever form is printed.
    fn keep_result(&self, _: &dyn Fn() -> Value) {}
}

/// A path as messages show it.
pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// A path without its folders, for a title.
pub fn title(path: &Path) -> String {
    name(path.file_name().map_or(path, Path::new))
}

pub fn cannot(verb: &str, path: &Path, error: io::Error) -> Failure {
    Failure::bad_input(format!("cannot {verb} {}: {error}", name(path)))
}

/// Text in UTF-8, with a byte-order mark honoured and removed.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes)
}

impl dyn Host + '_ {
    /// A file's text. One that is known to be past the limit is refused unread.
    pub fn read(&self, path: &Path, most_bytes: u64) -> Outcome<String> {
        let (source, size) = self.source(path).map_err(|error| cannot("read", path, error))?;
        let (is_too_large, mut bytes) = (size.is_some_and(|size| size > most_bytes), Vec::new());
        let mut text = decoded(source).take(if is_too_large { 0 } else { most_bytes + 1 });
        let size = text.read_to_end(&mut bytes).map_err(|error| cannot("read", path, error))?;
        if is_too_large || size as u64 > most_bytes {
            let reason = format!("the file is past the limit of {} MiB", most_bytes >> 20);
            return Err(Failure::bad_input(reason).about(name(path)));
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    pub fn read_scenario(&self, path: &Path) -> Outcome<Scenario> {
        let (text, name) = (self.read(path, MOST_SCENARIO_BYTES as u64)?, name(path));
        let scenario =
            Scenario::from_toml(&text).map_err(|error| Failure::in_text(error, &text, &name))?;
        if !scenario.law().feels_wind() && scenario.wind().iter().any(|&part| part != 0.0) {
            self.note(format!("{name}: `wind` has no effect under the law `{}`", scenario.law()));
        }
        Ok(scenario)
    }

    pub fn note(&self, text: impl Display) {
        self.remark(&text);
    }

    /// Prints a result and a line break. If nobody reads it the command still goes on, so that its
    /// verdict reaches the exit status.
    pub fn print(&self, text: impl Display) -> Outcome {
        let mut output = self.stdout();
        match writeln!(output, "{text}").and_then(|()| output.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// Prints a result as JSON, or as its text if it has any.
    pub fn answer(
        &self,
        as_json: bool,
        result: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Outcome {
        self.keep_result(&|| serde_json::to_value(result).unwrap_or_default());
        let text = match as_json {
            true => serde_json::to_string_pretty(result).map_err(Failure::bad_input)?,
            false => text(),
        };
        if text.is_empty() { Ok(()) } else { self.print(text.trim_end()) }
    }

    /// The work's result for each item, in the items' order.
    pub fn map<T: Sync, R: Send + Sync>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
        self.for_each(items.len(), &|index| drop(results[index].set(work(&items[index]))));
        results.into_iter().filter_map(OnceLock::into_inner).collect()
    }
}
