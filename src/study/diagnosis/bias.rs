//! A loop with no bug still has its rule's error. This finds its order, and a rate that would pass.

use crate::Float;

use super::replay::Witness;
use super::stepping::{Run, Stepping};
use super::{Cause, Kind, brief};

const RATES: [f64; 24] = [
    30.0, 50.0, 60.0, 90.0, 120.0, 144.0, 180.0, 240.0, 300.0, 360.0, 480.0, 600.0, 720.0, 1e3,
    1.5e3, 2e3, 3e3, 5e3, 1e4, 2e4, 3e4, 5e4, 1e5, 2e5,
];
const MOST_STEPS: f64 = 1e6;
const STATES_COMPARED: u64 = 500;

/// The rule's largest errors in position and velocity at `hz`, over the time that the log covers.
fn errors(witness: &Witness, stepping: Stepping, hz: f64, float: Float) -> Option<[f64; 2]> {
    let case = witness.case;
    let end = case
        .log
        .rows
        .iter()
        .map(|row| row.time)
        .take_while(|&time| time < case.first_contact)
        .last()?;
    let last = Some((end * hz + 1e-6).floor()).filter(|&steps| steps <= MOST_STEPS)? as u64;
    let states = stepping.states(Run {
        scenario: case.scenario,
        hz,
        steps: last as f64,
        rate: None,
        float,
    })?;
    let stride = last.div_ceil(STATES_COMPARED).max(1);
    let (mut worst, mut finished) = ([0f64; 2], false);
    for (step, state) in
        (0..=last).zip(states).filter(|(step, _)| (last - step).is_multiple_of(stride))
    {
        let [position, velocity] = (case.reference)(step as f64 / hz)?;
        worst[0] = worst[0].max(case.log.position.distance(state[0], position));
        worst[1] = worst[1].max(case.log.velocity.distance(state[1], velocity));
        finished = step == last;
    }
    finished.then_some(worst)
}

/// `alike` are the loops that reproduce the log equally well.
pub fn cause(witness: &Witness, alike: &[Stepping]) -> Cause {
    let (case, stepping) = (witness.case, alike[0]);
    let at = |hz: f64| {
        errors(witness, stepping, hz, Float::F64)
            .map(|[position, velocity]| if witness.judges_velocity() { velocity } else { position })
    };
    let order = at(witness.hz)
        .zip(at(2.0 * witness.hz))
        .map(|(coarse, fine)| (coarse / fine).log2().round());
    let bias = match order {
        Some(1.0) => "first-order bias",
        Some(2.0) => "second-order error",
        Some(4.0) => "fourth-order error",
        _ => "error",
    };
    // A little to spare, since not every step is compared.
    let passes = |[position, velocity]: [f64; 2]| {
        position <= 0.99 * case.tolerance
            && case.velocity_tolerance.is_none_or(|most| velocity <= 0.99 * most)
    };
    let float = if case.log.position.precision.single {
        stepping.rule().map_or(Float::F64, |rule| rule.float())
    } else {
        Float::F64
    };
    let mut faster = RATES.into_iter().filter(|&hz| hz > witness.hz);
    let passing_hz = faster.find(|&hz| errors(witness, stepping, hz, float).is_some_and(passes));
    let halves = if order == Some(1.0) { "the error halves when the step halves; " } else { "" };
    let until = if case.log.rows.iter().any(|row| row.time >= case.first_contact) {
        " up to the first contact"
    } else {
        ""
    };
    let help = match passing_hz {
        Some(hz) => format!("{halves}{hz} Hz would pass{until}"),
        None => format!(
            "{halves}no practical frame rate would pass, so use a rule of higher order or a wider tolerance"
        ),
    };
    let rules: Vec<String> =
        alike.iter().filter_map(|other| Some(format!("`{}`", other.rule()?))).collect();
    let name = if rules.len() > 1 {
        format!("the rule of {}", rules.join(", "))
    } else {
        stepping.describe()
    };
    let finding = format!("the {bias} of {name} at {} Hz", brief(witness.hz));
    Cause { passing_hz, ..Cause::new(Kind::RuleBias, finding, help) }
}
