//! The solver's loop: a flight, then the instant that ends it.

use std::sync::Arc;

use truearc_math::expression::Expr;
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_math::num::real::Real;

use super::context::{Progress, Solver};
use super::controller::Controller;
use super::guard::GuardId;
use super::instant::Instant;
use super::mode::{Friction, Mode};
use super::pace::Pace;
use super::rally::Rally;
use super::stances::Stances;
use super::state::Estimate;
use super::world::World;
use crate::judge::{Halt, Judge};
use crate::law::Body;
use crate::margins::{Aim, KEPT_BITS, SPENT_SLIP};
use crate::piece::Piece;
use crate::problem::Problem;

impl<A: Kernels> Solver<A> {
    /// The solver at time 0, after whatever happens then.
    pub(crate) fn new(problem: &Arc<Problem>, with_events: bool) -> Progress<Self> {
        let (world, controller) = (World::new(problem), Controller::new(&problem.scenario));
        let mut solver = Self {
            estimate: Estimate::new(Body::of(&problem.scenario.start()), world.freedom),
            mode: Mode::new(&world, &controller, Vec::new(), [None; 3], &[])
                .expect("a free body has one load"),
            world: Arc::new(world),
            controller,
            resting: Vec::new(),
            broken: Arc::default(),
            is_fresh: true,
            starts: Vec::new(),
            inert: Vec::new(),
            panel_exponent: None,
            taped: None,
            aim: Aim::FULL,
            events: with_events.then(Vec::new),
            stances: (with_events && problem.scenario.has_conditional_inputs()).then(Stances::new),
            is_rising: false,
            is_at_standstill: false,
            rally: Rally::new(),
            changes: 0,
            steps: 0,
            pace: Pace::default(),
        };
        solver.judged(|solver, judge| Instant::new(solver, judge).begin())?;
        Ok(solver)
    }

    /// The next piece, which ends at `end` or before, and the instant after it if there is one.
    pub(crate) fn advance(&mut self, end: &Real<A>) -> Progress<Piece<A>> {
        let is_last = self.time() >= end;
        let deadline = self
            .controller
            .schedule
            .next_time()
            .map_or(end.clone(), |cue| end.clone().min(Real::of(cue)));
        self.ride_levels();
        let (mut piece, arrivals) = self.judged(|solver, judge| solver.fly(&deadline, judge))?;
        let arrivals = self.with_spent_slips(arrivals);
        self.is_fresh = arrivals.is_some();
        self.starts.retain(|(_, order)| order.is_none());
        self.inert.clear();
        self.is_at_standstill = false;
        if let Some(arrivals) = arrivals.filter(|_| !is_last) {
            if self.land_on_levels(&arrivals) {
                piece.time_errors[1] = 0.0;
            }
            self.judged(|solver, judge| Instant::new(solver, judge).act(&arrivals))?;
        }
        Ok(Piece { end: self.time().clone(), ..piece })
    }

    /// A swerve ends as its slip sinks into the error, where it has no direction to speak of.
    fn with_spent_slips(&self, mut arrivals: Option<Vec<GuardId>>) -> Option<Vec<GuardId>> {
        for support in
            self.mode.supports.iter().filter(|it| matches!(it.friction, Friction::Swerve))
        {
            let slip = support.contact.slip(&self.estimate.now(), self.world.roller);
            let Ball { value, radius } = Expr::norm(&slip).ball().clone();
            if value <= self.estimate.judge().slack(SPENT_SLIP * radius) {
                arrivals.get_or_insert_default().push(GuardId::Slip(support.contact.id));
            }
        }
        arrivals
    }

    /// Runs `work`, whose result stands only if the precision was enough for it.
    fn judged<T>(&mut self, work: impl FnOnce(&mut Self, &Judge) -> Progress<T>) -> Progress<T> {
        let (judge, start) = (self.estimate.judge(), self.time().clone());
        let result = work(self, &judge);
        self.estimate.uncertainty.take_stock();
        let time = || self.world.problem.units.seconds(&start);
        let is_finite =
            self.estimate.freedom.indices().all(|index| self.estimate.body.get(index).is_finite());
        match self.lost() {
            lost if !is_finite || lost as i32 > A::precision() - KEPT_BITS => {
                Err(Halt::Inaccurate { time: time() })
            }
            lost if judge.met_tie() && self.spare_bits() < 0.0 => {
                Err(Halt::Tie { time: time(), lost })
            }
            _ => result,
        }
    }
}
