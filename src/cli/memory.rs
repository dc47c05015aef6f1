//! A command run on files held in memory, for the page and for other languages.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Read, Write};
use std::path::Path;

use serde::Serialize;
use serde_json::Value;

use super::failure::{Failure, Outcome};
use super::host::Host;
use crate::Scenario;
use crate::render::chart::Chart;

const MOST_PRINTED_BYTES: usize = 256 << 20;

/// All that a command produced.
#[derive(Default, Serialize)]
struct Output {
    status: u8,
    /// Standard output.
    text: String,
    /// What `--json` prints, with or without that flag. A stream of rows has none.
    json: Value,
    notes: Vec<String>,
    error: Option<String>,
    /// The line of a scenario that the error is on.
    line: Option<usize>,
    files: BTreeMap<String, String>,
    charts: Vec<Chart>,
}

struct Memory<'a> {
    files: &'a [(String, Vec<u8>)],
    progress: &'a dyn Fn(u64, u64),
    printed: RefCell<Vec<u8>>,
    output: RefCell<Output>,
}

/// Runs the command on these named files, and gives all that it produced as JSON. `progress`
/// hears of work done, and of its total.
pub fn run(
    arguments: &[String],
    files: &[(String, Vec<u8>)],
    progress: &dyn Fn(u64, u64),
) -> String {
    let memory = Memory::new(files, progress);
    let host: &dyn Host = &memory;
    let outcome = match super::parse(arguments.iter().map(Into::into)) {
        Ok(command) => command.run(host),
        Err(usage) if usage.use_stderr() => Err(Failure::from(usage)),
        Err(help) => host.print(help),
    };
    let text = String::from_utf8_lossy(&memory.printed.into_inner()).into_owned();
    let output = Output { text, ..memory.output.into_inner() };
    let output = match outcome {
        Ok(()) => output,
        Err(Failure { status, message, line }) => {
            let error = Some(message).filter(|message| !message.is_empty());
            Output { status: status as u8, error, line, ..output }
        }
    };
    serde_json::json!(output).to_string()
}

/// Reads a scenario's bytes as a command reads its file.
pub(crate) fn read_scenario(bytes: &[u8], name: &str) -> Outcome<Scenario> {
    let files = [(name.to_owned(), bytes.to_vec())];
    <dyn Host>::read_scenario(&Memory::new(&files, &|_, _| ()), Path::new(name))
}

impl<'a> Memory<'a> {
    fn new(files: &'a [(String, Vec<u8>)], progress: &'a dyn Fn(u64, u64)) -> Self {
        Self { files, progress, printed: RefCell::default(), output: RefCell::default() }
    }
}

impl Host for Memory<'_> {
    fn source(&self, path: &Path) -> io::Result<(Box<dyn Read + '_>, Option<u64>)> {
        let file = self.files.iter().find(|(name, _)| Path::new(name) == path);
        let (_, bytes) = file.ok_or_else(|| io::Error::other("no such file was given"))?;
        Ok((Box::new(&bytes[..]), Some(bytes.len() as u64)))
    }

    fn replace(&self, path: &Path, text: &str) -> Outcome {
        self.output.borrow_mut().files.insert(path.display().to_string(), text.to_owned());
        Ok(())
    }

    fn stdout(&self) -> Box<dyn Write + '_> {
        Box::new(self)
    }

    fn remark(&self, text: &dyn Display) {
        self.output.borrow_mut().notes.push(text.to_string());
    }

    /// On the caller's thread: a page has no other, and a pool would not survive Python's `fork`.
    fn for_each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        for index in 0..count {
            work(index);
            (self.progress)(index as u64 + 1, count as u64);
        }
    }

    fn row_progress(&self, rows: u64) -> Box<dyn Fn(u64) + '_> {
        Box::new(move |done| (self.progress)(done, rows))
    }

    fn keep_result(&self, result: &dyn Fn() -> Value) {
        self.output.borrow_mut().json = result();
    }

    /// As data, for the caller to draw.
    fn plot(&self, _: &Path, charts: Vec<Chart>) -> Outcome {
        self.output.borrow_mut().charts = charts;
        Ok(())
    }
}

impl Write for &Memory<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut printed = self.printed.borrow_mut();
        if printed.len() + bytes.len() > MOST_PRINTED_BYTES {
            let limit = MOST_PRINTED_BYTES >> 20;
            return Err(io::Error::other(format!("it is past the limit of {limit} MiB in memory")));
        }
        printed.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
