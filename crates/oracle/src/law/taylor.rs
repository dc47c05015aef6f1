//! The general law: any acceleration that is written as an [`Expr`], solved by Taylor series. The
//! other laws are its fast paths.

use std::array::from_fn;
use std::cell::Cell;

use truearc_math::expression::{ENDLESS, Expr, VARIABLES};
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_math::num::real::Real;
use truearc_math::polynomial::Polynomial;

use super::body::{Body, Freedom, Jacobian, Phase, SPIN, TIME, VELOCITY};
use super::flight::Flight;
use super::motion::Motion;
use super::panel::{self, Panel};
use super::parabola::Parabola;
use crate::margins::FORMULA;

/// The derivative of the velocity, then of the spin.
pub(crate) type Accelerations<A> = [Expr<A>; 6];

/// A panel is at most 2 to this power times its unit of time, and no less than the inverse, which
/// keeps the last terms of a double-double in range.
const UNIT_RANGE: i32 = 8;

/// A solution's series, in powers of the time over 2^`exponent`, grown one order at a time.
pub(crate) struct TaylorSeries<A> {
    phase: Phase<A>,
    accelerations: Accelerations<A>,
    unit: Ball<A>,
    order: Cell<usize>,
}

impl<A: Kernels> TaylorSeries<A> {
    /// `phase` is [`ENDLESS`] variables, and `accelerations` are formulas on them.
    pub(crate) fn new(phase: &Phase<A>, accelerations: Accelerations<A>, exponent: i32) -> Self {
        let unit = Ball { value: Real::power_of_two(exponent), radius: 0.0 };
        phase.time.push(unit.clone());
        Self { phase: phase.clone(), accelerations, unit, order: Cell::new(0) }
    }

    /// Each variable's term of order n + 1 is its derivative's of order n, over n + 1.
    pub(crate) fn extend_to(&self, order: usize) {
        for n in self.order.get()..order {
            let step = self.unit.quotient(&Ball::exact((n + 1) as f64));
            let derivatives = self.phase.velocity.iter().chain(&self.accelerations);
            let terms: Vec<Ball<A>> =
                derivatives.map(|derivative| derivative.term(n).product(&step)).collect();
            terms
                .into_iter()
                .enumerate()
                .for_each(|(index, term)| self.phase.get(index).push(term));
            self.order.set(n + 1);
        }
    }
}

/// One panel from `body`, trying 2^`exponent` first as the unit of time. A spin counts as small
/// beside the speed over `radius`. `None` if the series do not converge.
pub(crate) fn flight<A: Kernels>(
    body: &Body<A>,
    freedom: Freedom,
    radius: f64,
    mut exponent: i32,
    field: impl Fn(&Phase<A>) -> Option<Accelerations<A>>,
) -> Option<Flight<A>> {
    for _ in 0..A::precision() {
        let phase = body.variables(freedom, &[0.0; VARIABLES], ENDLESS);
        let expansion = TaylorSeries::new(&phase, field(&phase)?, exponent);
        expansion.extend_to(panel::order::<A>());
        let series: [Polynomial<A>; 6] =
            phase.rates().map(|rate| rate.polynomial(panel::order::<A>()));
        let sizes = |reach: f64| {
            let (speed, spin) = (size(&series[..3], reach), size(&series[3..], reach));
            [speed, if radius > 0.0 { spin.max(speed - libm::log2(radius)) } else { spin }]
        };
        let reach_for = |sizes: [f64; 2]| {
            let moving = series.iter().enumerate().filter(|(_, series)| series.0.len() > 1);
            let reaches =
                moving.map(|(index, series)| panel::reach_beside(&series.0, sizes[index / 3]));
            reaches.fold(f64::from(UNIT_RANGE), f64::min)
        };
        let is_finite = series.iter().flat_map(|series| &series.0).all(Real::is_finite);
        let reach = reach_for(sizes(reach_for(sizes(0.0))));
        if !is_finite || reach < -f64::from(UNIT_RANGE) {
            exponent += if is_finite { reach.max(-1e3) as i32 } else { -4 * UNIT_RANGE };
            continue;
        }
        let sizes = sizes(reach).map(libm::exp2);
        let mut forces = [0.0; 6];
        let mut motions = series.into_iter().enumerate().map(|(index, series)| {
            let position = if index < 3 { body.position[index].clone() } else { Real::zero() };
            let acceleration = &expansion.accelerations[index];
            forces[index] = acceleration.ball().radius;
            if forces[index] == 0.0 && series.0[1..].iter().all(Real::is_zero) {
                let velocity = series.coefficient(0);
                return Motion::Parabola(Parabola {
                    position,
                    velocity,
                    acceleration: Real::zero(),
                });
            }
            Motion::Panel(Panel::new(position, series, exponent, FORMULA * sizes[index / 3]), None)
        });
        let mut next = |_| motions.next().expect("there are six");
        let (axes, spin) = (from_fn(&mut next), from_fn(&mut next));
        return Some(Flight {
            axes,
            spin: freedom.has(TIME - 1).then(|| Box::new(spin)),
            length: Some(panel::length(f64::from(exponent) + reach)),
            force_errors: forces,
        });
    }
    None
}

/// log2 of about the largest value that a vector's series reach, up to 2^`reach`.
fn size<A: Kernels>(vector: &[Polynomial<A>], reach: f64) -> f64 {
    let leading = vector.iter().flat_map(|series| series.0.iter().take(6).zip(0..));
    leading.map(|(term, n)| term.bits() + reach * f64::from(n)).fold(f64::NEG_INFINITY, f64::max)
}

/// How errors grow over `time`: the exponential of the field's gradient at the `middle` of it.
pub(crate) fn transition<A: Kernels>(middle: &Accelerations<A>, time: f64) -> Jacobian {
    let field = Jacobian::from_fn(|row, column| match row {
        ..VELOCITY => f64::from(column == VELOCITY + row),
        VELOCITY..SPIN | SPIN..TIME => middle[row - VELOCITY].gradient()[column],
        _ => 0.0,
    });
    // Scaling and squaring of the plain series keeps the zeros exact, which a solve would not.
    let squarings =
        libm::ilogb((field * time).abs().column_sum().max().max(0.25)).clamp(-2, 300) + 2;
    let step = field * libm::scalbn(time, -squarings);
    let short = (1..=5)
        .rev()
        .fold(Jacobian::identity(), |tail, n| Jacobian::identity() + step * tail / f64::from(n));
    (0..squarings).fold(short, |half, _| half * half)
}
