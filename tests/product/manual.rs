//! Every command that the manual or `--help` shows is run, and prints what is shown. Every
//! link leads somewhere.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn pages() -> impl Iterator<Item = PathBuf> {
    let at_root = ["README.md", "CHANGELOG.md"].map(truearc_testing::path);
    truearc_testing::files("docs", "md").into_iter().chain(at_root)
}

/// A folder with copies of the data that the examples name.
fn workspace() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (from, to) in [("data", ""), ("tests/data", "tests"), ("examples/jump", "examples")] {
        fs::create_dir_all(folder.path().join(to)).unwrap();
        assert!(
            Command::new("cp")
                .arg("-R")
                .arg(truearc_testing::path(from))
                .arg(folder.path().join(to))
                .status()
                .unwrap()
                .success()
        );
    }
    folder
}

/// Runs a line in a shell. It must end with status 0, or with 1 or 4 if `may_fail`.
fn shell(line: &str, folder: &Path, may_fail: bool) -> Option<String> {
    if cfg!(not(feature = "mpfr")) && line.contains("--certify") {
        return None;
    }
    let binaries = Path::new(env!("CARGO_BIN_EXE_truearc")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let script = format!("exec 2>&1; {}", line.replace("cargo run --release --", "truearc"));
    let output = Command::new("sh")
        .args(["-c", &script])
        .env("PATH", path)
        .current_dir(folder)
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success() || (may_fail && matches!(output.status.code(), Some(1 | 4))),
        "{line}\n{text}"
    );
    Some(text)
}

#[test]
fn console_blocks_run_and_print_what_they_show() {
    let mut commands = 0;
    for page in pages() {
        let (text, folder) = (fs::read_to_string(&page).unwrap(), workspace());
        for block in text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap())
        {
            for example in block.split("\n$ ").skip(1) {
                let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
                // `cargo test` is what is running.
                let Some(printed) = (line != "cargo test")
                    .then(|| shell(line, folder.path(), !shown.is_empty()))
                    .flatten()
                else {
                    continue;
                };
                for shown in shown.lines().filter(|shown| *shown != "...") {
                    assert!(
                        printed.lines().any(|line| line.trim_end() == shown),
                        "{page:?}: `{line}` does not print\n{shown}\nbut\n{printed}"
                    );
                }
                commands += 1;
            }
        }
    }
    assert!(commands > 15);
}

/// A heading's name in a link, as GitHub makes it.
fn anchor_of(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|it| it.is_alphanumeric() || "-_".contains(*it)).collect()
}

#[test]
fn links_lead_to_files_and_headings() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = |text: String| {
                text.lines().any(|line| line.starts_with('#') && anchor_of(line) == anchor)
            };
            let is_there = match anchor {
                "" => target.exists(),
                _ => fs::read_to_string(&target).is_ok_and(has_anchor),
            };
            if !is_there {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn help_examples_run() {
    let commands = [
        "trace",
        "events",
        "golden",
        "check",
        "identify",
        "diff",
        "simulate",
        "compare",
        "convert",
        "aim",
        "rules",
        "ei",
        "schema",
        "completions",
        "init",
        "",
    ];
    for command in commands {
        let folder = workspace();
        let help = shell(&format!("truearc {command} --help"), folder.path(), false).unwrap();
        let examples: Vec<&str> = help
            .split_once("\nExample")
            .unwrap()
            .1
            .lines()
            .skip(1)
            .take_while(|line| !line.is_empty())
            .collect();
        assert!(!examples.is_empty());
        let files = "truearc init throw.toml; cp data/scenarios/ball-to-rest.toml ball.toml; truearc simulate throw.toml --rule godot > game.log; for log in 30.log 60.log 144.log 60.csv 144.csv; do truearc simulate throw.toml --rule godot --hz ${log%.*} > $log; done; cp 60.log slow.log; cp 144.log fast.log";
        shell(if command == "init" { "rm -r data" } else { files }, folder.path(), false);
        // A command after `--` is the reader's own.
        for example in examples.into_iter().filter(|it| !it.contains(" -- ")) {
            let line = example.trim().split("  ").next().unwrap();
            if command.is_empty() && line.contains("init") {
                fs::remove_file(folder.path().join("throw.toml")).unwrap();
            }
            shell(
                line,
                folder.path(),
                line.contains("truearc check") || line.contains("truearc diff"),
            );
        }
    }
}
