//! `truearc probe`, on games in awk and on commands that go wrong.
#![cfg(unix)]

use std::path::Path;
use std::process::{Command, Output};
use std::time::Duration;

use serde_json::Value;

/// Gravity lacks dt, in a game whose y counts down.
const JUMP: &str =
    "/jump/ && y == 0 { v = -600 } { v += 25; y += v * $1; x += 90 * $1 } y > 0 { y = 0; v = 0 }";

fn command(folder: &Path, options: &[&str], program: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_truearc"));
    command
        .current_dir(folder)
        .args(["probe", "--key", "jump@0.5"])
        .args(options)
        .arg("--")
        .args(program);
    command
}

fn probe(options: &[&str], program: &[&str]) -> Output {
    command(&std::env::temp_dir(), options, program).output().unwrap()
}

fn json(program: &[&str]) -> (Option<i32>, Value) {
    let output = probe(&["--json"], program);
    let errors = String::from_utf8_lossy(&output.stderr);
    (output.status.code(), serde_json::from_slice(&output.stdout).expect(&errors))
}

#[test]
fn the_state_may_be_printed_in_any_form() {
    for (print, name) in [
        (r#"{ printf "x=%f y=%f\n", x, y }"#, "y"),
        (r#"{ printf "%d %f %f\n", NR, x, y }"#, "column 3"),
        (
            r#"BEGIN { print "Game 2.1 starts"; print "frame,x,state,y" } { printf "%d,%f,%s,%f\r\n", NR, x, y ? "air" : "floor", y }"#,
            "y",
        ),
        (r#"{ printf "{\"hero\": {\"pos\": [%f, %f]}}\n", x, y }"#, "hero pos.y"),
        (
            r#"{ printf "Position: (%.2f, %.2f)\n", x, y; if (v == -575) print "jumped at", NR }"#,
            "Position.y",
        ),
        (r#"{ printf "%s %f %f\n", y ? "air" : "floor", x, y }"#, "column 2"),
        (r#"{ printf "x: %f\ny: %f\n", x, y }"#, "y"),
        (r#"BEGIN { print "x=0 y=0" } { printf "x=%f y=%f\n", x, y }"#, "y"),
        (r#"{ line = sprintf("%f;%f", x, y); gsub(/\./, ",", line); print line }"#, "column 2"),
        (
            r#"{ printf "y=%f", y; for (i = 0; i < x / 100; i++) printf " bullet=%d", i; print "" }"#,
            "y",
        ),
    ] {
        let (status, found) = json(&["awk", &format!("{JUMP} {print}")]);
        let diagnosis = &found["diagnosis"];
        assert_eq!(
            (status, &diagnosis["cause"]),
            (Some(1), &"missing-dt".into()),
            "{print}: {found}"
        );
        assert_eq!(diagnosis["quantity"], name, "{print}");
        assert!(diagnosis["fix"].as_str().unwrap().contains("+= 1500 * dt"), "{print}: {found}");
    }
}

#[test]
fn a_game_that_owns_its_clock_is_given_steady_rates() {
    for (gravity, status) in [("25", 1), ("1500 * $1", 0)] {
        let game = format!(
            r#"{{ $1 = 1 / hz }} {} {{ printf "x=%f y=%f\n", x, y }}"#,
            JUMP.replace("25", gravity)
        );
        let by_variable = format!(r#"BEGIN {{ hz = ENVIRON["TRUEARC_HZ"] }} {game}"#);
        for program in [&["awk", "-v", "hz={hz}", &game][..], &["awk", &by_variable]] {
            let (found_status, found) = json(program);
            assert_eq!(found_status, Some(status), "{found}");
            assert_eq!(
                found["diagnosis"]["cause"],
                if status == 1 { "missing-dt" } else { "rule-bias" }
            );
            assert!(found["not_judged"][0].as_str().unwrap().contains("owns its clock"));
        }
    }
}

#[test]
fn a_game_that_is_not_repeatable_is_inconclusive() {
    let (status, found) = json(&["sh", "-c", "awk -v seed=$$ '{ print \"x=\" NR * $1 * seed }'"]);
    assert_eq!((status, &found["verdict"]), (Some(4), &"inconclusive".into()));
}

#[test]
fn a_command_that_goes_wrong_is_named_with_its_own_errors() {
    for (program, words) in [
        (&["no-such-game"][..], &["cannot start `no-such-game`"][..]),
        (&["python play.py"], &["no shell runs it"]),
        (
            &["sh", "-c", "echo 'no level 3' >&2; exit 7"],
            &["at 60 Hz", "status: 7", "| no level 3"],
        ),
        (&["sh", "-c", "echo tired >&2; head -5"], &["5 lines of state for 180 frames", "| tired"]),
        (&["true"], &["no line with a number"]),
        (&["sh", "-c", "echo 'SCRIPT ERROR: null' >&2; cat"], &["a script failed"]),
    ] {
        let output = probe(&[], program);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{message}");
        assert!(words.iter().all(|it| message.contains(it)), "{message}");
    }
}

/// It starts a process that holds a pipe open, and then hangs. The pipe ends when both are gone.
#[test]
fn no_process_outlives_a_hang_or_an_interruption() {
    for is_interrupted in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let timeout = if is_interrupted { "600" } else { "2" };
        let mut truearc = command(
            folder.path(),
            &["--timeout", timeout],
            &["sh", "-c", "sleep 600 >pipe & sleep 600"],
        );
        let truearc = truearc.stderr(std::process::Stdio::piped()).spawn().unwrap();
        let mut held = std::fs::File::open(&pipe).unwrap();
        if is_interrupted {
            assert!(
                Command::new("sh")
                    .args(["-c", &format!("kill {}", truearc.id())])
                    .status()
                    .unwrap()
                    .success()
            );
        }
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            sender.send(std::io::copy(&mut held, &mut std::io::sink()).is_ok())
        });
        assert_eq!(receiver.recv_timeout(Duration::from_secs(120)), Ok(true));
        let output = truearc.wait_with_output().unwrap();
        assert!(!output.status.success());
        assert_eq!(
            String::from_utf8(output.stderr).unwrap().contains("did not finish within 2 s"),
            !is_interrupted
        );
    }
}

#[test]
fn a_plot_is_the_right_way_up() {
    use truearc::api::{ProbeRequest, Run, Spelling, probe_function};
    for up in [1.0, -1.0] {
        let game = |run: &Run| {
            let (mut y, mut v) = (0.0, 0.0);
            let frame = |line: &str| {
                let dt: f64 = line.split(' ').next().unwrap().parse().unwrap();
                v = if line.ends_with("jump") && y == 0.0 { 5.0 } else { v } - 10.0 * dt;
                y = f64::max(y + v * dt, 0.0);
                format!("y={}\n", up * y)
            };
            Ok::<_, truearc::Error>(run.input.lines().map(frame).collect())
        };
        let request =
            ProbeRequest { keys: vec!["jump@0.5".into()], charts: true, ..Default::default() };
        let chart = probe_function(&request, &Spelling::Rust, game).unwrap().charts.remove(0);
        assert_eq!((chart.counts_down, chart.series.len()), (up < 0.0, 5));
        assert!(chart.series.iter().all(|it| it.points.iter().all(|it| it.1 >= 0.0)));
    }
}

#[test]
fn an_adapter_is_written_once_with_what_to_do_next() {
    let folder = tempfile::tempdir().unwrap();
    let init = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_truearc"));
        command.current_dir(&folder).args(["init", "--adapter", "love"]).output().unwrap()
    };
    assert!(String::from_utf8(init().stdout).unwrap().contains("\nRun: truearc probe"));
    assert!(folder.path().join("truearc_probe.lua").exists());
    assert_eq!(init().status.code(), Some(2));
}
