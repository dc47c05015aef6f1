//! Linear constraints on the bodies' velocities and spins w, and the forces that keep them.
//!
//! A row reads `gradient · w + offset = 0`, and its derivative `gradient · w' + bias = 0`. Its force
//! is a multiplier times its `push`.

use std::collections::BTreeMap;

use truearc_math::expression::Expr;
use truearc_math::expression::vector::dot;
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;

use super::guard::Role;
use super::pose::{Place, Rates};
use crate::judge::Judge;

/// By a body and the index among its [`Rates`]. Zeros are left out.
pub(super) type Sparse<A> = BTreeMap<Place, Expr<A>>;

/// For each body, the inverse of its mass and that of its moment of inertia.
pub(super) type Mobility<A> = [[Ball<A>; 2]];

#[derive(Clone)]
pub(super) struct Row<A> {
    pub(super) role: Role,
    pub(super) gradient: Sparse<A>,
    push: Sparse<A>,
    offset: Expr<A>,
    bias: Expr<A>,
}

/// Rates once the rows have acted, and the force or the impulse of each.
pub(super) struct Resolved<A> {
    pub(super) rates: Rates<A>,
    pub(super) multipliers: Vec<(Role, Expr<A>)>,
}

impl<A> Resolved<A> {
    pub(super) fn of(&self, role: Role) -> Option<&Expr<A>> {
        self.multipliers.iter().find(|(own, _)| *own == role).map(|(_, force)| force)
    }
}

impl<A: Kernels> Row<A> {
    pub(super) fn new(
        role: Role,
        parts: impl IntoIterator<Item = (Place, Expr<A>)>,
        offset: Expr<A>,
        bias: Expr<A>,
    ) -> Self {
        let gradient: Sparse<A> = parts.into_iter().filter(|it| !it.1.is_always(0.0)).collect();
        Self { role, push: gradient.clone(), gradient, offset, bias }
    }

    /// With each unit of its force come `share` units along another row, as friction does.
    pub(super) fn drag(&mut self, share: &Expr<A>, other: &Self) {
        for (place, part) in &other.gradient {
            let own = self.push.entry(*place).or_insert(Expr::of(0.0));
            *own = &*own + share * part;
        }
    }

    fn times(&self, rates: &Rates<A>) -> Expr<A> {
        let parts = self.gradient.iter();
        parts.fold(Expr::of(0.0), |sum, ((body, rate), part)| sum + part * &rates[body][*rate])
    }

    /// What a unit of a force does to this row's rate.
    fn response_to(&self, force: &Sparse<A>, mobility: &Mobility<A>) -> Expr<A> {
        self.gradient.iter().fold(Expr::of(0.0), |sum, (place, part)| {
            let yields = || Expr::from(&mobility[place.0][place.1 / 3]);
            force.get(place).map_or(sum.clone(), |other| sum + part * other * yields())
        })
    }
}

/// Takes one row of a system, by its pivot, from each row below it.
fn eliminate<A: Kernels>(system: &mut [Vec<Expr<A>>], column: usize) {
    let (above, below) = system.split_at_mut(column + 1);
    let pivots = &above[column];
    for row in below.iter_mut().filter(|row| !row[column].is_always(0.0)) {
        let factor = &row[column] / &pivots[column];
        for (own, pivot) in row.iter_mut().zip(pivots).skip(column + 1) {
            *own = &*own - &factor * pivot;
        }
    }
}

/// The roles of the rows that are independent of those before them. The rows must carry their errors.
pub(super) fn independent<A: Kernels>(
    rows: &[Row<A>],
    mobility: &Mobility<A>,
    judge: &Judge,
) -> Vec<Role> {
    let responses = |row: &Row<A>| {
        rows.iter().map(|other| row.response_to(&other.gradient, mobility)).collect()
    };
    let (mut system, mut kept): (Vec<Vec<Expr<A>>>, _) =
        (rows.iter().map(responses).collect(), Vec::new());
    for (column, row) in rows.iter().enumerate() {
        if judge.sign(&system[column][column]).is_gt() {
            eliminate(&mut system, column);
            kept.push(row.role);
        }
    }
    kept
}

/// The parts of w that rows with steady gradients fix, whatever the others are. They are computed
/// from the rows alone, and so inherit no error.
pub(super) fn pins<A: Kernels>(rows: &[Row<A>]) -> Sparse<A> {
    let is_steady = |row: &&Row<A>| {
        row.gradient.values().chain([&row.offset]).all(|it| matches!(it, Expr::Constant(_)))
    };
    let (mut pins, mut has_grown) = (Sparse::new(), true);
    while std::mem::take(&mut has_grown) {
        for row in rows.iter().filter(is_steady) {
            let mut free = row.gradient.iter().filter(|(place, _)| !pins.contains_key(*place));
            let (Some((place, slope)), None) = (free.next(), free.next()) else { continue };
            let known = row.gradient.iter().filter_map(|(at, part)| Some(part * pins.get(at)?));
            let rest = known.fold(row.offset.clone(), |sum, part| sum + part);
            pins.insert(*place, -(rest / slope));
            has_grown = true;
        }
    }
    pins
}

/// Brings each independent row's `gradient · rates + constant` to zero. The matrix is positive
/// definite but for friction, so it needs no pivoting.
fn resolve<A: Kernels>(
    rows: &[Row<A>],
    mut rates: Rates<A>,
    constant: fn(&Row<A>) -> &Expr<A>,
    mobility: &Mobility<A>,
) -> Resolved<A> {
    let equation = |row: &Row<A>| {
        let responses = rows.iter().map(|other| row.response_to(&other.push, mobility));
        responses.chain([-(row.times(&rates) + constant(row))]).collect()
    };
    let (mut system, count): (Vec<Vec<Expr<A>>>, _) =
        (rows.iter().map(equation).collect(), rows.len());
    (0..count).for_each(|column| eliminate(&mut system, column));
    let mut forces = vec![Expr::of(0.0); count];
    for row in (0..count).rev() {
        let known = dot(&system[row][row + 1..count], &forces[row + 1..]);
        forces[row] = (&system[row][count] - known) / &system[row][row];
    }
    for (row, force) in rows.iter().zip(&forces) {
        for (&(body, rate), part) in &row.push {
            let change = force * part * Expr::from(&mobility[body][rate / 3]);
            rates.entry(body).and_modify(|own| own[rate] = &own[rate] + change);
        }
    }
    Resolved { rates, multipliers: rows.iter().map(|row| row.role).zip(forces).collect() }
}

/// The accelerations once the rows have pushed back on the `free` ones.
pub(super) fn balance<A: Kernels>(
    rows: &[Row<A>],
    free: Rates<A>,
    mobility: &Mobility<A>,
) -> Resolved<A> {
    resolve(rows, free, |row| &row.bias, mobility)
}

/// The nearest velocities and spins, by kinetic energy, that keep every row.
pub(super) fn project<A: Kernels>(
    rows: &[Row<A>],
    rates: Rates<A>,
    mobility: &Mobility<A>,
) -> Resolved<A> {
    let mut resolved = resolve(rows, rates, |row| &row.offset, mobility);
    for ((body, rate), value) in pins(rows) {
        resolved.rates.entry(body).and_modify(|own| own[rate] = value);
    }
    resolved
}
