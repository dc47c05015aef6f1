//! Ties, near ties and chaos, which a double-double alone cannot decide.

use truearc::EventKind::{Impact, Rest};
use truearc::{Digits, Drag, ErrorKind, Obstacle, Scenario, Wall};
use truearc_testing::{row, scenario, throw};

fn impacts(scenario: &Scenario) -> usize {
    scenario.events().unwrap().iter().filter(|event| event.kind() == Impact).count()
}

fn energy(scenario: &Scenario, time: f64) -> f64 {
    let [_, _, y, vx, vy] = row(scenario.state_at(time).unwrap())[..] else { unreachable!() };
    (vx * vx + vy * vy) / 2.0 - scenario.gravity()[1] * y
}

/// The mirrors (±1, 2) turn (0, -1) to (±0.8, 0.6), and the side that is met first decides which.
#[test]
fn a_near_tie_at_a_corner_comes_out_on_the_right_side() {
    for offset in
        [1e-15_f64, 1e-29, 1e-33, 1e-60, 1e-90, 1e-120].into_iter().flat_map(|it| [it, -it])
    {
        let mirror = |x: f64| Wall::new([0.0, 0.0], [x, 2.0], 1.0);
        let fall = Scenario::builder().position([offset, 1.0]).velocity([0.0, -1.0]).duration(2.0);
        let end = fall.wall(mirror(1.0)).wall(mirror(-1.0)).build().unwrap().state_at(2.0).unwrap();
        assert_eq!(end.velocity(), [-0.8 * offset.signum(), 0.6], "{offset:e}");
    }
}

/// From the origin the apex is exactly at the ceiling, so the offset decides whether they meet.
#[test]
fn a_near_graze_is_a_contact_only_on_one_side() {
    for offset in [1e-17, 1e-40, 1e-120] {
        for (start, expected) in [(offset, 1), (0.0, 0), (-offset, 0)] {
            let toss = Scenario::builder().position([start]).velocity([10.0]).gravity([-10.0]);
            let toss = toss.wall(Wall::new([5.0], [-1.0], 1.0)).rest_speed(1e-100).duration(2.0);
            assert_eq!(impacts(&toss.build().unwrap()), expected, "{start:e}");
        }
    }
    // With v = 1 + 2^-52 the apex is v² = 1 + 2^-51 + 2^-104, just past the wall.
    let graze = scenario(
        "position = [0]; velocity = [1.0000000000000002]; gravity = [-0.5]; duration = 4
         wall = [{ point = [1.0000000000000004], normal = [-1], restitution = 0 }]",
    );
    assert_eq!(graze.state_at(4.0).unwrap().position(), [2.0 * f64::EPSILON]);
}

#[test]
fn a_start_that_rounding_keeps_off_a_surface_is_on_it() {
    let floor = scenario(
        "position = [0, 0.6]; velocity = [1, 0]; gravity = [0, -9.81]; radius = 0.5; duration = 1
         wall = [{ point = [0, 0.1], normal = [0, 1], restitution = 0 }]",
    );
    assert_eq!(row(floor.state_at(1.0).unwrap()), [1.0, 1.0, 0.6, 1.0, 0.0]);
    assert_eq!(floor.events().unwrap(), []);
    for degrees in 1..=60 {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let ball =
            Scenario::builder().position([0.5 * sin, 0.5 * cos]).radius(0.5).gravity([0.0, -9.81]);
        let ball = ball.wall(Wall::new([0.0, 0.0], [sin, cos], 0.5)).duration(1.0).build().unwrap();
        assert!((ball.state_at(1.0).unwrap().velocity()[0] - 9.81 * sin * cos).abs() < 1e-14);
        assert_eq!(ball.events().unwrap(), [], "{degrees}");
    }
}

#[test]
fn bounces_on_a_slope_in_centimetres_end_in_a_slide() {
    let ball = scenario(
        "position = [0, 100]; velocity = [0, 0]; gravity = [0, -980]; duration = 20
         wall = [{ point = [0, 0], normal = [1, 1], restitution = 0.9 }]",
    );
    assert_eq!(ball.events().unwrap().last().unwrap().kind(), Rest);
    // Along the slope nothing but gravity acts.
    assert_eq!(ball.state_at(20.0).unwrap().velocity(), [9800.0, -9800.0]);
}

#[test]
fn a_ball_dropped_into_a_v_comes_to_rest_touching_both_sides() {
    let ball = scenario(
        "position = [0, 2]; velocity = [0, -2]; gravity = [0, -9.81]; radius = 0.5; duration = 8
         drag = { law = 'linear', retain = 0.9 }
         wall = [{ point = [0, 0], normal = [3, 4], restitution = 0.7 }, { point = [0, 0], normal = [-3, 4], restitution = 0.7 }]",
    );
    assert_eq!(row(ball.state_at(8.0).unwrap()), [8.0, 0.0, 0.625, 0.0, 0.0]);
}

#[test]
fn a_value_that_is_exactly_zero_is_printed_so() {
    // A round trip between elastic walls takes 2/3 of a second, which no float holds.
    let shuttle = scenario(
        "position = [0]; velocity = [3]; gravity = [0]; duration = 2
         wall = [{ point = [1], normal = [-1], restitution = 1 }, { point = [-1], normal = [1], restitution = 1 }]",
    );
    assert_eq!(row(shuttle.state_at(2.0).unwrap()), [2.0, 0.0, -3.0]);
}

#[test]
fn results_do_not_depend_on_the_scale_of_the_units() {
    let bounce = |metre: f64| {
        let ball = Scenario::builder()
            .position([0.0, 5.0 * metre])
            .velocity([metre, 0.0])
            .gravity([0.0, -9.81 * metre]);
        let ball = ball
            .wall(Wall::new([0.0, 0.0], [0.25, 1.0], 0.7))
            .rest_speed(0.01 * metre)
            .duration(9.0)
            .hz(2.0);
        let samples = ball.build().unwrap().trajectory().unwrap().samples();
        samples
            .flat_map(|state| row(state).into_iter().skip(1))
            .map(|value| value / metre)
            .collect::<Vec<f64>>()
    };
    for exponent in [-900, -548, -120, 250] {
        assert_eq!(bounce(2_f64.powi(exponent)), bounce(1.0), "2^{exponent}");
    }
    let tiny = bounce(1e-165);
    assert!(tiny.iter().zip(bounce(1.0)).all(|(tiny, plain)| (tiny - plain).abs() < 1e-11));
}

fn wedge(duration: f64) -> Scenario {
    let wall = |x: f64| Wall::new([0.0, 0.0], [x, 2.0], 1.0);
    throw(Drag::none()).wall(wall(1.0)).wall(wall(-1.0)).duration(duration).hz(1.0).build().unwrap()
}

#[test]
fn an_elastic_wedge_goes_on_for_a_thousand_bounces() {
    let wedge = wedge(2600.0);
    assert!(impacts(&wedge) >= 1000, "{}", impacts(&wedge));
    assert!((energy(&wedge, 2600.0) - (104.0 + 98.1)).abs() < 1e-12);
}

#[test]
fn past_the_cap_of_precision_the_error_names_the_time() {
    let error = wedge(50_000.0).trajectory().unwrap_err();
    assert!(
        error.kind() == ErrorKind::Accuracy && error.message().contains("past t = "),
        "{error}"
    );
}

/// Chaos would part the two precisions within a few bounces of either going wrong.
#[test]
fn a_ball_among_round_pillars_stays_right_for_150_bounces() {
    let side = |x: f64, y: f64| Wall::new([-3.0 * x, -3.0 * y], [x, y], 1.0);
    let pillars = [[-1.4, -1.4], [1.4, -1.4], [1.4, 1.4], [-1.4, 1.4]]
        .map(|center| Obstacle::ball(center, 1.0, 1.0));
    let table = Scenario::builder()
        .position([0.1, 0.2])
        .velocity([3.0, 4.0])
        .radius(0.125)
        .obstacles(pillars);
    let table = table.walls([side(1.0, 0.0), side(-1.0, 0.0), side(0.0, 1.0), side(0.0, -1.0)]);
    let table = table.duration(80.0).build().unwrap();
    assert!(
        table.events().unwrap().iter().filter(|event| event.obstacle().is_some()).count() >= 150
    );
    let digits = Digits::new(&table, 120).unwrap().state_at(80.0).unwrap();
    let expected: Vec<f64> = digits.iter().map(|value| value.parse().unwrap()).collect();
    assert_eq!(row(table.state_at(80.0).unwrap())[1..], expected);
    assert!((energy(&table, 80.0) - 12.5).abs() < 1e-14);
}

/// The expected digits are from mpmath.
#[test]
fn digits_match_an_independent_library() {
    let expected: serde_json::Value =
        serde_json::from_str(include_str!("../../../../tests/data/digits.json")).unwrap();
    for case in expected["ei"].as_array().unwrap() {
        let digits =
            truearc::ei_digits(case[0].as_str().unwrap(), case[1].as_u64().unwrap() as usize);
        assert_eq!(digits.unwrap(), case[2]);
    }
    let state = |drag, digits, time| {
        Digits::new(&throw(drag).duration(time).build().unwrap(), digits)
            .unwrap()
            .state_at(time)
            .unwrap()
    };
    assert_eq!(state(Drag::fading().retain(0.5), 1000, 0.5)[3], expected["fading_vy"]);
    assert_eq!(state(Drag::fading().retain(0.5), 60, 0.5)[1], expected["fading_y"]);
    assert_eq!(state(Drag::quadratic(0.05), 40, 2.0)[0], expected["quadratic_x"]);
}

/// `--digits` takes no estimate on trust, and has another recurrence.
fn assert_ends_as_its_digits(scenario: &Scenario) {
    let digits = Digits::new(scenario, 30).unwrap().state_at(scenario.duration()).unwrap();
    let expected: Vec<f64> = digits.iter().map(|value| value.parse().unwrap()).collect();
    assert_eq!(row(scenario.state_at(scenario.duration()).unwrap())[1..], expected);
}

/// The airspeed passes through zero at t = 0.60. The expected row is from mpmath, for the angle.
#[test]
fn a_swing_under_quadratic_drag_goes_on_through_its_standstill() {
    let swing = scenario(
        "position = [0, -2]; velocity = [3, 0]; gravity = [0, -10]; duration = 1.5
         drag = { law = 'quadratic', coefficient = 1 }
         obstacle = [{ ball = { center = [0, 0], radius = 2, hollow = true }, restitution = 0 }]",
    );
    assert_eq!(
        row(swing.state_at(1.5).unwrap())[1..],
        [-0.06254602611477003, -1.9990217594156523, -0.9942347132843247, 0.03110793069079454]
    );
}

#[test]
fn a_double_double_takes_over_after_a_tie() {
    assert_ends_as_its_digits(&scenario(
        "position = [1, 5]; velocity = [-1, 0]; gravity = [0, -10]; duration = 30
         control = [{ at = 1.5, when = 'falling', gravity_scale = 1.3 }]
         wall = [{ point = [0, 0], normal = [0, 1], restitution = 0.9, friction = 0.01 },
                 { point = [0, 0], normal = [1, 0.0], restitution = 0.7 },
                 { point = [3, 0], normal = [-1, 0.3], restitution = 0.7 }]",
    ));
}

#[test]
fn times_past_the_duration_are_those_of_a_longer_motion() {
    let ball = |duration: f64| {
        let floor = Wall::new([0.0, 0.0], [0.0, 1.0], 0.95);
        throw(Drag::quadratic(0.01)).wall(floor).duration(duration).build().unwrap().trajectory()
    };
    let (short, long) = (ball(1.0).unwrap(), ball(40.0).unwrap());
    for time in (0..400).chain([399, 15, 200]).map(|tenths| f64::from(tenths) / 10.0) {
        assert_eq!(short.state_at(time).unwrap(), long.state_at(time).unwrap());
    }
}
