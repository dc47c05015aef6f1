//! Rules against recordings of the real engines, and against figures that users have reported.

mod common;

use common::{files, read_rows, row, throw};
use truearc::{Basis, Drag, Float, Rule, Scenario, Simulation, State};

fn rule(id: &str) -> Rule {
    id.parse().unwrap()
}

fn run(simulation: Simulation, scenario: &Scenario) -> Vec<State> {
    simulation.run(scenario).unwrap().map(Result::unwrap).collect()
}

#[test]
fn every_recording_is_replayed() {
    let mut replayed = Vec::new();
    for file in files("tests/data/engines", "csv") {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let (id, hz) = name.trim_end_matches("hz").rsplit_once('_').unwrap();
        let damping = match id {
            "matter-js" | "ode" => 0.2 / 60.0,
            "bullet-multibody" => 0.04,
            _ => 0.2,
        };
        let recorded = read_rows(&file);
        let flat = throw(Drag::none()).hz(hz.parse().unwrap());
        let deep = flat
            .clone()
            .position([0.0, 10.0, 0.0])
            .velocity([12.0, 8.0, 0.0])
            .gravity([0.0, -9.81, 0.0]);
        let scenario = if recorded[0].len() == 5 { flat } else { deep };
        let by_number =
            run(Simulation::new(rule(id)).damping(damping), &scenario.clone().build().unwrap());
        let as_drag =
            scenario.drag(Drag::engine(rule(id), damping).engine_hz(60.0)).build().unwrap();
        assert_eq!(run(Simulation::new(rule(id)), &as_drag), by_number, "{id}");

        let allowed = if rule(id).float() == Float::F32 { 0.0 } else { 1e-10 };
        assert_eq!(by_number.len(), recorded.len(), "{id}");
        for (state, recorded) in by_number.into_iter().zip(recorded) {
            let is_close = row(state)
                .iter()
                .zip(&recorded)
                .all(|(ours, theirs)| (ours - theirs).abs() <= allowed);
            assert!(is_close, "{name}: {:?}, not {recorded:?}", row(state));
        }
        replayed.push(rule(id));
    }
    for rule in Rule::all().filter(|rule| rule.basis() == Basis::Recorded) {
        assert!(replayed.contains(&rule), "{rule} claims a recording");
    }
}

#[test]
fn semi_implicit_falls_too_far() {
    let fall = Scenario::builder().gravity([-9.81]).duration(1.0).hz(60.0).build().unwrap();
    let last = *run(Simulation::new(rule("semi-implicit")), &fall).last().unwrap();
    assert!((last.position()[0] + 4.98675).abs() < 1e-12);
    assert_eq!(fall.state_at(1.0).unwrap().position(), [-4.905]);
}

#[test]
fn unreal_settles_below_the_true_speed() {
    let push = Scenario::builder()
        .gravity([100.0])
        .drag(Drag::engine(rule("unreal"), 1.0))
        .duration(60.0)
        .build()
        .unwrap();
    for (hz, reported) in [(60.0, 98.333), (15.0, 93.333)] {
        let settled =
            run(Simulation::new(rule("unreal")).hz(hz), &push).last().unwrap().velocity()[0];
        assert!((settled - reported).abs() < 1e-3, "{settled}");
    }
    assert_eq!(push.state_at(60.0).unwrap().velocity(), [100.0]);
}

#[test]
fn a_minecraft_jump_peaks_at_the_known_height() {
    let jump = Scenario::builder()
        .velocity([0.42 * 20.0])
        .gravity([-0.08 * 400.0])
        .duration(1.0)
        .build()
        .unwrap();
    let heights =
        run(Simulation::new(rule("minecraft")), &jump).into_iter().map(|state| state.position()[0]);
    let peak = heights.fold(0.0, f64::max);
    assert!((peak - 1.2522).abs() < 5e-5, "{peak}");
}

#[test]
fn speed_clamps_hold() {
    let fast = Scenario::builder().velocity([3000.0, 4000.0]).duration(0.1).build().unwrap();
    for (id, speed) in [
        ("rapier", 400.0),
        ("box2d-v3", 400.0),
        ("jolt", 500.0),
        ("planck", 120.0),
        ("physx", 5000.0),
    ] {
        let velocity = run(Simulation::new(rule(id)), &fast)[1].velocity().to_vec();
        assert!(
            (velocity[0] - 0.6 * speed).abs() < 1e-3 && (velocity[1] - 0.8 * speed).abs() < 1e-3,
            "{id}: {velocity:?}"
        );
    }
    assert_eq!(run(Simulation::new(rule("bullet-multibody")), &fast)[1].velocity(), [100.0, 100.0]);
}

#[test]
fn substeps_are_smaller_steps() {
    let scenario = throw(Drag::linear().rate(0.7)).hz(16.0).build().unwrap();
    for id in ["euler", "rk4", "godot", "chipmunk"] {
        let split = run(Simulation::new(rule(id)).substeps(4), &scenario);
        let fine = run(Simulation::new(rule(id)).hz(64.0), &scenario);
        assert_eq!(split, fine.into_iter().step_by(4).collect::<Vec<_>>(), "{id}");
    }
}

#[test]
fn a_rule_says_what_it_cannot_express() {
    let linear = Drag::linear().rate(0.2);
    for (id, scenario, named) in [
        ("jolt", throw(Drag::fading().rate(0.2)), "the `fading` law"),
        ("jolt", throw(linear).wind([1.0, 0.0]), "wind"),
        ("godot", throw(Drag::linear().rate_per_axis([1.0, 0.0])), "per-axis drag"),
        ("exact", throw(Drag::quadratic(0.1)), "the `quadratic` law"),
        ("bullet-multibody", throw(Drag::quadratic(0.1)), "`rate` and `coefficient` differ"),
        ("minecraft", throw(linear), "a drag other than its own"),
    ] {
        let error = Simulation::new(rule(id)).run(&scenario.build().unwrap()).unwrap_err();
        assert_eq!(error.kind(), truearc::ErrorKind::Unsupported);
        assert!(error.message().contains(named), "{error}");
    }
}

#[test]
fn an_overflow_is_an_error_and_never_a_nan() {
    let stiff = throw(Drag::linear().rate(1e6)).build().unwrap();
    let states: Vec<_> = Simulation::new(rule("euler")).run(&stiff).unwrap().collect();
    let (last, rest) = states.split_last().unwrap();
    assert!(last.as_ref().unwrap_err().message().contains("blows up"));
    assert!(
        rest.iter()
            .all(|state| row(*state.as_ref().unwrap()).iter().all(|value| value.is_finite()))
    );
}
