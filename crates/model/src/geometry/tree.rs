//! A bounding volume hierarchy over boxes that move at steady velocities.

use std::array::from_fn;
use std::ops::{ControlFlow, Range};

use super::margins::BOX_LEEWAY;

/// The least and the greatest corner of an upright box.
pub type Bounds = [[f64; 3]; 2];

/// What a node's boxes cover at time 0, and the range of their velocities.
#[derive(Clone, Copy, Debug)]
struct Envelope {
    bounds: Bounds,
    velocities: Bounds,
}

/// The node at the middle of a range of `items` covers the range, and its halves are its children.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    items: Vec<(usize, Envelope)>,
    nodes: Vec<Envelope>,
}

fn union(a: Bounds, b: Bounds) -> Bounds {
    [from_fn(|axis| a[0][axis].min(b[0][axis])), from_fn(|axis| a[1][axis].max(b[1][axis]))]
}

impl Envelope {
    fn meets(&self, [low, high]: &Bounds, [early, late]: [f64; 2]) -> bool {
        (0..3).all(|axis| {
            let [slow, fast] = self.velocities.map(|corner| corner[axis]);
            let [least, most] = self.bounds.map(|corner| corner[axis]);
            let leeway = BOX_LEEWAY * (least.abs() + most.abs() + (slow.abs() + fast.abs()) * late);
            // Written so that a NaN meets everything.
            !(least + (slow * early).min(slow * late) - leeway > high[axis]
                || most + (fast * early).max(fast * late) + leeway < low[axis])
        })
    }
}

impl Tree {
    /// From each item's index, its box at time 0, and its velocity.
    pub fn new(items: impl Iterator<Item = (usize, Bounds, [f64; 3])>) -> Self {
        let envelope =
            |(index, bounds, velocity)| (index, Envelope { bounds, velocities: [velocity; 2] });
        let items: Vec<(usize, Envelope)> = items.map(envelope).collect();
        let mut tree = Self { nodes: items.iter().map(|(_, envelope)| *envelope).collect(), items };
        tree.build(0..tree.items.len());
        tree
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    fn build(&mut self, range: Range<usize>) {
        let items = &mut self.items[range.clone()];
        let Some(all) = items.iter().map(|(_, envelope)| *envelope).reduce(|a, b| Envelope {
            bounds: union(a.bounds, b.bounds),
            velocities: union(a.velocities, b.velocities),
        }) else {
            return;
        };
        let centre = |envelope: &Envelope| {
            from_fn(|axis| envelope.bounds[0][axis] + envelope.bounds[1][axis])
        };
        let [low, high] = items.iter().fold([centre(&items[0].1); 2], |centres, (_, envelope)| {
            union(centres, [centre(envelope); 2])
        });
        let widest = (0..3).fold(0, |best, axis| {
            if high[axis] - low[axis] > high[best] - low[best] { axis } else { best }
        });
        let half = items.len() / 2;
        items.select_nth_unstable_by(half, |a, b| {
            centre(&a.1)[widest].total_cmp(&centre(&b.1)[widest])
        });
        let middle = range.start + half;
        self.nodes[middle] = all;
        self.build(range.start..middle);
        self.build(middle + 1..range.end);
    }

    /// Visits the index of each item that may meet `bounds` between two times, until told to stop.
    pub fn visit(
        &self,
        bounds: &Bounds,
        times: [f64; 2],
        visit: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.visit_range(0..self.items.len(), bounds, times, visit)
    }

    fn visit_range(
        &self,
        range: Range<usize>,
        bounds: &Bounds,
        times: [f64; 2],
        visit: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let middle = range.start + range.len() / 2;
        if range.is_empty() || !self.nodes[middle].meets(bounds, times) {
            return ControlFlow::Continue(());
        }
        let (index, envelope) = &self.items[middle];
        if envelope.meets(bounds, times) {
            visit(*index)?;
        }
        self.visit_range(range.start..middle, bounds, times, visit)?;
        self.visit_range(middle + 1..range.end, bounds, times, visit)
    }
}
