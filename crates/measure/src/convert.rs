//! Carrying a damping number, or a per-step constant, to another rule or frame rate.

use truearc_loop::Simulation;
use truearc_message::error::{Error, Result};
use truearc_model::rule::{Factor, FixedDrag, Rule};
use truearc_model::scenario::{Drag, require_positive};
use truearc_model::vector::{add_scaled, difference, length};
use truearc_oracle::Scenario;

use crate::compare::terminal_speed;
use crate::flight::bare_flight;

/// Frames in each run of [`Damping::path_error`].
const MOST_FRAMES: f64 = 1e6;

/// A rule's own damping number, at a frame rate.
///
/// ```
/// use truearc::Damping;
///
/// let per_frame = Damping::new("per-step".parse()?, 0.99, 60.0)?;
/// let in_phaser = per_frame.convert("phaser".parse()?, 60.0)?;
/// assert!((in_phaser.number() - 0.5472).abs() < 1e-4);
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Damping {
    rule: Rule,
    number: f64,
    hz: f64,
}

impl Damping {
    /// # Errors
    ///
    /// If the number is outside the rule's range, or `hz` is not positive or not the rule's own.
    pub fn new(rule: Rule, number: f64, hz: f64) -> std::result::Result<Self, Error> {
        rule.validate_damping(number)?;
        require_positive("hz", hz)?;
        match rule.fixed_drag() {
            Some(fixed) if own_share(fixed, number).is_none() => {
                Err(Error::invalid(format!("the damping of `{rule}` is fixed, at {fixed}")))
            }
            Some(fixed) if fixed.hz != hz => {
                Err(Error::invalid(format!("`{rule}` runs only at {} Hz", fixed.hz)))
            }
            fixed => {
                let number = fixed.and_then(|fixed| own_share(fixed, number)).unwrap_or(number);
                Ok(Self { rule, number, hz })
            }
        }
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The rule's own number, as a scenario and a [`Simulation`] take it. In Godot it is the sum of
    /// the body's and the project's, and [`Rule::body_damping`] gives the number to type.
    pub fn number(&self) -> f64 {
        self.number
    }

    /// The frame rate.
    pub fn hz(&self) -> f64 {
        self.hz
    }

    /// The rate k such that a second of frames keeps e^(-k) of the velocity. It is infinite if a
    /// step stops the body, and `None` if the velocity reverses or grows, or the drag is quadratic.
    pub fn rate(&self) -> Option<f64> {
        let is_linear = !self.rule.is_quadratic() || self.number == 0.0;
        Some(self.rule.effective_rate(self.number, self.hz))
            .filter(|&rate| is_linear && rate >= 0.0)
    }

    /// The share of velocity kept after one second.
    pub fn retain(&self) -> Option<f64> {
        self.rate().map(|rate| libm::exp(-rate))
    }

    /// The seconds in which the velocity halves; infinite without damping.
    pub fn half_life(&self) -> Option<f64> {
        self.rate().map(|rate| std::f64::consts::LN_2 / rate)
    }

    /// The speed that a fall under `gravity` settles at, if it does. Rules that keep the same share
    /// still differ here, by their order of operations and their speed clamps.
    pub fn terminal_speed(&self, gravity: f64) -> Option<f64> {
        let fall = Scenario::builder().gravity([gravity]).duration(1.0).build().ok()?;
        terminal_speed(self.simulation(), &fall, gravity.abs()).filter(|_| self.rate() != Some(0.0))
    }

    /// The number for `rule` at `hz` that keeps the same share of velocity over a second.
    ///
    /// # Errors
    ///
    /// [`NoSolution`](truearc_message::error::ErrorKind::NoSolution), with the reason, if no equivalent exists.
    pub fn convert(&self, rule: Rule, hz: f64) -> std::result::Result<Self, Error> {
        require_positive("hz", hz)?;
        let none = |reason: String| Error::no_solution(format!("no equivalent exists: {reason}"));
        let (from, number) = (self.rule, self.number);
        if rule.fixed_hz().is_some() {
            return Err(none(format!("`{rule}` has a fixed drag, with no number to set")));
        }
        if from == rule && (hz == self.hz || rule.is_quadratic()) {
            return Ok(Self { hz, ..*self });
        }
        if let Some(quadratic) =
            [from, rule].into_iter().find(|rule| rule.is_quadratic() && self.rate() != Some(0.0))
        {
            return Err(none(format!(
                "the share that `{quadratic}` keeps depends on the speed, as its drag is quadratic"
            )));
        }
        if from == rule && rule.scheme().is_friction() {
            return Ok(Self { hz, number: StepRatio::new(self.hz, hz)?.gravity(number), rule });
        }
        if let Some(friction) = [from, rule]
            .into_iter()
            .find(|rule| rule.scheme().is_friction() && self.rate() != Some(0.0))
        {
            return Err(none(format!(
                "`{friction}` takes a constant off the speed, and keeps no one share of it"
            )));
        }
        let rate = self.rate().ok_or_else(|| {
            none(format!(
                "at {} Hz, `{from}` with {number} reverses or amplifies the velocity",
                self.hz
            ))
        })?;
        // Where a single operation gives the number, it is not put through a logarithm and back.
        let direct = match (from.scheme().factor(), rule.scheme().factor()) {
            (old, new)
                if old == new
                    && from.dampings_per_second(self.hz) == rule.dampings_per_second(hz) =>
            {
                Some(number)
            }
            (Factor::KeptPerStep, Factor::KeptPerStep) => Some(libm::pow(number, self.hz / hz)),
            _ => None,
        };
        match rule.damping_for(rate, hz).map(|number| direct.unwrap_or(number)) {
            Some(number) => Ok(Self { rule, number, hz }),
            None if rate.is_infinite() => Err(none(format!(
                "`{from}` with {number} stops a body in one step, which `{rule}` cannot do"
            ))),
            None => Err(none(format!(
                "no number makes `{rule}` at {hz} Hz keep as little as e^-{rate:.4} a second"
            ))),
        }
    }

    /// The largest distance between this rule's path and the other's, from the scenario's starting
    /// velocity, under its gravity, over its duration. All else in it is left out.
    ///
    /// # Errors
    ///
    /// If either rule cannot run, overflows, or would take more than a million frames.
    pub fn path_error(&self, other: &Self, scenario: &Scenario) -> std::result::Result<f64, Error> {
        scenario.require_lone_body("converting")?;
        let mut flight = bare_flight(scenario, scenario.start().velocity);
        (flight.0.wind, flight.0.max_fall_speed) = (None, None);
        let smooth = Drag::linear().rate(self.rate().unwrap_or(0.0).min(self.hz));
        let exact = flight.clone().drag(smooth).build()?.trajectory()?;
        let flight = flight.drag(Drag::none()).build()?;
        // Frames need not line up. A rule's offset from a smooth path interpolates far better
        // than its position does.
        let offsets = |damping: &Self| {
            if flight.duration() * damping.hz > MOST_FRAMES {
                return Err(Error::invalid(format!(
                    "a run at {} Hz is past the limit of {MOST_FRAMES} frames",
                    damping.hz
                )));
            }
            let offset = |state: truearc_model::state::State| {
                Ok(difference(state.position, exact.state_at(state.time)?.position))
            };
            damping
                .simulation()
                .run(&flight)?
                .map(|state| offset(state?))
                .collect::<Result<Vec<_>>>()
        };
        let (coarse, fine) = if self.hz <= other.hz { (self, other) } else { (other, self) };
        let fine_offsets = offsets(fine)?;
        let gaps = offsets(coarse)?.into_iter().enumerate().filter_map(|(index, offset)| {
            let place = index as f64 * fine.hz / coarse.hz;
            let (before, after) = (
                fine_offsets.get(place.floor() as usize)?,
                fine_offsets.get(place.ceil() as usize)?,
            );
            Some(length(difference(
                offset,
                add_scaled(*before, place.fract(), difference(*after, *before)),
            )))
        });
        Ok(gaps.fold(0.0, f64::max))
    }

    fn simulation(&self) -> Simulation {
        let simulation = Simulation::new(self.rule).hz(self.hz);
        if self.rule.fixed_hz().is_some() { simulation } else { simulation.damping(self.number) }
    }
}

/// The fixed share that `number` stands for, to the digits of an f32.
fn own_share(fixed: FixedDrag, number: f64) -> Option<f64> {
    [fixed.kept_up, fixed.kept_across].into_iter().find(|&share| share as f32 == number as f32)
}

/// Rescales constants that a game counts per step, not per second, to another frame rate. A new
/// rate of 1 Hz gives them per second.
///
/// ```
/// let ratio = truearc::StepRatio::new(60.0, 120.0)?;
/// assert_eq!([ratio.speed(3.0), ratio.gravity(0.5), ratio.factor(0.25)], [1.5, 0.125, 0.5]);
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StepRatio(f64);

impl StepRatio {
    /// The ratio r of the new step's length to the old one's.
    ///
    /// # Errors
    ///
    /// If a rate is not positive.
    pub fn new(from_hz: f64, to_hz: f64) -> std::result::Result<Self, Error> {
        require_positive("hz", from_hz)?;
        require_positive("hz", to_hz)?;
        require_positive("the ratio of the frame rates", from_hz / to_hz)?;
        Ok(Self(from_hz / to_hz))
    }

    /// A distance per step, times r.
    pub fn speed(self, per_step: f64) -> f64 {
        per_step * self.0
    }

    /// A distance per step squared, times r².
    pub fn gravity(self, per_step_squared: f64) -> f64 {
        per_step_squared * self.0 * self.0
    }

    /// A share kept each step, to the power r.
    pub fn factor(self, per_step: f64) -> f64 {
        libm::pow(per_step, self.0)
    }

    /// The share F of `x = lerp(x, target, F)` each step: 1 - (1 - F)^r.
    pub fn lerp(self, per_step: f64) -> f64 {
        if self.0 == 1.0 { per_step } else { 0.0 - libm::expm1(-self.lerp_rate(per_step)) }
    }

    /// The rate of that lerp in each new step, -r ln(1 - F). Per second, it is what
    /// `exact_lerp` and a control's `rate` take.
    pub fn lerp_rate(self, per_step: f64) -> f64 {
        0.0 - self.0 * libm::log1p(-per_step)
    }
}
