//! Reading and writing files and the standard streams.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, StdoutLock, Write};
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use encoding_rs_io::DecodeReaderBytesBuilder;
use tempfile::NamedTempFile;
use truearc::Scenario;

use crate::failure::{Failure, Outcome};

/// One byte more than the library accepts, so that it is the one to refuse.
const SCENARIO_BYTES: u64 = (8 << 20) + 1;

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

/// A file, or standard input for `-`, with a byte-order mark honoured and removed.
pub fn open(path: &Path) -> Outcome<impl Read + use<>> {
    let source: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(|error| cannot("read", path, error))?),
    };
    Ok(DecodeReaderBytesBuilder::new().strip_bom(true).build(source))
}

pub fn read_scenario(path: &Path) -> Outcome<Scenario> {
    let mut bytes = Vec::new();
    open(path)?
        .take(SCENARIO_BYTES)
        .read_to_end(&mut bytes)
        .map_err(|error| cannot("read", path, error))?;
    let text = String::from_utf8_lossy(&bytes);
    let scenario = Scenario::from_toml(&text).map_err(|error| point_at(&error, &text, path))?;
    if !scenario.law().feels_wind() && scenario.wind().iter().any(|&component| component != 0.0) {
        note(format!("{}: `wind` has no effect under the law `{}`", name(path), scenario.law()));
    }
    Ok(scenario)
}

fn point_at(error: &truearc::Error, text: &str, path: &Path) -> Failure {
    let failure = Failure::from(error.clone()).about(name(path));
    let Some(span) =
        error.span().filter(|span| text.get(span.clone()).is_some() && !text.contains('\0'))
    else {
        return failure;
    };
    let snippet =
        Snippet::source(text).path(name(path)).annotation(AnnotationKind::Primary.span(span));
    let title = error.to_string();
    Failure {
        message: Renderer::plain().render(&[Level::ERROR.primary_title(&title).element(snippet)]),
        ..failure
    }
}

/// Replaces a file in one step, so that an interruption leaves the old one or the new one.
pub fn replace(path: &Path, text: &str) -> Outcome {
    let write = || {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        stage(&target, text.as_bytes())?.persist(&target).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| cannot("write", path, error))
}

/// As [`replace`], for a file that a user may have edited: what it held is kept as `NAME.bak`,
/// and a note says so.
pub fn replace_keeping_old(path: &Path, text: &str) -> Outcome {
    match fs::read(path) {
        Ok(old) if old == text.as_bytes() => return Ok(()),
        Ok(old) => {
            let mut backup = path.to_owned();
            backup.as_mut_os_string().push(".bak");
            let keep = || stage(&backup, &old)?.persist(&backup).map_err(|error| error.error);
            keep().map_err(|error| cannot("write", &backup, error))?;
            note(format!("the old {} is kept as {}", name(path), name(&backup)));
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(cannot("keep a copy of", path, error)),
    }
    replace(path, text)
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

/// For a stream of rows, which stops when its reader goes away. A command with a verdict to give
/// uses [`print`].
pub fn stdout() -> BufWriter<StdoutLock<'static>> {
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

/// Prints a result and a line break. If nobody reads it the command still goes on, so that its
/// verdict reaches the exit status.
pub fn print(text: impl std::fmt::Display) -> Outcome {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// A remark on standard error. It is never worth failing for.
pub fn note(text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "note: {text}");
}
