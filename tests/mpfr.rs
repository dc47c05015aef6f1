//! The default build against MPFR, and MPFR's digits against mpmath's.
#![cfg(feature = "mpfr")]

use truearc::mpfr::{Digits, certify, ei};
use truearc::{Drag, Golden, Scenario, Wall};
use truearc_testing::strategies::{free_flight, valid_draws, with_events};
use truearc_testing::{Refusals, files, read_scenario, row, throw};

#[test]
fn random_motions_are_correctly_rounded() {
    let mut refusals = Refusals::default();
    for scenario in [valid_draws(free_flight(), 60), valid_draws(with_events(), 60)].concat() {
        let Some(golden) = refusals.count(&scenario, Golden::new(&scenario)) else { continue };
        let certificate = certify(&golden).unwrap();
        assert_eq!(
            [certificate.misrounded, certificate.failures].concat(),
            [],
            "{}",
            scenario.to_toml()
        );
    }
    refusals.assert_at_most(0.02);
}

#[test]
fn every_committed_value_is_correctly_rounded() {
    for file in files("data/golden", "json") {
        let golden = Golden::from_json(&std::fs::read_to_string(&file).unwrap()).unwrap();
        let certificate = certify(&golden).unwrap();
        let others = golden.events().iter().filter_map(|event| Some(event.other()?.1));
        let states =
            golden.samples().iter().copied().chain(others).map(|it| it.values().count() - 1);
        let events = golden.events().iter().map(|event| event.state().values().count());
        assert_eq!(certificate.values, states.chain(events).sum::<usize>());
        assert_eq!([certificate.misrounded, certificate.failures].concat(), [], "{file:?}");
    }
}

#[test]
fn certification_catches_one_ulp_and_a_missing_event() {
    let scenario = read_scenario(&truearc_testing::path("tests/data/motion/bounce-fading.toml"));
    let golden = Golden::new(&scenario).unwrap();
    let value = golden.samples()[7].position()[1];
    let nudged = golden.to_json().replace(&format!("{value:?}"), &format!("{:?}", value.next_up()));
    let failures = certify(&Golden::from_json(&nudged).unwrap()).unwrap().failures;
    assert!(
        failures.len() == 1 && failures[0].to_string().starts_with("row 7, y: "),
        "{failures:?}"
    );

    let text = golden.to_json();
    let first_apex = text.lines().find(|line| line.contains("apex")).unwrap();
    let failures =
        certify(&Golden::from_json(&text.replace(first_apex, "")).unwrap()).unwrap().failures;
    assert_eq!(
        failures.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["event 0: impact, but MPFR finds apex"]
    );
}

#[test]
fn both_arithmetics_follow_a_chaotic_wedge_alike() {
    let wall = |x: f64| Wall::new([0.0, 0.0], [x, 2.0], 1.0);
    let wedge =
        throw(Drag::none()).wall(wall(1.0)).wall(wall(-1.0)).duration(300.0).build().unwrap();
    let state: Vec<f64> = Digits::new(&wedge, 40)
        .unwrap()
        .state_at(300.0)
        .unwrap()
        .iter()
        .map(|it| it.parse().unwrap())
        .collect();
    assert_eq!(row(wedge.state_at(300.0).unwrap())[1..], state);
}

#[test]
fn exact_ties_and_zeros_are_decided() {
    let halving = Scenario::builder()
        .velocity([20.0, 1.0])
        .gravity([-10.0, 0.0])
        .drag(Drag::launch().retain(0.5))
        .duration(3.0)
        .build()
        .unwrap();
    let mut digits = Digits::new(&halving, 2).unwrap();
    assert_eq!(digits.state_at(1.0).unwrap()[2..], ["0", "0.50"]);
    assert_eq!(
        digits.state_at(3.0).unwrap()[2..],
        ["-28", "0.12"],
        "-27.5 and 0.125 round to even"
    );
}

/// The expected digits are from mpmath.
#[test]
fn digits_match_an_independent_library() {
    let expected: serde_json::Value =
        serde_json::from_str(include_str!("data/digits.json")).unwrap();
    for case in expected["ei"].as_array().unwrap() {
        assert_eq!(
            ei(case[0].as_str().unwrap(), case[1].as_u64().unwrap() as usize).unwrap(),
            case[2]
        );
    }
    let fading = throw(Drag::fading().retain(0.5)).duration(0.5).build().unwrap();
    assert_eq!(
        Digits::new(&fading, 1000).unwrap().state_at(0.5).unwrap()[3],
        expected["fading_vy"]
    );
    assert_eq!(Digits::new(&fading, 60).unwrap().state_at(0.5).unwrap()[1], expected["fading_y"]);
    let quadratic = throw(Drag::quadratic(0.05)).build().unwrap();
    assert_eq!(
        Digits::new(&quadratic, 40).unwrap().state_at(2.0).unwrap()[0],
        expected["quadratic_x"]
    );
}

#[test]
fn special_and_bad_arguments() {
    for (argument, result) in
        [("0", "-inf"), ("-0.0e5", "-inf"), ("inf", "inf"), ("-inf", "-0.0"), ("NaN", "nan")]
    {
        assert_eq!(ei(argument, 5).unwrap(), result);
    }
    for (argument, digits) in
        [("1", 0), ("1", 1001), ("one", 5), ("1e9", 5), ("1e-999999999999", 5)]
    {
        assert!(ei(argument, digits).is_err(), "{argument}");
    }
}
