//! One stretch of a solved trajectory, and its values rounded to `f64`.

use truearc_math::kernels::{DecayIntegrals, Kernels};
use truearc_math::num::cpu::fastest;
use truearc_math::num::dd::{Dd, power_of_two};
use truearc_math::num::quad::{Compensated, Quad, Simd, with_simd};
use truearc_math::num::real::Real;
use truearc_math::num::wide::Wide;
use truearc_model::state::State;

use crate::decay::{Decays, Remnant};
use crate::judge::Halt;
use crate::law::{
    Errors, Evaluated, ExactParabola, Flight, Linear, Motion, Panel, SPIN, TIME, VELOCITY,
};
use crate::margins::{BLUR_BITS, FAINT_BITS, FORMULA, MIDPOINT_BITS};
use crate::problem::Units;
use crate::tape::Panels;

#[derive(Clone, Debug)]
pub(super) struct Piece<A> {
    pub(super) start: Real<A>,
    pub(super) end: Real<A>,
    pub(super) flight: Flight<A>,
    /// An error of 1, with its slack, is 2 to this power.
    pub(super) unit: i32,
    /// The errors of `start` and `end`, where the motion changes then.
    pub(super) time_errors: [f64; 2],
    /// The errors that each of the flight's motions starts with.
    pub(super) errors: [Errors; 6],
    /// For each of its panels and each four of their variables: the errors at the panel's start, and
    /// how fast they grow with its argument.
    pub(super) panel_errors: Vec<[Quad; 2]>,
    pub(super) exact: [Option<ExactParabola>; 3],
    pub(super) decays: Decays<A>,
    /// The most bits by which a term in `start` or `end` has decayed.
    pub(super) time_depth: f64,
}

/// Rounds values to `f64` in the scenario's own units.
#[derive(Clone, Copy)]
pub(super) struct Rounder {
    pub(super) units: Units,
    /// The bits that the precision has beyond what a tie needs. With 0 or more, a value within its
    /// error of a midpoint or of zero is on it, but for what has decayed.
    pub(super) spare_bits: f64,
}

impl Rounder {
    /// Sets one of a state's variables, and says whether the rounding was decided.
    pub(super) fn set<A: Kernels>(
        self,
        state: &mut State,
        index: usize,
        [value, error]: [&Real<A>; 2],
        remnant: impl FnOnce() -> Remnant<A>,
    ) -> bool {
        let exponent = self.units.of_variable(index);
        let (value, error) = (value.shifted(exponent), error.shifted(exponent));
        let rounded = value.rounded_within(&error).or_else(|| {
            (self.spare_bits >= 0.0).then_some(())?;
            round_tie(&value, &error, remnant().shifted(exponent))
        });
        *slot(state, index) = rounded.unwrap_or_else(|| value.rounded());
        rounded.is_some()
    }
}

/// Rounds a value that is within its error of zero or a midpoint, at a precision that accepts ties.
#[cold]
pub(super) fn round_tie<A: Kernels>(
    value: &Real<A>,
    error: &Real<A>,
    remnant: Remnant<A>,
) -> Option<f64> {
    let (low, high) = ((value - error).rounded(), (value + error).rounded());
    let is_midpoint = low.next_up() == high
        && *error < value.abs().shifted(-(f64::MANTISSA_DIGITS as i32) - MIDPOINT_BITS);
    match remnant {
        Remnant::Unknown => None,
        Remnant::Term { value: term, error: own }
            if !is_midpoint && (value - &term).abs() <= error + &own =>
        {
            term.rounded_within(&own)
        }
        Remnant::Term { value: term, .. } if term.abs() <= error * 2.0 => {
            is_midpoint.then_some(if term > 0.0 { high } else { low })
        }
        _ if value.abs() <= *error => Some(0.0),
        _ => is_midpoint.then_some(if low.to_bits() & 1 == 0 { low } else { high }),
    }
}

/// Whether a value is not zero, but has so few digits right that it may be in doubt by chance.
pub(super) fn is_blurred<A: Kernels>(value: &Real<A>, error: &Real<A>) -> bool {
    value.abs() > *error && value.abs() < error.shifted(BLUR_BITS)
}

pub(super) fn slot(state: &mut State, index: usize) -> &mut f64 {
    match index {
        ..VELOCITY => &mut state.position[index],
        VELOCITY..SPIN => &mut state.velocity[index - VELOCITY],
        SPIN..TIME => &mut state.spin.get_or_insert_default()[index - SPIN],
        _ => &mut state.time,
    }
}

impl<A: Kernels> Piece<A> {
    /// One of the flight's motions, `elapsed` after the start.
    pub(super) fn evaluate(
        &self,
        index: usize,
        motion: &Motion<A>,
        elapsed: &Real<A>,
    ) -> Evaluated<A> {
        let Motion::Panel(Panel { panels, position, velocity, .. }) = motion else {
            return motion.at(elapsed, &self.errors[index]);
        };
        let (panel, x) = panels.locate(elapsed);
        let error = |place: usize| {
            let [start, growth] = self.panel_errors[panel * panels.width() + place / 4];
            x.weighed(growth.0[place % 4]) + start.0[place % 4]
        };
        let places = [*position, Some(*velocity)];
        Evaluated {
            values: places.map(|it| it.map_or(Real::zero(), |it| panels.value(panel, it, &x))),
            errors: places.map(|place| place.map_or(Real::zero(), error)),
        }
    }

    /// Why a state of this piece could not be rounded, once so many bits were `lost`.
    pub(super) fn doubt(&self, seconds: f64, units: Units, lost: u32) -> Halt {
        let elapsed = units.time(seconds) - &self.start;
        let has_blurred = |(index, motion): (usize, &Motion<A>)| {
            let Evaluated { values, errors } = self.evaluate(index, motion, &elapsed);
            values
                .iter()
                .zip(errors)
                .any(|(value, error)| is_blurred(value, &error.shifted(self.unit)))
        };
        if self.flight.motions().enumerate().any(has_blurred) {
            return Halt::Blurred { time: seconds };
        }
        Halt::Tie { time: seconds, lost }
    }

    /// Whether the error of an event's time leaves it open which side of it `time` is on.
    fn is_at_edge(&self, time: &Real<A>) -> bool {
        [&self.start, &self.end].into_iter().zip(self.time_errors).any(|(edge, error)| {
            error > 0.0 && (edge - time).abs() <= Real::of(error).shifted(self.unit)
        })
    }

    /// Whether `time` is surely within the piece, or on its edge by a tie.
    pub(super) fn surely_holds(&self, time: &Real<A>, rounder: Rounder) -> bool {
        rounder.spare_bits >= self.time_depth || !self.is_at_edge(time)
    }

    /// Sets the state's values from its time, and says whether every rounding was decided.
    pub(super) fn fill(&self, state: &mut State, rounder: Rounder) -> bool {
        let time = rounder.units.time(state.time);
        let (elapsed, mut is_decided) = (&time - &self.start, self.surely_holds(&time, rounder));
        for (index, motion) in self.flight.motions().enumerate() {
            if index >= 3 || index < state.dimensions {
                is_decided &= self.fill_motion(index, motion, &elapsed, state, rounder);
            }
        }
        is_decided
    }

    #[inline(never)]
    fn fill_motion(
        &self,
        index: usize,
        motion: &Motion<A>,
        elapsed: &Real<A>,
        state: &mut State,
        rounder: Rounder,
    ) -> bool {
        let Evaluated { values, errors } = self.evaluate(index, motion, elapsed);
        let mut set = |part: usize| {
            let variable = part * VELOCITY + index;
            let remnant =
                || self.decays.remnant(variable, &(&self.start + elapsed), rounder.spare_bits);
            rounder.set(state, variable, [&values[part], &errors[part].shifted(self.unit)], remnant)
        };
        let is_decided = (index >= 3 || set(0)) & set(1);
        is_decided
            || (index < 3
                && rounder.units == Units::default()
                && fill_exactly(&self.exact[index], index, state))
    }
}

#[inline(always)]
fn fill_exactly(exact: &Option<ExactParabola>, axis: usize, state: &mut State) -> bool {
    let found = exact.as_ref().and_then(|exact| exact.rounded_at(state.time));
    found.map(|values| [state.position[axis], state.velocity[axis]] = values).is_some()
}

/// The closed forms of the fast path at one time, axis by axis.
pub(super) struct ClosedForms {
    elapsed: Real<Dd>,
    unit: f64,
    /// The last rate met, and its exponentials: axes usually share them.
    decay: Option<(Real<Dd>, DecayIntegrals<Dd>)>,
}

impl ClosedForms {
    #[inline(always)]
    pub(super) fn new(elapsed: Real<Dd>, unit: i32) -> Self {
        Self { elapsed, unit: power_of_two(unit), decay: None }
    }

    /// Sets one axis of the state, if its motion is a parabola or `linear` and both roundings are
    /// decided.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        state: &mut State,
        axis: usize,
        motion: &Motion<Dd>,
        start: &Errors,
    ) -> bool {
        let time = self.elapsed.approximate();
        let ((position, velocity), errors) = match motion {
            Motion::Parabola(parabola) => {
                (parabola.at(&self.elapsed), parabola.errors(time, start))
            }
            Motion::Linear(linear)
                if motion.faintest(time).is_some_and(|bits| bits < FAINT_BITS) =>
            {
                return self.fill_faint(state, axis, linear, start);
            }
            Motion::Linear(linear) => {
                let integrals = self.integrals(linear);
                (linear.at(integrals), linear.errors(time, integrals, start))
            }
            _ => return false,
        };
        let position = position.rounded_within(&errors[0].weighed(self.unit));
        let velocity = velocity.rounded_within(&errors[1].weighed(self.unit));
        position
            .zip(velocity)
            .map(|values| (state.position[axis], state.velocity[axis]) = values)
            .is_some()
    }

    /// For a velocity that has decayed past the range of a double-double.
    #[inline(never)]
    fn fill_faint(
        &self,
        state: &mut State,
        axis: usize,
        linear: &Linear<Dd>,
        start: &Errors,
    ) -> bool {
        let glide = &linear.velocity / &linear.rate;
        let error = start.position
            + start.velocity / linear.rate.approximate()
            + FORMULA * (linear.position.size() + glide.size());
        let position = (glide + &linear.position).rounded_within(&Real::of(error * self.unit));
        let decays = -(&linear.rate * &self.elapsed);
        let velocity = if decays < -1000.0 {
            Some(0.0)
        } else {
            let wide = |value: &Real<Dd>| Real(Wide::new(value.0, 0));
            let decay = Wide::exp(&wide(&decays));
            let error = start.velocity + FORMULA * linear.velocity.size() * (1.0 + decays.size());
            (wide(&linear.velocity) * &decay).rounded_within(&decay.weighed(error * self.unit))
        };
        position
            .zip(velocity)
            .map(|values| (state.position[axis], state.velocity[axis]) = values)
            .is_some()
    }

    #[inline(always)]
    fn integrals(&mut self, linear: &Linear<Dd>) -> &DecayIntegrals<Dd> {
        let known = match self.decay.take() {
            Some(known) if known.0 == linear.rate => known,
            _ => (linear.rate.clone(), linear.integrals(&self.elapsed)),
        };
        &self.decay.insert(known).1
    }
}

/// Samples evaluated together, which hides the latency of each one's steps.
const TOGETHER: usize = 4;
/// Room for the values that panels give to one state. The last four stay zero.
const PLACES: usize = 16;

/// Where the variables of a state are among those of a piece's panels.
struct Shown {
    places: [u8; TIME],
    /// For each four, 1 in the lanes that hold one of them.
    lanes: [Quad; PLACES / 4],
    /// A bit for each of the flight's motions that has a closed form, and is not just zero.
    closed_forms: u8,
}

impl Piece<Dd> {
    /// [`Piece::fill`] for up to 32 states in order of time. Bit i of the result is set if state i
    /// is undecided.
    pub(super) fn fill_all(&self, states: &mut [State]) -> u32 {
        let (shown, mut undecided) = (self.shown(), 0);
        match self.flight.panels() {
            Some(panels) => undecided = self.fill_from_panels(panels, &shown, states),
            None => states.iter_mut().for_each(|state| set(state, |_| 0.0)),
        }
        if self.time_errors != [0.0; 2] {
            for place in [0, states.len() - 1] {
                undecided |= u32::from(self.is_at_edge(&Real::of(states[place].time))) << place;
            }
        }
        if shown.closed_forms == 0 {
            return undecided;
        }
        let rounder = Rounder { units: Units::default(), spare_bits: f64::NEG_INFINITY };
        let is_closed = |(index, _): &(usize, &Motion<Dd>)| shown.closed_forms >> index & 1 == 1;
        fastest(
            #[inline(always)]
            || {
                for (place, state) in states.iter_mut().enumerate() {
                    let mut forms = ClosedForms::new(-&self.start + state.time, self.unit);
                    let mut is_decided = true;
                    for (axis, motion) in self.flight.axes.iter().enumerate().filter(is_closed) {
                        is_decided &= forms.fill(state, axis, motion, &self.errors[axis])
                            || fill_exactly(&self.exact[axis], axis, state)
                            || (!matches!(motion, Motion::Linear(_))
                                && self.fill_motion(axis, motion, &forms.elapsed, state, rounder));
                    }
                    let spins = (3..).zip(self.flight.spin.iter().flat_map(|spin| &**spin));
                    for (index, motion) in spins.filter(is_closed) {
                        is_decided &=
                            self.fill_motion(index, motion, &forms.elapsed, state, rounder);
                    }
                    undecided |= u32::from(!is_decided) << place;
                }
                undecided
            },
        )
    }

    #[inline(always)]
    fn shown(&self) -> Shown {
        let mut shown =
            Shown { places: [PLACES as u8 - 1; TIME], lanes: [Quad::ZERO; _], closed_forms: 0 };
        for (index, motion) in self.flight.motions().enumerate() {
            let Motion::Panel(Panel { position, velocity, .. }) = motion else {
                let Errors { position, velocity, force } = self.errors[index];
                let is_zero = position + velocity + force == 0.0 && motion.is_zero();
                shown.closed_forms |= u8::from(!is_zero) << index;
                continue;
            };
            let places = position.map(|place| (index, place));
            for (variable, place) in places.into_iter().chain([(VELOCITY + index, *velocity)]) {
                shown.places[variable] = place as u8;
                shown.lanes[place / 4].0[place % 4] = 1.0;
            }
        }
        shown
    }

    #[inline(never)]
    fn fill_from_panels(&self, panels: &Panels<Dd>, shown: &Shown, states: &mut [State]) -> u32 {
        with_simd!(|simd| {
            let (mut undecided, mut done) = (0, 0);
            let (mut panel, _) = panels.locate(&(-&self.start + states[0].time));
            while done < states.len() {
                let start = self.start.0 + panels.starts[panel].offset.0;
                let next = panels.starts.get(panel + 1).map(|next| &self.start + &next.offset);
                let is_within = |it: &&State| next.as_ref().is_none_or(|next| *next > it.time);
                let end = done + states[done..].iter().take_while(is_within).count();
                let mut sampler = Sampler {
                    piece: self,
                    panels,
                    shown,
                    panel,
                    start,
                    abridging: [Quad::ZERO; _],
                };
                let may_abridge = end - done >= TOGETHER;
                if may_abridge {
                    sampler.bound_abridging(simd, [done, end - 1].map(|it| states[it].time));
                }
                let mut is_abridged = may_abridge;
                while done < end {
                    let (rest, first) = (&mut states[done..end], done);
                    let (count, open) = match rest.len() {
                        1 => (1, sampler.fill::<1>(simd, rest, is_abridged)),
                        2 => (2, sampler.fill::<2>(simd, rest, is_abridged)),
                        3 => (3, sampler.fill::<3>(simd, rest, is_abridged)),
                        _ => (TOGETHER, sampler.fill::<TOGETHER>(simd, rest, is_abridged)),
                    };
                    if is_abridged && open != 0 {
                        is_abridged = false;
                        continue;
                    }
                    (undecided, done, is_abridged) =
                        (undecided | open << first, done + count, may_abridge);
                }
                panel += 1;
            }
            undecided
        })
    }
}

/// Sets each of a state's variables but its time.
#[inline(always)]
fn set(state: &mut State, value: impl Fn(usize) -> f64) {
    let vector = |first: usize| [value(first), value(first + 1), value(first + 2)];
    (state.position, state.velocity) = (vector(0), vector(VELOCITY));
    if let Some(spin) = &mut state.spin {
        *spin = vector(SPIN);
    }
}

/// One panel of a piece.
struct Sampler<'a> {
    piece: &'a Piece<Dd>,
    panels: &'a Panels<Dd>,
    shown: &'a Shown,
    panel: usize,
    start: Dd,
    /// For each four, what abridging its series adds to its errors.
    abridging: [Quad; PLACES / 4],
}

impl Sampler<'_> {
    #[inline(always)]
    fn argument(&self, time: f64) -> Dd {
        (-self.start + time).scaled(power_of_two(-self.panels.starts[self.panel].exponent))
    }

    /// For samples between two times.
    #[inline(always)]
    fn bound_abridging(&mut self, simd: impl Simd, [early, late]: [f64; 2]) {
        let x = self.argument(early).hi.abs().max(self.argument(late).hi.abs());
        for (four, error) in self.abridging[..self.panels.width()].iter_mut().enumerate() {
            *error = self.panels.abridging_error(simd, self.panel, four, x);
        }
    }

    /// Fills the first `N` states, and returns a bit for each with a rounding that is undecided.
    #[inline(always)]
    fn fill<const N: usize>(
        &self,
        simd: impl Simd,
        states: &mut [State],
        is_abridged: bool,
    ) -> u32 {
        let Self { piece, panels, shown, panel, .. } = *self;
        let (mut points, width) = ([Compensated::ZERO; N], panels.width());
        for (x, state) in points.iter_mut().zip(&*states) {
            *x = Compensated::splat(self.argument(state.time));
        }
        let (mut values, mut doubts) = ([[0.0; PLACES]; N], [Quad::ZERO; N]);
        for (four, errors) in piece.panel_errors[panel * width..][..width].iter().enumerate() {
            let unit = Quad::splat(power_of_two(piece.unit));
            let (found, four) =
                (panels.values(simd, panel, four, &points, is_abridged), four % (PLACES / 4));
            let added = if is_abridged { self.abridging[four] } else { Quad::ZERO };
            let (first, growth) = (simd.mul_add(errors[0], unit, added), simd.mul(errors[1], unit));
            for (sample, &Compensated { hi, lo }) in found.iter().enumerate() {
                let error = simd.mul_add(growth, points[sample].hi, first);
                let gap =
                    simd.sub(simd.add(hi, simd.add(lo, error)), simd.add(hi, simd.sub(lo, error)));
                doubts[sample] = simd.mul_add(gap, shown.lanes[four], doubts[sample]);
                // Adding zero takes the sign from a zero.
                values[sample].as_chunks_mut().0[four] = simd.add(simd.add(hi, lo), Quad::ZERO).0;
            }
        }
        let mut undecided = 0;
        for (sample, (state, values)) in states.iter_mut().zip(&values).enumerate() {
            set(state, |index| values[usize::from(shown.places[index]) % PLACES]);
            let Quad([a, b, c, d]) = doubts[sample];
            undecided |= u32::from((a + c) + (b + d) != 0.0) << sample;
        }
        undecided
    }
}
