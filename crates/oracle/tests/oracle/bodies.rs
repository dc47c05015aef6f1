//! Bodies that turn, that are linked and that collide: closed forms, conservation laws, and refusals.

use glam::{DQuat, DVec3};
use truearc::{
    Collisions, Digits, Drag, End, ErrorKind, EventKind, Force, Golden, Link, Scenario, Simulation,
    State, Wall, catalogue,
};
use truearc_testing::{Refusals, bits, files, read_rows, read_scenario, scenario};

fn rows(scenario: &Scenario) -> Vec<Vec<State>> {
    scenario.trajectory().unwrap().rows().collect::<Result<_, _>>().unwrap()
}

fn last_row(scenario: &Scenario) -> Vec<State> {
    scenario.trajectory().unwrap().states_at(scenario.duration()).unwrap()
}

fn kinds(scenario: &Scenario) -> String {
    let kinds = scenario.events().unwrap().into_iter().map(|event| event.kind().to_string());
    kinds.collect::<Vec<_>>().join(" ")
}

/// The keys of a `[[body]]`, with semicolons for line ends.
fn body(name: &str, position: &str, velocity: &str, more: &str) -> String {
    format!(";[[body]];name='{name}';position=[{position}];velocity=[{velocity}];{more}")
}

fn link(kind: &str, from: &str, to: &str, more: &str) -> String {
    format!(";[[link]];kind='{kind}';from='{from}';to={to};{more}")
}

#[track_caller]
fn assert_near(got: &[f64], expected: &[f64]) {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= 4e-15 * b.abs().max(1.0);
    assert!(
        got.len() == expected.len() && got.iter().zip(expected).all(is_near),
        "{got:?}, not {expected:?}"
    );
}

#[test]
fn the_independent_solver_is_reproduced() {
    for file in files("tests/data/bodies", "toml") {
        let (scenario, expected) = (read_scenario(&file), read_rows(&file.with_extension("csv")));
        let header = std::fs::read_to_string(file.with_extension("csv")).unwrap();
        assert_eq!(Some(&*scenario.columns().join(",")), header.lines().next());
        let got: Vec<Vec<f64>> =
            rows(&scenario).iter().map(|row| State::row(row).collect()).collect();
        assert_eq!(got.len(), expected.len(), "{file:?}");
        for (got, expected) in got.iter().zip(&expected) {
            assert_eq!(bits(got), bits(expected), "{file:?}: {got:?}, not {expected:?}");
        }
    }
}

#[test]
fn more_digits_round_to_the_same_values() {
    for name in ["head-on", "torque-2d", "double-pendulum", "rolls-to-a-stop"] {
        let file = truearc_testing::path(&format!("tests/data/bodies/{name}.toml"));
        let short = read_scenario(&file).to_builder().duration(1.0).build().unwrap();
        let digits = Digits::new(&short, 30).unwrap().state_at(1.0).unwrap();
        let expected = read_rows(&file.with_extension("csv")).into_iter().find(|row| row[0] == 1.0);
        let parsed: Vec<f64> = digits.iter().map(|text| text.parse().unwrap()).collect();
        assert_eq!(parsed, expected.unwrap()[1..], "{name}");
    }
}

/// A mass does nothing by itself, and a `[[force]]` of zero makes a system of one body. So the two
/// solvers must agree on every bit.
#[test]
fn a_system_of_one_body_is_that_body() {
    let mut compared = 0;
    let folders =
        ["tests/data/flight", "tests/data/motion", "tests/data/control", "tests/data/world"];
    for file in folders.into_iter().flat_map(|folder| files(folder, "toml")) {
        let lone = read_scenario(&file);
        let nothing = Force::new(&[0.0; 3][..lone.dimensions()]);
        let Ok(system) = lone.to_builder().mass(3.0).force(nothing).build() else { continue };
        if lone.duration() > 30.0 {
            continue;
        }
        let trajectory = system.trajectory().unwrap_or_else(|error| panic!("{file:?}: {error}"));
        for expected in read_rows(&file.with_extension("csv")) {
            let got = trajectory
                .state_at(expected[0])
                .unwrap_or_else(|error| panic!("{file:?}: {error}"));
            assert_eq!(got.values().collect::<Vec<_>>(), expected, "{file:?}");
        }
        assert_eq!(system.events().unwrap(), lone.events().unwrap(), "{file:?}");
        compared += 1;
    }
    assert!(compared >= 40, "{compared}");
}

#[test]
fn a_system_meets_both_faces_of_a_corner() {
    let cases: [(&str, &[f64]); 5] = [
        (
            "size=[1,1];position=[0,1];velocity=[1,-1];\
             obstacle=[{box={min=[2,-2],max=[3,-1]},restitution=1}]",
            &[0.0, 1.0],
        ),
        (
            "gravity=[0,-10];position=[0,5];velocity=[1,0];\
             obstacle=[{box={min=[1,-1],max=[2,0]},restitution=1}]",
            &[-1.0, 0.0],
        ),
        // It bounces off the side at the start, which leaves it too slow to bounce off the top.
        (
            "gravity=[0,-2];rest_speed=0.25;size=[1,1];position=[0.5,1.5];velocity=[-1,-1];\
             obstacle=[{box={min=[-1,0],max=[0,1]},restitution=0.5,friction=0.5}]",
            &[1.625, -7.5],
        ),
        (
            "size=[1,1];position=[-1,1];velocity=[1,-1];\
             obstacle=[{box={min=[1,-2],max=[3,-1]},restitution=0,breaks=true}]",
            &[0.5, -0.5],
        ),
        (
            "position=[0,0,0];velocity=[1,1,1];\
             obstacle=[{box={min=[1,1,1],max=[2,2,2]},restitution=0.5}]",
            &[0.0; 3],
        ),
    ];
    for (keys, end) in cases {
        let lone = scenario(&format!("duration=3;{keys}"));
        let system = lone.to_builder().force(Force::new(&[0.0; 3][..end.len()])).build().unwrap();
        assert_eq!(last_row(&system)[0].position(), end, "{keys}");
        assert_eq!(system.events().unwrap(), lone.events().unwrap(), "{keys}");
    }
}

#[test]
fn a_system_has_the_events_of_one_body_at_grazes_seams_and_joints() {
    let tile =
        |x: i32| format!("{{box={{min=[{x},-1],max=[{},0]}},restitution=0,friction=1}}", x + 1);
    let segment = |from: &str, to: &str, more: &str| {
        format!("{{segment={{from=[{from}],to=[{to}]}},restitution={more}}}")
    };
    let (left, right, fall) = (tile(-1), tile(0), "gravity=[0,-10]");
    let ramp = |more: &str| [segment("-4,2", "0,0", more), segment("0,0", "20,0", more)].join(",");
    let cases = [
        (format!("size=[1,1];position=[-2,0.5];velocity=[2,0];obstacle=[{right}]"), ""),
        (format!("{fall};radius=0.5;position=[-0.5,2];velocity=[0,0];obstacle=[{right}]"), ""),
        (
            format!("{fall};size=[1,1];position=[0,0.5];velocity=[1,0];obstacle=[{left},{right}]"),
            "grip",
        ),
        (
            format!(
                "{fall};rest_speed=0.2;position=[-2,1];velocity=[0,0];obstacle=[{}]",
                ramp("0.3")
            ),
            "impact leave apex rest",
        ),
        (
            format!(
                "{fall};position=[-2,1];velocity=[0,0];obstacle=[{},{}]",
                segment("-4,2", "0,0", "0,friction=0.1"),
                segment("0,0", "1,2", "0,friction=0.1")
            ),
            "rest grip",
        ),
    ];
    for (keys, expected) in cases {
        let lone = scenario(&format!("duration=3;{keys}"));
        let system = lone.to_builder().force(Force::new([0.0; 2])).build().unwrap();
        assert_eq!(kinds(&system), expected, "{keys}");
        assert_eq!(system.events().unwrap(), lone.events().unwrap(), "{keys}");
        assert_eq!(rows(&system), rows(&lone), "{keys}");
    }
}

#[test]
fn a_point_in_a_system_keeps_to_its_side_of_a_segment() {
    let segments = |material: &str| {
        let ends = ["from=[-4,2],to=[0,0]", "from=[0,0],to=[20,0]", "from=[2,0],to=[6,2]"];
        ends.map(|it| format!(";[[obstacle]];segment={{{it}}};{material}")).concat()
    };
    for keys in [
        // Its last bounces are far lower than the rounding of its other coordinate.
        "position=[-2.5,4.5];velocity=[-2,0];gravity=[0,-9.8];input=[{at=1,velocity={y=5}},\
         {at=1.5,velocity={y=5}},{at=2,velocity={y=5}}]"
            .to_owned()
            + &segments("restitution=0.3"),
        "position=[-1,2];velocity=[1,0];gravity=[0,-10]".to_owned()
            + &segments("restitution=0.5;friction=0.1"),
    ] {
        let lone = scenario(&format!("duration=10;{keys}"));
        let system = lone.to_builder().force(Force::new([0.0; 2])).build().unwrap();
        assert!(rows(&system).iter().all(|row| row[0].position()[1] >= 0.0), "{keys}");
        assert_eq!(system.events().unwrap(), lone.events().unwrap(), "{keys}");
    }
}

#[test]
fn bodies_that_never_meet_keep_every_key_and_every_value() {
    let character = catalogue::scenario("character").unwrap();
    let mut one = character.to_builder();
    let keys = one.0.take_body("a".into());
    one.0.body =
        vec![keys.clone(), truearc_model::scenario::BodyTable { name: "b".into(), ..keys }];
    let golden = Golden::new(&one.build().unwrap()).unwrap();
    let alone = Golden::new(&character).unwrap();
    assert!(golden.rows().zip(alone.samples()).all(|(row, state)| row == [*state; 2]));
    assert_eq!(golden.events().len(), 2 * alone.events().len());
    assert_eq!(Golden::from_json(&golden.to_json()).unwrap(), golden);
}

#[test]
fn a_cradle_passes_the_swing_to_its_last_ball() {
    let cradle = catalogue::scenario("newtons-cradle").unwrap();
    let events = cradle.events().unwrap();
    let names =
        |index: usize| [events[index].body().unwrap(), events[index].other().unwrap().0].concat();
    assert_eq!([0, 1, 2, 3].map(names), ["ab", "bc", "cd", "de"]);
    assert_eq!(events[0].state().time(), events[3].state().time());
    // It has fallen by 0.25, and the last ball rises as far.
    assert_near(events[3].other().unwrap().1.velocity(), &[(2.0 * 9.81 * 0.25_f64).sqrt(), 0.0]);
    assert_eq!(
        (events[4].kind(), events[4].state().position()),
        (EventKind::Apex, &[1.75, -1.0][..])
    );
    for (index, state) in last_row(&cradle)[..4].iter().enumerate() {
        assert_eq!(
            state.values().skip(1).collect::<Vec<_>>(),
            [0.25 * index as f64, -1.25, 0.0, 0.0]
        );
    }
}

#[test]
fn a_row_of_balls_that_do_not_bounce_moves_off_as_one() {
    let balls = [("a", "-2", "6"), ("b", "0.1", "0"), ("c", "0.2", "0"), ("d", "0.3", "0")];
    let balls = balls.map(|(name, x, v)| body(name, x, v, "radius=0.05"));
    let row = scenario(&format!("duration=1;collision={{restitution=0}}{}", balls.concat()));
    assert!(last_row(&row).iter().all(|state| state.velocity() == [1.5]));
    assert_eq!(kinds(&row), "rest rest rest");
}

#[test]
fn a_rope_takes_the_speed_along_it_and_goes_slack_over_the_top() {
    // It falls by 4 to (3, -4), where of its speed of 8 the share 3/5 is across the rope.
    let fall = |more| {
        let rope = link("rope", "a", "[0,0]", more);
        scenario(&format!("duration=1.1;gravity=[0,-8]{}{rope}", body("a", "3,0", "0,0", "")))
    };
    let taut = fall("length=5").events().unwrap()[0];
    assert_eq!((taut.kind(), taut.link(), taut.state().time()), (EventKind::Taut, Some(0), 1.0));
    assert_eq!(taut.state().velocity(), [-3.84, -2.88]);
    let bounce = fall("length=5;restitution=0.5").events().unwrap()[0];
    assert_eq!(
        (bounce.kind(), bounce.state().velocity()),
        (EventKind::Impact, &[-5.76, -0.32][..])
    );

    // With v² = 3.5 g L at the bottom, the tension is zero at half a length above the anchor.
    let (bob, rope) = (body("a", "0,-2", "7,0", ""), link("rope", "a", "[0,0]", ""));
    let slack = scenario(&format!("duration=1.2;gravity=[0,-7]{bob}{rope}")).events().unwrap()[0];
    assert_eq!(
        (slack.kind(), slack.state().position()),
        (EventKind::Slack, &[3_f64.sqrt(), 1.0][..])
    );
}

#[test]
fn a_glancing_hit_with_spin_follows_the_impact_law() {
    // The normal is (0.6, 0.8), and the reduced mass 2/3. The approach is 3, and the slip 4 + 5 r.
    let hit = |friction: f64| {
        let a = body("a", "-5,0", "5,0", "radius=2;inertia=0.5;spin=-5;mass=2");
        let b = body("b", "3,4", "0,0", "radius=3;inertia=0.5");
        last_row(&scenario(&format!(
            "duration=2;collision={{restitution=0.5,friction={friction}}}{a}{b}"
        )))
    };
    for (friction, rubbing) in [(0.25, 0.25 * 3.0), (2.0, 14.0 * 2.0 / 3.0 / 3.0)] {
        let (states, impulse) =
            (hit(friction), [3.0 * 0.6 + rubbing * 0.8, 3.0 * 0.8 - rubbing * 0.6]);
        assert_near(states[0].velocity(), &[5.0 - impulse[0] / 2.0, -impulse[1] / 2.0]);
        assert_near(states[1].velocity(), &impulse);
        assert_near(
            &[states[0].spin()[0], states[1].spin()[0]],
            &[-5.0 + rubbing / 2.0, rubbing / 1.5],
        );
    }
}

#[test]
fn an_impulse_passes_through_a_rod_and_a_taut_rope_at_once() {
    // The ball meets twice its own mass, unless the rope would have to push.
    let cases = [
        ("rod", "5", [-1.0, 2.0, 2.0]),
        ("rope", "-9", [-1.0, 2.0, 2.0]),
        ("rope", "5", [0.0, 3.0, 0.0]),
    ];
    for (kind, far, expected) in cases {
        let bodies = [("a", "-2", "3"), ("b", "0", "0"), ("c", far, "0")];
        let bodies = bodies.map(|(name, x, v)| body(name, x, v, "radius=0.5")).concat();
        let keys = format!(
            "duration=0.5;collision={{restitution=1}}{bodies}{}",
            link(kind, "b", "'c'", "")
        );
        assert_eq!(
            last_row(&scenario(&keys)).iter().map(|it| it.velocity()[0]).collect::<Vec<_>>(),
            expected
        );
    }
}

#[test]
fn a_rolling_ball_stops_and_stays_on_a_slope_that_is_gentle_enough() {
    let ball = |gravity: &str, turning: &str| {
        scenario(&format!(
            "duration=8;gravity=[{gravity}];position=[0,0.5,0];velocity=[3,0,4];spin=[8,0,-6];radius=0.5;{turning};\
             [[wall]];point=[0,0,0];normal=[0,1,0];restitution=0;friction=0.5;rolling_friction=0.125"
        ))
    };
    // It slows by c g / (1 + inertia), which is 1.
    for turning in ["inertia=0.25", "moments=[0.125,0.125,0.125];mass=2"] {
        let level = ball("0,-10,0", turning);
        let stop = level.events().unwrap()[0];
        assert_eq!((stop.kind(), stop.state().time()), (EventKind::Stop, 5.0));
        assert_eq!(last_row(&level)[0].position(), [7.5, 0.5, 10.0]);
    }
    assert_eq!(last_row(&ball("-0.75,-11,-1", "inertia=0.25"))[0].velocity(), [0.0; 3]);
    assert!(last_row(&ball("-1.5,-11,-2", "inertia=0.25"))[0].velocity()[0] < 0.0);
}

/// A ball on a floor whose `friction` is 0.2, for three seconds.
fn ball_on_a_floor(keys: &str, rolling_friction: f64) -> Scenario {
    scenario(&format!(
        "duration=3;position=[0,0.5];radius=0.5;inertia=0.4;{keys};[[wall]];point=[0,0];\
         normal=[0,1];restitution=0;friction=0.2;rolling_friction={rolling_friction}"
    ))
}

/// A pull F would make a ball that is held slip, if it is over 2. One that rolls gains
/// (F - 10 c) / 1.4, and needs less friction. One that slips gains F - 2.
#[test]
fn a_ball_at_rest_rolls_where_friction_could_not_hold_it_still() {
    let rolled = |speed: f64| [speed, -2.0 * speed];
    for (keys, rolling_friction, expected) in [
        ("gravity=[5,-10];velocity=[0,0]", 0.05, rolled(3.0 * 4.5 / 1.4)),
        (
            "gravity=[0,-10];velocity=[0,0];force=[{force=[3,0],at=1}]",
            0.01,
            rolled(2.0 * 2.9 / 1.4),
        ),
        ("gravity=[5,-10];velocity=[-2,0];spin=4", 0.01, rolled((3.0 - 2.8 / 5.1) * 4.9 / 1.4)),
        ("gravity=[8,-10];velocity=[0,0]", 0.05, [18.0, -30.0]),
    ] {
        let end = last_row(&ball_on_a_floor(keys, rolling_friction))[0];
        assert_near(&[end.velocity()[0], end.spin()[0]], &expected);
    }
}

/// A grip needs (0.4 F + 10 c) / 1.4, which is over 2. A slip lasts only if 0.4 F / 1.4 is.
#[test]
fn a_ball_that_can_neither_grip_nor_slip_is_refused() {
    for (keys, rolling_friction) in [
        ("gravity=[6.5,-10];velocity=[0,0]", 0.05),
        ("gravity=[3,-10];velocity=[0,0]", 0.5),
        ("gravity=[0,-10];velocity=[2,0];spin=-4", 0.5),
        ("gravity=[0,-10];velocity=[2,0]", 0.5),
    ] {
        let ball = ball_on_a_floor(keys, rolling_friction);
        let error = ball.trajectory().and_then(|it| it.states_at(3.0)).unwrap_err();
        let is_named =
            error.message().contains("`rolling_friction` its grip needs more than `friction`");
        assert!(error.kind() == ErrorKind::Unsupported && is_named, "{keys}: {error}");
    }
}

#[test]
fn a_tumbling_body_keeps_its_angular_momentum_and_a_unit_quaternion() {
    let momentum = |state: &State| {
        let turn = DQuat::from_slice(state.orientation());
        assert!((turn.length() - 1.0).abs() < 3e-16);
        turn * (DVec3::new(1.0, 2.0, 3.0) * (turn.inverse() * DVec3::from_slice(state.spin())))
    };
    let all = rows(&catalogue::scenario("tumbling").unwrap());
    assert!(all.iter().all(|row| momentum(&row[0]).distance(momentum(&all[0][0])) < 2e-14));
}

/// Balls in a room, some of them linked, with round numbers.
fn room(random: &mut fastrand::Rng, scale: f64, mirror: f64) -> Scenario {
    let (is_rough, mut pick) =
        (random.bool(), |options: &[f64]| options[random.usize(..options.len())]);
    let friction = if is_rough { 0.25 } else { 0.0 };
    let gravity = pick(&[0.0, -8.0]);
    let mut room = Scenario::builder()
        .gravity([0.0, gravity * scale])
        .duration(1.5)
        .hz(8.0)
        .rest_speed(1e-3 * scale);
    for (point, normal) in
        [([0.0, 0.0], [0.0, 1.0]), ([-3.0, 0.0], [1.0, 0.0]), ([3.0, 0.0], [-1.0, 0.0])]
    {
        let [point, normal] = [point, normal].map(|[x, y]| [x * mirror * scale, y * scale]);
        room = room.wall(Wall::new(point, normal, pick(&[0.0, 0.5, 0.9])).with_friction(friction));
    }
    for (name, x) in [("a", -2.0), ("b", 0.0), ("c", 1.5)] {
        let ball = Scenario::builder()
            .position([x * mirror * scale, pick(&[0.5, 1.0, 1.25, 2.0]) * scale]);
        let ball = ball.velocity([
            pick(&[-3.0, -1.0, 0.0, 2.0, 4.5]) * mirror * scale,
            pick(&[-2.0, 0.0, 1.0]) * scale,
        ]);
        room = room.body(name, ball.radius(0.5 * scale).mass(pick(&[1.0, 2.0, 5.0])).inertia(0.5));
    }
    room = match pick(&[0.0, 1.0, 2.0, 3.0, 4.0]) as u8 {
        0 => room.link(Link::rod("a", "b")),
        1 => room.link(Link::rope("a", "c").with_length(4.0 * scale)),
        2 => room.link(Link::rope("b", End::point([0.0, 3.0 * scale]))),
        3 => room.link(Link::spring("b", "c", 20.0).with_damping(0.5)),
        _ => room,
    };
    room.collisions(Collisions::new(pick(&[0.5, 0.8, 1.0])).with_friction(friction))
        .build()
        .unwrap()
}

fn energy(scenario: &Scenario, row: &[State]) -> f64 {
    let own = scenario.bodies().iter().zip(row).map(|(body, state)| {
        let speeds =
            state.velocity_as::<_, DVec3>().length_squared() + 0.125 * state.spin()[0].powi(2);
        body.mass() * (speeds / 2.0 - scenario.gravity()[1] * state.position()[1])
    });
    let distance = |row: &[State]| row[1].position_as::<_, DVec3>().distance(row[2].position_as());
    let start: Vec<State> = scenario.bodies().iter().map(Scenario::start).collect();
    let stored = scenario
        .links()
        .iter()
        .map(|it| it.stiffness() * (distance(row) - distance(&start)).powi(2) / 2.0);
    own.chain(stored).sum()
}

#[test]
fn rooms_gain_no_energy_never_overlap_mirror_and_scale_and_a_fine_loop_tends_to_them() {
    let (mut refusals, mut near, mut solved) = (Refusals::default(), 0, 0);
    for seed in 0..std::env::var("PROPTEST_CASES").map_or(24, |cases| cases.parse().unwrap()) {
        let build = |scale, mirror| room(&mut fastrand::Rng::with_seed(seed), scale, mirror);
        let given = build(1.0, 1.0);
        let result = given.trajectory().and_then(|it| it.rows().collect::<Result<Vec<_>, _>>());
        if result.as_ref().is_err_and(|error| error.message().contains("under load")) {
            continue;
        }
        let Some(all) = refusals.count(&given, result) else { continue };
        let context = given.to_toml();
        for pair in all.windows(2) {
            assert!(energy(&given, &pair[1]) <= energy(&given, &pair[0]) + 1e-12, "{context}");
            let places: Vec<DVec3> = pair[1].iter().map(State::position_as).collect();
            assert!(
                (0..3).all(|it| places[it].distance(places[(it + 1) % 3]) > 1.0 - 1e-15),
                "{context}"
            );
            assert!(places.iter().all(|it| it.y >= 0.5 && it.x.abs() <= 2.5), "{context}");
        }
        for (own, other) in all[all.len() - 1].iter().zip(last_row(&build(0.25, -1.0))) {
            assert_eq!(
                own.position(),
                [-4.0 * other.position()[0], 4.0 * other.position()[1]],
                "{context}"
            );
        }
        let stepped =
            Simulation::new("semi-implicit".parse().unwrap()).hz(16_000.0).rows(&given).unwrap();
        let last = stepped.last().unwrap().unwrap();
        let apart =
            |(a, b): (&State, &State)| a.position_as::<_, DVec3>().distance(b.position_as());
        let error = last.iter().zip(&all[all.len() - 1]).map(apart).fold(0.0, f64::max);
        println!("{seed}: {error:.1e}");
        (near, solved) = (near + usize::from(error < 0.02), solved + 1);
    }
    refusals.assert_at_most(0.05);
    // The others are chaotic, or have impacts at one instant whose order a loop does not keep.
    assert!(solved >= 16 && 10 * near >= 9 * solved, "{near} of {solved}");
}

#[test]
fn the_builder_has_every_key() {
    let bob =
        Scenario::builder().position([1.0, 0.0]).mass(2.0).moments([0.5]).angle(0.25).radius(0.1);
    let push = Force::new([0.0, 1.0]).at_point([0.5, 0.0]).with_torque([2.0]).in_body_frame();
    let bob = bob.force(push.starting_at(0.25).ending_at(0.5));
    let shot = Scenario::builder().position([3.0, 0.0]).drag(Drag::quadratic(0.0).rate(0.5));
    let built = (Scenario::builder()
        .body("bob", bob)
        .body("shot", shot.drag_by_speed([[1.0, 0.1], [2.0, 0.3]])))
    .link(Link::rope("bob", End::point([0.0, 0.0])).with_length(2.0).with_restitution(0.5))
    .collisions(Collisions::new(0.5).with_friction(0.1))
    .wall(Wall::new([0.0, -5.0], [0.0, 1.0], 0.5).with_friction(0.3).with_rolling_friction(0.1))
    .duration(1.0)
    .hz(1.0);
    let typed = scenario(
        "duration=1;collision={restitution=0.5,friction=0.1};[[wall]];point=[0,-5];normal=[0,1];restitution=0.5;\
         friction=0.3;rolling_friction=0.1;[[body]];name='bob';position=[1,0];velocity=[0,0];mass=2;moments=0.5;\
         orientation=0.25;radius=0.1;[[body.force]];force=[0,1];point=[0.5,0];torque=2;frame='body';at=0.25;\
         until=0.5;[[body]];name='shot';position=[3,0];velocity=[0,0];\
         drag={law='quadratic',rate=0.5,coefficient=[[1,0.1],[2,0.3]]};\
         [[link]];kind='rope';from='bob';to=[0,0];length=2;restitution=0.5",
    );
    assert_eq!(built.build().unwrap(), typed);
    assert_eq!(Scenario::from_toml(&typed.to_toml()).unwrap(), typed);
    let bob = &typed.bodies()[0];
    assert_eq!((bob.name(), bob.mass(), bob.orientation()), (Some("bob"), 2.0, Some(&[0.25][..])));
    let stray = Scenario::builder().body("a", Scenario::builder().position([0.0]).gravity([1.0]));
    assert!(
        stray.duration(1.0).build().unwrap_err().message().contains("a key of the whole scenario")
    );
}

#[test]
fn what_is_left_out_is_refused_by_name() {
    const FLOOR: &str = ";[[wall]];point=[0,0];normal=[0,1];restitution=0";
    let (a, b) = (body("a", "0,1", "0,0", "radius=1"), body("b", "0,3", "0,0", "radius=1"));
    let (bounce, lone) =
        (";collision={restitution=0.5}", "position=[0,3];velocity=[0,0];gravity=[0,-4]");
    for (keys, kind, named) in [
        (
            format!("gravity=[0,-9]{bounce}{FLOOR}{a}{b}"),
            ErrorKind::Unsupported,
            "`a` and `b` would rest against each other under load",
        ),
        (
            format!("{lone};moments=1;size=[2,2]{FLOOR}"),
            ErrorKind::Unsupported,
            "at t = 1.0, the body would touch",
        ),
        (
            format!("{lone};moments=1;control=[{{gravity_scale=2}}]"),
            ErrorKind::Unsupported,
            "a [[control]] is not solved together with `moments`",
        ),
        (
            format!("{lone};moments=1;inertia=0.4;radius=1"),
            ErrorKind::Invalid,
            "`moments` or `inertia`, not both",
        ),
        (format!("{lone};orientation=1"), ErrorKind::Unsupported, "needs `moments`"),
        (
            format!("{lone};radius=1;inertia=0.4{FLOOR};rolling_friction=0.1"),
            ErrorKind::Unsupported,
            "needs `friction`",
        ),
        (
            format!("{lone};radius=1{FLOOR};friction=0.3;rolling_friction=0.1"),
            ErrorKind::Unsupported,
            "`rolling_friction` has no effect",
        ),
        (
            format!("{lone};drag={{law='quadratic',coefficient=[[2,1],[1,1]]}}"),
            ErrorKind::Invalid,
            "must rise",
        ),
        (format!("{lone}{a}"), ErrorKind::Invalid, "`position` belongs in each"),
        (format!("{lone}{bounce}"), ErrorKind::Invalid, "needs [[body]] tables"),
        (format!("{a}{a}"), ErrorKind::Invalid, "two bodies are named `a`"),
        (body("=a,b", "0", "0", ""), ErrorKind::Invalid, "a body's `name`"),
        (
            format!("{bounce}{a}{}", body("c", "0,2", "0,0", "radius=1")),
            ErrorKind::Invalid,
            "`c` starts inside `a` by 1.0",
        ),
        (
            format!("{a}{b}{}", link("rod", "a", "'bb'", "")),
            ErrorKind::Invalid,
            "unknown body `bb`",
        ),
        (
            format!("{a}{b}{}", link("rod", "a", "'b'", "length=3")),
            ErrorKind::Invalid,
            "start 2.0 apart",
        ),
        (
            format!("{a}{b}{}", link("rod", "a", "'b'", "damping=3")),
            ErrorKind::Invalid,
            "a rod takes no `damping`",
        ),
        (
            format!("{a}{b}{}", link("rod", "a", "'b'", "").repeat(33)),
            ErrorKind::Invalid,
            "past the limit of 32",
        ),
        (
            (0..257).map(|it| body(&format!("b{it}"), "0", "0", "")).collect(),
            ErrorKind::Invalid,
            "past the limit of 256",
        ),
    ] {
        let text = format!("duration=2;hz=1;{keys}").replace(';', "\n");
        let error = Scenario::from_toml(&text).and_then(|it| it.trajectory()).unwrap_err();
        assert!(error.kind() == kind && error.message().contains(named), "{error}, not {named}");
    }
    let two = scenario(&format!("duration=1{a}{b}"));
    assert!(two.state_at(0.5).unwrap_err().message().contains("needs one body"));
}
