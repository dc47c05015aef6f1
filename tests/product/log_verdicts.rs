//! The verdicts of `check`, `diff` and `compare`, on logs whose truth is known.

use std::fs;

use crate::command::{Run, check, truearc};
use serde_json::{Value, json};
use truearc::log::{Log, LogOptions};
use truearc::study::{self, Cause};
use truearc::{Check, Quantity, Scenario, Verdict};
use truearc_testing::game::{Frame, THROW, csv, play_axes, print, throw_with};

fn in_case(case: &str, command: &str) -> Run {
    crate::command::in_folder(&format!("tests/data/verdicts/{case}"), command)
}

/// The JSON, after making sure that the status, the JSON and the first line agree on the verdict.
#[track_caller]
fn assert_verdict(case: &str, command: &str, verdict: &str) -> Value {
    let (text, json) = (in_case(case, command), in_case(case, &format!("{command} --json")).json());
    let status =
        [("fail", 1), ("inconclusive", 4)].iter().find(|it| it.0 == verdict).map_or(0, |it| it.1);
    assert!(text.status == status && text.output.starts_with(verdict), "{case}: {text:?}");
    assert!(json["verdict"] == verdict && json["passed"] == (status == 0), "{case}: {json}");
    json
}

#[test]
fn every_logged_quantity_is_judged() {
    for (case, flags, quantity) in [
        ("wild-velocity", "", "velocity"),
        ("wild-velocity", " --tolerance 5", "velocity"),
        ("wrong-spin", "", "spin"),
        ("frozen-ball", " --apex-tolerance 0.1", "position"),
        ("flies-backwards", " --apex-tolerance 0.1", "position"),
    ] {
        let json = assert_verdict(case, &format!("check s.toml log.csv{flags}"), "fail");
        assert_eq!(json["first_failure"]["quantity"], quantity, "{case}");
        assert!(quantity == "position" || json["diagnosis"].is_null(), "{json}");
    }
    assert_verdict("frozen-ball", "check s.toml log.csv --tolerance 100", "fail");
    assert_verdict("wrong-spin", "check s.toml log.csv --spin-tolerance 600", "pass");
    let blind =
        assert_verdict("wild-velocity", "check s.toml log.csv --velocity-columns none", "pass");
    assert_eq!(blind["not_judged"], json!(["velocity"]));
}

#[test]
fn a_fault_in_the_audit_fails_and_the_exact_path_has_none() {
    for (log, fault) in [("sink.csv", "tunnelling"), ("jitter.csv", "endless_jitter")] {
        let json =
            assert_verdict("default-passes-tunnelling", &format!("check s.toml {log}"), "fail");
        assert_eq!(json["audit"][fault], true);
    }
    assert_verdict("exact-log-fails-strict", "check s.toml log.csv --strict", "pass");
}

#[test]
fn real_engines_raise_no_alarm() {
    let floor = "[[wall]]\npoint = [0, 0]\nnormal = [0, 1]\nrestitution = 0.8\n";
    for engine in ["box2d-v3", "chipmunk", "jolt", "physx", "pybox2d", "rapier"] {
        let drag = format!("[drag]\nengine = \"{engine}\"\ndamping = 0.2\n");
        let log = fs::read(format!("tests/data/engines/bounce/{engine}_60hz.csv")).unwrap();
        for flags in [["--tolerance", "2"], ["--apex-tolerance", "0.5"]] {
            let run = check(&format!("radius = 0.5\n{THROW}{drag}{floor}"), &log, &flags);
            assert_eq!(run.status, 0, "{engine}: {run:?}");
        }
    }
}

/// A ball whose positions are exact, dropped from 2 m onto a floor that keeps `restitution`.
fn exact_ball(restitution: f64) -> (String, Vec<Vec<f64>>) {
    let keys = format!(
        "position = [2]\nvelocity = [0]\ngravity = [-9.81]\nduration = 8\nhz = 60\n\
         wall = [{{ point = [0], normal = [1], restitution = {restitution} }}]\n"
    );
    let samples = Scenario::from_toml(&keys).unwrap().trajectory().unwrap().samples();
    (keys, samples.map(|state| state.values().collect()).collect())
}

#[test]
fn a_velocity_half_a_step_off_gains_no_energy_and_a_tremble_is_no_jitter() {
    let (elastic, rows) = exact_ball(1.0);
    for lead in [-0.5, 0.5] {
        let row = |it: &Vec<f64>| format!("{},{},{}\n", it[0], it[1], it[2] - lead * 9.81 / 60.0);
        let run =
            check(&elastic, format!("t,x,vx\n{}", rows.iter().map(row).collect::<String>()), &[]);
        assert_eq!(run.status, 0, "{run:?}");
    }
    let (dull, rows) = exact_ball(0.5);
    for (hop, status) in [(7e-6, 0), (7e-3, 1)] {
        let row =
            |(n, it): (usize, &Vec<f64>)| format!("{},{}\n", it[0], it[1] + hop * (n % 2) as f64);
        let log = format!("t,x\n{}", rows.iter().enumerate().map(row).collect::<String>());
        assert_eq!(check(&dull, log, &[]).status, status);
    }
}

#[test]
fn a_log_that_shows_too_little_is_inconclusive() {
    let case = "partial-log-passes-strict";
    for (command, advice) in [
        ("check s.toml ok60short.log --tolerance 5", "log all of it"),
        ("check s.toml xonly.log", "only along y"),
        ("diff late60.log late144.log", "log the same moves"),
        ("diff late60.log late60.log", "another rate"),
    ] {
        let json = assert_verdict(case, command, "inconclusive");
        assert!(json["reason"].as_str().unwrap().contains(advice), "{json}");
    }
    let chosen =
        assert_verdict(case, "check s.toml ok60short.log --tolerance 5 --lines 1-3", "pass");
    assert_eq!(chosen["not_judged"], json!(["velocity", "t = 0.05 to 1.5"]));
}

#[test]
fn check_and_compare_give_one_verdict_on_one_run() {
    let mut verdicts = Vec::new();
    let cases = ["three-tolerances/s.toml", "passes-at/s.toml", "passes-at/platform.toml"];
    let stored = cases.map(|case| format!("tests/data/verdicts/{case}"));
    let listed =
        ["controller", "engine-bounce-elastic"].map(|it| format!("data/scenarios/{it}.toml"));
    for scenario in stored.iter().chain(&listed) {
        let rules = "semi-implicit,euler,trapezoid,rk4";
        let survey =
            truearc(&["compare", scenario, "--rule", rules, "--hz", "30,500", "--json"], b"");
        for result in survey.json()["results"].as_array().unwrap() {
            let (rule, hz) = (result["rule"].as_str().unwrap(), result["hz"].to_string());
            let log = truearc(&["simulate", scenario, "--rule", rule, "--hz", &hz], b"").output;
            let checked = truearc(&["check", scenario, "-", "--json"], log.as_bytes()).json();
            assert_eq!(checked["verdict"], result["verdict"], "{scenario}, {rule}, {hz}");
            verdicts.push(checked["verdict"].clone());
        }
    }
    assert!(verdicts.contains(&json!("pass")) && verdicts.contains(&json!("fail")));
    let compared = in_case("three-tolerances", "compare s.toml --rule semi-implicit --json");
    let checked = in_case("three-tolerances", "check s.toml log.csv --json");
    assert_eq!(compared.number("tolerance"), checked.number("tolerance"));
}

#[test]
fn a_sound_jump_is_a_bias_and_is_measured_from_the_floor() {
    let case = "jump-height-from-first-row";
    let json = assert_verdict(case, "diff ok60.log ok144.log", "bias");
    // v² / 2g, less the v h / 2 that semi-implicit Euler loses, at the highest frame.
    for (log, height) in [(0, 78.33), (1, 80.25)] {
        assert!((json["logs"][log]["apex"].as_f64().unwrap() - height).abs() < 0.005, "{json}");
    }
    let limited = assert_verdict(case, "diff ok60.log ok144.log --tolerance 1", "fail");
    assert_eq!(limited["diagnosis"]["cause"], "rule-bias");
    assert_verdict(case, "diff ok60.log ok144.log --tolerance 5", "pass");
    let checked = assert_verdict(case, "check s.toml ok60.log", "fail");
    assert!(
        checked["diagnosis"]["finding"].as_str().unwrap().contains("78.3 high and should be 81.6")
    );
}

/// Runs at 300 px a second, and jumps every three. `meddle` gets the time, dt and the velocity.
fn runner(hz: f64, seconds: f64, jump: f64, meddle: impl Fn(f64, f64, &mut [f64; 2])) -> Log {
    let (mut p, mut v, dt) = ([0.0, 0.0], [0.0, 0.0], 1.0 / hz);
    let frames = (0..(seconds * hz) as usize).map(|frame| {
        if frame % (3 * hz as usize) == hz as usize {
            v[1] = jump;
        }
        v = [300.0, v[1] - 1000.0 * dt];
        meddle(frame as f64 * dt, dt, &mut v);
        p = [p[0] + v[0] * dt, (p[1] + v[1] * dt).max(0.0)];
        v[1] *= f64::from(p[1] > 0.0);
        ((frame + 1) as f64 / hz, p, [] as [f64; 0])
    });
    Log::from_frames(frames).unwrap()
}

#[test]
fn a_long_run_hides_nothing_from_diff() {
    let diff = |meddle: &dyn Fn(f64, f64, &mut [f64; 2])| {
        study::diff(&[60.0, 144.0].map(|hz| runner(hz, 600.0, 490.0, meddle)), None).unwrap()
    };
    assert!(diff(&|_, _, _| {}).passed);
    let per_frame = diff(&|_, dt, v| v[1] += 1000.0 * (dt - 1.0 / 60.0));
    assert_eq!(per_frame.diagnosis.unwrap().cause, Cause::MissingDt);
    let is_late = |t: f64, dt: f64| (499.0..500.0).contains(&t) && dt < 0.01;
    // One jump in 200 is a seventh lower; and the run stumbles for a third of a second.
    assert!(!diff(&|t, dt, v| v[1] -= f64::from(is_late(t, dt)) * 170.0 * dt).passed);
    assert!(!diff(&|t, dt, v| v[0] *= f64::from(!is_late(t, dt) || t > 499.33)).passed);
}

#[test]
fn a_long_run_hides_nothing_from_check() {
    let floor = "wall = [{ point = [0, 0], normal = [0, 1], restitution = 0 }]";
    let keys = format!(
        "position = [0, 0]\nvelocity = [300, 0]\ngravity = [0, -1000]\nduration = 600\nhz = 60\n{floor}"
    );
    let flat = Scenario::from_toml(&keys).unwrap();
    let passes = |jump, meddle: &dyn Fn(f64, f64, &mut [f64; 2])| {
        study::check(Check::new(&flat), &runner(60.0, 600.0, jump, meddle)).unwrap().passed
    };
    assert!(passes(0.0, &|_, _, _| {}));
    assert!(!passes(200.0, &|_, _, _| {}));
    assert!(!passes(0.0, &|t, _, v| v[0] *= f64::from(!(499.0..499.33).contains(&t))));
}

#[test]
fn a_bias_that_a_player_feels_fails() {
    // v h / 2 is a fifth of this hop at 30 Hz, and a twenty-fifth at 144 Hz.
    let hops =
        study::diff(&[30.0, 144.0].map(|hz| runner(hz, 3.0, 170.0, |_, _, _| {})), None).unwrap();
    assert_eq!(hops.verdict, Verdict::Fail, "{hops}");
    assert!(hops.diagnosis.is_none_or(|it| it.cause == Cause::RuleBias));
}

#[test]
fn a_move_that_only_one_log_covers_is_inconclusive() {
    let verdict = |slow: f64, fast: f64| {
        let logs =
            [(60.0, slow), (144.0, fast)].map(|(hz, end)| runner(hz, end, 490.0, |_, _, _| {}));
        study::diff(&logs, None).unwrap().verdict
    };
    // It jumps at 1 s and at 4 s, and lands a second later.
    assert!(verdict(2.5, 3.9).passed() && verdict(6.0, 5.5).passed());
    for (slow, fast) in [(0.9, 3.0), (3.0, 1.3), (3.0, 6.0)] {
        assert_eq!(verdict(slow, fast), Verdict::Inconclusive, "{slow} and {fast}");
    }
}

fn thrown(hz: f64) -> Vec<Frame> {
    play_axes(hz, |p, v, g, dt| {
        *v += (g - 0.2 * *v) * dt;
        *p += *v * dt;
    })
}

fn with_velocity_times(factor: f64, frames: &[Frame]) -> String {
    csv(&frames.iter().map(|it| Frame { v: it.v.map(|v| v * factor), ..*it }).collect::<Vec<_>>())
}

#[test]
fn a_velocity_may_be_per_frame_but_not_wrong() {
    let read = |text: String| Log::read(&text, &LogOptions::default()).unwrap();
    for (factor, passes) in
        [(1.0, true), (1.0 / 60.0, true), (1.1, false), (-1.0, false), (0.0, false)]
    {
        let log = with_velocity_times(factor, &thrown(60.0));
        assert_eq!(
            check(&throw_with("linear", "rate = 0.2"), &log, &[]).status == 0,
            passes,
            "{factor}"
        );
        let difference = study::diff(&[read(log), read(csv(&thrown(144.0)))], None).unwrap();
        assert_eq!(difference.passed, passes, "{factor}: {difference}");
    }
}

#[test]
fn a_spin_is_read_however_it_is_written() {
    let keys = fs::read_to_string("tests/data/verdicts/wrong-spin/s.toml").unwrap();
    let scenario = Scenario::from_toml(&keys).unwrap();
    let frames: Vec<Frame> = truearc_testing::game::play(60.0, 1.0, |_, _, _| {});
    let degrees = 1_f64.to_degrees();
    // `X` stands for x, and `W` for the spin times the factor.
    for (header, row, factor, axes) in [
        ("t,x,y,spin", "T,X,1,W", 1.0, ""),
        ("t,x,y,angular_velocity", "T,X,1,W", degrees, ""),
        ("t;x;y;Omega (rpm)", "T;X;1;W", 60.0 / std::f64::consts::TAU, ""),
        ("t,x,y,spin", "T,X,-1,W", -1.0, "x,-y"),
        ("t,x,y,z,spin_x,spin_y,spin_z", "T,X,0,1,0,W,0", -1.0, "x,_,y"),
        ("", "t=T pos=(X, 1) angvel=W", 1.0, ""),
        ("", r#"{"t": T, "position": [X, 1], "angularVelocity": W}"#, 1.0, ""),
    ] {
        for wrong in [1.0, -1.0, 1.2] {
            let log = print(header, &frames, |it| {
                let spin = wrong * factor * 10.0 * (-it.t).exp();
                let row =
                    row.replace('T', &it.t.to_string()).replace('X', &(3.0 * it.t).to_string());
                row.replace('W', &spin.to_string())
            });
            let log = Log::read_for(&scenario, &log, &LogOptions::default().axes(axes)).unwrap();
            let report = study::check(Check::new(&scenario), &log).unwrap();
            let failing = report.first_failure.map(|failure| failure.quantity);
            assert_eq!(
                failing,
                (wrong != 1.0).then_some(Quantity::Spin),
                "{header} {row}: {report}"
            );
        }
    }
}
