//! A flight that nothing interrupts, and that is one closed form.

use truearc_math::num::ball::Ball;
use truearc_math::num::cpu::fastest;
use truearc_math::num::dd::Dd;
use truearc_math::num::real::Real;
use truearc_model::scenario::Law;
use truearc_model::state::State;

use crate::judge::Judge;
use crate::law::{Errors, Motion, Parabola, decay_rate};
use crate::piece::ClosedForms;
use crate::problem::is_moderate;
use crate::scenario::Scenario;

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
