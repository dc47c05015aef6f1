//! `identify` on tables of test shots, which a plain integrator here fires.

use serde_json::{Value, json};
use truearc::Scenario;

use crate::command::{identify, in_folder};

const GRAVITY: [&str; 2] = ["--gravity", "0,-9.8"];
const SHOTS: &str = include_str!("../data/shots/shots.csv");
const ANGLES: [f64; 6] = [10.0, 20.0, 30.0, 45.0, 60.0, 75.0];

/// The range, apex and time of a shot at 40 m/s from `height`, by the midpoint method.
fn fire(degrees: f64, height: f64, [rate, coefficient]: [f64; 2]) -> [f64; 3] {
    const STEP: f64 = 1e-4;
    let acceleration =
        |v: glam::DVec2| glam::dvec2(0.0, -9.8) - (rate + coefficient * v.length()) * v;
    let (mut p, mut v) =
        (glam::dvec2(0.0, height), 40.0 * glam::DVec2::from_angle(degrees.to_radians()));
    let (mut time, mut apex) = (0.0, height);
    while p.y >= 0.0 {
        let middle = v + acceleration(v) * STEP / 2.0;
        (p, v, time) = (p + middle * STEP, v + acceleration(middle) * STEP, time + STEP);
        apex = apex.max(p.y);
    }
    [p.x - v.x * p.y / v.y, apex, time - p.y / v.y]
}

fn table(header: &str, row: impl FnMut(f64) -> String) -> String {
    format!("{header}\n{}\n", ANGLES.map(row).join("\n"))
}

/// Each true value must be within its uncertainty.
#[track_caller]
fn assert_finds(text: &str, flags: &[&str], law: &str, truth: [f64; 2]) -> Value {
    let run = identify(text, flags);
    assert_eq!(run.status, 0, "{text}{run:?}");
    let found = &run.json()["launcher"];
    assert_eq!(found["law"], law, "{text}{run:?}");
    for (name, truth) in ["speed", "drag"].into_iter().zip(truth) {
        let [value, uncertainty] =
            ["", "_uncertainty"].map(|it| found[format!("{name}{it}")].as_f64().unwrap());
        assert!(
            (value - truth).abs() <= uncertainty && uncertainty <= truth / 3.0,
            "{text}{found}"
        );
    }
    run.json()
}

#[test]
fn each_law_is_found_from_ranges_or_with_times_and_no_gravity() {
    for (law, drag) in [
        ("none", [0.0, 0.0]),
        ("linear", [0.1, 0.0]),
        ("linear", [2.0, 0.0]),
        ("quadratic", [0.0, 0.004]),
        ("quadratic", [0.0, 0.2]),
    ] {
        let truth = [40.0, drag[0] + drag[1]];
        let ranges = table("angle,range", |it| format!("{it},{:.3}", fire(it, 0.0, drag)[0]));
        assert_eq!(assert_finds(&ranges, &GRAVITY, law, truth)["rivals"], json!([]));
        let whole = table(
            "Elevation,Launch height [cm],Distance (m),Max height,Time of flight (ms)",
            |it| {
                let [range, apex, time] = fire(it, 2.0, drag);
                format!("{it},200,{range:.2},{apex:.2},{:.0}", 1e3 * time)
            },
        );
        let found = assert_finds(&whole, &[], law, truth);
        assert!((found["launcher"]["gravity"].as_f64().unwrap() - 9.8).abs() < 0.01, "{found}");
    }
}

#[test]
fn a_bare_height_is_the_apex_or_else_where_a_wall_was_hit() {
    let apexes = table("angle,range,height", |it| {
        let [range, apex, _] = fire(it, 0.0, [0.1, 0.0]);
        format!("{it},{range:.2},{apex:.2}")
    });
    assert_finds(&apexes, &GRAVITY, "linear", [40.0, 0.1]);
    let wall = table("angle,range,height", |it| {
        let (sin, cos) = it.to_radians().sin_cos();
        format!("{it},30,{:.3}", 30.0 * sin / cos - 4.9 * (30.0 / 40.0 / cos).powi(2))
    });
    assert_finds(&wall, &GRAVITY, "none", [40.0, 0.0]);
}

#[test]
fn rough_shots_fit_with_their_scatter_and_name_their_rival() {
    let mut errors = [0.5, -0.7, 0.2, 0.6, -0.4, 0.1].into_iter();
    let rough = table("angle,range", |it| {
        format!("{it},{:.2}", fire(it, 0.0, [0.0, 0.004])[0] + errors.next().unwrap())
    });
    assert!(assert_finds(&rough, &GRAVITY, "quadratic", [40.0, 0.004])["scatter"].is_number());
    assert_eq!(identify(&rough, &["--gravity", "9.8", "--noise", "0.01"]).status, 1);
    let two = identify("angle,range\n8,763.3\n32,2116.5\n", &GRAVITY).json();
    assert!(two["rivals"].as_array().unwrap().len() == 1 && two["tested"] == false, "{two}");
    let wild = identify(&SHOTS.replace("1243.4", "1843.4"), &GRAVITY);
    assert!(wild.status == 1 && wild.messages.contains("worst on line 4"), "{wild:?}");
}

#[test]
fn a_table_is_read_as_people_write_it() {
    let rows = SHOTS.split_once('\n').unwrap().1;
    for text in [
        SHOTS.to_owned(),
        format!(
            "Angle and range tests\n\nLaunch angle (°);Landing point [m]\n{}",
            rows.replace(',', ";").replace('.', ",")
        ),
        format!(
            "elevation\tlandingX\ndeg\tm\n{}",
            rows.replace(',', "\t").replace("1243", "1,243")
        ),
        format!("# angle (deg)   range (m)\n{}", rows.replace(',', "°   ")),
        format!(
            "| angle | distance |\n|---|---|\n|{}",
            rows.replace(',', " | ").replace('\n', " m |\n|")
        ),
    ] {
        assert_finds(&text, &GRAVITY, "linear", [170.0, 0.02]);
    }
}

#[test]
fn a_bad_table_is_refused_with_its_line() {
    for (rows, cause) in [
        ("10,50\n20,lots\n", "line 3: `lots` under `range`"),
        ("10,50\n20,inf\n", "line 3"),
        ("10,50\n20,1e300\n", "line 3"),
        ("10,50\n95,20\n", "line 3: an angle"),
        ("0,50\n20,70\n", "launch height"),
        ("10,50,5\n20,70,5\n", "line 2: it has 3 cells"),
        ("10,\"1,250\"\n20,\"2,100\"\n", "--decimal"),
        ("10,50\n10,51\n", "too few"),
    ] {
        let run = identify(&format!("angle,range\n{rows}"), &GRAVITY);
        assert!(run.status == 2 && run.messages.contains(cause), "{rows}: {run:?}");
    }
    assert!(identify(SHOTS, &[]).messages.contains("give --gravity or --scenario"));
}

#[test]
fn a_log_with_an_angle_is_still_a_log() {
    let rows = (0..60)
        .map(|it| f64::from(it) / 60.0)
        .map(|t| format!("{t},{},{},{}\n", 3.0 * t, -5.0 * t * t, 9.0 * t));
    assert!(
        identify(&format!("t,x,y,angle\n{}", rows.collect::<String>()), &[]).json()["phases"]
            .is_array()
    );
}

#[test]
fn the_written_scenario_is_the_longest_shot() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("shots.csv"), SHOTS).unwrap();
    let command = "identify shots.csv --gravity 0,9.8 --write-scenario fit.toml";
    assert_eq!(in_folder(folder.path().to_str().unwrap(), command).status, 0);
    let fit =
        Scenario::from_toml(&std::fs::read_to_string(folder.path().join("fit.toml")).unwrap())
            .unwrap();
    let end = fit.state_at(fit.duration()).unwrap();
    assert!((end.position()[0] - 2116.5).abs() < 0.1 && end.position()[1].abs() < 1e-6);
    assert!(fit.start().velocity()[1] < 0.0);
}
