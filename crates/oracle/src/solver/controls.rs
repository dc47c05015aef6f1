//! The controls that are in force, summed so that the cost of a step does not grow with their number.

use std::array::from_fn;
use std::collections::HashMap;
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
    /// The acceleration towards their common target.
    pub(super) strength: Ball<A>,
}

/// Controls that switch at the same edges. Their effects are the leaves of a binary tree, whose node
/// n joins nodes 2 n and 2 n + 1. So one that ends leaves no rounding behind.
#[derive(Clone)]
struct Group<A> {
    /// One of them, for its conditions and its target.
    sample: Control,
    tree: Vec<Option<Arc<Effect<A>>>>,
}

#[derive(Clone)]
pub(super) struct Controls<A> {
    /// For each control, its group and its place among the leaves.
    places: Arc<[[usize; 2]]>,
    groups: Vec<Group<A>>,
    /// The groups that have a control in force, in the order in which they came to.
    active: Vec<usize>,
}

impl<A: Kernels> Effect<A> {
    fn of(control: &Control) -> Self {
        let rate =
            |axis: usize| Ball::exact(control.toward.get(axis).and(control.rate).unwrap_or(0.0));
        let target = |axis: usize| Ball::exact(control.toward.get(axis).unwrap_or(0.0));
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

impl<A: Kernels> Controls<A> {
    /// With none in force.
    pub(super) fn new(controls: &[Control]) -> Self {
        let (mut groups, mut known) = (Vec::<Group<A>>::new(), HashMap::new());
        let place = |control: &Control| {
            let target = |axis: usize| control.acceleration.and(control.toward.get(axis));
            let edges = [target(0), target(1), target(2), control.slower_than];
            let key =
                (control.when.iter().collect::<Vec<_>>(), edges.map(|it| it.map(f64::to_bits)));
            let group = *known.entry(key).or_insert_with(|| {
                groups.push(Group { sample: *control, tree: Vec::new() });
                groups.len() - 1
            });
            groups[group].tree.extend([None, None]);
            [group, groups[group].tree.len() / 2 - 1]
        };
        let places = controls.iter().map(place).collect();
        Self { places, groups, active: Vec::new() }
    }

    /// Starts the control with this index, or with `None` ends it.
    pub(super) fn switch(&mut self, index: usize, control: Option<&Control>) {
        let [group, leaf] = self.places[index];
        let tree = &mut self.groups[group].tree;
        let (was_active, mut node) = (tree[1].is_some(), tree.len() / 2 + leaf);
        tree[node] = control.map(|control| Arc::new(Effect::of(control)));
        while node > 1 {
            node /= 2;
            tree[node] = match (&tree[2 * node], &tree[2 * node + 1]) {
                (Some(a), Some(b)) => Some(Arc::new(a.joined(b))),
                (a, b) => a.clone().or(b.clone()),
            };
        }
        if tree[1].is_none() {
            self.active.retain(|&other| other != group);
        } else if !was_active {
            self.active.push(group);
        }
    }

    /// One control of each group in force, and the whole group's effect.
    pub(super) fn in_force(&self) -> impl Iterator<Item = (&Control, &Effect<A>)> {
        let groups = self.active.iter().map(|&group| &self.groups[group]);
        groups.filter_map(|group| Some((&group.sample, group.tree[1].as_deref()?)))
    }
}
