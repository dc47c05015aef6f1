//! Scenario and golden files: released formats stay readable, and bad ones are refused by line.

use std::fs;

use proptest::prelude::*;
use truearc::{Golden, Scenario, ScenarioBuilder, State};
use truearc_testing::{files, read_rows, read_scenario, row, seeded};

const THROW: &str =
    "position = [0, 10]\nvelocity = [12, 8]\ngravity = [0, -9.81]\nduration = 4\nhz = 60\n";

fn stored_scenarios() -> Vec<std::path::PathBuf> {
    ["v1", "v2"].map(|version| files(&format!("tests/data/formats/{version}"), "toml")).concat()
}

#[test]
fn what_the_getters_return_the_builder_accepts() {
    for stored in stored_scenarios().iter().map(|file| read_scenario(file)) {
        let start = stored.start();
        let mut copy = Scenario::builder()
            .position(start.position())
            .velocity(start.velocity().to_vec())
            .gravity(stored.gravity())
            .wind(stored.wind())
            .duration(stored.duration())
            .hz(stored.hz())
            .radius(stored.radius())
            .rest_speed(stored.rest_speed())
            .walls(stored.walls())
            .obstacles(stored.obstacles())
            .inputs(stored.inputs())
            .controls(stored.controls())
            .lift(stored.lift())
            .angular_drag(stored.angular_drag())
            .description(stored.description())
            .tags(stored.tags());
        copy = stored.drag().into_iter().fold(copy, ScenarioBuilder::drag);
        copy = stored.max_fall_speed().into_iter().fold(copy, ScenarioBuilder::max_fall_speed);
        copy = stored.spring().into_iter().fold(copy, ScenarioBuilder::spring);
        copy = stored.size().into_iter().fold(copy, ScenarioBuilder::size);
        copy = stored.inertia().into_iter().fold(copy, ScenarioBuilder::inertia);
        copy = stored.spin().into_iter().fold(copy, ScenarioBuilder::spin);
        let [copy, stored] = [copy.build().unwrap(), stored].map(|it| Golden::new(&it).unwrap());
        assert_eq!((copy.samples(), copy.events()), (stored.samples(), stored.events()));
    }
}

#[test]
fn files_of_every_format_open_whole_and_mean_the_same() {
    for file in [stored_scenarios(), files("tests/data/formats/v3", "toml")].concat() {
        let scenario = read_scenario(&file);
        let stored =
            Golden::from_json(&fs::read_to_string(file.with_extension("json")).unwrap()).unwrap();
        assert_eq!(stored, Golden::new(&scenario).unwrap(), "{file:?}");
        let rewritten = stored.to_json();
        assert!(rewritten.contains("\"format_version\": 3"));
        assert_eq!(Golden::from_json(&rewritten).unwrap(), stored);
        assert_eq!(
            stored.rows().map(|row| State::row(row).collect()).collect::<Vec<Vec<_>>>(),
            read_rows(&file.with_extension("csv"))
        );
        assert_eq!(Scenario::from_toml(&scenario.to_toml()).unwrap(), scenario);
    }
}

#[test]
fn a_damaged_or_newer_golden_file_is_refused() {
    let text =
        fs::read_to_string(truearc_testing::path("tests/data/formats/v1/vacuum.json")).unwrap();
    for (from, to, named) in [
        ("\"format_version\": 1", "\"format_version\": 4", "version 4"),
        ("[0.0,10.0,8.0]", "[0.25,10.0,8.0]", "row 0"),
        ("[0.0,10.0,8.0],", "", "2 rows, but its scenario has 3"),
        ("[0.0,10.0,8.0]", "[0.0,10.0]", "row 0 has 2 values"),
        ("apex", "summit", "unknown event kind"),
        ("\"events\"", "", "line 13"),
    ] {
        let error = Golden::from_json(&text.replace(from, to)).unwrap_err();
        assert!(error.message().contains(named), "{error}");
    }
}

#[test]
fn a_scenario_as_people_save_it_reads_like_a_clean_one() {
    let clean = format!("{THROW}[drag]\nlaw = \"linear\"\nrate = 0.2\n");
    let saved = format!("\u{feff}{}", clean.replace("linear", "Linear").replace('\n', " \r\n"));
    assert_eq!(Scenario::from_toml(&saved), Scenario::from_toml(&clean));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (added, expected) in [
        ("wnid = [1, 0]", "line 6: unknown key `wnid`; did you mean `wind`?"),
        ("wind = [1]", "line 6: `wind` needs 2 components"),
        ("wind = [1, nan]", "line 6: `wind` must be a finite number"),
        ("[drag]\nlaw = \"lineer\"", "line 7: unknown law `lineer`; did you mean `linear`?"),
        (
            "[drag]\nlaw = \"linear\"\nretain = 1.5",
            "line 8: `retain` must be more than 0 and at most 1, not 1.5",
        ),
        (
            "[drag]\nlaw = \"linear\"\nretain = 0.5\nrate = 1",
            "line 9: give `retain` or `rate`, not both",
        ),
        ("[drag]\nlaw = \"linear\"\ncoefficient = 1", "line 8: `linear` takes no `coefficient`"),
        (
            "[drag]\nlaw = \"none\"\nradius = 1",
            "line 8: unknown key `radius` in this table; move it above",
        ),
        (
            "[drag]\nengine = \"ode\"\ndamping = 0.01",
            "line 7: `ode` damps once a step, so it needs `engine_hz`",
        ),
        (
            "[[wall]]\npoint = [0, 0]\nnormal = [0, 0]\nrestitution = 1",
            "line 8: a wall's `normal` must not be zero",
        ),
        ("[[wall]]\npoint = [0, 0]\nnormal = [0, 1]", "line 6: missing key `restitution`"),
        ("[[input]]\nat = 1\nvelocity = { z = 1 }", "line 8: a scenario in 2D has no `z` axis"),
    ] {
        let error = Scenario::from_toml(&format!("{THROW}{added}")).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Any number in any place gives finite values or an error, and never a panic.
    #[test]
    fn extreme_numbers_are_solved_or_refused(file in 0..9_usize, edits in prop::collection::vec((any::<prop::sample::Index>(), 0..12_usize), 1..4)) {
        let extremes = ["0", "-1", "5e-324", "1e-300", "1e-40", "1e-20", "1e9", "1e30", "1e100", "1e308", "inf", "nan"];
        let text = fs::read_to_string(&stored_scenarios()[file]).unwrap();
        let mut words: Vec<String> = text.replace('[', "[ ").replace(']', " ]").replace(',', " ,").replace('\n', " \n ").split(' ').map(str::to_owned).collect();
        let numbers: Vec<usize> = (0..words.len()).filter(|&index| words[index].parse::<f64>().is_ok()).collect();
        for (place, extreme) in edits {
            words[*place.get(&numbers)] = extremes[extreme].to_owned();
        }
        let text = words.join(" ").replace("[ [ ", "[[").replace(" ] ]", "]]");
        if let Ok((events, end)) = Scenario::from_toml(&text).and_then(|scenario| Ok((scenario.events()?, scenario.state_at(scenario.duration())?))) {
            let mut values = events.iter().map(|event| event.state()).chain([end]).flat_map(row);
            prop_assert!(values.all(f64::is_finite), "{text}");
        }
    }
}
