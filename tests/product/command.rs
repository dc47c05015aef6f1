//! Running the command.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub output: String,
    pub messages: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.output).unwrap_or_else(|_| panic!("no JSON: {self:?}"))
    }

    pub fn number(&self, field: &str) -> f64 {
        self.json()[field].as_f64().unwrap_or_else(|| panic!("no `{field}`: {self:?}"))
    }
}

pub fn truearc(arguments: &[&str], input: &[u8]) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_truearc"));
    let piped =
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    // A command that refuses its arguments closes the pipe unread.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap(),
        output: text(output.stdout),
        messages: text(output.stderr),
    }
}

/// Runs a command, with each file name taken from a folder.
pub fn in_folder(folder: &str, command: &str) -> Run {
    let is_file =
        |word: &str| [".toml", ".csv", ".txt", ".log"].iter().any(|end| word.ends_with(end));
    let place = |word: &str| if is_file(word) { format!("{folder}/{word}") } else { word.into() };
    let words: Vec<String> = command.split(' ').map(place).collect();
    truearc(&words.iter().map(String::as_str).collect::<Vec<_>>(), b"")
}

pub fn check(scenario: &str, log: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, scenario).unwrap();
    truearc(
        &[&["check", file.path().to_str().unwrap(), "-", "--json"], flags].concat(),
        log.as_ref(),
    )
}

pub fn identify(log: &str, flags: &[&str]) -> Run {
    truearc(&[&["identify", "-", "--json"], flags].concat(), log.as_bytes())
}
