//! The disk and the standard streams.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Read, StdoutLock, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use indicatif::{ProgressBar, ProgressFinish};
use rayon::prelude::*;
use serde::Serialize;
use truearc_message::note::Note;

use super::disk;
use super::failure::{Failure, Outcome};
use crate::api::{Caller, Spelling, cannot, name_of};

#[derive(Default)]
pub struct Terminal {
    /// The files that have been read, by their canonical paths. None of them may be replaced.
    inputs: Mutex<Vec<PathBuf>>,
    rows: OnceLock<ProgressBar>,
}

impl Caller for Terminal {
    fn spelling(&self) -> Spelling {
        Spelling::Flag
    }

    fn note(&self, text: &Note) {
        note(text);
    }

    /// Shown on a terminal, unless the rows themselves are.
    fn progress(&self, done: u64, total: u64) {
        if !io::stdout().is_terminal() {
            let bar = || ProgressBar::new(total).with_finish(ProgressFinish::AndClear);
            self.rows.get_or_init(bar).set_position(done);
        }
    }

    fn for_each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        let progress = ProgressBar::new(count as u64);
        (0..count).into_par_iter().map(work).for_each(|()| progress.inc(1));
        progress.finish_and_clear();
    }

    /// Standard input for `-`.
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read>, Option<u64>)> {
        let is_piped = path == Path::new("-");
        // Where the system has it, this link leads to a file that the shell has opened.
        self.inputs().extend(fs::canonicalize(if is_piped {
            Path::new("/dev/stdin")
        } else {
            path
        }));
        Ok(if is_piped {
            (Box::new(io::stdin()), None)
        } else {
            (Box::new(File::open(path)?), path.metadata().ok().map(|file| file.len()))
        })
    }
}

impl Terminal {
    /// Writes a whole file.
    pub fn replace(&self, path: &Path, text: &str) -> Outcome {
        let written = self.prepare(path).and_then(|target| disk::replace(&target, text.as_bytes()));
        Ok(written.map_err(|error| cannot("write", path, error))?)
    }

    /// What the file held is kept beside it, and a note says where.
    pub fn replace_keeping_old(&self, path: &Path, text: &str) -> Outcome {
        let target = self.prepare(path).map_err(|error| cannot("write", path, error))?;
        match fs::read(path) {
            Ok(old) if old == text.as_bytes() => return Ok(()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            old => {
                let backup = old.and_then(|old| disk::back_up(path, &old));
                let backup = backup.map_err(|error| cannot("keep a copy of", path, error))?;
                note(format!("the old {} is kept as {}", name_of(path), name_of(&backup)));
            }
        }
        Ok(disk::replace(&target, text.as_bytes()).map_err(|error| cannot("write", path, error))?)
    }

    /// The file that a write to `path` replaces, in a folder that is rid of what killed runs left.
    fn prepare(&self, path: &Path) -> io::Result<PathBuf> {
        let target = disk::target(path)?;
        if self.inputs().contains(&target) {
            return Err(io::Error::other("it is one of this command's inputs"));
        }
        disk::sweep(disk::folder_of(&target));
        Ok(target)
    }

    fn inputs(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        self.inputs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// For a stream of rows, which stops when its reader goes away.
pub fn stdout() -> BufWriter<StdoutLock<'static>> {
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

/// A remark beside the result. It is never worth failing for.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "note: {text}");
}

/// Prints a result and a line break. If nobody reads it the command still goes on, so that its
/// verdict reaches the exit status.
pub fn print(text: impl Display) -> Outcome {
    let mut output = stdout();
    match writeln!(output, "{text}").and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Prints a result as JSON, or as its text if it has any.
pub fn answer(as_json: bool, result: &impl Serialize, text: &str) -> Outcome {
    if as_json {
        return print(serde_json::to_string_pretty(result).map_err(Failure::bad_input)?);
    }
    if text.is_empty() { Ok(()) } else { print(text.trim_end()) }
}
