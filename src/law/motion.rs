//! A flight under steady forces, whatever the law: its state, and its local polynomials.

use std::array::from_fn;

use super::{Body, Forces, Linear, Panel, Parabola};
use crate::num::cpu::fastest;
use crate::num::real::Real;
use crate::num::triple::Triple;
use crate::special::{Kernels, Polynomial};

/// One axis, as a function of the time since the flight began.
#[derive(Clone, Debug)]
pub(crate) enum Motion<A> {
    Parabola(Parabola<A>),
    Linear(Linear<A>),
    /// The sum of the two.
    Launch(Box<(Linear<A>, Parabola<A>)>),
    Panel(Panel<A>),
}

#[derive(Clone, Debug)]
pub(crate) struct Flight<A> {
    pub(crate) axes: [Motion<A>; 3],
    /// How long the formulas hold; `None` for as long as the forces do.
    pub(crate) length: Option<Real<A>>,
    /// The drag's rate λ where it varies: its axis (`None` for all), and its series in the time
    /// over 2^exponent.
    pub(crate) pulls: Vec<(Option<usize>, i32, Polynomial<A>)>,
}

/// Part of a flight, as polynomials in x = (time - `start`) / 2^`exponent`, for x up to `end`.
pub(crate) struct Span<A> {
    pub(crate) start: Real<A>,
    pub(crate) exponent: i32,
    pub(crate) end: Real<A>,
    pub(crate) position: [Polynomial<A>; 3],
    pub(crate) velocity: [Polynomial<A>; 3],
}

impl<A: Kernels> Motion<A> {
    /// Position and velocity.
    #[inline(always)]
    pub(crate) fn at(&self, time: &Real<A>) -> (Real<A>, Real<A>) {
        match self {
            Self::Parabola(parabola) => parabola.at(time),
            Self::Linear(linear) => linear.at(&linear.integrals(time)),
            Self::Launch(parts) => {
                let (glide, fall) = (parts.0.at(&parts.0.integrals(time)), parts.1.at(time));
                (glide.0 + fall.0, glide.1 + fall.1)
            }
            Self::Panel(panel) => panel.at(time),
        }
    }

    #[inline(always)]
    pub(crate) fn exponential(&self) -> Option<&Linear<A>> {
        match self {
            Self::Linear(linear) => Some(linear),
            Self::Launch(parts) => Some(&parts.0),
            _ => None,
        }
    }

    fn velocity_series(&self, start: &Real<A>, exponent: i32) -> Polynomial<A> {
        let line = |parabola: &Parabola<A>| {
            vec![parabola.at(start).1, parabola.acceleration.shifted(exponent)]
        };
        match self {
            Self::Parabola(parabola) => Polynomial(line(parabola)),
            Self::Linear(linear) => linear.velocity_series(start, exponent),
            Self::Launch(parts) => {
                let mut series = parts.0.velocity_series(start, exponent);
                series.accumulate(&Real::of(1.0), &line(&parts.1));
                series
            }
            // A flight with a panel has no exponential axis, so it is one span, starting at zero.
            Self::Panel(panel) => panel.velocity.stretched(exponent - panel.exponent),
        }
    }
}

impl<A: Kernels> Flight<A> {
    #[inline(always)]
    pub(super) fn endless(axes: [Motion<A>; 3]) -> Self {
        Self { axes, length: None, pulls: Vec::new() }
    }

    /// The flight with no drag, for a law to replace the axes that it acts on.
    #[inline(always)]
    pub(super) fn without_drag(body: &Body<A>, forces: &Forces<A>) -> Self {
        Self::endless(from_fn(|axis| Motion::Parabola(Parabola::on_axis(axis, body, forces))))
    }

    /// Position and velocity.
    pub(crate) fn at(&self, time: &Real<A>) -> (Triple<A>, Triple<A>) {
        fastest(
            #[inline(always)]
            || {
                let (mut position, mut velocity) =
                    (from_fn(|_| Real::zero()), from_fn(|_| Real::zero()));
                for (axis, motion) in self.axes.iter().enumerate() {
                    (position[axis], velocity[axis]) = motion.at(time);
                }
                (position, velocity)
            },
        )
    }

    /// Spans that cover the first `length` of the flight. While an exponential still shows, they
    /// last about one decay time; after that, one span covers the rest.
    pub(crate) fn spans(&self, length: &Real<A>) -> impl Iterator<Item = Span<A>> {
        let mut next_start = Some(Real::zero());
        std::iter::from_fn(move || {
            let start = next_start.take().filter(|start| start < length)?;
            let remaining = length - &start;
            let decaying = self
                .axes
                .iter()
                .filter_map(Motion::exponential)
                .filter(|linear| !linear.has_settled(&start));
            let covering = (remaining.bits() + 0.1).ceil() as i32;
            let exponent = decaying
                .map(|linear| -(linear.rate.bits() + 0.1).floor() as i32)
                .fold(covering, i32::min);
            next_start = Some(&start + Real::power_of_two(exponent));
            let velocity =
                self.axes.each_ref().map(|motion| motion.velocity_series(&start, exponent));
            let position = from_fn(|axis| {
                let from = match &self.axes[axis] {
                    Motion::Panel(panel) => panel.position.coefficient(0),
                    motion => motion.at(&start).0,
                };
                velocity[axis].integral(from, exponent)
            });
            Some(Span {
                end: remaining.shifted(-exponent).min(Real::of(1.0)),
                start,
                exponent,
                position,
                velocity,
            })
        })
    }
}

impl<A: Kernels> Span<A> {
    /// The time since the flight began.
    pub(crate) fn time(&self, x: &Real<A>) -> Real<A> {
        &self.start + x.shifted(self.exponent)
    }
}
