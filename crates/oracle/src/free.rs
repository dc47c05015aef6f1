//! A flight that nothing interrupts, so that nothing amplifies its errors and each axis can keep
//! its own.

use std::array::from_fn;

use truearc_math::kernels::Kernels;
use truearc_math::margins::LEAST_ERROR;
use truearc_math::num::ball::Ball;
use truearc_math::num::cpu::fastest;
use truearc_math::num::dd::Dd;
use truearc_math::num::real::Real;
use truearc_model::scenario::Law;
use truearc_model::state::State;

use crate::decay::Decays;
use crate::equations::Equations;
use crate::judge::Judge;
use crate::law::{Body, Errors, Forces, Freedom, Load, Medium, Motion, Parabola, decay_rate};
use crate::piece::{ClosedForms, Piece};
use crate::problem::is_moderate;
use crate::scenario::Scenario;

#[derive(Clone)]
pub(super) struct FreeFlight<A> {
    medium: Medium<A>,
    forces: Forces<A>,
    pub(super) body: Body<A>,
    errors: [Errors; 3],
    /// Axes with no force or wind, whose velocity's error decays as the velocity does.
    only_decays: [bool; 3],
}

fn load<A: Kernels>(medium: &Medium<A>, scenario: &Scenario) -> Load<A> {
    let (mut load, gravity) = (medium.base.clone(), scenario.table.gravity.values);
    (0..3).for_each(|axis| load.push(axis, &Ball::exact(gravity[axis])));
    load
}

/// A free flight, for a draft.
pub(super) fn equations(scenario: &Scenario) -> Equations {
    let (medium, start) = (Medium::of(scenario), scenario.start());
    let (freedom, start) = (Freedom::of(&start), Body::of(&start));
    let phase = Equations::variables(&start, freedom);
    let accelerations = medium.accelerations(&phase, &load(&medium, scenario));
    Equations { start, errors: Default::default(), phase, accelerations, guards: Vec::new() }
}

impl<A: Kernels> FreeFlight<A> {
    /// `None` if anything can interrupt the flight.
    pub(super) fn of(scenario: &Scenario) -> Option<Self> {
        (scenario.is_free_flight() && scenario.law() != Law::Brake).then_some(())?;
        let (medium, gravity) = (Medium::of(scenario), scenario.table.gravity.values);
        Some(Self {
            forces: medium.unconstrained(&load(&medium, scenario)),
            body: Body::of(&scenario.start()),
            errors: Default::default(),
            only_decays: from_fn(|axis| gravity[axis] == 0.0 && medium.wind[axis] == 0.0),
            medium,
        })
    }

    /// The next piece, which ends at `end` or before.
    pub(super) fn advance(&mut self, end: &Real<A>) -> Piece<A> {
        let (flight, start) =
            (self.medium.flight(&self.body, &self.forces), self.body.time.clone());
        let length = flight.length.clone().filter(|length| &start + length < *end);
        self.body.time = length.as_ref().map_or(end.clone(), |length| &start + length);
        let elapsed = length.clone().unwrap_or_else(|| end - &start);
        let (mut errors, mut exact) = ([(Errors::default(), [0.0; 2]); 6], [None; 3]);
        let (unit, mut decays) = (Judge::new::<A>(0).unit(), Decays::new());
        for (axis, motion) in flight.axes.iter().enumerate() {
            let before = Errors { force: flight.force_errors[axis], ..self.errors[axis] };
            errors[axis].0 = before;
            decays.follow(axis, motion, &before, &start, unit);
            if let Motion::Parabola(parabola) = motion
                && before.force == 0.0
                && start.is_zero()
            {
                exact[axis] = parabola.exact_from(0.0);
            }
            if let Motion::Panel(panel, _) = motion {
                errors[axis].1 = panel.errors(elapsed.approximate(), &before);
            }
            if length.is_some() {
                let after = motion.at(&elapsed, &before);
                let [position, mut velocity] = after.errors.map(|error| error.approximate());
                if self.only_decays[axis] && velocity > 0.0 {
                    let kept = (&after.values[1] / &self.body.velocity[axis]).size();
                    velocity = (velocity * kept.min(1.0)).max(LEAST_ERROR);
                }
                self.errors[axis] = Errors { position, velocity, force: 0.0 };
                [self.body.position[axis], self.body.velocity[axis]] = after.values;
            }
        }
        Piece {
            start,
            end: self.body.time.clone(),
            flight,
            unit,
            time_errors: [0.0; 2],
            errors,
            exact,
            decays,
            time_depth: 0.0,
        }
    }
}

/// The state under no drag or `linear` from one closed form, with no allocation, unless a number is
/// out of range or a rounding is undecided.
#[inline]
pub(super) fn closed_form_at(scenario: &Scenario, time: f64) -> Option<State> {
    let is_elementary =
        scenario.is_free_flight() && matches!(scenario.law(), Law::None | Law::Linear);
    if !(is_elementary && time >= 0.0 && is_moderate(time)) {
        return None;
    }
    fastest(
        #[inline(always)]
        || {
            let (table, rates, wind) =
                (&scenario.table, &scenario.resistance.rates, scenario.wind_vector());
            let mut state = scenario.state(time + 0.0, [0.0; 3], [0.0; 3]);
            let mut forms = ClosedForms::new(Real::of(time), Judge::new::<Dd>(0).unit());
            let mut rate = decay_rate::<Dd>(rates[0]);
            for axis in 0..scenario.dimensions() {
                if axis > 0 && rates[axis] != rates[axis - 1] {
                    rate = decay_rate(rates[axis]);
                }
                let [position, velocity, gravity] =
                    [&table.position, &table.velocity, &table.gravity].map(|it| it.values[axis]);
                let mut force = Ball::exact(gravity);
                if wind[axis] != 0.0 {
                    force = force.sum(&rate.product(&Ball::exact(wind[axis])));
                }
                let errors = Errors { force: force.radius, ..Errors::default() };
                let free = Parabola {
                    position: Real::of(position),
                    velocity: Real::of(velocity),
                    acceleration: force.value,
                };
                let motion = Motion::damped(free, &rate.value);
                let inputs = [position, velocity, gravity, wind[axis], rate.value.approximate()];
                if !inputs.into_iter().all(is_moderate) {
                    return None;
                }
                if !forms.fill(&mut state, axis, &motion, &errors) {
                    let Motion::Parabola(parabola) = motion else { return None };
                    [state.position[axis], state.velocity[axis]] =
                        parabola.exact_from(0.0)?.rounded_at(time)?;
                }
            }
            Some(state)
        },
    )
}
