//! Aimed shots, traced.

use glam::DVec2;
use proptest::prelude::*;
use truearc::{Aim, Control, Drag, ErrorKind, Obstacle, Reach, Scenario, Shot, Simulation, Wall};
use truearc_testing::{seeded, throw};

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

/// A throw from (0, 10) under gravity 9.81 and the drag `rate v + coefficient |v| v`, by a loop
/// written here: the position at `time`, and the greatest height on the way above the start.
fn replay(shot: &Shot, rate: f64, coefficient: f64, hz: Option<f64>) -> (DVec2, f64) {
    let pull = |v: DVec2| DVec2::new(0.0, -9.81) - (rate + coefficient * v.length()) * v;
    let (mut p, mut v, mut top) = (DVec2::new(0.0, 10.0), shot.velocity_as::<_, DVec2>(), 0.0_f64);
    let frames = hz.map_or(1e5, |hz| shot.time * hz);
    let dt = shot.time / frames;
    for frame in 0..frames.ceil() as usize {
        let middle = v + pull(v) * dt / 2.0;
        v += pull(if hz.is_some() { v } else { middle }) * dt;
        p += if hz.is_some() { v } else { middle } * dt * (frames - frame as f64).min(1.0);
        top = top.max(p.y - 10.0);
    }
    (p, top)
}

#[test]
fn moving_targets_angles_and_lobs_are_hit() {
    let target = DVec2::new(25.0, 13.0);
    for (rate, coefficient) in [(0.0, 0.0), (0.4, 0.0), (0.1, 0.01)] {
        let scenario = throw(Drag::quadratic(coefficient).rate(rate)).build().unwrap();
        for (hz, drift) in [None, Some(60.0)].into_iter().flat_map(|hz| {
            [DVec2::ZERO, DVec2::new(-3.0, 0.0), DVec2::new(1.0, -1.0)].map(|drift| (hz, drift))
        }) {
            let mut aim = Aim::new(&scenario).target_velocity(drift);
            if hz.is_some() {
                aim = aim.simulation(Simulation::new("semi-implicit".parse().unwrap()));
            }
            let tops = |reach: Result<Reach, truearc::Error>| {
                let checked = hits(reach.unwrap()).into_iter().map(|shot| {
                    let (reached, top) = replay(&shot, rate, coefficient, hz);
                    assert!(reached.distance(target + drift * shot.time) < 1e-6, "{shot:?}");
                    (shot.velocity_as::<_, DVec2>(), top)
                });
                checked.collect::<Vec<_>>()
            };
            tops(aim.in_time(target, 1.3));
            let arcs = tops(aim.at_speed(target, 40.0));
            assert!(arcs.len() >= 2 && arcs.iter().all(|(v, _)| (v.length() - 40.0).abs() < 1e-7));
            for degrees in [8.0, 45.0, 70.0] {
                for (v, _) in tops(aim.at_angle(target, degrees)) {
                    assert!((v.y.atan2(v.x.abs()).to_degrees() - degrees).abs() < 1e-7);
                }
            }
            for height in [3.5, 30.0] {
                assert!((tops(aim.with_apex(target, height))[0].1 - height).abs() < 1e-6);
            }
        }
    }
}

#[test]
fn a_shape_that_cannot_reach_has_no_solution() {
    let scenario = throw(Drag::none()).build().unwrap();
    let aim = Aim::new(&scenario);
    for refused in [aim.at_angle([10.0, 20.0], 44.0), aim.with_apex([10.0, 20.0], 9.0)] {
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::NoSolution);
    }
    let moving = aim.target_velocity([1.0]).in_time([1.0, 1.0], 1.0);
    for refused in [aim.at_angle([1.0, 1.0], 90.0), aim.with_apex([1.0, 1.0], -1.0), moving] {
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::Invalid);
    }
    let steep = hits(aim.at_angle([-10.0, 0.0], -30.0).unwrap());
    assert!(replay(&steep[0], 0.0, 0.0, None).0.distance(DVec2::new(-10.0, 0.0)) < 1e-6);
}

#[test]
fn a_jump_s_speed_allows_for_the_controls_and_the_rule() {
    let hang =
        Scenario::builder().gravity([0.0, 900.0]).wall(Wall::new([0.0, 0.0], [0.0, -1.0], 0.0));
    let hang = hang.control(Control::new().slower_than(40.0).gravity_scale(0.5)).duration(1.0);
    let hang = hang.build().unwrap();
    // h = (v² - 40²) / 2g + 40² / g
    let speed = Aim::new(&hang).jump_speed(48.0).unwrap().speed;
    assert!((speed - f64::sqrt(2.0 * 900.0 * 48.0 - 1600.0)).abs() < 1e-9, "{speed}");

    for (id, free_frames) in [("semi-implicit", 0), ("godot-character", 1)] {
        for height in [20.0, 48.0, 64.0] {
            let aim = Aim::new(&hang).simulation(Simulation::new(id.parse().unwrap()));
            let jump = aim.jump_speed(height).unwrap();
            let (mut y, mut v) = (jump.speed / 60.0 * f64::from(free_frames), jump.speed);
            while v > 0.0 {
                v -= if v < 40.0 { 450.0 } else { 900.0 } / 60.0;
                y += v.max(0.0) / 60.0;
            }
            assert!((y - jump.height).abs() < 1e-9 && (y - height).abs() < 0.5, "{id}: {y}");
        }
    }
}

#[test]
fn an_obstacle_blocks_the_flat_shot_and_leaves_the_lob() {
    let fence = Obstacle::segment([10.0, 0.0], [10.0, 14.0], 0.0);
    let scenario = throw(Drag::none()).obstacle(fence).build().unwrap();
    let by_rule = Aim::new(&scenario).simulation(Simulation::new("euler".parse().unwrap()));
    for aim in [Aim::new(&scenario), by_rule] {
        let shots = hits(aim.at_speed([20.0, 10.0], 20.0).unwrap());
        assert!(shots.len() == 1 && shots[0].time > 3.0, "{shots:?}");
        assert!(matches!(aim.in_time([20.0, 10.0], 0.5).unwrap(), Reach::Blocked(_)));
    }
}

/// The search tries lobs so long that drag leaves almost nothing of the velocity across.
#[test]
fn a_lob_under_quadratic_drag_is_found_again() {
    let (sin, cos) = 65_f64.to_radians().sin_cos();
    let range = Scenario::builder().velocity([50.0 * cos, 50.0 * sin]).gravity([0.0, -9.81]);
    let range = range.drag(Drag::quadratic(0.0118)).duration(30.0).build().unwrap();
    let target = range.state_at(6.0).unwrap();
    let lob = hits(Aim::new(&range).at_speed(target.position(), 50.0).unwrap()).remove(1);
    assert!((lob.time - 6.0).abs() < 1e-8 && (lob.velocity()[0] - 50.0 * cos).abs() < 1e-7);
}
