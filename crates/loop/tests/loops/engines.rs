//! Rules against recordings of the real engines, and against figures that users have reported.

use truearc::{
    Aim, Axis, Basis, Drag, Float, Input, Reach, Rule, Scenario, Simulation, State, Wall,
};
use truearc_testing::{files, read_rows, row, throw};

fn rule(id: &str) -> Rule {
    id.parse().unwrap()
}

fn run(simulation: Simulation, scenario: &Scenario) -> Vec<State> {
    simulation.run(scenario).unwrap().map(Result::unwrap).collect()
}

/// The rule that a recording is of, and its damping number.
fn recorded_with(name: &str) -> (Rule, f64) {
    let id = match name.trim_end_matches("_60hz").trim_end_matches("-fast") {
        "godot4-2d" | "godot4-3d" => "godot",
        "godot4-jolt" => "godot-jolt",
        "rapier-0.21" => "rapier",
        id => id,
    };
    let damping = match id {
        "matter-js" | "ode" => 0.2 / 60.0,
        "bullet-multibody" => 0.04,
        _ => 0.2,
    };
    (rule(id), damping)
}

#[test]
fn every_recording_is_replayed() {
    let mut replayed = Vec::new();
    for file in
        [files("tests/data/engines", "csv"), files("tests/data/engines/more", "csv")].concat()
    {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let ((rule, damping), recorded) = (recorded_with(name), read_rows(&file));
        let speed = if name.ends_with("-fast") { 900.0 } else { 12.0 };
        let flat = throw(Drag::none()).velocity([speed, 8.0]);
        let deep = flat
            .clone()
            .position([0.0, 10.0, 0.0])
            .velocity([speed, 8.0, 0.0])
            .gravity([0.0, -9.81, 0.0]);
        let scenario = if recorded[0].len() == 5 { flat } else { deep };
        let by_number =
            run(Simulation::new(rule).damping(damping), &scenario.clone().build().unwrap());
        let as_drag = scenario.drag(Drag::engine(rule, damping).engine_hz(60.0)).build().unwrap();
        assert_eq!(run(Simulation::new(rule), &as_drag), by_number, "{name}");

        // Havok's own roundings are not known. Godot 4's rows are printed to 17 places.
        let allowed = match rule.float() {
            _ if name == "havok" => 2.2e-4,
            _ if name.starts_with("godot4") => 1e-15,
            Float::F32 => 0.0,
            _ => 1e-10,
        };
        assert_eq!(by_number.len(), recorded.len(), "{name}");
        for (state, recorded) in by_number.into_iter().zip(recorded) {
            let is_close = row(state)
                .iter()
                .zip(&recorded)
                .all(|(ours, theirs)| (ours - theirs).abs() <= allowed);
            assert!(is_close, "{name}: {:?}, not {recorded:?}", row(state));
        }
        replayed.push(rule);
    }
    for rule in Rule::all().filter(|rule| rule.basis() == Basis::Recorded) {
        assert!(replayed.contains(&rule), "{rule} claims a recording");
    }
}

#[test]
fn minecraft_things_follow_their_own_ticks() {
    type Tick = fn([f64; 2], f64, f64) -> [f64; 2];
    let ticks: [(&str, f64, [f64; 2], Tick); 3] = [
        ("minecraft-arrow", 0.05, [0.9900000095367432; 2], |[p, v], g, k| [p + v, v * k - g]),
        ("minecraft-thrown", 0.03, [0.9900000095367432; 2], |[p, v], g, k| {
            [p + (v - g) * k, (v - g) * k]
        }),
        ("minecraft-item", 0.04, [0.9800000190734863, 0.98], |[p, v], g, k| {
            [p + v - g, (v - g) * k]
        }),
    ];
    for (id, gravity, kept, tick) in ticks {
        let shot = Scenario::builder().velocity([50.0, 20.0]).gravity([0.0, -400.0 * gravity]);
        let (mut x, mut y) = ([0.0, 2.5], [0.0, 1.0]);
        for state in &run(Simulation::new(rule(id)), &shot.duration(3.0).build().unwrap())[1..] {
            (x, y) = (tick(x, 0.0, kept[0]), tick(y, gravity, kept[1]));
            let [ours_x, ours_y]: [f64; 2] = state.position_as();
            assert!(f64::hypot(ours_x - x[0], ours_y - y[0]) < 1e-11, "{id}");
        }
    }
}

#[test]
fn a_minecraft_player_s_level_axes_stop_together() {
    let glide = Scenario::builder().velocity([4.0, 0.0, 0.1]).gravity([0.0, -32.0, 0.0]);
    let (mut across, mut up) = (glam::DVec2::new(0.2, 0.005), 0.0);
    for state in
        &run(Simulation::new(rule("minecraft")), &glide.duration(3.0).build().unwrap())[1..]
    {
        (across, up) = (across * 0.9100000262260437, (up - 0.08) * 0.9800000190734863);
        across *= f64::from(across.length() >= 0.003);
        let expected = 20.0 * glam::DVec3::new(across.x, up, across.y);
        assert!(expected.distance(state.velocity_as()) < 1e-11, "{state:?}");
    }
    assert_eq!(across, glam::DVec2::ZERO);
}

#[test]
fn a_standing_jump_in_source_loses_half_a_tick() {
    let source = Simulation::new(rule("source"));
    let floor =
        Scenario::builder().gravity([0.0, -800.0]).wall(Wall::new([0.0, 0.0], [0.0, 1.0], 0.0));
    let floor = floor.duration(1.0).hz(66.67);
    let pressed = floor.clone().input(Input::at(0.1).velocity(Axis::Y, 268.33));
    for jump in [pressed, floor.clone().velocity([0.0, 268.33])] {
        let heights = run(source, &jump.build().unwrap()).into_iter().map(|it| it.position()[1]);
        let peak = heights.fold(0.0, f64::max);
        assert!((peak - 43.01).abs() < 0.005, "{peak}");
    }
    let standing = floor.clone().build().unwrap();
    let speed = Aim::new(&standing).simulation(source).jump_speed(43.01).unwrap().speed;
    assert!((speed - 268.33).abs() < 0.02, "{speed}");
}

#[test]
fn a_shot_from_the_floor_allows_for_a_jump_s_first_frame() {
    let floor =
        Scenario::builder().gravity([0.0, -800.0]).wall(Wall::new([0.0, 0.0], [0.0, 1.0], 0.0));
    let floor = floor.duration(0.5);
    for simulation in ["source", "godot-character"].map(|id| Simulation::new(rule(id))) {
        let standing = floor.clone().build().unwrap();
        let reach = Aim::new(&standing).simulation(simulation).in_time([90.0, 30.0], 0.5);
        let Ok(Reach::Hit(shots)) = reach else { panic!("{reach:?}") };
        let states = run(simulation, &floor.clone().velocity(shots[0].velocity()).build().unwrap());
        assert!((states[30].position()[1] - 30.0).abs() < 1e-3, "{:?}", states[30]);
    }
}

#[test]
fn source_limits_each_axis_and_unreal_a_character_s_fall() {
    let fall = Scenario::builder().velocity([5000.0, 5000.0]).gravity([0.0, -1000.0]);
    let fall = fall.duration(10.0).hz(16.0).build().unwrap();
    for (id, first, last) in [
        ("source", [3500.0, 3468.75], [3500.0, -3500.0]),
        ("unreal-character", [5000.0, 4937.5], [5000.0, -4000.0]),
        ("unreal-projectile", [5000.0, 4937.5], [5000.0, -5000.0]),
    ] {
        let states = run(Simulation::new(rule(id)), &fall);
        assert_eq!([states[1].velocity(), states[160].velocity()], [first, last], "{id}");
    }
}

#[test]
fn gamemaker_takes_friction_off_the_speed() {
    let throw = Scenario::builder().velocity([180.0, -240.0]).gravity([0.0, 360.0]).duration(1.0);
    let states = run(Simulation::new(rule("gamemaker")).damping(0.05), &throw.build().unwrap());
    let (mut p, mut v) = (glam::DVec2::ZERO, glam::DVec2::new(3.0, -4.0));
    for state in &states[1..] {
        v = v.normalize() * (v.length() - 0.05).max(0.0) + glam::DVec2::Y * 0.1;
        p += v;
        assert!(p.distance(state.position_as()) < 1e-11);
    }
    let slide = Scenario::builder().velocity([180.0]).drag(Drag::brake(360.0)).duration(1.0);
    let last = *run(Simulation::new(rule("gamemaker")), &slide.build().unwrap()).last().unwrap();
    // 2.9 + 2.8 + ... + 0.1 px.
    assert!((last.position()[0] - 43.5).abs() < 1e-11 && last.velocity() == [0.0]);
}

#[test]
fn source_and_unreal_projectiles_fly_true_parabolas() {
    let fall = Scenario::builder().velocity([4.0]).gravity([-8.0]).duration(2.0).hz(16.0);
    for id in ["source", "unreal-projectile"] {
        for state in run(Simulation::new(rule(id)), &fall.clone().build().unwrap()) {
            let t = state.time();
            assert_eq!(row(state), [t, 4.0 * t - 4.0 * t * t, 4.0 - 8.0 * t], "{id}");
        }
    }
}

#[test]
fn avian_sums_its_moves_and_unreal_stores_a_single_velocity() {
    let scenario = throw(Drag::linear().rate(0.2)).build().unwrap();
    let (mut y, mut v, s) = (10.0_f32, 8.0_f32, 1.0_f32 / 60.0 / 6.0);
    for state in &run(Simulation::new(rule("avian")), &scenario)[1..] {
        let mut moved = 0.0;
        for _ in 0..6 {
            v = v * (1.0 / (1.0 + 0.2 * s)) - 9.81 * s;
            moved += v * s;
        }
        y += moved;
        assert_eq!(state.position()[1], f64::from(y));
    }
    let (mut y, mut stored, h) = (10.0, 8.0_f32, 1.0 / 60.0);
    for state in &run(Simulation::new(rule("unreal")), &scenario)[1..] {
        let v = (f64::from(stored) - 9.81 * h) * (1.0 - 0.2 * h);
        (y, stored) = (y + v * h, v as f32);
        assert_eq!([state.position()[1], state.velocity()[1]], [y, f64::from(stored)]);
    }
}

#[test]
fn a_clamp_that_acts_is_reported() {
    let pixels = Scenario::builder().velocity([300.0, 400.0]).gravity([0.0, -980.0]);
    let pixels = pixels.drag(Drag::linear().rate(0.2)).duration(1.0).hz(50.0).build().unwrap();
    let finish = |id: &str| {
        let mut steps = Simulation::new(rule(id)).run(&pixels).unwrap();
        (steps.by_ref().last().unwrap().unwrap().position()[0], steps.clamp_note())
    };
    let (x, note) = finish("planck");
    assert!(x < 20.0 && note.unwrap().contains("t = 0.02: it allows 100 units"));
    let (x, note) = finish("unity-2d");
    assert!((x - 271.0).abs() < 1.0 && note.is_none(), "{x}");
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
        ("godot-jolt", 500.0),
        ("havok", 200.0),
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
