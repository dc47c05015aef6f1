//! The simulator on controls, springs and obstacles, against loops and closed forms written here.

use truearc::{
    Axis, Collision, Condition, Control, Input, Obstacle, Rule, Scenario, ScenarioBuilder,
    Simulation, Spring, State, Wall, exact_lerp, exact_spring_step,
};

const WAYS: [Collision; 3] = [Collision::Reflect, Collision::TimeOfImpact, Collision::StopShort];

fn run(id: &str, way: Collision, scenario: &ScenarioBuilder) -> Vec<State> {
    let simulation = Simulation::new(id.parse().unwrap()).collision(way);
    simulation.run(&scenario.clone().build().unwrap()).unwrap().map(Result::unwrap).collect()
}

fn end(id: &str, way: Collision, scenario: &ScenarioBuilder) -> ([f64; 2], [f64; 2]) {
    let last = *run(id, way, scenario).last().unwrap();
    (last.position_as(), last.velocity_as())
}

fn floor() -> Wall {
    Wall::new([0.0, 0.0], [0.0, 1.0], 0.0)
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

#[test]
fn semi_implicit_is_the_usual_controller() {
    let jump = |at| Input::at(at).when(Condition::Grounded).velocity(Axis::Y, 300.0);
    let scenario = Scenario::builder()
        .gravity([0.0, -900.0])
        .wall(floor())
        .inputs([
            jump(0.25),
            jump(0.5),
            Input::at(0.375).when(Condition::Rising).scale(Axis::Y, 0.5),
        ])
        .input(Input::at(1.25).impulse(Axis::Y, 100.0))
        .control(Control::new().until(1.0).toward(Axis::X, 90.0).acceleration(1000.0))
        .control(Control::new().at(1.0).when(Condition::Grounded).toward(Axis::X, 0.0).rate(8.0))
        .control(Control::new().when(Condition::Falling).gravity_scale(2.0))
        .control(Control::new().slower_than(40.0).gravity_scale(0.5))
        .duration(2.0)
        .hz(64.0);
    let (mut p, mut v, mut grounded, dt) = ([0.0; 2], [0.0_f64; 2], true, 1.0 / 64.0);
    for (frame, state) in run("semi-implicit", Collision::Reflect, &scenario).iter().enumerate() {
        match frame {
            16 | 32 if grounded => (v[1], grounded) = (300.0, false),
            24 if v[1] > 0.0 => v[1] *= 0.5,
            80 => (v[1], grounded) = (v[1] + 100.0, false),
            _ => {}
        }
        assert!(
            distance(p, state.position_as()) + distance(v, state.velocity_as()) < 1e-10,
            "{frame}"
        );
        if frame < 64 {
            v[0] = (v[0] + 1000.0 * dt).min(90.0);
        } else if grounded {
            v[0] -= 8.0 * v[0] * dt;
        }
        let heavier = if v[1] < 0.0 { 2.0 } else { 1.0 };
        v[1] -= 900.0 * heavier * if v[1].abs() < 40.0 { 0.5 } else { 1.0 } * dt;
        p = [p[0] + v[0] * dt, p[1] + v[1] * dt];
        grounded = p[1] <= 0.0;
        if grounded {
            (p[1], v[1]) = (0.0, 0.0);
        }
    }
}

#[test]
fn a_godot_character_jumps_before_gravity_acts() {
    let scenario = Scenario::builder().gravity([0.0, -980.0]).wall(floor()).duration(1.5);
    let scenario = scenario.inputs([
        Input::at(0.5).when(Condition::Grounded).velocity(Axis::Y, 400.0),
        Input::at(0.75).scale(Axis::Y, 0.5),
    ]);
    let (mut y, mut v, dt) = (0.0_f64, 0.0, 1.0 / 60.0);
    for (frame, state) in run("godot-character", Collision::Reflect, &scenario).iter().enumerate() {
        assert!((state.position()[1] - y).abs() < 1e-3, "{frame}: {state:?}, not {y}");
        v = if y > 0.0 { v - 980.0 * dt } else { 0.0 };
        v = if frame == 30 {
            400.0
        } else if frame == 45 {
            v * 0.5
        } else {
            v
        };
        y = (y + v * dt).max(0.0);
    }
}

#[test]
fn toward_never_passes_its_target_under_any_rule() {
    let toward = Control::new().toward(Axis::X, 90.0);
    for control in [toward.acceleration(1000.0), toward.rate(50.0)] {
        let scenario = Scenario::builder().velocity([0.0]).control(control).duration(2.0).hz(20.0);
        for rule in Rule::all().filter(|rule| rule.fixed_hz().is_none()) {
            let states = run(rule.id(), Collision::Reflect, &scenario);
            assert!(states.iter().all(|state| state.velocity()[0] <= 90.0 + 1e-4), "{rule}");
            let is_clamped = ["planck", "box2d-v2", "pybox2d"].contains(&rule.id());
            assert!(is_clamped || states[40].velocity()[0] > 89.999, "{rule}");
        }
    }
}

#[test]
fn a_held_velocity_climbs_a_slope_and_stops_in_a_wedge() {
    let hill =
        Scenario::builder().gravity([0.0, -10.0]).wall(Wall::new([0.0, 0.0], [-1.0, 2.0], 0.8));
    let hill = hill.input(Input::at(0.0).until(9.0).velocity(Axis::X, 4.0)).duration(2.0);
    let cave = hill.clone().wall(Wall::new([0.0, 1.0], [0.0, -1.0], 0.8));
    for way in WAYS {
        let (position, velocity) = end("semi-implicit", way, &hill);
        assert!(distance(position, [8.0, 4.0]) + distance(velocity, [4.0, 2.0]) < 1e-9, "{way}");
        let (position, velocity) = end("semi-implicit", way, &cave);
        assert!(distance(position, [2.0, 1.0]) + distance(velocity, [0.0; 2]) < 1e-9, "{way}");
    }
}

#[test]
fn the_exact_spring_step_holds_in_every_regime() {
    type Solution = fn(f64) -> f64;
    // From 1, at rest, to an anchor at 0.
    let regimes: [(f64, f64, Solution); 6] = [
        (100.0, 0.0, |t| (10.0 * t).cos()),
        (25.0, 6.0, |t| (-3.0 * t).exp() * ((4.0 * t).cos() + 0.75 * (4.0 * t).sin())),
        (25.0, 10.0, |t| (-5.0 * t).exp() * (1.0 + 5.0 * t)),
        (25.0, 10.0 + 1e-13, |t| (-5.0 * t).exp() * (1.0 + 5.0 * t)),
        (1000.0, 1001.0, |t| (1000.0 * (-t).exp() - (-1000.0 * t).exp()) / 999.0),
        (1e-14, 0.0, |t| 1.0 - 1e-14 * t * t / 2.0),
    ];
    for (stiffness, damping, solution) in regimes {
        for hz in [0.5, 7.0, 240.0] {
            let spring = Scenario::builder().position([1.0]).duration(2.0).hz(hz);
            let spring = spring.spring(Spring::new([0.0], stiffness).with_damping(damping));
            let (mut p, mut v) = ([1.0_f64], [0.0]);
            for state in run("exact", Collision::Reflect, &spring) {
                let expected = solution(state.time());
                for got in [p[0], state.position()[0]] {
                    assert!((got - expected).abs() < 1e-12, "{stiffness}, {damping}, {hz} Hz");
                }
                exact_spring_step(&mut p, &mut v, [0.0], stiffness, damping, 1.0 / hz);
            }
        }
    }
    let in_steps = (0..50).fold([2.0_f64], |x, _| exact_lerp(x, [10.0], 3.0, 0.02));
    assert!((in_steps[0] - (10.0 - 8.0 * (-3.0_f64).exp())).abs() < 1e-13);
}

#[test]
fn friction_gives_the_textbook_stop_roll_and_hold() {
    let ball = |normal: [f64; 2], friction: f64| {
        let wall = Wall::new([0.0, 0.0], normal, 0.0).with_friction(friction);
        let ball = Scenario::builder().position(normal.map(|part| part * 0.5)).radius(0.5);
        ball.gravity([0.0, -10.0]).wall(wall).duration(2.0).hz(1000.0)
    };
    for way in WAYS {
        let (stopped, velocity) =
            end("semi-implicit", way, &ball([0.0, 1.0], 0.5).velocity([5.0, 0.0]));
        assert!((stopped[0] - 2.5).abs() < 0.003 && velocity[0] == 0.0, "{way}");
        let rolling = ball([0.0, 1.0], 0.2).velocity([7.0, 0.0]).inertia(0.4);
        let last = *run("semi-implicit", way, &rolling).last().unwrap();
        assert!((last.velocity()[0] - 5.0).abs() + (last.spin()[0] + 10.0).abs() < 1e-9, "{way}");
        assert!(distance(end("semi-implicit", way, &ball([0.6, 0.8], 0.76)).0, [0.3, 0.4]) < 1e-9);
        let slid = distance(end("semi-implicit", way, &ball([0.6, 0.8], 0.74)).0, [0.3, 0.4]);
        assert!((slid - 0.16).abs() < 2e-4, "{way}: {slid}");
    }
}

#[test]
fn least_overlap_flips_one_axis_where_a_corner_should_send_the_ball_back() {
    let brick = Scenario::builder().velocity([3.0, 4.0]).radius(0.5).duration(2.0).hz(1000.0);
    let brick = brick.obstacle(Obstacle::cuboid([3.0, 4.0], [6.0, 5.0], 1.0));
    for way in WAYS {
        assert!(distance(end("euler", way, &brick).1, [-3.0, -4.0]) < 1e-6, "{way}");
    }
    assert_eq!(end("euler", Collision::LeastOverlap, &brick).1, [3.0, -4.0]);
}

#[test]
fn only_a_swept_test_catches_a_fast_ball() {
    let thin = [
        Obstacle::cuboid([5.0, -1.0], [5.01, 1.0], 1.0),
        Obstacle::segment([5.0, -1.0], [5.0, 1.0], 1.0),
        Obstacle::ball([5.01, 0.0], 0.01, 1.0).with_breaking(true),
    ];
    for obstacle in thin {
        let shot = Scenario::builder().velocity([700.0, 0.0]).obstacle(obstacle).duration(0.1);
        let ball = shot.clone().radius(0.25);
        assert!(distance(end("euler", Collision::TimeOfImpact, &ball).0, [-60.5, 0.0]) < 1e-9);
        assert!(distance(end("euler", Collision::TimeOfImpact, &shot).0, [-60.0, 0.0]) < 1e-9);
        assert_eq!(end("euler", Collision::Reflect, &ball).1, [700.0, 0.0]);
    }
}

#[test]
fn seams_between_tiles_trip_no_body() {
    let tile = |x: i32| Obstacle::cuboid([f64::from(x), -1.0], [f64::from(x + 1), 0.0], 0.0);
    let tiles =
        Scenario::builder().gravity([0.0, -10.0]).obstacles((-2..12).map(tile)).duration(3.0);
    for (body, height) in
        [(tiles.clone(), 0.0), (tiles.clone().radius(0.25), 0.25), (tiles.size([0.5, 1.0]), 0.5)]
    {
        for (way, id) in WAYS.into_iter().flat_map(|way| [(way, "semi-implicit"), (way, "godot")]) {
            for (speed, drop) in [(3.0, 0.0), (3.001, 0.0), (0.0, 1.0), (2.2361, 1.0)] {
                let start = body.clone().position([0.0, height + drop]).velocity([speed, 0.0]);
                let position = end(id, way, &start).0;
                assert!(
                    distance(position, [3.0 * speed, height]) < 1e-3,
                    "{way}, {id}, {height}, {speed}: {position:?}"
                );
            }
        }
    }
}

/// Each reference is from an independent solver, and has a row every 0.05 s or 0.2 s.
#[test]
fn small_steps_tend_to_the_reference_motions() {
    let folders = ["tests/data/control", "tests/data/world"];
    for file in folders.into_iter().flat_map(|folder| truearc_testing::files(folder, "toml")) {
        let (scenario, rows) = (
            truearc_testing::read_scenario(&file),
            truearc_testing::read_rows(&file.with_extension("csv")),
        );
        let axes = scenario.dimensions();
        let apart =
            |a: &[f64], b: &[f64]| (1..=axes).map(|i| (a[i] - b[i]).powi(2)).sum::<f64>().sqrt();
        let size = rows.iter().map(|row| apart(row, &rows[0])).fold(1.0, f64::max);
        // A ball among corners amplifies a first-order rule's error past any bound.
        let is_chaotic =
            scenario.obstacles().len() > 1 && scenario.obstacles()[0].restitution() > 0.5;
        let loops = [("rk4", Collision::TimeOfImpact), ("semi-implicit", Collision::Reflect)];
        for &(id, way) in &loops[..if is_chaotic { 1 } else { 2 }] {
            let error = |hz: f64| {
                let states = run(id, way, &scenario.to_builder().hz(hz));
                let at = |row: &Vec<f64>| {
                    states[(row[0] * hz).round() as usize].values().collect::<Vec<_>>()
                };
                rows.iter().map(|row| apart(row, &at(row))).fold(0.0, f64::max)
            };
            // A larger error must be first order: a pendulum loses energy at every step.
            let fine = error(4000.0);
            assert!(
                fine < 0.005 * size || fine < error(1000.0) / 3.5,
                "{file:?}, {id}: {fine} of {size}"
            );
        }
    }
}
