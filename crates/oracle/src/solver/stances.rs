//! When the body was grounded, rising and falling, which tells by how much a lost input missed.

use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;
use truearc_model::scenario::Stance;

#[derive(Clone)]
pub(super) struct Stances<A> {
    /// Each lasts from its time until the next. Only the sign of its speed is kept.
    pub(super) changes: Vec<(Real<A>, Stance)>,
    /// The inputs whose conditions were false.
    pub(super) lost: Vec<usize>,
}

impl<A: Kernels> Stances<A> {
    pub(super) fn new() -> Self {
        Self { changes: Vec::new(), lost: Vec::new() }
    }

    /// The time from `time` to the nearest moment at which a stance `suits`, if any does.
    pub(super) fn wait(&self, time: f64, suits: impl Fn(Stance) -> bool) -> Option<Real<A>> {
        let suiting = self.changes.iter().enumerate().filter(|(_, (_, stance))| suits(*stance));
        let waits = suiting.map(|(place, (start, _))| {
            let until_start = (start - time).max(Real::zero());
            let end = self.changes.get(place + 1);
            end.map_or(until_start.clone(), |(end, _)| until_start.min(end - time))
        });
        waits.reduce(|best, wait| if wait.abs() < best.abs() { wait } else { best })
    }
}
