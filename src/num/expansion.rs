//! Exact sums and products of `f64`, for the few answers that must survive total cancellation.
//!
//! A value is a list of parts that do not overlap, smallest first (Shewchuk, "Adaptive precision
//! floating-point arithmetic", 1997). It is exact as long as no product underflows or overflows.

use super::dd::Dd;

#[derive(Clone, Debug, Default)]
pub(crate) struct Expansion(Vec<f64>);

impl Expansion {
    pub(crate) fn of(terms: impl IntoIterator<Item = f64>) -> Self {
        Self::default().plus_terms(terms)
    }

    fn plus_terms(mut self, terms: impl IntoIterator<Item = f64>) -> Self {
        for mut carry in terms.into_iter().filter(|&term| term != 0.0) {
            self.0.retain_mut(|part| {
                Dd { hi: carry, lo: *part } = Dd::sum(carry, *part);
                *part != 0.0
            });
            self.0.extend((carry != 0.0).then_some(carry));
        }
        self
    }

    pub(crate) fn plus(self, other: &Self) -> Self {
        self.plus_terms(other.0.iter().copied())
    }

    pub(crate) fn times(&self, other: &Self) -> Self {
        let products = self.0.iter().flat_map(|&a| other.0.iter().map(move |&b| Dd::product(a, b)));
        Self::of(products.flat_map(|product| [product.lo, product.hi]))
    }

    /// The value, to about 2⁻¹⁰⁴ of itself.
    pub(crate) fn approximate(&self) -> Dd {
        self.0.iter().fold(Dd::default(), |sum, &part| sum + part)
    }
}

impl From<Dd> for Expansion {
    fn from(value: Dd) -> Self {
        Self::of([value.lo, value.hi])
    }
}

/// A number with the sign of `normal · (position - point) / |normal| - radius`.
pub(crate) fn exact_sign_of_gap(
    position: [f64; 3],
    point: [f64; 3],
    normal: [f64; 3],
    radius: f64,
) -> f64 {
    // Powers of two bring each factor near 1, so that the squares below stay in range.
    let exponent = |values: &[f64]| {
        libm::frexp(values.iter().fold(0.0, |most, value| value.abs().max(most))).1
    };
    let offsets: [Dd; 3] = std::array::from_fn(|axis| {
        if normal[axis] == 0.0 { Dd::default() } else { Dd::sum(position[axis], -point[axis]) }
    });
    let length_shift = -exponent(&[offsets[0].hi, offsets[1].hi, offsets[2].hi, radius]);
    let length =
        |terms: [f64; 2]| Expansion::of(terms.map(|term| libm::scalbn(term, length_shift)));

    let (mut height, mut normal_squared) = (Expansion::default(), Expansion::default());
    for (offset, component) in offsets.into_iter().zip(normal) {
        let component = Expansion::of([libm::scalbn(component, -exponent(&normal))]);
        height = height.plus(&component.times(&length([offset.lo, offset.hi])));
        normal_squared = normal_squared.plus(&component.times(&component));
    }
    if radius == 0.0 || height.approximate().hi < 0.0 {
        return height.approximate().hi;
    }
    let minus_radius_squared = length([0.0, radius]).times(&length([0.0, -radius]));
    height.times(&height).plus(&minus_radius_squared.times(&normal_squared)).approximate().hi
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_touch_is_told_from_one_ulp_either_side() {
        // (3, 4) is 5 from the plane through the origin with normal (3, 4).
        let gap =
            |radius| exact_sign_of_gap([3.0, 4.0, 0.0], [0.0; 3], [3e-200, 4e-200, 0.0], radius);
        assert!(gap(5.0_f64.next_down()) > 0.0);
        assert!(gap(5.0_f64.next_up()) < 0.0);
        assert_eq!(exact_sign_of_gap([3.0, 4.0, 0.0], [0.0; 3], [6.0, 8.0, 0.0], 5.0), 0.0);
    }
}
