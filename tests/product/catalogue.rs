//! The standard scenarios, as the library gives them.

use truearc::{Check, Simulation, catalogue};

#[test]
fn the_library_has_every_file() {
    let files = truearc_testing::files("data/scenarios", "toml");
    assert_eq!(catalogue::entries().count(), files.len());
    for file in files {
        let name = file.file_stem().unwrap().to_str().unwrap();
        assert_eq!(catalogue::scenario(name).unwrap(), truearc_testing::read_scenario(&file));
    }
    assert!(catalogue::scenario("vacum").unwrap_err().message().contains("did you mean `vacuum`"));
}

#[test]
fn the_suite_has_the_closed_forms_that_it_names() {
    let slope = 9.81 * 0.6 * 2.0;
    for (name, moved) in [
        ("engine-drop", 9.81 / 2.0),
        ("engine-stopping-distance", 25.0 / (2.0 * 0.4 * 9.81)),
        ("engine-slope-sticks", 0.0),
        ("engine-slope-slips", slope - 0.72 * 9.81 * 0.8 * 2.0),
        ("engine-roll-down", slope * 5.0 / 7.0),
        // It slides for 2 / (mu g), at 6 on average, and then rolls at 5.
        ("engine-slide-to-roll", 10.0 + 2.0 / (0.2 * 9.81)),
    ] {
        let scenario = catalogue::scenario(name).unwrap();
        let end: glam::DVec2 = scenario.state_at(scenario.duration()).unwrap().position_as();
        assert!((end.distance(scenario.start().position_as()) - moved).abs() < 1e-12, "{name}");
    }
}

#[test]
fn the_usual_loop_is_sound_but_on_the_pendulum() {
    assert_eq!(catalogue::tagged("engine").count(), 10);
    for entry in catalogue::tagged("engine") {
        let scenario = entry.scenario();
        let bound = scenario.description().split_once("is within ").unwrap().1;
        let bound: f64 = bound.split(' ').next().unwrap().parse().unwrap();
        let check = match scenario.tags().contains(&"bounce".to_owned()) {
            true => Check::new(&scenario).apex_tolerance(bound),
            false => Check::new(&scenario).tolerance(bound),
        };
        let run = Simulation::new("semi-implicit".parse().unwrap()).run(&scenario).unwrap();
        let report = check.observations(run.map(Result::unwrap)).unwrap();
        assert_eq!(
            report.passed(),
            entry.name() != "engine-pendulum",
            "{}: {report}",
            entry.name()
        );
    }
}

#[test]
fn the_manual_shows_the_controller_s_own_scenario() {
    let page = std::fs::read_to_string(truearc_testing::path("docs/testing.md")).unwrap();
    let shown = page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(catalogue::entries().any(|it| it.name() == "controller" && it.toml().ends_with(shown)));
}
