//! A segment's recurrence as a linear regression.
//!
//! A frame does `v += (push - loss v - stiffness p + jerk t) dt; p += v dt`. Summed twice, with the logged
//! `v` and `p` on the right, that is linear in its constants, and printing's errors are not magnified.

use super::series::Series;

/// The sums that multiply each constant: in the velocity, and in the position.
#[derive(Clone)]
pub struct Columns<const N: usize> {
    pub start: usize,
    elapsed: f64,
    velocity: [f64; N],
    pub position: [f64; N],
}

impl<const N: usize> Columns<N> {
    /// The start, its velocity, a push, a loss, a spring and a jerk. On uneven frames, a push and a loss
    /// that are applied once a frame come after the loss.
    pub fn new(start: usize) -> Self {
        let unit = |column: usize| std::array::from_fn(|it| f64::from(it == column));
        Self { start, elapsed: 0.0, velocity: unit(1), position: unit(0) }
    }

    /// Takes the move that ends at a row. The first has the starting velocity as it is.
    #[inline]
    pub fn advance(&mut self, series: &Series, at: usize) {
        if at > self.start + 1 {
            let (step, velocity) = (series.steps[at], series.velocity(at - 1));
            self.elapsed += step;
            self.velocity[2] += step;
            self.velocity[3] -= velocity * step;
            self.velocity[N - 2] -= (series.values[at - 1] - series.values[self.start]) * step;
            self.velocity[N - 1] += self.elapsed * step;
            if N == UNEVEN {
                self.velocity[4] += 1.0;
                self.velocity[5] -= velocity;
            }
        }
        let span = series.span(at);
        self.position.iter_mut().zip(self.velocity).for_each(|(sum, it)| *sum += it * span);
    }
}

/// How many columns there are on even frames, and on uneven ones.
pub const EVEN: usize = 6;
pub const UNEVEN: usize = 8;
