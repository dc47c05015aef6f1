//! Which source files `golden` writes and checks. `tests/sources` compiles them.

use std::fs;
use std::path::Path;

use crate::command::{Run, truearc};

const THROW: &str = "position = [0]\nvelocity = [3]\nduration = 1\nhz = 2";

fn golden(folder: &Path, flags: &[&str]) -> Run {
    truearc(&[&["golden", folder.to_str().unwrap()], flags].concat(), b"")
}

fn folder_with(names: &[&str]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for part in ["scenarios", "golden"] {
        fs::create_dir(folder.path().join(part)).unwrap();
    }
    for name in names {
        fs::write(folder.path().join(format!("scenarios/{name}.toml")), THROW).unwrap();
    }
    folder
}

#[test]
fn a_header_that_is_there_never_goes_stale() {
    let folder = folder_with(&["throw"]);
    let (folder, header) = (folder.path(), folder.path().join("golden/throw.h"));
    assert_eq!(golden(folder, &["--language", "c"]).status, 0);
    let text = fs::read_to_string(&header).unwrap();
    assert!(text.contains("    0.5, 1.5, 3.0,\n") && !folder.join("golden/throw.cs").exists());
    fs::write(&header, text.replace('\n', "\r\n")).unwrap();
    assert_eq!(golden(folder, &["--check"]).status, 0);
    fs::write(&header, text.replace("1.5", "1.6")).unwrap();
    assert!(golden(folder, &["--check"]).output.contains("throw.h: it differs from line"));
    assert_eq!(golden(folder, &[]).status, 0);
    assert_eq!(fs::read_to_string(&header).unwrap(), text);
    fs::copy(&header, folder.join("golden/old.h")).unwrap();
    assert!(golden(folder, &["--check"]).output.contains("old.h: orphaned"));
}

#[test]
fn a_header_of_the_users_own_is_left_alone() {
    let folder = folder_with(&["throw"]);
    let own = folder.path().join("golden/throw.h");
    fs::write(&own, "int mine;").unwrap();
    assert_eq!(
        (golden(folder.path(), &[]).status, golden(folder.path(), &["--check"]).status),
        (0, 0)
    );
    assert!(
        golden(folder.path(), &["--language", "c"]).messages.contains("not written by truearc")
    );
    assert_eq!(fs::read_to_string(own).unwrap(), "int mine;");
}

#[test]
fn names_that_would_clash_in_code_are_refused() {
    let folder = folder_with(&["a-b", "a_b"]);
    let run = golden(folder.path(), &["--language", "csharp"]);
    assert!(run.status == 2 && run.messages.contains("one name in source code"), "{run:?}");
}
