//! A failed `check` names the bug that a hand-written loop has, and accuses a correct loop of nothing.

use crate::command::check;
use serde_json::Value;
use truearc_testing::game::{Frame, THROW, csv, exact, play_axes, rounded_positions, throw_with};

const KEPT: f64 = 0.7;

fn scenario() -> String {
    throw_with("linear", "retain = 0.7")
}

/// Damps by `factor(dt)`, adds `gravities` times gravity, and moves.
fn damped(hz: f64, gravities: f64, factor: impl Fn(f64) -> f64) -> Vec<Frame> {
    play_axes(hz, |p, v, g, dt| {
        *v = *v * factor(dt) + gravities * g * dt;
        *p += *v * dt;
    })
}

fn correct(hz: f64) -> Vec<Frame> {
    damped(hz, 1.0, |dt| KEPT.powf(dt))
}

fn changed(change: impl Fn([f64; 2]) -> [f64; 2]) -> Vec<Frame> {
    correct(60.0)
        .iter()
        .map(|frame| Frame { p: change(frame.p), v: change(frame.v), ..*frame })
        .collect()
}

/// Checks the log at full precision, and as positions to two decimals. Returns the first diagnosis.
#[track_caller]
fn assert_diagnosed(scenario: &str, frames: &[Frame], cause: &str, words: &str) -> Value {
    let diagnoses = [csv(frames), rounded_positions(frames, 2)].map(|log| {
        let run = check(scenario, log, &["--tolerance", "0.05"]);
        let diagnosis = run.json()["diagnosis"].clone();
        assert!(
            run.status == 1 && diagnosis["cause"] == cause && diagnosis.to_string().contains(words),
            "{run:?}"
        );
        diagnosis
    });
    diagnoses[0].clone()
}

#[test]
fn the_bias_of_a_rule_and_the_rate_that_passes() {
    let rate = -KEPT.ln();
    let euler =
        |hz| play_axes(hz, |p, v, g, dt| (*p, *v) = (*p + *v * dt, *v + (g - rate * *v) * dt));
    let semi_implicit = |hz| {
        play_axes(hz, |p, v, g, dt| {
            *v += (g - rate * *v) * dt;
            *p += *v * dt;
        })
    };
    type Game<'a> = &'a dyn Fn(f64) -> Vec<Frame>;
    let loops: [(&str, Game); 3] =
        [("euler", &euler), ("semi-implicit", &semi_implicit), ("bullet", &correct)];
    for (rule, game) in loops {
        let diagnosis = assert_diagnosed(&scenario(), &game(60.0), "rule-bias", "first-order");
        assert_eq!(diagnosis["rules"][0], rule);
        let hz = diagnosis["passing_hz"].as_f64().unwrap();
        assert_eq!(check(&scenario(), csv(&game(hz)), &["--tolerance", "0.05"]).status, 0);
        assert_eq!(check(&scenario(), csv(&game(hz / 2.0)), &["--tolerance", "0.05"]).status, 1);
    }
}

#[test]
fn damping_per_step() {
    assert_diagnosed(
        &scenario(),
        &damped(60.0, 1.0, |_| KEPT),
        "damping-per-step",
        "0.7 at every step",
    );
    let tuned_at_60 = damped(144.0, 1.0, |_| KEPT.powf(1.0 / 60.0));
    assert_diagnosed(&scenario(), &tuned_at_60, "damping-per-step", "right at 60 Hz");
    let by_rate = throw_with("linear", "rate = 0.2");
    assert_diagnosed(
        &by_rate,
        &damped(60.0, 1.0, |_| 1.0 - 0.2),
        "damping-per-step",
        "0.8 at every step",
    );
}

#[test]
fn another_engines_damping_number() {
    let by_rate = throw_with("linear", "rate = 0.2");
    assert_diagnosed(
        &by_rate,
        &damped(60.0, 1.0, |dt| 0.2f64.powf(dt)),
        "damping-convention",
        "keeps 20%",
    );
    assert_diagnosed(
        &by_rate,
        &damped(60.0, 1.0, |dt| 0.8f64.powf(dt)),
        "damping-convention",
        "`bullet`",
    );
    assert_diagnosed(
        &scenario(),
        &damped(60.0, 1.0, |dt| 1.0 - KEPT * dt),
        "damping-convention",
        "0.7 is meant as the share kept",
    );
}

#[test]
fn gravity_counted_twice() {
    assert_diagnosed(&scenario(), &damped(60.0, 2.0, |dt| KEPT.powf(dt)), "gravity-twice", "twice");
    assert_diagnosed(THROW, &damped(60.0, 2.0, |_| 1.0), "gravity-twice", "twice");
}

#[test]
fn a_flipped_axis_or_a_unit_factor() {
    assert_diagnosed(&scenario(), &changed(|[x, y]| [x, -y]), "flipped-axis", "--axes x,-y");
    assert_diagnosed(
        &scenario(),
        &damped(60.0, -1.0, |dt| KEPT.powf(dt)),
        "flipped-axis",
        "gravity",
    );
    assert_diagnosed(
        &scenario(),
        &changed(|[x, y]| [32.0 * x, 600.0 - 32.0 * y]),
        "flipped-axis",
        "factor of 32,",
    );
    assert_diagnosed(&scenario(), &changed(|[x, y]| [y, x]), "swapped-axes", "--axes y,x");
    assert_diagnosed(
        &scenario(),
        &changed(|p| p.map(|x| 100.0 * x)),
        "unit-factor",
        "--scale 0.01",
    );
    assert_eq!(
        check(
            &scenario(),
            csv(&changed(|[x, y]| [100.0 * x, -100.0 * y])),
            &["--scale", "0.01", "--axes", "x,-y"]
        )
        .status,
        0
    );
}

#[test]
fn a_log_one_frame_off() {
    let frames = correct(60.0);
    let relabelled = |state: usize, clock: usize| {
        frames.windows(2).map(|pair| Frame { t: pair[clock].t, ..pair[state] }).collect::<Vec<_>>()
    };
    assert_diagnosed(&scenario(), &relabelled(1, 0), "frame-off", "frame after");
    assert_diagnosed(&scenario(), &relabelled(0, 1), "frame-off", "frame before");
}

#[test]
fn a_drop_one_frame_off_is_told_from_bias_by_its_velocity() {
    let drop = "position = [10]\nvelocity = [0]\ngravity = [-9.81]\nduration = 2\nhz = 60\n";
    let diagnosis = |header: &str, velocity_lag: f64| {
        // The heights of explicit Euler, which are those of semi-implicit Euler a frame late.
        let row = |n: f64| {
            let (x, v) = (10.0 - 9.81 * n * (n - 1.0) / 7200.0, -9.81 * (n - velocity_lag) / 60.0);
            format!("{},{x},{v}\n", n / 60.0)
        };
        let rows: String = (1..=120).map(f64::from).map(row).collect();
        check(drop, format!("{header}\n{rows}"), &["--tolerance", "0.01"]).json()["diagnosis"]
            .clone()
    };
    assert_eq!(diagnosis("t,x,vx", 1.0)["cause"], "frame-off");
    assert_eq!(diagnosis("t,x,vx", 0.0)["cause"], "rule-bias");
    let unsure = diagnosis("t,x,other", 1.0);
    assert!(unsure["cause"] == "rule-bias" && unsure["rivals"].to_string().contains("frame off"));
}

#[test]
fn a_log_that_is_no_flight_is_given_no_cause() {
    let without_time = truearc_testing::game::print("t,x,y", &correct(60.0), |f| {
        format!("{},{},0", f.p[0], f.p[1])
    });
    for log in
        [csv(&changed(|_| [0.0; 2])), rounded_positions(&changed(|_| [0.0, 10.0]), 2), without_time]
    {
        let run = check(&throw_with("linear", "rate = 0.2"), log, &[]);
        assert!(run.status == 1 && run.json()["diagnosis"].is_null(), "{run:?}");
    }
}

#[test]
fn a_ball_that_never_settles_is_endless_jitter() {
    let floor = "[[wall]]\npoint = [0, 0]\nnormal = [0, 1]\nrestitution = 0.5\n";
    for (least_rebound, jitters) in [(1.0, true), (0.0, false)] {
        let frames = truearc_testing::game::play(60.0, 12.0, |p, v, dt| {
            v[1] -= 9.81 * dt;
            *p = [p[0] + v[0] * dt, p[1] + v[1] * dt];
            if p[1] < 0.0 {
                (p[1], v[1]) = (0.0, (-0.5 * v[1]).max(least_rebound));
            }
        });
        let result = check(&format!("{THROW}{floor}"), csv(&frames), &[]).json();
        assert_eq!(result["audit"]["endless_jitter"], jitters, "{result}");
    }
}

#[test]
fn a_linear_game_checked_against_fading() {
    assert_diagnosed(
        &throw_with("fading", "retain = 0.7"),
        &correct(60.0),
        "wrong-law",
        "follows the `linear` law",
    );
}

#[test]
fn a_bug_that_is_on_no_list_is_not_taken_for_one() {
    assert_diagnosed(
        &scenario(),
        &damped(60.0, 1.0, |dt| 0.6f64.powf(dt)),
        "other-constants",
        "rate is 0.51",
    );
    assert_diagnosed(
        &scenario(),
        &damped(60.0, 1.3, |dt| KEPT.powf(dt)),
        "other-constants",
        "gravity is (0, -12.7",
    );
    let wobbling: Vec<Frame> = correct(60.0)
        .iter()
        .map(|frame| Frame { p: frame.p.map(|x| x + (5.0 * frame.t).sin()), ..*frame })
        .collect();
    let run = check(&scenario(), csv(&wobbling), &[]);
    assert!(run.status == 1 && run.json()["diagnosis"].is_null(), "{run:?}");
}

#[test]
fn a_correct_loop_is_accused_of_nothing() {
    let rate = -KEPT.ln();
    let perfect: Vec<Frame> = correct(60.0)
        .iter()
        .map(|frame| Frame { p: exact(rate, frame.t).0, v: exact(rate, frame.t).1, ..*frame })
        .collect();
    for frames in [&correct(60.0), &correct(144.0), &perfect] {
        let run = check(&scenario(), csv(frames), &[]);
        assert!(run.status == 0 && run.json()["diagnosis"].is_null(), "{run:?}");
    }
    let in_f32: Vec<Frame> = perfect
        .iter()
        .map(|frame| Frame { p: frame.p.map(|x| (x as f32).into()), ..*frame })
        .collect();
    assert_eq!(
        check(&scenario(), csv(&in_f32), &["--tolerance", "1e-12"]).json()["diagnosis"]["cause"],
        "rounding"
    );

    // However tight the tolerance, an engine that was given the right number has only its bias.
    for engine in ["jolt", "rapier", "box2d-v3", "godot", "bullet", "chipmunk", "planck", "rk4"] {
        let log = std::fs::read(format!("tests/data/engines/{engine}_60hz.csv")).unwrap();
        let run = check(
            &format!("{THROW}[drag]\nengine = \"{engine}\"\ndamping = 0.2\n"),
            log,
            &["--tolerance", "1e-13"],
        );
        let diagnosis = &run.json()["diagnosis"];
        let is_named = diagnosis["cause"] == "rule-bias"
            && diagnosis["rules"].as_array().unwrap().contains(&engine.into());
        assert!(is_named || engine == "rk4" && diagnosis["cause"] == "rounding", "{run:?}");
    }
}

#[test]
fn bounces_are_audited_and_drawn() {
    let floor = "[[wall]]\npoint = [0, 0]\nnormal = [0, 1]\nrestitution = 0.8\n";
    let bouncing = |restitution: f64, gravities: f64| {
        play_axes(60.0, |p, v, g, dt| {
            *v += gravities * g * dt;
            *p += *v * dt;
            if *p < 0.0 && restitution > 0.0 {
                (*p, *v) = (0.0, -restitution * *v);
            }
        })
    };
    let run = |frames: &[Frame], flags: &[&str]| {
        check(&format!("{THROW}{floor}"), csv(frames), flags).json()
    };
    let faults = |result: &Value| {
        ["tunnelling", "gained_energy"].map(|fault| result["audit"][fault] == true)
    };

    let folder = tempfile::tempdir().unwrap();
    let plot = folder.path().join("bounce.svg");
    let sound = run(&bouncing(0.8, 1.0), &["--plot", plot.to_str().unwrap()]);
    let impact = (8.0 + (64.0 + 2.0 * 9.81 * 10.0f64).sqrt()) / 9.81;
    let first = &sound["audit"]["bounces"][0];
    assert!((first["exact_time"].as_f64().unwrap() - impact).abs() < 1e-12);
    assert!((first["time"].as_f64().unwrap() - impact).abs() < 1.0 / 60.0);
    assert!(faults(&sound) == [false; 2] && sound["passed"] == true, "{sound}");
    assert!(std::fs::read_to_string(plot).unwrap().contains("<svg"));

    let wrong = [(0.0, [true, false], "tunnelling"), (1.2, [false, true], "wrong-restitution")];
    for (restitution, expected, cause) in wrong {
        let result = run(&bouncing(restitution, 1.0), &[]);
        assert!(faults(&result) == expected && result["diagnosis"]["cause"] == cause, "{result}");
    }
    assert_eq!(run(&bouncing(0.8, 2.0), &[])["diagnosis"]["cause"], "gravity-twice");
}
