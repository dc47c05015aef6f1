//! The frame rates below which a rule's damping misbehaves.

use super::feel::terminal_airspeed;
use crate::error::Result;
use crate::rule::Factor;
use crate::scenario::{Law, Scenario};
use crate::simulation::Simulation;
use crate::vector::{difference, length};

/// The real root of 1 - z + z²/2 - z³/6 + z⁴/24 = 1, past which Runge-Kutta grows.
const RUNGE_KUTTA_LIMIT: f64 = 2.785_293_563_405_282;

/// Frame rates below which a rule's factor on the velocity leaves the range from 0 to 1. `None`
/// means never. Under `quadratic` they are estimates, from the fastest airspeed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stability {
    /// Below this, the engine clamps its factor to zero, and a step stops the body dead.
    pub stops_below_hz: Option<f64>,
    /// Below this, a step reverses the velocity.
    pub reverses_below_hz: Option<f64>,
    /// Below this, the velocity grows without bound.
    pub blows_up_below_hz: Option<f64>,
}

impl Stability {
    pub(super) fn of(scenario: &Scenario, simulation: &Simulation) -> Result<Self> {
        let (forces, scheme) = (simulation.drag_on(scenario)?, simulation.rule().scheme());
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
        let dampings = f64::from(scheme.dampings(simulation.substep_count()));
        let below = |rate: f64| (rate > 0.0).then_some(rate / dampings);
        let linear = |scale: f64| Self {
            stops_below_hz: None,
            reverses_below_hz: below(scale * pull),
            blows_up_below_hz: below(scale * stiffness / 2.0),
        };
        Ok(match scheme.factor() {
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
        })
    }
}
