//! Reading a log from a file.

use std::io::Read;
use std::path::Path;

use truearc::log::{Hints, Log, LogOptions, MAX_BYTES};

use crate::failure::{Failure, Outcome};
use crate::files;

/// Reads a file, or standard input for `-`, and tells the user how it was understood.
pub fn load(path: &Path, options: &LogOptions, hints: Option<&Hints>) -> Outcome<Log> {
    let name = files::name(path);
    let log = Log::parse(text(path)?, options, hints)
        .map_err(|reason| Failure::bad_input(reason).about(&name))?;
    files::note(format_args!("read {name} as {}", log.summary));
    log.warnings.iter().for_each(|warning| files::note(format_args!("{name}: {warning}")));
    Ok(log)
}

fn text(path: &Path) -> Outcome<String> {
    let too_large = || {
        let reason = format!("the log is larger than {} MiB, which is the limit", MAX_BYTES >> 20);
        Failure::bad_input(reason).about(files::name(path))
    };
    if path.metadata().is_ok_and(|file| file.len() > MAX_BYTES) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    let read = files::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|error| files::cannot("read", path, error))? as u64 > MAX_BYTES {
        return Err(too_large());
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
