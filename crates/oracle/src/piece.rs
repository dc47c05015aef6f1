//! One stretch of a solved trajectory, and its values rounded to `f64`.

use truearc_math::kernels::{DecayIntegrals, Kernels};
use truearc_math::lanes::{LANES, Lanes, horner_lanes};
use truearc_math::num::cpu::fastest;
use truearc_math::num::dd::{Dd, power_of_two};
use truearc_math::num::fma::mul_add;
use truearc_math::num::real::Real;
use truearc_math::num::wide::Wide;
use truearc_model::state::State;

use crate::decay::{Decays, Remnant};
use crate::law::{
    Errors, Evaluated, ExactParabola, Flight, Linear, Motion, Panel, SPIN, TIME, VELOCITY,
};
use crate::margins::{FAINT_BITS, FORMULA, MIDPOINT_BITS};
use crate::problem::Units;

#[derive(Clone, Debug)]
pub(super) struct Piece<A> {
    pub(super) start: Real<A>,
    pub(super) end: Real<A>,
    pub(super) flight: Flight<A>,
    /// An error of 1, with its slack, is 2 to this power.
    pub(super) unit: i32,
    /// The errors of `start` and `end`, where the motion changes then.
    pub(super) time_errors: [f64; 2],
    /// For each of the flight's motions: its errors at the start, and for a panel at the end too.
    pub(super) errors: [(Errors, [f64; 2]); 6],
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
fn round_tie<A: Kernels>(value: &Real<A>, error: &Real<A>, remnant: Remnant<A>) -> Option<f64> {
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
        let (start, end) = &self.errors[index];
        let Motion::Panel(panel, _) = motion else { return motion.at(elapsed, start) };
        let x = elapsed.shifted(-panel.exponent);
        let share =
            if elapsed.is_zero() { Real::zero() } else { elapsed / (&self.end - &self.start) };
        Evaluated {
            values: [panel.position.at(&x), panel.velocity.at(&x)],
            errors: [
                share.weighed(end[0]) + start.position,
                share.weighed(end[1]) + start.velocity,
            ],
        }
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

impl Piece<Dd> {
    /// [`Piece::fill`] for up to 32 states in order of time. Bit i of the result is set if state i
    /// is undecided.
    pub(super) fn fill_all(&self, states: &mut [State]) -> u32 {
        let (dimensions, rounder) = (
            states[0].dimensions,
            Rounder { units: Units::default(), spare_bits: f64::NEG_INFINITY },
        );
        fastest(
            #[inline(always)]
            || {
                let (mut undecided, mut has_closed_forms) = (0, false);
                for (axis, motion) in self.flight.axes[..dimensions].iter().enumerate() {
                    match (motion, states.len()) {
                        (Motion::Panel(panel, _), 1) => {
                            undecided |= self.fill_lanes::<1>(panel, axis, states)
                        }
                        (Motion::Panel(panel, _), _) => {
                            for (first, chunk) in (0..).step_by(LANES).zip(states.chunks_mut(LANES))
                            {
                                undecided |= self.fill_lanes::<LANES>(panel, axis, chunk) << first;
                            }
                        }
                        _ => has_closed_forms = true,
                    }
                }
                if self.time_errors != [0.0; 2] {
                    for place in [0, states.len() - 1] {
                        undecided |=
                            u32::from(self.is_at_edge(&Real::of(states[place].time))) << place;
                    }
                }
                if !has_closed_forms && self.flight.spin.is_none() {
                    return undecided;
                }
                for (place, state) in states.iter_mut().enumerate() {
                    let mut forms = ClosedForms::new(-&self.start + state.time, self.unit);
                    let mut is_decided = true;
                    for (axis, motion) in self.flight.axes[..dimensions].iter().enumerate() {
                        is_decided &= matches!(motion, Motion::Panel(..))
                            || forms.fill(state, axis, motion, &self.errors[axis].0)
                            || fill_exactly(&self.exact[axis], axis, state)
                            || (!matches!(motion, Motion::Linear(_))
                                && self.fill_motion(axis, motion, &forms.elapsed, state, rounder));
                    }
                    for (index, motion) in
                        (3..).zip(self.flight.spin.iter().flat_map(|spin| &**spin))
                    {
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
    fn fill_lanes<const N: usize>(
        &self,
        panel: &Panel<Dd>,
        axis: usize,
        states: &mut [State],
    ) -> u32 {
        let mut x = Lanes { hi: [0.0; N], lo: [0.0; N] };
        let (scale, unit) = (power_of_two(-panel.exponent), power_of_two(self.unit));
        for (lane, state) in states.iter().enumerate() {
            Dd { hi: x.hi[lane], lo: x.lo[lane] } = (-self.start.0 + state.time).scaled(scale);
        }
        let (start, end) = &self.errors[axis];
        let per_x = 1.0 / ((&self.end - &self.start).approximate() * scale).max(f64::MIN_POSITIVE);
        let mut undecided = 0;
        let mut round = |sum: Lanes<N>, start: f64, end: f64| {
            let (mut rounded, mut is_open) = ([0.0; N], [false; N]);
            for lane in 0..N {
                let error = mul_add(x.hi[lane] * per_x, end, start) * unit;
                rounded[lane] = sum.hi[lane] + (sum.lo[lane] - error);
                is_open[lane] = rounded[lane] != sum.hi[lane] + (sum.lo[lane] + error);
            }
            if is_open != [false; N] {
                for lane in (0..N).filter(|&lane| is_open[lane]) {
                    rounded[lane] = sum.hi[lane] + sum.lo[lane];
                    undecided |= 1 << lane;
                }
            }
            rounded
        };
        let position =
            round(horner_lanes(&panel.position.0, Dd::ROUGH_FROM + 1, &x), start.position, end[0]);
        let velocity =
            round(horner_lanes(&panel.velocity.0, Dd::ROUGH_FROM, &x), start.velocity, end[1]);
        for (lane, state) in states.iter_mut().enumerate() {
            (state.position[axis], state.velocity[axis]) =
                (position[lane] + 0.0, velocity[lane] + 0.0);
        }
        undecided & ((1 << states.len()) - 1)
    }
}
