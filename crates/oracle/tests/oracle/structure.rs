//! Ties that the form of a motion decides. Each has its exact value, at no higher precision.

use truearc::EventKind::Apex;
use truearc::{Axis, Control, Obstacle, Scenario, State};
use truearc_math::num::precision::work_done;
use truearc_testing::{assert_within, runge_kutta, scenario};

/// The result of some work that takes no product of big floats.
#[track_caller]
fn cheaply<T>(work: impl FnOnce() -> T) -> T {
    let before = work_done();
    let result = work();
    assert_eq!(work_done(), before, "the precision was raised");
    result
}

#[track_caller]
fn apexes(scenario: &Scenario) -> Vec<State> {
    let events = cheaply(|| scenario.events().unwrap());
    events.iter().filter(|it| it.kind() == Apex).map(|it| it.state()).collect()
}

fn pendulum(start: &str, friction: f64) -> Scenario {
    let center = if start.contains(", 0, ") { "[0, 0, 0]" } else { "[0, 0]" };
    scenario(&format!(
        "{start}; duration = 10
         obstacle = [{{ ball = {{ center = {center}, radius = 1, hollow = true }}, restitution = 0, friction = {friction} }}]"
    ))
}

#[test]
fn a_pendulum_from_the_horizontal_comes_back_to_it() {
    // Half a period is 2 K(1/√2) / √g, and K is π over twice the arithmetic-geometric mean.
    let mean = (0..6).fold([1.0, 0.5_f64.sqrt()], |[a, b], _| [(a + b) / 2.0, (a * b).sqrt()])[0];
    let half = std::f64::consts::PI / mean / 9.81_f64.sqrt();
    let ends = apexes(&pendulum("position = [1, 0]; velocity = [0, 0]; gravity = [0, -9.81]", 0.0));
    assert_eq!(ends.len(), 8);
    for (count, end) in (1..).zip(ends) {
        assert_within(&[end.time()], &[f64::from(count) * half], 1e-15);
        assert_eq!([end.position(), end.velocity()], [[(-1.0_f64).powi(count), 0.0], [0.0; 2]]);
    }
    let pushed = "position = [1, 0, 0]; velocity = [0, 0, 2]; gravity = [0, -9.81, 0]";
    let ends = apexes(&pendulum(pushed, 0.0));
    assert!(ends.len() > 5 && ends.iter().all(|end| end.position()[1] == 0.0));
}

#[test]
fn whatever_has_one_way_to_move_stands_still_at_its_apex() {
    let swing = "position = [0.6, -0.8]; velocity = [0, 0]; gravity = [0, -9.81]";
    let drag = "drag = { law = 'quadratic', coefficient = 0.05 }";
    let spring = "spring = { anchor = [5, 2], stiffness = 25 }; duration = 5";
    for motion in [
        pendulum(&format!("{swing}; {drag}"), 0.0),
        pendulum(&format!("{swing}; {drag}"), 0.1),
        scenario(&format!("{swing}; {spring}")),
        scenario(&format!("{swing}; {spring}; {drag}")),
        scenario(&format!(
            "position = [0, 0]; velocity = [0, 9]; gravity = [0, -10]; duration = 2; {drag}"
        )),
    ] {
        let ends = apexes(&motion);
        assert!(!ends.is_empty() && ends.iter().all(|end| end.velocity() == [0.0; 2]), "{ends:?}");
    }
}

#[test]
fn a_run_over_tiles_meets_no_tie_at_a_seam() {
    for body in ["", "radius = 0.5", "size = [1, 1]"] {
        let height = if body.is_empty() { 0.0 } else { 0.5 };
        let runner = scenario(&format!(
            "position = [0, {height}]; velocity = [4, 0]; gravity = [0, -10]; duration = 10; {body}"
        ));
        let tiles =
            (-1..50).map(f64::from).map(|x| Obstacle::cuboid([x, -1.0], [x + 1.0, 0.0], 0.0));
        let runner = runner.to_builder().obstacles(tiles).hz(60.0).build().unwrap();
        assert_eq!(cheaply(|| runner.events().unwrap()), []);
        for state in cheaply(|| runner.trajectory().unwrap().samples().collect::<Vec<_>>()) {
            assert_eq!(state.position(), [4.0 * state.time(), height]);
        }
    }
}

#[test]
fn a_rider_has_the_exact_height_of_its_lift() {
    let rider = scenario(
        "position = [0, 3]; velocity = [0, 0]; gravity = [0, -9.81]; duration = 4; radius = 0.5
         obstacle = [{ box = { min = [-2, 1.5], max = [2, 2] }, restitution = 0, velocity = [0, 1] }]",
    );
    let rider = rider.to_builder().hz(60.0).build().unwrap();
    for state in cheaply(|| rider.trajectory().unwrap().samples().skip(30).collect::<Vec<_>>()) {
        assert_eq!(state.position(), [0.0, 2.5 + state.time()]);
    }
}

#[test]
fn a_spring_that_drag_helps_to_settle_is_followed_into_its_decay() {
    let spring = scenario(
        "position = [3]; velocity = [0]; gravity = [-9.81]; duration = 10
         spring = { anchor = [2], stiffness = 100, damping = 20 }
         drag = { law = 'quadratic', coefficient = 0.1 }",
    );
    // About the point of balance, `f64` keeps the digits of however small a velocity.
    let field = |&[x, v]: &[f64; 2]| [v, -100.0 * x - 20.0 * v - 0.1 * v * v.abs()];
    let [_, velocity] =
        (0..100_000).fold([1.0981, 0.0], |state, _| runge_kutta(state, 1e-4, field));
    assert_within(&[spring.state_at(10.0).unwrap().velocity()[0] / velocity], &[1.0], 1e-10);
    assert_eq!(spring.events().unwrap(), []);
}

#[test]
fn controls_that_overlap_add_up_and_leave_nothing_behind() {
    // Control n acts from n to n + 500, so the rates add up to 1,000 × 500 / 2¹⁸ in all.
    let control = |start: i32| {
        let span = Control::new().at(start.into()).until((start + 500).into());
        span.toward(Axis::X, 3.0).rate(0.5_f64.powi(18))
    };
    let body = scenario("position = [0]; velocity = [0]; gravity = [0]; duration = 2000");
    let body = body.to_builder().controls((0..1000).map(control)).build().unwrap();
    let [ended, later] = [1499.0, 2000.0].map(|time| body.state_at(time).unwrap().velocity()[0]);
    assert_within(&[ended], &[-3.0 * (-500_000.0 / 262_144.0_f64).exp_m1()], 1e-15);
    assert_eq!(ended, later);
}

#[test]
fn many_targets_each_pull_until_the_velocity_passes_them() {
    // With n of 101 targets behind it the acceleration is 101 - 2 n, so it ends on the middle one.
    let control = |target: i32| Control::new().toward(Axis::X, target.into()).acceleration(1.0);
    let body = scenario("position = [0]; velocity = [0]; gravity = [0]; duration = 9");
    let events = body.to_builder().controls((1..=101).map(control)).build().unwrap().events();
    let last = events.unwrap().pop().unwrap().state();
    let time: f64 = (0..=50).map(|passed| 1.0 / f64::from(101 - 2 * passed)).sum();
    assert_within(&[last.time(), last.velocity()[0]], &[time, 51.0], 1e-15);
}

#[test]
fn a_bob_on_a_rod_has_the_apexes_of_one_in_a_hollow() {
    for start in ["position = [1, 0]; velocity = [0, 0]", "position = [0, -1]; velocity = [8, 0]"] {
        let rod = scenario(&format!(
            "gravity = [0, -9.81]; duration = 10; body = [{{ name = 'bob', {} }}]
             link = [{{ kind = 'rod', from = 'bob', to = [0, 0] }}]",
            start.replace(';', ",")
        ));
        let ends = apexes(&rod);
        assert_eq!(ends, apexes(&pendulum(&format!("{start}; gravity = [0, -9.81]"), 0.0)));
        assert!(ends.len() > 5 && ends.iter().all(|end| end.position().contains(&0.0)), "{ends:?}");
    }
}

#[test]
fn a_swing_in_a_slanting_plane_stands_still_at_its_apex() {
    let push = "position = [0, -1, 0]; velocity = [2, 0, 2]; gravity = [0, -10, 0]";
    let ends = apexes(&pendulum(push, 0.0));
    // It rises by v² / 2g.
    assert!(ends.len() > 5 && ends.iter().all(|end| end.position()[1] == -0.6), "{ends:?}");
    assert!(ends.iter().all(|end| end.velocity() == [0.0; 3]), "{ends:?}");
}

#[test]
fn a_spring_that_settles_clear_of_a_wall_keeps_its_digits() {
    let free = "position = [4]; velocity = [0]; gravity = [-10]; duration = 30
                spring = { anchor = [2], stiffness = 25, damping = 8 }";
    let walled =
        scenario(&format!("{free}; wall = [{{ point = [0], normal = [1], restitution = 1 }}]"));
    // It is 2.4 from its balance, so the velocity is -20 e^(-4t) sin 3t.
    let velocity = cheaply(|| walled.state_at(30.0).unwrap().velocity()[0]);
    assert_within(&[velocity / (-20.0 * (-120.0_f64).exp() * 90.0_f64.sin())], &[1.0], 1e-14);
}

/// The first impact is exactly at the bottom of the swing, and no later one is.
#[test]
fn a_system_pays_for_a_tie_only_up_to_its_time() {
    let work = |duration: f64| {
        let cradle = scenario(&format!(
            "gravity = [0, -10]; duration = {duration}; collision = {{ restitution = 0.95 }}
             [[body]]; name = 'a'; position = [-0.75, -1]; velocity = [0, 0]; radius = 0.125
             [[body]]; name = 'b'; position = [0.25, -1.25]; velocity = [0, 0]; radius = 0.125
             [[link]]; kind = 'rod'; from = 'a'; to = [0, 0]
             [[link]]; kind = 'rod'; from = 'b'; to = [0.25, 0]"
        ));
        let before = work_done();
        let events = cradle.events().unwrap();
        (work_done() - before, events)
    };
    let [(short, first), (long, all)] = [1.0, 5.0].map(work);
    assert!(short > 0 && long < 2 * short, "{short} {long}");
    assert!(all.starts_with(&first) && all.len() > 2 * first.len());
}
