//! Warns of a first row whose time may be wrong.

use truearc_log::{Log, Row, Start};
use truearc_message::note::Note;
use truearc_message::setting::Setting;
use truearc_model::state::State;
use truearc_model::vector::padded;
use truearc_oracle::Scenario;

/// A move shows in the digits if it is this many times their print error.
const VISIBLE: f64 = 4.0;
/// Drag, or a rule's bias, takes up to this share of a first step.
const STEP_SLACK: f64 = 0.4;

pub fn doubt(log: &Log, start: Start, scenario: &Scenario) -> Option<Note> {
    let Row { time, position, .. } = log.rows[0];
    (start != Start::Given && time <= scenario.duration()).then_some(())?;
    // A button pressed at time 0 changes the start that a log shows.
    let (initial, exact) = (scenario.state_at(0.0).ok()?, scenario.state_at(time).ok()?);
    let distance = |a, b| log.position.distance(a, b);
    let (moved, blur) =
        (distance(exact.position, initial.position), log.position.print_error(position));
    if start == Start::Printed {
        let is_launched = distance(initial.velocity, [0.0; 3]) > 0.0;
        let text = format!(
            "the first row holds the starting state, but its time is {}; if it was logged before the first step, pass",
            time as f32
        );
        let is_early = is_launched && holds(log, &initial) && moved > VISIBLE * blur;
        return is_early.then(|| Note::new(text).suggest(Setting::Start, 0));
    }
    // Any rule's first step lands within `g h^2` of the exact one.
    let fall = distance(padded(scenario.gravity()).into(), [0.0; 3]) * time * time;
    let is_placed = holds(log, &initial)
        || distance(position, exact.position) <= STEP_SLACK * moved + fall + blur;
    let text = "the first row is not the scenario's start, and its clock does not say when it is; if the log begins in mid-flight, pass";
    (!is_placed).then(|| Note::new(text).suggest(Setting::Start, "T"))
}

/// Whether the first row is a state, as far as its digits show.
fn holds(log: &Log, state: &State) -> bool {
    let Row { position, velocity, .. } = log.rows[0];
    let parts =
        [(log.position, position, state.position), (log.velocity, velocity, state.velocity)];
    parts.into_iter().all(|(columns, logged, wanted)| {
        let f32_rounding = columns.distance(wanted, [0.0; 3]) * f64::from(f32::EPSILON);
        columns.distance(logged, wanted) <= columns.print_error(logged) + f32_rounding
    })
}
