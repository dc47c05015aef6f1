//! Finding the first guard to fall within a span. Each is a polynomial there, so nothing is sampled
//! and no contact is missed at any speed.

use std::array::from_fn;
use std::cmp::Ordering;
use std::sync::Arc;

use truearc_math::expression::vector::{self, Vec3, difference, dot};
use truearc_math::expression::{Expr, JUDGED_ORDERS};
use truearc_math::kernels::Kernels;
use truearc_math::margins::ROUNDING;
use truearc_math::num::ball::Ball;
use truearc_math::num::real::Real;
use truearc_math::polynomial::{Descent, Polynomial};
use truearc_model::geometry::Bounds;
use truearc_model::geometry::margins::BOX_LEEWAY;

use super::context::Solver;
use super::guard::{Guard, GuardId, leading};
use super::mode::{Balance, Friction};
use super::world::{CAP, Contact, ContactId};
use crate::judge::Judge;
use crate::law::{Flight, Linear, Motion, Phase, Span, TIME, VELOCITY, order, reach_beside};
use crate::margins::FORMULA;

/// A guard's series with its leading zeros divided out, which keeps the last, tiny bounces accurate.
pub(crate) struct Watched<A> {
    pub(crate) polynomial: Polynomial<A>,
    errors: [f64; JUDGED_ORDERS],
}

impl<A: Kernels> Watched<A> {
    pub(crate) fn new(series: &Expr<A>, zeros: usize) -> Self {
        let is_finite = series.degree() <= 2 * order::<A>() + 2;
        let mut polynomial =
            series.polynomial(if is_finite { series.degree() } else { order::<A>() });
        polynomial.0.drain(..zeros);
        let errors =
            from_fn(
                |n| if n + zeros < JUDGED_ORDERS { series.term(n + zeros).radius } else { 0.0 },
            );
        Self { polynomial, errors }
    }

    pub(crate) fn error_at(&self, x: &Real<A>) -> f64 {
        let x = x.approximate();
        self.errors.iter().rev().fold(0.0, |sum, error| sum * x + error)
    }

    pub(crate) fn at(&self, x: &Real<A>) -> Ball<A> {
        Ball { value: self.polynomial.at(x), radius: self.error_at(x) }
    }

    /// The same, with the rounding of the sum in its error unless it is a constant.
    fn rounded_at(&self, x: &Real<A>) -> Ball<A> {
        let (mut found, terms) = (self.at(x), &self.polynomial.0);
        if terms[1..].iter().any(|term| !term.is_zero()) {
            found.radius += FORMULA * (terms[0].size() + found.value.size());
        }
        found
    }
}

/// How a span ends.
pub(super) struct Ending<A> {
    pub(super) x: Real<A>,
    /// The guard that fell, and how many of its leading terms were zero.
    pub(super) trigger: Option<(GuardId, usize)>,
    /// That, and the others that fall at the same time as far as the precision shows.
    pub(super) arrivals: Vec<GuardId>,
    pub(super) needs_instant: bool,
    /// Why the mode cannot go on, if it cannot.
    pub(super) fault: Option<&'static str>,
}

/// A guard under watch, and the bounds of the region in which it counts.
type Candidate<A> = (GuardId, Watched<A>, Vec<Expr<A>>);

pub(super) struct Watch<'a, A> {
    solver: &'a Solver<A>,
    judge: &'a Judge,
    flight: &'a Flight<A>,
    exponent: i32,
    /// The span's polynomials, as variables.
    path: Phase<A>,
    /// Those of the position, in plain `f64`.
    rough: [Vec<f64>; 3],
    watched: Vec<Candidate<A>>,
    grazes: Vec<Real<A>>,
    ending: Ending<A>,
}

impl<A: Kernels> Solver<A> {
    /// The guards of the mode and of what the body rests on, with those on the forces if there is a
    /// `balance`. A tape tests these too, to tell which panels need no watch.
    pub(super) fn lasting_guards(
        &self,
        phase: &Phase<A>,
        balance: Option<&Balance<A>>,
    ) -> Vec<Guard<A>> {
        let mut guards = self.mode.motion_guards(&self.world, phase);
        guards.extend(balance.into_iter().flat_map(|balance| self.mode.force_guards(balance)));
        for contact in &self.resting {
            guards.extend(
                contact
                    .region(phase)
                    .enumerate()
                    .map(|(index, value)| Guard { id: GuardId::Region(contact.id, index), value }),
            );
        }
        guards
    }
}

impl<'a, A: Kernels> Watch<'a, A> {
    pub(super) fn new(
        solver: &'a Solver<A>,
        flight: &'a Flight<A>,
        span: Span<A>,
        judge: &'a Judge,
    ) -> Self {
        let (estimate, exponent) = (&solver.estimate, span.exponent);
        let (errors, unit) = (estimate.uncertainty.errors(), libm::scalbn(1.0, exponent));
        let variable = |index: usize, series: &Polynomial<A>, inherited: [f64; 2]| {
            let start = Ball { value: estimate.body.get(index).clone(), radius: errors[index] };
            let terms = series.0.iter().enumerate().skip(1).map(|(n, term)| {
                let radius = FORMULA * term.size() + inherited.get(n - 1).unwrap_or(&0.0);
                Ball { value: term.clone(), radius }
            });
            Expr::polynomial_variable(index, start, terms)
        };
        let path = Phase::from_fn(|index| match index {
            TIME => {
                let start = Ball { value: estimate.body.time.clone(), radius: errors[TIME] };
                Expr::polynomial_variable(
                    TIME,
                    start,
                    [Ball { value: Real::power_of_two(exponent), radius: 0.0 }].into_iter(),
                )
            }
            _ if !estimate.freedom.has(index) => Expr::of(0.0),
            ..VELOCITY => {
                let inherited =
                    [errors[VELOCITY + index] * unit, flight.force_errors[index] * unit * unit];
                variable(index, &span.rates[index].integral(Real::zero(), exponent), inherited)
            }
            _ => variable(
                index,
                &span.rates[index - VELOCITY],
                [flight.force_errors[index - VELOCITY] * unit, 0.0],
            ),
        });
        let rough = path.position.each_ref().map(Expr::approximate_terms);
        let ending = Ending {
            x: span.end,
            trigger: None,
            arrivals: Vec::new(),
            needs_instant: false,
            fault: None,
        };
        Self {
            solver,
            judge,
            flight,
            exponent,
            path,
            rough,
            watched: Vec::new(),
            grazes: Vec::new(),
            ending,
        }
    }

    /// Watches every guard. Those on the forces are left out if the forces are `steady`.
    pub(super) fn run(mut self, is_steady: bool, has_panels: bool) -> (Ending<A>, Phase<A>) {
        let (solver, path) = (self.solver, self.path.clone());
        let (world, mode) = (&solver.world, &solver.mode);
        let balance = (!is_steady && mode.has_force_guards())
            .then(|| mode.balance(world, &path, self.judge))
            .flatten();
        let mut guards = solver.lasting_guards(&path, balance.as_ref());
        if has_panels && world.medium.airspeed(&path).is_some() && !mode.slips_at_airspeed(world) {
            let airspeed = difference(&path.velocity, &vector::of(world.medium.wind));
            guards.extend(turn(None, airspeed, self.judge));
        }
        for support in &mode.supports {
            if let Friction::Swerve = support.friction {
                guards.extend(turn(
                    Some(support.contact.id),
                    support.contact.slip(&path, world.roller),
                    self.judge,
                ));
            }
            if let Some(stray) = support.stray(world, &path) {
                self.limit_stray(&stray, solver.start_of(GuardId::Slip(support.contact.id)));
            }
        }
        guards.into_iter().for_each(|guard| self.watch(guard, None));
        for contact in
            world.walls.iter().chain(&world.cap).filter(|it| !solver.rests_on(it.id.surface))
        {
            self.watch_feature(contact, 0.0);
        }
        if !world.problem.obstacles.is_empty() {
            self.watch_obstacles();
        }
        self.find_arrivals();
        (self.ending, path)
    }

    fn end_at(&mut self, x: Real<A>, trigger: Option<(GuardId, usize)>, needs_instant: bool) {
        if x < self.ending.x
            || (trigger.is_some() && self.ending.trigger.is_none() && x == self.ending.x)
        {
            (self.ending.x, self.ending.trigger, self.ending.needs_instant) =
                (x, trigger, needs_instant);
        }
    }

    /// A slip that starts from nothing has no direction of its own yet. It slides in a plane until
    /// what strays from that plane would show, and then swerves.
    fn limit_stray(&mut self, stray: &Expr<A>, slip_order: Option<usize>) {
        let Some((order, _)) = leading(stray, 1, JUDGED_ORDERS, self.judge, drop) else { return };
        let speed = self.solver.estimate.uncertainty.sizes[1].max(stray.term(order).value.size());
        let bits =
            (self.judge.slack::<A>(speed).bits() - stray.term(order).value.bits()) / order as f64;
        if slip_order.is_some_and(|order| order > 1) {
            self.ending.fault = Some(
                "friction gives way gradually on several surfaces at once, while the forces on them turn",
            );
        }
        self.end_at(Real::power_of_two(bits.floor() as i32), None, true);
    }

    fn watch(&mut self, Guard { id, value }: Guard<A>, contact: Option<&Arc<Contact<A>>>) {
        let (solver, judge) = (self.solver, self.judge);
        let Some(zeros) = solver.start_of(id) else { return };
        let region: Vec<Expr<A>> =
            contact.map_or(Vec::new(), |contact| contact.region(&self.path).collect());
        // Outside its region a feature is only a formula, which may take any sign.
        let is_formula =
            region.iter().any(|height| judge.certain_sign(height.ball()) == Some(Ordering::Less))
                || contact.is_some_and(|contact| solver.inert.contains(&contact.id));
        let is_turn = matches!(id, GuardId::Turn(_));
        let expected = if is_formula || is_turn { JUDGED_ORDERS } else { 0 };
        let Some((zeros, sign)) = leading(&value, zeros, expected, judge, drop) else { return };
        // A vector that is lost in its error has no way to turn from.
        if is_turn && sign.is_lt() {
            return;
        }
        if sign.is_lt() && !is_formula && (zeros > 0 || region.is_empty()) {
            match solver.is_fresh {
                true => {
                    self.ending.fault = Some(
                        "the body would pass through a surface or a condition that it was found to keep to",
                    )
                }
                false => self.end_at(Real::zero(), Some((id, zeros)), true),
            }
            return;
        }
        let watched = Watched::new(&value, zeros);
        if value.degree() > 2 * order::<A>() + 2 {
            let terms = &value.polynomial(order::<A>()).0;
            let size = (0..3)
                .map(|n| terms[n].bits())
                .fold(libm::log2(value.ball().radius / ROUNDING), f64::max);
            let reach = reach_beside(terms, size);
            if reach < 0.0 {
                self.end_at(Real::of(libm::exp2(reach.max(-1000.0))), None, false);
            }
        }
        let guesses = || contact.map_or(Vec::new(), |contact| self.landing_guesses(contact));
        let (mut crossing, mut grazes) = (None, Vec::new());
        for descent in watched.polynomial.descents(
            &self.ending.x,
            |x| judge.slack(watched.error_at(x)),
            guesses,
        ) {
            match descent {
                Descent::Touch(x) if self.is_within(&region, &x) && !is_turn => grazes.push(x),
                Descent::Crossing(x) if self.is_within(&region, &x) => {
                    crossing = Some(x);
                    break;
                }
                _ => {}
            }
        }
        if let Some(x) = grazes.first().filter(|_| contact.is_some_and(|it| it.surface.breaks)) {
            self.end_at(x.clone(), None, true);
        }
        self.grazes.extend(grazes);
        if let Some(x) = crossing {
            self.end_at(x, Some((id, zeros)), true);
        }
        self.watched.push((id, watched, region));
    }

    /// Watches a feature, unless boxes around the path from `early` on show that it is missed.
    fn watch_feature(&mut self, contact: &Arc<Contact<A>>, early: f64) {
        let late = self.ending.x.approximate() * (1.0 + BOX_LEEWAY);
        let (start, unit) = (self.path.time.approximate(), libm::scalbn(1.0, self.exponent));
        let times = [early, late].map(|x| start + x * unit);
        let misses = || contact.misses(&bounds_of(&self.rough, early, late), times);
        if contact.id == CAP || !(misses() || self.is_shielded(contact)) {
            self.watch(
                Guard { id: GuardId::Gap(contact.id), value: contact.gap(&self.path) },
                Some(contact),
            );
        }
    }

    /// Whether a round feature lies behind a plane that the body is on, as the corners of the next
    /// tile do. The body can at most graze it.
    fn is_shielded(&self, contact: &Contact<A>) -> bool {
        let shields = |floor: &Arc<Contact<A>>| {
            let depth = floor.feature.plane().and_then(|it| contact.feature.depth_behind(it));
            floor.id != CAP
                && floor.surface.velocity == contact.surface.velocity
                && depth
                    .and_then(|it| self.judge.certain_sign(it.ball()))
                    .is_some_and(Ordering::is_ge)
        };
        !contact.surface.breaks && self.solver.resting.iter().any(shields)
    }

    fn is_within(&self, region: &[Expr<A>], x: &Real<A>) -> bool {
        region.iter().all(|height| {
            self.judge.certain_sign(&Watched::new(height, 0).at(x)) != Some(Ordering::Less)
        })
    }

    /// Lambert's W gives the landing on a plane, if the gap follows the `linear` law itself: when
    /// every axis that the normal involves does, at one rate.
    fn landing_guesses(&self, contact: &Contact<A>) -> Vec<Real<A>> {
        let linear = || {
            (contact.feature.is_flat() && contact.surface.velocity == [0.0; 3]).then_some(())?;
            let (mut force, mut rate) = (Real::zero(), None);
            for (part, motion) in contact
                .normal(&self.path)
                .iter()
                .zip(&self.flight.axes)
                .filter(|(part, _)| !part.is_always(0.0))
            {
                let Motion::Linear(linear) = motion else { return None };
                (*rate.get_or_insert(&linear.rate) == &linear.rate).then_some(())?;
                force = force + &part.ball().value * &linear.force;
            }
            let [position, velocity] = [contact.gap(&self.path), contact.departure(&self.path)]
                .map(|it| it.ball().value.clone());
            Some(Linear { position, velocity, force, rate: rate?.clone() })
        };
        linear()
            .iter()
            .flat_map(Linear::zero_guesses)
            .map(|time| Real::of(time).shifted(-self.exponent))
            .collect()
    }

    /// Goes along the path in stretches, halving each that meets an obstacle until it is about as
    /// small as that obstacle. So only those near the path, and before the first contact, are tested.
    fn watch_obstacles(&mut self) {
        let (solver, path) = (self.solver, self.path.clone());
        let (world, body) = (&solver.world, solver.world.scenario().extent());

        let (start, unit) = (path.time.approximate(), libm::scalbn(1.0, self.exponent));
        let (mut stretches, mut tested) = (vec![[0.0, 1.0]], Vec::new());
        while let Some([early, late]) = stretches.pop() {
            let late = f64::min(late, self.ending.x.approximate() * (1.0 + BOX_LEEWAY));
            if early > late {
                break;
            }
            let (bounds, times) =
                (bounds_of(&self.rough, early, late), [early, late].map(|x| start + x * unit));
            let is_new = |surface: usize| {
                solver.is_whole(surface) && !solver.rests_on(surface) && !tested.contains(&surface)
            };
            let Some(&first) = world.obstacles_near(&bounds, times, 1, is_new).first() else {
                continue;
            };
            let surface = world.scenario().surface(first);
            let widest =
                |[low, high]: Bounds| (0..3).map(|axis| high[axis] - low[axis]).fold(0.0, f64::max);
            let moved = widest(bounds)
                + truearc_model::vector::length(surface.velocity) * (late - early) * unit;
            let middle = (early + late) / 2.0;
            if surface.shape.bounds(&body).is_some_and(|own| moved > widest(own))
                && late - early > late * BOX_LEEWAY * 8.0
            {
                stretches.extend([[middle, late], [early, middle]]);
                continue;
            }
            for surface in world.obstacles_near(&bounds, times, usize::MAX, is_new) {
                tested.push(surface);
                for contact in world.features(surface) {
                    self.watch_feature(&contact, early);
                }
            }
        }
    }

    /// A guard that ends within its error of zero is a tie, unless its form explains that. If it is
    /// falling, it has arrived.
    fn find_arrivals(&mut self) {
        let (solver, x) = (self.solver, self.ending.x.clone());
        let time = || solver.time() + x.shifted(self.exponent);
        let position = || {
            self.path
                .position
                .each_ref()
                .map(|part| Expr::Constant(Watched::new(part, 0).rounded_at(&x)))
        };
        self.ending.arrivals.extend(self.ending.trigger.map(|(id, _)| id));
        if self.grazes.iter().any(|graze| *graze <= x) {
            self.judge.note_tie();
        }
        for (id, watched, region) in self.watched.iter().filter(|_| !x.is_zero()) {
            let trigger = self.ending.trigger.map(|(id, _)| id);
            let Some(end) = (Some(*id) != trigger).then(|| watched.at(&x)) else { continue };
            if self.judge.sign_of(&end, true).is_ne() || !self.is_within(region, &x) {
                continue;
            }
            let change = Ball { value: watched.polynomial.derivative().at(&x) * &x, ..end };
            let is_turn = matches!(id, GuardId::Turn(_));
            let is_falling = self.judge.certain_sign(&change) == Some(Ordering::Less);
            // A panel ends just where a guard falls if the forces have a corner there.
            let is_first = trigger.is_none() && is_falling && self.judge.is_steep(&change);
            if !is_turn && is_first && solver.is_clear_of_cues(&time()) {
                self.ending.trigger = Some((*id, 0));
            } else if !is_turn && !solver.is_surely_due(*id, trigger, &position(), &time()) {
                self.judge.note_tie();
            }
            if is_turn || is_falling {
                self.ending.arrivals.push(*id);
            }
            self.ending.needs_instant = true;
        }
    }
}

/// The guard that a vector has not turned square to the way that it starts.
fn turn<A: Kernels>(
    contact: Option<ContactId>,
    vector: Vec3<A>,
    judge: &Judge,
) -> Option<Guard<A>> {
    let term = |order: usize| {
        vector.each_ref().map(|part| Expr::Constant(Ball { radius: 0.0, ..part.term(order) }))
    };
    let start = term((0..JUDGED_ORDERS).find(|&order| judge.has_length(&vector, order))?);
    Some(Guard { id: GuardId::Turn(contact), value: dot(&vector::normalized(&start), &vector) })
}

/// A box around a polynomial path between two points: its value and slope in the middle, and a
/// bound on its second derivative.
fn bounds_of(path: &[Vec<f64>; 3], early: f64, late: f64) -> Bounds {
    let (middle, half) = ((early + late) / 2.0, (late - early) / 2.0);
    let spreads = path.each_ref().map(|terms| {
        let horner = |x: f64, term: fn(f64) -> f64| {
            terms.iter().rev().fold([0.0; 3], |[value, slope, bend], &next| {
                [value * x + term(next), slope * x + value, bend * x + slope]
            })
        };
        let ([value, slope, _], [size, _, bend]) =
            (horner(middle, |term| term), horner(late, f64::abs));
        (value, (slope.abs() + bend * half) * half + BOX_LEEWAY * size)
    });
    [-1.0, 1.0].map(|sign| spreads.map(|(value, spread)| value + sign * spread))
}
