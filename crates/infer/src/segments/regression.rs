//! Linear least squares, a row at a time, for every model made of the first few columns.

/// A column that is this small beside what it was is a sum of earlier ones.
const COLLINEAR: f64 = 1e-11;

/// The triangle of a QR factorisation, kept up by Givens rotations in Gentleman's form, which takes
/// no square root: row `i` of the triangle is `sqrt(weights[i])` times a row that starts with 1.
#[derive(Clone)]
pub struct Regression<const N: usize> {
    weights: [f64; N],
    triangle: [[f64; N]; N],
    targets: [f64; N],
    /// The sum of squares that all the columns together leave.
    pub unexplained: f64,
}

impl<const N: usize> Regression<N> {
    pub fn new() -> Self {
        Self { weights: [0.0; N], triangle: [[0.0; N]; N], targets: [0.0; N], unexplained: 0.0 }
    }

    #[inline]
    pub fn add(&mut self, columns: [f64; N], mut target: f64) {
        let (mut row, mut weight) = (columns, 1.0);
        for i in 0..N {
            let lead = row[i];
            if lead.abs() <= COLLINEAR * columns[i].abs() {
                continue;
            }
            let total = self.weights[i] + weight * lead * lead;
            let (old, new) = (self.weights[i] / total, weight * lead / total);
            (self.weights[i], weight) = (total, weight * old);
            for (kept, own) in self.triangle[i].iter_mut().zip(&mut row).skip(i + 1) {
                (*kept, *own) = (old * *kept + new * *own, *own - lead * *kept);
            }
            (self.targets[i], target) =
                (old * self.targets[i] + new * target, target - lead * self.targets[i]);
            if weight == 0.0 {
                return;
            }
        }
        self.unexplained += weight * target * target;
    }

    /// The sum of squares that a column explains, beyond those before it.
    pub fn explained(&self, column: usize) -> f64 {
        self.weights[column] * self.targets[column] * self.targets[column]
    }

    pub fn coefficients(&self) -> [f64; N] {
        let mut found = [0.0; N];
        for i in (0..N).rev() {
            let later: f64 = (i + 1..N).map(|j| self.triangle[i][j] * found[j]).sum();
            found[i] = self.targets[i] - later;
        }
        found
    }
}
