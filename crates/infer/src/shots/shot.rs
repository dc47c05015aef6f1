//! One test shot, as it was measured.

/// A number in a table.
#[derive(Clone, Copy, Debug, Default)]
pub struct Measured {
    pub value: f64,
    /// Half a unit of its last digit.
    pub rounding: f64,
}

/// Heights are all above one level.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub line: usize,
    /// Above the horizontal, in radians.
    pub angle: f64,
    pub launch_height: f64,
    pub range: Measured,
    pub landing_height: Measured,
    pub apex: Option<Measured>,
    pub time: Option<Measured>,
}

impl Shot {
    /// How far it lands below the line along which it was aimed.
    pub fn drop(&self) -> f64 {
        self.launch_height + self.range.value * libm::tan(self.angle) - self.landing_height.value
    }

    /// In a vacuum, the drop is g t² / 2.
    pub fn vacuum_time(&self, gravity: f64) -> f64 {
        (2.0 * self.drop() / gravity).sqrt()
    }
}
