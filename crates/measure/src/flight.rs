//! A scenario cut down to a flight through the air, and heights against its gravity.

use truearc_model::vector::{add_scaled, difference, direction, dot};
use truearc_oracle::{Scenario, ScenarioBuilder};

/// A flight from the origin under the scenario's gravity, drag, wind and cap on falling alone.
pub(super) fn bare_flight(scenario: &Scenario, velocity: [f64; 3]) -> ScenarioBuilder {
    let (axes, table) = (scenario.dimensions(), &scenario.table);
    let flight = Scenario::builder().position(&[0.0; 3][..axes]).velocity(&velocity[..axes]);
    let mut flight = flight.gravity(scenario.gravity()).duration(table.duration).hz(table.hz);
    (flight.0.drag, flight.0.wind, flight.0.max_fall_speed) =
        (table.drag.clone(), table.wind, table.max_fall_speed);
    flight
}

/// Heights and distances from a scenario's start.
pub(super) struct Horizon {
    pub(super) origin: [f64; 3],
    /// Zero without gravity.
    pub(super) down: [f64; 3],
}

impl Horizon {
    pub(super) fn of(scenario: &Scenario) -> Self {
        Self {
            origin: scenario.start().position,
            down: direction(scenario.table.gravity.values).unwrap_or_default(),
        }
    }

    /// Against gravity; without it, along y.
    pub(super) fn up(scenario: &Scenario) -> [f64; 3] {
        let y = std::array::from_fn(|axis| f64::from(axis == 1.min(scenario.dimensions() - 1)));
        direction(scenario.table.gravity.values).map_or(y, |down| down.map(|part| 0.0 - part))
    }

    pub(super) fn height(&self, position: [f64; 3]) -> f64 {
        -dot(self.down, difference(position, self.origin))
    }

    pub(super) fn across(&self, vector: [f64; 3]) -> [f64; 3] {
        add_scaled(vector, -dot(self.down, vector), self.down)
    }
}
