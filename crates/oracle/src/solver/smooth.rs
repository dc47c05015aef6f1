//! A motion that may keep its first mode to the end, as equations for a draft.

use truearc_math::num::dd::Dd;

use super::context::Solver;
use super::mode::Friction;
use crate::equations::Equations;

impl Solver<Dd> {
    /// For a solver at time 0. `None` if the mode has a closed form, or if anything but one of the
    /// returned guards could end it.
    pub(crate) fn equations(&self) -> Option<Equations> {
        let (world, mode, scenario) = (&self.world, &self.mode, self.world.scenario());
        let needs_panels = scenario.flight_needs_panels()
            || mode.supports.iter().any(|support| !support.contact.feature.is_flat());
        let is_undisturbed =
            self.controller.schedule.next_time().is_none_or(|cue| cue > world.problem.end)
                && (0..scenario.surfaces().count()).all(|surface| self.rests_on(surface))
                && mode.hold.is_idle();
        // A slide in 3D is watched for leaving its plane, which is no guard.
        let may_stray = scenario.dimensions() == 3
            && mode.supports.iter().any(|support| matches!(support.friction, Friction::Slide(_)));
        (needs_panels && is_undisturbed && !may_stray).then_some(())?;

        let (start, judge) = (self.estimate.body.clone(), self.estimate.judge());
        let phase = Equations::variables(&start, world.freedom);
        let balance = mode.balance(world, &phase, &judge).filter(|_| !judge.met_tie())?;
        let mut guards = Vec::new();
        for list in [mode.motion_guards(world, &phase), mode.force_guards(&balance)] {
            guards.extend(list.into_iter().map(|guard| guard.value));
        }
        for contact in &self.resting {
            guards.extend(contact.region(&phase));
        }
        let cap = world.cap.iter().filter(|cap| !self.rests_on(cap.id.surface));
        guards.extend(cap.map(|cap| cap.gap(&phase)));
        guards.iter().all(|guard| guard.ball().value > 0.0).then(|| Equations {
            start,
            errors: self.estimate.uncertainty.errors(),
            phase,
            accelerations: balance.accelerations,
            guards,
        })
    }
}
