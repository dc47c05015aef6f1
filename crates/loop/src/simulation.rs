//! A rule and the settings to run it with.

use truearc_message::error::{Error, Result};
use truearc_model::rule::{Float, Rule};
use truearc_model::scenario::require_positive;
use truearc_oracle::Scenario;

use crate::collision::Collision;
use crate::drag::RuleDrag;
use crate::frames::Frames;

const MOST_SUBSTEPS: u32 = 1000;
/// Frames times substeps.
const MOST_STEPS: f64 = 1e9;

/// A [`Rule`] and the settings to run it with.
///
/// ```
/// use truearc::{Scenario, Simulation};
///
/// let fall = Scenario::builder().gravity([-9.81]).duration(1.0).hz(60.0).build()?;
/// let last = Simulation::new("semi-implicit".parse()?).run(&fall)?.last().unwrap()?;
/// assert!((last.position()[0] + 4.98675).abs() < 1e-12); // The truth is -4.905.
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Simulation {
    pub(crate) rule: Rule,
    #[doc(hidden)]
    pub hz: Option<f64>,
    pub(crate) float: Float,
    pub(crate) stores_single_velocity: bool,
    pub(crate) substeps: u32,
    pub(crate) damping: Option<f64>,
    pub(crate) collision: Collision,
    pub(crate) frames: Frames,
}

impl Simulation {
    /// The rule with its engine's own float type and substeps, at the scenario's `hz`.
    pub fn new(rule: Rule) -> Self {
        Self {
            rule,
            hz: rule.fixed_hz(),
            float: rule.float(),
            stores_single_velocity: rule.stores_single_velocity(),
            substeps: rule.scheme().substeps(),
            damping: None,
            collision: Collision::default(),
            frames: Frames::default(),
        }
    }

    /// The frame rate. A per-step damping number stays tuned to the scenario's own rate.
    pub fn hz(self, hz: f64) -> Self {
        Self { hz: Some(hz), ..self }
    }

    /// The type to compute in.
    pub fn float(self, float: Float) -> Self {
        Self { float, stores_single_velocity: false, ..self }
    }

    /// Substeps in each frame, from 1 to 1,000.
    pub fn substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    /// The rule's own damping number, in place of the scenario's drag.
    pub fn damping(self, damping: f64) -> Self {
        Self { damping: Some(damping), ..self }
    }

    /// How walls and obstacles are handled.
    pub fn collision(self, collision: Collision) -> Self {
        Self { collision, ..self }
    }

    /// How evenly the frames are spaced.
    pub fn frames(self, frames: Frames) -> Self {
        Self { frames, ..self }
    }

    /// The rule that is run.
    pub fn rule(&self) -> Rule {
        self.rule
    }
}

#[doc(hidden)]
impl Simulation {
    pub fn rate_for(&self, scenario: &Scenario) -> f64 {
        self.hz.unwrap_or(scenario.hz())
    }

    pub fn way_to_collide(&self) -> Collision {
        self.collision
    }

    /// The rule's damping number in this scenario.
    pub fn damping_in(&self, scenario: &Scenario) -> Result<f64> {
        Ok(RuleDrag::new(scenario, self.rule, self.damping)?.damping[0])
    }

    pub fn spacing(&self) -> Frames {
        self.frames
    }

    pub fn substep_count(&self) -> u32 {
        self.substeps
    }

    pub(crate) fn validate(&self, scenario: &Scenario, hz: f64) -> Result<()> {
        let (rule, substeps) = (self.rule, self.substeps);
        require_positive("hz", hz)?;
        if !(1..=MOST_SUBSTEPS).contains(&substeps) {
            return Err(Error::invalid(format!(
                "substeps must be from 1 to {MOST_SUBSTEPS}, not {substeps}"
            )));
        }
        let steps = scenario.duration() * hz * f64::from(substeps);
        if steps > MOST_STEPS {
            return Err(Error::invalid(format!(
                "{steps:.3e} steps are past the limit of {MOST_STEPS:e}"
            )));
        }
        match rule.fixed_hz() {
            Some(fixed) if hz != fixed || substeps != 1 || self.frames != Frames::Even => {
                Err(Error::unsupported(format!(
                    "`{rule}` runs only at an even {fixed} Hz, without substeps"
                )))
            }
            _ => Ok(()),
        }
    }
}
