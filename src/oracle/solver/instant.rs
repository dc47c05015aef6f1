//! What happens at one instant: stops, impacts in the order listed, then buttons.

use super::constraint::{Basis, Set};
use super::{Solver, Trigger};
use crate::error::{Error, Result};
use crate::num::real::Real;
use crate::num::triple;
use crate::oracle::EventKind;
use crate::special::Kernels;
use crate::vector::AXIS_NAMES;

impl<A: Kernels> Solver<'_, A> {
    /// Time 0. A body that starts on a wall with no speed across it is resting, with no event.
    pub(super) fn begin(&mut self) -> Result<()> {
        self.find_touching(None);
        for index in 0..self.constraints.len() {
            self.resting.put(index, self.is_level_with(index));
        }
        let mut unpressed = self.resting;
        self.find_contacts(None)?.1.iter().for_each(|index| unpressed.put(index, false));
        self.act(None, unpressed)
    }

    pub(super) fn act(&mut self, mut trigger: Option<Trigger>, unpressed: Set) -> Result<()> {
        let climb_before = self.climb(&self.body.velocity);
        self.find_touching(trigger);
        self.stop_braked_axes(trigger)?;
        self.collide(&mut trigger)?;
        if let Some(time) = self.next_input.filter(|&time| self.body.time >= time) {
            self.press_buttons(time);
            self.collide(&mut None)?;
        }
        self.settle_contacts(trigger, unpressed)?;
        self.forget_climb_unless(&climb_before);
        Ok(())
    }

    fn find_touching(&mut self, trigger: Option<Trigger>) {
        for (index, constraint) in self.constraints.iter().enumerate() {
            let is_near = |gap: Real<A>| gap <= self.uncertainty.position_slack(&constraint.normal);
            if self.resting.contains(index)
                || trigger == Some(Trigger::Contact(index))
                || constraint.gap(&self.body.position).is_some_and(is_near)
            {
                self.touching.put(index, true);
                constraint.place(&mut self.body.position);
            }
        }
    }

    /// Whether the constraint binds here: a wall that is touched, or the cap.
    fn binds(&self, index: usize) -> bool {
        self.touching.contains(index) || self.constraints[index].plane.is_none()
    }

    fn departure(&self, index: usize) -> (Real<A>, Real<A>) {
        let constraint = &self.constraints[index];
        (
            constraint.departure(&self.body.velocity),
            self.uncertainty.velocity_slack(&constraint.normal),
        )
    }

    /// Whether the constraint binds, and the body is neither leaving nor entering it.
    pub(super) fn is_level_with(&self, index: usize) -> bool {
        self.binds(index) && {
            let (departure, slack) = self.departure(index);
            departure.abs() <= slack
        }
    }

    fn stop_braked_axes(&mut self, trigger: Option<Trigger>) -> Result<()> {
        for axis in 0..3 {
            let along = triple::unit(axis);
            let is_still =
                || self.body.velocity[axis].abs() <= self.uncertainty.velocity_slack(&along);
            if self.braking[axis] && (trigger == Some(Trigger::Stop(axis)) || is_still()) {
                self.body.velocity[axis] = Real::zero();
                self.uncertainty.set_velocity(axis);
                self.rising = self
                    .rising
                    .map(|rising| rising && self.scenario.table.gravity.values[axis] == 0.0);
                self.announce(EventKind::Stop, None)?;
            }
        }
        Ok(())
    }

    fn press_buttons(&mut self, time: f64) {
        let controls = self.scenario.buttons(time.next_down(), time);
        self.next_input = self.scenario.next_input_after(time);
        self.held = controls.held;
        self.applied = triple::of(self.scenario.table.gravity.values);
        for (axis, thrust) in controls.thrusts {
            self.applied[axis] = &self.applied[axis] + thrust;
        }
        for axis in 0..3 {
            if let Some(velocity) = controls.held[axis].or(controls.set[axis]) {
                self.body.velocity[axis] = Real::of(velocity);
                self.uncertainty.set_velocity(axis);
            }
        }
        self.uncertainty.reach_velocity(triple::rounded(&self.body.velocity));
    }

    /// Goes round the constraints until the body is entering none of them. Striking the awaited
    /// wall uses up the trigger, so that it no longer matters which of several walls set it off.
    fn collide(&mut self, trigger: &mut Option<Trigger>) -> Result<()> {
        loop {
            let mut collided = false;
            for index in 0..self.constraints.len() {
                if !self.binds(index) {
                    continue;
                }
                let (departure, slack) = self.departure(index);
                if departure < -&slack {
                    let was_awaited =
                        trigger.take_if(|trigger| *trigger == Trigger::Contact(index)).is_some();
                    self.strike(index, -departure, &slack, was_awaited)?;
                    collided = true;
                }
            }
            if !collided {
                return Ok(());
            }
        }
    }

    fn strike(
        &mut self,
        index: usize,
        approach: Real<A>,
        slack: &Real<A>,
        was_awaited: bool,
    ) -> Result<()> {
        self.refuse_held_on_slope(index)?;
        let constraint = &self.constraints[index];
        let is_held = constraint.axis.is_some_and(|axis| self.held[axis].is_some());
        let restitution =
            constraint.plane.filter(|_| !is_held).map_or(0.0, |plane| plane.restitution);
        let (rebound, normal) = (&approach * restitution, triple::rounded(&constraint.normal));
        if restitution == 0.0 || rebound < -slack + self.scenario.table.rest_speed {
            self.uncertainty.bounce(normal, 0.0, constraint.plane.map(|_| 0.0));
            return self.come_to_rest(index);
        }
        if rebound <= slack * 4.0 {
            let time = self.body.time.rounded();
            let message = format!(
                "the accuracy cannot be kept past t = {time:?}: the bounces are now as small as rounding errors; raise `rest_speed`"
            );
            return Err(Error::accuracy(message));
        }
        // Adding the approach first leaves exactly zero across a wall that is square to an axis.
        let along_wall = triple::add_scaled(&self.body.velocity, &approach, &constraint.normal);
        self.body.velocity = triple::add_scaled(&along_wall, &rebound, &constraint.normal);
        self.uncertainty.bounce(
            normal,
            restitution,
            Some(if was_awaited { 0.0 } else { restitution }),
        );
        self.announce(EventKind::Impact, Some(index))
    }

    /// Takes away the speed across a constraint. The body also keeps to any wall that it was
    /// resting on and would now enter, or leave slower than `rest_speed`: that ends the endless
    /// back and forth in a groove.
    fn come_to_rest(&mut self, index: usize) -> Result<()> {
        let arriving = self.body.velocity.clone();
        let fellows: Vec<usize> = self
            .resting
            .iter()
            .filter(|&other| other != index && self.is_level_with(other))
            .collect();
        let mut members = Vec::new();
        for candidate in [index].into_iter().chain(fellows) {
            if self.constraints[candidate].departure(&self.body.velocity)
                < self.scenario.table.rest_speed
            {
                members.push(candidate);
                match Basis::of(&members, &self.constraints) {
                    Some(basis) => self.body.velocity = basis.constrain(&arriving),
                    None => drop(members.pop()),
                }
            }
        }
        if self.resting.contains(index) {
            return self.count_change();
        }
        self.resting.put(index, true);
        self.announce_arrival(index)
    }

    pub(super) fn announce_arrival(&mut self, index: usize) -> Result<()> {
        match self.constraints[index].plane {
            Some(_) => self.announce(EventKind::Rest, Some(index)),
            None => self.announce(EventKind::Cap, None),
        }
    }

    /// A slope could stop a held velocity or turn it uphill, and games differ on which.
    pub(super) fn refuse_held_on_slope(&self, index: usize) -> Result<()> {
        let constraint = &self.constraints[index];
        match (0..3).find(|&axis| {
            constraint.axis.is_none() && constraint.involves(axis) && self.held[axis].is_some()
        }) {
            None => Ok(()),
            Some(axis) => Err(Error::unsupported(format!(
                "a held velocity against a slope has no defined meaning: `{}` is held when the body is on wall {} at t = {:?}",
                AXIS_NAMES[axis],
                index + 1,
                self.body.time.rounded()
            ))),
        }
    }
}
