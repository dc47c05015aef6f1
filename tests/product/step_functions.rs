//! What a game's test suite calls: assertions on its own step function.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::Vec2;
use nalgebra::Vector2;
use truearc::{
    Check, Drag, ErrorKind, Observation, Scenario, VelocityFunction, assert_follows,
    assert_frame_rate_independent, assert_order, exact_step,
};
use truearc_testing::throw;

const GRAVITY: Vec2 = Vec2::new(0.0, -9.81);

fn arrow() -> Scenario {
    throw(Drag::linear().rate(0.7)).build().unwrap()
}

fn first_order(position: &mut Vec2, velocity: &mut Vec2, dt: f32) {
    *velocity += (GRAVITY - 0.7 * *velocity) * dt;
    *position += *velocity * dt;
}

fn per_frame(position: &mut Vec2, velocity: &mut Vec2, dt: f32) {
    *velocity = *velocity * 0.988 + GRAVITY * dt;
    *position += *velocity * dt;
}

fn panic_message(test: impl FnOnce()) -> String {
    let payload = catch_unwind(AssertUnwindSafe(test)).unwrap_err();
    payload
        .downcast_ref::<String>()
        .cloned()
        .unwrap_or_else(|| payload.downcast_ref::<&str>().unwrap().to_string())
}

#[test]
fn a_failure_gives_the_step_the_values_and_the_worst_error() {
    // After n steps this loop is g n dt² / 2 too low.
    let fall = Scenario::builder().gravity([-10.0]).duration(1.0).hz(10.0).build().unwrap();
    let message = panic_message(|| {
        assert_follows(&fall, 0.12, |y: &mut [f64; 1], v, dt| {
            v[0] -= 10.0 * dt;
            y[0] += v[0] * dt;
        });
    });
    let expected = "failed: position first leaves tolerance at step 3 (t = 0.3 s)\n  expected x = -0.45, got -0.6: off by 0.15, allowed 0.12\n  worst position error: 0.5 at step 10 (t = 1 s)\nlikely cause (rule-bias)";
    assert!(message.starts_with(expected), "{message}");
}

#[test]
fn a_nan_or_an_empty_run_fails() {
    assert!(
        panic_message(|| assert_follows(&arrow(), 1e9, |p: &mut Vec2, _, _| p.y = f32::NAN))
            .contains("position is not finite at step 1")
    );
    assert!(
        panic_message(|| assert_follows(&arrow(), 1e9, |_, v: &mut Vec2, _| v.x = f32::NAN))
            .contains("velocity is not finite")
    );
    let instant = throw(Drag::none()).duration(0.001).build().unwrap();
    assert!(panic_message(|| assert_follows(&instant, 1.0, first_order)).contains("empty"));
    assert!(!Check::new(&arrow()).observations([Observation::at(1.0)]).unwrap().passed());
    assert!(
        panic_message(
            || assert_frame_rate_independent(&arrow(), 1.0, |p: &mut Vec2, _, _| p.x = f32::NAN)
        )
        .contains("not finite")
    );
    assert!(Check::new(&arrow()).tolerance(f64::NAN).step(first_order).is_err());
}

#[test]
fn the_order_is_asserted_both_ways() {
    assert_order(&arrow(), 1.0, first_order);
    assert!(panic_message(|| assert_order(&arrow(), 2.0, first_order)).contains("order 1.00"));
    assert!(panic_message(|| assert_order(&arrow(), 1.0, per_frame)).contains("order -"));
    let exact = |p: &mut [f64; 2], v: &mut [f64; 2], dt| exact_step(p, v, [0.0, -9.81], 0.7, dt);
    assert!(panic_message(|| assert_order(&arrow(), 1.0, exact)).contains("does not converge"));
}

#[test]
fn per_frame_damping_depends_on_the_frame_rate() {
    // A first-order step differs by up to dt |v - v0|, which is 24 / 30 here.
    assert_frame_rate_independent(&arrow(), 0.8, first_order);
    assert!(
        panic_message(|| assert_frame_rate_independent(&arrow(), 0.8, per_frame))
            .contains("likely cause (damping-per-step)")
    );
}

#[test]
fn the_exact_step_holds_at_any_rate_and_any_drag() {
    for rate in [0.0, 1e-12, 1e-4, 0.7, 14.9, 15.1, 1e4] {
        let scenario = throw(Drag::linear().rate(rate)).build().unwrap();
        let step = |p: &mut Vector2<f64>, v: &mut Vector2<f64>, dt| {
            exact_step(p, v, Vector2::new(0.0, -9.81), rate, dt)
        };
        Check::new(&scenario)
            .tolerance(1e-11)
            .velocity_tolerance(1e-11)
            .step(step)
            .unwrap()
            .assert_passed();
        assert_frame_rate_independent(&scenario, 1e-11, step);
    }
}

#[test]
fn a_velocity_function_has_an_honest_error() {
    type Function = fn(f64) -> f64;
    let cases: [(Function, f64, f64); 6] = [
        (|t| (-t).exp(), 50.0, 1.0),
        (|t| (40.0 * t).cos(), 10.0, 400_f64.sin() / 40.0),
        (|t| (t - 1.0).abs(), 3.0, 2.5),
        (|t| if t < 0.7 { 1.0 } else { -2.0 }, 1.0, 0.7 - 2.0 * (1.0 - 0.7)),
        (f64::sqrt, 4.0, 16.0 / 3.0),
        (|t| 1e4 * (-1e4 * t).exp(), 1.0, 1.0),
    ];
    for (velocity, time, integral) in cases {
        let function = VelocityFunction::new([0.0], |t| [velocity(t)]);
        let (state, error) =
            (function.state_at(time).unwrap(), function.position_error_at(time).unwrap());
        assert!(
            (state.position()[0] - integral).abs() <= error && error < 1e-10,
            "{state:?} ± {error}, not {integral}"
        );
    }
}

#[test]
fn a_velocity_function_can_be_the_reference() {
    let glide = VelocityFunction::new([0.0, 10.0], |t| {
        [12.0 * (-0.7 * t).exp(), (8.0 + 9.81 / 0.7) * (-0.7 * t).exp() - 9.81 / 0.7]
    });
    let by_function = Check::against(&glide, 4.0, 60.0).step(first_order).unwrap();
    let by_scenario = Check::new(&arrow()).step(first_order).unwrap();
    assert!((by_function.max_position_error - by_scenario.max_position_error).abs() < 1e-11);
}

#[test]
fn nan_and_divergence_in_a_velocity_function_are_errors() {
    let hole =
        VelocityFunction::new([0.0], |t| [if (0.3..0.5).contains(&t) { f64::NAN } else { 1.0 }]);
    assert!(hole.state_at(1.0).unwrap_err().message().contains("not finite"));
    let pole = VelocityFunction::new([0.0], |t| [1.0 / (t * t - 2.0).abs()]);
    assert_eq!(pole.state_at(2.0).unwrap_err().kind(), ErrorKind::Accuracy);
}

#[test]
#[should_panic(expected = "fix: v -= 240 * dt")]
fn an_assertion_names_the_cause() {
    let jump = Scenario::builder().velocity([90.0]).gravity([-240.0]).duration(0.5).hz(144.0);
    assert_follows(&jump.build().unwrap(), 1.0, |y: &mut [f64; 1], v, dt| {
        v[0] -= 4.0;
        y[0] += v[0] * dt;
    });
}
