//! The real Rapier engine, run through truearc's assertions and its suite for engines.

mod engine;

use engine::rapier;
use truearc::{Check, Drag, Error, Report, Scenario, catalogue};

/// The distance within which a scenario's description says that a sound engine stays.
fn sound_error(scenario: &Scenario) -> Option<f64> {
    scenario.description().split_once("is within ")?.1.split(' ').next()?.parse().ok()
}

/// A bounce drifts out of phase even in a sound engine, so it is judged by its apexes.
fn measure(scenario: &Scenario, hz: f64) -> Result<Report, Error> {
    let scenario = scenario.to_builder().hz(hz).build()?;
    let allowed = sound_error(&scenario).expect("each scenario of the suite has a bound");
    let check = Check::new(&scenario).apex_tolerance(allowed);
    let bounces = scenario.tags().iter().any(|tag| tag == "bounce");
    if bounces { check } else { check.tolerance(allowed) }.step(rapier(&scenario))
}

fn main() -> Result<(), Error> {
    // A world has state of its own, so each frame rate gets a new one.
    let throw =
        Scenario::builder().position([0.0, 10.0]).velocity([12.0, 8.0]).gravity([0.0, -9.81]);
    let throw = throw.drag(Drag::engine("rapier".parse()?, 0.2)).duration(4.0).build()?;
    truearc::assert_follows(&throw, 0.1, rapier(&throw));
    truearc::assert_order_with(&throw, 1.0, |_hz| rapier(&throw));
    truearc::assert_frame_rate_independent_with(&throw, 0.2, |_hz| rapier(&throw));

    println!("| Scenario | Position, 60 Hz | 240 Hz | 960 Hz | Apex, 60 Hz | Energy, 60 Hz |");
    println!("|---|---|---|---|---|---|");
    for entry in catalogue::tagged("engine") {
        let (name, scenario) = (entry.name(), entry.scenario());
        let [slow, fast, fastest] = [60.0, 240.0, 960.0].map(|hz| measure(&scenario, hz));
        let slow = slow?;
        let cells = [
            Some(slow.max_position_error),
            Some(fast?.max_position_error),
            Some(fastest?.max_position_error),
            slow.max_apex_error,
            slow.max_energy_error,
        ];
        let cells = cells.map(|cell| cell.map_or("-".to_owned(), |error| format!("{error:.1e}")));
        println!("| `{name}` | {} |", cells.join(" | "));
        assert!(slow.first_failure.is_none(), "{name}: {slow}");
    }
    Ok(())
}
