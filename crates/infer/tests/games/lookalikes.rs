//! Loops whose logs resemble another loop's.

use truearc::log::Log;
use truearc::study::{self, Difference};

/// Logs `step`, which is given the time and dt, for six seconds. Frames vary by the share `jitter`.
fn logged(hz: f64, jitter: f64, mut step: impl FnMut(f64, f64) -> [f64; 2]) -> Log {
    let (mut random, mut time) = (fastrand::Rng::with_seed(7), 0.0);
    let frames = (0..(6.0 * hz) as usize).map(|_| {
        let dt = (1.0 + jitter * (2.0 * random.f64() - 1.0)) / hz;
        time += dt;
        (time, step(time, dt).map(|it| (it * 1e4).round() / 1e4), [])
    });
    Log::from_frames(frames.collect::<Vec<_>>()).unwrap()
}

fn cause_and_fix(found: &Difference) -> (String, &str) {
    let diagnosis = found.diagnosis.as_ref().unwrap_or_else(|| panic!("{found}"));
    (diagnosis.cause.to_string(), &diagnosis.fix)
}

/// Two jumps, each with 8 added to its speed in every frame for which the key is held.
fn held_jumps(hz: f64, jitter: f64, wait: f64) -> Log {
    let (mut y, mut v) = (0.0_f64, 0.0);
    logged(hz, jitter, |time, dt| {
        let is_held = time > wait && (time - wait) % 2.5 < 0.28;
        v = if is_held && y == 0.0 { 420.0 } else { v } - 1200.0 * dt + 8.0 * f64::from(is_held);
        y = (y + v * dt).max(0.0);
        [0.0, y]
    })
}

/// At 60 and 75 Hz every speed is a whole number. At 144 Hz the push all but cancels gravity, so uneven
/// frames make it look like a drag.
#[test]
fn a_push_while_a_key_is_held_lacks_dt() {
    for (hz, jitter, wait) in [(75.0, 0.0, 1.1), (144.0, 0.03, 1.6)] {
        let logs = [held_jumps(60.0, jitter, 1.1), held_jumps(hz, jitter, wait)];
        let found = study::diff(&logs, None).unwrap();
        let (cause, fix) = cause_and_fix(&found);
        let push = fix
            .strip_prefix("v.y += ")
            .and_then(|it| it.strip_suffix(" * dt")?.parse::<f64>().ok());
        assert!(
            cause == "missing-dt" && (push.unwrap() / (8.0 * 60.0) - 1.0).abs() < 0.01,
            "{found}"
        );
    }
}

#[test]
fn a_camera_that_closes_a_share_of_a_gap_is_a_lerp() {
    let logs = [60.0, 144.0].map(|hz| {
        let mut p = [0.0; 2];
        logged(hz, 0.03, |time, _| {
            let moves = f64::from(time > 1.0) + f64::from(time > 3.0);
            p = [0, 1].map(|axis| p[axis] + 0.1 * ([300.0, 100.0][axis] * moves - p[axis]));
            p
        })
    });
    let found = study::diff(&logs, None).unwrap();
    let (cause, fix) = cause_and_fix(&found);
    assert!(cause == "damping-per-step" && fix.contains("lerp(p"), "{found}");
}

#[test]
fn a_fixed_step_that_is_logged_as_it_is_drawn_is_identified_at_its_own_rate() {
    let (mut p, mut v, mut owed) = ([0.0; 2], [12.0, 40.0], 0.0);
    let log = logged(144.0, 0.0, |_, dt| {
        owed += dt;
        while owed >= 0.02 {
            owed -= 0.02;
            v = [v[0], v[1] - 9.81 * 0.02].map(|it| it * (1.0 - 0.5 * 0.02));
            p = [0, 1].map(|axis| p[axis] + v[axis] * 0.02);
        }
        p
    });
    let found = study::identify(&log, &Default::default()).unwrap();
    assert_eq!((found.hz, found.noise), (50.0, None), "{found}");
    let best = &found.candidates[0];
    assert!((best.damping.unwrap() - 0.5).abs() < 0.01, "{found}");
    assert!((best.gravity[1] + 9.81).abs() < 0.11, "{found}");
}

/// An engine takes 30% of a penetration away at each step, whatever the rate.
#[test]
fn a_contact_solver_is_no_lerp() {
    let logs = [60.0, 144.0].map(|hz| {
        let (mut y, mut v) = (0.0, 300.0);
        logged(hz, 0.0, |_, dt| {
            v = if y < 0.0 { 0.0 } else { v - 980.0 * dt };
            y = if y < 0.0 { 0.7 * y } else { y + v * dt };
            [0.0, y]
        })
    });
    let found = study::diff(&logs, None).unwrap();
    assert!(found.passed, "{found}");
}

/// The one kick is by chance in the ratio of the frames' lengths.
#[test]
fn a_random_kick_from_the_floor_has_no_cause() {
    let logs = [(60.0, 3.0), (120.0, 1.5)].map(|(hz, kick)| {
        let (mut p, mut v) = ([0.0, 30.0], [1.5, 5.0]);
        logged(hz, 0.0, |_, dt| {
            v = if p[1] < 0.0 && v[1] < 0.0 { [v[0] + kick, -0.8 * v[1]] } else { v };
            v[1] -= 10.0 * dt;
            p = [0, 1].map(|axis| p[axis] + v[axis] * dt);
            p
        })
    });
    let found = study::diff(&logs, None).unwrap();
    assert!(!found.passed && found.diagnosis.is_none(), "{found}");
}

#[test]
fn the_rest_of_a_long_play_is_said_not_to_be_judged() {
    let logs = [(60.0, 1.0), (144.0, 1.7)].map(|(hz, wait): (f64, f64)| {
        let frames = (0..(200.0 * hz) as usize).map(|frame| frame as f64 / hz);
        let frames = frames.map(|time| (time, [2.0 * (time - wait).max(0.0), 0.0], []));
        Log::from_frames(frames.collect::<Vec<_>>()).unwrap()
    });
    let found = study::diff(&logs, None).unwrap();
    // 20,000 rows at 144 Hz.
    assert!(found.not_judged.iter().any(|it| it == "from t = 138.9 on"), "{found}");
}
