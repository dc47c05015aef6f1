//! Every value from the independent solver, bit for bit.

use truearc_testing::{bits, files, read_rows, read_scenario, row};

fn differences(folder: &str) -> Vec<String> {
    let mut differences = Vec::new();
    for file in files(folder, "toml") {
        let scenario = read_scenario(&file);
        let expected = read_rows(&file.with_extension("csv"));
        let samples: Vec<_> = scenario.trajectory().unwrap().samples().collect();
        assert_eq!(samples.len(), expected.len(), "{file:?}");
        for (sample, expected) in samples.into_iter().zip(expected) {
            for got in [row(sample), row(scenario.state_at(sample.time()).unwrap())] {
                if bits(&got) != bits(&expected) {
                    differences.push(format!("{file:?}: {got:?}, not {expected:?}"));
                }
            }
        }
    }
    differences
}

#[test]
fn free_flights_are_reproduced() {
    assert_eq!(differences("tests/data/flight").join("\n"), "");
}

#[test]
fn motions_with_events_are_reproduced() {
    assert_eq!(differences("tests/data/motion").join("\n"), "");
}

#[test]
fn events_are_reproduced() {
    for file in files("tests/data/motion", "toml") {
        let text = std::fs::read_to_string(file.with_extension("events.json")).unwrap();
        let json: serde_json::Value = serde_json::from_str(&text).unwrap();
        let (expected, events) =
            (json["events"].as_array().unwrap(), read_scenario(&file).events().unwrap());
        for (expected, event) in expected.iter().zip(&events) {
            let list = |key: &str| expected[key].as_array().unwrap().iter();
            let numbers =
                [&expected["t"]].into_iter().chain(list("position")).chain(list("velocity"));
            let numbers: Vec<f64> = numbers.map(|number| number.as_f64().unwrap()).collect();
            assert_eq!(event.kind().to_string(), expected["kind"], "{file:?}: {event:?}");
            assert_eq!(
                bits(&row(event.state())),
                bits(&numbers),
                "{file:?}: {event:?}, not {numbers:?}"
            );
        }
        assert_eq!(events.len(), expected.len(), "{file:?}");
    }
}

#[test]
fn characters_and_springs_are_reproduced() {
    assert_eq!(differences("tests/data/control").join("\n"), "");
}

#[test]
fn worlds_are_reproduced() {
    assert_eq!(differences("tests/data/world").join("\n"), "");
}

#[test]
fn impacts_among_controls_and_obstacles_are_reproduced() {
    for file in [files("tests/data/control", "toml"), files("tests/data/world", "toml")].concat() {
        let text = std::fs::read_to_string(file.with_extension("impacts.json"));
        let json: serde_json::Value =
            serde_json::from_str(text.as_deref().unwrap_or(r#"{"events": []}"#)).unwrap();
        let mut events = serde_json::to_value(read_scenario(&file).events().unwrap()).unwrap();
        let events = events.as_array_mut().unwrap();
        events.retain(|event| event["kind"] == "impact" || event["kind"] == "rest");
        let expected = json["events"].as_array().unwrap();
        for (event, expected) in events.iter().zip(expected) {
            for (key, value) in expected.as_object().unwrap() {
                assert_eq!(&event[key], value, "{file:?}: {event}, not {expected}");
            }
        }
        assert_eq!(events.len(), expected.len(), "{file:?}");
    }
}
