//! Segments, edges, narrow gaps and crushes, against answers worked out here.

use truearc::EventKind::{self, Impact, Leave, Rest, Slip};
use truearc::{ErrorKind, Event, Scenario, Simulation};
use truearc_testing::{assert_within, row, runge_kutta, scenario};

fn last(scenario: &Scenario, kind: EventKind) -> Event {
    scenario.events().unwrap().into_iter().rfind(|event| event.kind() == kind).unwrap()
}

fn values(scenario: &Scenario, time: f64) -> Vec<f64> {
    row(scenario.state_at(time).unwrap())[1..].to_vec()
}

#[test]
fn a_point_bounces_on_a_segment_as_on_a_wall() {
    for height in [0.5, 1.0, 2.0, 3.0, 5.0, 10.0] {
        for gravity in [1.0, 5.0, 9.8, 9.81, 10.0, 20.0_f64] {
            let [segment, wall] = [
                "obstacle = [{ segment = { from = [-10, 0], to = [2, 0] }, restitution = 0.5 }]",
                "wall = [{ point = [0, 0], normal = [0, 1], restitution = 0.5 }]",
            ]
            .map(|floor| {
                let drop = format!("position = [0, {height}]; gravity = [0, -{gravity}]");
                scenario(&format!("{drop}; velocity = [0, 0]; duration = 15; {floor}"))
            });
            let [found, expected] = [segment, wall].map(|it| it.events().unwrap());
            assert_within(&[found[0].state().time()], &[(2.0 * height / gravity).sqrt()], 1e-15);
            assert!(found.iter().map(Event::state).eq(expected.iter().map(Event::state)));
        }
    }
}

#[test]
fn a_box_lands_on_a_ramp_by_its_corner_and_slides_down() {
    let flat = "position = [0, 2]; velocity = [0, 0]; gravity = [0, -10]; size = [1, 1]
        obstacle = [{ segment = { from = [-4, 0], to = [4, 2] }, restitution = 0 }]";
    let deep = "position = [0, 2, 0]; velocity = [0, 0, 0]; gravity = [0, -10, 0]; size = [1, 1, 1]
        obstacle = [{ segment = { from = [-4, 0, 0], to = [4, 2, 0] }, restitution = 0 }]";
    // The corner at x = 1/2 meets y = 1 + x/4. Along the ramp the body falls as if from the start.
    let landing = 0.075_f64.sqrt();
    let (speed, slid) = (10.0 / 17.0, 5.0 / 17.0 * (1.0 - landing * landing));
    for (keys, dimensions) in [(flat, 2), (deep, 3)] {
        let ramp = scenario(&format!("duration = 1; {keys}"));
        assert_within(&[last(&ramp, Rest).state().time()], &[landing], 1e-15);
        let found = values(&ramp, 1.0);
        assert_within(&found[..2], &[-4.0 * slid, 1.625 - slid], 1e-15);
        assert_within(&found[dimensions..][..2], &[-4.0 * speed, -speed], 1e-15);
    }
}

#[test]
fn a_box_walks_from_any_floor_up_a_ramp_and_the_rules_follow_it() {
    let ramp = "{ segment = { from = [0, 0], to = [4, 2] }, restitution = 0 }";
    let ledge = "{ box = { min = [4, -1], max = [20, 2] }, restitution = 0 }";
    for floor in [
        "wall = [{ point = [0, 0], normal = [0, 1], restitution = 0 }]; obstacle = [",
        "obstacle = [{ box = { min = [-9, -1], max = [0, 0] }, restitution = 0 },",
        "obstacle = [{ segment = { from = [-9, 0], to = [0, 0] }, restitution = 0 },",
    ] {
        let walk = scenario(&format!(
            "position = [-2.5, 0.5]; velocity = [0, 0]; gravity = [0, -10]; duration = 4
             size = [1, 1]; input = [{{ at = 0, until = 9, velocity = {{ x = 2 }} }}]
             {floor} {ramp}, {ledge}]"
        ));
        // It climbs at 1 from t = 1 to t = 3, and then hops for 0.2 s.
        let heights = [(0.5, 0.5), (2.0, 1.5), (3.125, 2.546875), (4.0, 2.5)];
        for (time, height) in heights {
            assert_eq!(values(&walk, time)[..2], [2.0 * time - 2.5, height], "{floor}");
        }
        for collision in ["reflect", "time-of-impact"] {
            let rule = Simulation::new("semi-implicit".parse().unwrap()).hz(1024.0);
            let frames: Vec<_> =
                rule.collision(collision.parse().unwrap()).run(&walk).unwrap().collect();
            for (time, height) in heights {
                let frame = frames[(time * 1024.0) as usize].as_ref().unwrap();
                assert_within(frame.position(), &[2.0 * time - 2.5, height], 5e-3);
            }
        }
    }
}

/// On the edge, at an angle θ from upright, the state is θ, the speeds w round the edge and z along
/// it, and the radius times the spin: p about the edge, a about the tangent and b about the normal.
#[test]
fn a_ball_rolls_askew_off_a_table() {
    let table = scenario(
        "position = [0, 2.5, 0]; velocity = [2, 0, 2]; gravity = [0, -9.81, 0]; duration = 1.2
         radius = 0.5; inertia = 0.4
         obstacle = [{ box = { min = [-1, 0, -10], max = [1, 2, 10] }, restitution = 0, friction = 0.3 }]",
    );
    let (gravity, radius, inertia, friction) = (9.81, 0.5, 0.4, 0.3);
    let normal = |&[angle, w, ..]: &[f64; 6]| gravity * f64::cos(angle) - w * w / radius;
    let grip = |&[angle, w, .., b]: &[f64; 6]| {
        [gravity * f64::sin(angle), w / radius * b].map(|it| -it * inertia / (1.0 + inertia))
    };
    let slip = |&[_, w, z, p, a, _]: &[f64; 6]| [w - p, z - a];
    let length = |[a, b]: [f64; 2]| f64::hypot(a, b);
    let rates = |&[angle, w, _, _, a, b]: &[f64; 6], [round, along]: [f64; 2]| {
        let turn = w / radius;
        let sideways = -along / inertia - turn * b;
        [turn, gravity * f64::sin(angle) + round, along, -round / inertia, sideways, turn * a]
    };
    let rubbing = |state: &[f64; 6], way: [f64; 2]| {
        rates(state, way.map(|it| it * friction * normal(state) / length(way)))
    };
    // Steps until a margin is used up, by halving each step that would overdraw it.
    let run = |mut state: [f64; 6],
               field: &dyn Fn(&[f64; 6]) -> [f64; 6],
               margin: &dyn Fn(&[f64; 6]) -> f64,
               longest: &dyn Fn(&[f64; 6]) -> f64| {
        let mut most = 1e-4;
        while most > 2e-15 {
            let next = runge_kutta(state, longest(&state).min(most), field);
            if margin(&next) >= 0.0 { state = next } else { most /= 2.0 }
        }
        state
    };
    let rolling = 10.0 / 7.0;
    let spare = |it: &[f64; 6]| friction * normal(it) - length(grip(it));
    let start = [0.0, rolling, rolling, rolling, rolling, 0.0];
    let yields = run(start, &|it| rates(it, grip(it)), &spare, &|_| 1.0);
    // For a moment the slip is taken to follow the force. After that, the steps must be stable.
    let begun = runge_kutta(yields, 2e-5, |it| rubbing(it, grip(it)));
    let sliding = |it: &[f64; 6]| rubbing(it, slip(it).map(|part| -part));
    let leaves = run(begun, &sliding, &normal, &|it| length(slip(it)) / 10.0);
    for (kind, [angle, w, z, p, a, b]) in [(Slip, yields), (Leave, leaves)] {
        let (state, (sine, cosine)) = (last(&table, kind).state(), angle.sin_cos());
        let spin = [a * cosine + b * sine, b * cosine - a * sine, -p].map(|it| it / radius);
        assert_within(state.velocity(), &[w * cosine, -w * sine, z], 1e-12);
        assert_within(state.spin(), &spin, 1e-12);
    }
}

#[test]
fn a_ball_rattles_into_a_pit_of_its_own_width_and_falls_straight_through() {
    let pit = scenario(
        "position = [0.25, 2]; velocity = [0, 0]; gravity = [0, -10]; duration = 1.2; radius = 0.5
         obstacle = [{ box = { min = [-5, -5], max = [-0.5, 0] }, restitution = 0 },
                     { box = { min = [0.5, -5], max = [5, 0] }, restitution = 0 }]",
    );
    // It is too fast to stay on either corner. Each strike is mirrored onto the right one.
    let (mut x, mut y) = (0.25, 0.75_f64.sqrt() / 2.0);
    let (mut vx, mut vy) = (0.0, -f64::sqrt(20.0 * (2.0 - y)));
    while y > 1e-7 {
        let normal = [2.0 * x - 1.0, 2.0 * y];
        let across = vx * normal[0] + vy * normal[1];
        (x, vx, vy) = (-x, across * normal[0] - vx, vy - across * normal[1]);
        let at = |time: f64| [x + vx * time, y + (vy - 5.0 * time) * time];
        let mut times = [0.0, y / -vy];
        for _ in 0..60 {
            let [x, y] = at((times[0] + times[1]) / 2.0);
            times[usize::from(x * x - x + y * y < 0.0)] = (times[0] + times[1]) / 2.0;
        }
        [x, y] = at(times[0]);
        vy -= 10.0 * times[0];
    }
    let [found_x, found_y, found_vx, found_vy] = values(&pit, 1.2)[..] else { unreachable!() };
    assert!([found_x, found_vx] == [0.0; 2] && found_y < -1.0);
    assert_within(&[found_vy * found_vy + 20.0 * found_y], &[vy * vy + 20.0 * y], 1e-12);
}

/// It comes to rest so near the limit of its grip that the last of its slip takes thousands of panels.
#[test]
fn a_block_that_circles_in_a_rough_bowl_ends_at_rest_where_friction_holds_it() {
    let bowl = scenario(
        "position = [2, 0, 0]; velocity = [0, 0, 1]; gravity = [0, -9.8, 0]; duration = 30
         obstacle = [{ ball = { center = [0, 0, 0], radius = 2, hollow = true }, restitution = 0, friction = 0.1 }]",
    );
    let end = values(&bowl, 30.0);
    assert!(end[3..] == [0.0; 3] && end[0].hypot(end[2]) <= -0.1 * end[1], "{end:?}");
}

#[track_caller]
fn assert_crushed(keys: &str, words: &str) {
    let error = scenario(keys).trajectory().unwrap_err();
    let is_named = error.message().contains("crush") && error.message().contains(words);
    assert!(error.kind() == ErrorKind::Unsupported && is_named, "{error}");
}

#[test]
fn a_ball_that_bounces_between_closing_faces_is_crushed_as_they_meet_unless_it_gets_out() {
    let press = |velocity: f64| {
        format!(
            "position = [0, 1]; velocity = [{velocity}, 3]; gravity = [0, 0]; duration = 4; radius = 0.5
             wall = [{{ point = [0, 0], normal = [0, 1], restitution = 1 }}]
             obstacle = [{{ box = {{ min = [-3, 4], max = [3, 5] }}, velocity = [0, -1], restitution = 1 }}]"
        )
    };
    assert_crushed(&press(0.5), "at t = 3.0");
    let escape = scenario(&press(1.002));
    assert!(escape.events().unwrap().iter().filter(|it| it.kind() == Impact).count() > 200);
}

/// With a friction of 1, the pusher's rubbing presses the ball down as hard as the floor resists.
#[test]
fn a_ball_that_friction_jams_under_a_pusher_is_crushed() {
    assert_crushed(
        "position = [0, 0.5]; velocity = [0, 0]; gravity = [0, -10]; duration = 4; radius = 0.5
         inertia = 0.4; drag = { law = 'linear', rate = 1 }
         wall = [{ point = [0, 0], normal = [0, 1], restitution = 0, friction = 1 }]
         obstacle = [{ box = { min = [1, 0], max = [5, 5] }, restitution = 0, friction = 1, velocity = [-1, 0] }]
         input = [{ at = 0, until = 3, velocity = { x = 4 } }]",
        "friction jams between two surfaces, at t = 3.0",
    );
}

#[test]
fn a_point_keeps_to_its_own_side_where_two_surfaces_join() {
    let ramp = "{ segment = { from = [0, 0], to = [4, 3] }, restitution = 0 }";
    for ledge in
        ["segment = { from = [4, 3], to = [20, 3] }", "box = { min = [4, 0], max = [20, 3] }"]
    {
        let walk = |start: &str, speed: f64| {
            scenario(&format!(
                "position = {start}; velocity = [0, 0]; gravity = [0, -10]; duration = 3
                 input = [{{ at = 0, until = 9, velocity = {{ x = {speed} }} }}]
                 obstacle = [{ramp}, {{ {ledge}, restitution = 0 }}]"
            ))
        };
        // Up the ramp and with a hop onto the ledge; and off the ledge onto the ramp.
        assert_eq!(values(&walk("[2, 2]", 2.0), 3.0), [8.0, 3.0, 2.0, 0.0]);
        assert_eq!(values(&walk("[5, 3]", -1.0), 3.0), [2.0, 1.5, -1.0, -0.75]);
    }
}

/// Friction slows each landing, and the control then lifts the point off again, ever less.
#[test]
fn a_point_whose_hops_die_away_stays_on_its_side_of_a_segment() {
    let runner = scenario(
        "position = [1.5, 3]; velocity = [-2, 0]; gravity = [0, -10]; duration = 1
         obstacle = [{ segment = { from = [1, 2], to = [5, -1] }, restitution = 0, friction = 1 }]
         control = [{ toward = { x = 4 }, acceleration = 20 }]",
    );
    let [x, y, vx, vy] = values(&runner, 1.0)[..] else { unreachable!() };
    assert_within(&[y, vx, vy], &[2.75 - 0.75 * x, 4.0, -3.0], 1e-15);
}

#[test]
fn a_box_that_starts_on_the_very_top_of_a_ramp_goes_on_over_it() {
    let runner = scenario(
        "position = [-0.5, 2.5]; velocity = [0, 0]; gravity = [0, -10]; duration = 1; size = [1, 1]
         obstacle = [{ segment = { from = [-2, 0], to = [0, 2] }, restitution = 0 }]
         control = [{ toward = { x = 4 }, acceleration = 2 }]",
    );
    assert_eq!(values(&runner, 0.5), [-0.25, 2.5, 1.0, 0.0]);
}

#[test]
fn an_elastic_ball_in_a_slot_of_its_own_width_is_refused_by_name() {
    let slot = scenario(
        "position = [0]; velocity = [1]; gravity = [0]; duration = 1; radius = 0.5
         wall = [{ point = [-0.5], normal = [1], restitution = 1 }, { point = [0.5], normal = [-1], restitution = 1 }]",
    );
    let error = slot.trajectory().unwrap_err();
    assert!(error.kind() == ErrorKind::Unsupported && error.message().contains("exactly fits"));
}
