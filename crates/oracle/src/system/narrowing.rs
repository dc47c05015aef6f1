//! Going back to a double-double, once a higher precision is past what needed it.

use truearc_math::expression::Expr;
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_math::num::dd::Dd;
use truearc_math::num::real::Real;

use super::assembly::{Assembly, Problems};
use super::estimate::Value;
use super::flight::Flight;
use super::guard::Joint;
use super::margins::{HANDOVER_SHARE, LEAST_LULL};
use super::mode::{Mode, Resisting};
use super::solver::Solver;
use super::touch::Touch;
use super::watch::Known;
use crate::margins::MOST_WORK;
use crate::solver::{is_narrow, narrowed};

fn narrowed_ball<A: Kernels>(ball: &Ball<A>) -> Ball<Dd> {
    narrowed(&ball.value, ball.radius, 0)
}

impl<A: Kernels> Mode<A> {
    fn narrowed(&self, assembly: &Assembly<Dd>) -> Option<Mode<Dd>> {
        let hold = |known: &Touch<A>| match known.id {
            Joint::Surface(body, id) => {
                let mut features = assembly.members[body].world.features(id.surface);
                features.find(|it| it.id == id).map(|it| assembly.on_surface(body, it))
            }
            Joint::Link(_, link) => Some(assembly.links[link].clone()),
            Joint::Pair(a, b) => Some(assembly.pair([a, b])),
        };
        let resisting = |known: &Resisting<A>| match known {
            Resisting::Stuck => Resisting::Stuck,
            Resisting::Along(way) => Resisting::Along(way.each_ref().map(narrowed_ball)),
            Resisting::Swerve => Resisting::Swerve,
        };
        Some(Mode {
            island: self.island,
            holds: self.holds.iter().map(hold).collect::<Option<_>>()?,
            rubs: self.rubs.iter().map(|(&rub, known)| (rub, resisting(known))).collect(),
            bands: self.bands.clone(),
            kept: self.kept.clone(),
            clock: self.clock,
        })
    }
}

impl<A: Kernels> Solver<A> {
    /// Solves past a `doubted` time and so many `more` things that are due. Returns a time in the
    /// next lull, and a double-double that goes on from there. `None` at the end, or at a halt.
    pub(super) fn hand_over(
        &mut self,
        problems: &Problems,
        doubted: f64,
        mut more: usize,
    ) -> Option<(f64, Solver<Dd>)> {
        // The units of a moderate problem are the scenario's own.
        problems.whole.is_moderate.then_some(())?;
        let (end, mut now) = (problems.whole.end, doubted.max(self.time().rounded()));
        while now < end {
            self.reach(now.next_up()).ok().filter(|()| self.halted.is_none())?;
            let next = self.agenda.peek().map_or(end, |due| due.time.rounded().min(end));
            if more == 0 && next - now > LEAST_LULL * next {
                let time = now + HANDOVER_SHARE * (next - now);
                return Some((time, self.narrowed(problems, time)?));
            }
            (now, more) = (next, more.saturating_sub(1));
        }
        None
    }

    /// The same solver at a time before all that is due, with no record of the past. `None` if a
    /// number is out of range.
    fn narrowed(&self, problems: &Problems, time: f64) -> Option<Solver<Dd>> {
        let mut plain = Solver::<Dd>::unstarted(problems, self.events.is_some(), MOST_WORK);
        (plain.estimate.time, plain.estimate.sizes) =
            (Value::exact(Real::of(time)), self.estimate.sizes);
        for body in 0..self.paths.len() {
            for (slot, series) in self.piece(body).series.iter().enumerate() {
                let value = series.as_ref().map_or(Ball::exact(0.0), |it| it.at(&Real::of(time)));
                is_narrow(&value.value).then_some(())?;
                plain.estimate.set((body, slot), &Expr::Constant(narrowed_ball(&value)));
            }
        }
        for (index, (island, known)) in plain.islands.iter_mut().zip(&self.islands).enumerate() {
            let elapsed = time - self.piece(self.assembly.islands[index][0]).start.approximate();
            island.flight.mode = known.flight.mode.narrowed(&plain.assembly)?;
            (island.cues, island.idle) = (known.cues.clone(), known.idle.clone());
            island.faded = known.faded + known.fading * elapsed;
            island.turning_height = known.turning_height.as_ref().map(|height| {
                let ball = narrowed_ball(&self.estimate.ball(height));
                plain.estimate.value_of(&Expr::Constant(ball))
            });
        }
        (plain.broken, plain.abreast) = (self.broken.clone(), self.abreast.clone());
        (plain.changes, plain.faded) = (self.changes, self.faded);
        let launch = |plain: &mut Solver<Dd>, judge: &_| {
            for island in &mut plain.islands {
                let mode = island.flight.mode.clone();
                island.flight = Flight::new(mode, &plain.assembly, &mut plain.estimate, judge);
            }
            plain.plan(&(0..plain.islands.len()).collect(), &Known::default(), judge)
        };
        plain.judged(launch);
        plain.paths.iter_mut().flatten().for_each(|piece| piece.is_first = true);
        Some(plain)
    }
}
