//! A tape's recurrence in a double-double: four numbers at a time, and its late terms in plain `f64`.

use std::sync::LazyLock;

use truearc_math::num::dd::{Dd, power_of_two};
use truearc_math::num::quad::{Compensated, Quad, Simd, with_simd};
use truearc_math::num::real::Arithmetic;

use super::grade::{Fine, Grade, Plain, Sizes};
use super::layout::{Block, FIRST_VARIABLE, Layout, Signal, Sums};
use super::series::{Series, power, total_size};
use crate::margins::{Aim, LAST_TERMS, PLAIN_ROUNDING, TAIL_WEIGHT};

/// No [`Aim`] of a double-double has so many terms.
const ROOM: usize = 48;
/// Nor so many with low words.
const MOST_FINE: usize = 21;

static INVERSES: LazyLock<[Dd; ROOM]> =
    LazyLock::new(|| std::array::from_fn(|n| Dd::from(1.0) / n.max(1) as f64));

/// Up to so many signals, any byte names one, so no index needs a check.
const FEW_SIGNALS: usize = 256;

/// The terms of one order, of every input and output.
struct Signals<'a, const IS_COMMON: bool> {
    hi: &'a mut [f64],
    lo: &'a mut [f64],
}

impl<'a, const IS_COMMON: bool> Signals<'a, IS_COMMON> {
    /// `room` has two words for each signal, and four to spare, so that fours can be aligned.
    #[inline(always)]
    fn within(room: &'a mut [f64]) -> Self {
        let count = if IS_COMMON { FEW_SIGNALS } else { room.len() / 2 - 2 };
        let skipped = room.as_ptr().addr().wrapping_neg() / 8 % 4;
        let (hi, lo) = room[skipped..].split_at_mut(count);
        Self { hi, lo: &mut lo[..count] }
    }

    #[inline(always)]
    fn index(signal: Signal) -> usize {
        if IS_COMMON { signal as usize % FEW_SIGNALS } else { signal as usize }
    }

    #[inline(always)]
    fn set<G: Grade>(&mut self, four: usize, terms: Compensated) {
        self.hi.as_chunks_mut().0[four] = terms.hi.0;
        if G::IS_FINE {
            self.lo.as_chunks_mut().0[four] = terms.lo.0;
        }
    }

    #[inline(always)]
    fn get(&self, signal: Signal) -> Dd {
        Dd::new(self.hi[Self::index(signal)], self.lo[Self::index(signal)])
    }

    #[inline(always)]
    fn gather(&self, simd: impl Simd, signals: &[Signal; 4]) -> Compensated {
        let Self { hi, lo } = self;
        Compensated {
            hi: simd.packed(Quad::from_fn(|lane| hi[Self::index(signals[lane])])),
            lo: simd.packed(Quad::from_fn(|lane| lo[Self::index(signals[lane])])),
        }
    }
}

/// Four inner sums, with the terms of both their factors.
#[derive(Clone)]
struct Factors {
    highs: [[Quad; 2]; ROOM],
    lows: [[Quad; 2]; MOST_FINE],
    sums: Sums,
}

impl Factors {
    /// The sum of each first factor's terms from `first` up to `end`, times those of the second that
    /// mirror them. It runs from the middle outwards, so that the newest terms, which are still being
    /// computed when it starts, come last.
    #[inline(always)]
    fn inner_sum<G: Grade>(&self, grade: G, first: usize, end: usize) -> Compensated {
        let highs = &self.highs[first..end];
        let lows = if G::IS_FINE { &self.lows[first..end] } else { highs };
        let count = highs.len();
        let term = |n: usize, side: usize| Compensated { hi: highs[n][side], lo: lows[n][side] };
        let [mut early, mut late] = [[Compensated::ZERO; 2]; 2];
        if self.sums.are_squares {
            visit_mirrored::<G>(
                [highs, lows],
                #[inline(always)]
                |part, [old, _], [new, _]| {
                    late[part] = grade.add_product(late[part], old, new);
                },
            );
            let whole = grade.doubled(grade.total(late));
            return if count % 2 == 1 {
                grade.add_product(whole, term(count / 2, 0), term(count / 2, 0))
            } else {
                whole
            };
        }
        if count % 2 == 1 {
            early[0] = grade.product(term(count / 2, 0), term(count / 2, 1));
        }
        visit_mirrored::<G>(
            [highs, lows],
            #[inline(always)]
            |part, old, new| {
                early[part] = grade.add_product(early[part], old[0], new[1]);
                late[part] = grade.add_product(late[part], old[1], new[0]);
            },
        );
        grade.sum(grade.total(early), grade.total(late))
    }
}

/// Visits the terms that mirror each other, from the middle outwards, with the part of a long sum
/// that they go to. See [`Grade::total`].
#[inline(always)]
fn visit_mirrored<G: Grade>(
    [highs, lows]: [&[[Quad; 2]]; 2],
    mut visit: impl FnMut(usize, [Compensated; 2], [Compensated; 2]),
) {
    let (count, half) = (highs.len(), highs.len() / 2);
    let terms = |hi: &[Quad; 2], lo: &[Quad; 2]| {
        [Compensated { hi: hi[0], lo: lo[0] }, Compensated { hi: hi[1], lo: lo[1] }]
    };
    let own = |n: usize| terms(&highs[n], &lows[n]);
    if G::IS_FINE {
        for old in (0..half).rev() {
            visit(0, own(old), own(count - 1 - old));
        }
        return;
    }
    if half % 2 == 1 {
        visit(1, own(half - 1), own(count - half));
    }
    let (old, new) = (highs.as_chunks::<2>().0, highs.as_rchunks::<2>().1);
    let (old, new) = (&old[..half / 2], &new[new.len() - half / 2..][..half / 2]);
    for step in 0..half / 2 {
        let ([older, old], [new, newer]) = (&old[half / 2 - 1 - step], &new[step]);
        visit(0, terms(old, old), terms(new, new));
        visit(1, terms(older, older), terms(newer, newer));
    }
}

/// Buffers that serve every panel.
#[derive(Clone)]
pub(super) struct Packed {
    /// What was added up in each variable's first two plain terms.
    summed: Vec<[Quad; 2]>,
    factors: Vec<Factors>,
    signals: Vec<f64>,
}

/// One panel's recurrence under way. A common one has few signals, and no sum that lags.
struct Recurrence<'a, const IS_COMMON: bool> {
    rates: &'a [[Signal; 4]],
    watched: &'a [[Signal; 4]],
    blocks: &'a [Block],
    matrix: &'a [Compensated],
    aim: Aim,
    unit: f64,
    inverses: &'a [Dd; ROOM],
    terms: &'a mut [Quad],
    guards: &'a mut [Quad],
    factors: &'a mut [Factors],
    signals: Signals<'a, IS_COMMON>,
}

impl Packed {
    pub(super) fn new(layout: &Layout) -> Self {
        let mut factors = Vec::with_capacity(layout.sums.len());
        for &sums in &layout.sums {
            factors.push(Factors { highs: [[Quad::ZERO; 2]; _], lows: [[Quad::ZERO; 2]; _], sums });
        }
        let summed = vec![[Quad::ZERO; 2]; layout.rates.len()];
        Self { summed, factors, signals: vec![0.0; 2 * layout.signals().max(FEW_SIGNALS) + 4] }
    }

    /// Fills the variables' `terms` from their first two, and the `guards`' terms from the second on,
    /// in powers of the time over `unit`.
    #[inline(never)]
    pub(super) fn expand(
        &mut self,
        (layout, matrix): (&Layout, &[Compensated]),
        aim: Aim,
        unit: f64,
        [terms, guards]: [&mut [Quad]; 2],
    ) {
        let (Self { summed, factors, signals }, inverses) = (self, &*INVERSES);
        let Layout { rates, guards: watched, blocks, .. } = layout;
        // With the counts of the commonest shapes known, their loops are unrolled.
        macro_rules! run {
            ($is_common:literal, $rates:expr, $sums:expr, $blocks:expr) => {
                with_simd!(|simd| {
                    let (rates, blocks) = (&rates[..$rates], &blocks[..$blocks]);
                    let (factors, signals) =
                        (&mut factors[..$sums], Signals::<$is_common>::within(signals));
                    Recurrence {
                        rates,
                        watched,
                        blocks,
                        matrix,
                        aim,
                        unit,
                        inverses,
                        terms,
                        guards,
                        factors,
                        signals,
                    }
                    .run(simd, summed)
                })
            };
        }
        let is_common = layout.signals() <= FEW_SIGNALS && layout.sums.iter().all(|it| it.lag == 0);
        match (rates.len(), factors.len(), blocks.len()) {
            (a, b, c) if !is_common => run!(false, a, b, c),
            (1, 1, 1) => run!(true, 1, 1, 1),
            (1, 2, 1) => run!(true, 1, 2, 1),
            (2, 1, 1) => run!(true, 2, 1, 1),
            (1, 2, 2) => run!(true, 1, 2, 2),
            (a, b, c) => run!(true, a, b, c),
        }
    }

    /// About the longest panel on which each judged variable's term n is at most the aim's ratio, to
    /// the power n, of its size. That size is taken over a panel of length `guess`, and is at least
    /// its `floors` times that length. A variable that is not judged has an infinite floor.
    #[inline(always)]
    pub(super) fn reach(
        simd: impl Simd,
        (terms, floors): (&[Quad], &[Quad]),
        aim: &Aim,
        guess: f64,
    ) -> f64 {
        let (fine, last) = (aim.fine, aim.order);
        let judged: [usize; 2 + LAST_TERMS] = [fine, fine + 1, last - 3, last - 2, last - 1, last];
        let mut shares = [Quad::ZERO; 2 + LAST_TERMS];
        for (four, &floor) in floors.iter().enumerate() {
            let terms = Series::among(terms, aim, four).terms;
            let size = total_size(simd, &terms[..fine], guess);
            let size = simd.mul_add(floor, Quad::splat(guess), size);
            let inverse =
                simd.div(Quad::splat(1.0), simd.max(size, Quad::splat(f64::MIN_POSITIVE)));
            for (share, n) in shares.iter_mut().zip(judged) {
                *share = simd.max(*share, simd.mul(simd.abs(terms[n]), inverse));
            }
        }
        let mut bits = f64::INFINITY;
        for (share, n) in shares.into_iter().zip(judged) {
            let own = Dd::from(simd.largest(share)).bits() / -(n as f64);
            bits = if own < bits { own } else { bits };
        }
        aim.ratio * libm::exp2(bits)
    }

    /// For four variables on a panel: the error, in last places, from the plain terms' rounding and
    /// from the terms left out.
    #[inline(always)]
    pub(super) fn truncation(
        &self,
        simd: impl Simd,
        (terms, four): (&[Quad], usize),
        aim: &Aim,
        length: f64,
    ) -> Quad {
        let [first, second] = self.summed[four];
        let summed = simd.mul_add(second, Quad::splat(length), first);
        let plain = simd.max(summed, total_size(simd, &terms[aim.fine..][..LAST_TERMS], length));
        let rounding = simd.mul(plain, Quad::splat(PLAIN_ROUNDING * power(length, aim.fine)));
        let error = simd.add(tail(simd, terms, aim.ratio, length), rounding);
        simd.mul(error, Quad::splat(power_of_two(Dd::precision())))
    }
}

impl<const IS_COMMON: bool> Recurrence<'_, IS_COMMON> {
    #[inline(always)]
    fn run(mut self, simd: impl Simd, summed: &mut [[Quad; 2]]) {
        let Aim { order, fine, .. } = self.aim;
        assert!(2 < fine && fine < MOST_FINE && fine < order && order < ROOM);
        self.load::<true>(1);
        for n in 1..fine - 1 {
            self.extend(simd, Fine(simd), n);
        }
        // Plain orders read only high words, so those must be the best there are.
        for Factors { highs, lows, .. } in self.factors.iter_mut() {
            for (hi, &lo) in
                highs[1..fine - 1].as_flattened_mut().iter_mut().zip(lows[1..].as_flattened())
            {
                *hi = simd.add(*hi, lo);
            }
        }
        for four in 0..self.rates.len() {
            let place = four * self.aim.stride() + fine - 1;
            let term = Compensated { hi: self.terms[place], lo: self.terms[place + order + 1] };
            Compensated { hi: self.terms[place], lo: self.terms[place + order + 1] } =
                simd.normalized(term);
        }
        self.load::<false>(fine - 1);
        for n in fine - 1..order {
            self.extend(simd, Plain(simd), n);
        }
        for place in 0..2 {
            let n = fine - 1 + place;
            self.load::<false>(n);
            self.find_signals(Sizes(simd), n);
            let step = self.step(n);
            for (summed, rates) in summed.iter_mut().zip(self.rates) {
                summed[place] = Sizes(simd).product(self.signals.gather(simd, rates), step).hi;
            }
        }
    }

    /// `unit` / (n + 1)
    #[inline(always)]
    fn step(&self, n: usize) -> Compensated {
        Compensated::splat(self.inverses[n + 1].scaled(self.unit))
    }

    /// Makes signals of the variables' terms n.
    #[inline(always)]
    fn load<const IS_FINE: bool>(&mut self, n: usize) {
        for four in 0..self.rates.len() {
            let (place, signal) = (four * self.aim.stride() + n, FIRST_VARIABLE / 4 + four);
            self.signals.hi.as_chunks_mut().0[signal] = self.terms[place].0;
            if IS_FINE {
                self.signals.lo.as_chunks_mut().0[signal] =
                    self.terms[place + self.aim.order + 1].0;
            }
        }
    }

    /// From the signals of the variables' terms n: the factors' and guards' terms n, and the
    /// variables' next.
    #[inline(always)]
    fn extend<G: Grade>(&mut self, simd: impl Simd, grade: G, n: usize) {
        self.find_signals(grade, n);
        let (order, step) = (self.aim.order, self.step(n));
        for (four, rates) in self.rates.iter().enumerate() {
            let next = grade.product(self.signals.gather(simd, rates), step);
            let place = four * self.aim.stride() + n + 1;
            self.terms[place] = next.hi;
            if G::IS_FINE {
                self.terms[place + order + 1] = next.lo;
            }
        }
        for Factors { highs, lows, sums } in self.factors.iter_mut() {
            let first = self.signals.gather(simd, &sums.factors[0]);
            highs[n][0] = first.hi;
            if G::IS_FINE {
                lows[n][0] = first.lo;
            }
            if !sums.are_squares {
                let second = self.signals.gather(simd, &sums.factors[1]);
                highs[n][1] = second.hi;
                if G::IS_FINE {
                    lows[n][1] = second.lo;
                }
            }
        }
        for (four, guards) in self.watched.iter().enumerate() {
            self.guards[four * order + n] = self.signals.gather(simd, guards).hi;
        }
        if G::IS_FINE { self.load::<true>(n + 1) } else { self.load::<false>(n + 1) }
    }

    #[inline(always)]
    fn find_signals<G: Grade>(&mut self, grade: G, n: usize) {
        let mut signal = FIRST_VARIABLE / 4 + self.rates.len();
        for factors in self.factors.iter() {
            let lag = if IS_COMMON { 0 } else { factors.sums.lag };
            let mut sum = factors.inner_sum(grade, n.min(lag + 1), n);
            for _ in 0..lag {
                sum = grade.product(sum, Compensated::splat((1.0 / self.unit).into()));
            }
            self.signals.set::<G>(signal, sum);
            signal += 1;
        }
        for block in self.blocks {
            let (columns, mut sum) = (&self.matrix[block.first_column..], [Compensated::ZERO; 2]);
            for (&input, &column) in block.inputs.iter().zip(columns) {
                grade.accumulate(&mut sum, Compensated::splat(self.signals.get(input)), column);
            }
            self.signals.set::<G>(signal, grade.total(sum));
            signal += 1;
        }
    }
}

/// The size of the terms left out. The last ones are carried on at the `ratio`, or at the rate at
/// which they shrink if that is slower, as it is under a faint force whose singularity is near. That
/// rate is read twice, since the terms oscillate and the last group may fall on a node.
#[inline(always)]
fn tail(simd: impl Simd, terms: &[Quad], ratio: f64, length: f64) -> Quad {
    let last = terms.len() - LAST_TERMS;
    let (mut groups, mut scale) = ([Quad::ZERO; 3], power(length, last - 3 * LAST_TERMS));
    for (group, first) in groups.iter_mut().zip([last - 2 * LAST_TERMS, last - LAST_TERMS, last]) {
        scale *= power(length, LAST_TERMS);
        *group =
            simd.mul(total_size(simd, &terms[first..][..LAST_TERMS], length), Quad::splat(scale));
    }
    let nominal = total_size(simd, &terms[last..][..LAST_TERMS], length / ratio);
    let nominal = simd.mul(nominal, Quad::splat(scale * power(ratio, LAST_TERMS)));
    // Terms that grow are no guide to the tail, which is then about as large as they are.
    let mut growth = Quad::ZERO;
    for pair in groups.windows(2) {
        let larger = simd.max(simd.max(pair[0], pair[1]), Quad::splat(f64::MIN_POSITIVE));
        growth = simd.max(growth, simd.div(pair[1], larger));
    }
    let observed = simd.mul(simd.max(groups[2], simd.mul(groups[1], growth)), growth);
    simd.max(nominal, simd.mul(observed, Quad::splat(TAIL_WEIGHT)))
}
