//! The numbers of `convert`, `aim` and `identify`, typed into loops that step as the engines do.

use crate::command::{Run, identify};
use truearc_testing::game::{THROW, csv, play_axes, throw_with};

fn run(line: &str, input: &str) -> Run {
    crate::command::truearc(&line.split(' ').collect::<Vec<_>>(), input.as_bytes())
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-7, "{found}, not {expected}");
}

fn peak(mut speed: f64, mut step: impl FnMut(&mut f64) -> f64) -> f64 {
    let mut height = 0.0;
    while let rise = step(&mut speed)
        && rise > 0.0
    {
        height += rise;
    }
    height
}

#[test]
fn convert_allows_for_a_godot_project_both_ways() {
    let kept = |damping: f64, hz: f64| (1.0 - damping / hz).powf(hz);
    for (flag, project) in
        [("", 0.1), (" --project-damping 0", 0.0), (" --project-damping 0.3", 0.3)]
    {
        for godot in ["godot", "godot-jolt"] {
            let convert = |rules: String| {
                run(&format!("convert {rules} --damping 0.5 --hz 50 --to-hz 120 --json{flag}"), "")
            };
            let into = convert(format!("--from unity --to {godot}")).number("damping");
            assert_near(kept(into + project, 120.0), kept(0.5, 50.0));
            let out = convert(format!("--from {godot} --to unity")).number("damping");
            assert_near(kept(out, 120.0), kept(0.5 + project, 50.0));
        }
    }
    assert_eq!(run("convert --from godot --damping 0.2 --hz 60 --json", "").number("damping"), 0.2);
    assert_eq!(run("convert --from jolt --damping 1 --hz 60 --project-damping 0", "").status, 2);
}

#[test]
fn a_drag_weaker_than_the_project_s_needs_the_mode_replace() {
    let convert = "convert --from jolt --to godot --damping 0.05 --hz 60 --json";
    let aim = "aim - --target 20,5 --time 1 --rule godot --json";
    let scenario = throw_with("linear", "rate = 0.05");
    for line in [convert, aim] {
        let refused = run(line, &scenario);
        assert!(
            refused.status == 1 && refused.messages.contains("Replace, and type 0.05"),
            "{refused:?}"
        );
        assert_eq!(run(&format!("{line} --project-damping 0"), &scenario).number("damping"), 0.05);
    }
}

#[test]
fn a_jump_aimed_for_godot_peaks_there_in_a_default_project() {
    for (line, project, own) in [
        ("aim --time 0.4", 0.1, 0.0),
        ("aim --time 0.4 --project-damping 0", 0.0, 0.0),
        ("aim -", 0.1, 0.4),
    ] {
        let scenario = format!("{THROW}[drag]\nengine = \"godot\"\ndamping = 0.5\n");
        let jump = run(&format!("{line} --height 64 --rule godot --json"), &scenario);
        assert_eq!(jump.number("damping"), own);
        let height = peak(jump.number("speed"), |v| {
            *v = *v * (1.0 - (own + project) / 60.0) - jump.number("gravity") / 60.0;
            *v / 60.0
        });
        assert_near(height, 64.0);
    }
}

#[test]
fn gamemaker_s_constants_count_per_step() {
    let jump = run("aim --height 64 --time 0.4 --rule gamemaker --hz 30 --json", "");
    let height = peak(jump.number("speed"), |v| {
        *v -= jump.number("gravity");
        *v
    });
    assert_near(height, 64.0);
    let shot = run("aim - --target 20,5 --time 1 --rule gamemaker --json", THROW).json();
    let [vx, vy] = [0, 1].map(|axis| shot["solutions"][0]["velocity"][axis].as_f64().unwrap());
    assert_near(60.0 * vx, 20.0);
    assert_near((1..=60).map(|n| vy - 9.81 / 3600.0 * f64::from(n)).sum(), -5.0);
}

#[test]
fn a_default_unity_project_steps_at_50_hz() {
    let moved = run("convert --from jolt --to unity --damping 2 --hz 144 --json", "");
    assert_near((1.0 - moved.number("damping") / 50.0).powi(50), (1.0 - 2.0 / 144.0_f64).powi(144));
    let jump = run("aim --height 2 --time 0.4 --rule unity --json", "");
    let height = peak(jump.number("speed"), |v| {
        *v -= jump.number("gravity") / 50.0;
        *v / 50.0
    });
    assert_near(height, 2.0);
}

#[test]
fn a_clamp_that_is_in_the_way_is_named() {
    let pixels = THROW.replace("-9.81", "-980");
    for goal in [
        "--height 64 --time 0.4",
        "--height 25 --time 0.4",
        "--height 64",
        "--target 300,10 --time 1",
        "--target 300,10 --angle 45",
        "--target 30,10 --apex 64",
    ] {
        let refused = run(&format!("aim - {goal} --rule planck"), &pixels);
        assert!(refused.status == 1 && refused.output.is_empty(), "{goal}: {refused:?}");
        assert!(refused.messages.contains("clamps speeds to 120"), "{goal}: {refused:?}");
    }
    assert!(run("aim - --height 6 --rule planck --json", &pixels).number("speed") < 120.0);
}

#[test]
fn identify_says_what_to_type() {
    for (total, typed, mode) in [(0.5, 0.4, "combine"), (0.0, 0.0, "replace")] {
        let log = csv(&play_axes(60.0, |p, v, g, dt| {
            *v = *v * (1.0 - total * dt) + g * dt;
            *p += *v * dt;
        }));
        let found = identify(&log, &[]).json();
        let to_type = |rule: &str| {
            let mut candidates = found["candidates"].as_array().unwrap().iter();
            candidates.find(|it| it["rule"] == rule).unwrap()["to_type"].clone()
        };
        assert_near(to_type("godot")["damping"].as_f64().unwrap(), typed);
        assert_eq!(to_type("godot")["damp_mode"], mode);
        if total == 0.0 {
            assert_near(to_type("gamemaker")["gravity"][1].as_f64().unwrap(), -9.81 / 3600.0);
        }
    }
}
