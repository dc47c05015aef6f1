//! The Taylor recurrence of a tape, and how long a panel its series allow.

use std::sync::LazyLock;

use truearc_math::num::dd::Dd;
use truearc_math::num::quad::{Compensated, Quad, Simd, with_simd};
use truearc_math::num::real::Arithmetic;

use super::grade::{Fine, Grade, Plain, Sizes};
use super::linearization::Linearization;
use super::series::{Series, total_size};
use super::tape::Tape;
use crate::margins::{
    DRAFT_CLEARANCE, DRAFT_DIVISOR_CHANGE, DRAFT_FINE_TERMS as FINE, DRAFT_ORDER as ORDER,
    DRAFT_PLAIN_ROUNDING, DRAFT_RATIO, DRAFT_TAIL,
};

/// The tail is judged from this many last terms, since a symmetry can make three in four vanish.
const LAST_TERMS: usize = 4;

static INVERSES: LazyLock<[Dd; ORDER + 1]> =
    LazyLock::new(|| std::array::from_fn(|n| Dd::from(1.0) / n.max(1) as f64));

/// The terms of one order, of every input and output. Any `u8` is a place, so none needs a check.
#[repr(align(32))]
struct Signals {
    hi: [f64; 256],
    lo: [f64; 256],
}

impl Signals {
    #[inline(always)]
    fn set<G: Grade>(&mut self, four: usize, terms: Compensated) {
        self.hi.as_chunks_mut().0[four % 64] = terms.hi.0;
        if G::IS_FINE {
            self.lo.as_chunks_mut().0[four % 64] = terms.lo.0;
        }
    }

    #[inline(always)]
    fn get(&self, place: u8) -> Dd {
        Dd::new(self.hi[usize::from(place)], self.lo[usize::from(place)])
    }

    #[inline(always)]
    fn gather(&self, simd: impl Simd, places: &[u8; 4]) -> Compensated {
        let Self { hi, lo } = self;
        Compensated {
            hi: simd.packed(Quad::from_fn(|lane| hi[usize::from(places[lane])])),
            lo: simd.packed(Quad::from_fn(|lane| lo[usize::from(places[lane])])),
        }
    }
}

/// The series of one panel, in powers of the time over `unit`. The buffers serve every panel.
pub(super) struct Expansion {
    /// The variables, by fours.
    pub(super) series: Vec<Series>,
    /// What was added up in each variable's first two plain terms.
    summed: Vec<[Quad; 2]>,
    factors: Vec<[[Compensated; ORDER]; 2]>,
    guards: Vec<[Quad; ORDER]>,
    signals: Signals,
    /// `unit` / n
    steps: [Dd; ORDER + 1],
}

impl Expansion {
    pub(super) fn new(tape: &Tape, unit: f64) -> Self {
        Self {
            series: vec![Series::ZERO; tape.rate_signals.len()],
            summed: vec![[Quad::ZERO; 2]; tape.rate_signals.len()],
            factors: vec![[[Compensated::ZERO; ORDER]; 2]; tape.factor_signals.len()],
            guards: vec![[Quad::ZERO; ORDER]; tape.guard_signals.len()],
            signals: Signals { hi: [0.0; _], lo: [0.0; _] },
            steps: INVERSES.map(|inverse| inverse.scaled(unit)),
        }
    }

    /// Expands about the `point` at which the tape was linearized.
    #[inline(never)]
    pub(super) fn expand(&mut self, tape: &Tape, start: &Linearization, point: &[Compensated]) {
        with_simd!(|simd| self.expand_with(simd, tape, start, point))
    }

    #[inline(always)]
    fn expand_with(
        &mut self,
        simd: impl Simd,
        tape: &Tape,
        start: &Linearization,
        point: &[Compensated],
    ) {
        for ((series, four), point) in
            self.series.iter_mut().zip(tape.variables.chunks(4)).zip(point)
        {
            let rate =
                |lane: usize| four.get(lane).map_or(Dd::default(), |it| start.values[it.rate]);
            let rates = Compensated::of([rate(0), rate(1), rate(2), rate(3)]);
            series.set(0, *point);
            series.set(1, simd.product(rates, Compensated::splat(self.steps[1])));
        }
        for n in 1..FINE - 1 {
            self.extend(simd, Fine(simd), tape, &start.matrix, n);
        }
        // Plain orders read only high words, so those must be the best there are.
        for terms in self.factors.as_flattened_mut() {
            for term in &mut terms[1..FINE - 1] {
                term.hi = simd.add(term.hi, term.lo);
            }
        }
        for series in &mut self.series {
            series.set(FINE - 1, simd.normalized(series.term(FINE - 1)));
        }
        for n in FINE - 1..ORDER {
            self.extend(simd, Plain(simd), tape, &start.matrix, n);
        }
        for (place, n) in [FINE - 1, FINE].into_iter().enumerate() {
            self.find_signals(Sizes(simd), tape, &start.matrix, n);
            let step = Compensated::splat(self.steps[n + 1]);
            for (summed, rates) in self.summed.iter_mut().zip(&tape.rate_signals) {
                summed[place] = Sizes(simd).product(self.signals.gather(simd, rates), step).hi;
            }
        }
    }

    /// From the variables' terms n: the factors' and guards' terms n, and the variables' next.
    #[inline(always)]
    fn extend<G: Grade>(
        &mut self,
        simd: impl Simd,
        grade: G,
        tape: &Tape,
        matrix: &[Compensated],
        n: usize,
    ) {
        self.find_signals(grade, tape, matrix, n);
        let (signals, step) = (&self.signals, Compensated::splat(self.steps[n + 1]));
        for (series, rates) in self.series.iter_mut().zip(&tape.rate_signals) {
            series.set(n + 1, grade.product(signals.gather(simd, rates), step));
        }
        for ([a, b], [left, right]) in self.factors.iter_mut().zip(&tape.factor_signals) {
            let (left, right) = (signals.gather(simd, left), signals.gather(simd, right));
            store::<G>(&mut a[n], left);
            store::<G>(&mut b[n], right);
        }
        for (terms, guards) in self.guards.iter_mut().zip(&tape.guard_signals) {
            terms[n] = signals.gather(simd, guards).hi;
        }
    }

    #[inline(always)]
    fn find_signals<G: Grade>(
        &mut self,
        grade: G,
        tape: &Tape,
        mut matrix: &[Compensated],
        n: usize,
    ) {
        let (signals, mut four) = (&mut self.signals, 0);
        for series in &self.series {
            signals.set::<G>(four, series.term(n));
            four += 1;
        }
        for [a, b] in &self.factors {
            signals.set::<G>(four, inner_sum(grade, a, b, n));
            four += 1;
        }
        for block in &tape.blocks {
            let columns;
            (columns, matrix) = matrix.split_at(block.inputs.len());
            let mut sum = Compensated::ZERO;
            for (&column, &input) in columns.iter().zip(&block.inputs) {
                sum = grade.add_product(sum, Compensated::splat(signals.get(input)), column);
            }
            signals.set::<G>(four, sum);
            four += 1;
        }
    }

    /// About the longest panel on which each variable's term n is at most [`DRAFT_RATIO`]ⁿ of its
    /// size, where that size is taken over a panel of length `guess`.
    #[inline(always)]
    pub(super) fn reach(&self, simd: impl Simd, guess: f64) -> f64 {
        const JUDGED: [usize; 2 + LAST_TERMS] =
            [FINE, FINE + 1, ORDER - 3, ORDER - 2, ORDER - 1, ORDER];
        let mut shares = [Quad::ZERO; JUDGED.len()];
        for Series { terms, .. } in &self.series {
            let size =
                simd.max(total_size(simd, &terms[..FINE], guess), Quad::splat(f64::MIN_POSITIVE));
            let inverse = simd.div(Quad::splat(1.0), size);
            for (share, n) in shares.iter_mut().zip(JUDGED) {
                *share = simd.max(*share, simd.mul(simd.abs(terms[n]), inverse));
            }
        }
        let mut bits = f64::INFINITY;
        for (share, n) in shares.into_iter().zip(JUDGED) {
            bits = bits.min(simd.largest(share).bits() * (-1.0 / n as f64));
        }
        DRAFT_RATIO * libm::exp2(bits)
    }

    /// For four variables on a panel: the error from the plain terms' rounding and from the terms
    /// left out, and the size.
    #[inline(always)]
    pub(super) fn error_and_size(&self, simd: impl Simd, four: usize, length: f64) -> [Quad; 2] {
        let (terms, [first, second]) = (&self.series[four].terms, self.summed[four]);
        let summed = simd.mul_add(second, Quad::splat(length), first);
        let plain = simd.max(summed, total_size(simd, &terms[FINE..FINE + LAST_TERMS], length));
        let rounding = simd.mul(plain, Quad::splat(DRAFT_PLAIN_ROUNDING * power(length, FINE)));
        [simd.add(tail(simd, terms, length), rounding), total_size(simd, &terms[..FINE], length)]
    }

    /// Whether every guard stays well clear of zero on a panel: whether its value at the start
    /// outweighs all the terms that pull against it. A divisor must not change much either way.
    #[inline(always)]
    pub(super) fn guards_hold(
        &self,
        simd: impl Simd,
        tape: &Tape,
        start: &Linearization,
        length: f64,
    ) -> bool {
        let x = Quad::splat(length);
        for (four, (terms, steps)) in self.guards.iter().zip(tape.guards.chunks(4)).enumerate() {
            let values =
                Quad::from_fn(|lane| steps.get(lane).map_or(0.0, |&it| start.values[it].hi));
            let against = Quad::from_fn(|lane| -1.0_f64.copysign(values.0[lane]));
            // The late terms are small, and count as pulling, with a share for those left out.
            let mut size = Quad::ZERO;
            for &term in terms[FINE..].iter().rev() {
                size = simd.mul_add(size, x, simd.abs(term));
            }
            let mut pulled = simd.div(size, Quad::splat(DRAFT_RATIO));
            for &term in terms[1..FINE].iter().rev() {
                pulled = simd.max(Quad::ZERO, simd.mul_add(pulled, x, simd.mul(term, against)));
                size = simd.mul_add(size, x, simd.abs(term));
            }
            let holds = |(lane, &step): (usize, &usize)| {
                let (value, change) = (values.0[lane].abs(), size.0[lane] * length);
                let clearance = DRAFT_CLEARANCE * (start.magnitudes[step] + change);
                let is_divisor = 4 * four + lane >= tape.first_divisor;
                value > pulled.0[lane] * length + clearance
                    && (!is_divisor || change < DRAFT_DIVISOR_CHANGE * value)
            };
            if !steps.iter().enumerate().all(holds) {
                return false;
            }
        }
        true
    }
}

/// The size of the terms left out. The last ones are carried on at [`DRAFT_RATIO`], or at the rate at
/// which they shrink if that is slower, as it is under a faint force whose singularity is near. That
/// rate is read twice, since the terms oscillate and the last group may fall on a node.
#[inline(always)]
fn tail(simd: impl Simd, terms: &[Quad; ORDER + 1], length: f64) -> Quad {
    const LAST: usize = ORDER + 1 - LAST_TERMS;
    let nominal = total_size(simd, &terms[LAST..], length / DRAFT_RATIO);
    let nominal =
        simd.mul(nominal, Quad::splat(power(length, LAST) * power(DRAFT_RATIO, LAST_TERMS)));
    let mut groups = [Quad::ZERO; 3];
    for (group, first) in groups.iter_mut().zip([LAST - 2 * LAST_TERMS, LAST - LAST_TERMS, LAST]) {
        let size = total_size(simd, &terms[first..first + LAST_TERMS], length);
        *group = simd.mul(size, Quad::splat(power(length, first)));
    }
    // Terms that grow are no guide to the tail, which is then about as large as they are.
    let mut growth = Quad::ZERO;
    for pair in groups.windows(2) {
        let larger = simd.max(simd.max(pair[0], pair[1]), Quad::splat(f64::MIN_POSITIVE));
        growth = simd.max(growth, simd.div(pair[1], larger));
    }
    let observed = simd.mul(simd.max(groups[2], simd.mul(groups[1], growth)), growth);
    simd.max(nominal, simd.mul(observed, Quad::splat(DRAFT_TAIL)))
}

#[inline(always)]
fn store<G: Grade>(place: &mut Compensated, term: Compensated) {
    if G::IS_FINE { *place = term } else { place.hi = term.hi }
}

/// Σ a[j] b[n - j] for j from 1 to n - 1. It runs from the middle outwards, so that the newest terms,
/// which are still being computed when it starts, come last.
#[inline(always)]
fn inner_sum(
    grade: impl Grade,
    a: &[Compensated; ORDER],
    b: &[Compensated; ORDER],
    n: usize,
) -> Compensated {
    assert!(n < ORDER);
    let middle =
        if n.is_multiple_of(2) { grade.product(a[n / 2], b[n / 2]) } else { Compensated::ZERO };
    let (mut early, mut late) = (middle, Compensated::ZERO);
    for j in (1..n.div_ceil(2)).rev() {
        early = grade.add_product(early, a[j], b[n - j]);
        late = grade.add_product(late, b[j], a[n - j]);
    }
    grade.sum(early, late)
}

/// `powi`, with the same bits on every platform.
#[inline(always)]
fn power(mut base: f64, mut exponent: usize) -> f64 {
    let mut result = 1.0;
    while exponent > 0 {
        result *= if exponent % 2 == 1 { base } else { 1.0 };
        (base, exponent) = (base * base, exponent / 2);
    }
    result
}
