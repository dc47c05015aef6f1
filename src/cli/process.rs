//! The user's command, started anew for each run, and leaving no process behind.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use process_wrap::std::{ChildWrapper, CommandWrap};
use rayon::prelude::*;
use tempfile::NamedTempFile;
use truearc_log::MAX_BYTES;
use truearc_message::error::{Error, Result};
use truearc_message::names::quoted;

use super::invocation::{Invocation, RATE};
use crate::api::{Output, Program, Run, decode};

/// How often a running command is looked at.
const POLL: Duration = Duration::from_millis(1);
const SPIN: Duration = Duration::from_millis(200);

/// Godot prints this when a script fails, and then goes on and exits with 0.
const SCRIPT_ERROR: &str = "SCRIPT ERROR";

/// The status that means "skipped", as in Automake and Meson.
const SKIP: i32 = 77;

pub struct Process<'a> {
    invocation: &'a Invocation,
    /// The signal that has asked truearc to stop, or 0. A command in a group of its own does not get it.
    signal: Arc<AtomicUsize>,
    progress: ProgressBar,
}

/// It and all that it started are ended when it is dropped.
struct Group(Box<dyn ChildWrapper>);

impl Drop for Group {
    fn drop(&mut self) {
        let _ = (self.0.start_kill(), self.0.wait());
    }
}

fn text_of(mut file: &File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_BYTES).read_to_end(&mut bytes)?;
    Ok(decode(&bytes))
}

impl<'a> Process<'a> {
    pub fn new(invocation: &'a Invocation) -> io::Result<Self> {
        let signal = Arc::default();
        let hangup = [
            #[cfg(unix)]
            signal_hook::consts::SIGHUP,
        ];
        for &number in signal_hook::consts::TERM_SIGNALS.iter().chain(&hangup) {
            signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)?;
        }
        let style =
            ProgressStyle::with_template("{spinner} {pos} runs done in {elapsed}; now {msg}");
        let progress = ProgressBar::new_spinner().with_style(style.map_err(io::Error::other)?);
        progress.enable_steady_tick(SPIN);
        Ok(Self { invocation, signal, progress: progress.with_finish(ProgressFinish::AndClear) })
    }

    fn start(&self, run: &Run, input: &Path, [text, errors]: [File; 2]) -> io::Result<Group> {
        let hz = run.hz.to_string();
        let words: Vec<String> =
            self.invocation.command.iter().map(|it| it.replace(RATE, &hz)).collect();
        let mut command = CommandWrap::with_new(&words[0], |command| {
            command.args(&words[1..]).env("TRUEARC_HZ", &hz).env("TRUEARC_FRAMES", input);
            // Files, so that neither side waits for the other to read.
            command.stdin(Stdio::piped()).stdout(text).stderr(errors);
        });
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let mut group = Group(command.spawn()?);
        if let Some(mut pipe) = group.0.stdin().take() {
            let input = run.input.clone();
            // A command need not read it.
            std::thread::spawn(move || drop(pipe.write_all(input.as_bytes())));
        }
        Ok(group)
    }

    /// Its status, or else why it was stopped.
    fn wait(&self, mut group: Group, files: [&File; 2]) -> io::Result<Result<ExitStatus, String>> {
        let start = Instant::now();
        loop {
            let timeout = self.invocation.timeout;
            if let Some(status) = group.0.try_wait()? {
                return Ok(Ok(status));
            } else if self.signal.load(Ordering::Relaxed) != 0 {
                return Ok(Err("was interrupted".to_owned()));
            } else if files[0].metadata()?.len().max(files[1].metadata()?.len()) > MAX_BYTES {
                return Ok(Err(format!(
                    "printed more than {} MiB, and was stopped",
                    MAX_BYTES >> 20
                )));
            } else if start.elapsed().as_secs_f64() > timeout {
                return Ok(Err(format!(
                    "did not finish within {timeout} s, and was stopped; it must exit at the end of its input. If it is only slow, raise --timeout"
                )));
            }
            std::thread::sleep(POLL);
        }
    }

    fn run_once(&self, run: &Run) -> io::Result<Result<Output>> {
        self.progress.set_message(run.description.clone());
        let (mut input, text, errors) =
            (NamedTempFile::new()?, tempfile::tempfile()?, tempfile::tempfile()?);
        input.write_all(run.input.as_bytes())?;
        let name = quoted(&self.invocation.command[0]);
        let ended = match self.start(run, input.path(), [text.try_clone()?, errors.try_clone()?]) {
            Ok(group) => self.wait(group, [&text, &errors])?,
            Err(error) => {
                let has_spaces = self.invocation.command[0].contains(' ');
                let hint = if has_spaces {
                    "; no shell runs it, so give its words apart, with no quotes"
                } else {
                    ""
                };
                return Ok(Err(Error::invalid(format!("cannot start {name}: {error}{hint}"))));
            }
        };
        self.progress.inc(1);
        let errors = text_of(&errors)?;
        Ok(match ended {
            Ok(_) if errors.contains(SCRIPT_ERROR) => Err(run.failure("a script failed", &errors)),
            Ok(status) if status.success() => {
                Ok(Output { text: text_of(&text)?, errors, is_skipped: false })
            }
            Ok(status) if run.may_skip && status.code() == Some(SKIP) => Ok(None::<String>.into()),
            Ok(status) => Err(run.failure(format!("{name} failed with {status}"), &errors)),
            Err(why) => Err(run.failure(format!("{name} {why}"), &errors)),
        })
    }
}

impl Program for Process<'_> {
    fn run(&mut self, runs: &[Run]) -> Vec<Result<Output>> {
        let run = |run: &Run| {
            self.run_once(run).unwrap_or_else(|error| {
                Err(run.failure(format!("a temporary file failed: {error}"), ""))
            })
        };
        let outputs = runs.par_iter().with_max_len(1).map(run).collect();
        if let signal @ 1.. = self.signal.load(Ordering::Relaxed) {
            self.progress.finish_and_clear();
            let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
        outputs
    }

    fn owns_clock(&self) -> bool {
        self.invocation.command.iter().any(|it| it.contains(RATE))
    }
}
