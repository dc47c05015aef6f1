//! The disk and the standard streams.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::Path;

use indicatif::ProgressBar;
use rayon::prelude::*;
use tempfile::NamedTempFile;

use super::failure::Outcome;
use super::host::{Host, cannot, name};
use crate::render::chart::{self, Chart};

struct Terminal;

pub const TERMINAL: &(dyn Host + 'static) = &Terminal;

impl Host for Terminal {
    /// Standard input for `-`.
    fn source(&self, path: &Path) -> io::Result<(Box<dyn Read + '_>, Option<u64>)> {
        Ok(match path == Path::new("-") {
            true => (Box::new(io::stdin()), None),
            false => (Box::new(File::open(path)?), path.metadata().ok().map(|file| file.len())),
        })
    }

    /// In one step, so that an interruption leaves the old file or the new one.
    fn replace(&self, path: &Path, text: &str) -> Outcome {
        let write = || {
            let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
            stage(&target, text.as_bytes())?.persist(&target).map(drop).map_err(|error| error.error)
        };
        write().map_err(|error| cannot("write", path, error))
    }

    /// What the file held is kept as `NAME.bak`, and a note says so.
    fn replace_keeping_old(&self, path: &Path, text: &str) -> Outcome {
        match fs::read(path) {
            Ok(old) if old == text.as_bytes() => return Ok(()),
            Ok(old) => {
                let mut backup = path.to_owned();
                backup.as_mut_os_string().push(".bak");
                let keep = || stage(&backup, &old)?.persist(&backup).map_err(|error| error.error);
                keep().map_err(|error| cannot("write", &backup, error))?;
                self.remark(&format!("the old {} is kept as {}", name(path), name(&backup)));
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(cannot("keep a copy of", path, error)),
        }
        self.replace(path, text)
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

/// Writes a file that must not exist yet. A failure leaves none.
pub fn create(path: &Path, text: &str) -> Outcome {
    let mut file = File::create_new(path).map_err(|error| cannot("create", path, error))?;
    file.write_all(text.as_bytes()).and_then(|()| file.sync_all()).map_err(|error| {
        // The write's error is the one worth reporting.
        let _ = fs::remove_file(path);
        cannot("create", path, error)
    })
}

/// A finished temporary file beside `target`, with its permissions.
fn stage(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder =
        target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Created as any other file would be, and not private as temporary files are.
    let mut staged = tempfile::Builder::new().make_in(folder, |staged| File::create_new(staged))?;
    staged.write_all(bytes)?;
    if let Ok(old) = fs::metadata(target) {
        staged.as_file().set_permissions(old.permissions())?;
    }
    staged.as_file().sync_all()?;
    Ok(staged)
}
