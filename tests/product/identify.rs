//! `identify` recovers what made a log.

use std::fs;

use crate::command::{Run, identify, truearc};
use serde_json::Value;
use truearc_testing::game::{Frame, GRAVITY, csv, play, play_axes, print, rounded_positions};

fn candidates(run: &Run) -> Vec<Value> {
    run.json()["candidates"].as_array().unwrap().clone()
}

fn lists(run: &Run, rule: &str) -> bool {
    candidates(run).iter().any(|candidate| candidate["rule"] == rule)
}

#[track_caller]
fn assert_recovers(run: &Run, rule: &str, damping: f64, within: f64) {
    let found = candidates(run).into_iter().find(|candidate| candidate["rule"] == rule);
    let found = found.unwrap_or_else(|| panic!("no {rule}: {run:?}"));
    let number = |field: &str| found[field].as_f64().unwrap();
    let miss = (number("damping") - damping).abs();
    assert!(run.status == 0 && found["group"] == 1, "{rule}: {run:?}");
    assert!(miss <= within * damping && miss <= number("damping_uncertainty"), "{found}");
    assert!((found["gravity"][1].as_f64().unwrap() / -9.81 - 1.0).abs() <= within, "{found}");
}

/// Each recording in a folder, with its rule and the damping number that the engine was given.
fn recordings(folder: &str) -> Vec<(String, f64, String)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let recording = |path: std::path::PathBuf| {
        let (rule, _) = path.file_name()?.to_str()?.strip_suffix("hz.csv")?.split_once('_')?;
        let damping = match rule {
            "matter-js" | "ode" => 0.2 / 60.0,
            "bullet-multibody" => 0.04,
            _ => 0.2,
        };
        Some((rule.to_owned(), damping, fs::read_to_string(&path).unwrap()))
    };
    let found: Vec<_> = paths.filter_map(recording).collect();
    assert!(found.len() >= 6);
    found
}

fn gravity_damp_move(p: &mut f64, v: &mut f64, g: f64, dt: f64) {
    *v = (*v + g * dt) * (1.0 - 0.2 * dt);
    *p += *v * dt;
}

#[test]
fn every_recorded_engine() {
    for (rule, damping, log) in recordings("tests/data/engines") {
        assert_recovers(&identify(&log, &[]), &rule, damping, 1e-3);
        assert_recovers(&identify(&log, &["--gravity", "0,-9.81"]), &rule, damping, 1e-3);
        let positions =
            log.lines().map(|line| line.split(',').take(3).collect::<Vec<_>>().join(",") + "\n");
        assert_recovers(&identify(&positions.collect::<String>(), &[]), &rule, damping, 1e-3);
    }
}

#[test]
fn the_flight_between_bounces() {
    for (rule, damping, log) in recordings("tests/data/engines/bounce") {
        assert_recovers(&identify(&log, &[]), &rule, damping, 1e-3);
        let rounded = |line: &str| {
            line.split(',')
                .take(3)
                .map(|cell| cell.parse().map_or(cell.into(), |x: f64| format!("{x:.3}")))
                .collect::<Vec<_>>()
                .join(",")
                + "\n"
        };
        assert_recovers(
            &identify(&log.lines().map(rounded).collect::<String>(), &[]),
            &rule,
            damping,
            1e-3,
        );
    }
}

#[test]
fn gravity_separates_the_order_of_operations() {
    let log = csv(&play_axes(60.0, gravity_damp_move));
    let free = identify(&log, &[]);
    assert!(
        lists(&free, "jolt")
            && lists(&free, "godot")
            && !lists(&free, "euler")
            && !lists(&free, "rk4"),
        "{free:?}"
    );
    let held = identify(&log, &["--gravity", "0,-9.81"]);
    assert!(lists(&held, "jolt") && !lists(&held, "godot"), "{held:?}");
    let text = truearc(&["identify", "-"], log.as_bytes()).output;
    assert!(text.contains("--gravity") && text.contains("second frame rate"), "{text}");
}

#[test]
fn rounded_late_sparse_and_uneven_logs() {
    let frames = play_axes(60.0, gravity_damp_move);
    assert_recovers(&identify(&rounded_positions(&frames[1..], 2), &[]), "physx", 0.2, 2e-3);
    let sparse: Vec<Frame> = frames.iter().copied().step_by(10).collect();
    assert_recovers(&identify(&csv(&sparse), &["--hz", "60"]), "physx", 0.2, 1e-9);

    let mut frame = frames[0];
    let step = |n: usize| {
        let (before, dt) = (frame, 0.01 + 0.003 * (n * n % 7) as f64);
        (0..2).for_each(|axis| {
            gravity_damp_move(&mut frame.p[axis], &mut frame.v[axis], GRAVITY[axis], dt)
        });
        frame.t += dt;
        before
    };
    let uneven = identify(&csv(&(0..200).map(step).collect::<Vec<_>>()), &[]);
    assert_recovers(&uneven, "physx", 0.2, 1e-9);
    assert!(!lists(&uneven, "per-step") && !lists(&uneven, "planck"), "{uneven:?}");
}

#[test]
fn no_drag_and_strong_drag() {
    for kept in [1.0, 0.8] {
        let frames = play_axes(60.0, |p, v, g, dt| {
            *v = (*v + g * dt) * kept;
            *p += *v * dt;
        });
        assert_recovers(&identify(&csv(&frames), &[]), "per-step", kept, 1e-9);
        assert!(identify(&csv(&frames), &[]).json()["clamp"].is_null());
    }
}

#[test]
fn a_speed_clamp_is_spotted() {
    for whole_speed in [false, true] {
        let frames = play(60.0, 4.0, |p, v, dt| {
            *v = [0, 1].map(|axis| (v[axis] + GRAVITY[axis] * dt) * (1.0 - 0.2 * dt));
            let excess = (v[0].hypot(v[1]) / 16.0).max(1.0);
            *v = if whole_speed { v.map(|part| part / excess) } else { [v[0], v[1].max(-16.0)] };
            *p = [0, 1].map(|axis| p[axis] + v[axis] * dt);
        });
        for (log, within) in [(csv(&frames), 1e-9), (rounded_positions(&frames, 3), 2e-3)] {
            let run = identify(&log, &[]);
            assert_recovers(&run, "physx", 0.2, within);
            let clamp = &run.json()["clamp"];
            assert!((clamp["speed"].as_f64().unwrap() - 16.0).abs() < 0.05, "{run:?}");
            assert_eq!(clamp["axis"].as_str(), (!whole_speed).then_some("y"));
        }
    }
}

#[test]
fn when_no_rule_fits_it_says_so() {
    let sideways_drag = play(60.0, 4.0, |p, v, dt| {
        *v = [v[0] * (1.0 - dt), v[1] + GRAVITY[1] * dt];
        *p = [0, 1].map(|axis| p[axis] + v[axis] * dt);
    });
    for log in [csv(&sideways_drag), rounded_positions(&sideways_drag, 2)] {
        let run = identify(&log, &[]);
        assert!(
            run.status == 1 && candidates(&run).is_empty() && run.messages.contains("no rule fits"),
            "{run:?}"
        );
    }
    let frames =
        print("frame,x,y", &sideways_drag, |Frame { n, p, .. }| format!("{n},{},{}", p[0], p[1]));
    for (log, cause) in [(frames, "--hz"), (csv(&sideways_drag[..3]), "6 rows")] {
        let run = identify(&log, &[]);
        assert!(run.status == 2 && run.messages.contains(cause), "{run:?}");
    }
}

#[test]
fn the_fitted_scenario_reproduces_the_log() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fitted.toml");
    let path = path.to_str().unwrap();
    let frames = play_axes(60.0, gravity_damp_move);
    let run = identify(&csv(&frames[1..]), &["--write-scenario", path]);
    let scenario = truearc::Scenario::from_toml(&fs::read_to_string(path).unwrap()).unwrap();
    assert_eq!(
        (scenario.start().position(), scenario.start().velocity()),
        (&[0.0, 10.0][..], &[12.0, 8.0][..])
    );
    assert_eq!(
        (scenario.gravity(), scenario.rate(truearc::Axis::X)),
        (&GRAVITY[..], 0.2),
        "{run:?}"
    );
    assert_eq!(truearc(&["check", path, "-"], csv(&frames).as_bytes()).status, 0);
}

#[test]
fn the_written_scenario_passes_on_the_flight_that_it_was_fitted_to() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fitted.toml");
    let path = path.to_str().unwrap();
    // The trapezoid rule, so that `check` sees the fit's error and next to no bias.
    let throw = |limit: fn(&mut f64, &mut f64)| {
        play_axes(60.0, |p, v, g, dt| {
            let before = *v;
            *v += (g - 0.2 * *v) * dt;
            *p += (before + *v) / 2.0 * dt;
            limit(p, v);
        })
    };
    let bounce = |p: &mut f64, v: &mut f64| {
        if *p < 0.0 {
            (*p, *v) = (0.0, -0.7 * *v);
        }
    };
    let logs = [
        rounded_positions(&throw(|_, _| {})[..13], 2),
        rounded_positions(&throw(|_, _| {}), 0),
        rounded_positions(&throw(|_, v| *v = v.max(-12.0)), 2),
        csv(&throw(bounce)[100..]),
    ];
    for log in logs {
        let fitted = identify(&log, &["--write-scenario", path]);
        let flags = fitted.messages.split_once("check that flight with").unwrap_or_default().1;
        let arguments: Vec<&str> =
            ["check", path, "-"].into_iter().chain(flags.split_whitespace()).collect();
        let run = truearc(&arguments, log.as_bytes());
        assert_eq!((fitted.status, run.status), (0, 0), "{fitted:?} {run:?}");
    }
}

/// `count` rows, `hz` a second, each with its time first.
fn heights(count: u32, hz: f64, row: impl Fn(f64) -> String) -> String {
    let rows = (0..count).map(|n| f64::from(n) / hz).map(|t| format!("{t},{}\n", row(t)));
    rows.collect()
}

#[test]
fn a_lens_is_not_taken_for_drag() {
    // A drop of 1.6 m, seen 0.4% too small at the edge of the picture.
    let seen = |t: f64| {
        let y = 0.8 - 9.81 / 2.0 * t * t;
        format!("{:.4}", y * (1.0 - 0.006 * y * y))
    };
    let found = identify(&format!("t,y\n{}", heights(30, 50.0, seen)), &[]).json();
    let best = &found["candidates"][0];
    let (gravity, within) = (best["gravity"][1].as_f64(), best["gravity_uncertainty"].as_f64());
    assert!(found["rough"] == true && best["law"] == "none", "{found}");
    assert!((gravity.unwrap() + 9.81).abs() < within.unwrap() && within < Some(0.5), "{found}");
}

#[test]
fn a_clock_that_runs_slow_is_noticed() {
    let row = |t: f64| {
        let (time, noise) = (1.003 * t, 0.001 * (1e4 * t * t).sin());
        format!("{},{}", 20.0 * time - 5.0 * time * time + noise, 20.0 - 10.0 * time)
    };
    let run = identify(&format!("t,y,vy\n{}", heights(200, 60.0, row)), &[]);
    let best = &candidates(&run)[0];
    let miss = (best["gravity"][1].as_f64().unwrap() + 10.0).abs();
    assert!(
        run.messages.contains("gravity is 10") && Some(miss) < best["gravity_uncertainty"].as_f64(),
        "{run:?}"
    );
}

#[test]
fn a_phase_goes_the_way_that_its_rows_do() {
    // A thrust that takes a moment to build, and then a long coast.
    let (mut y, mut v, mut log) = (0.0, 0.0, String::from("t,y\n"));
    for n in 0..30_000 {
        let t = f64::from(n) / 1e3;
        if n % 50 == 0 {
            log += &format!("{t},{y:.4}\n");
        }
        v += (if t < 4.0 { (2.0 + 200.0 * t).min(100.0 - 12.0 * t) } else { -9.8 }
            - 2e-4 * v * f64::abs(v))
            / 1e3;
        y += v / 1e3;
    }
    let phases = identify(&log, &[]).json()["phases"].clone();
    let kinds: Vec<&Value> = phases.as_array().unwrap().iter().map(|it| &it["kind"]).collect();
    let turn = kinds.iter().position(|kind| *kind != "rising").unwrap();
    assert!(turn > 0 && kinds[turn..].iter().all(|kind| *kind == "falling"), "{phases}");
    assert!(phases[0]["velocity"][0].as_f64().unwrap().abs() < 3.0, "{phases}");
}

#[test]
fn steady_motion_is_not_a_strong_drag_balanced_by_gravity() {
    let coasting = play_axes(60.0, |p, v, _, dt| *p += *v * dt);
    let run = identify(&rounded_positions(&coasting, 2), &[]);
    for candidate in candidates(&run) {
        let pull = candidate["gravity"][1].as_f64().unwrap();
        assert!(pull.abs() < 0.01 && candidate["damping_uncertainty"] != 0.0, "{candidate}");
    }
    assert!(lists(&run, "euler"), "{run:?}");
}

#[test]
fn springs_lift_and_flights_among_idle_rows() {
    let best = |case: &str, command: &str| {
        let run = crate::command::in_folder(&format!("tests/data/diagnosis/{case}"), command);
        assert!(run.status == 0 && run.number("explained") > 0.9, "{run:?}");
        candidates(&run)[0].clone()
    };
    let assert_near = |value: &Value, expected: f64, within: f64| {
        assert!((value.as_f64().unwrap() - expected).abs() <= within, "{value} is not {expected}");
    };
    assert_near(
        &best("idle-rows-win-the-fit", "identify log.csv --json")["gravity"][1],
        300.0,
        0.5,
    );
    let spring = best("measured-spring", "identify log.txt --json");
    assert_near(&spring["stiffness"], 49.0, 0.1);
    assert_near(&spring["damping"], 0.2, 0.02);
    assert_near(&spring["anchor"][0], 30.0, 0.01);
    let curving = best("sidespin", "identify log.csv --hz 240 --json");
    assert_near(&curving["lift_rate"], 0.3, 1e-6);
    assert_eq!([&curving["gravity"][0], &curving["gravity"][1]], [0.0, 0.0]);
    assert_eq!(best("minecraft-fall", "identify log.csv --json")["rule"], "minecraft");
}

#[test]
fn a_fit_that_explains_little_is_no_success() {
    // Half a second of free fall, and then a push that follows no law.
    let (mut y, mut v) = (100.0, 0.0);
    let rows = (0..600).map(|frame| {
        let t = f64::from(frame) / 60.0;
        v += if t < 0.5 { -9.81 } else { 30.0 * (t * t).sin().powi(3) } / 60.0;
        y += v / 60.0;
        format!("{t},{y}\n")
    });
    let run = identify(&format!("t,y\n{}", rows.collect::<String>()), &[]);
    assert!(run.status == 1 && run.number("explained") < 0.2, "{run:?}");
}
