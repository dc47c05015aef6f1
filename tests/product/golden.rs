//! `truearc golden`: regenerating, checking, and losing nothing.

use std::fs;
use std::path::Path;
use std::process::Command;

/// The exit status, and standard output with standard error.
fn golden(folder: &Path, flags: &[&str], threads: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_truearc"));
    let output = command
        .arg("golden")
        .arg(folder)
        .args(flags)
        .env("RAYON_NUM_THREADS", threads)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

fn contents(folder: &Path) -> Vec<(std::ffi::OsString, Vec<u8>)> {
    let entries = fs::read_dir(folder.join("golden")).unwrap().map(Result::unwrap);
    let mut files: Vec<_> =
        entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect();
    files.sort();
    files
}

fn catalogue(threads: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        Command::new(env!("CARGO_BIN_EXE_truearc"))
            .args(["init", "--catalogue"])
            .arg(folder.path())
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(golden(folder.path(), &[], threads).0, 0);
    folder
}

fn edit(file: &Path, from: &str, to: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(from));
    fs::write(file, text.replacen(from, to, 1)).unwrap();
}

#[test]
fn regeneration_gives_the_committed_bytes_on_any_number_of_threads() {
    let committed = contents(&truearc_testing::path("data"));
    assert!(committed.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() < 2_000_000);
    for threads in ["1", "5"] {
        assert!(contents(catalogue(threads).path()) == committed);
    }
}

#[test]
fn check_names_each_difference_and_writes_nothing() {
    let folder = catalogue("2");
    let stored = folder.path().join("golden");
    edit(&stored.join("vacuum.csv"), "\n1.0,12.0,", "\n1.0,12.5,");
    edit(&stored.join("linear.json"), "[0.0,0.0,10.0,12.0,8.0]", "[0.0,0.0,10.0,12.0,9.0]");
    fs::rename(stored.join("shell.csv"), stored.join("stray.csv")).unwrap();
    let before = contents(folder.path());
    let (status, output) = golden(folder.path(), &["--check"], "2");
    assert_eq!(status, 1);
    for named in [
        "vacuum.csv: row 60 (t = 1.0), x: stored 12.5, computed 12.0",
        "linear.json: row 0 (t = 0.0), vy: stored 9.0, computed 8.0",
        "shell.csv: missing",
        "stray.csv: orphaned",
    ] {
        assert!(output.contains(named), "{named}\n{output}");
    }
    assert!(contents(folder.path()) == before);

    let (status, output) = golden(folder.path(), &[], "2");
    assert!(
        status == 0 && output.contains("stored 12.5") && output.contains("3 files written"),
        "{output}"
    );
    assert!(stored.join("stray.csv").exists());
}

#[test]
fn check_compares_values_so_files_of_every_format_pass() {
    for version in ["v1", "v2", "v3"] {
        let folder = tempfile::tempdir().unwrap();
        for (extension, place) in [("toml", "scenarios"), ("json", "golden"), ("csv", "golden")] {
            fs::create_dir_all(folder.path().join(place)).unwrap();
            for file in truearc_testing::files(&format!("tests/data/formats/{version}"), extension)
            {
                // As git on Windows may check them out.
                let text = fs::read_to_string(&file).unwrap().replace('\n', "\r\n");
                fs::write(folder.path().join(place).join(file.file_name().unwrap()), text).unwrap();
            }
        }
        let (status, output) = golden(folder.path(), &["--check"], "2");
        assert_eq!(status, 0, "{output}");
        assert_eq!(golden(folder.path(), &[], "2").0, 0);
        let newest = |(name, bytes): &(std::ffi::OsString, Vec<u8>)| {
            Path::new(name).extension().unwrap() == "csv"
                || String::from_utf8_lossy(bytes).contains("\"format_version\": 3,\n")
        };
        assert!(contents(folder.path()).iter().all(newest));
    }
}

#[test]
fn check_sees_a_change_that_is_not_in_a_row() {
    let folder = catalogue("2");
    let stored = folder.path().join("golden");
    edit(&stored.join("ball-in-room.json"), "\"wall\":0}", "\"wall\":1}");
    edit(&stored.join("vacuum.csv"), "t,x,y,", "t,y,x,");
    edit(&stored.join("linear.csv"), "12.0,8.0\n", "12.0,8.0,1.0\n");
    edit(&stored.join("shell.csv"), "\n0.0,", "\n0,");
    let (status, output) = golden(folder.path(), &["--check"], "2");
    let named = ["wall: stored 1, computed 0", "the header is `t,y,x,vx,vy`", "row 0 has more"];
    assert!(status == 1 && named.iter().all(|it| output.contains(it)), "{output}");
    assert!(!output.contains("shell.csv"), "{output}");
}

#[test]
fn one_bad_scenario_damages_nothing() {
    let folder = catalogue("2");
    let before = contents(folder.path());
    edit(&folder.path().join("scenarios/fading.toml"), "retain = 0.5", "retain = 0.6");
    edit(&folder.path().join("scenarios/vacuum.toml"), "gravity", "gravty");
    let (status, output) = golden(folder.path(), &[], "2");
    assert!(
        status == 2 && output.contains("vacuum.toml") && output.contains("did you mean `gravity`"),
        "{output}"
    );
    assert!(contents(folder.path()) == before);
}

#[test]
fn certify_judges_the_stored_values_or_says_how_to_get_it() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("scenarios")).unwrap();
    fs::copy(
        truearc_testing::path("tests/data/flight/fading.toml"),
        folder.path().join("scenarios/a.toml"),
    )
    .unwrap();
    let (status, output) = golden(folder.path(), &["--certify"], "2");
    if cfg!(not(feature = "mpfr")) {
        return assert!(status == 2 && output.contains("--features mpfr"), "{output}");
    }
    assert!(
        status == 0 && output.contains("0 not correctly rounded, 0 outside the promise"),
        "{output}"
    );
    edit(&folder.path().join("golden/a.json"), "[0.0,0.0,10.0,", "[0.0,0.0,10.000000000000002,");
    let (status, output) = golden(folder.path(), &["--certify"], "2");
    assert!(status == 1 && output.contains("1 outside the promise"), "{output}");
}
