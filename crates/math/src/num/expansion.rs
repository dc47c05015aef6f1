//! Exact sums and products of `f64`, for the few answers that must survive total cancellation.
//!
//! A value is a list of parts that do not overlap, smallest first (Shewchuk, "Adaptive precision
//! floating-point arithmetic", 1997). It is exact as long as no product underflows or overflows.

use super::dd::Dd;

#[derive(Clone, Debug, Default)]
pub struct Expansion(Vec<f64>);

impl Expansion {
    pub fn of(terms: impl IntoIterator<Item = f64>) -> Self {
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

    pub fn plus(self, other: &Self) -> Self {
        self.plus_terms(other.0.iter().copied())
    }

    pub fn times(&self, other: &Self) -> Self {
        let products = self.0.iter().flat_map(|&a| other.0.iter().map(move |&b| Dd::product(a, b)));
        Self::of(products.flat_map(|product| [product.lo, product.hi]))
    }

    /// The parts, smallest first.
    pub fn parts(&self) -> &[f64] {
        &self.0
    }

    /// The value as a double-double, if it is one.
    pub fn as_dd(&self) -> Option<Dd> {
        let value = self.approximate();
        self.clone().plus(&(-value).into()).0.is_empty().then_some(value)
    }

    /// The nearest `f64`. A double-double has that as its high word, unless it lies on a midpoint
    /// that the true value only comes near.
    pub fn rounded(&self) -> f64 {
        let near = self.approximate();
        let rest = self.clone().plus(&(-near).into()).approximate().hi;
        let is_midpoint = near.lo != 0.0 && near.hi + 2.0 * near.lo - near.hi == 2.0 * near.lo;
        if is_midpoint && rest * near.lo > 0.0 { near.hi + 2.0 * near.lo } else { near.hi + 0.0 }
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
