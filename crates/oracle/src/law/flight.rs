//! A flight under steady forces, whatever the law, and its start as polynomials.

use std::array::from_fn;

use truearc_math::expression::vector::Vec3;
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_math::num::real::Real;
use truearc_math::num::triple::Triple;
use truearc_math::polynomial::Polynomial;

use super::body::{Body, Jacobian, TIME, VELOCITY};
use super::fading_form::Fading;
use super::motion::Motion;
use super::parabola::Parabola;
use crate::tape::Panels;

/// What acts on a body, less the part that surfaces, a cap or held buttons take up.
#[derive(Clone, Debug)]
pub(crate) struct Forces<A> {
    pub(super) force: Triple<A>,
    /// The rate of whatever is linear in the velocity.
    pub(super) rate: Triple<A>,
    /// The wind along the free directions, and the body's own velocity along the others.
    pub(super) wind: Triple<A>,
    /// Axes whose velocity cannot change.
    pub(super) fixed: [bool; 3],
    errors: [f64; 3],
}

#[derive(Clone, Debug)]
pub(crate) struct Flight<A> {
    pub(crate) axes: [Motion<A>; 3],
    /// The velocity of each is the spin about that axis.
    pub(crate) spin: Option<Box<[Motion<A>; 3]>>,
    /// How long the formulas hold; `None` for as long as the forces do.
    pub(crate) length: Option<Real<A>>,
    /// The error of the force behind each of [`Flight::motions`].
    pub(crate) force_errors: [f64; 6],
    /// What a tape has yet to give.
    pub(crate) unsolved: Option<Box<Unsolved<A>>>,
}

/// The part of a flight that has no closed form.
#[derive(Clone, Debug)]
pub(crate) struct Unsolved<A> {
    /// Which of [`Flight::motions`] are only stand-ins.
    pub(crate) motions: [bool; 6],
    /// The closed form of an axis's velocity, where only its position lacks one.
    pub(crate) velocities: [Option<Fading<A>>; 3],
    /// The time that a panel may last.
    pub(crate) longest: f64,
}

impl<A> Unsolved<A> {
    pub(crate) fn nothing() -> Self {
        Self { motions: [false; 6], velocities: [None, None, None], longest: f64::INFINITY }
    }
}

/// The start of a flight, as polynomials in x = time / 2^`exponent`, for x up to `end`.
pub(crate) struct Span<A> {
    pub(crate) exponent: i32,
    pub(crate) end: Real<A>,
    /// The velocity on each axis, then any spin.
    pub(crate) rates: Vec<Polynomial<A>>,
}

impl<A: Kernels> Forces<A> {
    pub(crate) fn new(
        force: &Vec3<A>,
        rate: &[Ball<A>; 3],
        wind: &Vec3<A>,
        fixed: [bool; 3],
    ) -> Self {
        let values = |vector: &Vec3<A>| vector.each_ref().map(|part| part.ball().value.clone());
        Self {
            force: values(force),
            rate: rate.each_ref().map(|rate| rate.value.clone()),
            wind: values(wind),
            fixed,
            errors: force.each_ref().map(|part| part.ball().radius),
        }
    }

    /// One axis as it would move with no drag.
    #[inline(always)]
    pub(super) fn parabola(&self, axis: usize, body: &Body<A>) -> Parabola<A> {
        Parabola {
            position: body.position[axis].clone(),
            velocity: body.velocity[axis].clone(),
            acceleration: self.force[axis].clone(),
        }
    }
}

impl<A: Kernels> Flight<A> {
    #[inline(always)]
    pub(super) fn endless(axes: [Motion<A>; 3], forces: &Forces<A>) -> Self {
        let force_errors = from_fn(|index| forces.errors.get(index).copied().unwrap_or(0.0));
        Self { axes, spin: None, length: None, force_errors, unsolved: None }
    }

    /// A flight that is left wholly to a tape.
    pub(crate) fn general(has_spin: bool) -> Self {
        let still = |_| {
            let (position, velocity, acceleration) = (Real::zero(), Real::zero(), Real::zero());
            Motion::Parabola(Parabola { position, velocity, acceleration })
        };
        let motions = from_fn(|index| index < 3 || has_spin);
        Self {
            axes: from_fn(still),
            spin: has_spin.then(|| Box::new(from_fn(still))),
            length: None,
            force_errors: [0.0; 6],
            unsolved: Some(Box::new(Unsolved { motions, ..Unsolved::nothing() })),
        }
    }

    /// The flight with no drag, for a law to replace the axes that it acts on.
    #[inline(always)]
    pub(super) fn without_drag(body: &Body<A>, forces: &Forces<A>) -> Self {
        Self::endless(from_fn(|axis| Motion::Parabola(forces.parabola(axis, body))), forces)
    }

    /// The three axes, then any three of the spin.
    pub(crate) fn motions(&self) -> impl Iterator<Item = &Motion<A>> {
        self.axes.iter().chain(self.spin.iter().flat_map(|spin| &**spin))
    }

    pub(crate) fn motion_mut(&mut self, index: usize) -> &mut Motion<A> {
        let spin = self.spin.iter_mut().flat_map(|spin| &mut **spin);
        self.axes.iter_mut().chain(spin).nth(index).expect("the flight has that motion")
    }

    /// The series that its motions with no closed form share.
    #[inline(always)]
    pub(crate) fn panels(&self) -> Option<&Panels<A>> {
        self.motions().find_map(|motion| match motion {
            Motion::Panel(panel) => Some(&*panel.panels),
            _ => None,
        })
    }

    /// The first span, of at most `length`. While an exponential still shows beside `speeds`, the
    /// largest speed and spin so far, it lasts about one decay time.
    pub(crate) fn span(&self, length: &Real<A>, speeds: [f64; 2]) -> Span<A> {
        let length = self.length.clone().map_or(length.clone(), |own| own.min(length.clone()));
        let rates = self
            .motions()
            .enumerate()
            .filter_map(|(index, motion)| motion.visible_rate(speeds[index / 3]));
        let covering = if length.is_zero() { 0 } else { (length.bits() + 0.1).ceil() as i32 };
        let exponent =
            rates.map(|rate| -libm::ilogb(rate.max(f64::MIN_POSITIVE))).fold(covering, i32::min);
        let series = |(index, motion): (usize, &Motion<A>)| {
            motion.velocity_series(exponent, speeds[index / 3])
        };
        Span {
            exponent,
            end: length.shifted(-exponent).min(Real::of(1.0)),
            rates: self.motions().enumerate().map(series).collect(),
        }
    }

    /// How errors grow over `time`, each motion taken by itself.
    pub(crate) fn transition(&self, time: &Real<A>) -> Jacobian {
        let mut jacobian = Jacobian::identity();
        for (index, motion) in self.motions().enumerate() {
            let ([position, velocity], rate) = (motion.transition(time), VELOCITY + index);
            jacobian[(rate, rate)] = velocity[1];
            for (row, slopes) in
                [(index, position), (rate, velocity)].into_iter().filter(|_| index < 3)
            {
                for (column, slope) in [index, rate, TIME].into_iter().zip(slopes) {
                    jacobian[(row, column)] = slope;
                }
            }
        }
        jacobian
    }
}
