//! Runs that cannot show a pass, skips, and baselines.

use truearc::suite::{Baseline, Outcome, Suite, SuiteReport};
use truearc::{Axis, Observation, Scenario, State, Verdict};

use crate::engines::{Runs, observed, rows, scaling, sound};

fn with_rows(name: &str, change: impl Fn(&mut Vec<Vec<State>>)) -> SuiteReport {
    let engine = |scenario: &Scenario| {
        let mut rows = rows("semi-implicit", scenario);
        change(&mut rows);
        observed(&rows)
    };
    Suite::new().only([name]).run(engine).unwrap()
}

fn reason(report: &SuiteReport) -> (Verdict, &str) {
    (report.verdict, report.scenarios[0].reason.as_deref().unwrap_or_default())
}

#[test]
fn a_run_that_stops_early_fails() {
    let report = with_rows("slope-holds", |rows| rows.truncate(rows.len() * 97 / 100));
    assert_eq!(reason(&report), (Verdict::Fail, "at 60 Hz, the run stops at t = 1.933 of 2"));
    let silent = Suite::new().only(["drop"]).run(|_| Some(Vec::new())).unwrap();
    assert_eq!(silent.verdict, Verdict::Fail);
}

#[test]
fn a_run_may_lack_its_first_row_and_its_last_step() {
    with_rows("drop", |rows| drop((rows.remove(0), rows.pop()))).assert_passed();
}

#[test]
fn a_clock_that_is_summed_in_f32_passes() {
    let report = with_rows("throw", |rows| {
        let (step, mut time) = (rows[1][0].time() as f32, 0.0);
        for row in rows {
            row[0].time = time.into();
            time += step;
        }
    });
    report.assert_passed();
}

#[test]
fn a_gap_or_a_coarse_clock_is_inconclusive() {
    let gap = with_rows("drop", |rows| rows.retain(|it| !(0.99..1.01).contains(&it[0].time())));
    assert!(
        gap.verdict == Verdict::Inconclusive && reason(&gap).1.contains("t = 1 has no row"),
        "{gap}"
    );
    let coarse = with_rows("drop", |rows| {
        rows.iter_mut().for_each(|it| it[0].time = (it[0].time * 1e3).round() / 1e3)
    });
    assert_eq!(coarse.verdict, Verdict::Inconclusive, "{coarse}");
}

#[test]
fn one_value_that_is_not_finite_fails_at_any_rate() {
    for hz in [60, 240, 3840] {
        let report = with_rows("drop", |rows| {
            if rows.len() == 2 * hz + 1 {
                rows[7][0].velocity[0] = f64::NAN;
            }
        });
        assert!(
            report.verdict == Verdict::Fail && reason(&report).1.contains("not finite"),
            "{report}"
        );
    }
}

#[test]
fn a_velocity_that_is_wrong_only_at_the_end_fails() {
    let slow = with_rows("drop", |rows| rows.last_mut().unwrap()[0].velocity[1] *= 0.95);
    assert!(reason(&slow).1.starts_with("the velocity settles"), "{slow}");
}

#[test]
fn an_engine_that_ignores_the_rate_fails() {
    let engine = |scenario: &Scenario| sound(&scenario.to_builder().hz(60.0).build().unwrap());
    assert_eq!(Suite::new().only(["drop"]).run(engine).unwrap().verdict, Verdict::Fail);
}

#[test]
fn what_a_run_lacks_is_named() {
    let run = |name: &str, observe: fn(&State) -> Observation| {
        let engine = |scenario: &Scenario| {
            Some(vec![rows("semi-implicit", scenario).iter().map(|it| observe(&it[0])).collect()])
        };
        Suite::new().only([name]).run(engine).unwrap()
    };
    let place = |it: &State| Observation::at(it.time()).position(it.position);
    let height = |it: &State| Observation::at(it.time()).position_on(Axis::Y, it.position[1]);
    assert_eq!(reason(&run("throw", height)), (Verdict::Inconclusive, "log the position's x"));
    assert_eq!(
        reason(&run("torque", place)),
        (Verdict::Inconclusive, "log the spin and the orientation")
    );
    assert_eq!(reason(&run("head-on", place)), (Verdict::Inconclusive, "log the position of `b`"));
    assert_eq!(
        run("bowling", place).reason,
        "1 of 1 scenarios converge; not judged: spin, velocity"
    );
}

#[test]
fn skips_are_counted_and_cannot_make_a_pass() {
    let suite = Suite::new().only(["drop", "throw"]);
    let flat = suite.run(|it| sound(it).filter(|_| it.dimensions() == 2)).unwrap();
    assert_eq!((flat.passed, flat.reason.as_str()), (true, "1 of 2 scenarios converge, 1 skipped"));
    let none = suite.run(|_| None).unwrap();
    assert_eq!(none.verdict, Verdict::Inconclusive);
    assert_eq!(none.clone().against(&Baseline::from(&none)).verdict, Verdict::Inconclusive);
    let coarse = suite.run(|it| sound(it).filter(|_| it.hz() < 500.0)).unwrap();
    assert_eq!(coarse.verdict, Verdict::Inconclusive);
}

#[test]
fn with_a_baseline_any_change_fails_and_nothing_else_does() {
    let suite = Suite::new().only(["drop", "bounce"]);
    let known = Baseline::from(&suite.run(scaling("restitution", 0.9)).unwrap());
    assert_eq!((known.of("bounce"), known.of("drop")), (Outcome::Fail, Outcome::Pass));
    let suite = suite.baseline(Baseline::from_toml(&known.to_toml()).unwrap());
    suite.run(scaling("restitution", 0.9)).unwrap().assert_passed();
    let skipping = |it: &Scenario| scaling("restitution", 0.9)(it).filter(|_| it.has_surfaces());
    type Engine<'a> = &'a dyn Fn(&Scenario) -> Runs;
    let engines: [(Engine, &str); 3] = [
        (&sound, "bounce: pass, was fail"),
        (&scaling("gravity", 0.9), "drop: fail, was pass"),
        (&skipping, "drop: skipped, was pass"),
    ];
    for (engine, line) in engines {
        let report = suite.run(engine).unwrap();
        assert!(report.verdict == Verdict::Fail && report.to_string().contains(line), "{report}");
    }
    assert_eq!(Baseline::from_toml("\ndrop = 'flaky'").unwrap_err().line(), Some(2));
}

#[test]
fn bad_settings_are_refused_before_any_run() {
    let long = Scenario::builder().velocity([1.0]).duration(1e6).build().unwrap();
    let tiny = Scenario::from_toml(
        "position = [0, 0]\nvelocity = [0.01, 0]\nduration = 1\nhz = 60\nwall = [{ point = [0, 0], normal = [0, 1], restitution = 0 }]",
    );
    for (suite, words) in [
        (Suite::new().scenario("tiny", tiny.unwrap()), "beside its floor"),
        (Suite::new().only(["bouncse"]), "bounces"),
        (Suite::new().slop(-1.0), "0 or more"),
        (Suite::new().fuzz(0, 1), "from 1 to"),
        (Suite::new().fuzz(5, 1).only(["drop"]), "draws its own"),
        (Suite::new().scenario("long", long), "`duration`"),
    ] {
        let error = suite.run(|_| unreachable!()).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
}
