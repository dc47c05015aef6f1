//! Sharp and fair: small faults fail, and sound rules pass.

use truearc::suite::{Outcome, Suite};
use truearc::{Scenario, Verdict};

use crate::engines::{Runs, misread, observed, rows, scaling, sound, with_outcome};

/// A fault is this many floors out, so that an engine's own slop cannot hide it.
const CLEAR: f64 = 2.5;

fn assert_fails_clearly(names: &[&str], engine: impl Fn(&Scenario) -> Runs) {
    let report = Suite::new().only(names.to_vec()).run(engine).unwrap();
    assert_eq!(
        (report.verdict, with_outcome(&report, Outcome::Fail)),
        (Verdict::Fail, names.to_vec())
    );
    for row in &report.scenarios {
        assert!(*row.errors.last().unwrap() > CLEAR * row.floor, "{report}");
    }
}

#[test]
fn the_usual_rule_passes_every_scenario() {
    let report = Suite::new().run(sound).unwrap();
    report.assert_passed();
    assert!(with_outcome(&report, Outcome::Pass).len() >= 40, "{report}");
    let drop = report.scenarios.iter().find(|it| it.name == "drop").unwrap();
    // The rule falls g t h / 2 too far.
    for (hz, error) in drop.rates.iter().zip(&drop.errors) {
        assert!((error - 9.81 / hz).abs() < 1e-9);
    }
    assert!((drop.order.unwrap() - 1.0).abs() < 1e-6);
}

#[test]
fn rules_of_other_orders_pass() {
    for rule in ["euler", "rk4"] {
        let suite = Suite::new().only(["flight", "turning", "springs"]);
        suite.run(|scenario| observed(&rows(rule, scenario))).unwrap().assert_passed();
    }
}

#[test]
fn a_constant_that_is_a_little_off_either_way_fails() {
    for (key, share, names) in [
        ("gravity", 0.005, &["drop", "throw"][..]),
        ("restitution", 0.02, &["bounce", "head-on"]),
        ("friction", 0.02, &["box-diagonal", "box-slides", "slope-slips"]),
        ("inertia", 0.05, &["roll-down"]),
        ("moments", 0.05, &["torque", "tow"]),
        ("damping", 0.1, &["spring", "spring-anchor", "spring-pair"]),
        ("mass", 0.01, &["push", "spring-pair"]),
        ("rate", 0.01, &["linear-drag"]),
    ] {
        for factor in [1.0 - share, 1.0 + share] {
            assert_fails_clearly(names, scaling(key, factor));
        }
    }
}

#[test]
fn a_rope_that_is_a_little_long_fails() {
    assert_fails_clearly(&["rope-catch", "rope-swing"], scaling("length", 1.01));
}

#[test]
fn a_bounce_with_too_little_friction_fails() {
    let names = ["bounce-backspin", "bounce-friction", "bounce-sidespin"];
    for share in [0.0, 1.0 / 1.7] {
        assert_fails_clearly(&names, |scenario| {
            sound(&misread(scenario, &|key, wall| {
                (key == "friction" && wall["restitution"].as_float() > Some(0.0)).then_some(share)
            }))
        });
    }
}

#[test]
fn a_reversed_spin_fails_even_if_only_the_log_has_it_so() {
    assert_fails_clearly(&["bounce-backspin", "bowling", "torque"], scaling("spin", -1.0));
    assert_fails_clearly(&["bounce-slanted", "roll-down"], |scenario| {
        let mut rows = rows("semi-implicit", scenario);
        for state in rows.iter_mut().flatten() {
            state.spin = state.spin.map(|spin| spin.map(|part| -part));
        }
        observed(&rows)
    });
}

#[test]
fn a_fault_that_one_rate_cancels_fails() {
    // Over the 2 s, a share of h / 2 undoes the rule's own error. This leaves it under the floor at 960 Hz.
    let report = Suite::new().only(["drop"]).run(scaling("gravity", 1.0 - 1.0 / 960.0)).unwrap();
    assert!(report.scenarios[0].errors[2] < report.scenarios[0].floor, "{report}");
    assert_eq!(report.verdict, Verdict::Fail, "{report}");
}

#[test]
fn a_large_error_at_a_long_step_hides_no_fault() {
    let engine = |scenario: &Scenario| scaling("gravity", 1.005 + 60.0 / scenario.hz())(scenario);
    assert!(!Suite::new().only(["drop"]).run(engine).unwrap().passed);
}

#[test]
fn an_error_of_half_order_converges() {
    let engine =
        |scenario: &Scenario| scaling("gravity", 1.0 + 0.5 / scenario.hz().sqrt())(scenario);
    Suite::new().only(["drop"]).run(engine).unwrap().assert_passed();
}

#[test]
fn an_error_that_grows_with_the_rate_passes_only_if_it_is_within_the_floor_at_960_hz() {
    let run = |share: f64| {
        let engine = |it: &Scenario| scaling("gravity", 1.0 + share * it.hz() / 960.0)(it);
        Suite::new().only(["drop"]).run(engine).unwrap().scenarios.remove(0)
    };
    assert_eq!((run(4e-4).verdict, run(4e-4).passed_at), (Outcome::Pass, Some(960.0)));
    // At 240 Hz this one is within the floor too.
    assert_eq!(run(2e-3).verdict, Outcome::Fail);
}

#[test]
fn an_engine_that_freezes_at_short_steps_fails() {
    let engine = |it: &Scenario| scaling("gravity", f64::from(it.hz() < 1000.0))(it);
    assert_eq!(Suite::new().only(["drop"]).run(engine).unwrap().verdict, Verdict::Fail);
}

#[test]
fn an_error_that_is_small_at_one_rate_by_luck_fails() {
    for lucky in [960.0, 3840.0, 15360.0] {
        let engine = |it: &Scenario| {
            let scatter = if it.hz() == lucky { 0.0 } else { 0.02 * it.hz().sin() + 0.05 };
            scaling("gravity", 1.0 + scatter)(it)
        };
        assert!(!Suite::new().only(["drop"]).run(engine).unwrap().passed, "{lucky}");
    }
}
