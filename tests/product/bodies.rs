//! Several bodies, and bodies that turn, through the commands.

use truearc::catalogue;

use crate::command::{Run, check, truearc};

fn on(name: &str, command: &str) -> Run {
    let file = truearc_testing::path(&format!("tests/data/bodies/{name}.toml"));
    let mut words: Vec<&str> = command.split(' ').collect();
    words.insert(1, file.to_str().unwrap());
    truearc(&words, b"")
}

fn text_of(name: &str, extension: &str) -> String {
    let file = truearc_testing::path(&format!("tests/data/bodies/{name}.{extension}"));
    std::fs::read_to_string(file).unwrap()
}

/// The reference rows, with each changed.
fn changed(name: &str, change: impl Fn(usize, &mut Vec<f64>)) -> String {
    let text = text_of(name, "csv");
    let rows = truearc_testing::csv_rows(&text).into_iter().enumerate().map(|(index, mut row)| {
        change(index, &mut row);
        row.iter().map(|value| format!("{value:?}")).collect::<Vec<_>>().join(",")
    });
    text.lines().take(1).map(str::to_owned).chain(rows).collect::<Vec<_>>().join("\n")
}

#[test]
fn trace_prints_every_body_and_events_name_them() {
    for name in ["three-in-a-room", "thruster"] {
        let (printed, expected) = (on(name, "trace").output, text_of(name, "csv"));
        assert_eq!(printed.lines().next(), expected.lines().next());
        assert_eq!(truearc_testing::csv_rows(&printed), truearc_testing::csv_rows(&expected));
    }
    let event = &on("head-on", "events").json()["events"][0];
    assert_eq!([&event["kind"], &event["body"], &event["other"]], ["impact", "a", "b"]);
    assert_eq!(event["other_state"]["velocity"][0], 9.0 / 7.0);
}

#[test]
fn check_judges_an_orientation_in_which_a_sign_and_a_whole_turn_are_nothing() {
    let verdict = |name: &str, change: &dyn Fn(usize, &mut Vec<f64>)| {
        let report = check(&text_of(name, "toml"), changed(name, change), &[]).json();
        [&report["verdict"], &report["first_failure"]["quantity"]]
            .map(|it| it.as_str().unwrap_or(""))
            .join(" ")
    };
    let negate = |parts: &mut [f64]| parts.iter_mut().for_each(|part| *part = -*part);
    assert_eq!(verdict("tumbling", &|row, it| negate(&mut it[10..10 + 4 * (row % 2)])), "pass ");
    assert_eq!(verdict("tumbling", &|_, it| negate(&mut it[10..13])), "fail orientation");
    assert_eq!(verdict("tumbling", &|_, it| it[10..].fill(0.0)), "fail orientation");
    assert_eq!(verdict("torque-2d", &|_, it| it[6] = it[6].sin().atan2(it[6].cos())), "pass ");
    assert_eq!(verdict("torque-2d", &|_, it| it[6] *= 1.1), "fail orientation");
}

#[test]
fn check_judges_every_body_and_passes_none_that_is_missing() {
    let scenario = text_of("three-in-a-room", "toml");
    assert_eq!(check(&scenario, text_of("three-in-a-room", "csv"), &[]).status, 0);
    let moved = check(&scenario, changed("three-in-a-room", |_, row| row[9] += 0.1), &[]);
    assert_eq!((moved.status, moved.json()["body"].as_str()), (1, Some("blue")));
    let lacking = text_of("three-in-a-room", "csv").replace("red.", "other.");
    let lacking = check(&scenario, lacking, &[]);
    assert_eq!((lacking.status, lacking.json()["body"].as_str()), (4, Some("red")), "{lacking:?}");
    assert_eq!(check(&scenario, text_of("three-in-a-room", "csv"), &["--body", "cue"]).status, 2);
}

#[test]
fn the_textbook_rules_converge_at_their_orders() {
    for name in ["conical-pendulum", "spring-with-a-length", "thruster"] {
        for (rule, order) in [("semi-implicit", 1.0), ("midpoint", 2.0), ("rk4", 4.0)] {
            let found = on(name, &format!("compare --rule {rule} --hz 60,120 --json"));
            let seen = found.json()["results"][1]["order"].as_f64().unwrap();
            assert!((seen - order).abs() < 0.3, "{name}, {rule}: {seen}");
        }
    }
    for name in ["head-on", "rolls-to-a-stop", "drag-by-speed", "pulled-off-centre", "rod-pendulum"]
    {
        let log = on(name, "simulate --rule semi-implicit --hz 480").output;
        assert_eq!(check(&text_of(name, "toml"), log, &[]).status, 0, "{name}");
    }
}

#[test]
fn what_needs_one_body_says_so() {
    for (name, command, named) in [
        ("head-on", "aim --target 1,1 --time 1", "`aim` needs one body, and the scenario has 2"),
        ("drag-by-speed", "aim --target 1,1 --time 1", "without a table of drag"),
        ("tumbling", "simulate --rule jolt", "`jolt` cannot express `moments`"),
        ("head-on", "simulate --rule rk4 --collision time-of-impact", "with `time-of-impact`"),
    ] {
        let refused = on(name, command);
        assert!(refused.status == 2 && refused.messages.contains(named), "{refused:?}");
    }
}

#[test]
fn a_break_gains_no_energy_and_leaves_no_ball_in_another() {
    let rack = catalogue::scenario("pool-break").unwrap();
    let mut before = f64::INFINITY;
    for row in rack.trajectory().unwrap().rows().map(Result::unwrap) {
        let squared = |parts: &[f64]| parts.iter().map(|part| part * part).sum::<f64>();
        let each = row
            .iter()
            .map(|it| squared(it.velocity()) + 0.4 * 0.0286_f64.powi(2) * squared(it.spin()));
        let energy = each.sum();
        assert!(energy < std::mem::replace(&mut before, energy));
        let places: Vec<glam::DVec3> = row.iter().map(|it| it.position_as()).collect();
        assert!((0..16).all(|a| (0..a).all(|b| places[a].distance(places[b]) > 0.0572)));
    }
}
