//! Numbers as they were printed, and how much the printing lost.

/// A value with the digits that it was shown to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Printed {
    pub value: f64,
    /// The last digit counts units of `10^-decimals`.
    pub decimals: i16,
    pub significant: u8,
}

impl Printed {
    /// A number that was never printed.
    pub fn exact(value: f64) -> Self {
        Self { value, decimals: 300, significant: 17 }
    }
}

/// How finely a set of numbers was printed.
///
/// One number cannot say: `12` may be exact, in a column that elsewhere shows 17 digits. The most
/// decimals and the most significant digits seen bound the format, whichever of the two it fixes.
#[derive(Clone, Copy, Debug)]
pub struct Precision {
    decimals: i32,
    significant: i32,
    /// Every number has the same count of decimals.
    fixed: bool,
    /// Every number could be the print of an f32.
    pub single: bool,
    /// What the numbers have been multiplied by since.
    scale: f64,
}

impl Precision {
    pub fn of(numbers: impl Iterator<Item = Printed>) -> Self {
        let (mut fewest, mut decimals, mut significant) = (i32::MAX, i32::MIN, 0);
        let mut single = true;
        for number in numbers.filter(|number| number.value.is_finite()) {
            fewest = fewest.min(number.decimals.into());
            decimals = decimals.max(number.decimals.into());
            significant = significant.max(number.significant.into());
            single = single && {
                let rounding =
                    0.5 * 10f64.powi((-number.decimals).into()) + 1e-15 * number.value.abs();
                (f64::from(number.value as f32) - number.value).abs() <= rounding
            };
        }
        let fixed = fewest == decimals;
        Self { decimals: decimals.max(-300), significant, fixed, single, scale: 1.0 }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { scale: self.scale * factor, ..self }
    }

    /// The most that printing can have changed `value` by.
    pub fn error(&self, value: f64) -> f64 {
        let size = (value / self.scale).abs();
        if self.significant == 0 || self.significant > 15 && !self.fixed || !size.is_finite() {
            return 0.0;
        }
        let mut last_digit = -self.decimals;
        if !self.fixed && size > 0.0 {
            last_digit = last_digit.max(libm::log10(size).floor() as i32 + 1 - self.significant);
        }
        // The shortest text that reads back to an f32 may have fewer digits than its neighbours.
        let half_f32_gap = if self.single && !self.fixed && self.significant <= 9 {
            size * f64::from(f32::EPSILON) / 2.0
        } else {
            0.0
        };
        (0.5 * 10f64.powi(last_digit)).max(half_f32_gap) * self.scale
    }

    pub fn describe(&self) -> String {
        match (self.significant, self.decimals) {
            (0 | 16.., _) => "full precision".into(),
            (_, 0) => "whole numbers".into(),
            (_, 1) => "1 decimal".into(),
            (_, decimals @ 2..) if self.fixed || decimals < self.significant => {
                format!("{decimals} decimals")
            }
            (significant, _) => format!("{significant} digits"),
        }
    }
}
