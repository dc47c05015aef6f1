//! One coefficient of a product of two series, which is where a Taylor method spends its time.

use crate::num::big::Big;
use crate::num::dd::Dd;
use crate::num::fma::mul_add;
use crate::num::real::{Arithmetic, Real};
use crate::num::unbounded::Unbounded;
use crate::num::wide::Wide;

pub trait Convolve: Arithmetic {
    /// The sum of `a[j] b[n - j]`, for two slices of one length n + 1.
    #[inline(always)]
    fn convolve(a: &[Real<Self>], b: &[Real<Self>]) -> Real<Self> {
        a.iter().zip(b.iter().rev()).fold(Real::zero(), |sum, (a, b)| sum + a * b)
    }

    /// `convolve(terms, terms)`, in which each product occurs twice but for the middle one.
    #[inline(always)]
    fn convolve_self(terms: &[Real<Self>]) -> Real<Self> {
        let half = terms.len() / 2;
        let pairs = Self::convolve(&terms[..half], &terms[terms.len() - half..]).shifted(1);
        if terms.len() % 2 == 1 { terms[half].mul_add(&terms[half], &pairs) } else { pairs }
    }
}

impl Convolve for Wide {}

impl Convolve for Unbounded {
    fn convolve(a: &[Real<Self>], b: &[Real<Self>]) -> Real<Self> {
        fn big(number: &Real<Unbounded>) -> Option<&Big> {
            if let Unbounded::Big(big) = &number.0 { Some(big) } else { None }
        }
        let pairs = a.iter().zip(b.iter().rev());
        if Self::is_wide() || pairs.clone().any(|(a, b)| big(a).and(big(b)).is_none()) {
            return pairs.fold(Real::zero(), |sum, (a, b)| sum + a * b);
        }
        Real(Self::Big(Big::dot(pairs.filter_map(|(a, b)| big(a).zip(big(b))))))
    }
}

/// Compensated: the high words' exact rounding errors are gathered with the low words.
impl Convolve for Dd {
    #[inline(always)]
    fn convolve(a: &[Real<Self>], b: &[Real<Self>]) -> Real<Self> {
        let (mut hi, mut lo) = (0.0, 0.0);
        for (Real(a), Real(b)) in a.iter().zip(b.iter().rev()) {
            let product = Self::product(a.hi, b.hi);
            let next = Self::sum(hi, product.hi);
            lo += mul_add(a.hi, b.lo, mul_add(a.lo, b.hi, product.lo)) + next.lo;
            hi = next.hi;
        }
        Real(Self::sum(hi, lo))
    }
}
