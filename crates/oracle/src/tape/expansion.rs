//! A tape's series about one point: how long a panel they allow, what error it adds, and whether
//! anything may happen on it.

use std::sync::Arc;

use truearc_math::kernels::Kernels;
use truearc_math::margins::LEAST_ERROR;
use truearc_math::num::dd::{Dd, power_of_two};
use truearc_math::num::quad::{Quad, Simd, with_simd};
use truearc_math::num::real::Real;

use super::layout::Layout;
use super::linearization::Linearization;
use super::packed::Packed;
use super::panels::Panels;
use super::program::Tape;
use super::scalar::{Scalar, roughen};
use super::series::{Series, excursion, fill_values, total_size};
use super::transition::{Square, Transition};
use crate::judge::Judge;
use crate::margins::{
    Aim, CLEARANCE, DIVISOR_CHANGE, LEAST_SHARE, PANEL_ROUNDING, STALE_DIVISOR, UNIT_RANGE,
};

/// A panel's length has so many binary digits, so that panels' start times add up exactly.
const LENGTH_DIGITS: u32 = 8;

#[derive(Clone)]
enum Kernel<A> {
    Packed(Packed),
    Scalar(Scalar<A>),
}

/// A tape with all that is worked out from it once.
struct Plan<A> {
    tape: Tape<A>,
    layout: Layout,
    /// For each guard, [`Tape::divides_by`].
    is_divisor: Vec<bool>,
}

/// Its buffers serve every panel. Lengths and arguments are in units of 2^`exponent`, errors are in
/// last places, and lists of them are by the variables' places on the tape, in fours.
#[derive(Clone)]
pub(crate) struct Expansion<A> {
    plan: Arc<Plan<A>>,
    aim: Aim,
    kernel: Kernel<A>,
    at: Linearization<A>,
    pub(crate) exponent: i32,
    last_length: f64,
    /// The variables' series. In a double-double they are the series themselves; otherwise they
    /// are rough copies, in powers of the argument over `scale`.
    terms: Vec<Quad>,
    guards: Vec<Quad>,
    scale: f64,
    /// For each variable, what cancels in its rate: here, and at the point before.
    cancelled: [Vec<Quad>; 2],
    floors: Vec<Quad>,
    /// 1 for each variable that gains errors.
    inexact: Vec<Quad>,
    /// The Jacobian of the rates: here, and at the point before.
    jacobians: [Square; 2],
    transition: Transition,
    /// The size of each guard where the tape was made.
    first_sizes: Vec<f64>,
}

impl<A: Kernels> Expansion<A> {
    /// A double-double works to the `aim`. The first unit of time to try is 2^`exponent`.
    pub(crate) fn new(tape: Tape<A>, aim: Aim, exponent: i32) -> Self {
        let (layout, count) = (Layout::of(&tape), tape.indices.len());
        let aim = if A::IS_DD { aim } else { Aim::at(A::precision()) };
        let fours = || vec![Quad::ZERO; layout.rates.len()];
        let mut inexact = fours();
        for (place, variable) in tape.variables.iter().enumerate() {
            inexact[place / 4].0[place % 4] = f64::from(!variable.is_exact);
        }
        Self {
            aim,
            kernel: if A::IS_DD {
                Kernel::Packed(Packed::new(&layout))
            } else {
                Kernel::Scalar(Scalar::new(&tape))
            },
            at: Linearization::new(&tape, &layout),
            exponent,
            last_length: 1.0,
            terms: vec![Quad::ZERO; layout.rates.len() * aim.stride()],
            guards: vec![Quad::ZERO; layout.guards.len() * aim.order],
            scale: 1.0,
            cancelled: [fours(), fours()],
            floors: vec![Quad::splat(f64::INFINITY); layout.rates.len()],
            inexact,
            jacobians: [Square::zero(count), Square::zero(count)],
            transition: Transition::new(count),
            first_sizes: Vec::new(),
            plan: Arc::new(Plan {
                is_divisor: (0..tape.guards.len()).map(|guard| tape.divides_by(guard)).collect(),
                tape,
                layout,
            }),
        }
    }

    pub(crate) fn tape(&self) -> &Tape<A> {
        &self.plan.tape
    }

    /// The number of fours in a list of errors.
    pub(crate) fn width(&self) -> usize {
        self.floors.len()
    }

    /// The variables, which may be changed up to the next [`Expansion::linearize`].
    pub(crate) fn point(&mut self) -> &mut [Real<A>] {
        &mut self.at.point
    }

    /// The derivative of a variable at the point, to a few digits.
    #[inline(always)]
    pub(crate) fn rate(&self, place: usize) -> f64 {
        self.at.values[self.plan.tape.variables[place].rate].approximate()
    }

    /// Takes up the point. The one before is remembered, for the panel between them.
    pub(crate) fn linearize(&mut self) {
        self.take_up(true);
    }

    /// As [`Expansion::linearize`], for a point that tells only how errors grow, and starts no panel.
    pub(crate) fn linearize_roughly(&mut self) {
        self.take_up(false);
    }

    fn take_up(&mut self, is_fine: bool) {
        let Plan { tape, layout, .. } = &*self.plan;
        self.at.update(tape, layout, is_fine);
        self.jacobians.swap(0, 1);
        self.cancelled.swap(0, 1);
        let jacobian = &mut self.jacobians[0];
        jacobian.clear();
        let rates = layout.rates.as_flattened().iter().zip(&tape.variables);
        for (place, (&signal, variable)) in rates.take(tape.indices.len()).enumerate() {
            self.at.visit_slopes(tape, layout, signal, |by, slope| jacobian.add(place, by, slope));
            self.cancelled[0][place / 4].0[place % 4] = self.at.magnitudes[variable.rate];
        }
        if self.first_sizes.is_empty() {
            self.first_sizes.extend(tape.guards.iter().map(|&step| self.at.values[step].size()));
        }
    }

    /// How far from its value a guard may be, given the variables' `errors`.
    #[inline(always)]
    fn doubt(&self, guard: usize, errors: &[Quad], slack: f64) -> f64 {
        let (Plan { tape, layout, .. }, mut error) = (&*self.plan, 0.0);
        self.at.visit_slopes(tape, layout, layout.guards[guard / 4][guard % 4], |place, slope| {
            error += slope.abs() * errors[place / 4].0[place % 4];
        });
        error * slack + CLEARANCE * self.at.magnitudes[tape.guards[guard]]
    }

    /// Whether no length or divisor may be zero at the point, which has these `errors`.
    pub(crate) fn is_regular(&self, errors: &[Quad], judge: &Judge) -> bool {
        let (tape, slack) = (&self.plan.tape, judge.rough_slack());
        (tape.first_divisor..tape.guards.len())
            .all(|it| self.at.values[tape.guards[it]].size() > self.doubt(it, errors, slack))
    }

    /// Whether a divisor has shrunk so far that other pivots might serve better.
    pub(crate) fn is_stale(&self) -> bool {
        let tape = &self.plan.tape;
        (tape.first_divisor..tape.guards.len()).any(|guard| {
            let step = tape.guards[guard];
            self.plan.is_divisor[guard]
                && self.at.values[step].size() < STALE_DIVISOR * self.first_sizes[guard]
        })
    }

    /// Expands about the point, and returns the length of the panel, which takes at most `longest`
    /// in time. `None` if the series do not converge.
    pub(crate) fn expand(&mut self, longest: f64) -> Option<f64> {
        let change = libm::ilogb(self.last_length);
        if change.abs() > UNIT_RANGE / 2 {
            self.change_unit(change);
        }
        for _ in 0..A::precision() {
            let most = (longest / self.unit()).min(power_of_two(UNIT_RANGE));
            let reach = self.find_series(most);
            if reach >= power_of_two(-2 * UNIT_RANGE) || (reach > 0.0 && !A::IS_DD) {
                let digits = !0 << (f64::MANTISSA_DIGITS - LENGTH_DIGITS);
                self.last_length = f64::from_bits(reach.to_bits() & digits);
                self.roughen();
                return Some(self.last_length);
            }
            self.exponent += if reach > 0.0 { libm::ilogb(reach) } else { -4 * UNIT_RANGE };
            self.last_length = 1.0;
        }
        None
    }

    /// log2 of the time that the last series reached.
    #[inline(always)]
    pub(crate) fn last_bits(&self) -> f64 {
        Real::<Dd>::of(self.last_length).bits() + f64::from(self.exponent)
    }

    fn change_unit(&mut self, change: i32) {
        self.exponent += change;
        self.last_length = libm::scalbn(self.last_length, -change);
    }

    /// The unit of time, or the nearest that `f64` has.
    #[inline(always)]
    fn unit(&self) -> f64 {
        power_of_two(self.exponent.clamp(f64::MIN_EXP, f64::MAX_EXP - 1))
    }

    /// Returns the reach, up to `most`; 0 or NaN if a term is not finite.
    fn find_series(&mut self, most: f64) -> f64 {
        let (Plan { tape, layout, .. }, aim, unit) = (&*self.plan, self.aim, self.unit());
        for (place, variable) in tape.variables.iter().enumerate().filter(|(_, it)| it.is_judged) {
            let floor = LEAST_SHARE * unit * self.at.magnitudes[variable.rate];
            self.floors[place / 4].0[place % 4] = floor;
        }
        let mut guess = self.last_length.min(most);
        let packed = match &mut self.kernel {
            Kernel::Packed(packed) => packed,
            Kernel::Scalar(scalar) => {
                scalar.expand(tape, &self.at, aim.order, self.exponent);
                if !scalar.variables.iter().flatten().all(Real::is_finite) {
                    return 0.0;
                }
                let (most, mut guess) = (libm::log2(most), libm::log2(guess));
                let mut reach = scalar.reach(&self.floors, guess).min(most);
                while reach < guess - 0.5 && reach > f64::from(f64::MIN_EXP) {
                    (guess, reach) = (reach, scalar.reach(&self.floors, reach).min(most));
                }
                return libm::exp2(reach);
            }
        };
        for (place, (value, variable)) in self.at.point.iter().zip(&tape.variables).enumerate() {
            let first = [value.narrowed(), self.at.values[variable.rate].narrowed().scaled(unit)];
            let terms = &mut self.terms[place / 4 * aim.stride()..];
            for (n, term) in first.into_iter().enumerate() {
                Dd { hi: terms[n].0[place % 4], lo: terms[aim.order + 1 + n].0[place % 4] } = term;
            }
        }
        packed.expand((layout, &self.at.matrix), aim, unit, [&mut self.terms, &mut self.guards]);
        let series = (&self.terms[..], &self.floors[..]);
        with_simd!(|simd| {
            let mut sum = Quad::ZERO;
            for four in 0..self.floors.len() {
                let terms = Series::among(&self.terms, &aim, four).terms;
                sum = simd
                    .add(simd.add(sum, terms[1]), simd.add(terms[aim.order - 1], terms[aim.order]));
            }
            if !(sum.0[0] + sum.0[1] + sum.0[2] + sum.0[3]).is_finite() {
                0.0
            } else {
                // Sizes taken over too long a guess are too large, and allow too long a panel.
                let mut reach = Packed::reach(simd, series, &aim, guess).min(most);
                while reach < 0.75 * guess && reach > power_of_two(-2 * UNIT_RANGE) {
                    (guess, reach) = (reach, Packed::reach(simd, series, &aim, reach).min(most));
                }
                reach
            }
        })
    }

    fn roughen(&mut self) {
        let (Kernel::Scalar(scalar), aim) = (&self.kernel, self.aim) else { return };
        self.scale = self.last_length;
        for (place, terms) in scalar.variables.iter().enumerate() {
            roughen(terms, self.scale, &mut self.terms[place / 4 * aim.stride()..], place % 4);
        }
        for (place, &step) in self.plan.tape.guards.iter().enumerate() {
            let rough = &mut self.guards[place / 4 * aim.order..];
            roughen(&scalar.steps[step], self.scale, rough, place % 4);
        }
    }

    /// Whether every guard stays well clear of zero up to `x`: whether its value at the start
    /// outweighs its `errors` and all the terms that pull against it. Each of the equations' guards
    /// must have one of the `signs`, unless that is 0. A divisor must not change much either way.
    pub(crate) fn guards_hold(
        &self,
        x: f64,
        signs: &[f64],
        errors: &[Quad],
        judge: &Judge,
    ) -> bool {
        let (tape, x, slack) = (&self.plan.tape, x / self.scale, judge.rough_slack());
        let mut fours =
            self.guards.chunks_exact(self.aim.order).zip(tape.guards.chunks(4)).enumerate();
        fours.all(|(four, (terms, steps))| {
            let value =
                |lane| steps.get(lane).map_or(0.0, |&it: &usize| self.at.values[it].approximate());
            let values = Quad::from_fn(value);
            let against = Quad::from_fn(|lane| -1.0_f64.copysign(values.0[lane]));
            let [pulled, change] = with_simd!(|simd| {
                excursion(simd, terms, x, simd.packed(against), 1.0 / self.aim.ratio)
            });
            (0..steps.len()).all(|lane| {
                let (guard, value, change) = (4 * four + lane, values.0[lane], change.0[lane]);
                let sign = signs.get(guard).copied().unwrap_or(-against.0[lane]);
                let needed = pulled.0[lane] + CLEARANCE * change + self.doubt(guard, errors, slack);
                sign == 0.0
                    || sign * value > needed
                        && (!self.plan.is_divisor[guard] || change < DIVISOR_CHANGE * value.abs())
            })
        })
    }

    /// The least and the greatest value of each variable up to `x`, with a share of `leeway`.
    pub(crate) fn ranges(&self, x: f64, leeway: f64, ranges: &mut [[Quad; 2]]) {
        with_simd!(|simd| {
            for (four, range) in ranges.iter_mut().enumerate() {
                let terms = Series::among(&self.terms, &self.aim, four).terms;
                for (end, sign) in range.iter_mut().zip([-1.0, 1.0].map(Quad::splat)) {
                    let [added, size] = excursion(simd, terms, x / self.scale, sign, 2.0);
                    let size = simd.add(size, simd.abs(terms[0]));
                    let added = simd.mul_add(size, Quad::splat(leeway), added);
                    *end = simd.mul_add(added, sign, terms[0]);
                }
            }
        })
    }

    /// The errors that the series themselves have at `x`.
    pub(crate) fn measure(&self, x: f64, errors: &mut [Quad]) {
        with_simd!(|simd| {
            for (four, error) in errors.iter_mut().enumerate() {
                let terms = Series::among(&self.terms, &self.aim, four).terms;
                let (significant, truncation) = match &self.kernel {
                    Kernel::Packed(packed) => {
                        (self.aim.fine, packed.truncation(simd, (terms, four), &self.aim, x))
                    }
                    Kernel::Scalar(_) => (terms.len(), Quad::ZERO),
                };
                let size = total_size(simd, &terms[..significant], x / self.scale);
                let rounded = simd.mul_add(size, Quad::splat(PANEL_ROUNDING), truncation);
                let least = simd.max(rounded, Quad::splat(LEAST_ERROR));
                *error = simd.mul(least, self.inexact[four]);
            }
        })
    }

    /// The error that rounding gives a variable's rate: the larger at the point and at the one before.
    #[inline(always)]
    pub(crate) fn rate_error(&self, place: usize) -> f64 {
        let [here, before] = self.cancelled.each_ref().map(|it| it[place / 4].0[place % 4]);
        let (larger, inexact) = (here.max(before), self.inexact[place / 4].0[place % 4]);
        PANEL_ROUNDING * larger * inexact
    }

    /// Sets the point to the series' values at `x`.
    pub(crate) fn advance(&mut self, x: &Real<A>) {
        let point = &mut self.at.point[..self.plan.tape.indices.len()];
        match &self.kernel {
            Kernel::Scalar(scalar) => {
                for (value, terms) in point.iter_mut().zip(&scalar.variables) {
                    *value = A::horner(terms, x);
                }
            }
            Kernel::Packed(_) => fill_values(&self.terms, &self.aim, 0, x, point),
        }
    }

    /// How errors grow over `time`: from the point before to this one, or with this one in the middle.
    pub(crate) fn transition(&mut self, time: f64, is_middle: bool) -> &Square {
        let [here, before] = &self.jacobians;
        self.transition.find([here, if is_middle { here } else { before }], time);
        &self.transition.matrix
    }

    pub(crate) fn last_transition(&self) -> &Square {
        &self.transition.matrix
    }

    /// Room for the series of the variables before `end` among the places.
    pub(crate) fn panels(&self, end: usize, expected: usize) -> Panels<A> {
        Panels::new(self.aim, end, expected)
    }

    /// Adds the series to `panels`, as one that starts so long after their first.
    pub(crate) fn keep(&self, panels: &mut Panels<A>, offset: Real<A>) {
        match &self.kernel {
            Kernel::Packed(_) => panels.push_packed(offset, self.exponent, &self.terms),
            Kernel::Scalar(scalar) => panels.push_scalar(offset, self.exponent, &scalar.variables),
        }
    }
}

#[cfg(test)]
mod tests {
    use truearc_math::expression::{ENDLESS, Expr};
    use truearc_math::num::ball::Ball;

    use super::*;
    use crate::tape::{Equations, Opening};

    /// Each x' = -k x² from 1 is 1 / (1 + k t), whose slope by its start is 1 / (1 + k t)².
    #[test]
    fn a_system_may_have_any_number_of_variables() {
        const COUNT: usize = 75;
        let rate = |index: usize| (index + 1) as f64 / 64.0;
        let equation = |index: usize| {
            let x = Expr::<Dd>::variable(index, Ball::exact(1.0), ENDLESS);
            let slope = if index < COUNT { &x * &x * -rate(index) } else { Expr::of(1.0) };
            [x, slope]
        };
        let opening = Opening::new((0..=COUNT).map(equation), Ball::exact(1.0));
        let is_wanted = &|index: usize| index < COUNT;
        let equations = Equations { opening: &opening, clock: COUNT, is_wanted, guards: &[] };
        let mut expansion =
            Expansion::new(Tape::of(&equations, &Judge::new::<Dd>(0)), Aim::FULL, 0);
        expansion.point().fill(Real::of(1.0));
        expansion.linearize();
        let x = expansion.expand(f64::INFINITY).unwrap();
        let time = libm::scalbn(x, expansion.exponent);
        expansion.advance(&Real::of(x));
        expansion.linearize();
        assert!(time > 0.05);
        for index in 0..COUNT {
            let expected = Real::of(1.0) / (Real::of(rate(index)) * time + 1.0);
            assert!((&expansion.point()[index] - &expected).size() < 1e-30, "{index}");
            let growth = expansion.transition(time, false).get(index, index);
            assert!((growth - expected.size() * expected.size()).abs() < 1e-3, "{index}");
        }
    }
}
