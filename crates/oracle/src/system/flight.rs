//! An island's flight in one mode. A variable whose acceleration is steady follows one parabola, and
//! the others follow the mode's tape from panel to panel.

use std::array::from_fn;
use std::collections::BTreeMap;
use std::sync::Arc;

use truearc_math::expression::{Expr, Gradient, JUDGED_ORDERS};
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_math::num::quad::Quad;
use truearc_math::num::real::Real;
use truearc_math::polynomial::Polynomial;

use super::assembly::Assembly;
use super::estimate::{Estimate, NO_ERROR, Value, add_scaled};
use super::mode::Mode;
use super::path::{Piece, Series, Terms};
use super::pose::{ANGLE, Place, SLOTS, TURN};
use crate::judge::Judge;
use crate::law::{SPIN, VELOCITY};
use crate::tape::{Equations, Expansion, Opening, Tape};

/// A panel's errors are estimated over at least this share of its reach.
const LEAST_SPAN: f64 = 1.0 / 16.0;

/// A piece for each body, and how long they hold, unless that is for ever.
type Stretch<A> = (Vec<Piece<A>>, Option<Real<A>>);

struct Parabola<A> {
    terms: [Value<A>; 3],
    series: Arc<Series<A>>,
}

/// What a stretch of a panel makes of the loadings of a variable, and the rounding that it adds.
struct Carried {
    loadings: Gradient,
    rounding: f64,
}

struct Taped<A> {
    expansion: Expansion<A>,
    /// For each of the tape's variables. The time has none.
    places: Vec<Option<Place>>,
    start: Real<A>,
    /// Up to the end of the panel, which is at this argument.
    carried: (f64, Vec<Carried>),
}

pub(super) struct Flight<A> {
    pub(super) mode: Mode<A>,
    parabolas: BTreeMap<Place, Parabola<A>>,
    taped: Option<Box<Taped<A>>>,
}

impl<A: Kernels> Flight<A> {
    pub(super) fn unlaunched(mode: Mode<A>) -> Self {
        Self { mode, parabolas: BTreeMap::new(), taped: None }
    }

    /// From the present instant. The errors are then those at a set time: an error δt in the time
    /// of the instant moves each variable by its rate times -δt.
    pub(super) fn new(
        mode: Mode<A>,
        assembly: &Assembly<A>,
        estimate: &mut Estimate<A>,
        judge: &Judge,
    ) -> Self {
        let unknowns = estimate.unknowns(assembly, mode.island);
        let opening = Mode::opening(assembly, &unknowns, &mode.balance(assembly, &unknowns));
        let bodies = &assembly.islands[mode.island];
        let is_still = is_still(&opening, bodies, estimate, judge);
        let (mut flight, late) = (Self::unlaunched(mode), estimate.time.loadings);
        for (&body, equations) in bodies.iter().zip(opening.equations().chunks(SLOTS)) {
            let rates: [Expr<A>; SLOTS] =
                from_fn(|slot| if is_still { Expr::of(0.0) } else { equations[slot][1].clone() });
            for (value, rate) in estimate.bodies[body].iter_mut().zip(&rates) {
                add_scaled(&mut value.loadings, -rate.approximate(), &late);
            }
            flight.find_parabolas(body, &rates, assembly, estimate);
        }
        if flight.needs_tape(assembly) {
            flight.taped = Some(flight.tape(&opening, 0, assembly, estimate, judge));
        }
        flight
    }

    fn needs_tape(&self, assembly: &Assembly<A>) -> bool {
        assembly.islands[self.mode.island].iter().any(|&body| {
            let slots = &assembly.members[body].slots;
            (0..SLOTS).any(|slot| slots[slot] && !self.parabolas.contains_key(&(body, slot)))
        })
    }

    fn find_parabolas(
        &mut self,
        body: usize,
        rates: &[Expr<A>; SLOTS],
        assembly: &Assembly<A>,
        estimate: &mut Estimate<A>,
    ) {
        let (values, zero) = (estimate.bodies[body].clone(), || Value::exact(Real::zero()));
        let mut found: [Option<[Value<A>; 3]>; SLOTS] = from_fn(|_| None);
        for slot in (VELOCITY..TURN).filter(|&slot| matches!(rates[slot], Expr::Constant(_))) {
            let acceleration = estimate.value_of(&rates[slot]);
            let half = Value {
                number: acceleration.number.shifted(-1),
                loadings: acceleration.loadings.map(|part| part / 2.0),
            };
            let is_angle = slot == TURN - 1 && assembly.dimensions() == 2;
            if let Some(integral) =
                if slot < SPIN { Some(slot - VELOCITY) } else { is_angle.then_some(ANGLE) }
            {
                found[integral] = Some([values[integral].clone(), values[slot].clone(), half]);
            }
            found[slot] = Some([values[slot].clone(), acceleration, zero()]);
        }
        if (SPIN..TURN).all(|slot| values[slot].is_exactly_zero() && rates[slot].is_always(0.0)) {
            (TURN..SLOTS)
                .for_each(|slot| found[slot] = Some([values[slot].clone(), zero(), zero()]));
        }
        for (slot, terms) in found.into_iter().enumerate() {
            let Some(terms) = terms.filter(|_| assembly.members[body].slots[slot]) else {
                continue;
            };
            let count =
                terms.iter().rposition(|term| !term.is_exactly_zero()).map_or(1, |it| it + 1);
            let series = Arc::new(Series {
                start: estimate.time.number.clone(),
                exponent: 0,
                terms: Terms::Parabola(Polynomial(
                    terms[..count].iter().map(|it| it.number.clone()).collect(),
                )),
                radii: from_fn(|n| terms.get(n).map_or(0.0, |it| estimate.error(&it.loadings))),
            });
            self.parabolas.insert((body, slot), Parabola { terms, series });
        }
    }

    fn tape(
        &self,
        opening: &Opening<A>,
        exponent: i32,
        assembly: &Assembly<A>,
        estimate: &Estimate<A>,
        judge: &Judge,
    ) -> Box<Taped<A>> {
        let bodies = &assembly.islands[self.mode.island];
        let place = |index: usize| Some((*bodies.get(index / SLOTS)?, index % SLOTS));
        let is_wanted = |index| place(index).is_some_and(|it| !self.parabolas.contains_key(&it));
        let clock = SLOTS * bodies.len();
        let tape =
            Tape::of(&Equations { opening, clock, is_wanted: &is_wanted, guards: &[] }, judge);
        let mut taped = Box::new(Taped {
            places: tape.indices.iter().map(|&index| place(index)).collect(),
            expansion: Expansion::new(tape, estimate.aim, exponent),
            start: Real::zero(),
            carried: Default::default(),
        });
        taped.take_up(estimate);
        taped
    }

    /// Goes on from the end of a panel. A tape is made afresh if it no longer suits.
    pub(super) fn resume(&mut self, assembly: &Assembly<A>, estimate: &Estimate<A>, judge: &Judge) {
        let Some(taped) = &mut self.taped else { return };
        if !taped.expansion.tape().is_at_corner {
            taped.take_up(estimate);
            if !taped.expansion.is_stale() {
                return;
            }
        }
        let (exponent, unknowns) =
            (taped.expansion.exponent, estimate.unknowns(assembly, self.mode.island));
        let opening = Mode::opening(assembly, &unknowns, &self.mode.balance(assembly, &unknowns));
        self.taped = Some(self.tape(&opening, exponent, assembly, estimate, judge));
    }

    /// Each body's piece from now on, and the time for which they hold, which is at most about
    /// what `remains`. `None` if the series do not converge.
    pub(super) fn pieces(
        &mut self,
        assembly: &Assembly<A>,
        estimate: &mut Estimate<A>,
        remains: f64,
        is_first: bool,
    ) -> Option<Stretch<A>> {
        let bodies = &assembly.islands[self.mode.island];
        let piece = |_| Piece {
            start: estimate.time.number.clone(),
            doubt: estimate.error(&estimate.time.loadings),
            is_first,
            series: Default::default(),
        };
        let (mut pieces, mut length): (Vec<Piece<A>>, _) =
            (bodies.iter().map(piece).collect(), None);
        if let Some(taped) = self.taped.as_mut().filter(|taped| !taped.places.is_empty()) {
            length = Some(taped.expand(estimate, remains, &mut pieces)?);
        }
        for (piece, &body) in pieces.iter_mut().zip(bodies) {
            for (&(_, slot), parabola) in self.parabolas.range((body, 0)..(body, SLOTS)) {
                piece.series[slot] = Some(parabola.series.clone());
            }
        }
        Some((pieces, length))
    }

    /// Moves the bodies along their last pieces to the estimate's time, taken as a set one.
    pub(super) fn arrive(&mut self, estimate: &mut Estimate<A>) {
        let time = estimate.time.number.clone();
        estimate.steps += 1.0;
        if let Some(taped) =
            self.taped.as_mut().filter(|it| it.start != time && !it.places.is_empty())
        {
            let x = (&time - &taped.start).shifted(-taped.expansion.exponent);
            let (end, kept) = std::mem::take(&mut taped.carried);
            let carried =
                if x.approximate() == end { kept } else { taped.carry(estimate, x.approximate()) };
            taped.expansion.advance(&x);
            let values = taped.places.iter().zip(taped.expansion.point());
            for ((place, number), Carried { loadings, rounding }) in values.zip(carried) {
                if let Some(place) = place.filter(|it| !self.parabolas.contains_key(it)) {
                    estimate.put(place, Value { number: number.clone(), loadings }, rounding);
                }
            }
        }
        for (&place, Parabola { terms, series }) in &self.parabolas {
            if !terms[1..].iter().all(Value::is_exactly_zero) {
                let (elapsed, terms) = (Expr::Constant(series.argument(&time)), terms.iter().rev());
                estimate
                    .set(place, &terms.fold(Expr::of(0.0), |sum, it| sum * &elapsed + it.seeded()));
            }
        }
    }
}

/// Whether every body is exactly at rest, and stays so.
fn is_still<A: Kernels>(
    opening: &Opening<A>,
    bodies: &[usize],
    estimate: &Estimate<A>,
    judge: &Judge,
) -> bool {
    let rates = || opening.equations()[..SLOTS * bodies.len()].iter().map(|[_, rate]| rate);
    let is_at_rest =
        |&body: &usize| estimate.bodies[body][VELOCITY..TURN].iter().all(Value::is_exactly_zero);
    let terms = |order: usize| {
        opening.extend_to(order);
        rates().map(move |rate| rate.term(order))
    };
    let is_zero = |term: Ball<A>, expected: bool| judge.sign_of(&term, expected).is_eq();
    bodies.iter().all(is_at_rest)
        && [true, false].into_iter().all(|expected| {
            (0..JUDGED_ORDERS).all(|order| terms(order).all(|term| is_zero(term, expected)))
        })
}

impl<A: Kernels> Taped<A> {
    fn take_up(&mut self, estimate: &Estimate<A>) {
        self.start = estimate.time.number.clone();
        for (value, place) in self.expansion.point().iter_mut().zip(&self.places) {
            let known = place.map_or(&estimate.time, |(body, slot)| &estimate.bodies[body][slot]);
            value.clone_from(&known.number);
        }
        self.expansion.linearize();
    }

    /// Gives the island's pieces the series of the next panel, and returns its length in time.
    fn expand(
        &mut self,
        estimate: &mut Estimate<A>,
        remains: f64,
        pieces: &mut [Piece<A>],
    ) -> Option<Real<A>> {
        let reach = self.expansion.expand(f64::INFINITY)?;
        let exponent = self.expansion.exponent;
        let span = libm::scalbn(2.0 * remains, -exponent).clamp(LEAST_SPAN * reach, reach);
        let mut panels = self.expansion.panels(self.places.len(), 1);
        self.expansion.keep(&mut panels, Real::zero());
        let panels = Arc::new(panels);
        estimate.has_taken_panels = true;
        self.carried = (span, self.carry(estimate, span));
        for (index, (place, carried)) in self.places.iter().zip(&self.carried.1).enumerate() {
            let Some((body, slot)) = *place else { continue };
            let first = estimate.error(&estimate.bodies[body][slot].loadings);
            // No term errs by more than the whole series does over the panel (Cauchy's estimate).
            let mut most = first.max(estimate.error(&carried.loadings)) * reach / span;
            let radii = from_fn(|n| {
                most /= if n == 0 { 1.0 } else { reach };
                if n == 0 { first } else { most }
            });
            let (terms, order) =
                (Terms::Panel(panels.clone(), index), self.expansion.tape().indices[index] / SLOTS);
            pieces[order].series[slot] =
                Some(Arc::new(Series { start: self.start.clone(), exponent, terms, radii }));
        }
        Some(Real::of(span).shifted(exponent))
    }

    /// Carries the errors up to `x`, by the Jacobian half way there.
    fn carry(&mut self, estimate: &mut Estimate<A>, x: f64) -> Vec<Carried> {
        let (time, expansion) = (libm::scalbn(x, self.expansion.exponent), &mut self.expansion);
        let mut added = vec![Quad::ZERO; expansion.width()];
        expansion.measure(x, &mut added);
        expansion.advance(&Real::of(x / 2.0));
        expansion.linearize_roughly();
        let roundings: Vec<f64> = (0..self.places.len())
            .map(|place| added[place / 4].0[place % 4] + 2.0 * expansion.rate_error(place) * time)
            .collect();
        let transition = expansion.transition(time, true);
        let carry = |(row, rounding): (usize, f64)| {
            let mut loadings = NO_ERROR;
            for (column, place) in self.places.iter().enumerate() {
                if let Some((body, slot)) = *place {
                    let before = &estimate.bodies[body][slot].loadings;
                    add_scaled(&mut loadings, transition.get(row, column), before);
                }
            }
            estimate.add_error(&mut loadings, rounding);
            Carried { loadings, rounding }
        };
        roundings.into_iter().enumerate().map(carry).collect()
    }
}
