//! Motions at the edges of the rules: held velocities that are stopped, forces that nothing
//! determines, tiles that break, and inputs that are lost. Expected values are worked out by hand.

use truearc::{EventKind, Scenario, Simulation};
use truearc_testing::{row, scenario};

const FLOOR: &str = "wall = [{ point = [0, 0], normal = [0, 1], restitution = 0 }]";

/// The position, then the velocity.
fn at(scenario: &Scenario, time: f64) -> Vec<f64> {
    row(scenario.state_at(time).unwrap())[1..].to_vec()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near && found.len() == expected.len(), "{found:?}, not {expected:?}");
}

#[track_caller]
fn assert_stepping_agrees(scenario: &Scenario) {
    let simulation = Simulation::new("semi-implicit".parse().unwrap()).hz(10_000.0);
    let last = simulation.run(scenario).unwrap().last().unwrap().unwrap();
    assert_near(last.position(), scenario.state_at(last.time()).unwrap().position(), 0.01);
}

/// How long a ball of radius 1/2 follows a corner at x = 0, and its x then. It comes to the corner at
/// `speed`, gains `gain` a second, and is held along x at 2.
fn parting(speed: f64, gain: f64) -> [f64; 2] {
    let along = |time: f64| speed * time + gain * time * time / 2.0;
    let across = |time: f64| (0.25 - along(time).powi(2)).sqrt();
    let (mut early, mut late) = (0.0, 0.5 / speed);
    for _ in 0..60 {
        let time = (early + late) / 2.0;
        let is_pressed = along(time) * (speed + gain * time) < 2.0 * across(time);
        (early, late) = if is_pressed { (time, late) } else { (early, time) };
    }
    [early, -across(early)]
}

#[test]
fn a_stopped_ball_follows_a_corner_until_it_has_its_held_velocity() {
    let keys = format!(
        "position = [-0.5, 0.5]; velocity = [0, 0]; gravity = [0, -10]; duration = 2; radius = 0.5; {FLOOR}
         obstacle = [{{ box = {{ min = [0, 0], max = [10, 1] }}, restitution = 0 }}]
         input = [{{ at = 0, until = 3, velocity = {{ x = 2 }} }}, {{ at = 0.25, when = 'grounded', velocity = {{ y = 8 }} }}]"
    );
    let (jump, speed) = (scenario(&keys), 54.0_f64.sqrt());
    let ([spent, x], corner) = (parting(speed, -10.0), 0.25 + (8.0 - speed) / 10.0);
    assert_near(&at(&jump, 1.0), &[x + 2.0 * (1.0 - corner - spent), 3.6875, 2.0, 0.5], 1e-14);
    assert_eq!(at(&jump, 2.0)[1..], [1.5, 2.0, 0.0]);
    assert_stepping_agrees(&jump);

    // A jump that ends on the corner comes back down it.
    let hop = scenario(&keys.replace("y = 8", "y = 3.25"));
    assert_near(&at(&hop, 0.575)[..2], &[-(0.25 - 0.028125_f64.powi(2)).sqrt(), 1.028125], 1e-14);
    assert_eq!(at(&hop, 2.0), [-0.5, 0.5, 0.0, 0.0]);
    assert_stepping_agrees(&hop);
}

#[test]
fn a_stopped_ball_falls_round_an_overhang_or_a_sphere() {
    let [spent, x] = parting(10.0, 10.0);
    for shape in
        ["box = { min = [0, 0], max = [5, 9] }", "segment = { from = [0, 0], to = [0, 9] }"]
    {
        let fall = scenario(&format!(
            "position = [-0.5, 5]; velocity = [0, 0]; gravity = [0, -10]; duration = 2; radius = 0.5
             obstacle = [{{ {shape}, restitution = 0, friction = 1 }}]; input = [{{ at = 0, until = 3, velocity = {{ x = 2 }} }}]"
        ));
        assert_near(&at(&fall, 2.0), &[x + 2.0 * (1.0 - spent), -15.0, 2.0, -20.0], 1e-14);
        assert_stepping_agrees(&fall);
    }
    let square = scenario(
        "position = [-0.5, 0]; velocity = [0, -10]; gravity = [0, -10]; duration = 1
         obstacle = [{ ball = { center = [0, 0], radius = 0.5 }, restitution = 0 }]; input = [{ at = 0, until = 3, velocity = { x = 2 } }]",
    );
    assert_near(&at(&square, 1.0), &[x + 2.0 * (1.0 - spent), -15.0, 2.0, -20.0], 1e-14);
}

#[test]
fn a_box_that_lands_as_it_clears_a_wall_has_its_held_velocity_back() {
    let slide = scenario(
        "position = [0, 5.5, 0]; velocity = [0, 0, 0]; gravity = [0, -10, 0]; duration = 2; size = [1, 1, 1]
         wall = [{ point = [0, 0, 0], normal = [0, 1, 0], restitution = 0 }]
         obstacle = [{ box = { min = [-1, 0, 0.5], max = [1.5, 10, 2] }, restitution = 0 }]
         input = [{ at = 0, until = 3, velocity = { x = 2, z = 1 } }]",
    );
    assert_eq!(at(&slide, 2.0), [4.0, 0.5, 1.0, 2.0, 0.0, 1.0]);
}

#[test]
fn held_velocities_give_way_no_more_than_they_must() {
    // Two held axes slide along a slanted wall: (3, 1) less its part along (1, 1).
    let slanted = scenario(
        "position = [0, 0]; velocity = [0, 0]; gravity = [0, 0]; duration = 2
         wall = [{ point = [0, 0], normal = [-1, -1], restitution = 0 }]; input = [{ at = 0, until = 3, velocity = { x = 3, y = 1 } }]",
    );
    assert_eq!(at(&slanted, 2.0), [2.0, -2.0, 1.0, -1.0]);
    // A lift that rises under a sloping roof squeezes the body back.
    let squeezed = scenario(
        "position = [0, 0]; velocity = [0, 1]; gravity = [0, -10]; duration = 1
         wall = [{ point = [0, 0], normal = [-1, -2], restitution = 0 }]
         obstacle = [{ box = { min = [-9, -1], max = [9, 0] }, velocity = [0, 1], restitution = 0 }]
         input = [{ at = 0, until = 3, velocity = { x = 3 } }]",
    );
    assert_eq!(at(&squeezed, 1.0), [-2.0, 1.0, -2.0, 1.0]);
    // Round a post, the angle from the held velocity obeys a' = (v / r) sin a.
    let post = scenario(
        "position = [-4, 3]; velocity = [0, 0]; gravity = [0, 0]; duration = 1
         obstacle = [{ ball = { center = [0, 0], radius = 5 }, restitution = 0 }]; input = [{ at = 0, until = 3, velocity = { x = 5, y = 0 } }]",
    );
    let angle = 2.0 * (1.0_f64.exp() / 3.0).atan();
    assert_near(&at(&post, 1.0)[..2], &[-5.0 * angle.cos(), 5.0 * angle.sin()], 1e-14);
    // Of two walls that are flush, one rises away and the other goes on stopping the ball.
    let flush = scenario(&format!(
        "position = [0.5, 0.5]; velocity = [0, 0]; gravity = [0, -10]; duration = 2; radius = 0.5; {FLOOR}
         obstacle = [{{ box = {{ min = [1, 0], max = [3, 1] }}, velocity = [0, 1], restitution = 0 }}, {{ box = {{ min = [1, 0], max = [2, 6] }}, restitution = 0 }}]
         input = [{{ at = 0, until = 3, velocity = {{ x = 2 }} }}]"
    ));
    assert_eq!(at(&flush, 2.0), [0.5, 0.5, 0.0, 0.0]);
    [slanted, squeezed, post].iter().for_each(assert_stepping_agrees);
}

#[test]
fn a_held_velocity_that_a_wall_stops_climbs_no_slope_under_it() {
    let climb = scenario(
        "position = [0, 0]; velocity = [0, 0]; gravity = [0, -10]; duration = 2
         wall = [{ point = [0, 0], normal = [-1, 1], restitution = 0 }]
         obstacle = [{ box = { min = [2, 0], max = [3, 9] }, restitution = 0 }]; input = [{ at = 0, until = 3, velocity = { x = 2 } }]",
    );
    assert_eq!(at(&climb, 2.0), [2.0, 2.0, 0.0, 0.0]);
    assert_stepping_agrees(&climb);
}

#[test]
fn a_point_finds_no_way_between_solids_that_touch() {
    let tiles = "position = [-1, 0]; velocity = [0, 0]; gravity = [0, -10]; duration = 3
        obstacle = [{ box = { min = [-2, -1], max = [0, 0] }, restitution = 0 }, { box = { min = [0, -1], max = [2, 0] }, restitution = 0 }, { box = { min = [2, -1], max = [9, 0] }, restitution = 0 }";
    let cornered = scenario(&format!(
        "{tiles}, {{ box = {{ min = [0, 0], max = [1, 5] }}, restitution = 0 }}]; input = [{{ at = 0, acceleration = {{ x = 4 }} }}]"
    ));
    assert_eq!(at(&cornered, 3.0), [0.0; 4]);
    let following = scenario(&format!(
        "{tiles}, {{ box = {{ min = [0, 0], max = [1, 5] }}, velocity = [1, 0], restitution = 0 }}]
         input = [{{ at = 0, until = 4, velocity = {{ x = 4 }} }}]"
    ));
    assert_eq!(at(&following, 3.0), [3.0, 0.0, 1.0, 0.0]);
}

#[test]
fn a_wall_rubs_only_with_the_force_that_reaches_it() {
    let brake = "control = [{ toward = { x = 0 }, acceleration = 20 }]";
    let thrust =
        |force: f64| format!("{brake}; input = [{{ at = 0, acceleration = {{ x = {force} }} }}]");
    for (keys, pressure) in [
        (brake.to_owned(), 0.0),
        ("drag = { law = 'brake', deceleration = [20, 0] }".to_owned(), 0.0),
        (thrust(-5.0), 0.0),
        (thrust(15.0), 0.0),
        (thrust(28.0), 8.0),
        ("input = [{ at = 0, until = 3, velocity = { x = 0 } }, { at = 0, acceleration = { x = 30 } }]".to_owned(), 0.0),
    ] {
        let fall = scenario(&format!(
            "position = [-0.5, 9]; velocity = [0, 0]; gravity = [0, -10]; duration = 1; size = [1, 1]; {keys}
             obstacle = [{{ box = {{ min = [0, 0], max = [1, 10] }}, restitution = 0, friction = 0.5 }}]"
        ));
        let fallen = 10.0 - 0.5 * pressure;
        assert_eq!(at(&fall, 1.0), [-0.5, 9.0 - fallen / 2.0, 0.0, -fallen], "{keys}");
        assert_stepping_agrees(&fall);
    }
}

#[test]
fn a_tile_breaks_at_the_first_touch_of_any_kind() {
    let ground = "gravity = [0, -10]; duration = 3; size = [1, 1]
        obstacle = [{ box = { min = [0, -1], max = [2, 0] }, restitution = 0 }, { box = { min = [2, -1], max = [10, 0] }, restitution = 0, breaks = true }]";
    for (start, touched, end) in [
        ("position = [1, 5.5]; velocity = [1, 0]", 1.0, [4.0, -10.75]),
        ("position = [1, 0.5]; velocity = [1, 0]", 0.5, [4.0, -10.75]),
        ("position = [5, 0.5]; velocity = [0, 0]", 0.0, [5.0, -44.5]),
        ("position = [5, 0.5]; velocity = [0, 5]", 0.0, [5.0, -29.5]),
    ] {
        let walk = scenario(&format!("{start}; {ground}"));
        let events = walk.events().unwrap();
        let tile: Vec<_> = events.iter().filter(|event| event.obstacle() == Some(1)).collect();
        assert_eq!(tile.len(), 1, "{start}: {events:?}");
        assert_eq!((tile[0].kind(), tile[0].state().time()), (EventKind::Impact, touched));
        assert_eq!(at(&walk, 3.0)[..2], end, "{start}");
        assert_stepping_agrees(&walk);
    }
    let square = scenario(
        "position = [0]; velocity = [1]; gravity = [0]; duration = 4; radius = 0.5
         obstacle = [{ box = { min = [2.5], max = [6] }, restitution = 1, breaks = true }]",
    );
    let frames = Simulation::new("semi-implicit".parse().unwrap()).run(&square).unwrap();
    assert_eq!(frames.last().unwrap().unwrap().velocity(), [-1.0]);
    let graze = scenario(
        "position = [0, 0]; velocity = [1, 0]; gravity = [0, 0]; duration = 5; radius = 0.5
         obstacle = [{ box = { min = [3, 0.5], max = [4, 1] }, restitution = 1, breaks = true }]",
    );
    let events = graze.events().unwrap();
    assert_eq!(
        events.iter().map(|it| row(it.state())).collect::<Vec<_>>(),
        [[3.0, 3.0, 0.0, 1.0, 0.0]]
    );
}

#[test]
fn a_lost_input_says_by_how_much_it_missed() {
    let lost = |start: &str, when: &str, time: f64| {
        let drop = scenario(&format!(
            "{start}; gravity = [0, -10]; duration = 3; {FLOOR}
             input = [{{ at = {time}, when = '{when}', velocity = {{ y = 5 }} }}]"
        ));
        drop.lost_inputs()
            .unwrap()
            .iter()
            .map(|it| (it.input(), it.time(), it.early_by()))
            .collect::<Vec<_>>()
    };
    // As f64, 1.8 is 4.44e-17 too high, which delays the landing by a sixth of that, and 0.6 is 2.22e-17 too low.
    let (drop, toss) =
        ("position = [0, 1.8]; velocity = [0, 0]", "position = [0, 0]; velocity = [0, 10]");
    assert_eq!(lost(drop, "grounded", 0.6), [(0, 0.6, Some(2.96e-17))]);
    assert_eq!(lost(drop, "grounded", 0.625), []);
    assert_eq!(lost(drop, "rising", 0.25), [(0, 0.25, None)]);
    assert_eq!(lost(toss, "rising", 1.25), [(0, 1.25, Some(-0.25))]);
    assert_eq!(lost(toss, "falling", 0.5), [(0, 0.5, Some(0.5))]);
    assert_eq!(lost(toss, "airborne", 2.5), [(0, 2.5, Some(-0.5))]);
}
