//! Which shots reach the target before they meet a wall or an obstacle.

use nalgebra::Vector3;
use truearc_loop::{Collision, Room};
use truearc_message::error::{Error, Result};
use truearc_model::rule::Float;
use truearc_model::scenario::Surface;
use truearc_model::vector::{add_scaled, difference, length};

use super::launch::Aim;
use super::reach::{Reach, Shot};
use crate::measure::is_bounce;

impl Aim<'_> {
    /// Keeps the shots that nothing is in the way of.
    pub(super) fn sort_out(&self, shots: Vec<Shot>, target: [f64; 3]) -> Result<Reach> {
        let at = |shot: &Shot| add_scaled(target, shot.time, self.target_velocity.values);
        let away =
            |position: [f64; 3]| length(difference(position, self.scenario.start().position));
        let distance = |shot: &Shot| away(target).max(away(at(shot)));
        if let Some(shot) =
            shots.iter().find(|shot| distance(shot) > 0.0 && shot.miss > 1e-4 * distance(shot))
        {
            let message = format!(
                "the arc of {:e} s is so much larger than the distance to the target that f64 cannot aim it",
                shot.time
            );
            return Err(Error::accuracy(message));
        }
        let mut clear = Vec::new();
        for shot in &shots {
            if !self.scenario.has_surfaces() || self.stays_clear(shot, at(shot), distance(shot))? {
                clear.push(*shot);
            }
        }
        Ok(if clear.is_empty() { Reach::Blocked(shots) } else { Reach::Hit(clear) })
    }

    fn stays_clear(&self, shot: &Shot, target: [f64; 3], distance: f64) -> Result<bool> {
        let body = self.scenario.extent();
        let buries = |it: Surface| it.separation(target, shot.time, &body).gap < -1e-9 * distance;
        if self.scenario.surfaces().any(buries) {
            return Ok(false);
        }
        // A target on a surface is fine, so the very end of the flight is left out.
        let (flight, end) =
            (self.launched(Vector3::from(shot.velocity.values)), shot.time * (1.0 - 1e-6));
        let Some(simulation) = self.simulation else {
            let events = flight.duration(end).hz(1.0 / shot.time).build()?.events()?;
            return Ok(!events.iter().any(is_bounce));
        };
        let frame = 1.0 / simulation.rate_for(self.scenario);
        let open = flight.without_surfaces().duration(end + frame).build()?;
        let states = simulation.run(&open)?.collect::<Result<Vec<_>>>()?;
        let mut room = Room::new(self.scenario, Collision::TimeOfImpact, Float::F64);
        Ok(!states.windows(2).filter(|pair| pair[0].time < end).any(|pair| {
            let (from, span) = (pair[0].position, (end - pair[0].time).min(frame));
            let to = add_scaled(from, span / frame, difference(pair[1].position, from));
            room.obstructs([from, to], pair[0].time, span)
        }))
    }
}
