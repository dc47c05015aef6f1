//! The disk and the standard streams.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::disk;
use super::failure::Outcome;
use super::host::{Host, cannot, name};
use crate::render::chart::{self, Chart};

struct Terminal;

pub const TERMINAL: &(dyn Host + 'static) = &Terminal;

impl Host for Terminal {
    /// Standard input for `-`.
    fn source(&self, path: &Path) -> io::Result<(Box<dyn Read + '_>, Option<u64>)> {
        let is_piped = path == Path::new("-");
        // Where the system has it, this link leads to a file that the shell has opened.
        inputs().extend(fs::canonicalize(if is_piped { Path::new("/dev/stdin") } else { path }));
        Ok(if is_piped {
            (Box::new(io::stdin()), None)
        } else {
            (Box::new(File::open(path)?), path.metadata().ok().map(|file| file.len()))
        })
    }

    fn replace(&self, path: &Path, text: &str) -> Outcome {
        let written = prepare(path).and_then(|target| disk::replace(&target, text.as_bytes()));
        written.map_err(|error| cannot("write", path, error))
    }

    /// What the file held is kept beside it, and a note says where.
    fn replace_keeping_old(&self, path: &Path, text: &str) -> Outcome {
        let target = prepare(path).map_err(|error| cannot("write", path, error))?;
        match fs::read(path) {
            Ok(old) if old == text.as_bytes() => return Ok(()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            old => {
                let backup = old.and_then(|old| disk::back_up(path, &old));
                let backup = backup.map_err(|error| cannot("keep a copy of", path, error))?;
                self.remark(&format!("the old {} is kept as {}", name(path), name(&backup)));
            }
        }
        disk::replace(&target, text.as_bytes()).map_err(|error| cannot("write", path, error))
    }

    /// As one SVG file.
    fn plot(&self, path: &Path, charts: Vec<Chart>) -> Outcome {
        self.replace(path, &chart::svg(&charts)?)
    }

    fn stdout(&self) -> Box<dyn Write + '_> {
        Box::new(BufWriter::with_capacity(1 << 16, io::stdout().lock()))
    }

    fn remark(&self, text: &dyn Display) {
        let _ = writeln!(io::stderr(), "note: {text}");
    }

    fn for_each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        let progress = ProgressBar::new(count as u64);
        (0..count).into_par_iter().map(work).for_each(|()| progress.inc(1));
        progress.finish_and_clear();
    }

    /// Shown on a terminal, unless the rows themselves are.
    fn row_progress(&self, rows: u64) -> Box<dyn Fn(u64) + '_> {
        let is_hidden = io::stdout().is_terminal();
        let progress = if is_hidden { ProgressBar::hidden() } else { ProgressBar::new(rows) };
        Box::new(move |done| progress.set_position(done))
    }
}

/// The file that a write to `path` replaces, in a folder that is rid of what killed runs left.
fn prepare(path: &Path) -> io::Result<PathBuf> {
    let target = disk::target(path)?;
    if inputs().contains(&target) {
        return Err(io::Error::other("it is one of this command's inputs"));
    }
    disk::sweep(disk::folder_of(&target));
    Ok(target)
}

/// The files that have been read, by their canonical paths.
fn inputs() -> MutexGuard<'static, Vec<PathBuf>> {
    static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}
