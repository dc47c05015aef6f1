//! Aimed shots, traced.

mod common;

use common::{seeded, throw};
use proptest::prelude::*;
use truearc::{Aim, Drag, Reach, Scenario, Shot, Simulation, Wall};

fn hits(reach: Reach) -> Vec<Shot> {
    match reach {
        Reach::Hit(shots) => shots,
        other => panic!("{other:?}"),
    }
}

fn fired(scenario: &Scenario, shot: &Shot) -> Scenario {
    scenario
        .to_builder()
        .velocity([shot.velocity()[0], shot.velocity()[1]])
        .duration(shot.time + 0.1)
        .build()
        .unwrap()
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn an_aimed_shot_hits(law in 0..5_usize, strength in 0.01..1.0, wind in -8.0..8.0, vx in -30.0..30.0_f64, vy in -10.0..30.0_f64, time in 0.1..5.0) {
        let drag = [Drag::none(), Drag::linear().rate(strength), Drag::fading().rate(strength), Drag::launch().rate(strength), Drag::quadratic(strength / 20.0)][law];
        let scenario = throw(drag).wind([wind, 0.0]).velocity([vx, vy]).build().unwrap();
        let target: [f64; 2] = scenario.state_at(time).unwrap().position_as();
        let (timed, arcs) = (hits(Aim::new(&scenario).in_time(target, time).unwrap()), hits(Aim::new(&scenario).at_speed(target, vx.hypot(vy)).unwrap()));
        prop_assert!((timed[0].velocity()[0] - vx).abs() < 1e-9 && (timed[0].velocity()[1] - vy).abs() < 1e-9);
        prop_assert!(arcs.iter().any(|shot| (shot.time - time).abs() < 1e-6), "{arcs:?}");
        for shot in arcs {
            let reached = fired(&scenario, &shot).state_at(shot.time).unwrap();
            prop_assert!((reached.position()[0] - target[0]).hypot(reached.position()[1] - target[1]) < 1e-9);
            prop_assert!((shot.velocity()[0].hypot(shot.velocity()[1]) / vx.hypot(vy) - 1.0).abs() < 1e-9);
        }
    }
}

#[test]
fn a_vacuum_has_the_textbook_arcs_and_range() {
    let level = Scenario::builder().gravity([0.0, -10.0]).duration(1.0).build().unwrap();
    let aim = |range: f64| Aim::new(&level).at_speed([range, 0.0], 10.0).unwrap();
    let angles: Vec<f64> = hits(aim(5.0))
        .iter()
        .map(|shot| shot.velocity()[1].atan2(shot.velocity()[0]).to_degrees())
        .collect();
    assert!(
        angles.len() == 2 && (angles[0] - 15.0).abs() < 1e-9 && (angles[1] - 75.0).abs() < 1e-9,
        "{angles:?}"
    );
    assert_eq!(hits(aim(9.9999)).len(), 2);
    assert!(hits(aim(10.0)).iter().all(|shot| (shot.time - 2_f64.sqrt()).abs() < 1e-5));
    let Reach::Miss(nearest) = Aim::new(&level).at_speed([0.0, 7.0], 10.0).unwrap() else {
        panic!()
    };
    assert!((nearest.miss - 2.0).abs() < 1e-9 && (nearest.time - 1.0).abs() < 1e-5, "{nearest:?}");
}

#[test]
fn a_wall_blocks_the_arc_that_meets_it() {
    let hall = |height: f64| {
        Scenario::builder()
            .gravity([0.0, -10.0])
            .wall(Wall::new([0.0, height], [0.0, -1.0], 0.5))
            .duration(1.0)
            .build()
            .unwrap()
    };
    assert_eq!(hits(Aim::new(&hall(2.0)).at_speed([5.0, 0.0], 10.0).unwrap()).len(), 1);
    assert!(matches!(Aim::new(&hall(0.1)).at_speed([5.0, 0.0], 10.0).unwrap(), Reach::Blocked(_)));
}

#[test]
fn a_shot_aimed_for_an_engine_hits_in_the_engine() {
    let scenario = throw(Drag::linear().rate(0.3)).hz(30.0).build().unwrap();
    let godot = Simulation::new("godot".parse().unwrap());
    let miss = |aim: Aim<'_>| {
        let shot = hits(aim.in_time([30.0, 5.0], 2.0).unwrap()).remove(0);
        let end = godot.run(&fired(&scenario, &shot)).unwrap().nth(60).unwrap().unwrap();
        (end.position()[0] - 30.0).hypot(end.position()[1] - 5.0)
    };
    assert!(miss(Aim::new(&scenario).simulation(godot)) < 1e-4 && miss(Aim::new(&scenario)) > 0.1);
}

#[test]
fn a_jump_peaks_where_and_when_it_was_asked_to() {
    for drag in [Drag::none(), Drag::linear().rate(1.5), Drag::quadratic(0.1)] {
        let base = throw(drag).position([0.0, 0.0]).duration(1.0);
        let with = |jump: truearc::Jump| {
            base.clone().velocity([0.0, jump.speed]).gravity([0.0, -jump.gravity]).build().unwrap()
        };
        let scenario = base.clone().build().unwrap();
        let apex = with(Aim::new(&scenario).jump(2.0, 0.4).unwrap()).events().unwrap()[0].state();
        assert!((apex.time() - 0.4).abs() < 1e-10 && (apex.position()[1] - 2.0).abs() < 1e-10);

        let rule = Simulation::new("semi-implicit".parse().unwrap());
        let states = rule
            .run(&with(Aim::new(&scenario).simulation(rule).jump(2.0, 0.4).unwrap()))
            .unwrap()
            .map(Result::unwrap);
        let peak = states.max_by(|a, b| a.position()[1].total_cmp(&b.position()[1])).unwrap();
        assert!(peak.time() == 0.4 && (peak.position()[1] - 2.0).abs() < 1e-10, "{peak:?}");
    }
}

#[test]
fn the_nearest_miss_of_a_distant_target_is_the_top_of_the_flight() {
    let level = Scenario::builder().gravity([0.0, -10.0]).duration(1.0).build().unwrap();
    let Reach::Miss(nearest) = Aim::new(&level).at_speed([0.0, 1000.0], 20.0).unwrap() else {
        panic!()
    };
    assert!((nearest.miss - 980.0).abs() < 1e-9, "{nearest:?}");
}

#[test]
fn a_rule_does_not_aim_past_its_clamp_or_through_a_floor() {
    let ground = throw(Drag::none())
        .position([0.0, 0.0])
        .wall(Wall::new([0.0, 0.0], [0.0, 1.0], 0.0))
        .build()
        .unwrap();
    let aim = Aim::new(&ground).simulation(Simulation::new("planck".parse().unwrap()));
    assert!(
        aim.at_speed([100.0, 2.0], 150.0).unwrap_err().message().contains("clamps speeds to 120")
    );
    assert!(matches!(aim.in_time([10.0, -0.05], 1.0).unwrap(), Reach::Blocked(_)));
    assert_eq!(hits(aim.at_speed([10.0, 0.0], 20.0).unwrap()).len(), 2);
}
