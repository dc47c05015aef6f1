//! Keys, rates, and games that can show nothing.

use std::cell::RefCell;

use truearc::{Keys, Probe, Verdict};

fn walker() -> impl FnMut(f64, &Keys) -> [(&'static str, f64); 1] {
    let mut x = 0.0;
    move |dt, keys| {
        x += if keys.down("right") { 100.0 * dt } else { 0.0 };
        [("x", x)]
    }
}

#[test]
fn keys_are_down_for_as_long_as_they_say() {
    for (keys, seconds) in [
        (&["right@0.5-1.5"][..], 1.0),
        (&["right@0.5"], 0.1),
        (&["right@ 1s - 2s"], 1.0),
        (&["right@2-"], 1.0),
        (&["right"], 3.0),
        (&["right@0-1", "right@0.5-2"], 2.0),
        (&["right@1-1.001"], 1.0 / 30.0),
    ] {
        let first_run = RefCell::new(None);
        let timed = || {
            let (mut down, mut time, first_run) = (0.0, 0.0, &first_run);
            move |dt: f64, keys: &Keys| {
                (down, time) = (down + f64::from(keys.down("right")) * dt, time + dt);
                if time > 2.999 {
                    first_run.borrow_mut().get_or_insert(down);
                }
                [("x", down)]
            }
        };
        Probe::new(keys.iter().copied()).duration(3.0).run(timed).unwrap();
        assert!((first_run.take().unwrap() - seconds).abs() < 1e-9, "{keys:?}");
    }
}

#[test]
fn bad_settings_are_named() {
    let keyed = |key: &str| Probe::new([key]);
    for (probe, words) in [
        (keyed("@1-2"), "needs a name"),
        (keyed("right@a-b"), "times in seconds"),
        (keyed("right@2-1"), "down before it comes up"),
        (keyed("right@nan-1"), "times in seconds"),
        (keyed("right@5-6").duration(3.0), "the run ends at 3 s"),
        (keyed("right").duration(f64::NAN), "duration"),
        (keyed("right").duration(1e9), "the limit is"),
        (keyed("right@1e300"), "down before"),
        (keyed("right@1e9"), "the limit is"),
        (keyed("right").rates([0.0]), "rates"),
        (keyed("right").rates([60.0]), "a second rate"),
        (keyed("right").tuned_hz(-1.0), "tuned_hz"),
        (keyed("right").tolerance(-1.0), "tolerance"),
    ] {
        let message = probe.run(walker).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn any_rates_give_a_verdict() {
    for rates in [
        &[144.0][..],
        &[59.94, 60.0],
        &[1.0, 2.0],
        &[50.0, 165.0],
        &[5000.0, 10_000.0],
        &[10.0, 1000.0],
    ] {
        let probed = Probe::new(["right@1-3"])
            .duration(5.0)
            .rates(rates.iter().copied())
            .run(walker)
            .unwrap();
        assert!(probed.passed, "{rates:?}: {probed}");
    }
}

#[test]
fn a_game_in_which_only_clocks_move_is_inconclusive() {
    let probed = Probe::new(["left"]).run(|| {
        let (mut time, mut frame) = (0.0, 0.0);
        move |dt: f64, _: &Keys| {
            (time, frame) = (time + dt, frame + 1.0);
            [("t", time), ("frame", frame), ("dt", dt), ("fps", 1.0 / dt), ("x", 3.0)]
        }
    });
    let probed = probed.unwrap();
    assert!(
        probed.verdict == Verdict::Inconclusive && probed.reason.starts_with("nothing moves"),
        "{probed}"
    );
}

#[test]
fn a_game_that_differs_from_itself_is_inconclusive() {
    let mut random = fastrand::Rng::with_seed(1);
    let probed = Probe::new(["right"]).run(|| {
        let (mut walk, speed) = (walker(), random.f64());
        move |dt: f64, keys: &Keys| walk(dt * speed, keys)
    });
    let probed = probed.unwrap();
    assert!(
        probed.verdict == Verdict::Inconclusive && probed.reason.contains("two identical runs"),
        "{probed}"
    );
}

#[test]
fn a_key_that_changes_nothing_is_not_judged() {
    let probed = Probe::new(["right@0-1", "jmup@1-2"]).run(walker).unwrap();
    assert_eq!(probed.not_judged, ["the key `jmup`, which changes nothing"]);
}

#[test]
fn a_value_that_is_not_finite_fails() {
    for lost in [f64::NAN, f64::INFINITY] {
        let probed = Probe::new(["right@1-2"]).run(|| {
            let mut walk = walker();
            move |dt: f64, keys: &Keys| {
                walk(dt, keys).map(|(name, x)| (name, if x > 50.0 { lost } else { x }))
            }
        });
        assert!(probed.unwrap().to_string().starts_with("failed: `x` is not finite, from t = 1.5"));
    }
}

#[test]
fn names_must_stay_the_same() {
    let fickle = || |_: f64, keys: &Keys| [(if keys.down("right") { "a" } else { "b" }, 1.0)];
    assert!(Probe::new(["right@1-2"]).run(fickle).unwrap_err().to_string().contains("in frame 61"));
}
