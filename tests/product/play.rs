//! `diff` on ordinary play: what it names in real games, and the numbers in its fixes.

use serde_json::Value;

use crate::command::in_folder;

fn diff(folder: &str, logs: &str) -> Value {
    in_folder(&format!("tests/data/{folder}"), &format!("diff {logs} --json")).json()
}

fn of_game(game: &str, play: &str) -> Value {
    let slow = if game == "space-ship" { 30 } else { 60 };
    diff(&format!("games/{game}"), &format!("{play}-{slow}.log {play}-144.log"))
}

#[track_caller]
fn assert_fix(found: &Value, cause: &str, parts: &[&str]) {
    let (diagnosis, fix) = (&found["diagnosis"], found["diagnosis"]["fix"].as_str().unwrap_or(""));
    assert!(diagnosis["cause"] == cause && parts.iter().all(|it| fix.contains(it)), "{diagnosis}");
}

#[test]
fn a_fix_has_the_constants_of_the_games_source() {
    for play in ["scripted", "played1", "played2", "played3"] {
        // 2 px a frame.
        assert_fix(&of_game("breakout", play), "missing-dt", &["v.x = 120", "p += v * dt"]);
        // A flap of 5 px a frame, and a gravity of 20 of those a second.
        assert_fix(
            &of_game("flapping-bird", play),
            "missing-dt",
            &["v.y = -300", "v.y += 1200 * dt", "p += v * dt"],
        );
        assert_fix(&of_game("first-person", play), "extra-dt", &["v.z = lerp(v.z, -4.1"]);
        // -60 ln 0.95 is 3.078.
        assert_fix(&of_game("space-ship", play), "damping-per-step", &["v.x *= exp(-3."]);
    }
    // -60 ln 0.875 is 8.012. Only uneven frames show that it is the position that is lerped.
    assert_fix(
        &of_game("follow-camera", "played1"),
        "damping-per-step",
        &["p.x = lerp(p.x, target.x, 1 - exp(-8"],
    );
    let even = of_game("follow-camera", "scripted");
    assert!(
        even["diagnosis"]["rivals"][0]
            .as_str()
            .unwrap()
            .contains("lerp(p.x, target.x, 1 - exp(-8.01")
    );
}

#[test]
fn the_timing_of_keys_is_blamed_on_nothing() {
    for game in ["fixed-step", "godot-character", "substeps", "car"] {
        let found = of_game(game, "played1");
        assert!(
            found["verdict"] == "pass"
                && found["diagnosis"].is_null()
                && found["delay"].is_number(),
            "{found}"
        );
    }
    for feel in of_game("fixed-step", "scripted")["logs"].as_array().unwrap() {
        assert!((feel["top_speed"].as_f64().unwrap() / 480.0 - 1.0).abs() < 0.02, "{feel}");
    }
}

#[test]
fn a_rounded_velocity_a_lerp_and_a_push_on_uneven_frames() {
    assert_fix(
        &diff("diagnosis/velocity-rounded", "125.csv 333.csv"),
        "truncated-velocity",
        &["v -= 750 * dt"],
    );
    let lerp = diff("diagnosis/position-lerp", "60.log 144.log");
    assert_eq!(lerp["diagnosis"]["fix"], "x = lerp(x, 400.0, 1 - exp(-5.003 * dt))");
    // -144 ln 0.92 is 12.01.
    let tuned = diff("diagnosis/position-lerp", "60.log 144.log --tuned-hz 144");
    assert_fix(&tuned, "damping-per-step", &["exp(-12.01 * dt)"]);
    let held = diff("diagnosis/godot-uneven-frames", "60.log 144.log");
    assert_fix(&held, "missing-dt", &["v.y -= 300 * dt"]);
    assert!(held["diagnosis"]["finding"].as_str().unwrap().contains("`v.y -= 5`"), "{held}");
}
