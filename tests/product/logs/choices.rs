//! Where a log has several readings, the likeliest is taken, and a tie is an error that names both.

use truearc::Scenario;
use truearc::log::{Log, LogOptions};

use super::printed::{assert_reads, assert_refused, frames, log, scenario};
use crate::command::{check, identify, in_folder};
use truearc_testing::game::{Frame, fill, print};

fn read(text: &str) -> Log {
    Log::read(text, &LogOptions::default()).unwrap_or_else(|error| panic!("{error}\n{:.200}", text))
}

/// A wait of a second and a half and then a run along x, in frames that jitter and are now and then
/// dropped. `step` is how far a frame of some length takes the body.
fn played(hz: f64, step: fn(f64) -> f64) -> Vec<Frame> {
    let (mut random, mut t, mut x) = (fastrand::Rng::with_seed(1), 0.0, 400.0);
    let frame = |n: usize| {
        let dt = (0.98 + 0.04 * random.f64()) / hz * if n % 97 == 50 { 2.0 } else { 1.0 };
        t += dt;
        x += if t > 1.5 { step(dt) } else { 0.0 };
        Frame { n, t, p: [x, 300.0], v: [0.0; 2] }
    };
    (0..3 * hz as usize).map(frame).collect()
}

#[test]
fn a_played_game_keeps_its_axes_and_its_printed_times() {
    let shapes = [
        ("game.js:42 MS1 $x $y", 5e-5, 2),
        ("main.ts?t=1712345678901:42 MS1 $x $y 0", 5e-5, 3),
        ("MS1 $x $y game.js:42:13", 5e-5, 2),
        ("$whole_ms $x $y", 5e-4, 2),
        ("$whole_ms [$x, $y]", 5e-4, 2),
        ("$t\t$x\t$y", 5e-7, 2),
        ("[$t, $x, $y, 0]", 5e-7, 3),
        (
            "$t ($x, $y, 0.00)\nUnityEngine.Debug:Log (object)\nP:Update () (at Assets/P.cs:41)\n",
            5e-7,
            3,
        ),
        ("$t ($x, $y, 0.00)\n\n(Filename: Assets/PositionLog.cs Line: 41)\n", 5e-7, 3),
    ];
    let steps: [fn(f64) -> f64; 3] = [|dt| 90.0 * dt, |_| 2.0, |_| 0.0];
    for (row, error, axes) in shapes {
        for (hz, step) in [30.0, 60.0, 144.0].into_iter().zip(steps) {
            let frames = played(hz, step);
            let line = |it: &Frame| fill(&row.replace("MS1", &format!("{:.1}", 1e3 * it.t)), it);
            let log = read(&print("", &frames, line));
            assert!((log.time_error / error - 1.0).abs() < 1e-9, "{row}: {}", log.time_error);
            assert_eq!(log.rows.len(), frames.len(), "{row}");
            for (state, frame) in log.states().zip(&frames) {
                assert!((state.time() - frame.t).abs() <= 1.001 * error, "{}", log.summary());
                assert!((state.position()[0] - frame.p[0]).abs() < 1e-6, "{}", log.summary());
                assert_eq!((state.position()[1], state.position().len()), (300.0, axes), "{row}");
            }
        }
    }
}

#[test]
fn the_scenario_chooses_among_columns_without_names() {
    for row in ["$x,$y", "$x,$y,0", "$x,$y,$t,7", "$x $y $u $v", "7 $ms $x $y", "$x 0 $y"] {
        assert_reads(&check(&scenario(), log("", row), &[]), &frames(), row.contains("$u"));
    }
    let alone = Log::read_for(
        &Scenario::from_toml(&scenario()).unwrap(),
        &log("t,position", "$t,$y"),
        &LogOptions::default(),
    );
    assert_eq!(alone.unwrap().position.present, [false, true, false]);
}

#[test]
fn no_column_is_passed_over_to_suit_the_scenario() {
    for row in ["$t,$y,$x", "$t,$x,$v", "$t ($y, $x)"] {
        assert_eq!(check(&scenario(), log("", row), &[]).status, 1, "{row}");
    }
}

#[test]
fn a_tie_names_both_readings_and_the_flags_for_each() {
    // Either x runs at a unit a second, or it is the time.
    let text = log("", "($t, $x, $y)");
    let words = ["two ways", "--columns t,x,y", "--columns x,y,z --hz N"];
    assert_refused(&identify(&text, &[]), &words);
    for (flags, gravity) in [("--columns t,x,y", 1), ("--columns x,y,z --hz 60", 2)] {
        let found = identify(&text, &flags.split(' ').collect::<Vec<_>>()).json();
        let found = found["candidates"][0]["gravity"][gravity].as_f64().unwrap();
        assert!((found + 9.81).abs() < 0.05, "{flags}: {found}");
    }
    let by_twos = print("t,y", &frames(), |it| fill(&format!("{},$y", 2 * it.n), it));
    assert_refused(
        &identify(&by_twos, &[]),
        &["two ways", "`t` in milliseconds", "--time-unit ms"],
    );
}

#[test]
fn files_that_were_misread() {
    let cases = [
        ("json-array-of-arrays", "log.json", LogOptions::default(), 300.0, 1),
        ("first-column-is-x", "log.csv", LogOptions::default().hz(50.0), -9.81, 1),
        ("unreal-log-file", "log.txt", LogOptions::default(), -980.0, 2),
    ];
    for (folder, file, options, gravity, axis) in cases {
        let text = std::fs::read_to_string(format!("tests/data/reading/{folder}/{file}")).unwrap();
        let states: Vec<_> = Log::read(&text, &options).unwrap().states().collect();
        // Twice the second divided difference of a parabola is its acceleration.
        let [a, b, c] = [0, 20, 40].map(|row| (states[row].time(), states[row].position()[axis]));
        let found = 2.0 * ((c.1 - b.1) / (c.0 - b.0) - (b.1 - a.1) / (b.0 - a.0)) / (c.0 - a.0);
        assert!((found / gravity - 1.0).abs() < 0.02, "{folder}: {found}");
    }
}

#[test]
fn a_velocity_alone_is_judged() {
    for (header, row) in [("t,vx,vy", "$t,$u,$v"), ("", "$t vel=($u, $v)")] {
        assert_eq!(check(&scenario(), log(header, row), &[]).status, 0, "{row}");
        assert_eq!(
            check(&scenario(), log(header, &row.replace("$u", "3")), &[]).status,
            1,
            "{row}"
        );
        let logs = [read(&log(header, row)), read(&log(header, row))];
        assert!(logs[0].position.is_empty());
        assert_eq!(
            truearc::study::diff(&logs, None).unwrap().verdict,
            truearc::Verdict::Inconclusive
        );
    }
    let run = |command| {
        in_folder(
            "tests/data/reading/velocity-alone",
            &format!("{command} --hz 60 --columns vx,vy,vz"),
        )
    };
    assert!(run("check s.toml velocity.txt").output.starts_with("failed: velocity"));
    // The game lerps the whole velocity towards (6, 0) at a rate of 5, under a gravity of 24.
    let found = run("identify velocity.txt --json").json();
    let mut candidates = found["candidates"].as_array().unwrap().iter();
    let best = candidates.find(|it| it["rule"] == "semi-implicit").unwrap();
    for (value, expected) in
        [(&best["damping"], 5.0), (&best["gravity"][0], 30.0), (&best["gravity"][1], -24.0)]
    {
        assert!((value.as_f64().unwrap() - expected).abs() < 1e-3, "{best}");
    }
}
