//! A body's variables, with its orientation, as formulas see them.

use std::array::from_fn;
use std::collections::BTreeMap;
use std::ops::Range;

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{Vec3, add_scaled, cross, dot};
use truearc_math::kernels::Kernels;
use truearc_model::state::State;

use crate::law::{Phase, SPIN};

/// A body's variables are its position, its velocity, its spin and its orientation.
pub(super) const SLOTS: usize = 13;
/// In 3D the orientation is a quaternion. In 2D it is a cosine, a sine, nothing, and the angle.
pub(super) const TURN: usize = 9;
pub(super) const ANGLE: usize = 12;

#[derive(Clone)]
pub(super) struct Pose<A> {
    pub(super) phase: Phase<A>,
    pub(super) turn: [Expr<A>; 4],
}

/// By the index of the body.
pub(super) type Poses<A> = BTreeMap<usize, Pose<A>>;
/// Each body's velocity and spin, or their derivatives.
pub(super) type Rates<A> = BTreeMap<usize, [Expr<A>; 6]>;
/// A body, and one of its variables.
pub(super) type Place = (usize, usize);

/// The variables that a row shows, in its order.
pub(super) fn slots_of(state: &State) -> impl Iterator<Item = usize> + use<> {
    slot_ranges(state).into_iter().flatten()
}

/// The same, vector by vector.
pub(super) fn slot_ranges(state: &State) -> [Range<usize>; 4] {
    let (axes, spin, turn) = (state.dimensions, state.spin().len(), state.orientation().len());
    [0..axes, 3..3 + axes, TURN - spin..TURN, SLOTS - turn..SLOTS]
}

pub(super) fn rates_of<A: Kernels>(poses: &Poses<A>) -> Rates<A> {
    poses.iter().map(|(&body, pose)| (body, pose.phase.rates())).collect()
}

impl<A: Kernels> Pose<A> {
    pub(super) fn from_fn(time: &Expr<A>, mut variable: impl FnMut(usize) -> Expr<A>) -> Self {
        let phase = Phase::from_fn(|slot| if slot < TURN { variable(slot) } else { time.clone() });
        Self { phase, turn: from_fn(|part| variable(TURN + part)) }
    }

    pub(super) fn get(&self, slot: usize) -> &Expr<A> {
        if slot < TURN { self.phase.get(slot) } else { &self.turn[slot - TURN] }
    }

    /// The body's own axes, in the world's.
    pub(super) fn axes(&self, dimensions: usize) -> [Vec3<A>; 3] {
        let ([x, y, z, w], zero) = (&self.turn, || Expr::of(0.0));
        if dimensions == 2 {
            let (cosine, sine) = (x.clone(), y.clone());
            let up = [-&sine, cosine.clone(), zero()];
            return [[cosine, sine, zero()], up, [zero(), zero(), Expr::of(1.0)]];
        }
        let part = [x, y, z];
        from_fn(|axis| {
            let (own, next, last) = (part[axis], part[(axis + 1) % 3], part[(axis + 2) % 3]);
            let rotated = [
                (next * next + last * last) * -2.0 + 1.0,
                (own * next + last * w) * 2.0,
                (own * last - next * w) * 2.0,
            ];
            from_fn(|other| rotated[(other + 3 - axis) % 3].clone())
        })
    }

    /// The derivative of the orientation. A quaternion's is (ω, 0) q / 2.
    pub(super) fn turning(&self, dimensions: usize) -> [Expr<A>; 4] {
        let ([x, y, z, w], spin) = (&self.turn, &self.phase.spin);
        if dimensions == 2 {
            let spin = self.get(SPIN + 2);
            return [-(spin * y), spin * x, Expr::of(0.0), spin.clone()];
        }
        let axis = [x.clone(), y.clone(), z.clone()];
        let [x, y, z] = add_scaled(&cross(spin, &axis), w, spin);
        [x, y, z, -dot(spin, &axis)].map(|part| part * 0.5)
    }
}

/// The vector that has these components along three `axes`.
pub(super) fn along<A: Kernels>(axes: &[Vec3<A>; 3], components: &Vec3<A>) -> Vec3<A> {
    from_fn(|axis| dot(&axes.each_ref().map(|it| it[axis].clone()), components))
}
