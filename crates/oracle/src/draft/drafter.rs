//! Building a draft, panel after panel.

use std::sync::Arc;

use truearc_math::num::dd::{Dd, power_of_two};
use truearc_math::num::quad::{Compensated, Quad, Simd, with_simd};

use super::covariance::{Covariance, Square};
use super::expansion::Expansion;
use super::linearization::Linearization;
use super::panels::Draft;
use super::tape::{MOST_VARIABLES, Tape};
use crate::free;
use crate::law::TIME;
use crate::margins::{DRAFT_PANELS, DRAFT_ROUNDING, DRAFT_SIZES, KEPT_BITS, SLACK_BITS};
use crate::problem::Problem;
use crate::solver::Solver;

/// Panels start at multiples of this share of the unit of time, which is about the duration. So the
/// time since the start of a panel is an exact `f64`.
const GRID: f64 = power_of_two(-40);
/// A panel is halved this often to keep a guard clear of zero, before the draft is given up.
const HALVINGS: usize = 3;
/// From this many panels on, their length shows how many there will be.
const SETTLING_PANELS: usize = 24;

impl Draft {
    /// `None` if the motion has a closed form, or is not surely smooth up to its end.
    pub(crate) fn of(problem: &Arc<Problem>) -> Option<Self> {
        let scenario = &problem.scenario;
        let may_need_panels = scenario.flight_needs_panels() || !scenario.obstacles().is_empty();
        // The body would have to rest on every surface.
        let has_few_surfaces = scenario.walls().len() + scenario.obstacles().len() <= 3;
        (may_need_panels && has_few_surfaces && problem.is_moderate && problem.end > 0.0)
            .then_some(())?;
        let equations = match scenario.is_free_flight() {
            true => free::equations(scenario),
            false => Solver::new(problem, false).ok()?.equations()?,
        };
        let tape = Tape::of(&equations)?;

        let unit = libm::scalbn(1.0, libm::ilogb(problem.end));
        let mut draft = Self::empty(&tape, unit);
        let end = problem.end / unit;
        match tape.variables.len() {
            ..=4 => Drafter::<4>::new(&tape, unit).run(&mut draft, end),
            5..=8 => Drafter::<8>::new(&tape, unit).run(&mut draft, end),
            _ => Drafter::<MOST_VARIABLES>::new(&tape, unit).run(&mut draft, end),
        }?;
        Some(draft)
    }
}

/// `N` is the number of variables, rounded up to fours.
struct Drafter<'a, const N: usize> {
    tape: &'a Tape,
    unit: f64,
    point: [Compensated; MOST_VARIABLES / 4],
    start: Linearization,
    expansion: Expansion,
    /// Which vector each variable belongs to, and the greatest size so far in each vector.
    vectors: [usize; N],
    greatest: [f64; MOST_VARIABLES + TIME],
}

/// One panel's length in units, with the error that it adds to each variable and that variable's size.
struct Panel<const N: usize> {
    length: f64,
    errors: [f64; N],
    sizes: [f64; N],
}

impl<'a, const N: usize> Drafter<'a, N> {
    /// `unit` is a power of two.
    fn new(tape: &'a Tape, unit: f64) -> Self {
        let (mut point, mut vectors) = ([Compensated::ZERO; MOST_VARIABLES / 4], [0; N]);
        for (place, variable) in tape.variables.iter().enumerate() {
            let four = &mut point[place / 4];
            Dd { hi: four.hi.0[place % 4], lo: four.lo.0[place % 4] } = variable.start.value.0;
            vectors[place] = if variable.index < TIME { variable.index / 3 } else { TIME + place };
        }
        let (start, expansion) = (Linearization::new(tape), Expansion::new(tape, unit));
        Self { tape, unit, point, start, expansion, vectors, greatest: [0.0; _] }
    }

    /// Adds panels to `draft` up to `end`, in units. `None` if a guard comes near zero, too many
    /// bits are lost, or the panels are too many.
    fn run(mut self, draft: &mut Draft, end: f64) -> Option<()> {
        let (count, slack) = (self.tape.variables.len(), power_of_two(SLACK_BITS));
        let mut errors = [0.0; N];
        for (error, variable) in errors.iter_mut().zip(&self.tape.variables) {
            *error = variable.start.radius * power_of_two(-106);
        }
        let (mut covariance, mut jacobian) = (Covariance::new(&errors), self.linearize());
        let (mut time, mut length) = (0.0, end);
        while time < end {
            self.expansion.expand(self.tape, &self.start, &self.point);
            let panel = with_simd!(|simd| self.cross_panel(simd, length, end - time))?;
            length = panel.length;
            let before = std::mem::replace(&mut jacobian, self.linearize());
            let after = covariance.cross([&before, &jacobian], length * self.unit, &panel.errors);

            let most_share = power_of_two(-KEPT_BITS - SLACK_BITS);
            let is_kept = |place: usize| after[place] <= most_share * panel.sizes[place];
            let (made, to_come) = (draft.starts.len(), (end - time) / length);
            let is_endless = made >= SETTLING_PANELS && to_come > (DRAFT_PANELS - made) as f64;
            ((0..count).all(is_kept) && !is_endless).then_some(())?;

            draft.starts.push(time);
            for (four, series) in self.expansion.series[..draft.width].iter_mut().enumerate() {
                let (all, start) = (4 * four.., series.terms[0]);
                let (before, after) = (&errors[all.clone()], &after[all]);
                series.error = [
                    Quad::from_fn(|i| (before[i] + DRAFT_ROUNDING * start.0[i].abs()) * slack),
                    Quad::from_fn(|i| after[i] * (slack / length)),
                ];
            }
            draft.series.extend_from_slice(&self.expansion.series[..draft.width]);
            (time, errors) = (time + length, after);
        }
        Some(())
    }

    /// Linearizes the tape at the present point, and returns the Jacobian of the rates there.
    fn linearize(&mut self) -> Square<N> {
        self.start.move_to(self.tape, &self.point);
        let mut jacobian = [[0.0; N]; N];
        for (row, variable) in jacobian.iter_mut().zip(&self.tape.variables) {
            for (four, slopes) in row.as_chunks_mut().0.iter_mut().enumerate() {
                *slopes = self.start.slopes(variable.rate, four).0;
            }
        }
        jacobian
    }

    /// Chooses the length of the panel just expanded, and moves the point to its end.
    #[inline(always)]
    fn cross_panel(
        &mut self,
        simd: impl Simd,
        last_length: f64,
        remaining: f64,
    ) -> Option<Panel<N>> {
        let length = self.choose_length(simd, last_length, remaining)?;
        let mut panel = Panel { length, errors: [0.0; N], sizes: [0.0; N] };
        for four in 0..N / 4 {
            let [error, size] = self.expansion.error_and_size(simd, four, length);
            panel.errors.as_chunks_mut().0[four] = error.0;
            panel.sizes.as_chunks_mut().0[four] = size.0;
            self.point[four] =
                simd.normalized(self.expansion.series[four].at(simd, &[Quad::splat(length)])[0]);
        }
        for (&vector, size) in self.vectors.iter().zip(panel.sizes) {
            self.greatest[vector] = self.greatest[vector].max(size);
        }
        // The fine terms' rounding is charged at the size of the whole vector, which may have
        // cancelled in them, and of all that cancels in the rate.
        for (place, variable) in self.tape.variables.iter().enumerate() {
            let size =
                Some(self.greatest[self.vectors[place]]).filter(|it| DRAFT_SIZES.contains(it))?;
            let cancelled = self.start.magnitudes[variable.rate] * length * self.unit;
            panel.errors[place] += DRAFT_ROUNDING * (size + cancelled);
        }
        Some(panel)
    }

    #[inline(always)]
    fn choose_length(&self, simd: impl Simd, mut guess: f64, remaining: f64) -> Option<f64> {
        // Sizes taken over too long a guess are too large, and allow too long a panel.
        let mut reach = self.expansion.reach(simd, guess);
        while reach < 0.75 * guess && reach > GRID {
            (guess, reach) = (reach, self.expansion.reach(simd, reach));
        }
        for _ in 0..=HALVINGS {
            let length = ((reach / GRID).floor() * GRID).min(remaining);
            if length > 0.0 && self.expansion.guards_hold(simd, self.tape, &self.start, length) {
                return Some(length);
            }
            reach = length / 2.0;
        }
        None
    }
}
