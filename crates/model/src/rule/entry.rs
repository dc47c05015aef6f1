//! How the number that one types into an engine differs from the rule's own.

use truearc_message::error::Error;

use super::handle::Rule;

/// How far under the project's damping a sum may come, as a share, through rounding alone.
const ROUNDING: f64 = 1e-12;

impl Rule {
    /// The damping that a default project adds to each body's own, in an engine that does so. The
    /// rule's damping number is the sum.
    ///
    /// ```
    /// let godot: truearc::Rule = "godot".parse()?;
    /// assert_eq!(godot.project_damping(), Some(0.1));
    /// # Ok::<(), truearc::Error>(())
    /// ```
    pub fn project_damping(self) -> Option<f64> {
        self.0.project_damping
    }

    /// Whether the engine takes speeds in distance a step, and gravity in that per step.
    pub fn counts_per_step(self) -> bool {
        self.scheme().is_friction() || self.fixed_hz().is_some()
    }

    /// The rate at which a default project steps, where that is not the game's frame rate.
    pub fn default_hz(self) -> Option<f64> {
        self.0.default_hz.or(self.fixed_hz())
    }

    /// What to type on a body so that, with the project's damping, it has this `total`.
    ///
    /// # Errors
    ///
    /// `NoSolution` if the project's alone is more.
    pub fn body_damping(self, total: f64, project: f64) -> Result<f64, Error> {
        let own = total - project;
        if own < -ROUNDING * project {
            return Err(Error::no_solution(format!(
                "`{self}` needs a damping of {total} in all, and the project adds {project} to the body's: set the body's damp mode to Replace, and type {total}"
            )));
        }
        // The fewest digits with the same sum: 0.3 - 0.1 is 0.2.
        let rounded = (0..17).filter_map(|digits| format!("{own:.digits$e}").parse().ok());
        let has_sum = |own: &f64| (own + project - total).abs() <= f64::EPSILON * total;
        let shortest = [0.0].into_iter().chain(rounded).find(has_sum).filter(|_| project > 0.0);
        Ok(shortest.unwrap_or(own).max(0.0))
    }
}
