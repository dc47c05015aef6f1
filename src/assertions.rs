//! One-line assertions on a user's own step function.

use std::cell::RefCell;

use truearc_measure::Check;
use truearc_message::error::Result;
use truearc_model::vector::Vector;
use truearc_oracle::Scenario;
use truearc_probe::{Keys, Probe, probe_step};

#[track_caller]
fn demand(failure: Result<Option<String>>) {
    if let Some(message) = or_panic(failure) {
        panic!("{message}");
    }
}

#[track_caller]
fn or_panic<T>(result: Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

/// Asserts that a game does not depend on the frame rate. `new_game` and `keys` are as for [`Probe`],
/// which has the settings, and gives the same as data.
///
/// ```
/// use truearc::{Keys, assert_probe};
///
/// let new_game = || {
///     let mut x = 0.0;
///     move |dt: f64, keys: &Keys| {
///         x += if keys.down("right") { 300.0 * dt } else { 0.0 };
///         [("x", x)]
///     }
/// };
/// assert_probe(new_game, ["right@0.25-1.5"]);
/// ```
///
/// # Panics
///
/// If it does, or the runs cannot show that it does not. The message is that of `truearc probe`.
#[track_caller]
pub fn assert_probe<U, S, N, V>(
    new_game: impl FnMut() -> U,
    keys: impl IntoIterator<Item = impl Into<String>>,
) where
    U: FnMut(f64, &Keys) -> S,
    S: IntoIterator<Item = (N, V)>,
    N: AsRef<str>,
    V: Into<f64>,
{
    or_panic(Probe::new(keys).run(new_game)).assert_passed();
}

/// Asserts that `step(&mut position, &mut velocity, dt)`, run from the scenario's start at its
/// `hz`, stays within the distance `tolerance` of the exact path, and passes the rest of [`Check`],
/// which gives the same as data.
///
/// ```
/// use glam::Vec2;
/// use truearc::{Drag, Scenario, assert_follows};
///
/// let gravity = Vec2::new(0.0, -9.81);
/// let throw = Scenario::builder().velocity([12.0, 8.0]).gravity(gravity);
/// let throw = throw.drag(Drag::linear().retain(0.5)).duration(2.0).build()?;
/// assert_follows(&throw, 0.25, |p: &mut Vec2, v, dt| {
///     *v = *v * 0.5_f32.powf(dt) + gravity * dt;
///     *p += *v * dt;
/// });
/// # Ok::<(), truearc::Error>(())
/// ```
///
/// # Panics
///
/// If it does not, gives a value that is not finite, moves nothing or takes no step. The message has
/// the first bad step, the values expected, got and allowed, the worst error and, if one reproduces
/// the run, the cause and its fix.
#[track_caller]
pub fn assert_follows<A, V: Vector<A>>(
    scenario: &Scenario,
    tolerance: f64,
    step: impl FnMut(&mut V, &mut V, V::Scalar),
) {
    or_panic(truearc_infer::check_step(Check::new(scenario).tolerance(tolerance), step))
        .assert_passed();
}

/// Asserts that the largest position error falls as `dt` to the power `order`, give or take 0.25,
/// from the scenario's `hz` to twice and four times that.
///
/// The one closure runs at every rate, so one that keeps state is refused: use [`assert_order_with`].
///
/// ```
/// let fall = truearc::Scenario::builder().gravity([-9.81]).duration(1.0).build()?;
/// truearc::assert_order(&fall, 1.0, |y: &mut [f64; 1], v, dt| {
///     v[0] -= 9.81 * dt;
///     y[0] += v[0] * dt;
/// });
/// # Ok::<(), truearc::Error>(())
/// ```
///
/// # Panics
///
/// If it does not, or if only rounding error is left, so that no order can be seen.
#[track_caller]
pub fn assert_order<A, V: Vector<A>>(
    scenario: &Scenario,
    order: f64,
    step: impl FnMut(&mut V, &mut V, V::Scalar),
) {
    let (check, step) = (Check::new(scenario), RefCell::new(step));
    let shared = |_| |p: &mut V, v: &mut V, dt| step.borrow_mut()(p, v, dt);
    let failure = || Ok(check.convergence(shared)?.failure(order));
    demand(check.sharing(shared, "assert_order_with", failure));
}

/// [`assert_order`] for an engine with state of its own: `engine` is called once for each frame
/// rate, and returns a fresh step function. [`Check::convergence`] gives the same as data.
///
/// # Panics
///
/// As [`assert_order`].
#[track_caller]
pub fn assert_order_with<A, V: Vector<A>, S: FnMut(&mut V, &mut V, V::Scalar)>(
    scenario: &Scenario,
    order: f64,
    engine: impl FnMut(f64) -> S,
) {
    demand(Check::new(scenario).convergence(engine).map(|found| found.failure(order)));
}

/// [`assert_probe`] for a step function, from half to four times the scenario's `hz`. Its runs must also
/// stay within the distance `tolerance` of the fastest. The scenario gives only the start, duration
/// and rate: use [`assert_follows`] to check the motion itself.
///
/// The one closure runs at every rate, so one that keeps state is refused: use
/// [`assert_frame_rate_independent_with`].
///
/// ```should_panic
/// let glide = truearc::Scenario::builder().velocity([10.0]).duration(2.0).build().unwrap();
/// truearc::assert_frame_rate_independent(&glide, 0.1, |x: &mut [f32; 1], v, dt| {
///     v[0] *= 0.99; // Damping per frame.
///     x[0] += v[0] * dt;
/// });
/// ```
///
/// # Panics
///
/// If it has a bug, its runs are further apart, a value is not finite, or nothing moves.
#[track_caller]
pub fn assert_frame_rate_independent<A, V: Vector<A>>(
    scenario: &Scenario,
    tolerance: f64,
    step: impl FnMut(&mut V, &mut V, V::Scalar),
) {
    let (check, step) = (Check::new(scenario), RefCell::new(step));
    let shared = |_| |p: &mut V, v: &mut V, dt| step.borrow_mut()(p, v, dt);
    let failure = || Ok(probe_step(&check, tolerance, shared)?.failure());
    demand(check.sharing(shared, "assert_frame_rate_independent_with", failure));
}

/// [`assert_frame_rate_independent`] for an engine with state of its own: `engine` is called once
/// for each run, with its rate, and returns a fresh step function.
///
/// # Panics
///
/// As [`assert_frame_rate_independent`].
#[track_caller]
pub fn assert_frame_rate_independent_with<A, V: Vector<A>, S: FnMut(&mut V, &mut V, V::Scalar)>(
    scenario: &Scenario,
    tolerance: f64,
    engine: impl FnMut(f64) -> S,
) {
    or_panic(probe_step(&Check::new(scenario), tolerance, engine)).assert_passed();
}
