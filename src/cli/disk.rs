//! Writing files so that none is lost or left half written.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file is staged under a name made of these, and is locked until it has its own name. The system
/// drops the locks of a process that dies, so a staged file that can be locked is abandoned.
const STAGED_PREFIX: &str = ".truearc-staged-";
const STAGED_LETTERS: usize = 12;
const STAGED_SUFFIX: &str = ".tmp";

/// Writes a file that must not exist yet. A failure leaves none.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    // The write's error is the one worth reporting.
    file.write_all(bytes)
        .and_then(|()| file.sync_all())
        .inspect_err(|_| drop(fs::remove_file(path)))
}

/// The file that a write to `path` replaces, unless that would be a slip.
pub fn target(path: &Path) -> io::Result<PathBuf> {
    let Ok(target) = fs::canonicalize(path) else { return Ok(path.to_owned()) };
    let kind = |path: &Path| path.extension().map(|it| it.to_ascii_lowercase());
    if kind(&target) != kind(path) {
        Err(io::Error::other(format!("it is a link to another kind of file, {}", target.display())))
    } else {
        // A rename would replace a file that its user may not write to.
        if target.is_file() {
            File::options().write(true).open(&target)?;
        }
        Ok(target)
    }
}

/// In one step, so that an interruption leaves the old file or the new one.
pub fn replace(target: &Path, bytes: &[u8]) -> io::Result<()> {
    stage(target, bytes)?.persist(target).map(drop).map_err(|error| error.error)
}

/// Keeps `bytes` under the first free name of `NAME.bak`, `NAME.2.bak` and so on, unless one of
/// those holds them already. Returns the name.
pub fn back_up(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    let (mut staged, mut turn) = (stage(path, bytes)?, 1);
    loop {
        let mut backup = path.to_owned();
        backup.as_mut_os_string().push(if turn == 1 {
            ".bak".into()
        } else {
            format!(".{turn}.bak")
        });
        // A link may lead to the very file that is about to be replaced.
        let is_file = backup.symlink_metadata().is_ok_and(|it| it.is_file());
        if is_file && fs::read(&backup).is_ok_and(|kept| kept == bytes) {
            return Ok(backup);
        }
        match staged.persist_noclobber(&backup) {
            Ok(_) => return Ok(backup),
            Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => staged = taken.file,
            Err(failed) => return Err(failed.error),
        }
        turn += 1;
    }
}

/// Removes the staged files that killed runs have left in a folder. It is never worth failing for.
pub fn sweep(folder: &Path) {
    let is_staged = |name: &str| {
        let letters =
            name.strip_prefix(STAGED_PREFIX).and_then(|it| it.strip_suffix(STAGED_SUFFIX));
        letters.is_some_and(|it| {
            it.len() == STAGED_LETTERS && it.bytes().all(|byte| byte.is_ascii_alphanumeric())
        })
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_staged)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A finished and locked file beside `target`, with its permissions.
fn stage(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut names = tempfile::Builder::new();
    names.prefix(STAGED_PREFIX).rand_bytes(STAGED_LETTERS).suffix(STAGED_SUFFIX);
    let mut staged = loop {
        // Created as any other file would be, and not private as temporary files are.
        let staged = names.make_in(folder_of(target), |staged| File::create_new(staged))?;
        // A disk without locks refuses a sweep's too.
        let _ = staged.as_file().lock();
        // A sweep may have come before the lock.
        if staged.path().try_exists()? {
            break staged;
        }
    };
    staged.write_all(bytes)?;
    if let Ok(old) = fs::metadata(target) {
        staged.as_file().set_permissions(old.permissions())?;
    }
    staged.as_file().sync_all()?;
    Ok(staged)
}
