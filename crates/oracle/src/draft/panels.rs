//! A finished draft: the series of each panel, and samples from them.

use truearc_math::num::quad::{Compensated, Quad, Simd, with_simd};
use truearc_model::state::State;

use super::series::Series;
use super::tape::{MOST_VARIABLES, Tape};
use crate::law::{SPIN, TIME, VELOCITY};

/// Samples evaluated together, which hides the latency of each one's steps.
const TOGETHER: usize = 4;
/// Room for one sample's values. The last four stay zero.
const PLACES: usize = MOST_VARIABLES + 4;

pub(crate) struct Draft {
    /// Times are multiplied by this power of two.
    pub(super) scale: f64,
    pub(super) starts: Vec<f64>,
    /// For each panel, `width` of them.
    pub(super) series: Vec<Series>,
    pub(super) width: usize,
    /// Where each of a state's variables is among the [`PLACES`].
    pub(super) places: [u8; TIME],
    /// For each four, 1 in the lanes that hold one of those.
    shown: [Quad; MOST_VARIABLES / 4],
}

impl Draft {
    pub(super) fn empty(tape: &Tape, unit: f64) -> Self {
        const USUAL_PANELS: usize = 80;
        let (mut places, mut shown, mut width) = ([MOST_VARIABLES as u8; TIME], [Quad::ZERO; _], 0);
        for (place, variable) in tape.variables.iter().enumerate().filter(|(_, it)| it.index < TIME)
        {
            places[variable.index] = place as u8;
            (shown[place / 4].0[place % 4], width) = (1.0, place / 4 + 1);
        }
        let (starts, series) = (Vec::with_capacity(USUAL_PANELS), Vec::with_capacity(USUAL_PANELS));
        Self { scale: 1.0 / unit, starts, series, width, places, shown }
    }

    /// Fills the leading states that lie in one panel, from their times, which must ascend. Returns
    /// how many, and a bit for each of those with a rounding that is undecided.
    pub(crate) fn fill(&self, states: &mut [State]) -> (usize, u32) {
        let first = states[0].time * self.scale;
        let panel = self.starts.partition_point(|&start| start <= first) - 1;
        let end = self.starts.get(panel + 1).map_or(f64::INFINITY, |next| next / self.scale);
        let count = states.partition_point(|state| state.time < end);
        let undecided = with_simd!(|simd| {
            let (groups, rest) = states[..count].as_chunks_mut::<TOGETHER>();
            let (mut undecided, mut done) = (0, 0);
            for group in groups {
                undecided |= self.fill_together(simd, panel, group) << done;
                done += TOGETHER;
            }
            for state in rest {
                undecided |= self.fill_together(simd, panel, std::array::from_mut(state)) << done;
                done += 1;
            }
            undecided
        });
        (count, undecided)
    }

    #[inline(always)]
    fn fill_together<const N: usize>(
        &self,
        simd: impl Simd,
        panel: usize,
        states: &mut [State; N],
    ) -> u32 {
        let mut points = [Quad::ZERO; N];
        for (x, state) in points.iter_mut().zip(&*states) {
            *x = Quad::splat(state.time * self.scale - self.starts[panel]);
        }
        let (mut values, mut doubts) = ([[0.0; PLACES]; N], [Quad::ZERO; N]);
        for (four, series) in self.series[panel * self.width..][..self.width].iter().enumerate() {
            for (sample, &Compensated { hi, lo }) in series.at(simd, &points).iter().enumerate() {
                let error = simd.mul_add(series.error[1], points[sample], series.error[0]);
                let gap =
                    simd.sub(simd.add(hi, simd.add(lo, error)), simd.add(hi, simd.sub(lo, error)));
                doubts[sample] = simd.mul_add(gap, self.shown[four], doubts[sample]);
                // Adding zero takes the sign from a zero.
                values[sample].as_chunks_mut().0[four] = simd.add(simd.add(hi, lo), Quad::ZERO).0;
            }
        }
        let mut undecided = 0;
        for (sample, (state, values)) in states.iter_mut().zip(&values).enumerate() {
            let value = |index: usize| values[usize::from(self.places[index]) % PLACES];
            let vector = |first: usize| [value(first), value(first + 1), value(first + 2)];
            (state.position, state.velocity) = (vector(0), vector(VELOCITY));
            if let Some(spin) = &mut state.spin {
                *spin = vector(SPIN);
            }
            undecided |= u32::from(simd.largest(doubts[sample]) != 0.0) << sample;
        }
        undecided
    }
}
