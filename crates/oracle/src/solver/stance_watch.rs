//! Following the body's stance through each flight, for the inputs that are lost.

use truearc_math::expression::vector::dot;
use truearc_math::expression::{Expr, JUDGED_ORDERS};
use truearc_math::kernels::Kernels;
use truearc_math::num::real::Real;
use truearc_math::polynomial::Descent;
use truearc_model::scenario::Stance;

use super::context::Solver;
use super::guard::leading;
use super::watch::Watched;
use super::world::CAP;
use crate::law::Phase;

impl<A: Kernels> Solver<A> {
    /// Records the stances of a piece from `start`, whose `path`, in powers of the time over
    /// 2^`exponent`, runs to `end`. No doubt here can change the motion, so none counts as a tie.
    pub(super) fn note_stances(
        &mut self,
        start: &Real<A>,
        path: &Phase<A>,
        exponent: i32,
        end: &Real<A>,
    ) {
        let Some(stances) = &mut self.stances else { return };
        let (judge, down) = (self.estimate.judge(), self.world.down());
        let lead = |series: &Expr<A>| leading(series, 0, JUDGED_ORDERS, &judge, drop);
        let is_grounded = self.resting.iter().any(|it| {
            it.id != CAP && lead(&dot(&it.normal(path), &down)).is_some_and(|lead| lead.1.is_lt())
        });
        let (fall, mut signs) = (dot(&down, &path.velocity), vec![(Real::zero(), 0.0)]);
        if let Some((zeros, first)) = lead(&fall).filter(|_| !is_grounded) {
            signs[0].1 = f64::from(first as i8);
            for sign in [-1.0, 1.0] {
                let watched = Watched::new(&(&fall * -sign), zeros);
                let noise = |x: &Real<A>| judge.slack(watched.error_at(x));
                for descent in watched.polynomial.descents(end, noise, Vec::new) {
                    let Descent::Crossing(x) = descent else { continue };
                    signs.insert(signs.partition_point(|(known, _)| *known <= x), (x, sign));
                }
            }
        }
        for (x, fall_speed) in signs {
            let stance = Stance { is_grounded, fall_speed };
            if stances.changes.last().is_none_or(|(_, last)| *last != stance) {
                stances.changes.push((start + x.shifted(exponent), stance));
            }
        }
    }

    /// Each input that was lost, and the seconds from it to the nearest moment at which it would
    /// not have been.
    pub(crate) fn lost_inputs(&self) -> Vec<(usize, Option<f64>)> {
        let Some(stances) = &self.stances else { return Vec::new() };
        let missed = |&index: &usize| {
            let input = &self.world.scenario().inputs()[index];
            let wait = stances.wait(input.at, |stance| input.when.hold(stance));
            (index, wait.map(|wait| self.world.problem.units.seconds(&wait)))
        };
        stances.lost.iter().map(missed).collect()
    }
}
