//! A gap that narrows to exactly the body's width. The body would strike its sides in turn without
//! end, ever more softly, on its way to the narrowest place. As on a floor, `rest_speed` ends that.

use std::cmp::Ordering;
use std::sync::Arc;

use truearc_math::expression::vector::dot;
use truearc_math::kernels::Kernels;

use super::context::Solver;
use super::guard::{Expectations, GuardId};
use super::world::Contact;
use crate::judge::Judge;
use crate::law::Phase;

impl<A: Kernels> Solver<A> {
    /// The side of such a gap that the body keeps to, and the other, which it is still nearing.
    pub(super) fn throat(
        &self,
        now: &Phase<A>,
        expectations: &Expectations,
        judge: &Judge,
    ) -> Option<[Arc<Contact<A>>; 2]> {
        let [side, other] = self.rally.pair().filter(|_| self.rally.is_faint)?;
        let is_kept = self.resting.iter().any(|it| it.id == side.id)
            && expectations.zeros(GuardId::Gap(side.id)) > 1
            && expectations.zeros(GuardId::Throat(side.id)) == 0
            && side.surface.velocity == other.surface.velocity
            && dot(&side.normal(now), &other.normal(now)).approximate() < 0.0
            && judge.certain_sign(other.departure(now).ball()) == Some(Ordering::Less)
            && judge.sign(&side.feature.leeway_beside(&other.feature)?).is_eq();
        is_kept.then(|| [side.clone(), other.clone()])
    }
}
