//! The controls that are in force, summed so that the cost of a step does not grow with their number.

use std::array::from_fn;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_model::scenario::Control;

/// What some controls do together, while their conditions hold.
#[derive(Clone)]
pub(super) struct Effect<A> {
    pub(super) gravity_scale: Ball<A>,
    /// The acceleration `force - rate v` on each axis.
    pub(super) force: [Ball<A>; 3],
    pub(super) rate: [Ball<A>; 3],
    /// The sum of their accelerations, each towards its own target.
    strength: Ball<A>,
}

/// Controls with the same conditions, which all accelerate one axis or all accelerate none. Their
/// effects are the leaves of a binary tree, whose node n joins nodes 2 n and 2 n + 1. So one that
/// ends leaves no rounding behind.
#[derive(Clone)]
pub(super) struct Group<A> {
    /// One of them, for its conditions.
    pub(super) sample: Control,
    pub(super) axis: Option<usize>,
    /// Each leaf's target on that axis, in ascending order.
    targets: Arc<[f64]>,
    tree: Vec<Option<Arc<Effect<A>>>>,
    /// The leaves that are in force.
    leaves: BTreeSet<usize>,
}

#[derive(Clone)]
pub(super) struct Controls<A> {
    /// For each control, its groups and its place among the leaves of each.
    places: Arc<[Vec<[usize; 2]>]>,
    groups: Vec<Group<A>>,
    /// The groups that have a control in force.
    active: BTreeSet<usize>,
}

impl<A: Kernels> Effect<A> {
    fn of(control: &Control) -> Self {
        let rate = |axis| Ball::exact(control.toward.get(axis).and(control.rate).unwrap_or(0.0));
        let target = |axis| Ball::exact(control.toward.get(axis).unwrap_or(0.0));
        Self {
            gravity_scale: Ball::exact(control.gravity_scale.unwrap_or(1.0)),
            force: from_fn(|axis| rate(axis).product(&target(axis))),
            rate: from_fn(rate),
            strength: Ball::exact(control.acceleration.unwrap_or(0.0)),
        }
    }

    fn joined(&self, other: &Self) -> Self {
        Self {
            gravity_scale: self.gravity_scale.product(&other.gravity_scale),
            force: from_fn(|axis| self.force[axis].sum(&other.force[axis])),
            rate: from_fn(|axis| self.rate[axis].sum(&other.rate[axis])),
            strength: self.strength.sum(&other.strength),
        }
    }
}

impl<A: Kernels> Group<A> {
    /// Their joint effect, unless they accelerate an axis.
    pub(super) fn effect(&self) -> Option<&Effect<A>> {
        self.tree[1].as_deref().filter(|_| self.axis.is_none())
    }

    /// The leaves whose targets are from `least` to `most`.
    fn between(&self, least: f64, most: f64) -> Range<usize> {
        let targets = &self.targets;
        targets.partition_point(|&it| it < least)..targets.partition_point(|&it| it <= most)
    }

    /// The sum of the accelerations towards targets from `least` to `most`.
    pub(super) fn strength(&self, least: f64, most: f64) -> Ball<A> {
        let (Range { start, end }, count) = (self.between(least, most), self.targets.len());
        let (mut left, mut right, mut nodes) = (start + count, end + count, Vec::new());
        while left < right {
            nodes.extend((left % 2 == 1).then_some(left));
            nodes.extend((right % 2 == 1).then_some(right - 1));
            (left, right) = (left.div_ceil(2), right / 2);
        }
        let effects = nodes.into_iter().filter_map(|node| self.tree[node].as_ref());
        effects.fold(Ball::exact(0.0), |sum, effect| sum.sum(&effect.strength))
    }

    /// The targets in force that are next to a velocity. There are two on each side, since it is
    /// known only roughly, and may be at one.
    pub(super) fn targets_around(&self, velocity: f64) -> impl Iterator<Item = f64> {
        let below = |&limit: &f64| {
            let leaf = self.leaves.range(..self.between(limit, limit).start).next_back();
            leaf.map(|&leaf| self.targets[leaf])
        };
        let above = |&limit: &f64| {
            let leaf = self.leaves.range(self.between(limit, limit).end..).next();
            leaf.map(|&leaf| self.targets[leaf])
        };
        let lower = std::iter::successors(below(&velocity.next_up()), below).take(2);
        lower.chain(std::iter::successors(above(&velocity), above).take(2))
    }

    fn switch(&mut self, leaf: usize, control: Option<&Control>) {
        let (tree, mut node) = (&mut self.tree, self.targets.len() + leaf);
        tree[node] = control.map(|control| Arc::new(Effect::of(control)));
        while node > 1 {
            node /= 2;
            tree[node] = match (&tree[2 * node], &tree[2 * node + 1]) {
                (Some(a), Some(b)) => Some(Arc::new(a.joined(b))),
                (a, b) => a.clone().or(b.clone()),
            };
        }
        set_member(&mut self.leaves, leaf, control.is_some());
    }
}

fn set_member(set: &mut BTreeSet<usize>, item: usize, is_member: bool) {
    if is_member {
        set.insert(item);
    } else {
        set.remove(&item);
    }
}

impl<A: Kernels> Controls<A> {
    /// The same in another arithmetic.
    pub(super) fn converted<B>(&self, convert: impl Fn(&Ball<A>) -> Ball<B>) -> Controls<B> {
        let effect = |effect: &Effect<A>| {
            Arc::new(Effect {
                gravity_scale: convert(&effect.gravity_scale),
                force: effect.force.each_ref().map(&convert),
                rate: effect.rate.each_ref().map(&convert),
                strength: convert(&effect.strength),
            })
        };
        let group = |group: &Group<A>| Group {
            sample: group.sample,
            axis: group.axis,
            targets: group.targets.clone(),
            tree: group.tree.iter().map(|node| node.as_deref().map(effect)).collect(),
            leaves: group.leaves.clone(),
        };
        let groups = self.groups.iter().map(group).collect();
        Controls { places: self.places.clone(), groups, active: self.active.clone() }
    }

    /// With none in force.
    pub(super) fn new(controls: &[Control]) -> Self {
        let (mut lists, mut known) = (Vec::new(), HashMap::new());
        for (index, control) in controls.iter().enumerate() {
            let targets = control.toward.entries().filter(|_| control.acceleration.is_some());
            let is_plain = control.gravity_scale.or(control.rate).is_some();
            let parts = targets.map(|(axis, target)| (Some(axis), target));
            for (axis, target) in parts.chain(is_plain.then_some((None, 0.0))) {
                let conditions: Vec<_> = control.when.iter().collect();
                let key = (conditions, control.slower_than.map(f64::to_bits), axis);
                let list = *known.entry(key).or_insert_with(|| {
                    lists.push((axis, Vec::new()));
                    lists.len() - 1
                });
                lists[list].1.push((target, index));
            }
        }
        let mut places = vec![Vec::new(); controls.len()];
        let groups = lists.into_iter().enumerate().map(|(group, (axis, mut members))| {
            members.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (leaf, &(_, index)) in members.iter().enumerate() {
                places[index].push([group, leaf]);
            }
            Group {
                sample: controls[members[0].1],
                axis,
                targets: members.iter().map(|&(target, _)| target).collect(),
                tree: vec![None; 2 * members.len()],
                leaves: BTreeSet::new(),
            }
        });
        Self { groups: groups.collect(), places: places.into(), active: BTreeSet::new() }
    }

    /// Starts the control with this index, or with `None` ends it.
    pub(super) fn switch(&mut self, index: usize, control: Option<&Control>) {
        for &[group, leaf] in &self.places[index] {
            self.groups[group].switch(leaf, control);
            set_member(&mut self.active, group, !self.groups[group].leaves.is_empty());
        }
    }

    pub(super) fn in_force(&self) -> impl Iterator<Item = &Group<A>> {
        self.active.iter().map(|&group| &self.groups[group])
    }
}
