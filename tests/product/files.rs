//! No command loses a file, or leaves one of its own behind.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use truearc_testing::game::{THROW, csv, play_axes};

fn truearc(folder: &Path, line: &str) -> i32 {
    let mut command = Command::new(env!("CARGO_BIN_EXE_truearc"));
    command.args(line.split(' ')).current_dir(folder).output().unwrap().status.code().unwrap()
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn log() -> String {
    csv(&play_axes(60.0, |p, v, g, dt| {
        *v += g * dt;
        *p += *v * dt;
    }))
}

#[test]
fn every_scenario_that_is_replaced_is_kept_once() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    for (name, text) in [("log.csv", &*log()), ("s.toml", "# mine"), ("s.toml.2.bak", "# older")] {
        fs::write(file(name), text).unwrap();
    }
    let written = ["2-30", "2-40", "2-30", "2-40", "2-40"].map(|lines| {
        let line = format!("identify log.csv --write-scenario s.toml --lines {lines}");
        assert_eq!(truearc(folder.path(), &line), 0);
        fs::read_to_string(file("s.toml")).unwrap()
    });
    let kept = ["s.toml.bak", "s.toml.2.bak", "s.toml.3.bak", "s.toml.4.bak"];
    let kept = kept.map(|name| fs::read_to_string(file(name)).unwrap());
    assert_eq!(kept, ["# mine", "# older", &written[0], &written[1]]);
    assert_eq!(names(folder.path()).len(), 6);
}

#[test]
fn an_input_is_not_replaced() {
    for (name, text, line) in [
        ("a.svg", THROW, "trace a.svg --plot ./a.svg"),
        ("a.html", THROW, "compare a.html --rule euler --report a.html"),
        ("a.toml", &*log(), "identify a.toml --lines 2-30 --write-scenario a.toml"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), text).unwrap();
        assert_eq!(truearc(folder.path(), line), 2, "{line}");
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), text);
    }
}

#[cfg(unix)]
#[test]
fn nor_is_a_read_only_file_or_one_of_another_kind_behind_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    ["s.toml", "other.toml", "art.svg"].iter().for_each(|it| fs::write(file(it), THROW).unwrap());
    symlink("other.toml", file("link.svg")).unwrap();
    fs::set_permissions(file("art.svg"), fs::Permissions::from_mode(0o444)).unwrap();
    // The superuser may write to any file.
    let is_protected = fs::File::options().write(true).open(file("art.svg")).is_err();
    for name in ["link.svg"].into_iter().chain(is_protected.then_some("art.svg")) {
        assert_eq!(truearc(folder.path(), &format!("trace s.toml --plot {name}")), 2);
        assert_eq!(fs::read_to_string(file(name)).unwrap(), THROW);
    }
}

#[cfg(unix)]
#[test]
fn golden_clears_up_after_a_killed_run_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let stored = folder.path().join("golden");
    fs::create_dir(folder.path().join("scenarios")).unwrap();
    fs::write(folder.path().join("scenarios/a.toml"), THROW).unwrap();
    // The limit on a file's size kills the run in the middle of its first file.
    let script = "ulimit -c 0; ulimit -f 1; exec \"$0\" golden .";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_truearc")]).current_dir(&folder);
    assert_eq!(shell.output().unwrap().status.code(), None);
    let [staged] = &names(&stored)[..] else { panic!("{:?}", names(&stored)) };

    let mine = [".tmpAbc123", ".truearc-staged-notes.tmp"];
    mine.iter().for_each(|name| fs::write(stored.join(name), "mine").unwrap());
    // A run that is still writing holds this lock.
    let writer = File::open(stored.join(staged)).unwrap();
    writer.lock().unwrap();
    assert_eq!(truearc(folder.path(), "golden ."), 0);
    assert!(stored.join(staged).exists());

    writer.unlock().unwrap();
    assert_eq!(truearc(folder.path(), "golden ."), 0);
    assert_eq!(names(&stored), [mine[0], mine[1], "a.csv", "a.json"]);
}

#[test]
fn a_plot_that_cannot_be_written_stops_the_command_before_anything_else() {
    let folder = tempfile::tempdir().unwrap();
    let [scenario, log, plot] = ["s.toml", "log.csv", "none/plot.svg"]
        .map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&scenario, THROW).unwrap();
    let falling = play_axes(60.0, |p, v, g, dt| (*v, *p) = (*v + g * dt, *p + *v * dt));
    std::fs::write(&log, csv(&falling)).unwrap();
    for command in [&["trace", &scenario][..], &["identify", &log, "--write-scenario", &scenario]] {
        let run = crate::command::truearc(&[command, &["--plot", &plot]].concat(), b"");
        assert!(run.status == 2 && run.output.is_empty(), "{run:?}");
        assert_eq!(std::fs::read_to_string(&scenario).unwrap(), THROW);
    }
}
