//! A log's rows, and which of their components it has.

use crate::precision::Precision;

/// One sample. A component that the log lacks is zero; any other may be NaN or infinite.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Row {
    pub line: usize,
    /// Seconds on the scenario's clock.
    pub time: f64,
    pub position: [f64; 3],
    pub velocity: [f64; 3],
    /// In 2D only the last component is used.
    pub spin: [f64; 3],
}

/// A position and a velocity.
#[doc(hidden)]
pub type Motion = [[f64; 3]; 2];

impl Row {
    pub fn motion(&self) -> Motion {
        [self.position, self.velocity]
    }

    pub fn is_finite(&self) -> bool {
        self.position.iter().chain(&self.velocity).all(|value| value.is_finite())
    }
}

/// Which components of a vector a log has, and how finely it printed them.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Columns {
    pub present: [bool; 3],
    pub precision: Precision,
}

impl Columns {
    pub fn axes(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        let present = self.present;
        (0..3).filter(move |&axis| present[axis])
    }

    pub fn is_empty(&self) -> bool {
        self.present == [false; 3]
    }

    /// These columns, on the axes that `other` has too.
    pub fn within(&self, other: &Self) -> Self {
        Self { present: [0, 1, 2].map(|axis| self.present[axis] && other.present[axis]), ..*self }
    }

    /// The distance between two vectors, over the axes that the log has.
    pub fn distance(&self, a: [f64; 3], b: [f64; 3]) -> f64 {
        self.axes().map(|axis| a[axis] - b[axis]).fold(0.0, libm::hypot)
    }

    /// The farthest that printing can have moved `vector`.
    pub fn print_error(&self, vector: [f64; 3]) -> f64 {
        self.distance(vector.map(|value| self.precision.error(value)), [0.0; 3])
    }
}
