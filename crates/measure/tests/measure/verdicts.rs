//! What `Check` passes and fails, on loops written here by hand.

use truearc::audit::{Audit, Auditor, Sample};
use truearc::{
    Axis, Check, Collision, Golden, Input, Observation, Quantity, Rule, Scenario, ScenarioBuilder,
    Simulation, Verdict, Wall, assert_frame_rate_independent_with, assert_order_with,
};

type Vector = [f64; 2];

fn floor(restitution: f64) -> Wall {
    Wall::new([0.0, 0.0], [0.0, 1.0], restitution)
}

/// A 27 px jump, a second into a run of 3,000 px.
fn long_run(hz: f64) -> ScenarioBuilder {
    let run = Scenario::builder().velocity([300.0, 0.0]).gravity([0.0, -900.0]).wall(floor(0.0));
    run.input(Input::at(1.0).velocity(Axis::Y, 220.0)).duration(10.0).hz(hz)
}

fn runner(jump: f64) -> impl FnMut(&mut Vector, &mut Vector, f64) {
    let (mut clock, mut has_jumped) = (0.0, false);
    move |p, v, dt| {
        if clock > 1.0 - dt / 2.0 && !has_jumped {
            (v[1], has_jumped) = (jump, true);
        }
        clock += dt;
        ball_step(900.0, 0.0)(p, v, dt);
    }
}

/// A drop of 1 m, while moving across at `speed`.
fn drop(speed: f64, restitution: f64, hz: f64) -> Scenario {
    let ball = Scenario::builder().position([0.0, 1.0]).velocity([speed, 0.0]);
    ball.gravity([0.0, -10.0]).wall(floor(restitution)).duration(3.0).hz(hz).build().unwrap()
}

fn ball_step(gravity: f64, restitution: f64) -> impl FnMut(&mut Vector, &mut Vector, f64) {
    move |p, v, dt| {
        v[1] -= gravity * dt;
        *p = [p[0] + v[0] * dt, p[1] + v[1] * dt];
        if p[1] < 0.0 {
            (p[1], v[1]) = (0.0, -restitution * v[1]);
        }
    }
}

#[test]
fn a_long_run_does_not_hide_a_lost_jump_or_a_dead_ball() {
    let slow = long_run(15.0).build().unwrap();
    assert!(!Check::new(&slow).step(runner(0.0)).unwrap().passed());
    for hz in [30.0, 60.0, 144.0] {
        let scenario = long_run(hz).build().unwrap();
        let check = Check::new(&scenario);
        check.step(runner(220.0)).unwrap().assert_passed();
        for jump in [0.0, 110.0] {
            let report = check.step(runner(jump)).unwrap();
            let failure = report.first_failure.unwrap();
            assert!(failure.axis == Axis::Y && report.max_position_error > report.tolerance);
            check.tolerance(30.0).step(runner(jump)).unwrap().assert_passed();
        }
    }
    for (restitution, hz) in [(0.8, 1000.0), (0.8, 60.0), (0.5, 240.0)] {
        let ball = drop(30.0, restitution, hz);
        Check::new(&ball).step(ball_step(10.0, restitution)).unwrap().assert_passed();
        assert!(!Check::new(&ball).step(ball_step(10.0, 0.0)).unwrap().passed(), "{hz} Hz");
    }
}

#[test]
fn nor_does_a_long_slide_down_a_slope() {
    let slope = Scenario::builder().velocity([240.0, -180.0]).gravity([0.0, -10.0]);
    let slope = slope.wall(Wall::new([0.0, 0.0], [3.0, 4.0], 0.0)).duration(10.0);
    let hop = Input::at(0.0).velocity(Axis::X, 246.0).velocity(Axis::Y, -172.0);
    let (flat, hopping) = (slope.clone().build().unwrap(), slope.input(hop).build().unwrap());
    let states = || flat.trajectory().unwrap().samples();
    let report = Check::new(&hopping).observations(states()).unwrap();
    assert!(report.max_position_error < 7.0 && !report.passed(), "{report}");
}

#[test]
fn a_sound_loop_passes_unless_its_bounces_are_far_off() {
    let mut passed = 0;
    for hz in [20.0, 30.0, 60.0, 240.0] {
        let jump = long_run(hz).build().unwrap();
        for scenario in [jump, drop(30.0, 0.8, hz), drop(100.0, 1.0, hz), drop(20.0, 0.3, hz)] {
            for rule in Rule::all().filter(|rule| rule.fixed_hz().is_none()) {
                for way in [Collision::Reflect, Collision::TimeOfImpact] {
                    let run = Simulation::new(rule).collision(way).run(&scenario).unwrap();
                    let states: Vec<_> = run.map(Result::unwrap).collect();
                    let end = scenario.start().velocity()[0] * scenario.duration();
                    let report = Check::new(&scenario).observations(states).unwrap();
                    let height = if scenario.has_inputs() { 26.9 } else { 1.0 };
                    let is_near = report.max_position_error <= (end / 100.0).min(height / 3.0);
                    if is_near && !report.audit.as_ref().unwrap().has_fault() {
                        assert!(report.passed(), "{rule}, {way}, {hz} Hz: {report}");
                        passed += 1;
                    }
                }
            }
        }
    }
    assert!(passed > 500, "{passed}");
}

#[test]
fn a_sample_that_straddles_an_impact_keeps_its_velocity() {
    let ball = drop(1.0, 0.8, 10_000.0).to_builder().duration(2.5).build().unwrap();
    let check = Check::new(&ball).velocity_tolerance(0.05);
    let report = check.step(ball_step(10.0, 0.8)).unwrap();
    report.assert_passed();
    // Each step of this loop loses g² dt² / 2, which is 0.0125 in all.
    assert!(report.max_energy_error.unwrap() < 0.02, "{report:?}");
    let failure = check.tolerance(9.0).step(ball_step(10.0, 0.7)).unwrap().first_failure.unwrap();
    assert!(failure.quantity == Quantity::Velocity && failure.time < 0.451, "{failure}");
}

#[test]
fn the_error_in_energy_is_reported() {
    let fall =
        Scenario::builder().gravity([0.0, -10.0]).position([0.0, 9.0]).duration(1.0).hz(10.0);
    let report = Check::new(&fall.build().unwrap()).step(ball_step(10.0, 0.0)).unwrap();
    assert!((report.max_energy_error.unwrap() - 10.0 * 100.0 * 0.01 / 2.0).abs() < 1e-12);
    let json = serde_json::to_value(&report).unwrap();
    assert_eq!([&json["worst"]["axis"], &json["worst"]["quantity"]], ["y", "position"]);
}

#[test]
fn bounces_are_judged_by_apex_and_time() {
    let ball = drop(0.0, 0.8, 1000.0);
    let judge = |check: Check<'_>, restitution| check.step(ball_step(10.0, restitution)).unwrap();
    let (by_apex, by_time) =
        (Check::new(&ball).apex_tolerance(0.01), Check::new(&ball).impact_time_tolerance(0.02));
    judge(by_apex.impact_time_tolerance(0.02), 0.8).assert_passed();

    let weak = judge(by_apex, 0.7).first_failure.unwrap();
    assert_eq!(weak.quantity, Quantity::Apex);
    assert!((weak.expected - 0.64).abs() < 1e-12 && (weak.got - 0.49).abs() < 0.005, "{weak}");
    let early = judge(by_time, 0.7).first_failure.unwrap();
    let fall = 0.2_f64.sqrt();
    assert!((early.expected - 2.6 * fall).abs() < 1e-12 && (early.got - 2.4 * fall).abs() < 0.005);
    assert!(!judge(by_apex, 0.0).passed());
    assert!(judge(by_time, 0.0).to_string().starts_with("failed: a bounce is missing"));

    let jump = long_run(240.0).build().unwrap();
    Check::new(&jump).apex_tolerance(1.0).step(runner(220.0)).unwrap().assert_passed();
    assert!(!Check::new(&jump).apex_tolerance(1.0).step(runner(200.0)).unwrap().passed());
    let thud = drop(0.0, 0.0, 60.0);
    let report = judge(Check::new(&thud).apex_tolerance(1.0), 0.0);
    assert!(!report.passed() && report.to_string().contains("no apex"));
}

#[test]
fn a_rule_s_own_steps_can_be_the_reference() {
    let ball = drop(1.0, 0.8, 60.0);
    let against = |id: &str| {
        let check = Check::new(&ball).simulation(Simulation::new(id.parse().unwrap()));
        check.tolerance(1e-12).velocity_tolerance(1e-12).step(ball_step(10.0, 0.8)).unwrap()
    };
    against("semi-implicit").assert_passed();
    assert_eq!(against("euler").first_failure.unwrap().step, 1);

    // Frame 1 at 60 Hz, with its time printed to two places.
    let printed = Observation::at(0.02).time_precision(0.005).position_on(Axis::X, 1.0 / 60.0);
    let check = Check::new(&ball).simulation(Simulation::new("euler".parse().unwrap()));
    assert_eq!(check.observations([printed]).unwrap().max_position_error, 0.0);
}

#[test]
fn a_golden_file_s_stored_samples_are_the_reference() {
    let glide = Scenario::builder().velocity([3.0, 0.0]).position([0.0, 1.0]).duration(1.0).hz(4.0);
    let text = Golden::new(&glide.build().unwrap()).unwrap().to_json();
    let error = |text: &str| {
        let golden = Golden::from_json(text).unwrap();
        Check::golden(&golden).step(ball_step(0.0, 0.0)).unwrap().max_position_error
    };
    assert_eq!([error(&text), error(&text.replace("2.25", "2.75"))], [0.0, 0.5]);
}

#[test]
fn an_engine_with_a_clock_is_made_afresh_for_each_rate() {
    let fall = Scenario::builder().gravity([-10.0]).duration(1.0).build().unwrap();
    let engine = |_hz: f64| {
        let mut clock = 0.0;
        move |y: &mut [f64; 1], v: &mut [f64; 1], dt: f64| {
            clock += dt;
            v[0] = -10.0 * clock;
            y[0] += v[0] * dt;
        }
    };
    assert_order_with(&fall, 1.0, engine);
    // The error at the end is g t dt / 2.
    let spread = Check::new(&fall).rate_spread(engine).unwrap();
    assert!(
        (spread.distance - (5.0 / 30.0 - 5.0 / 240.0)).abs() < 1e-12 && spread.hz == [30.0, 240.0]
    );
    assert_frame_rate_independent_with(&fall, 0.15, engine);
    let levels = Check::new(&fall).convergence(engine).unwrap().levels;
    assert!(levels.iter().all(|level| (level.max_position_error - 5.0 / level.hz).abs() < 1e-12));

    let shared = std::panic::catch_unwind(|| truearc::assert_order(&fall, 1.0, engine(60.0)));
    assert!(shared.unwrap_err().downcast::<String>().unwrap().contains("`assert_order_with`"));
}

#[test]
fn a_closure_with_state_is_refused_even_where_its_runs_agree() {
    // The boost comes once, in the first run alone, and is within the tolerance.
    let fall = Scenario::builder().gravity([-10.0]).duration(1.0).build().unwrap();
    let message = std::panic::catch_unwind(|| {
        let mut boost = Some(0.01);
        truearc::assert_frame_rate_independent(&fall, 1.0, |y: &mut [f64; 1], v, dt| {
            v[0] += boost.take().unwrap_or(0.0) - 10.0 * dt;
            y[0] += v[0] * dt;
        })
    });
    assert!(message.unwrap_err().downcast::<String>().unwrap().contains("keeps state"));
}

#[test]
fn a_step_that_moves_nothing_fails_every_assertion() {
    let fall = Scenario::builder().gravity([-10.0]).duration(1.0).build().unwrap();
    let idle = |_: &mut [f64; 1], v: &mut [f64; 1], dt: f64| v[0] -= 10.0 * dt;
    let assertions: [&dyn Fn(); 3] = [
        &|| truearc::assert_follows(&fall, 100.0, idle),
        &|| truearc::assert_order(&fall, 0.0, idle),
        &|| truearc::assert_frame_rate_independent(&fall, 100.0, idle),
    ];
    for assertion in assertions {
        let message = std::panic::catch_unwind(std::panic::AssertUnwindSafe(assertion));
        assert!(message.unwrap_err().downcast::<String>().unwrap().contains("never moves"));
    }
}

#[test]
fn a_few_states_pass_only_as_an_excerpt_and_in_any_order() {
    let ball = drop(1.0, 0.8, 60.0);
    let states = |times: [f64; 3]| times.map(|time| ball.state_at(time).unwrap());
    let early = Check::new(&ball).observations(states([0.2, 0.1, 0.3])).unwrap();
    assert_eq!(early.verdict, truearc::Verdict::Inconclusive);
    Check::new(&ball).excerpt().observations(states([0.2, 0.1, 0.3])).unwrap().assert_passed();
    let mut shuffled = states([3.0, 0.5, 1.5]).map(Observation::from);
    Check::new(&ball).observations(shuffled).unwrap().assert_passed();
    shuffled[2] = shuffled[2].position([9.0, 9.0]);
    assert_eq!(Check::new(&ball).observations(shuffled).unwrap().first_failure.unwrap().step, 2);
}

/// A ball on a floor that is a damped spring, logged at 1 kHz without its velocity.
fn soft_floor(contact: f64, restitution: f64) -> Audit {
    let damping = -2.0 * restitution.ln() / contact;
    let stiffness = (std::f64::consts::PI / contact).powi(2) + damping * damping / 4.0;
    let (mut y, mut v, h) = (1.0, 0.0, 1e-6);
    let samples = (0..1600).map(|row| {
        let sample = Sample::new(f64::from(row) / 1e3, [0.0, y, 0.0], [f64::NAN; 3]);
        for _ in 0..1000 {
            v += h * (-10.0 - if y < 0.0 { stiffness * y + damping * v } else { 0.0 });
            y += h * v;
        }
        sample
    });
    let auditor = Auditor::new(&drop(0.0, 0.7, 1000.0), 1.6).unwrap().unwrap();
    auditor.audit(&samples.collect::<Vec<_>>(), 0.0).unwrap()
}

#[test]
fn a_soft_floor_is_no_fault_unless_it_adds_energy() {
    for contact in [0.004, 0.01, 0.04] {
        let audit = soft_floor(contact, 0.7);
        assert!(!audit.has_fault(), "{contact}: {:?}", audit.faults());
        assert!((audit.bounces[0].observed.time.unwrap() - 0.2_f64.sqrt()).abs() < 1e-3);
        assert!(soft_floor(contact, 1.2).gained_energy.is_some());
    }
}

#[test]
fn a_lost_last_bounce_fails_though_the_run_ends_before_its_apex_shows() {
    // The third bounce is at 2.158 s, its apex of 0.235 at 2.377 s, and the end at 2.4 s.
    let ball = truearc::catalogue::scenario("engine-bounce-inelastic").unwrap();
    let run = |stuck_from: f64| {
        let rows = ball.trajectory().unwrap().samples().map(|state| {
            let [x, y] = state.position_as::<_, [f64; 2]>();
            let y = if state.time() > stuck_from { ball.radius() } else { y };
            Observation::at(state.time()).position_on(Axis::X, x).position_on(Axis::Y, y)
        });
        Check::new(&ball).apex_tolerance(0.04).observations(rows).unwrap()
    };
    run(f64::INFINITY).assert_passed();
    assert_eq!(run(2.158).first_failure.unwrap().quantity, Quantity::Apex);
}

#[test]
fn a_body_that_a_slope_holds_may_keep_a_trace_of_velocity() {
    let held = truearc::catalogue::scenario("engine-slope-sticks").unwrap();
    let passes = |trace: f64| {
        let step = |_: &mut [f64; 2], velocity: &mut [f64; 2], _| velocity[0] = trace;
        Check::new(&held).tolerance(1e-3).step(step).unwrap().passed()
    };
    assert!(passes(2e-9) && !passes(0.5));
}

#[test]
fn a_standing_body_may_sink_by_a_frame_of_gravity_but_not_slide_or_fall() {
    let held = truearc::catalogue::scenario("engine-slope-sticks").unwrap();
    let passes = |moved: &dyn Fn(f64) -> Vector| {
        let rows = (0..=120).map(|frame| {
            let time = f64::from(frame) / 60.0;
            let [x, y] = moved(time);
            Observation::at(time).position_on(Axis::X, 0.3 + x).position_on(Axis::Y, 0.4 + y)
        });
        Check::new(&held).observations(rows).unwrap().passed()
    };
    let sunk = |depth: f64| move |t: f64| [-0.6, -0.8].map(|part| part * depth * t.min(0.1) / 0.1);
    assert!(passes(&sunk(5e-5)) && passes(&sunk(2e-3)) && !passes(&sunk(0.01)));
    // A creep of 2 mm a second down the slope, and a free fall.
    assert!(!passes(&|t| [1.6e-3 * t, -1.2e-3 * t]) && !passes(&|t| [0.0, -4.905 * t * t]));
}

#[test]
fn a_run_with_no_rows_for_most_of_the_motion_is_inconclusive() {
    let throw = Scenario::from_toml(truearc_testing::game::THROW).unwrap();
    let verdict = |check: Check, keep: fn(usize) -> bool| {
        let states = throw.trajectory().unwrap().samples().enumerate();
        check.observations(states.filter(|it| keep(it.0)).map(|it| it.1)).unwrap().verdict
    };
    let holed: [fn(usize) -> bool; 4] =
        [|at| at == 240, |at| at % 240 == 0, |at| !(5..235).contains(&at), |at| at % 118 < 5];
    for keep in holed {
        assert_eq!(verdict(Check::new(&throw), keep), Verdict::Inconclusive);
        assert_eq!(verdict(Check::new(&throw).excerpt(), keep), Verdict::Pass);
    }
    let enough: [fn(usize) -> bool; 3] =
        [|at| at % 10 == 0, |at| at % 30 == 0, |at| !(60..120).contains(&at)];
    for keep in enough {
        assert_eq!(verdict(Check::new(&throw), keep), Verdict::Pass);
    }
}
