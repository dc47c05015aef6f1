//! Apexes, which are found beside the guards and change nothing.

use std::array::from_fn;

use truearc_math::expression::vector::{self, across, approximate, dot};
use truearc_math::expression::{Expr, Gradient, VARIABLES};
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_math::num::real::Real;
use truearc_math::polynomial::Descent;

use super::context::{ExactEvent, Solver};
use super::guard::leading;
use super::mode::Swing;
use super::watch::Watched;
use crate::event::EventKind;
use crate::judge::Judge;
use crate::law::{Body, Phase, SPIN, TIME, VELOCITY};
use crate::piece::Piece;

impl<A: Kernels> Solver<A> {
    /// The velocity against gravity, if apexes are wanted.
    pub(super) fn climb(&self) -> Option<Expr<A>> {
        self.events.as_ref().map(|_| -dot(&self.world.down(), &self.estimate.now().velocity))
    }

    /// Records the apexes of a piece whose `path`, in powers of the time over 2^`exponent`, runs to
    /// `end`. One at the very end has no fall after it yet, and is found as the next piece starts.
    pub(super) fn find_apexes(
        &mut self,
        piece: &Piece<A>,
        path: &Phase<A>,
        exponent: i32,
        end: &Real<A>,
        start_errors: &Gradient,
        judge: &Judge,
    ) {
        let climb = -dot(&self.world.down(), &path.velocity);
        // With no instant before it, nothing hangs on which of two pieces has the apex.
        let slope = Ball { radius: climb.ball().radius, ..climb.term(1) };
        let is_passing = !self.is_fresh && judge.is_steep(&slope);
        let expected = usize::from(!self.is_rising || self.is_at_standstill || is_passing);
        let Some((zeros, sign)) = leading(&climb, 0, expected, judge, drop) else {
            self.is_rising = false;
            return;
        };
        if self.is_rising && sign.is_lt() {
            let lateness = libm::scalbn(slope.radius / slope.value.size(), exponent);
            let time_error = start_errors[TIME] + if is_passing { lateness } else { 0.0 };
            self.record_apex(piece, Real::zero(), time_error);
        }
        let watched = Watched::new(&climb, zeros);
        self.is_rising = sign.is_gt();
        for descent in
            watched.polynomial.descents(end, |x| judge.slack(watched.error_at(x)), Vec::new)
        {
            let Descent::Crossing(x) = descent else {
                judge.note_tie();
                continue;
            };
            let slope = watched.polynomial.derivative().at(&x).weighed(1.0).shifted(-exponent);
            let lateness = (Real::of(watched.error_at(&x)) / slope).approximate();
            self.record_apex(piece, x.shifted(exponent), start_errors[TIME] + lateness);
            self.is_rising = false;
        }
        if let Some(sign) = judge.certain_sign(&watched.at(end)).filter(|sign| sign.is_ne()) {
            self.is_rising = sign.is_gt();
        }
    }

    /// The body with no speed along gravity. Where it has no other way to move, as at the end of a
    /// swing, its velocity follows from that alone, and so has no error.
    fn at_apex(&self, phase: &Phase<A>) -> Phase<A> {
        let (world, judge) = (&self.world, self.estimate.judge());
        let mut top = Phase { velocity: across(&phase.velocity, &world.down()), ..phase.clone() };
        match &self.mode.swing {
            Swing::Straight => top.velocity = vector::of([0.0; 3]),
            Swing::Lossless { axis, height } => top.position[*axis] = height.into(),
            Swing::Unknown => {}
        }
        if self.mode.supports.is_empty() {
            return top;
        }
        // On a circle, the body either is right above the centre or stands still.
        if let Some((axis, center)) = self.upright_circle() {
            let level = || (0..3).filter(|&other| other != axis);
            let aside: Vec<Expr<A>> = level().map(|it| &top.position[it] - center[it]).collect();
            if !judge.is_negligible(&aside) {
                return Phase { velocity: vector::of([0.0; 3]), ..top };
            } else if !judge.is_negligible(&top.velocity) {
                level().for_each(|it| top.position[it] = Expr::of(center[it]));
                return top;
            }
        }
        let constraints = self.constraints_across(phase, world.down(), &judge);
        let pinned = constraints.project(&top.rates(), &judge);
        let is_pinned = constraints.fixed[..3] == [true; 3] && !judge.met_tie();
        pinned.filter(|_| is_pinned).map_or(top.clone(), |rates| top.with_rates(rates))
    }

    fn record_apex(&mut self, piece: &Piece<A>, elapsed: Real<A>, time_error: f64) {
        let mut body = Body { time: &piece.start + &elapsed, ..self.estimate.body.clone() };
        let (mut errors, mut flow) = ([0.0; VARIABLES], [0.0; VARIABLES]);
        for (index, motion) in piece.flight.motions().enumerate() {
            let found = piece.evaluate(index, motion, &elapsed);
            flow[VELOCITY + index] = motion.acceleration(&elapsed, &found.values);
            for (part, (value, error)) in
                found.values.into_iter().zip(found.errors).enumerate().skip(usize::from(index >= 3))
            {
                (*body.get_mut(part * VELOCITY + index), errors[part * VELOCITY + index]) =
                    (value, error.approximate());
            }
        }
        errors[TIME] = time_error
            + if elapsed.is_zero() {
                0.0
            } else {
                truearc_math::margins::ROUNDING * body.time.size()
            };
        (0..3).for_each(|axis| flow[axis] = body.velocity[axis].approximate());
        let mut errors: Gradient =
            from_fn(|index| errors[index] + flow[index].abs() * errors[TIME]);
        let top = self.at_apex(&body.constants(&errors));
        for (index, error) in errors[..TIME].iter_mut().enumerate() {
            let part = top.get(index).ball();
            (*body.get_mut(index), *error) = (part.value.clone(), part.radius);
        }
        // The apex is where the velocity along gravity says, and all else moves with it.
        let mut decays = piece.decays.clone();
        let down = approximate(&self.world.down());
        let gradient =
            from_fn(|index| if (VELOCITY..SPIN).contains(&index) { down[index % 3] } else { 0.0 });
        flow[TIME] = 1.0;
        decays.stop_at(decays.depth_along(&gradient, &body.time), &flow);
        let (kind, unit) = (EventKind::Apex, piece.unit);
        let event = ExactEvent { kind, surface: None, body, errors, unit, decays };
        self.events.iter_mut().for_each(|events| events.push(event.clone()));
    }
}
