//! Random scenarios. Round numbers are mixed in on purpose: they make exact ties and corners.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use truearc::{Axis, Drag, Input, Scenario, ScenarioBuilder, Wall};

pub fn number(size: f64) -> impl Strategy<Value = f64> + Clone {
    prop_oneof![3 => -size..size, 3 => (-10..=10).prop_map(move |n| f64::from(n) * size / 10.0), 1 => Just(0.0)]
}

pub fn vector(size: f64) -> impl Strategy<Value = [f64; 3]> + Clone {
    (number(size), number(size), prop_oneof![Just(0.0), number(size)]).prop_map(<[f64; 3]>::from)
}

fn decades(low: f64, high: f64) -> impl Strategy<Value = f64> + Clone {
    (low..high).prop_map(|power: f64| 10_f64.powf(power))
}

fn gravity() -> impl Strategy<Value = [f64; 3]> {
    prop_oneof![3 => Just([0.0, -9.81, 0.0]), 2 => Just([0.0, -10.0, 0.0]), 2 => vector(10.0), 1 => Just([0.0; 3])]
}

fn wind() -> impl Strategy<Value = [f64; 3]> {
    prop_oneof![2 => Just([0.0; 3]), 1 => vector(20.0)]
}

/// Every law, from the faintest drag to the stiffest.
pub fn free_flight() -> impl Strategy<Value = ScenarioBuilder> {
    let rate = || prop_oneof![4 => decades(-2.0, 1.0), 2 => decades(-18.0, 5.0), 1 => Just(0.0)];
    let retain = prop_oneof![
        Just(0.5),
        Just(0.1),
        0.001..1.0,
        decades(-15.0, -1.0).prop_map(|lost| 1.0 - lost),
        decades(-300.0, -1.0)
    ];
    let law = || prop_oneof![Just(Drag::linear()), Just(Drag::fading()), Just(Drag::launch())];
    let drag = prop_oneof![
        1 => Just(Drag::none()),
        3 => (law(), rate()).prop_map(|(law, rate)| law.rate(rate)),
        3 => (law(), retain).prop_map(|(law, retain)| law.retain(retain)),
        2 => (law(), [rate(), rate(), rate()]).prop_map(|(law, rates)| law.rate_per_axis(rates)),
        2 => decades(-6.0, 0.5).prop_map(Drag::quadratic),
        1 => (decades(-12.0, 0.0), rate()).prop_map(|(c, rate)| Drag::quadratic(c).rate(rate)),
        1 => vector(10.0).prop_map(|d| Drag::brake_per_axis(d.map(f64::abs))),
    ];
    let duration = prop_oneof![4 => Just(4.0), 1 => decades(-12.0, 3.5)];
    (vector(10.0), vector(20.0), gravity(), wind(), drag, duration).prop_map(
        |(p, v, g, w, drag, duration)| {
            Scenario::builder()
                .position(p)
                .velocity(v)
                .gravity(g)
                .wind(w)
                .drag(drag)
                .duration(duration)
                .hz(10.0 / duration)
        },
    )
}

/// Walls at any angle around a body at the origin, with buttons and a cap on some.
pub fn with_events() -> impl Strategy<Value = ScenarioBuilder> {
    let square = (0..3_usize, any::<bool>()).prop_map(|(axis, flip)| {
        std::array::from_fn(|i| {
            if i != axis {
                0.0
            } else if flip {
                -1.0
            } else {
                1.0
            }
        })
    });
    let normal = prop_oneof![2 => Just([0.0, 1.0, 0.0]), 3 => square, 3 => vector(5.0).prop_filter("zero", |normal| *normal != [0.0; 3])];
    let restitution = prop_oneof![Just(0.0), Just(0.5), Just(1.0), 0.0..0.9];
    let wall = (normal, number(5.0), restitution).prop_map(
        |(normal, distance, restitution): ([f64; 3], f64, f64)| {
            let length = normal.iter().map(|x| x * x).sum::<f64>().sqrt();
            Wall::new(normal.map(|x| -x / length * distance.abs()), normal, restitution)
        },
    );
    let drag = prop_oneof![
        3 => Just(Drag::none()),
        3 => number(2.0).prop_map(|rate| Drag::linear().rate(rate.abs())),
        1 => vector(2.0).prop_map(|rates| Drag::linear().rate_per_axis(rates.map(f64::abs))),
        1 => (0.05..1.0).prop_map(|retain| Drag::fading().retain(retain)),
        1 => decades(-3.0, -0.5).prop_map(Drag::quadratic),
        1 => vector(5.0).prop_map(|d| Drag::brake_per_axis(d.map(f64::abs))),
    ];
    let input = (number(2.5), number(2.5), 0..3_usize, number(10.0), 0..3).prop_map(
        |(at, lasts, axis, value, kind)| {
            let (pressed, axis) = (Input::at(at.abs()), Axis::ALL[axis]);
            let held = pressed.until(at.abs() + lasts.abs() + 0.25);
            [
                pressed.velocity(axis, value),
                held.velocity(axis, value),
                held.acceleration(axis, 3.0 * value),
            ][kind as usize]
        },
    );
    let parts = (
        prop::collection::vec(wall, 0..5),
        prop::collection::vec(input, 0..3),
        prop::option::weighted(0.15, Just(10.0)),
        prop_oneof![Just(1e-6), Just(0.1)],
    );
    (vector(10.0), gravity(), wind(), drag, parts).prop_map(
        |(v, g, w, drag, (walls, inputs, cap, rest_speed))| {
            let body = Scenario::builder()
                .velocity(v)
                .gravity(g)
                .wind(w)
                .drag(drag)
                .rest_speed(rest_speed)
                .duration(4.0)
                .hz(4.0);
            let body = walls.into_iter().fold(body, ScenarioBuilder::wall);
            cap.into_iter().fold(
                inputs.into_iter().fold(body, ScenarioBuilder::input),
                ScenarioBuilder::max_fall_speed,
            )
        },
    )
}

/// The seeded draws that are valid scenarios, which must be most of them.
pub fn valid_draws(strategy: impl Strategy<Value = ScenarioBuilder>, cases: u32) -> Vec<Scenario> {
    let mut runner = TestRunner::new(super::seeded(cases));
    let cases = runner.config().cases as usize;
    let draws = (0..cases).map(|_| strategy.new_tree(&mut runner).unwrap().current().build());
    let valid: Vec<Scenario> = draws.filter_map(Result::ok).collect();
    assert!(valid.len() * 10 >= cases * 7, "only {} of {cases} are valid", valid.len());
    valid
}
