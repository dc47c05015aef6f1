//! The laws of motion: from a state and steady forces to the flight that follows.

mod brake;
mod fading;
mod launch;
mod linear;
mod motion;
mod panel;
mod parabola;
mod quadratic;

use std::array::from_fn;

use crate::num::real::Real;
use crate::num::triple::{self, Triple};
use crate::rule::Rate;
use crate::scenario::{Law, Scenario};
use crate::special::Kernels;
pub(crate) use fading::fading_velocity;
pub(crate) use linear::Linear;
pub(crate) use motion::{Flight, Motion, Span};
pub(crate) use panel::Panel;
pub(crate) use parabola::Parabola;

/// A law and its constants, in the arithmetic `A`.
#[derive(Clone, Debug)]
pub(crate) struct Medium<A> {
    pub(crate) law: Law,
    pub(crate) rates: Triple<A>,
    pub(crate) coefficient: f64,
    pub(crate) deceleration: [f64; 3],
    pub(crate) wind: [f64; 3],
    launch_velocity: [f64; 3],
}

/// A body at one instant.
#[derive(Clone, Debug)]
pub(crate) struct Body<A> {
    pub(crate) time: Real<A>,
    pub(crate) position: Triple<A>,
    pub(crate) velocity: Triple<A>,
}

/// What acts on a body, less the part that walls, a cap or held buttons take up.
#[derive(Clone, Debug)]
pub(crate) struct Forces<A> {
    pub(crate) acceleration: Triple<A>,
    /// The wind along the free directions, and the body's own velocity along the others.
    pub(crate) wind: Triple<A>,
    /// Axes whose velocity cannot change.
    pub(crate) fixed: [bool; 3],
}

impl<A: Kernels> Body<A> {
    #[inline(always)]
    pub(crate) fn at_start(scenario: &Scenario) -> Self {
        let start = scenario.start();
        Self {
            time: Real::zero(),
            position: triple::of(start.position),
            velocity: triple::of(start.velocity),
        }
    }
}

#[inline(always)]
fn evaluate<A: Kernels>(rate: Rate) -> Real<A> {
    match rate {
        Rate::Direct { value, times: 1.0 } => Real::of(value),
        Rate::Direct { value, times } => Real::of(value) * times,
        Rate::Kept { share, times } => A::ln(share, false) * -times,
        Rate::Lost { share, times } => A::ln(-share, true) * -times,
    }
}

impl<A: Kernels> Medium<A> {
    #[inline(always)]
    pub(crate) fn of(scenario: &Scenario) -> Self {
        let drag = &scenario.resistance;
        let first = evaluate(drag.rates[0]);
        let mut rates = [first.clone(), first.clone(), first];
        for (rate, given) in
            rates.iter_mut().zip(drag.rates).filter(|(_, given)| *given != drag.rates[0])
        {
            *rate = evaluate(given);
        }
        Self {
            law: if drag.law == Law::Quadratic && drag.coefficient == 0.0 {
                Law::Linear
            } else {
                drag.law
            },
            rates,
            coefficient: drag.coefficient,
            deceleration: drag.deceleration,
            wind: if drag.law.feels_wind() { scenario.wind_vector() } else { [0.0; 3] },
            launch_velocity: scenario.table.velocity.values,
        }
    }

    /// The motion from `body` on, for as long as the forces last or one panel reaches.
    pub(crate) fn flight(&self, body: &Body<A>, forces: &Forces<A>) -> Flight<A> {
        match self.law {
            Law::Fading => fading::flight(self, body, forces),
            Law::Quadratic => quadratic::flight(self, body, forces),
            _ => Flight::endless(from_fn(|axis| self.elementary_motion(axis, body, forces))),
        }
    }

    /// One free axis under no drag or `linear`, without the cost of a whole [`Flight`].
    #[inline(always)]
    pub(crate) fn linear_motion(&self, axis: usize, body: &Body<A>, gravity: f64) -> Motion<A> {
        let (position, velocity) = (body.position[axis].clone(), body.velocity[axis].clone());
        let free = Parabola { position, velocity, acceleration: Real::of(gravity) };
        linear::motion(free, &Real::of(self.wind[axis]), &self.rates[axis])
    }

    fn elementary_motion(&self, axis: usize, body: &Body<A>, forces: &Forces<A>) -> Motion<A> {
        let (parabola, rate) = (Parabola::on_axis(axis, body, forces), &self.rates[axis]);
        match self.law {
            Law::Brake if !forces.fixed[axis] => {
                Motion::Parabola(brake::braked(parabola, self.deceleration[axis]))
            }
            _ if rate.is_zero() || forces.fixed[axis] => Motion::Parabola(parabola),
            Law::Launch => launch::motion(parabola, self.launch_velocity[axis], rate, &body.time),
            _ => linear::motion(parabola, &forces.wind[axis], rate),
        }
    }

    /// The rate λ on each axis at which drag pulls the velocity towards the wind, at this instant.
    pub(crate) fn pull(&self, body: &Body<A>) -> Triple<A> {
        match self.law {
            Law::Fading => self.rates.each_ref().map(|rate| rate * A::exp(&-(rate * &body.time))),
            Law::Quadratic => {
                let airspeed = triple::difference(&body.velocity, &triple::of(self.wind));
                let pull = &self.rates[0] + triple::polar(&airspeed).0 * self.coefficient;
                from_fn(|_| pull.clone())
            }
            _ => self.rates.clone(),
        }
    }

    /// dv/dt of a free body, under `applied` gravity and thrust.
    pub(crate) fn acceleration(&self, body: &Body<A>, applied: &Triple<A>) -> Triple<A> {
        let pull = self.pull(body);
        from_fn(|axis| match self.law {
            Law::Brake => {
                brake::acceleration(&applied[axis], &body.velocity[axis], self.deceleration[axis])
            }
            Law::Launch => {
                &applied[axis]
                    - &pull[axis]
                        * launch::remnant(self.launch_velocity[axis], &pull[axis], &body.time)
            }
            _ => &applied[axis] - &pull[axis] * (&body.velocity[axis] - self.wind[axis]),
        })
    }
}
