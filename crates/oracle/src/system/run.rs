//! The solver's loop: whatever is due next, for as far as the motion is wanted.

use std::sync::Arc;

use truearc_math::kernels::Kernels;
use truearc_math::num::precision::work_done;
use truearc_math::num::real::Real;

use super::assembly::{Assembly, Problems};
use super::estimate::{Estimate, Value};
use super::flight::Flight;
use super::guard::{GuardId, Joint};
use super::instant::Instant;
use super::margins::NEARLY_DUE;
use super::mode::{Mode, Resisting};
use super::solver::{Cause, Due, Island, Solver};
use super::watch::Known;
use crate::interrupt::poll;
use crate::judge::{Halt, Judge};
use crate::ladder::Attempt;
use crate::margins::{Aim, FAINT_BITS, KEPT_BITS, MOST_WORK};

fn just_past<A: Kernels>(time: &Real<A>) -> Real<A> {
    time + time.shifted(NEARLY_DUE)
}

impl<A: Kernels> Island<A> {
    fn new(index: usize, assembly: &Assembly<A>) -> Self {
        let mut cues = Vec::new();
        for body in assembly.islands[index].iter().map(|&body| assembly.members[body].scenario()) {
            cues.extend(body.forces().iter().flat_map(|force| [Some(force.at()), force.until()]));
            cues.extend(body.inputs().iter().flat_map(|input| [Some(input.at), input.until]));
        }
        let mut cues: Vec<f64> = cues.into_iter().flatten().map(|cue| cue + 0.0).collect();
        cues.sort_by(|a, b| b.total_cmp(a));
        cues.dedup();
        let (flight, end) = (Flight::unlaunched(Mode::free(index, 0.0)), Real::zero());
        let (idle, turning_height) = (Vec::new(), None);
        Self { flight, pieces: 0, end, cues, idle, turning_height, faded: 0.0, fading: 0.0 }
    }
}

impl<A: Kernels> Solver<A> {
    /// The solver at time 0, after whatever happens then.
    pub(crate) fn new(problems: &Problems, with_events: bool, most_work: u64) -> Self {
        Self::unstarted(problems, with_events, most_work).started()
    }

    /// As [`Solver::new`], with no events, and with panels that keep only what nearly every rounding needs.
    pub(super) fn quick(problems: &Problems) -> Self {
        let mut solver = Self::unstarted(problems, false, MOST_WORK);
        solver.estimate.aim = Aim::QUICK_SYSTEM;
        solver.started()
    }

    fn started(mut self) -> Self {
        self.judged(|solver, judge| Instant::first(solver, judge)?.begin());
        self
    }

    /// Whether it has kept less than its arithmetic holds.
    pub(super) fn is_draft(&self) -> bool {
        self.estimate.aim == Aim::QUICK_SYSTEM && self.estimate.has_taken_panels
    }

    /// With no pieces yet.
    pub(super) fn unstarted(problems: &Problems, with_events: bool, most_work: u64) -> Self {
        let assembly = Arc::new(Assembly::new(problems));
        let end = problems.whole.units.time(problems.whole.end);
        Self {
            estimate: Estimate::new(&assembly, Aim::FULL),
            islands: (0..assembly.islands.len()).map(|it| Island::new(it, &assembly)).collect(),
            paths: assembly.members.iter().map(|_| Vec::new()).collect(),
            agenda: Default::default(),
            horizon: just_past(&just_past(&end)),
            broken: Default::default(),
            abreast: Default::default(),
            events: with_events.then(Vec::new),
            changes: 0,
            bytes: 0,
            work: most_work,
            faded: 0.0,
            halted: None,
            assembly,
        }
    }

    /// Solves on until the paths hold at a time in seconds.
    pub(crate) fn reach(&mut self, seconds: f64) -> Attempt {
        let limit = just_past(&self.assembly.problem.units.time(seconds));
        while self.halted.is_none() && self.agenda.peek().is_some_and(|due| due.time <= limit) {
            poll();
            let is_valid =
                |due: &Due<A>| due.islands.iter().all(|it| self.islands[it.0].pieces == it.1);
            if let Some(due) = self.agenda.pop().filter(is_valid) {
                self.estimate.time = Value::exact(due.time.clone().max(self.time().clone()));
                self.judged(|solver, judge| solver.attend(due, judge));
            }
        }
        let halted = self.halted.as_ref().filter(|(_, time)| *time <= limit);
        halted.map_or(Ok(()), |(halt, _)| Err(halt.clone()))
    }

    fn attend(&mut self, Due { islands, cause, .. }: Due<A>, judge: &Judge) -> Attempt {
        let islands = islands.map(|(island, _)| island);
        match cause {
            Cause::Approach(pair) => self.watch_pair(pair, &Known::default(), judge),
            Cause::PanelEnd => self.resume(islands[0], judge),
            Cause::Cue => Instant::later(self, islands, None, judge)?.act(),
            Cause::Fall(trigger) => match trigger.id {
                GuardId::Corner(Joint::Surface(body, _)) => Err(self.refuse_tumbling(body)),
                _ => Instant::later(self, islands, Some(&trigger), judge)?.act(),
            },
        }
    }

    /// Goes on from the end of a panel. No panel reaches the end of a motion that swerves as it dies
    /// away, so an instant looks for that.
    fn resume(&mut self, index: usize, judge: &Judge) -> Attempt {
        let mode = &self.islands[index].flight.mode;
        if mode.rubs.values().any(|it| matches!(it, Resisting::Swerve)) {
            return Instant::later(self, [index; 2], None, judge)?.act();
        }
        self.arrive(index);
        self.islands[index].flight.resume(&self.assembly, &self.estimate, judge);
        self.plan(&[index].into(), &Known::default(), judge)
    }

    /// Runs `work`, whose result stands only if the precision was enough for it.
    pub(super) fn judged(&mut self, work: impl FnOnce(&mut Self, &Judge) -> Attempt) {
        let (judge, before, time) = (Judge::new::<A>(0), work_done(), self.time().clone());
        let result = work(self, &judge);
        self.work = self.work.saturating_sub(work_done() - before);
        let halt = if self.lost() as i32 > A::precision() - KEPT_BITS {
            let is_hopeless =
                self.lost() as i32 > f64::MAX_EXP - 2 * KEPT_BITS && A::precision() > f64::MAX_EXP;
            let growth =
                "rounding errors grow by more than 10²⁷⁰; shorten `duration` to before that time";
            Some(if is_hopeless {
                self.cannot(growth)
            } else {
                Halt::Inaccurate { time: self.seconds() }
            })
        } else if A::IS_DD && self.faded > -FAINT_BITS {
            Some(Halt::Faint)
        } else if judge.met_tie() && !self.accepts_ties() {
            Some(self.tie_at(self.seconds()))
        } else if self.work == 0 {
            let bits = A::precision();
            Some(self.cannot(&format!(
                "the motion needs {bits} bits or more, and that is past the limit on work; shorten \
                 `duration` to before that time"
            )))
        } else {
            result.err()
        };
        self.halted = halt.map(|halt| (halt, time));
    }
}
