//! A body's state, as numbers and as variables.

use std::array::from_fn;

use truearc_math::expression::vector::Vec3;
use truearc_math::expression::{Expr, VARIABLES};
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_math::num::real::Real;
use truearc_math::num::triple::{self, Triple};
use truearc_model::state::State;

use crate::tape::Opening;

/// Where each part of the state starts among the variables.
pub(crate) const VELOCITY: usize = 3;
pub(crate) const SPIN: usize = 6;
pub(crate) const TIME: usize = 9;

/// The derivative of one state's variables by another's.
pub(crate) type Jacobian = nalgebra::SMatrix<f64, VARIABLES, VARIABLES>;

/// The derivative of the velocity, then of the spin.
pub(crate) type Accelerations<A> = [Expr<A>; 6];

/// A body at one instant.
#[derive(Clone, Debug)]
pub(crate) struct Body<A> {
    pub(crate) position: Triple<A>,
    pub(crate) velocity: Triple<A>,
    pub(crate) spin: Triple<A>,
    pub(crate) time: Real<A>,
}

/// A body as formulas see it: a point of phase space, and the time.
#[derive(Clone)]
pub(crate) struct Phase<A> {
    pub(crate) position: Vec3<A>,
    pub(crate) velocity: Vec3<A>,
    pub(crate) spin: Vec3<A>,
    pub(crate) time: Expr<A>,
}

/// Which variables a scenario has. The others are always zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Freedom([bool; VARIABLES]);

impl Freedom {
    pub(crate) fn of(start: &State) -> Self {
        Self(from_fn(|index| match index {
            ..SPIN => index % 3 < start.dimensions,
            SPIN..TIME => index + start.spin().len() >= TIME,
            _ => true,
        }))
    }

    pub(crate) fn has(&self, index: usize) -> bool {
        self.0[index]
    }

    pub(crate) fn indices(self) -> impl Iterator<Item = usize> {
        (0..VARIABLES).filter(move |&index| self.has(index))
    }
}

impl<A: Kernels> Body<A> {
    #[inline(always)]
    pub(crate) fn of(state: &State) -> Self {
        Self {
            position: triple::of(state.position),
            velocity: triple::of(state.velocity),
            spin: triple::of(state.spin.unwrap_or_default()),
            time: Real::of(state.time),
        }
    }

    pub(crate) fn get(&self, index: usize) -> &Real<A> {
        match index {
            ..VELOCITY => &self.position[index],
            VELOCITY..SPIN => &self.velocity[index - VELOCITY],
            SPIN..TIME => &self.spin[index - SPIN],
            _ => &self.time,
        }
    }

    pub(crate) fn get_mut(&mut self, index: usize) -> &mut Real<A> {
        match index {
            ..VELOCITY => &mut self.position[index],
            VELOCITY..SPIN => &mut self.velocity[index - VELOCITY],
            SPIN..TIME => &mut self.spin[index - SPIN],
            _ => &mut self.time,
        }
    }

    /// Formulas on this phase fold to their values.
    pub(crate) fn constants(&self, radii: &[f64; VARIABLES]) -> Phase<A> {
        Phase::from_fn(|index| {
            Expr::Constant(Ball { value: self.get(index).clone(), radius: radii[index] })
        })
    }

    /// Formulas on this phase have gradients, and series once the variables have their terms.
    pub(crate) fn variables(
        &self,
        freedom: Freedom,
        radii: &[f64; VARIABLES],
        degree: usize,
    ) -> Phase<A> {
        Phase::from_fn(|index| {
            let value = Ball { value: self.get(index).clone(), radius: radii[index] };
            match index {
                TIME => Expr::variable(index, value, degree.min(1)),
                _ if freedom.has(index) => Expr::variable(index, value, degree),
                _ => Expr::of(0.0),
            }
        })
    }
}

impl<A: Kernels> Phase<A> {
    pub(crate) fn from_fn(mut variable: impl FnMut(usize) -> Expr<A>) -> Self {
        let mut vector = |first: usize| from_fn(|axis| variable(first + axis));
        let (position, velocity, spin) = (vector(0), vector(VELOCITY), vector(SPIN));
        Self { position, velocity, spin, time: variable(TIME) }
    }

    pub(crate) fn get(&self, index: usize) -> &Expr<A> {
        match index {
            ..VELOCITY => &self.position[index],
            VELOCITY..SPIN => &self.velocity[index - VELOCITY],
            SPIN..TIME => &self.spin[index - SPIN],
            _ => &self.time,
        }
    }

    /// The velocity, then the spin.
    pub(crate) fn rates(&self) -> [Expr<A>; 6] {
        from_fn(|index| self.get(VELOCITY + index).clone())
    }

    /// The motion from here, in powers of the time over 2^`exponent`. The phase is endless variables,
    /// and the accelerations are formulas on them.
    pub(crate) fn opening(&self, accelerations: Accelerations<A>, exponent: i32) -> Opening<A> {
        let unit = Ball { value: Real::power_of_two(exponent), radius: 0.0 };
        self.time.push(unit.clone());
        let rates = self.velocity.iter().cloned().chain(accelerations).chain([Expr::of(1.0)]);
        Opening::new(rates.enumerate().map(|(index, rate)| [self.get(index).clone(), rate]), unit)
    }

    pub(crate) fn with_rates(&self, [x, y, z, spin @ ..]: [Expr<A>; 6]) -> Self {
        Self { position: self.position.clone(), velocity: [x, y, z], spin, time: self.time.clone() }
    }
}
