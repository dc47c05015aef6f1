//! `check`, `identify` and `diff` on small logs whose right result is known, and their library API.

use std::fs;

use crate::command::{Run, check, truearc};
use serde_json::Value;
use truearc::log::{Log, LogOptions};
use truearc::study::{self, Cause, IdentifyOptions, PhaseKind};
use truearc::{Check, Scenario};
use truearc_testing::game::{THROW, csv, play_axes, print, throw_with};

fn in_case(case: &str, command: &str) -> Run {
    crate::command::in_folder(&format!("tests/data/diagnosis/{case}"), command)
}

#[track_caller]
fn assert_named(run: &Run, cause: &str, words: &str) {
    let diagnosis = &run.json()["diagnosis"];
    assert!(run.status == 1 && diagnosis["cause"] == cause, "{run:?}");
    assert!(
        diagnosis.to_string().contains(words) && diagnosis["unexplained"].is_null(),
        "{diagnosis}"
    );
    assert_ne!(diagnosis["fix"], "", "{diagnosis}");
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, within: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() <= within, "{value} is not {expected}");
}

#[test]
fn each_cause_is_named_with_the_users_numbers() {
    let cases = [
        ("lost-jump-passes", "other-constants", "3600"),
        ("dead-ball-passes", "wrong-restitution", "is 0, not 0.8"),
        ("gravity-lacks-dt", "missing-dt", "v -= 240 * dt"),
        ("move-lacks-dt", "missing-dt", "p += v * dt"),
        ("brake-lacks-dt", "missing-dt", "8 is applied once a frame"),
        ("factor-times-dt", "extra-dt", "1.75"),
        ("integer-positions", "truncated-position", "whole units"),
        ("accumulated-acceleration", "force-not-cleared", "a = -10"),
        ("heavier-fall", "gravity-changes", "50 while falling, and 25"),
        ("clamp-called-bias", "speed-clamp", "2 units a step"),
        ("unstable-drag", "unstable-step", "below 45 Hz"),
        ("bounce-threshold", "bounce-threshold", "3.16"),
        ("bounce-loses-speed", "wrong-restitution", "in at 50 and out at 12.5"),
        ("bounce-gains", "late-bounce", "g dt = 0.2"),
        ("own-reflect", "late-bounce", "46"),
        ("no-floor", "tunnelling", "wall 1"),
        ("two-bugs", "damping-per-step", "moved by (0, 0.9)"),
        ("coincidence", "other-constants", "rate is 3.4"),
    ];
    for (case, cause, words) in cases {
        assert_named(&in_case(case, "check s.toml log.csv --json"), cause, words);
    }
    assert_named(
        &in_case("unstable-drag", "check s.toml blowup.csv --json"),
        "unstable-step",
        "below 45 Hz",
    );
    for case in ["correct-run", "frame-counter"] {
        assert_named(&in_case(case, "check s.toml log.txt --json"), "rule-bias", "`semi-implicit`");
    }
    let both = in_case("two-bugs", "check s.toml log.csv --json").json();
    assert_eq!(both["diagnosis"]["also"][0]["cause"], "offset");
    assert_eq!(both["diagnosis"]["lines"], serde_json::json!([2, 62]));
}

#[test]
fn a_runner_with_and_without_its_scenario() {
    let cases = [
        ("runner-gravity-per-frame", "missing-dt", "v.y += 1280 * dt"),
        ("runner-run-per-frame", "missing-dt", "850 * dt"),
        ("runner-lerp-per-frame", "damping-per-step", "lerp(v.x, 220.0, 1 - exp(-6 * dt))"),
        ("runner-jump-times-dt", "extra-dt", "v.y = 350"),
        ("runner-whole-pixels", "truncated-position", "round(p)"),
        ("runner-correct", "rule-bias", "first-order"),
    ];
    for (case, cause, fix) in cases {
        for command in ["check s.toml 144.csv", "diff 60.csv 144.csv"] {
            assert_named(&in_case(case, &format!("{command} --json --tolerance 1")), cause, fix);
        }
    }
}

#[test]
fn without_a_cause_the_phases_and_the_departure_are_shown() {
    let result = in_case("soft-floor", "check s.toml log.csv --json").json();
    assert!(result["diagnosis"].is_null() && result["audit"]["gained_energy"] == false, "{result}");
    // The drop from 1 m reaches the floor at t = 0.447, which is line 449.
    assert_near(&result["departure"], 450.0, 3.0);
    let phases = result["phases"].as_array().unwrap();
    assert_eq!(
        phases[..3].iter().map(|phase| &phase["kind"]).collect::<Vec<_>>(),
        ["falling", "contact", "rising"]
    );
    assert_near(&phases[0]["acceleration"][0], -10.0, 0.01);
    assert_near(&phases[1]["restitution"], 0.5f64.sqrt(), 0.01);
}

#[test]
fn a_cause_that_covers_a_part_says_which() {
    let mut frames = play_axes(60.0, |p, v, g, dt| {
        *v += 2.0 * g * dt;
        *p += *v * dt;
    });
    frames[100..].iter_mut().for_each(|frame| frame.p[0] += 30.0 * (9.0 * frame.t).sin());
    let diagnosis = &check(THROW, csv(&frames), &[]).json()["diagnosis"];
    assert_eq!(diagnosis["cause"], "gravity-twice");
    assert_eq!(
        [&diagnosis["lines"], &diagnosis["unexplained"]],
        [&serde_json::json!([2, 101]), &serde_json::json!([102, 242])]
    );
}

#[test]
fn a_rules_bias_is_given_as_the_jump() {
    let jump = "position = [0]\nvelocity = [220]\ngravity = [-900]\nduration = 0.45\nhz = 60\n";
    let rows = (0..=27)
        .map(f64::from)
        .map(|n| format!("{},{}\n", n / 60.0, 220.0 * n / 60.0 - n * (n + 1.0) / 8.0));
    let run = check(jump, format!("t,x\n{}", rows.collect::<String>()), &[]);
    assert_named(&run, "rule-bias", "your jump is 25.1 high and should be 26.9");
    assert_eq!(
        run.json()["diagnosis"]["fix"],
        "v += -900 * dt / 2; p += v * dt; v += -900 * dt / 2"
    );
}

#[test]
fn what_a_player_feels_and_the_plot() {
    let folder = tempfile::tempdir().unwrap();
    let plot = folder.path().join("rates.svg");
    let result =
        in_case("runner-correct", &format!("diff 144.csv 60.csv --json --plot {}", plot.display()))
            .json();
    // Semi-implicit Euler loses v h / 2 of the height v² / 2g, and a lerp stops in v / k.
    for (feel, hz) in result["logs"].as_array().unwrap().iter().zip([144.0, 60.0]) {
        assert_near(&feel["hz"], hz, 0.0);
        assert_near(&feel["apex"], 410.0 * 410.0 / 1640.0 - 205.0 / hz, 0.1);
        assert_near(&feel["air_time"], 1.0, 1.1 / hz);
        assert_near(&feel["top_speed"], 200.0, 0.1);
        assert_near(&feel["stopping_distance"], 25.0 - 100.0 / hz, 0.4);
    }
    assert!(fs::read_to_string(plot).unwrap().contains("144.csv"));
    assert_eq!(in_case("runner-correct", "diff 60.csv 144.csv --tolerance 5").status, 0);
    assert_eq!(in_case("runner-correct", "diff 60.csv 60.csv --tolerance 0").status, 4);
    let timeless = in_case("idle-then-jump", "diff log.txt log.txt");
    assert!(timeless.status == 2 && timeless.messages.contains("--rates N,N"), "{timeless:?}");
    assert_eq!(in_case("idle-then-jump", "diff log.txt log.txt --rates 60,60").status, 4);
}

/// A jump at the time `at`, as Godot's `print(position)` shows it. `gain` is a frame's gravity.
fn printed_jump(hz: f64, at: f64, gain: f64, skips_idle: bool) -> Log {
    let (mut y, mut v) = (499.925, 0.0);
    let row = |frame: usize| {
        v = if frame == (at * hz) as usize { -400.0 } else { v + gain };
        // The engine lands the body a hair above where it stood.
        let floor = if frame as f64 > at * hz { 499.922 } else { 499.925 };
        (y, v) = if y + v / hz < floor { (y + v / hz, v) } else { (floor, 0.0) };
        format!("(100.0, {:?})\n", y as f32)
    };
    let text: String = (0..2 * hz as usize).map(row).collect();
    Log::read(&text, &LogOptions::default().hz(hz).skip_idle(skips_idle)).unwrap()
}

#[test]
fn a_jump_printed_at_two_rates() {
    let text = |logs: [Log; 2]| study::diff(&logs, Some(0.5)).unwrap().to_string();
    let per_frame = text([60.0, 144.0].map(|hz| printed_jump(hz, 0.5, 20.0, false)));
    assert!(per_frame.contains("`v.y += 20`") && per_frame.contains("fix: v.y += 1200 * dt"));
    // 2 v / g is 0.667 s, and the first frame has no gravity.
    assert!(per_frame.contains("0.6833"), "{per_frame}");

    let by_hand =
        |at: f64| [(60.0, at), (144.0, 0.9)].map(|(hz, at)| printed_jump(hz, at, 980.0 / hz, true));
    assert!(text(by_hand(0.6)).contains("rule-bias"));
    // One jump comes 0.4 s after the other, which needs no flag.
    let logs = [(60.0, 0.5), (144.0, 0.9)].map(|(hz, at)| printed_jump(hz, at, 980.0 / hz, false));
    let late = study::diff(&logs, None).unwrap();
    assert!(late.passed && (late.delay.unwrap() - 0.4).abs() < 0.02, "{late}");
}

#[test]
fn a_jump_that_has_not_come_yet_is_no_bug_in_gravity() {
    let scenario = "position = [100, 499.925]\nvelocity = [0, 0]\ngravity = [0, 980]\nduration = 2\nhz = 60\n\
        [[wall]]\npoint = [0, 499.925]\nnormal = [0, -1]\nrestitution = 0\n\
        [[input]]\nat = 0.1\nvelocity = { y = -400 }\n";
    let scenario = Scenario::from_toml(scenario).unwrap();
    let checked =
        study::check(Check::new(&scenario), &printed_jump(60.0, 0.5, 980.0 / 60.0, false));
    assert!(checked.unwrap().diagnosis.is_none());
}

#[test]
fn identify_finds_phases_noise_and_laws() {
    let best = |case, command| in_case(case, command).json()["candidates"][0].clone();
    let jump = in_case("idle-then-jump", "identify log.txt --hz 60 --json").json();
    let kinds: Vec<&Value> =
        jump["phases"].as_array().unwrap().iter().map(|phase| &phase["kind"]).collect();
    assert_eq!(kinds, ["standing", "rising", "falling", "contact", "running", "standing"]);
    assert_near(&jump["candidates"][0]["gravity"][1], 980.0, 0.01);

    let per_tick = best("velocity-per-tick", "identify log.csv --json");
    assert_near(&per_tick["retain_per_step"], 0.97, 1e-6);
    assert_near(&per_tick["gravity"][1], -16.0, 1e-4);
    let matter = best("node-objects", "identify log.txt --json");
    assert_eq!(matter["rule"], "matter-js");
    assert_near(&matter["damping"], 0.01, 1e-9);

    let quadratic = best("quadratic-fit", "identify log.csv --json");
    assert_eq!([&quadratic["rule"], &quadratic["law"]], ["semi-implicit", "quadratic"]);
    assert_near(&quadratic["coefficient"], 0.03, 1e-7);
    let spring = best("spring", "identify log.csv --json");
    assert_eq!([&spring["rule"], &spring["law"]], ["semi-implicit", "spring"]);
    [(&spring["stiffness"], 100.0), (&spring["damping"], 6.0), (&spring["anchor"][1], 2.0)]
        .into_iter()
        .for_each(|(value, expected)| assert_near(value, expected, 1e-3));

    for command in ["identify log.csv --json", "identify log.csv --json --noise 0.002"] {
        let measured = in_case("noisy-measurement", command).json();
        let (best, within) = (&measured["candidates"][0], measured["noise_uncertainty"].as_f64());
        assert_eq!(best["law"], "none");
        assert_near(
            &best["gravity"][1],
            -9.81,
            best["gravity_uncertainty"].as_f64().unwrap().min(0.1),
        );
        assert_near(&measured["noise"], 0.002, within.unwrap_or(0.0).min(0.001));
    }
}

#[test]
fn prints_without_labels_need_no_flag() {
    for case in
        ["browser-array", "rust-duration", "roblox-print", "godot-array", "unity-decimal-comma"]
    {
        // The recording is 0.0575 from the exact motion at most, and Unity prints two decimals.
        let run = in_case(case, "check s.toml log.txt --json --tolerance 0.1 --lines 1-");
        assert!(
            run.status == 0 && run.number("samples") >= 37.0 && !run.messages.contains("no time")
                || case == "browser-array" && run.status == 0,
            "{run:?}"
        );
    }
    for (case, log) in [
        ("jittering-stamps", "log.txt"),
        ("event-rows-same-time", "log.csv"),
        ("column-h-and-v", "log.csv"),
    ] {
        let run = in_case(case, &format!("check s.toml {log} --lines 1-"));
        assert_eq!(run.status, 0, "{run:?}");
    }
}

#[test]
fn an_engines_own_contacts_are_blamed_only_when_they_differ() {
    for engine in ["box2d-v3", "physx", "rapier"] {
        let log = fs::read(format!("tests/data/engines/bounce/{engine}_60hz.csv")).unwrap();
        let cause = |restitution: f64| {
            let floor =
                format!("[[wall]]\npoint = [0, 0]\nnormal = [0, 1]\nrestitution = {restitution}\n");
            let scenario = format!("radius = 0.5\n{}{floor}", throw_with("linear", "rate = 0.2"));
            check(&scenario, &log, &["--lines", "1-300"]).json()["diagnosis"]["cause"].clone()
        };
        assert_eq!(cause(0.5), "wrong-restitution", "{engine}");
        assert!(
            matches!(cause(0.8).as_str(), None | Some("rule-bias" | "late-bounce")),
            "{engine}"
        );
    }
}

fn semi_implicit(hz: f64) -> Vec<truearc_testing::game::Frame> {
    play_axes(hz, |p, v, g, dt| {
        *v += (g - 0.2 * *v) * dt;
        *p += *v * dt;
    })
}

#[test]
fn a_clock_that_jitters_about_fixed_steps() {
    let stamped = print("", &semi_implicit(60.0), |frame| {
        let late = 0.001 * (frame.n * frame.n % 3) as f64;
        format!("14:03:{:06.3} pos=({}, {})", 10.0 + frame.t + late, frame.p[0], frame.p[1])
    });
    let run = check(
        &throw_with("linear", "rate = 0.2"),
        stamped,
        &["--rule", "semi-implicit", "--tolerance", "1e-9"],
    );
    assert_eq!(run.status, 0, "{run:?}");
}

#[test]
fn a_shape_is_spelt_out() {
    let frames = semi_implicit(60.0);
    let text = print("Level 3 loaded in 12.5 s", &frames, |it| {
        format!("<{}|{}> hp {} of ball #{} / {}", it.p[1], it.p[0], it.n % 7, it.n * 31, it.n)
    });
    let flags =
        ["--shape", "<{y}|{x}> * #{_} / {frame}", "--rule", "semi-implicit", "--tolerance", "1e-9"];
    let run = check(&throw_with("linear", "rate = 0.2"), &text, &flags);
    assert_eq!((run.status, run.number("samples")), (0, 241.0), "{run:?}");
    assert!(check(THROW, &text, &["--shape", "at {x}"]).messages.contains("no line has"));
}

#[test]
fn a_rule_is_run_at_the_logs_own_rate() {
    let scenario = throw_with("linear", "rate = 0.2");
    let every_other: Vec<_> = semi_implicit(60.0).into_iter().step_by(2).collect();
    for frames in [semi_implicit(30.0), semi_implicit(144.0), every_other] {
        let status =
            |rule| check(&scenario, csv(&frames), &["--rule", rule, "--tolerance", "1e-9"]).status;
        assert_eq!([status("semi-implicit"), status("euler")], [0, 1]);
    }
}

#[test]
fn strict_makes_no_guess_and_the_audit_needs_no_flag() {
    let scenario = throw_with("linear", "rate = 0.2");
    let sideways =
        print("t,x,y,z", &semi_implicit(60.0), |it| format!("{},{},0,{}", it.t, it.p[0], it.p[1]));
    let centimetres = print("t,x (cm),y (cm)", &semi_implicit(60.0), |it| {
        format!("{},{},{}", it.t, 100.0 * it.p[0], 100.0 * it.p[1])
    });
    for (log, status) in [(sideways, 2), (centimetres, 1), (csv(&semi_implicit(60.0)), 0)] {
        assert_eq!(
            [check(&scenario, &log, &[]).status, check(&scenario, &log, &["--strict"]).status],
            [0, status]
        );
    }
    let status = |flag| {
        in_case("bounce-gains", &format!("check s.toml log.csv --tolerance 100 {flag}")).status
    };
    assert_eq!([status("--json"), status("--strict")], [1, 1]);
}

#[test]
fn apexes_and_impact_times_have_tolerances() {
    // Each apex is half the last, where 0.49 of it is exact, and each contact lasts 10 ms.
    let status = |flags| in_case("soft-floor", &format!("check s.toml log.csv {flags}")).status;
    assert_eq!(["--apex-tolerance 0.03", "--apex-tolerance 0.001"].map(status), [0, 1]);
    assert_eq!(
        ["--impact-time-tolerance 0.06", "--impact-time-tolerance 0.001"].map(status),
        [0, 1]
    );
    assert_eq!(
        check(
            &throw_with("linear", "rate = 0.2"),
            csv(&semi_implicit(60.0)),
            &["--impact-time-tolerance", "1"]
        )
        .status,
        2
    );
}

#[test]
fn a_golden_file_is_a_scenario() {
    let against =
        |scenario| truearc(&["check", scenario, "tests/data/engines/jolt_60hz.csv", "--json"], b"");
    let [golden, own] =
        ["data/golden/engine-throw.json", "data/scenarios/engine-throw.toml"].map(against);
    assert!(golden.status < 2 && golden.output == own.output, "{golden:?}");
}

#[test]
fn a_written_scenario_keeps_the_file_that_it_replaces() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    fs::write(&path, "# my work").unwrap();
    let run = truearc(
        &["identify", "-", "--write-scenario", path.to_str().unwrap()],
        csv(&semi_implicit(60.0)).as_bytes(),
    );
    assert_eq!(run.status, 0, "{run:?}");
    assert_eq!(fs::read_to_string(folder.path().join("mine.toml.bak")).unwrap(), "# my work");
    assert!(Scenario::from_toml(&fs::read_to_string(path).unwrap()).is_ok());
}

#[test]
fn a_rust_test_gets_the_cause_of_its_failure() {
    let scenario = Scenario::from_toml(THROW).unwrap();
    let record = |hz: f64| {
        let frames = play_axes(hz, |p, v, g, dt| {
            *v += g / 60.0;
            *p += *v * dt;
        });
        Log::from_frames(frames.iter().map(|frame| (frame.t, frame.p, frame.v))).unwrap()
    };
    let checked = study::check(Check::new(&scenario), &record(144.0)).unwrap();
    assert_eq!(checked.diagnosis.unwrap().fix, "v.y -= 9.81 * dt");
    let difference = study::diff(&[record(60.0), record(144.0), record(30.0)], None).unwrap();
    assert_eq!(difference.diagnosis.unwrap().cause, Cause::MissingDt);
    let found = study::identify(&record(60.0), &IdentifyOptions::default()).unwrap();
    assert_eq!(
        found.phases.iter().map(|phase| phase.kind).collect::<Vec<_>>(),
        [PhaseKind::Rising, PhaseKind::Falling]
    );

    let stepped = study::check_step(Check::new(&scenario), |p: &mut [f32; 2], v, dt| {
        v[1] -= 2.0 * 9.81 * dt;
        *p = [p[0] + v[0] * dt, p[1] + v[1] * dt];
    });
    assert_eq!(stepped.unwrap().diagnosis.unwrap().cause, Cause::GravityTwice);
    let no_step = Scenario::from_toml(&THROW.replace("duration = 4", "duration = 0.001")).unwrap();
    assert!(!study::check_step(Check::new(&no_step), |_: &mut [f64; 2], _, _| {}).unwrap().passed);
}

#[test]
fn the_library_suggests_a_setting_and_names_no_flag() {
    let error = Log::read("x,y\n0,1\n1,2\n", &LogOptions::default()).unwrap_err();
    assert!(error.to_string().ends_with("`hz(N)`"), "{error}");
    assert_eq!(
        Log::read("t,x\n0,1\n1,2\n2,oops\n3,4\n", &LogOptions::default()).unwrap_err().line(),
        Some(4)
    );
    assert!(Log::from_frames([(1.0, [0.0], [0.0]), (1.0, [1.0], [0.0])]).is_err());
    assert!(Log::read("t,x\n0,1\n1,2\n", &LogOptions::default().hz(f64::NAN)).is_err());
}
