//! Rows that are linear in the bodies' velocities and spins, and the impulses that meet them.

use truearc_model::vector::{add_scaled, dot};

use super::rigid::Twist;

/// A row whose pivot has shrunk to this share depends on those before it, and is left out.
const DEPENDENT: f64 = 1e-12;

/// It asks that the sum of `gradient · twist` over its bodies be `wanted`.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) gradients: Vec<(usize, Twist)>,
    pub(super) wanted: f64,
}

impl Row {
    pub(super) fn shortfall(&self, twists: &[Twist]) -> f64 {
        let own = |&(body, [linear, angular]): &(usize, Twist)| {
            dot(linear, twists[body][0]) + dot(angular, twists[body][1])
        };
        self.wanted - self.gradients.iter().map(own).sum::<f64>()
    }

    fn response_to(&self, other: &Self, mobility: &[[f64; 2]]) -> f64 {
        let pairs =
            self.gradients.iter().flat_map(|own| other.gradients.iter().map(move |it| (own, it)));
        let shared = pairs.filter(|(own, other)| own.0 == other.0);
        let each = |(&(body, own), &(_, other)): (&(usize, Twist), &(usize, Twist))| {
            dot(own[0], other[0]) * mobility[body][0] + dot(own[1], other[1]) * mobility[body][1]
        };
        shared.map(each).sum()
    }
}

/// The impulse along each row such that all are met. A `mobility` is the inverse of a mass and that
/// of a moment of inertia.
pub(super) fn impulses(rows: &[Row], twists: &[Twist], mobility: &[[f64; 2]]) -> Vec<f64> {
    let equation = |row: &Row| {
        let responses = rows.iter().map(|other| row.response_to(other, mobility));
        responses.chain([row.shortfall(twists)]).collect()
    };
    let (mut system, count): (Vec<Vec<f64>>, _) = (rows.iter().map(equation).collect(), rows.len());
    let mut kept = Vec::new();
    for (column, row) in rows.iter().enumerate() {
        if system[column][column] > DEPENDENT * row.response_to(row, mobility) {
            let (above, below) = system.split_at_mut(column + 1);
            for other in below.iter_mut().filter(|other| other[column] != 0.0) {
                let factor = other[column] / above[column][column];
                other.iter_mut().zip(&above[column]).for_each(|(own, it)| *own -= factor * it);
            }
            kept.push(column);
        }
    }
    let mut found = vec![0.0; count];
    for row in kept.into_iter().rev() {
        let known: f64 = (row + 1..count).map(|column| system[row][column] * found[column]).sum();
        found[row] = (system[row][count] - known) / system[row][row];
    }
    found
}

/// Gives a `share` of each row's impulse.
pub(super) fn apply(
    rows: &[Row],
    impulses: &[f64],
    share: f64,
    twists: &mut [Twist],
    mobility: &[[f64; 2]],
) {
    for (row, impulse) in rows.iter().zip(impulses) {
        for &(body, gradient) in &row.gradients {
            for part in 0..2 {
                let size = share * impulse * mobility[body][part];
                twists[body][part] = add_scaled(twists[body][part], size, gradient[part]);
            }
        }
    }
}

pub(super) fn meet(rows: &[Row], twists: &mut [Twist], mobility: &[[f64; 2]]) {
    apply(rows, &impulses(rows, twists, mobility), 1.0, twists, mobility);
}
