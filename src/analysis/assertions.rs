//! One-line assertions on a user's own step function.

use super::Check;
use super::check::run_step_function;
use super::measure::{observed_order, rounding_floor};
use super::report::significant;
use crate::error::Result;
use crate::scenario::Scenario;
use crate::state::State;
use crate::vector::sealed::Arithmetic;
use crate::vector::{Vector, difference, length};

/// How far an observed order may be from the one asserted.
const ORDER_TOLERANCE: f64 = 0.25;
/// Multiples of the scenario's frame rate, in halves.
const RATE_MULTIPLES: [usize; 4] = [1, 2, 4, 8];

#[track_caller]
fn or_panic<T>(result: Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

/// Asserts that `step(&mut position, &mut velocity, dt)`, run from the scenario's start at its
/// `hz`, stays within the distance `tolerance` of the exact path. [`Check`] gives the same as data.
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
/// If it does not, gives a value that is not finite, or takes no step. The message has the first bad
/// step, the values expected, got and allowed, and the worst error.
#[track_caller]
pub fn assert_follows<A, V: Vector<A>>(
    scenario: &Scenario,
    tolerance: f64,
    step: impl FnMut(&mut V, &mut V, V::Scalar),
) {
    or_panic(Check::new(scenario).tolerance(tolerance).step(step)).assert_passed();
}

/// Asserts that the largest position error falls as `dt` to the power `order`, give or take 0.25,
/// from the scenario's `hz` to twice and four times that.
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
    mut step: impl FnMut(&mut V, &mut V, V::Scalar),
) {
    let (mut before, mut lines) = (None, String::new());
    let mut holds = true;
    for multiple in [1.0, 2.0, 4.0] {
        let hz = scenario.hz() * multiple;
        let states = or_panic(
            scenario
                .with_hz(hz)
                .and_then(|clock| run_step_function(scenario.start(), &clock, &mut step)),
        );
        assert!(states.len() > 1, "the run is empty, so nothing was checked");
        // Typical rounding, not the worst: an order that shows through it is still evidence.
        let floor = rounding_floor(&states, V::Scalar::EPSILON) / (states.len() as f64).sqrt();
        let error = or_panic(Check::new(scenario).observations(states)).max_position_error;
        lines += &format!("\n  {hz} Hz: largest error {}", significant(error, 4));
        if error <= floor {
            lines += ", which is only rounding (for an exact step, use `assert_follows`; else lower `hz`)";
            holds = false;
        } else if let Some(before) = before {
            let observed = observed_order(before, (hz, error));
            lines += &observed.map_or(String::new(), |observed| format!(", order {observed:.2}"));
            holds &= observed.is_some_and(|observed| (observed - order).abs() <= ORDER_TOLERANCE);
        }
        before = Some((hz, error));
    }
    assert!(
        holds,
        "the step function does not converge to the exact motion at order {order}{lines}"
    );
}

/// Asserts that runs at half, once, twice and four times the scenario's `hz` stay within the
/// distance `tolerance` of one another. The scenario gives only the start, duration and rate: use
/// [`assert_follows`] to check the motion itself.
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
/// If they do not, a value is not finite, or no step is taken.
#[track_caller]
pub fn assert_frame_rate_independent<A, V: Vector<A>>(
    scenario: &Scenario,
    tolerance: f64,
    mut step: impl FnMut(&mut V, &mut V, V::Scalar),
) {
    let mut runs: Vec<(f64, Vec<State>)> = Vec::new();
    for multiple in RATE_MULTIPLES {
        let hz = scenario.hz() * multiple as f64 / 2.0;
        let states = or_panic(
            scenario
                .with_hz(hz)
                .and_then(|clock| run_step_function(scenario.start(), &clock, &mut step)),
        );
        assert!(states.len() > 1, "the run at {hz} Hz is empty, so nothing was checked");
        if let Some(bad) = states.iter().position(|state| !state.is_finite()) {
            panic!("at {hz} Hz, step {bad} gives a value that is not finite: {:?}", states[bad]);
        }
        runs.push((hz, states.into_iter().step_by(multiple).collect()));
    }
    let pairs = runs
        .iter()
        .enumerate()
        .flat_map(|(index, slow)| runs[index + 1..].iter().map(move |fast| (slow, fast)));
    let gaps = pairs.flat_map(|((slow_hz, slow), (fast_hz, fast))| {
        slow.iter().zip(fast).map(move |(a, b)| {
            (length(difference(a.position, b.position)), (slow_hz, a), (fast_hz, b))
        })
    });
    if let Some((gap, (slow_hz, slow), (fast_hz, fast))) = gaps.max_by(|a, b| a.0.total_cmp(&b.0)) {
        let spell = |state: &State| {
            state.position().iter().map(|&x| significant(x, 6)).collect::<Vec<_>>().join(", ")
        };
        assert!(
            gap <= tolerance,
            "the motion depends on the frame rate: at t = {} s, runs are {} apart, allowed {tolerance}\n  \
             {slow_hz} Hz: ({})\n  {fast_hz} Hz: ({})\n  \
             help: a gap that is a large share of the path usually means a factor applied per frame; use `factor.powf(dt)`",
            significant(slow.time, 6),
            significant(gap, 4),
            spell(slow),
            spell(fast)
        );
    }
}
