//! `truearc suite`, with `simulate` and small scripts as the engine.
#![cfg(unix)]

use std::fs;

use serde_json::Value;

use crate::command::{Run, truearc};

const BINARY: &str = env!("CARGO_BIN_EXE_truearc");
const SIMULATE: &str = r#""$0" simulate - --rule semi-implicit"#;

fn suite(options: &[&str], script: &str) -> Run {
    truearc(&[&["suite"], options, &["--", "sh", "-c", script, BINARY]].concat(), b"")
}

fn heavier() -> String {
    format!("sed s/-9.81/-9.86/ | {SIMULATE}")
}

#[test]
fn the_engine_gets_the_keys_of_a_file_and_its_log_is_read() {
    let run = suite(&["--only", "drop,tumbling,head-on", "--json"], SIMULATE);
    let found = run.json();
    assert_eq!(
        (run.status, &found["verdict"], &found["passed"]),
        (0, &"pass".into(), &true.into())
    );
    let drop = &found["scenarios"][0];
    assert_eq!((&drop["name"], &drop["rates"][3]), (&"drop".into(), &3840.0.into()));
    assert!((drop["errors"][0].as_f64().unwrap() - 9.81 / 60.0).abs() < 1e-9);
    assert!(found["scenarios"].as_array().unwrap().iter().all(|it| it["not_judged"][0].is_null()));
}

#[test]
fn an_error_in_a_scenario_as_json_names_its_key() {
    let keys = br#"{"position": [0], "velocity": [0], "duration": "3", "hz": 60}"#;
    let run = truearc(&["trace", "-"], keys);
    assert!(run.status == 2 && run.messages.contains("`duration`: "), "{run:?}");
}

#[test]
fn a_log_may_have_a_banner_other_marks_and_fewer_columns() {
    for filter in [
        "(echo Engine 2.1 ready; cat)",
        "tr , ' '",
        r"cut -d, -f1-3 | sed 's/$/\r/'",
        r#"awk -F, 'NR > 2 { printf "t=%.6f pos=(%.6f, %.6f)\n", $1, $2, $3 }'"#,
    ] {
        for (engine, status) in [(SIMULATE.to_owned(), 0), (heavier(), 1)] {
            let run = suite(&["--only", "drop"], &format!("{engine} | {filter}"));
            assert_eq!(run.status, status, "{filter}: {run:?}");
        }
    }
}

#[test]
fn an_orientation_that_cannot_be_read_is_no_pass() {
    let print =
        r#"awk -F, 'NR > 1 { print "t=" $1, "x=" $2, "y=" $3, "spin=" $6 + 0, "angle=0" }'"#;
    let run = suite(&["--only", "drop,torque"], &format!("{SIMULATE} | {print}"));
    assert!(run.status == 4 && run.output.contains("orientation that was not read"), "{run:?}");
}

#[test]
fn skips_crashes_and_silence_make_no_pass() {
    let skipped = suite(&["--json"], "exit 77");
    assert_eq!((skipped.status, &skipped.json()["verdict"]), (4, &"inconclusive".into()));
    for (script, words) in [
        ("echo no GPU >&2; exit 3", "no GPU"),
        ("true", "printed nothing"),
        ("echo hello", "under the headings"),
    ] {
        let run = suite(&[], script);
        assert!(run.status == 2 && run.messages.contains(words), "{run:?}");
    }
    let picky = format!(r#"k=$(cat); case $k in *wall*) exit 9;; esac; echo "$k" | {SIMULATE}"#);
    let run = suite(&["--only", "drop,bounce"], &picky);
    assert!(
        run.status == 1 && run.output.contains("1 of 2 scenarios converge, 1 failed"),
        "{run:?}"
    );
    assert!(run.output.contains("in the run of `bounce` at 60 Hz"), "{run:?}");
}

#[test]
fn a_recorded_baseline_passes_until_something_changes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("known.toml");
    let with = |flag, script: &str| {
        suite(&["--only", "drop,torque", flag, path.to_str().unwrap()], script)
    };
    fs::write(&path, "# mine\n").unwrap();
    assert_eq!(with("--record", &heavier()).status, 0);
    assert!(fs::read_to_string(&path).unwrap().ends_with("\ndrop = \"fail\"\n"));
    assert_eq!(fs::read_to_string(path.with_extension("toml.bak")).unwrap(), "# mine\n");
    assert_eq!(with("--baseline", &heavier()).status, 0);
    let others = suite(&["--only", "torque", "--record", path.to_str().unwrap()], SIMULATE);
    assert!(others.status == 0 && fs::read_to_string(&path).unwrap().contains("drop = "));
    let mended = with("--baseline", SIMULATE);
    assert!(mended.status == 1 && mended.output.contains("drop: pass, was fail"), "{mended:?}");
}

#[test]
fn the_report_draws_each_failure_and_keeps_text_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let [scenario, page] = ["<b>.toml", "report.html"].map(|it| folder.path().join(it));
    let keys = "description = '<script>'\nposition = [0]\nvelocity = [0]\ngravity = [-9.81]\nduration = 2\nhz = 1";
    fs::write(&scenario, keys).unwrap();
    let options = ["--scenario", scenario.to_str().unwrap(), "--report", page.to_str().unwrap()];
    assert_eq!(suite(&options, &heavier()).status, 1);
    let page = fs::read_to_string(page).unwrap();
    assert_eq!(page.matches("<svg").count(), 2);
    assert!(page.contains("<h2>&lt;b&gt;</h2>") && !page.contains("<script>"));
}

#[test]
fn the_fuzzer_writes_a_scenario_that_fails_again() {
    let folder = tempfile::tempdir().unwrap();
    let options =
        ["--fuzz", "3", "--seed", "2", "--json", "--failures", folder.path().to_str().unwrap()];
    let drifting = format!("{SIMULATE} | awk -F, -v OFS=, 'NR > 1 {{ $2 += $1 }} 1'");
    let found: Value = suite(&options, &drifting).json();
    let name = found["shrunk"][0]["report"]["name"].as_str().unwrap();
    let file = folder.path().join(format!("{name}.toml"));
    assert_eq!(fs::read_to_string(&file).unwrap(), found["shrunk"][0]["toml"]);
    let again = |script: &str| suite(&["--scenario", file.to_str().unwrap()], script).status;
    assert_eq!((again(&drifting), again(SIMULATE)), (1, 0));
}
