//! Walls, buttons and the other things that interrupt a flight.

use truearc::EventKind::{Apex, Cap, Impact, Leave, Rest, Stop};
use truearc::{Axis, Drag, ErrorKind, EventKind, Input, Scenario, ScenarioBuilder, Wall};
use truearc_testing::strategies::{valid_draws, with_events};
use truearc_testing::{Refusals, row, throw};

fn floor(restitution: f64) -> Wall {
    Wall::new([0.0, 0.0], [0.0, 1.0], restitution)
}

fn drop_from(height: f64) -> ScenarioBuilder {
    Scenario::builder().position([0.0, height]).gravity([0.0, -10.0]).duration(4.0)
}

fn timeline(builder: ScenarioBuilder) -> Vec<(EventKind, f64)> {
    builder
        .build()
        .unwrap()
        .events()
        .unwrap()
        .iter()
        .map(|event| (event.kind(), event.state().time()))
        .collect()
}

fn refusal(builder: ScenarioBuilder) -> truearc::Error {
    builder.build().and_then(|scenario| scenario.trajectory()).unwrap_err()
}

#[test]
fn the_body_is_never_behind_a_wall_and_the_sample_rate_changes_nothing() {
    let mut refusals = Refusals::default();
    for coarse in valid_draws(with_events(), 300) {
        let solved = coarse.events().and_then(|events| Ok((events, coarse.trajectory()?)));
        let Some((events, trajectory)) = refusals.count(&coarse, solved) else { continue };
        assert!(events.is_sorted_by(|a, b| a.state().time() <= b.state().time()));
        let fine = coarse.to_builder().hz(60.0).build().unwrap().trajectory().unwrap();
        assert_eq!(fine.events().unwrap(), events);
        assert!(trajectory.samples().eq(fine.samples().step_by(15)));
        for state in fine.samples().chain(events.iter().map(|event| event.state())) {
            for wall in coarse.walls() {
                let gap: f64 = (0..3)
                    .map(|i| wall.normal()[i] * (state.position()[i] - wall.point()[i]))
                    .sum();
                assert!(gap > -1e-12, "{gap} at {state:?}\n{}", coarse.to_toml());
            }
        }
    }
    refusals.assert_at_most(0.02);
}

#[test]
fn energy_holds_over_ten_thousand_bounces() {
    let fall = (2.0 * 10.0 / 9.81_f64).sqrt();
    let ball = throw(Drag::none())
        .velocity([12.0, 0.0])
        .wall(floor(1.0))
        .duration(20_000.0 * fall)
        .build()
        .unwrap();
    let events = ball.events().unwrap();
    let impacts: Vec<_> = events.iter().filter(|event| event.kind() == Impact).collect();
    assert_eq!(impacts.len(), 10_000);
    assert!(
        impacts.iter().all(|impact| impact.state().velocity() == impacts[0].state().velocity())
    );
    assert!(
        events
            .iter()
            .filter(|event| event.kind() == Apex)
            .all(|apex| apex.state().position()[1] == 10.0)
    );
    assert!((impacts[9_999].state().time() / (19_999.0 * fall) - 1.0).abs() < 1e-15);
}

#[test]
fn endless_bounces_end_in_rest_at_the_sum_of_their_series() {
    for (restitution, rest_speed) in [(0.5, 1e-6), (0.999, 1e-6), (0.5, 1e-20)] {
        let events = timeline(
            drop_from(5.0).wall(floor(restitution)).rest_speed(rest_speed).duration(3000.0),
        );
        let (kind, time) = events[events.len() - 1];
        let remainder = rest_speed / 5.0 / (1.0 - restitution) + 1e-12;
        assert!(
            kind == Rest && (time - (1.0 + restitution) / (1.0 - restitution)).abs() < remainder,
            "{time}"
        );
    }
}

#[test]
fn too_many_events_are_refused() {
    let error = refusal(drop_from(5.0).wall(floor(1.0)).duration(1e9).hz(1.0));
    assert!(
        error.kind() == ErrorKind::Invalid && error.message().contains("limit of 100000 events"),
        "{error}"
    );
}

#[test]
fn a_sample_at_an_event_is_the_state_just_after() {
    let ball = drop_from(5.0).wall(floor(0.5));
    assert_eq!(
        row(ball.clone().build().unwrap().trajectory().unwrap().state_at(1.0).unwrap()),
        [1.0, 0.0, 0.0, 0.0, 5.0]
    );
    assert_eq!(timeline(ball.clone().duration(1.0)), [(Impact, 1.0)]);
    assert_eq!(timeline(ball.duration(1.5)), [(Impact, 1.0), (Apex, 1.5)]);
    let landing_jump =
        drop_from(5.0).wall(floor(0.0)).input(Input::at(1.0).velocity(Axis::Y, 20.0));
    assert_eq!(timeline(landing_jump), [(Rest, 1.0), (Leave, 1.0), (Apex, 3.0)]);
}

#[test]
fn an_exact_graze_is_no_impact() {
    let toss = drop_from(0.0).velocity([1.0, 10.0]).wall(Wall::new([0.0, 5.0], [0.0, -3.0], 0.5));
    assert_eq!(timeline(toss), [(Apex, 1.0)]);
}

#[test]
fn walls_hit_at_one_instant_act_in_the_order_listed() {
    let walls = [Wall::new([1.0, 0.0], [-1.0, 0.0], 0.5), Wall::new([0.0, 2.0], [0.0, -1.0], 1.0)];
    let corner = |first: usize| {
        Scenario::builder()
            .velocity([3.0, 6.0])
            .wall(walls[first])
            .wall(walls[1 - first])
            .duration(1.0)
            .build()
            .unwrap()
    };
    for (first, between) in [(0, [-1.5, 6.0]), (1, [3.0, -6.0])] {
        let events = corner(first).events().unwrap();
        assert_eq!(
            events.iter().map(|event| (event.wall(), event.state().time())).collect::<Vec<_>>(),
            [(Some(0), 1.0 / 3.0), (Some(1), 1.0 / 3.0)]
        );
        assert_eq!(
            [events[0].state().velocity(), events[1].state().velocity()],
            [between, [-1.5, -6.0]]
        );
    }
}

#[test]
fn a_groove_brings_the_body_to_its_bottom() {
    for (steepness, restitution) in [(0.5, 0.0), (0.5, 0.5), (3.0, 0.0), (3.0, 0.6), (1.0, 0.3)] {
        let wall = |x: f64| Wall::new([0.0, 0.0], [x * steepness, 1.0], restitution);
        let groove = drop_from(5.0)
            .velocity([1.0, 0.0])
            .wall(wall(1.0))
            .wall(wall(-1.0))
            .duration(60.0)
            .build()
            .unwrap();
        assert_eq!(
            row(groove.state_at(60.0).unwrap()),
            [60.0, 0.0, 0.0, 0.0, 0.0],
            "{steepness} {restitution}"
        );
    }
}

#[test]
fn a_start_on_a_wall_is_fine_and_one_behind_it_is_not() {
    assert_eq!(timeline(drop_from(0.0).velocity([1.0, 0.0]).wall(floor(0.5))), []);
    assert_eq!(
        timeline(drop_from(0.0).velocity([0.0, -10.0]).wall(floor(1.0)).duration(0.5)),
        [(Impact, 0.0)]
    );
    assert!(
        refusal(drop_from(0.4).radius(0.5).wall(floor(0.5)))
            .message()
            .contains("starts behind wall 1")
    );
}

#[test]
fn a_rest_ends_when_the_wall_would_have_to_pull() {
    let thrust = Input::at(1.0).until(2.0).acceleration(Axis::Y, 20.0);
    assert_eq!(
        timeline(drop_from(0.0).wall(floor(0.0)).input(thrust)),
        [(Leave, 1.0), (Apex, 3.0)]
    );
    // An updraft holds the body to the ceiling until 40 e^-t has faded to gravity's 10.
    let pinned = drop_from(0.0).wind([0.0, 40.0]).drag(Drag::fading().rate(1.0)).wall(Wall::new(
        [0.0, 0.0],
        [0.0, -1.0],
        0.5,
    ));
    assert_eq!(timeline(pinned), [(Leave, 4_f64.ln())]);
}

#[test]
fn a_limit_that_is_only_approached_is_no_event() {
    let coast = throw(Drag::linear().rate(0.5))
        .gravity([0.0, -10.0])
        .velocity([12.0, 0.0])
        .duration(1000.0);
    assert_eq!(
        timeline(coast.max_fall_speed(20.0).wall(Wall::new([24.0, 0.0], [-1.0, 0.0], 0.5))),
        []
    );
}

#[test]
fn the_cap_holds_until_a_button_or_a_bounce_lifts_it() {
    let fall = drop_from(15.0).max_fall_speed(10.0).wall(floor(1.0));
    assert_eq!(timeline(fall), [(Cap, 1.0), (Impact, 2.0), (Apex, 3.0), (Impact, 4.0)]);
    let ceiling = drop_from(0.0).velocity([0.0, 30.0]).max_fall_speed(10.0).wall(Wall::new(
        [0.0, 25.0],
        [0.0, -1.0],
        1.0,
    ));
    assert_eq!(row(ceiling.build().unwrap().state_at(2.0).unwrap()), [2.0, 0.0, 15.0, 0.0, -10.0]);
}

#[test]
fn a_braked_axis_moves_off_only_if_pushed_harder_than_the_brake() {
    let sled = Scenario::builder()
        .velocity([12.0, 12.0])
        .gravity([-2.0, -8.0])
        .drag(Drag::brake(4.0))
        .duration(3.0);
    assert_eq!(timeline(sled.clone()), [(Stop, 1.0), (Apex, 14.0 / 11.0), (Stop, 2.0)]);
    assert_eq!(row(sled.build().unwrap().state_at(3.0).unwrap()), [3.0, 12.0, -2.0, 0.0, -8.0]);
}

#[test]
fn combinations_without_a_meaning_are_refused_by_name() {
    let run = |from: f64| Input::at(from).until(from + 2.0).velocity(Axis::X, 1.0);
    for (builder, named) in [
        (throw(Drag::launch().rate(1.0)).wall(floor(0.5)), "`launch` law with walls"),
        (drop_from(1.0).input(run(0.0)).input(run(1.0)), "two held velocities on one axis"),
        (drop_from(1.0).velocity([0.0, -3.0]).max_fall_speed(2.0), "above `max_fall_speed`"),
        (drop_from(1.0).gravity([1.0, -3.0]).max_fall_speed(2.0), "along one axis"),
    ] {
        let error = refusal(builder);
        assert!(
            error.kind() == ErrorKind::Unsupported && error.message().contains(named),
            "{error}"
        );
    }
}

fn still_between(normals: &[[f64; 3]]) -> ScenarioBuilder {
    let body = Scenario::builder().gravity([0.0, -8.0, 0.0]).duration(3.0);
    normals.iter().fold(body, |body, &normal| body.wall(Wall::new([0.0; 3], normal, 0.0)))
}

fn assert_position(builder: ScenarioBuilder, time: f64, expected: [f64; 3]) {
    let state = builder.build().unwrap().state_at(time).unwrap();
    assert!(
        state.position().iter().zip(expected).all(|(got, expected)| (got - expected).abs() < 1e-12),
        "{state:?}, not {expected:?}"
    );
}

#[test]
fn a_body_slides_down_any_groove_and_stays_in_a_level_one() {
    let level = still_between(&[[1.0, 2.0, 1.0], [-2.0, 2.0, -2.0]]);
    assert_eq!(
        row(level.clone().build().unwrap().state_at(3.0).unwrap()),
        [3.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
    );
    assert_eq!(timeline(level), []);
    for (x, z) in (1..6).flat_map(|x| (1..4).map(move |z| (f64::from(x), f64::from(z)))) {
        // The groove runs along the cross product of the normals.
        let along = [2.0 * z, -z, 2.0 * x];
        let travelled = 4.0 * z / along.iter().map(|part| part * part).sum::<f64>();
        assert_position(
            still_between(&[[1.0, 2.0, 0.0], [-x, 0.0, z]]),
            1.0,
            along.map(|part| part * travelled),
        );
    }
    // The push (0, -8, 20), less its part along (1, 1, -1), lifts the body off the floor.
    let thrust = Input::at(1.0).until(2.0).acceleration(Axis::Z, 20.0);
    assert_position(
        still_between(&[[0.0, 1.0, 0.0], [1.0, 1.0, -1.0]]).input(thrust),
        2.0,
        [14.0 / 3.0, 2.0 / 3.0, 16.0 / 3.0],
    );
}

#[test]
fn an_oblique_wall_turns_the_wind_under_every_law() {
    let corner = still_between(&[[0.0, 1.0, 0.0], [1.0, 0.0, 1.0]]).wind([0.0, 0.0, -4.0]);
    // Along the wall the wind is (2, 0, -2).
    let decay = (-1.0_f64).exp();
    for (drag, share) in [
        (Drag::linear().rate(1.0), 1.0 - decay),
        (Drag::fading().rate(1.0), 1.0 - (decay - 1.0).exp()),
    ] {
        let state = corner.clone().drag(drag).build().unwrap().state_at(1.0).unwrap();
        assert!((state.velocity()[0] - 2.0 * share).abs() < 1e-15, "{state:?}");
    }
}

#[test]
fn leaving_a_wall_at_the_origin_is_not_meeting_it_again() {
    let ceiling_and_slope =
        still_between(&[[0.0, -1.0, 0.0]]).wall(Wall::new([0.0; 3], [-1.0, 3.0, 3.0], 0.5));
    assert!(
        ceiling_and_slope.velocity([4.0, 0.0, -5.0]).build().unwrap().events().unwrap().len() < 200
    );
}

#[test]
fn buttons_at_time_zero_count_towards_a_starting_rest() {
    let under_ceiling = || drop_from(0.0).wall(Wall::new([0.0, 0.0], [0.0, -1.0], 0.0));
    assert_eq!(timeline(under_ceiling()), []);
    assert_eq!(
        timeline(under_ceiling().input(Input::at(0.0).until(1.0).acceleration(Axis::Y, 20.0))),
        [(Leave, 1.0)]
    );
    assert_eq!(
        timeline(under_ceiling().input(Input::at(0.0).until(1.0).velocity(Axis::Y, 0.0))),
        [(Leave, 1.0)]
    );
}

#[test]
fn a_climb_that_has_all_but_died_away_still_has_an_apex() {
    let float = Input::at(0.0).until(2.0).acceleration(Axis::Y, 10.0);
    let rise = drop_from(1.0).velocity([0.0, 5.0]).drag(Drag::linear().rate(50.0)).input(float);
    assert_eq!(timeline(rise.wall(floor(0.0))), [(Apex, 2.0)]);
}

#[test]
fn a_slide_or_a_fall_ends_cleanly_however_its_root_is_rounded() {
    for duration in [1.0, 1.05, 2.5, 3.0] {
        let block = drop_from(0.0).velocity([1.27, 0.0]).wall(floor(0.0).with_friction(0.3));
        let events = timeline(block.duration(duration));
        assert!(
            matches!(events[..], [(EventKind::Grip, time)] if (time - 1.27 / 3.0).abs() < 1e-15)
        );
        let slope = Wall::new([0.0, 0.0], [4.0, 3.0], 0.0);
        let slide = drop_from(0.0).wall(slope).max_fall_speed(4.7).duration(duration);
        assert_eq!(slide.build().unwrap().state_at(duration).unwrap().velocity()[1], -4.7);
    }
}

#[test]
fn a_hopelessly_stiff_motion_is_refused_from_its_pace() {
    let spring = truearc::Spring::new([0.0], 100.0).with_damping(1e9);
    let stiff = Scenario::builder().position([1.0]).spring(spring).drag(Drag::quadratic(0.1));
    let error = stiff.duration(1.0).build().unwrap().trajectory().unwrap_err();
    assert!(error.kind() == ErrorKind::Invalid && error.message().contains("pace"), "{error}");
}

/// Once the fast part has died, the body keeps up with the anchor and gains on it at k d / c, where d
/// is the distance between them.
#[test]
fn an_overdamped_spring_on_a_moving_anchor_creeps() {
    let spring = truearc::Spring::new([1.0], 0.5).with_damping(1e9).with_velocity([2.0]);
    let far_wall = Wall::new([-5.0], [1.0], 0.5);
    let body = Scenario::builder().position([0.0]).spring(spring).wall(far_wall).duration(2.0);
    let end = body.build().unwrap().state_at(2.0).unwrap();
    assert!((end.velocity()[0] - (2.0 + 0.5 / 1e9)).abs() < 1e-15, "{end:?}");
}
