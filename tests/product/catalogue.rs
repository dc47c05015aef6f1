//! The standard scenarios, as the library gives them.

use truearc::suite::Suite;
use truearc::{Scenario, Simulation, catalogue};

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
fn those_for_engines_have_the_closed_forms_that_they_name() {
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
fn the_usual_loop_converges_on_those_for_engines() {
    let add =
        |suite: Suite, entry: catalogue::Entry| suite.scenario(entry.name(), entry.scenario());
    let usual = |scenario: &Scenario| {
        let run = Simulation::new("semi-implicit".parse().unwrap()).run(scenario).unwrap();
        Some(vec![run.map(|state| state.unwrap().into()).collect()])
    };
    let report = catalogue::tagged("engine").fold(Suite::new(), add).run(usual).unwrap();
    assert_eq!(report.reason, "10 of 10 scenarios converge", "{report}");
}

#[test]
fn the_manual_shows_the_controller_s_own_scenario() {
    let page = std::fs::read_to_string(truearc_testing::path("docs/testing.md")).unwrap();
    let shown = page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(catalogue::entries().any(|it| it.name() == "controller" && it.toml().ends_with(shown)));
}
