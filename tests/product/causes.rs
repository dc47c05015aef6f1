//! `check` on loops that once got a wrong cause or none, and on loops that have no bug at all.

use std::fmt::Write as _;

use crate::command::{Run, check, in_folder};
use fastrand::Rng;
use serde_json::Value;
use strum::VariantArray;
use truearc::log::Log;
use truearc::study::{self, Cause, Diagnosis};
use truearc::{Check, Collision, Rule, Scenario, Simulation};
use truearc_testing::game::THROW;

fn diagnosis_of(run: &Run) -> Value {
    assert_eq!(run.status, 1, "{run:?}");
    run.json()["diagnosis"].clone()
}

fn in_case(case: &str, files: &str) -> Value {
    diagnosis_of(&in_folder(
        &format!("tests/data/diagnosis/{case}"),
        &format!("check {files} --json"),
    ))
}

#[track_caller]
fn assert_alone(diagnosis: &Value, cause: &str, words: &str) {
    let is_whole = diagnosis["also"] == serde_json::json!([]) && diagnosis["unexplained"].is_null();
    assert!(
        diagnosis["cause"] == cause && is_whole && diagnosis.to_string().contains(words),
        "{diagnosis}"
    );
}

#[test]
fn a_velocity_that_is_made_whole() {
    assert_alone(&in_case("cause-int-velocity", "s.toml log.csv"), "truncated-velocity", "cut");
    for log in ["s.toml 125.csv", "s.toml 333.csv"] {
        assert_alone(&in_case("velocity-rounded", log), "truncated-velocity", "is rounded");
    }
}

#[test]
fn a_lerp_of_the_whole_velocity() {
    let steered = in_case("lerp-caps-the-fall", "s.toml log.txt");
    assert_alone(&steered, "wrong-axis", "speed of 4.8");
    assert_eq!(steered["fix"], "v.x = lerp(v.x, 6.0, 1 - exp(-5 * dt))");
    let straight = in_case("lerp-caps-the-fall", "straight.toml straight.txt");
    assert_alone(&straight, "wrong-axis", "the drag's rate is 5, not 0");
    assert_eq!(straight["fix"], "v.x *= exp(-5 * dt); v.z *= exp(-5 * dt)");
}

#[test]
fn a_pendulum_and_a_floor_of_tiles_have_no_bug() {
    assert_alone(
        &in_case("pendulum-loses-energy", "s.toml log.csv"),
        "rule-bias",
        "lost 84% of its energy",
    );
    assert_alone(&in_case("check-slow-on-tiles", "s.toml log.csv"), "rule-bias", "`semi-implicit`");
}

/// A log of drawn frames. `frame` takes the state `[x, y, vx, vy]`, the time and the frame's length.
fn drawn(
    hz: f64,
    jitter: f64,
    mut frame: impl FnMut(&mut [f64; 4], f64, f64) -> [f64; 2],
) -> String {
    let (mut state, mut time, mut random) = ([0.0, 10.0, 12.0, 8.0], 0.0, Rng::with_seed(1));
    let mut log = String::from("t,x,y\n0,0,10\n");
    while time < 4.0 {
        let dt = (1.0 + jitter * (random.f64() - 0.5)) / hz;
        let [x, y] = frame(&mut state, time, dt);
        time += dt;
        let _ = writeln!(log, "{time:.6},{x:.4},{y:.4}");
    }
    log
}

fn step([x, y, vx, vy]: &mut [f64; 4], gravity: f64, dt: f64) -> [f64; 2] {
    *vy += gravity * dt;
    (*x, *y) = (*x + *vx * dt, *y + *vy * dt);
    [*x, *y]
}

#[test]
fn a_fixed_step_that_is_logged_once_a_drawn_frame() {
    const STEP: f64 = 1.0 / 60.0;
    for (hz, jitter) in [(144.0, 0.0), (144.0, 0.4), (45.0, 0.0), (60.0, 0.4)] {
        let diagnosis = |gravity: f64, keeps_remainder: bool, blends: bool| {
            let (mut owed, mut old) = (0.0, [0.0, 10.0]);
            let log = drawn(hz, jitter, |state, _, dt| {
                owed += dt;
                while owed >= STEP {
                    old = [state[0], state[1]];
                    step(state, gravity, STEP);
                    owed = if keeps_remainder { owed - STEP } else { 0.0 };
                }
                let weight = if blends { owed / STEP } else { 1.0 };
                [0, 1].map(|axis| old[axis] + weight * (state[axis] - old[axis]))
            });
            diagnosis_of(&check(THROW, log, &["--tolerance", "0.05"]))
        };
        for blends in [false, true] {
            assert_alone(&diagnosis(-9.81, true, blends), "rule-bias", "once a drawn frame");
        }
        assert_alone(&diagnosis(-9.81, false, false), "wrong-rate", "1/60 s");
        if hz == 144.0 {
            assert_alone(&diagnosis(-9.81, false, false), "wrong-rate", "left over");
            assert_alone(&diagnosis(-19.62, true, false), "gravity-twice", "19.62");
        }
    }
}

#[test]
fn a_duration_that_is_counted_in_frames() {
    let scenario =
        format!("{THROW}[[input]]\nat = 0.5\nuntil = 0.75\nacceleration = {{ y = 30 }}\n");
    for (hz, jitter) in [(144.0, 0.0), (30.0, 0.0), (90.0, 0.4)] {
        let mut frames_left = 15;
        let log = drawn(hz, jitter, |state, time, dt| {
            let is_on = time > 0.499_999 && frames_left > 0;
            frames_left -= i32::from(is_on);
            step(state, if is_on { 30.0 - 9.81 } else { -9.81 }, dt)
        });
        assert_alone(
            &diagnosis_of(&check(&scenario, log, &[])),
            "frame-timer",
            "15 of them are 0.25 s",
        );
    }
}

#[test]
fn bugs_that_make_the_same_log_are_rivals() {
    let log = drawn(120.0, 0.0, |state, _, dt| step(state, -19.62, dt));
    let at_its_own_rate = diagnosis_of(&check(&THROW.replace("60", "120"), &log, &[]));
    assert_alone(
        &at_its_own_rate,
        "gravity-twice",
        "right at 60 Hz; the log runs at 120 Hz; a log at another rate",
    );
    assert_alone(&diagnosis_of(&check(THROW, &log, &[])), "missing-dt", "counted twice");
}

#[test]
fn an_engines_solver_is_no_bug_of_a_loop() {
    let floor = "[[wall]]\npoint = [0, 0]\nnormal = [0, 1]\nrestitution = 0.8\n";
    for engine in ["box2d-v3", "chipmunk", "jolt", "physx", "pybox2d", "rapier"] {
        let scenario =
            format!("radius = 0.5\n{THROW}[drag]\nengine = \"{engine}\"\ndamping = 0.2\n{floor}");
        let log = std::fs::read(format!("tests/data/engines/bounce/{engine}_60hz.csv")).unwrap();
        for flags in
            [&[][..], &["--tolerance", "0.01"], &["--lines", "1-240", "--tolerance", "0.01"]]
        {
            let diagnosis = &check(&scenario, &log, flags).json()["diagnosis"];
            let allowed = ["rule-bias", "wrong-restitution", "wrong-radius", "contact-friction"];
            assert!(
                diagnosis["cause"].as_str().is_none_or(|it| allowed.contains(&it)),
                "{diagnosis}"
            );
        }
    }
}

/// The causes that `check` gives to what `simulate` prints, if the rule can run the scenario.
fn causes_of(scenario: &Scenario, simulation: Simulation) -> Option<Vec<Diagnosis>> {
    let mut steps = simulation.run(scenario).ok()?;
    let states: Vec<_> = steps.by_ref().collect::<Result<_, _>>().ok()?;
    steps.clamp_note().is_none().then_some(())?;
    let log = Log::from_frames(states.iter().map(|it| (it.time(), it.position(), it.velocity())))
        .unwrap();
    let report = study::check(Check::new(scenario), &log).ok()?;
    Some(
        report
            .diagnosis
            .into_iter()
            .flat_map(|first| [vec![first.clone()], first.also])
            .flatten()
            .collect(),
    )
}

#[test]
fn a_simulation_is_accused_of_no_bug_that_it_lacks() {
    let read = |path: &str| Scenario::from_toml(&std::fs::read_to_string(path).unwrap()).unwrap();
    let cases = ["cause-1-not-1", "cause-radius-5-not-5", "check-slow-on-tiles"];
    let cases = cases.map(|case| read(&format!("tests/data/diagnosis/{case}/s.toml")));
    let mut runs: Vec<_> =
        cases.iter().map(|it| (it, Simulation::new("semi-implicit".parse().unwrap()))).collect();

    let names = [
        "ball-in-room",
        "breakout",
        "camera",
        "character",
        "controller",
        "engine-roll-down",
        "engine-throw",
        "platformer",
        "ramp",
        "shell",
        "top-down-brake",
    ];
    let catalogue = names.map(|name| read(&format!("data/scenarios/{name}.toml")));
    // A rule with a rate of its own brings a drag of its own too.
    let rules: Vec<Rule> = Rule::all().filter(|rule| rule.fixed_hz().is_none()).collect();
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let mut random = Rng::with_seed(setting("BUG_SEED", 1));
    for scenario in (0..setting("BUG_ROUNDS", 3)).flat_map(|_| cases.iter().chain(&catalogue)) {
        let (rule, way) =
            (random.choice(&rules).unwrap(), random.choice(Collision::VARIANTS).unwrap());
        runs.push((scenario, Simulation::new(*rule).collision(*way)));
    }
    for (scenario, simulation) in runs {
        for Diagnosis { cause, finding, .. } in
            causes_of(scenario, simulation).into_iter().flatten()
        {
            let is_its_own =
                matches!(cause, Cause::LateBounce | Cause::Tunnelling | Cause::UnstableStep);
            assert!(
                !cause.is_bug() || is_its_own,
                "{simulation:?} on {}: {finding}",
                scenario.description()
            );
        }
    }
}
