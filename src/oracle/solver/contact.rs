//! Which constraints hold the body, and the forces that are left.

use std::array::from_fn;

use super::constraint::{Basis, Set};
use super::{Solver, Trigger};
use crate::error::{Error, Result};
use crate::law::{Body, Forces};
use crate::num::real::Real;
use crate::num::triple::{self, Triple};
use crate::oracle::EventKind;
use crate::special::Kernels;

impl<A: Kernels> Solver<'_, A> {
    /// dv/dt if no constraint pushed. A held axis has none.
    pub(super) fn free_acceleration(&self, body: &Body<A>) -> Triple<A> {
        self.without_held(self.medium.acceleration(body, &self.applied))
    }

    fn without_held(&self, mut vector: Triple<A>) -> Triple<A> {
        for (component, _) in vector.iter_mut().zip(self.held).filter(|(_, held)| held.is_some()) {
            *component = Real::zero();
        }
        vector
    }

    /// How far from zero an acceleration along `direction` may be and still count as none.
    pub(super) fn force_slack(&self, direction: &Triple<A>) -> Real<A> {
        // Oblique walls mix the axes, so that the rounding of any force can land on any of them.
        let is_mixed = self.constraints.iter().any(|constraint| constraint.axis.is_none());
        let weights =
            if is_mixed { from_fn(|_| triple::sum_of_sizes(direction)) } else { direction.clone() };
        let pull = self.medium.pull(&self.body);
        let weighted: Triple<A> = from_fn(|axis| &weights[axis] * &pull[axis]);
        let terms = from_fn(|axis| {
            (&weights[axis] * &self.applied[axis]).abs()
                + (&weighted[axis] * self.medium.wind[axis]).abs()
        });
        triple::sum_of_sizes(&terms).shifted(10 - A::precision())
            + self.uncertainty.velocity_slack(&weighted)
    }

    /// The constraints that push, and all that the body stays on.
    ///
    /// Of the constraints that the body is level with, the right subset is one in which none has
    /// to pull, and whose pushes leave the body entering none of the others. Larger subsets are
    /// tried first, so that a wall with no force on it yet is watched for the moment it has one.
    pub(super) fn find_contacts(&self, trigger: Option<Trigger>) -> Result<(Basis<A>, Set)> {
        let mut level: Vec<usize> =
            (0..self.constraints.len()).filter(|&index| self.is_level_with(index)).collect();
        level.retain(|&index| trigger != Some(Trigger::Release(index)));
        if level.is_empty() {
            return Ok((Basis::empty(), Set::EMPTY));
        }
        let free = self.free_acceleration(&self.body);
        // A body that only creeps up to a wall or the cap, with no force behind it, has not arrived.
        let is_established =
            |index: usize| self.resting.contains(index) || trigger == Some(Trigger::Contact(index));
        let try_subset = |subset: Vec<usize>| {
            let basis = Basis::of(&subset, &self.constraints)?;
            for member in &basis.members {
                let (push, slack) =
                    (-triple::dot(&member.dual, &free), self.force_slack(&member.dual));
                if push < -&slack || (push <= slack && !is_established(member.index)) {
                    return None;
                }
            }
            let (net, mut resting) = (basis.along_free_directions(&free), Set::EMPTY);
            for &index in &level {
                let normal = &self.constraints[index].normal;
                let (outward, slack) = (triple::dot(normal, &net), self.force_slack(normal));
                if outward < -&slack {
                    return None;
                }
                resting.put(
                    index,
                    subset.contains(&index) || (outward <= slack && is_established(index)),
                );
            }
            Some((basis, resting))
        };
        let sizes = (0..=level.len().min(self.scenario.dimensions())).rev();
        sizes.flat_map(|size| subsets(&level, size)).find_map(try_subset).ok_or_else(|| {
            let time = self.body.time.rounded();
            Error::accuracy(format!("the accuracy cannot be kept past t = {time:?}: the walls that hold the body are too nearly parallel"))
        })
    }

    /// `unpressed` walls were only started on, so leaving them now is no event.
    pub(super) fn settle_contacts(
        &mut self,
        trigger: Option<Trigger>,
        unpressed: Set,
    ) -> Result<()> {
        let before = self.resting;
        (self.active, self.resting) = self.find_contacts(trigger)?;
        for index in self.resting.iter() {
            self.refuse_held_on_slope(index)?;
            self.refuse_uneven_drag_on_slope(index)?;
        }
        self.keep_to_contacts();
        for index in self.resting.iter().filter(|&index| !before.contains(index)) {
            self.announce_arrival(index)?;
        }
        for index in before.iter().filter(|&index| !unpressed.contains(index)) {
            if !self.resting.contains(index) && self.constraints[index].plane.is_some() {
                self.announce(EventKind::Leave, Some(index))?;
            }
        }
        Ok(())
    }

    /// Only a drag that is the same in every direction that a slope mixes stays along the slope.
    fn refuse_uneven_drag_on_slope(&self, index: usize) -> Result<()> {
        let (constraint, medium) = (&self.constraints[index], &self.medium);
        let axes = || (0..3).filter(|&axis| constraint.involves(axis));
        let differ =
            |a: usize, b: usize| medium.rates[a] != medium.rates[b] || medium.deceleration[a] > 0.0;
        if constraint.axis.is_some() || !axes().any(|a| axes().any(|b| differ(a, b))) {
            return Ok(());
        }
        Err(Error::unsupported(format!(
            "sliding on a slope under per-axis drag{} is not implemented: the body rests on wall {} at t = {:?}",
            if medium.deceleration == [0.0; 3] { "" } else { " (which `brake` is)" },
            index + 1,
            self.body.time.rounded()
        )))
    }

    /// Removes the drift that rounding leaves across the active constraints.
    pub(super) fn keep_to_contacts(&mut self) {
        if self.active.members.is_empty() {
            return;
        }
        self.body.velocity = self.active.constrain(&self.body.velocity);
        let mut only_walls = true;
        for member in &self.active.members {
            self.constraints[member.index].place(&mut self.body.position);
            only_walls &= self.constraints[member.index].plane.is_some();
        }
        self.uncertainty.confine(self.active.projector(), only_walls);
    }

    pub(super) fn forces(&self) -> Forces<A> {
        let fixed = from_fn(|axis| self.active.fixed[axis] || self.held[axis].is_some());
        let mut wind = self.active.constrain(&triple::of(self.medium.wind));
        for axis in (0..3).filter(|&axis| fixed[axis]) {
            wind[axis] = self.body.velocity[axis].clone();
        }
        Forces {
            acceleration: self.without_held(self.active.along_free_directions(&self.applied)),
            wind,
            fixed,
        }
    }
}

/// Every subset of `size` items, each in the items' order.
fn subsets(items: &[usize], size: usize) -> Vec<Vec<usize>> {
    if size == 0 {
        return vec![Vec::new()];
    }
    let starting_at = |first: usize| {
        subsets(&items[first + 1..], size - 1)
            .into_iter()
            .map(move |rest| [&[items[first]], &rest[..]].concat())
    };
    (0..items.len()).flat_map(starting_at).collect()
}
