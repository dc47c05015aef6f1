//! Sweeps over frame rates, and carrying numbers between rules.

use truearc::{
    Axis, Check, Collision, Comparison, Condition, Control, Damping, Drag, ErrorKind, Input,
    Obstacle, Rule, Scenario, ScenarioBuilder, Simulation, Spring, Sweep, Wall,
};
use truearc_testing::throw;

fn rule(id: &str) -> Rule {
    id.parse().unwrap()
}

fn sweep(scenario: ScenarioBuilder, id: &str, rates: &[f64]) -> Sweep {
    Comparison::new(&scenario.build().unwrap())
        .unwrap()
        .hz(rates.iter().copied())
        .sweep(Simulation::new(rule(id)))
        .unwrap()
}

fn assert_near(got: Option<f64>, expected: f64, within: f64) {
    assert!(got.is_some_and(|got| (got - expected).abs() <= within), "{got:?}, not {expected}");
}

#[test]
fn each_textbook_rule_has_its_order_at_any_step_ratio() {
    let orders = [
        ("euler", 1.0),
        ("semi-implicit", 1.0),
        ("trapezoid", 1.0),
        ("position-verlet", 1.0),
        ("velocity-verlet", 2.0),
        ("midpoint", 2.0),
        ("rk4", 4.0),
    ];
    for drag in [
        Drag::linear().retain(0.5),
        Drag::fading().retain(0.5),
        Drag::launch().retain(0.5),
        Drag::quadratic(0.05),
    ] {
        for (id, order) in orders {
            // `launch` does not depend on the velocity, so a half-step time is enough for order 2.
            let order = if (id, drag) == ("position-verlet", Drag::launch().retain(0.5)) {
                2.0
            } else {
                order
            };
            assert_near(sweep(throw(drag), id, &[20.0, 50.0]).runs[1].order, order, 0.1);
        }
    }
}

#[test]
fn no_order_is_given_where_only_rounding_is_left() {
    for (drag, id) in
        [(Drag::none(), "trapezoid"), (Drag::none(), "rk4"), (Drag::linear().retain(0.5), "exact")]
    {
        for run in sweep(throw(drag), id, &[30.0, 60.0, 120.0, 240.0]).runs {
            assert!(run.max_position_error < 1e-11 && run.order.is_none(), "{id}: {run:?}");
        }
    }
}

#[test]
fn kinematic_decay_tends_to_linear_and_not_to_fading() {
    assert_near(
        sweep(throw(Drag::linear().retain(0.5)), "kinematic-decay", &[60.0, 240.0]).runs[1].order,
        1.0,
        0.02,
    );
    let fading = sweep(throw(Drag::fading().retain(0.5)), "kinematic-decay", &[60.0, 240.0]);
    assert_near(fading.runs[1].order, 0.0, 0.02);
    assert!(fading.runs[1].max_position_error > 10.0 && fading.lowest_hz.is_none());
    let with_ei = sweep(throw(Drag::fading().retain(0.5)), "kinematic-exact", &[60.0]);
    assert!(with_ei.runs[0].max_velocity_error < 1e-12);
}

#[test]
fn per_step_damping_has_a_negative_order() {
    assert!(
        sweep(throw(Drag::linear().retain(0.5)), "per-step", &[60.0, 120.0]).runs[1].order.unwrap()
            < -1.0
    );
}

#[test]
fn what_a_player_feels_matches_the_formulas() {
    let (g, k, h) = (9.81, 0.2, 1.0 / 30.0);
    let vacuum = Comparison::new(&throw(Drag::none()).build().unwrap()).unwrap().exact_feel();
    assert_near(vacuum.apex_height, 64.0 / (2.0 * g), 1e-13);
    assert_near(vacuum.range, 12.0 * 16.0 / g, 1e-12);
    assert_eq!((vacuum.terminal_speed, vacuum.glide_distance), (None, None));

    // Jolt's fixed point is v = (v + g h)(1 - k h), and its glide is a geometric series.
    let jolt = sweep(throw(Drag::linear().rate(k)), "jolt", &[30.0, 60.0]);
    assert_near(jolt.runs[0].feel.terminal_speed, g * (1.0 - k * h) / k, 1e-9);
    assert_near(jolt.runs[0].feel.glide_distance, 12.0 * (1.0 - k * h) / k, 2e-3);
    assert_near(jolt.spread.terminal_speed, g * h / 2.0, 1e-9);
}

#[test]
fn rules_misbehave_just_below_the_rates_reported() {
    let glide = Scenario::builder().velocity([1.0]).drag(Drag::linear().rate(50.0)).duration(1.0);
    let after_one_step = |id: &str, hz: f64| {
        Simulation::new(rule(id))
            .hz(hz)
            .run(&glide.clone().build().unwrap())
            .unwrap()
            .nth(1)
            .unwrap()
            .unwrap()
            .velocity()[0]
    };
    for id in ["euler", "matter-js", "midpoint", "rk4"] {
        let hz = sweep(glide.clone(), id, &[60.0]).stability.blows_up_below_hz.unwrap();
        assert!(
            after_one_step(id, hz * 0.999).abs() > 1.0
                && after_one_step(id, hz * 1.001).abs() < 1.0,
            "{id}"
        );
    }
    assert_eq!(sweep(glide.clone(), "euler", &[60.0]).stability.reverses_below_hz, Some(50.0));
    assert_eq!(sweep(glide.clone(), "jolt", &[60.0]).stability.stops_below_hz, Some(50.0));
    assert_eq!(sweep(glide, "rapier", &[60.0]).stability, truearc::Stability::default());
}

#[test]
fn the_lowest_rate_is_where_the_bias_meets_the_tolerance() {
    // The error after a second is g / (2 hz).
    let fall = Scenario::builder().gravity([-9.81]).duration(1.0).build().unwrap();
    for (tolerance, hz) in [(0.1, 50.0), (0.002, 2453.0)] {
        assert_eq!(
            Comparison::new(&fall)
                .unwrap()
                .tolerance(tolerance)
                .sweep(Simulation::new(rule("euler")))
                .unwrap()
                .lowest_hz,
            Some(hz)
        );
    }
}

#[test]
fn only_a_wrong_clock_troubles_the_exact_step() {
    let glide = Scenario::builder().velocity([10.0]).duration(3.0);
    let uneven = sweep(glide, "exact", &[60.0]).runs.remove(0).uneven;
    assert!(uneven.jitter.unwrap() < 1e-12 && uneven.hitch.unwrap() < 1e-12);
    assert_near(uneven.whole_milliseconds, 10.0 * (180.0 * 0.017 - 3.0), 1e-12);
    let hitch = sweep(Scenario::builder().gravity([-10.0]).duration(1.0), "euler", &[60.0]).runs[0]
        .uneven
        .hitch;
    assert_near(hitch, 5.0 * (54.0 / 3600.0 + 0.01), 1e-12);
}

#[test]
fn the_three_ways_to_collide_differ_as_described() {
    // At speed 10 the wall is reached 0.025 s into a frame of 0.1 s.
    let wall = Wall::new([0.25], [-1.0], 0.5);
    let ball =
        Scenario::builder().velocity([10.0]).wall(wall).duration(0.1).hz(10.0).build().unwrap();
    for (collision, position) in [
        (Collision::Reflect, 0.25),
        (Collision::TimeOfImpact, 0.25 - 5.0 * 0.075),
        (Collision::StopShort, 0.24 - 5.0 * 0.076),
    ] {
        let end = Simulation::new(rule("semi-implicit"))
            .collision(collision)
            .run(&ball)
            .unwrap()
            .last()
            .unwrap()
            .unwrap();
        assert_near(Some(end.position()[0]), position, 1e-12);
        assert_eq!(end.velocity(), [-5.0]);
    }
}

#[test]
fn a_fine_simulation_agrees_with_the_oracle_through_every_kind_of_event() {
    for file in truearc_testing::files("tests/data/motion", "toml") {
        let scenario = truearc_testing::read_scenario(&file);
        let steps = Simulation::new(rule("rk4"))
            .hz(4000.0)
            .collision(Collision::TimeOfImpact)
            .run(&scenario)
            .unwrap();
        let report = truearc::Check::new(&scenario)
            .tolerance(0.01)
            .observations(steps.map(Result::unwrap))
            .unwrap();
        assert!(report.passed(), "{file:?}: {report}");
    }
}

#[test]
fn reported_conversions() {
    let convert = |from: &str, number: f64, to: &str, hz: f64| {
        Damping::new(rule(from), number, 60.0).unwrap().convert(rule(to), hz).unwrap().number()
    };
    assert_near(Some(convert("per-step", 0.99, "phaser", 60.0)), 0.5472, 5e-5);
    assert_eq!(convert("per-step", 0.5, "per-step", 120.0), 0.5_f64.sqrt());
    assert_eq!(convert("jolt", 0.2, "godot", 60.0), 0.2);
    assert_near(
        Some(convert("unity", 0.5, "godot", 120.0)),
        120.0 * (1.0 - (1.0 - 0.5 / 60.0_f64).sqrt()),
        1e-13,
    );
}

#[test]
fn a_converted_number_keeps_the_same_share_when_simulated() {
    let glide = Scenario::builder().velocity([1.0]).duration(1.0).build().unwrap();
    let kept = |damping: Damping| {
        let simulation = Simulation::new(damping.rule())
            .float(truearc::Float::F64)
            .hz(damping.hz())
            .damping(damping.number());
        simulation.run(&glide).unwrap().last().unwrap().unwrap().velocity()[0]
    };
    let convertible = || {
        Rule::all().filter(|rule| {
            rule.fixed_hz().is_none() && !["gamemaker", "bullet-multibody"].contains(&rule.id())
        })
    };
    for from in convertible() {
        let old =
            Damping::new(from, if from.id() == "per-step" { 0.97 } else { 0.03 }, 50.0).unwrap();
        assert_near(old.retain(), kept(old), 1e-13);
        for to in convertible() {
            assert_near(Some(kept(old.convert(to, 144.0).unwrap())), kept(old), 1e-12);
        }
    }
}

#[test]
fn some_numbers_have_no_equivalent() {
    for (from, number, to) in [
        ("jolt", 60.0, "rapier"),
        ("euler", 70.0, "jolt"),
        ("bullet-multibody", 0.04, "jolt"),
        ("jolt", 0.2, "minecraft"),
        ("jolt", 59.0, "midpoint"),
        ("jolt", 50.0, "bullet"),
    ] {
        let error =
            Damping::new(rule(from), number, 60.0).unwrap().convert(rule(to), 60.0).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NoSolution, "{from} to {to}");
    }
}

#[test]
fn no_way_to_collide_sinks_through_a_sharp_corner() {
    for (steepness, restitution) in [(10.0, 0.0), (3.0, 0.3)] {
        let wall = |side: f64| Wall::new([0.0, 0.0], [side * steepness, 1.0], restitution);
        let groove = throw(Drag::none())
            .position([0.1, 2.0])
            .velocity([0.0, 0.0])
            .wall(wall(1.0))
            .wall(wall(-1.0))
            .build()
            .unwrap();
        for collision in [Collision::Reflect, Collision::TimeOfImpact, Collision::StopShort] {
            let steps = Simulation::new(rule("semi-implicit"))
                .hz(30.0)
                .collision(collision)
                .run(&groove)
                .unwrap();
            assert!(
                steps.map(Result::unwrap).all(|state| state.position()[1] > -1e-12),
                "{collision}"
            );
        }
    }
}

#[test]
fn a_throw_from_a_floor_has_a_range_and_its_first_apex() {
    let from_floor =
        throw(Drag::none()).position([0.0, 0.0]).wall(Wall::new([0.0, 0.0], [0.0, 1.0], 1.0));
    assert_near(
        Comparison::new(&from_floor.clone().build().unwrap()).unwrap().exact_feel().range,
        12.0 * 16.0 / 9.81,
        1e-12,
    );
    // Euler's first arc is v h / 2 too high, and its later ones are higher still.
    assert_near(
        sweep(from_floor, "euler", &[60.0]).runs[0].feel.apex_height,
        64.0 / 19.62 + 8.0 / 120.0,
        1e-3,
    );
}

#[test]
fn a_rate_that_misses_the_jump_is_not_where_a_rule_passes() {
    let jump =
        Scenario::builder().gravity([900.0]).wall(Wall::new([0.0], [-1.0], 0.0)).duration(1.0);
    let jump = jump.input(Input::at(0.0).velocity(Axis::X, -220.0));
    // The loop lands a frame early, when the exact body is still 220 dt up; 1% of 26.9 is allowed.
    assert_near(sweep(jump, "semi-implicit", &[60.0]).lowest_hz, 220.0 / 0.2689, 4.0);
    // At a rate that 4 divides the button is on time. At others it is up to 3/4 of a frame late.
    let dash = Scenario::builder().velocity([0.0]).input(Input::at(0.25).velocity(Axis::X, 4.0));
    assert_eq!(sweep(dash.duration(0.56), "exact", &[60.0]).lowest_hz, Some(242.0));
    let glide = throw(Drag::engine(rule("per-step"), 0.99).engine_hz(60.0));
    assert_eq!(sweep(glide, "per-step", &[60.0]).lowest_hz, None);
}

#[test]
fn a_spring_s_stability_limit_is_the_textbook_s() {
    let limit = |id: &str, damping: f64| {
        let spring = Spring::new([0.0], 400.0).with_damping(damping);
        let scenario = Scenario::builder().position([1.0]).spring(spring).duration(0.25);
        sweep(scenario, id, &[60.0]).stability.blows_up_below_hz
    };
    assert_near(limit("semi-implicit", 0.0), 20.0 / 2.0, 1e-6);
    assert_near(limit("rk4", 0.0), 20.0 / 8_f64.sqrt(), 1e-6);
    assert_near(limit("euler", 2.0), 400.0 / 2.0, 1e-4);
    // K h² + 2 c h = 4
    assert_near(limit("semi-implicit", 15.0), 400.0 / (1825_f64.sqrt() - 15.0), 1e-6);
    assert_eq!([limit("euler", 0.0), limit("exact", 0.0)], [Some(f64::INFINITY), None]);
}

#[test]
fn a_controller_s_feel_is_measured() {
    let runner = Scenario::builder()
        .gravity([0.0, -900.0])
        .wall(Wall::new([0.0, 0.0], [0.0, 1.0], 0.0))
        .input(Input::at(0.25).velocity(Axis::Y, 300.0))
        .control(Control::new().when(Condition::Falling).gravity_scale(4.0))
        .control(Control::new().until(1.0).toward(Axis::X, -90.0).acceleration(1000.0))
        .control(Control::new().at(1.0).toward(Axis::X, 0.0).acceleration(450.0))
        .duration(1.5);
    let exact = Comparison::new(&runner.clone().build().unwrap()).unwrap().exact_feel();
    assert_near(exact.apex_height, 50.0, 1e-12);
    assert_near(exact.air_time, 1.0 / 3.0 + 1.0 / 6.0, 1e-12);
    assert_near(exact.time_to_top_speed, 0.09, 1e-12);
    assert_near(exact.stopping_distance, 9.0, 1e-12);
    // Each distance is short by half a frame at the starting speed.
    let felt = sweep(runner, "semi-implicit", &[60.0]).runs[0].feel;
    assert_near(felt.apex_height, 50.0 - 300.0 / 120.0, 1e-9);
    assert_near(felt.stopping_distance, 9.0 - 90.0 / 120.0, 1e-9);
    assert_near(felt.time_to_top_speed, 6.0 / 60.0, 1e-12);
    assert_near(felt.air_time, 0.5, 1.01 / 60.0);
}

#[test]
fn missed_and_wrong_way_bounces_are_counted() {
    let counts = |scenario: &ScenarioBuilder, way: Collision| {
        let comparison = Comparison::new(&scenario.clone().build().unwrap()).unwrap().hz([60.0]);
        let run =
            &comparison.sweep(Simulation::new(rule("semi-implicit")).collision(way)).unwrap().runs
                [0];
        let tunnels = run.audit.as_ref().unwrap().tunnelling.is_some();
        (run.missed_bounces.unwrap(), run.wrong_way_bounces.unwrap(), tunnels)
    };
    let ball = Scenario::builder().radius(0.25).duration(1.5);
    let corner =
        ball.clone().velocity([3.0, 4.0]).obstacle(Obstacle::cuboid([3.0, 4.0], [6.0, 5.0], 1.0));
    assert_eq!(counts(&corner, Collision::Reflect), (0, 0, false));
    assert_eq!(counts(&corner, Collision::LeastOverlap), (0, 1, false));
    let bullet = ball.clone().velocity([100.0, 0.0]).obstacle(Obstacle::cuboid(
        [5.5, -1.0],
        [5.6, 1.0],
        1.0,
    ));
    assert_eq!(counts(&bullet, Collision::Reflect), (1, 0, true));
    assert_eq!(counts(&bullet, Collision::TimeOfImpact), (0, 0, false));
    let tiles =
        (0..3).map(|x| Obstacle::cuboid([f64::from(x), -1.0], [f64::from(x + 1), 0.0], 0.0));
    let slide =
        ball.position([0.5, 1.0]).velocity([2.2, 0.0]).gravity([0.0, -10.0]).obstacles(tiles);
    assert_eq!(counts(&slide, Collision::Reflect), (0, 0, false));
}

/// The search judges runs against a sketch of the motion. Plain checks of every frame are the
/// independent method.
fn passes(scenario: &Scenario, simulation: Simulation, tolerance: Option<f64>) -> bool {
    let check = tolerance.into_iter().fold(Check::new(scenario), Check::tolerance);
    check.observations(simulation.run(scenario).unwrap().map(Result::unwrap)).unwrap().passed()
}

#[test]
fn a_rule_passes_at_the_rates_claimed() {
    let floor = Wall::new([0.0, 0.0], [0.0, 1.0], 0.9);
    let ball =
        throw(Drag::linear().rate(0.2)).wall(floor).input(Input::at(1.3).impulse(Axis::X, 2.0));
    let stored = |name: &str| {
        truearc_testing::read_scenario(&truearc_testing::path(&format!(
            "tests/data/verdicts/{name}"
        )))
    };
    let cases = [
        (ball.duration(6.0).build().unwrap(), &["euler", "rk4", "rapier"][..], Some(0.5)),
        (stored("passes-at/s.toml"), &["semi-implicit"], None),
        (stored("passes-at/platform.toml"), &["semi-implicit"], None),
    ];
    for (scenario, ids, tolerance) in cases {
        let comparison = Comparison::new(&scenario).unwrap().hz([30.0]);
        let comparison = tolerance.into_iter().fold(comparison, Comparison::tolerance);
        for id in ids {
            let simulation = Simulation::new(rule(id));
            let sweep = comparison.sweep(simulation).unwrap();
            let [lowest, highest] = [sweep.lowest_hz, sweep.highest_hz].map(Option::unwrap);
            let spread =
                (1..=10).map(|it| (lowest + (highest - lowest) * f64::from(it) / 10.0).round());
            for hz in (0..20).map(|it| highest.min(lowest + f64::from(it))).chain(spread) {
                assert!(passes(&scenario, simulation.hz(hz), tolerance), "{id} at {hz} Hz");
            }
        }
    }
}

#[test]
fn no_rate_fails_above_the_one_that_a_controller_passes_at() {
    let scenario = truearc::catalogue::scenario("controller").unwrap();
    let usual = Simulation::new("semi-implicit".parse().unwrap());
    let exact = scenario.trajectory().unwrap();
    let fails = |hz: &u32| {
        usual.hz(f64::from(*hz)).run(&scenario).unwrap().map(Result::unwrap).any(|state| {
            let [got, expected]: [glam::DVec2; 2] =
                [state, exact.state_at(state.time()).unwrap()].map(|it| it.position_as());
            got.distance(expected) > 1.25
        })
    };
    let lowest = (200..500).rev().find(fails).map(|hz| f64::from(hz + 1));
    for rates in [&[30.0][..], &[30.0, 60.0, 120.0, 240.0]] {
        let comparison = Comparison::new(&scenario).unwrap().tolerance(1.25);
        assert_eq!(comparison.hz(rates.iter().copied()).sweep(usual).unwrap().lowest_hz, lowest);
    }
}
