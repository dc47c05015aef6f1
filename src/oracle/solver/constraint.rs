//! Walls and the cap on falling, as one kind of thing: a bound n · v ≥ b on the velocity.

use std::array::from_fn;

use crate::num::real::Real;
use crate::num::triple::{self, Triple};
use crate::scenario::Scenario;
use crate::special::Kernels;
use crate::state::State;
use crate::vector::only_axis;

/// Indices of constraints.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Set(u128);

impl Set {
    pub(super) const EMPTY: Self = Self(0);

    pub(super) fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    pub(super) fn put(&mut self, index: usize, member: bool) {
        self.0 = self.0 & !(1 << index) | u128::from(member) << index;
    }

    pub(super) fn iter(self) -> impl Iterator<Item = usize> {
        (0..128 - self.0.leading_zeros() as usize).filter(move |&index| self.contains(index))
    }
}

pub(super) struct Constraint<A> {
    /// Of length 1.
    pub(super) normal: Triple<A>,
    /// The axis that the normal lies on, if it does.
    pub(super) axis: Option<usize>,
    bound: f64,
    /// `None` for the cap, which binds wherever the body is.
    pub(super) plane: Option<Plane>,
}

#[derive(Clone, Copy)]
pub(super) struct Plane {
    point: [f64; 3],
    radius: f64,
    pub(super) restitution: f64,
}

impl<A: Kernels> Constraint<A> {
    pub(super) fn all_of(scenario: &Scenario) -> Vec<Self> {
        let walls = scenario.walls().iter().map(|wall| Self {
            normal: triple::polar(&triple::of(wall.normal.values)).1,
            axis: only_axis(wall.normal.values),
            bound: 0.0,
            plane: Some(Plane {
                point: wall.point.values,
                radius: scenario.radius(),
                restitution: wall.restitution(),
            }),
        });
        let cap = scenario.fall_cap().map(|cap| Self {
            normal: from_fn(|axis| Real::of(if axis == cap.axis { -cap.down } else { 0.0 })),
            axis: Some(cap.axis),
            bound: -cap.speed,
            plane: None,
        });
        walls.chain(cap).collect()
    }

    /// n · v - b: how fast the body is leaving.
    pub(super) fn departure(&self, velocity: &Triple<A>) -> Real<A> {
        triple::dot(&self.normal, velocity) - self.bound
    }

    /// The distance from touching, for a wall.
    pub(super) fn gap(&self, position: &Triple<A>) -> Option<Real<A>> {
        let plane = self.plane?;
        Some(
            triple::dot(&self.normal, &triple::difference(position, &triple::of(plane.point)))
                - plane.radius,
        )
    }

    /// For a wall, the size of the terms that its gap is rounded against. A flight that starts on
    /// the wall is not `fresh`, and starts from a gap of exactly zero.
    pub(super) fn gap_noise(&self, at: &State, fresh: bool) -> Option<f64> {
        let plane = self.plane?;
        let term = |axis: usize| {
            self.normal[axis].rounded().abs() * (at.position[axis] - plane.point[axis]).abs()
        };
        Some(if fresh { term(0) + term(1) + term(2) } else { 0.0 })
    }

    /// Moves a position onto the wall: exactly, if the wall is square to an axis.
    pub(super) fn place(&self, position: &mut Triple<A>) {
        let (Some(plane), Some(gap)) = (self.plane, self.gap(position)) else { return };
        match self.axis {
            Some(axis) => position[axis] = &self.normal[axis] * plane.radius + plane.point[axis],
            None => *position = triple::add_scaled(position, &-gap, &self.normal),
        }
    }

    pub(super) fn involves(&self, axis: usize) -> bool {
        !self.normal[axis].is_zero()
    }
}

/// Up to three constraints with independent normals.
pub(super) struct Basis<A> {
    pub(super) members: Vec<Member<A>>,
    /// Axes that the normals span.
    pub(super) fixed: [bool; 3],
    /// Axes along which some normal has a part.
    involved: [bool; 3],
}

pub(super) struct Member<A> {
    pub(super) index: usize,
    pub(super) normal: Triple<A>,
    /// In the span of the normals, with a dot product of 1 with its own and 0 with the others.
    pub(super) dual: Triple<A>,
    is_oblique: bool,
    bound: f64,
}

impl<A: Kernels> Basis<A> {
    pub(super) fn empty() -> Self {
        Self { members: Vec::new(), fixed: [false; 3], involved: [false; 3] }
    }

    /// `None` if the normals are not independent.
    pub(super) fn of(indices: &[usize], constraints: &[Constraint<A>]) -> Option<Self> {
        let is_noise = |value: &Real<A>| value.vanishes_beside(&Real::of(1.0), -12);
        let normals: Vec<&Triple<A>> =
            indices.iter().map(|&index| &constraints[index].normal).collect();
        let duals = match normals[..] {
            [] => return Some(Self::empty()),
            [only] => vec![only.clone()],
            [a, b] | [a, b, _] => {
                let (area, across) = triple::polar(&triple::cross(a, b));
                let c = normals.get(2).copied().unwrap_or(&across);
                let volume = triple::dot(&across, c) * area;
                if is_noise(&volume) {
                    return None;
                }
                [(b, c), (c, a), (a, b)]
                    .map(|(p, q)| triple::cross(p, q).map(|x| x / &volume))
                    .to_vec()
            }
            _ => return None,
        };
        let members = indices.iter().zip(duals).map(|(&index, dual)| {
            let Constraint { normal, axis, bound, .. } = &constraints[index];
            Member {
                index,
                normal: normal.clone(),
                dual,
                is_oblique: axis.is_none(),
                bound: *bound,
            }
        });
        let involved =
            from_fn(|axis| indices.iter().any(|&index| constraints[index].involves(axis)));
        let mut basis = Self { members: members.collect(), fixed: [false; 3], involved };
        basis.fixed = from_fn(|axis| {
            involved[axis]
                && basis.along_free_directions(&triple::unit(axis)).iter().all(Real::is_zero)
        });
        Some(basis)
    }

    /// The part of `vector` that is square to every normal. What is only the rounding of a
    /// projection becomes zero, or a body in a level groove would creep along it.
    pub(super) fn along_free_directions(&self, vector: &Triple<A>) -> Triple<A> {
        let (mut free, mut noise) = (vector.clone(), Real::zero());
        for member in &self.members {
            free = triple::add_scaled(&free, &-triple::dot(&member.normal, vector), &member.dual);
            if member.is_oblique {
                let mixed = (0..3)
                    .filter(|&axis| self.involved[axis])
                    .fold(Real::zero(), |sum: Real<A>, axis| sum + vector[axis].abs());
                noise = noise
                    + (mixed * triple::sum_of_sizes(&member.dual)).shifted(7 - A::precision());
            }
        }
        for (axis, component) in free.iter_mut().enumerate() {
            if self.fixed[axis] || (self.involved[axis] && component.abs() <= noise) {
                *component = Real::zero();
            }
        }
        free
    }

    /// The nearest velocity that meets every bound with equality.
    pub(super) fn constrain(&self, velocity: &Triple<A>) -> Triple<A> {
        let bounded = self.members.iter().filter(|member| member.bound != 0.0);
        bounded.fold(self.along_free_directions(velocity), |velocity, member| {
            triple::add_scaled(&velocity, &Real::of(member.bound), &member.dual)
        })
    }

    /// The matrix of [`Basis::along_free_directions`], by columns.
    pub(super) fn projector(&self) -> [[f64; 3]; 3] {
        from_fn(|axis| triple::rounded(&self.along_free_directions(&triple::unit(axis))))
    }
}
