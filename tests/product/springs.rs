//! The springs of `convert`, against the exact motion of a scenario.

use serde_json::Value;
use truearc::Scenario;

use crate::command::{Run, truearc};

fn run(flags: &str) -> Run {
    truearc(&format!("convert --json {flags}").split(' ').collect::<Vec<_>>(), b"")
}

fn spring(flags: &str) -> Value {
    run(flags).json()["spring"].take()
}

fn figure(spring: &Value, name: &str) -> f64 {
    spring[name].as_f64().unwrap_or_else(|| panic!("no {name}: {spring}"))
}

#[test]
fn the_figures_are_those_of_the_exact_motion() {
    for (damping, band) in [0.5, 9.0, 16.0, 19.999, 20.0, 20.001, 70.0]
        .into_iter()
        .zip([0.01, 0.05, 1e-4].into_iter().cycle())
    {
        let found = spring(&format!("--stiffness 100 --damping {damping} --within {band}"));
        let settling = figure(&found, "settling_time");
        let exact = Scenario::from_toml(&format!(
            "position = [1]\nvelocity = [0]\ngravity = [0]\nduration = {}\nhz = 1000\n\
             spring = {{ anchor = [0], stiffness = 100, damping = {damping} }}",
            2.0 * settling
        ));
        let exact = exact.unwrap().trajectory().unwrap();
        let at = |time: f64| exact.state_at(time).unwrap();
        assert!((at(settling).position()[0].abs() / band - 1.0).abs() < 1e-9, "{found}");
        let outside = exact.samples().filter(|it| it.position()[0].abs() > band).last().unwrap();
        assert!((0.0..=1e-3).contains(&(settling - outside.time())), "{found}");
        let lowest = exact.samples().map(|it| it.position()[0]).fold(0.0, f64::min);
        assert!((figure(&found, "overshoot") + lowest).abs() < 2e-5, "{found}");
        assert_eq!(found["damped_period"].is_null(), damping >= 20.0);
        if let Some(period) = found["damped_period"].as_f64() {
            let peak = at(period / 2.0);
            assert!((peak.velocity()[0] / peak.position()[0]).abs() < 1e-8, "{found}");
        }
    }
    let free = spring("--period 2 --damping 0");
    assert!(
        free["settling_time"].is_null() && free["overshoot"] == 1.0 && free["damped_period"] == 2.0
    );
}

#[test]
fn any_two_figures_give_the_spring_back_or_say_why_not() {
    let whole = spring("--stiffness 300 --damping 18 --mass 2");
    let kinds = [
        ("stiffness", 'f'),
        ("frequency", 'f'),
        ("period", 'f'),
        ("damping_ratio", 'r'),
        ("overshoot", 'r'),
        ("damping", 'c'),
        ("damped_period", 'p'),
        ("settling_time", 's'),
    ];
    for (at, (first, a)) in kinds.iter().enumerate() {
        for (second, b) in &kinds[at + 1..] {
            let flag = |name: &str| format!("--{} {}", name.replace('_', "-"), whole[name]);
            let flags = format!("{} {} --mass 2", flag(first), flag(second));
            if a == b || matches!((a, b), ('c' | 'p', 's')) {
                assert_eq!(run(&flags).status, 2, "{flags}");
                continue;
            }
            let back = spring(&flags);
            let is_near = |name| (figure(&back, name) / figure(&whole, name) - 1.0).abs() < 1e-9;
            assert!(is_near("stiffness") && is_near("damping"), "{flags}: {back}");
        }
    }
}

#[test]
fn a_settling_time_gives_the_least_damping_that_has_settled() {
    use truearc::api::{ConvertRequest, Spelling, SpringFigures, convert};
    let solve = |within, damping_ratio, settling_time| {
        let (stiffness, within) = (Some(1.0), Some(within));
        let spring =
            SpringFigures { stiffness, within, damping_ratio, settling_time, ..Default::default() };
        let found = convert(&ConvertRequest { spring, ..Default::default() }, &Spelling::Rust);
        found
            .ok()
            .map(|it| it.result.spring.unwrap())
            .map(|it| (it.damping_ratio, it.settling_time.unwrap()))
    };
    for band in [0.3, 0.02, 1e-6] {
        let ratios = (1..=1000).map(|it| Some(f64::from(it) / 1000.0));
        let scan: Vec<_> = ratios.map(|ratio| solve(band, ratio, None).unwrap()).collect();
        for time in (2..80).map(|it| f64::from(it) / 2.0) {
            let least = scan.iter().find(|it| it.1 <= time).map(|it| it.0);
            match solve(band, None, Some(time)) {
                Some((ratio, settled)) => assert!(
                    settled <= time * (1.0 + 1e-9) && least.is_none_or(|it| ratio <= it),
                    "{band} {time}"
                ),
                None => assert_eq!(least, None),
            }
        }
    }
}

#[test]
fn figures_that_fit_no_spring_are_refused() {
    for (flags, status, cause) in [
        ("--stiffness 150", 2, "two figures, not 1"),
        ("--stiffness 150 --damping 9 --period 1", 2, "not 3"),
        ("--stiffness 150 --damping -1", 2, "--damping"),
        ("--period 1 --overshoot 20", 2, "0.2 for 20%"),
        ("--period 1 --overshoot 0", 2, "--damping-ratio"),
        ("--period 1 --overshoot 20% --within 1", 2, "--within"),
        ("--period 1 --damped-period 0.5", 2, "lengthen"),
        ("--damping-ratio 1 --damped-period 1", 2, "does not swing"),
        ("--damping-ratio 0 --settling-time 1", 2, "never settles"),
        ("--damping-ratio 0 --damping 0", 2, "both 0"),
        ("--damping-ratio 1 --hz 5", 2, "--frequency"),
        ("--period 1 --damping 1 --lerp 0.1", 2, "--lerp"),
        ("--period 1 --settling-time 0.1", 1, "the quickest"),
    ] {
        let run = run(flags);
        assert!(run.status == status && run.messages.contains(cause), "{flags}: {run:?}");
    }
}
