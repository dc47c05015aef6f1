//! Which shots reach the target before they meet a wall.

use nalgebra::Vector3;

use super::{Aim, Reach, Shot};
use crate::error::{Error, Result};
use crate::oracle::EventKind;
use crate::scenario::Scenario;
use crate::vector::{difference, length};

impl Aim<'_> {
    /// Keeps the shots that no wall is in the way of.
    pub(super) fn sort_out(&self, shots: Vec<Shot>, target: [f64; 3]) -> Result<Reach> {
        let distance = length(difference(target, self.scenario.start().position));
        if let Some(shot) = shots.iter().find(|shot| distance > 0.0 && shot.miss > 1e-4 * distance)
        {
            let message = format!(
                "the arc of {:e} s is so much larger than the distance to the target that f64 cannot aim it",
                shot.time
            );
            return Err(Error::accuracy(message));
        }
        let body = self.scenario.extent();
        if self
            .scenario
            .surfaces()
            .any(|it| it.separation(target, 0.0, &body).gap < -1e-9 * distance)
        {
            return Ok(Reach::Blocked(shots));
        }
        let mut clear = Vec::new();
        for shot in &shots {
            let velocity = Vector3::from(shot.velocity.values);
            // A target on a wall is fine, so the very end of the flight is left out.
            let flight = self
                .launched(velocity)
                .duration(shot.time * (1.0 - 1e-6))
                .hz(1.0 / shot.time)
                .build()?;
            if flight.walls().is_empty() || self.stays_clear(&flight)? {
                clear.push(*shot);
            }
        }
        Ok(if clear.is_empty() { Reach::Blocked(shots) } else { Reach::Hit(clear) })
    }

    fn stays_clear(&self, flight: &Scenario) -> Result<bool> {
        let mut open = flight.to_builder().hz(self.scenario.hz());
        open.0.wall.clear();
        if let Some(simulation) = self.simulation {
            let is_clear = |position: [f64; 3]| {
                flight
                    .surfaces()
                    .all(|it| it.separation(position, 0.0, &flight.extent()).gap >= 0.0)
            };
            return Ok(simulation
                .run(&open.build()?)?
                .all(|state| state.is_ok_and(|state| is_clear(state.position))));
        }
        Ok(flight
            .events()?
            .iter()
            .all(|event| !matches!(event.kind, EventKind::Impact | EventKind::Rest)))
    }
}
