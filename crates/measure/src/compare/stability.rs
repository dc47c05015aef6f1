//! The frame rates below which a rule's damping, or a spring, misbehaves.

use serde::Serialize;
use truearc_loop::{Body, Dynamics, LinearSpring, Simulation, Stepper};
use truearc_math::bisection::bisect;
use truearc_message::error::Result;
use truearc_message::text::serialize_number;
use truearc_model::rule::{Factor, Float};
use truearc_model::scenario::{Axis, Law};
use truearc_model::vector::{difference, length};
use truearc_oracle::Scenario;

use super::feel::terminal_airspeed;

/// The real root of 1 - z + z²/2 - z³/6 + z⁴/24 = 1, past which Runge-Kutta grows.
const RUNGE_KUTTA_LIMIT: f64 = 2.785_293_563_405_282;

/// Frame rates below which a rule's factor on the velocity leaves the range from 0 to 1. `None`
/// means never. Under `quadratic` they are estimates, from the fastest airspeed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Stability {
    /// Below this, the engine clamps its factor to zero, and a step stops the body dead.
    pub stops_below_hz: Option<f64>,
    /// Below this, a step reverses the velocity.
    pub reverses_below_hz: Option<f64>,
    /// Below this, the velocity grows without bound. It is infinite if the rule feeds energy to a
    /// spring at every rate.
    #[serde(serialize_with = "serialize_number")]
    pub blows_up_below_hz: Option<f64>,
}

impl Stability {
    pub(super) fn of(scenario: &Scenario, simulation: &Simulation) -> Result<Self> {
        let dynamics = Stepper::new(scenario, simulation)?.dynamics;
        let of_drag = Self::of_drag(scenario, &dynamics);
        let axes = (0..scenario.dimensions()).filter(|_| simulation.rule().fixed_hz().is_none());
        let of_spring = axes.filter_map(|axis| spring_limit(&dynamics, scenario, axis));
        let blows_up_below_hz = of_spring.chain(of_drag.blows_up_below_hz).reduce(f64::max);
        Ok(Self { blows_up_below_hz, ..of_drag })
    }

    fn of_drag(scenario: &Scenario, dynamics: &Dynamics) -> Self {
        let (forces, scheme) = (dynamics.drag, dynamics.scheme);
        let number = forces.damping.into_iter().fold(0.0, f64::max);
        // The pull λ decides a reversal. Growth is decided by d(λv)/dv, which adds c |v| again.
        let (pull, stiffness) = match forces.law {
            Law::Linear => (number, number),
            Law::Fading => (number, 0.0),
            Law::Quadratic => {
                let terminal = terminal_airspeed(
                    length(scenario.table.gravity.values),
                    number,
                    forces.coefficient,
                );
                let launch = length(difference(scenario.start().velocity, forces.wind));
                (
                    number + forces.coefficient * launch.max(terminal),
                    number + forces.coefficient * launch.max(2.0 * terminal),
                )
            }
            _ => (0.0, 0.0),
        };
        let dampings = f64::from(scheme.dampings(dynamics.substeps));
        let below = |rate: f64| (rate > 0.0).then_some(rate / dampings);
        let linear = |scale: f64| Self {
            stops_below_hz: None,
            reverses_below_hz: below(scale * pull),
            blows_up_below_hz: below(scale * stiffness / 2.0),
        };
        match scheme.factor() {
            Factor::Explicit => Self { stops_below_hz: below(pull), ..Self::default() },
            Factor::Taylor(1) => linear(1.0),
            Factor::LostPerSixtieth => linear(60.0),
            Factor::Taylor(2) => {
                Self { blows_up_below_hz: below(stiffness / 2.0), ..Self::default() }
            }
            Factor::Taylor(_) => {
                Self { blows_up_below_hz: below(stiffness / RUNGE_KUTTA_LIMIT), ..Self::default() }
            }
            _ => Self::default(),
        }
    }
}

/// The rate below which the spring on one axis grows without bound.
// One step is a 2 × 2 matrix on the position and the velocity, found by taking it twice. Both of
// its eigenvalues are within the unit circle if det ≤ 1 and |trace| ≤ 1 + det.
fn spring_limit(dynamics: &Dynamics, scenario: &Scenario, axis: usize) -> Option<f64> {
    /// Too small for any speed clamp or quadratic drag to notice.
    const NUDGE: f64 = 1e-100;
    let spring = LinearSpring { anchor: [0.0; 3], velocity: [0.0; 3], ..dynamics.spring? };
    let mut linear = dynamics.clone();
    (linear.float, linear.stores_single_velocity, linear.spring) =
        (Float::F64, false, Some(spring));
    (linear.gravity, linear.launch_velocity, linear.lift) = ([0.0; 3], [0.0; 3], 0.0);
    (linear.drag.wind, linear.drag.deceleration) = ([0.0; 3], [0.0; 3]);
    linear.steering.clear();
    let grows = |hz: f64| {
        let [[a, c], [b, d]] = [[NUDGE, 0.0], [0.0, NUDGE]].map(|[position, velocity]| {
            let mut body = Body::default();
            (body.position[axis], body.velocity[axis]) = (position, velocity);
            let next = linear.step(body, 0.0, 1.0 / hz);
            [next.position[axis] / NUDGE, next.velocity[axis] / NUDGE]
        });
        let determinant = a * d - b * c;
        !(determinant <= 1.0 + 1e-12 && (a + d).abs() <= 1.0 + determinant + 1e-12)
    };
    let stiffness = spring.stiffness[axis];
    let damping = spring.damping[axis] + scenario.rate(Axis::ALL[axis]);
    let scale = Some(stiffness.sqrt() + damping).filter(|&scale| scale > 0.0)?;
    // Euler's method needs more than stiffness / damping.
    let safe = (64.0 * scale)
        .max(if damping > 0.0 { 4.0 * stiffness / damping } else { 0.0 })
        .min(1e5 * scale);
    if grows(safe) {
        return Some(f64::INFINITY);
    }
    let ladder = std::iter::successors(Some(safe), |hz| Some(hz * 0.97));
    let unstable = ladder.take_while(|&hz| hz > scale / 1e3).find(|&hz| grows(hz))?;
    Some(bisect([unstable / 0.97, unstable], 0.0, grows)[0])
}
