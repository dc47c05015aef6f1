//! Springs, controllers, friction and obstacles, against closed forms worked out here.

use truearc::EventKind::{self, Apex, Grip, Impact, Leave, Rest, TopSpeed};
use truearc::{ErrorKind, Event, Scenario};
use truearc_testing::{assert_within, row, scenario};

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64]) {
    assert_within(found, expected, 1e-14);
}

fn first(scenario: &Scenario, kind: EventKind) -> Event {
    scenario.events().unwrap().into_iter().find(|event| event.kind() == kind).unwrap()
}

fn kinds(scenario: &Scenario) -> Vec<EventKind> {
    scenario.events().unwrap().iter().map(Event::kind).collect()
}

fn end(scenario: &Scenario) -> Vec<f64> {
    row(scenario.state_at(scenario.duration()).unwrap())[1..].to_vec()
}

/// x'' = -4 x - c x' from x = 1 is e^(-ct/2) (C + c S / 2), where C and S are the even and odd
/// series in d = c²/4 - 4. That one form covers every regime.
#[test]
fn a_spring_is_right_at_and_next_to_critical_damping() {
    for damping in [0.0, 1.0, 4.0 - 1e-9, 4_f64.next_down(), 4.0, 4_f64.next_up(), 4.0 + 1e-9, 6.0]
    {
        let spring = scenario(&format!(
            "position = [1]; velocity = [0]; gravity = [0]; duration = 1
             spring = {{ anchor = [0], stiffness = 4, damping = {damping:?} }}"
        ));
        let (half, mut term, mut even, mut odd) = (damping / 2.0, 1.0, 0.0, 0.0);
        for n in (0..60).step_by(2).map(f64::from) {
            (even, odd) = (even + term, odd + term / (n + 1.0));
            term *= (half * half - 4.0) / ((n + 1.0) * (n + 2.0));
        }
        assert_near(&end(&spring), &[even + half * odd, -4.0 * odd].map(|it| it * (-half).exp()));
    }
}

#[test]
fn a_heavier_fall_and_a_hang_at_the_apex_switch_by_themselves() {
    let jump = scenario(
        "position = [0]; velocity = [10]; gravity = [-10]; duration = 3
         wall = [{ point = [0], normal = [1], restitution = 0 }]
         control = [{ when = 'falling', gravity_scale = 2 }, { slower_than = 2, gravity_scale = 0.5 }]",
    );
    // From 10 to 2 at 10, to 0 at 5, to -2 at 10, and on at 20 through the 5 metres that are left.
    assert_near(&row(first(&jump, Apex).state()), &[1.2, 5.2, 0.0]);
    assert_near(&[first(&jump, Rest).state().time()], &[1.4 + (204_f64.sqrt() - 2.0) / 20.0]);
}

#[test]
fn a_run_reaches_top_speed_and_a_jump_is_cut() {
    let run = scenario(
        "position = [0, 0]; velocity = [0, 0]; gravity = [0, -16]; duration = 1.5
         wall = [{ point = [0, 0], normal = [0, 1], restitution = 0 }]
         control = [{ toward = { x = 6 }, acceleration = 24 }]
         input = [{ at = 1, when = 'grounded', velocity = { y = 12 } }, { at = 1.125, when = 'grounded', velocity = { y = 12 } }, { at = 1.25, when = 'rising', scale = { y = 0.5 } }]",
    );
    assert_eq!(kinds(&run), [TopSpeed, Leave, Apex]);
    assert_eq!(end(&run), [8.25, 3.0, 6.0, 0.0]);
}

#[test]
fn a_held_velocity_walks_up_a_ramp() {
    let walk = scenario(
        "position = [-1, 0]; velocity = [0, 0]; gravity = [0, -10]; duration = 2
         wall = [{ point = [0, 0], normal = [0, 1], restitution = 0 }, { point = [0, 0], normal = [-1, 2], restitution = 0 }]
         input = [{ at = 0, until = 3, velocity = { x = 2 } }]",
    );
    assert_eq!(end(&walk), [3.0, 1.5, 2.0, 1.0]);
}

/// Along the slope (4, -3)/5, gravity gives 6, and drag on x alone has the rate 2 × 16/25.
#[test]
fn a_slide_on_a_slope_feels_per_axis_drag() {
    let slide = scenario(
        "position = [0, 0]; velocity = [0, 0]; gravity = [0, -10]; duration = 1
         drag = { law = 'linear', rate = [2, 0] }
         wall = [{ point = [0, 0], normal = [3, 4], restitution = 0 }]",
    );
    let speed = 6.0 / 1.28 * -(-1.28_f64).exp_m1();
    assert_near(&end(&slide)[2..], &[0.8 * speed, -0.6 * speed]);
}

#[test]
fn a_block_stops_after_v_squared_over_two_mu_g() {
    let block = scenario(
        "position = [0, 0, 0]; velocity = [3, 0, 4]; gravity = [0, -9.81, 0]; duration = 3
         wall = [{ point = [0, 0, 0], normal = [0, 1, 0], restitution = 0, friction = 0.3 }]",
    );
    let distance = 25.0 / (2.0 * 0.3 * 9.81);
    assert_near(
        &row(first(&block, Grip).state())[..4],
        &[5.0 / (0.3 * 9.81), 0.6 * distance, 0.0, 0.8 * distance],
    );
    assert_eq!(end(&block)[3..], [0.0; 3]);
}

#[test]
fn a_block_holds_up_to_the_critical_angle_and_no_further() {
    for (friction, acceleration) in
        [(0.75, 0.0), (0.75_f64.next_down(), 8.0 * f64::EPSILON / 2.0), (0.5, 2.0)]
    {
        let block = scenario(&format!(
            "position = [0, 0]; velocity = [0, 0]; gravity = [0, -10]; duration = 5
             wall = [{{ point = [0, 0], normal = [3, 4], restitution = 0, friction = {friction:?} }}]"
        ));
        assert_eq!(end(&block)[2..], [4.0 * acceleration, -3.0 * acceleration], "{friction}");
    }
}

#[test]
fn a_ball_slides_into_rolling_at_five_sevenths_of_its_speed() {
    let ball = scenario(
        "position = [0, 0.5]; velocity = [7, 0]; gravity = [0, -10]; radius = 0.5; inertia = 0.4; duration = 3
         wall = [{ point = [0, 0], normal = [0, 1], restitution = 0, friction = 0.2 }]",
    );
    assert_near(&row(first(&ball, Grip).state()), &[1.0, 6.0, 0.5, 5.0, 0.0, -10.0]);
    assert_near(&end(&ball), &[16.0, 0.5, 5.0, 0.0, -10.0]);
}

/// Sliding, it leaves where the cosine is 2/3 + v² / (3 g R).
#[test]
fn a_body_leaves_a_dome_at_two_thirds_of_its_height() {
    for speed in [1e-9, 1.0] {
        let dome = scenario(&format!(
            "position = [0, 3]; velocity = [{speed:?}, 0]; gravity = [0, -10]; duration = 20
             obstacle = [{{ ball = {{ center = [0, 0], radius = 3 }}, restitution = 0 }}]"
        ));
        assert_near(&[first(&dome, Leave).state().position()[1]], &[2.0 + speed * speed / 30.0]);
    }
}

/// A half period is π √(L/g) / AGM(1, cos(θ/2)), here with cos θ = 0.28.
#[test]
fn a_pendulum_keeps_its_elliptic_period() {
    let pendulum = scenario(
        "position = [24, -7]; velocity = [0, 0]; gravity = [0, -25]; duration = 4
         obstacle = [{ ball = { center = [0, 0], radius = 25, hollow = true }, restitution = 0 }]",
    );
    let (mean, _) =
        (0..6).fold((1.0, 0.8), |(a, b): (f64, f64), _| ((a + b) / 2.0, (a * b).sqrt()));
    assert_near(
        &row(first(&pendulum, Apex).state()),
        &[std::f64::consts::PI / mean, -24.0, -7.0, 0.0, 0.0],
    );
}

#[test]
fn lift_bends_a_spinning_ball_into_a_circle() {
    let ball = scenario(
        "position = [0, 0]; velocity = [6, 0]; gravity = [0, 0]; radius = 1; inertia = 0.4; spin = 8; lift = 0.25; duration = 1",
    );
    let (sin, cos) = 2_f64.sin_cos();
    assert_near(&end(&ball), &[3.0 * sin, 3.0 * (1.0 - cos), 6.0 * cos, 6.0 * sin, 8.0]);
}

#[test]
fn a_corner_turns_a_ball_along_the_line_of_centres() {
    let ball = scenario(
        "position = [3, 9]; velocity = [0, -25]; gravity = [0, 0]; radius = 5; duration = 1
         obstacle = [{ box = { min = [-9, -9], max = [0, 0] }, restitution = 1 }]",
    );
    assert_eq!(row(first(&ball, Impact).state()), [0.2, 3.0, 4.0, 24.0, 7.0]);
}

#[test]
fn no_speed_passes_a_thin_brick_and_a_broken_one_is_gone() {
    let bullet = scenario(
        "position = [0, 0]; velocity = [1e12, 0]; gravity = [0, 0]; duration = 1
         wall = [{ point = [-1, 0], normal = [1, 0], restitution = 1 }]
         obstacle = [{ box = { min = [1, -1], max = [1.000001, 1] }, restitution = 1, breaks = true }]",
    );
    assert_eq!(kinds(&bullet), [Impact, Impact]);
    assert_eq!(end(&bullet), [1e12 - 4.0, 0.0, 1e12, 0.0]);
}

#[test]
fn a_seam_between_tiles_is_no_event() {
    let tiles: Vec<String> = (0..5)
        .map(|x| {
            format!("{{ box = {{ min = [{x}, -1], max = [{}, 0] }}, restitution = 0.5 }}", x + 1)
        })
        .collect();
    for (body, height) in [("radius = 0.25", 0.25), ("size = [0.5, 1]", 0.5), ("", 0.0)] {
        let glide = scenario(&format!(
            "position = [0.5, {height:?}]; velocity = [2, 0]; gravity = [0, -10]; duration = 2; {body}; obstacle = [{}]",
            tiles.join(", ")
        ));
        assert_eq!((kinds(&glide), end(&glide)), (vec![], vec![4.5, height, 2.0, 0.0]), "{body}");
    }
}

#[test]
fn a_paddle_adds_twice_its_speed_and_a_crush_is_refused() {
    let paddle = "position = [0, 2]; velocity = [0, -1]; gravity = [0, 0]; radius = 0.5; duration = 4
        obstacle = [{ box = { min = [-1, -1], max = [1, 0] }, velocity = [0, 2], restitution = 1 }]";
    assert_eq!(row(first(&scenario(paddle), Impact).state()), [0.5, 0.0, 1.5, 0.0, 5.0]);
    let ceiling = "wall = [{ point = [0, 5], normal = [0, -1], restitution = 0 }]";
    let error =
        scenario(&format!("{paddle}; {ceiling}").replace("restitution = 1", "restitution = 0"))
            .trajectory()
            .unwrap_err();
    assert!(
        error.kind() == ErrorKind::Unsupported
            && error.message().contains("crush the body at t = 2.0"),
        "{error}"
    );
}
