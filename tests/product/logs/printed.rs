//! One throw, printed in any shape, and what `check` should make of it.

use crate::command::Run;
use truearc_testing::game::{Frame, exact, fill, play_axes, print, throw_with};

pub fn scenario() -> String {
    throw_with("linear", "rate = 0.2")
}

pub fn frames() -> Vec<Frame> {
    play_axes(60.0, |p, v, g, dt| {
        *v = (*v + g * dt) * (1.0 - 0.2 * dt);
        *p += *v * dt;
    })
}

/// In position, and in velocity.
pub fn largest_errors(frames: &[Frame]) -> [f64; 2] {
    let distance = |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
    frames.iter().fold([0.0; 2], |most, frame| {
        let (position, velocity) = exact(0.2, frame.t);
        [most[0].max(distance(frame.p, position)), most[1].max(distance(frame.v, velocity))]
    })
}

pub fn log(header: &str, template: &str) -> String {
    print(header, &frames(), |frame| fill(template, frame))
}

#[track_caller]
pub fn assert_reads(run: &Run, frames: &[Frame], has_velocity: bool) {
    // A log that misses half of the throw's four seconds, or ends before nine tenths, is inconclusive.
    let is_whole = frames[0].t <= 2.0 && frames[frames.len() - 1].t >= 3.6;
    assert_eq!(run.status, if is_whole { 0 } else { 4 }, "{run:?}");
    assert_eq!(run.number("samples"), frames.len() as f64, "{run:?}");
    let [position, velocity] = largest_errors(frames);
    assert!((run.number("max_position_error") - position).abs() < 1e-6, "{run:?}");
    let velocity_error = run.json()["max_velocity_error"].as_f64();
    assert_eq!(
        velocity_error.map(|error| (error - velocity).abs() < 1e-6),
        has_velocity.then_some(true),
        "{run:?}"
    );
}

#[track_caller]
pub fn assert_refused(run: &Run, words: &[&str]) {
    assert_eq!(run.status, 2, "{run:?}");
    assert!(
        run.output.is_empty() && words.iter().all(|word| run.messages.contains(word)),
        "{run:?}"
    );
}
