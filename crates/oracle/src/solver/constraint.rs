//! Linear constraints on the velocity and the spin, and the forces that keep them.
//!
//! The unknown is w = (v, r ω). A constraint reads `gradient · w + offset = 0`, and its derivative
//! reads `gradient · w' + bias = 0`. Its force is a multiplier times its `response`.

use std::array::from_fn;
use std::cmp::Ordering;

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{self, Vec3, add_scaled, cross, dot, only_axis};
use truearc_math::kernels::Kernels;

use super::controller::Edge;
use super::world::{Contact, ContactId, Roller, World};
use crate::judge::Judge;
use crate::law::Phase;
use crate::margins::NOISE_SHARE;

pub(super) type Vec6<A> = [Expr<A>; 6];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Normal(ContactId),
    /// One direction in which friction holds.
    Tangent(ContactId),
    Held,
    Edge(Edge),
}

pub(super) struct Constraint<A> {
    pub(super) role: Role,
    pub(super) gradient: Vec6<A>,
    offset: Expr<A>,
    bias: Expr<A>,
    pub(super) response: Vec6<A>,
    /// The velocity of the surface, if it is curved.
    curved_frame: Option<[f64; 3]>,
}

/// Independent rows.
pub(super) struct Constraints<A> {
    pub(super) rows: Vec<Constraint<A>>,
    /// The parts of w that cannot change.
    pub(super) fixed: [bool; 6],
    roller: Option<Roller>,
}

fn stacked<A: Kernels>([x, y, z]: Vec3<A>, [a, b, c]: Vec3<A>) -> Vec6<A> {
    [x, y, z, a, b, c]
}

/// The gradient of the slip along a `tangent`: t · (v - r ω × n) = t · v - r ω · (n × t).
pub(super) fn slip_gradient<A: Kernels>(
    normal: &Vec3<A>,
    tangent: Vec3<A>,
    roller: Option<Roller>,
) -> Vec6<A> {
    let spin = if roller.is_some() { cross(&tangent, normal) } else { vector::of([0.0; 3]) };
    stacked(tangent, spin)
}

/// What a unit force along a gradient does to w: the spin yields 1 / inertia times as much.
pub(super) fn yielded<A: Kernels>(gradient: &Vec6<A>, roller: Option<Roller>) -> Vec6<A> {
    from_fn(|index| match roller {
        Some(Roller { inertia, .. }) if index >= 3 => &gradient[index] / inertia,
        _ => gradient[index].clone(),
    })
}

/// The velocity and the spin, or their derivatives, plus a change of w.
pub(super) fn changed<A: Kernels>(
    rates: &Vec6<A>,
    change: &Vec6<A>,
    roller: Option<Roller>,
) -> Vec6<A> {
    from_fn(|index| match roller {
        Some(Roller { radius, .. }) if index >= 3 => &rates[index] + &change[index] / radius,
        _ => &rates[index] + &change[index],
    })
}

impl<A: Kernels> Constraint<A> {
    /// The velocity along a steady `direction` is `speed`.
    pub(super) fn speed(role: Role, direction: Vec3<A>, speed: Expr<A>) -> Self {
        let gradient = stacked(direction, vector::of([0.0; 3]));
        Self {
            role,
            response: gradient.clone(),
            gradient,
            offset: -speed,
            bias: Expr::of(0.0),
            curved_frame: None,
        }
    }

    /// The same row, with a direction that turns as the body moves over a surface that has the
    /// velocity `frame`.
    pub(super) fn turning(self, bias: Expr<A>, frame: [f64; 3]) -> Self {
        Self { bias, curved_frame: Some(frame), ..self }
    }

    /// The body stays on a surface. Its bias, n' · v, is the centripetal acceleration.
    pub(super) fn normal(contact: &Contact<A>, phase: &Phase<A>) -> Self {
        let (normal, frame) = (contact.normal(phase), contact.surface.velocity);
        let speed = dot(&normal, &vector::of(frame));
        let row = Self::speed(Role::Normal(contact.id), normal, speed);
        if contact.feature.is_flat() {
            return row;
        }
        let relative = contact.relative_velocity(phase);
        row.turning(dot(&contact.feature.turning(&relative), &relative), frame)
    }

    /// The touching point does not slip. In 3D that is two rows, square to each other.
    pub(super) fn tangents(contact: &Contact<A>, phase: &Phase<A>, world: &World<A>) -> Vec<Self> {
        let (normal, frame) = (contact.normal(phase), contact.surface.velocity);
        let size = |axis: &usize| normal[*axis].ball().value.size();
        let most_across = (0..3).rev().min_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(2);
        let first = cross(&vector::unit(most_across), &normal);
        let turning =
            cross(&phase.spin, &contact.feature.turning(&contact.relative_velocity(phase)));
        let tangents = [first.clone(), cross(&normal, &first)]
            .into_iter()
            .take(world.scenario().dimensions() - 1);
        let row = |tangent: Vec3<A>| {
            let offset = -dot(&tangent, &vector::of(frame));
            let bias = dot(&tangent, &turning) * world.roller.map_or(0.0, |roller| -roller.radius);
            let gradient = slip_gradient(&normal, tangent, world.roller);
            let (role, curved_frame) =
                (Role::Tangent(contact.id), (!contact.feature.is_flat()).then_some(frame));
            Self {
                role,
                response: yielded(&gradient, world.roller),
                gradient,
                offset,
                bias,
                curved_frame,
            }
        };
        tangents.map(row).collect()
    }

    pub(super) fn involves_spin(&self) -> bool {
        self.gradient[3..].iter().any(|part| !part.is_always(0.0))
    }
}

/// The solution of a small linear system, unless it is singular. Each row ends with its right side.
pub(super) fn solve<A: Kernels>(
    mut system: Vec<Vec<Expr<A>>>,
    judge: &Judge,
) -> Option<Vec<Expr<A>>> {
    let count = system.len();
    for column in 0..count {
        let size = |row: &usize| system[*row][column].ball().value.bits();
        let pivot = (column..count).max_by(|a, b| size(a).total_cmp(&size(b)))?;
        system.swap(column, pivot);
        if judge.sign(&system[column][column]).is_eq() {
            return None;
        }
        for row in column + 1..count {
            let factor = &system[row][column] / &system[column][column];
            let (above, below) = system.split_at_mut(row);
            for (own, pivot) in below[0].iter_mut().zip(&above[column]).skip(column + 1) {
                *own = &*own - &factor * pivot;
            }
        }
    }
    let mut solution = vec![Expr::of(0.0); count];
    for row in (0..count).rev() {
        let known = dot(&system[row][row + 1..count], &solution[row + 1..]);
        solution[row] = (&system[row][count] - known) / &system[row][row];
    }
    Some(solution)
}

/// Whether elimination, with no division and so often with no rounding, leaves nothing of a gradient.
pub(super) fn is_spanned<'a, A: Kernels + 'a>(
    gradient: &'a Vec6<A>,
    others: impl Iterator<Item = &'a Vec6<A>>,
) -> bool {
    let values = |gradient: &Vec6<A>| gradient.each_ref().map(|part| part.ball().into());
    let mut rows: Vec<Vec6<A>> = others.chain([gradient]).map(values).collect();
    let last = rows.len() - 1;
    for place in 0..last {
        let pivot = rows[place].clone();
        let size = |index: &usize| pivot[*index].ball().value.size();
        let column = (0..6).max_by(|a, b| size(a).total_cmp(&size(b))).expect("there are six");
        if Judge::new::<A>(0).certain_sign(pivot[column].ball()).is_none_or(Ordering::is_eq) {
            continue;
        }
        for later in &mut rows[place + 1..] {
            *later = add_scaled(&vector::scaled(later, &pivot[column]), &-&later[column], &pivot);
            later[column] = Expr::of(0.0);
        }
    }
    rows[last].iter().all(|part| part.is_always(0.0))
}

impl<A: Kernels> Constraints<A> {
    /// Keeps each row that is independent of those before it.
    pub(super) fn of(
        rows: impl IntoIterator<Item = Constraint<A>>,
        world: &World<A>,
        judge: &Judge,
    ) -> Self {
        let dimensions = world.scenario().dimensions();
        let freedoms = if world.roller.is_some() { 3 * (dimensions - 1) } else { dimensions };
        let (mut kept, mut basis): (Vec<Constraint<A>>, Vec<Vec6<A>>) = Default::default();
        let linear =
            |rows: &[Constraint<A>]| rows.iter().filter(|row| !row.involves_spin()).count();
        for row in rows {
            if kept.len() == freedoms || (!row.involves_spin() && linear(&kept) == dimensions) {
                continue;
            }
            let rest = basis
                .iter()
                .fold(row.gradient.each_ref().map(|part| part.ball().into()), |rest, known| {
                    add_scaled(&rest, &-(dot(&rest, known) / dot(known, known)), known)
                });
            // Round surfaces seem to touch together from the square root of the error away.
            let is_curved = kept.iter().chain([&row]).any(|row| row.curved_frame.is_some());
            let noise =
                -NOISE_SHARE * f64::from(A::precision()) * if is_curved { 0.5 } else { 1.0 };
            let is_noise = |part: &Expr<A>| part.ball().value.bits() < noise;
            if rest
                .iter()
                .any(|part| !is_noise(part) && !judge.is_negligible(std::slice::from_ref(part)))
            {
                kept.push(row);
                basis.push(rest);
            } else if !rest.iter().all(|part| part.is_always(0.0))
                && !is_spanned(&row.gradient, kept.iter().map(|it| &it.gradient))
            {
                judge.note_tie();
            }
        }

        // A curved surface fixes the velocity only where it is pinned to surfaces that move with it.
        let is_flat = |row: &&Constraint<A>| row.curved_frame.is_none() && !row.involves_spin();
        let flat: Vec<&Constraint<A>> = kept.iter().filter(is_flat).collect();
        let is_rigid = kept.iter().find_map(|row| row.curved_frame).is_none_or(|frame| {
            kept.iter().all(|row| {
                judge.is_negligible(&[dot(&row.gradient[..3], &vector::of(frame)) + &row.offset])
            })
        });
        let is_pinned = is_rigid && linear(&kept) == dimensions;
        let groove = match flat[..] {
            [a, b] if dimensions == 3 => Some(cross(
                &from_fn(|i| a.gradient[i].clone()),
                &from_fn(|i| b.gradient[i].clone()),
            )),
            _ => None,
        };
        let fixed = from_fn(|index| match index {
            0..3 => {
                is_pinned
                    || flat.iter().any(|row| only_axis(&row.gradient) == Some(index))
                    || groove.as_ref().is_some_and(|along| along[index].is_always(0.0))
            }
            _ if world.roller.is_none() => false,
            _ if is_pinned && kept.len() == freedoms => true,
            // A ball that rolls along a groove cannot turn about it.
            _ => {
                let unit = from_fn(|other| Expr::of(f64::from(other == index)));
                let steady = kept.iter().filter(|row| row.curved_frame.is_none());
                groove.is_some() && is_spanned(&unit, steady.map(|row| &row.gradient))
            }
        });
        Self { rows: kept, fixed, roller: world.roller }
    }

    /// The change of w along `directions` that brings each row's `gradient · w + constant` to zero,
    /// and each row's multiplier.
    fn correction(
        &self,
        rates: &Vec6<A>,
        constant: fn(&Constraint<A>) -> &Expr<A>,
        directions: &[Vec6<A>],
        judge: &Judge,
    ) -> Option<(Vec6<A>, Vec<Expr<A>>)> {
        let radius = self.roller.map_or(0.0, |roller| roller.radius);
        let equation = |row: &Constraint<A>| {
            let missed = dot(&row.gradient[..3], &rates[..3])
                + dot(&row.gradient[3..], &rates[3..]) * radius
                + constant(row);
            directions
                .iter()
                .map(|direction| dot(&row.gradient, direction))
                .chain([-missed])
                .collect()
        };
        let multipliers = solve(self.rows.iter().map(equation).collect(), judge)?;
        let change = multipliers
            .iter()
            .zip(directions)
            .fold(from_fn(|_| Expr::of(0.0)), |sum, (multiplier, direction)| {
                add_scaled(&sum, multiplier, direction)
            });
        Some((change, multipliers))
    }

    fn responses(&self) -> Vec<Vec6<A>> {
        self.rows.iter().map(|row| row.response.clone()).collect()
    }

    /// The accelerations once the rows have pushed back on the `free` ones, and each row's force.
    pub(super) fn resolve(&self, free: &Vec6<A>, judge: &Judge) -> Option<(Vec6<A>, Vec<Expr<A>>)> {
        let (change, multipliers) =
            self.correction(free, |row| &row.bias, &self.responses(), judge)?;
        let mut total = changed(free, &change, self.roller);
        (0..6).filter(|&index| self.fixed[index]).for_each(|index| total[index] = Expr::of(0.0));
        Some((total, multipliers))
    }

    /// The nearest velocity and spin, by kinetic energy, that keep every row.
    pub(super) fn project(&self, rates: &Vec6<A>, judge: &Judge) -> Option<Vec6<A>> {
        let directions: Vec<Vec6<A>> =
            self.rows.iter().map(|row| yielded(&row.gradient, self.roller)).collect();
        self.keep_along(rates, &directions, judge)
    }

    /// The velocity and spin after an impulse from each row, such that all are kept.
    pub(super) fn impose(&self, rates: &Vec6<A>, judge: &Judge) -> Option<Vec6<A>> {
        self.keep_along(rates, &self.responses(), judge)
    }

    /// What is fixed is computed from the rows alone, so that it inherits no error.
    fn keep_along(
        &self,
        rates: &Vec6<A>,
        directions: &[Vec6<A>],
        judge: &Judge,
    ) -> Option<Vec6<A>> {
        let free: Vec6<A> =
            from_fn(|index| if self.fixed[index] { Expr::of(0.0) } else { rates[index].clone() });
        let (change, _) = self.correction(&free, |row| &row.offset, directions, judge)?;
        let mut projected = changed(&free, &change, self.roller);
        if self.rows.len() > 1 && self.fixed.contains(&true) {
            let zero = from_fn(|_| Expr::of(0.0));
            let base = changed(
                &zero,
                &self.correction(&zero, |row| &row.offset, directions, judge)?.0,
                self.roller,
            );
            (0..6)
                .filter(|&index| self.fixed[index])
                .for_each(|index| projected[index] = base[index].clone());
        }
        for row in self.rows.iter().filter(|row| row.curved_frame.is_none()) {
            if let Some(axis) = only_axis(&row.gradient) {
                projected[axis] = -(&row.offset / &row.gradient[axis]);
            }
        }
        Some(projected)
    }
}

/// The position moved along the normals onto each of these surfaces, to first order.
pub(crate) fn place<A: Kernels>(
    phase: &Phase<A>,
    contacts: &[&Contact<A>],
    judge: &Judge,
) -> Phase<A> {
    let mut placed = phase.clone();
    let levels: Vec<_> = contacts.iter().map(|contact| contact.feature.level()).collect();
    if levels.iter().any(Option::is_none) {
        let normals: Vec<Vec3<A>> = contacts
            .iter()
            .map(|contact| contact.normal(phase).map(|part| part.ball().into()))
            .collect();
        let equation = |(contact, normal): (&&Contact<A>, &Vec3<A>)| {
            normals.iter().map(|other| dot(normal, other)).chain([-contact.gap(phase)]).collect()
        };
        let moves = solve(contacts.iter().zip(&normals).map(equation).collect(), judge);
        for (distance, normal) in moves.iter().flatten().zip(&normals) {
            placed.position = add_scaled(&placed.position, distance, normal);
        }
    }
    for (contact, (axis, level)) in
        contacts.iter().zip(levels).filter_map(|(contact, level)| Some((contact, level?)))
    {
        placed.position[axis] = level + &phase.time * contact.surface.velocity[axis];
    }
    placed
}

/// Every subset of `size` indices below `count`, in order.
pub(super) fn subsets(count: usize, size: usize) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors((size <= count).then(|| (0..size).collect::<Vec<_>>()), move |last| {
        let raised = (0..size).rev().find(|&place| last[place] + size - place < count)?;
        Some(last[..raised].iter().copied().chain(last[raised] + 1..).take(size).collect())
    })
}
