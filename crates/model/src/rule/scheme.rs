//! The shapes that a step can take, and how each is written for people.

use std::fmt;

use super::damping::Factor;
use crate::vector::only_axis;

#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum Scheme {
    Sequence(Sequence),
    Formula(Formula),
}

/// A step built from three operations in the engine's own order.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Sequence {
    pub each_substep: &'static [Operation],
    /// Run once after the substeps, with the whole step's length.
    pub afterwards: &'static [Operation],
    pub factor: Factor,
    pub substeps: u32,
    /// The substeps' moves are summed, then added to the position, which rounds differently.
    pub sums_moves: bool,
    pub fixed: Option<FixedDrag>,
}

/// The drag and the frame rate of a game that lets neither be set.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FixedDrag {
    pub hz: f64,
    /// The shares kept each tick, along gravity and across it.
    pub kept_up: f64,
    pub kept_across: f64,
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Gravity,
    Damp,
    Move,
    /// Moves by the damped velocity, and leaves the velocity undamped.
    DampedMove,
    /// Takes a constant off the speed.
    Friction,
    /// The velocity along gravity, and that across it, each becomes zero if it moves less than this in
    /// a step.
    Snap(f64),
    Limit(Clamp),
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clamp {
    Speed(f64),
    /// The distance covered in one step.
    Move(f64),
}

/// A step written in terms of the law's acceleration or its solution.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Formula {
    Euler,
    SemiImplicit,
    Trapezoid,
    KinematicDecay,
    KinematicExact,
    VelocityVerlet,
    PositionVerlet,
    Midpoint,
    RungeKutta,
    Exact,
    Multibody,
    /// The trapezoid, with a limit on the speed along gravity.
    Falling,
    /// Half the kick, the move, and the other half, with a limit on each axis.
    Leapfrog,
    /// Semi-implicit, but gravity comes before the buttons, and only in the air.
    Character,
}

impl Formula {
    /// btMultiBody's limit on each component of the velocity.
    pub const MULTIBODY_CLAMP: f64 = 100.0;
    /// Source's `sv_maxvelocity`, on each component.
    pub const LEAPFROG_CLAMP: f64 = 3500.0;
    /// Unreal's default `TerminalVelocity`.
    pub const FALLING_CLAMP: f64 = 4000.0;
}

impl FixedDrag {
    /// The share kept on each axis, unless the shares differ and no one axis is up.
    pub fn shares(self, gravity: [f64; 3]) -> Option<[f64; 3]> {
        let mut shares = [self.kept_across; 3];
        match only_axis(gravity) {
            Some(up) => shares[up] = self.kept_up,
            None if self.is_uniform() => {}
            None => return None,
        }
        Some(shares)
    }

    /// Whether the shares are one number, but for the type that each is written in.
    fn is_uniform(self) -> bool {
        self.kept_up as f32 == self.kept_across as f32
    }
}

impl fmt::Display for FixedDrag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [up, across] = [self.kept_up, self.kept_across].map(|share| {
            let single = share as f32;
            if f64::from(single) == share { format!("{single}f") } else { share.to_string() }
        });
        if up == across {
            formatter.write_str(&up)
        } else {
            write!(formatter, "{up} up, {across} across")
        }
    }
}

impl Sequence {
    pub const fn new(each_substep: &'static [Operation], factor: Factor) -> Self {
        Self { each_substep, afterwards: &[], factor, substeps: 1, sums_moves: false, fixed: None }
    }

    pub(super) const fn substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    pub(super) const fn then(self, afterwards: &'static [Operation]) -> Self {
        Self { afterwards, ..self }
    }

    pub(super) const fn summing_moves(self) -> Self {
        Self { sums_moves: true, ..self }
    }

    pub(super) const fn fixed(self, hz: f64, kept_up: f64, kept_across: f64) -> Self {
        Self { fixed: Some(FixedDrag { hz, kept_up, kept_across }), ..self }
    }

    fn spell(&self, operations: &[Operation], step: &str) -> String {
        let factor = match self.fixed {
            Some(fixed) => fixed.to_string(),
            None => self.factor.formula().replace('h', step),
        };
        let spell_one = |operation: &Operation| match operation {
            Operation::Gravity => "G".to_owned(),
            Operation::Damp => format!("D({factor})"),
            Operation::Move => "P".to_owned(),
            Operation::DampedMove => format!("P({factor})"),
            Operation::Friction => "|v h| -= c".to_owned(),
            Operation::Snap(least) => format!("under {least} a tick becomes 0"),
            Operation::Limit(Clamp::Speed(most)) => format!("|v| <= {most}"),
            Operation::Limit(Clamp::Move(most)) => format!("|v h| <= {most}"),
        };
        operations.iter().map(spell_one).collect::<Vec<_>>().join(", ")
    }
}

impl Scheme {
    /// What the rule's damping number means.
    pub fn factor(&self) -> Factor {
        match self {
            Self::Sequence(sequence) => sequence.factor,
            Self::Formula(Formula::KinematicDecay) => Factor::KeptPerSecond,
            Self::Formula(Formula::KinematicExact | Formula::Exact) => Factor::Exponential,
            Self::Formula(Formula::VelocityVerlet | Formula::Midpoint) => Factor::Taylor(2),
            Self::Formula(Formula::RungeKutta) => Factor::Taylor(4),
            Self::Formula(_) => Factor::Taylor(1),
        }
    }

    pub fn substeps(&self) -> u32 {
        match self {
            Self::Sequence(sequence) => sequence.substeps,
            _ => 1,
        }
    }

    /// How many times a frame is damped, when it has `substeps`.
    pub fn dampings(&self, substeps: u32) -> u32 {
        match self {
            Self::Sequence(sequence) if sequence.afterwards.contains(&Operation::Damp) => 1,
            Self::Formula(Formula::Leapfrog) => 2 * substeps,
            _ => substeps,
        }
    }

    /// The speed above which a step of `h` may clamp the velocity.
    pub fn clamp_speed(&self, h: f64) -> f64 {
        let speed = |operation: &Operation| match *operation {
            Operation::Limit(Clamp::Speed(most)) => most,
            Operation::Limit(Clamp::Move(most)) => most / h,
            _ => f64::INFINITY,
        };
        match self {
            Self::Sequence(sequence) => {
                sequence.each_substep.iter().map(speed).fold(f64::INFINITY, f64::min)
            }
            Self::Formula(Formula::Multibody) => Formula::MULTIBODY_CLAMP,
            Self::Formula(Formula::Leapfrog) => Formula::LEAPFROG_CLAMP,
            Self::Formula(Formula::Falling) => Formula::FALLING_CLAMP,
            _ => f64::INFINITY,
        }
    }

    /// Whether the clamp leaves a launch alone, and limits only a fall.
    pub fn clamps_only_falls(&self) -> bool {
        matches!(self, Self::Formula(Formula::Falling))
    }

    /// Whether the first frame of a jump is unlike any other in the air.
    pub fn has_own_jump(&self) -> bool {
        matches!(self, Self::Formula(Formula::Character | Formula::Leapfrog))
    }

    /// Whether the drag grows with the square of the speed, so that no one share is kept.
    pub fn is_quadratic(&self) -> bool {
        matches!(self, Self::Formula(Formula::Multibody))
    }

    /// Whether the number is a constant taken off the speed, and no factor on it.
    pub fn is_friction(&self) -> bool {
        matches!(self, Self::Sequence(steps) if steps.each_substep.contains(&Operation::Friction))
    }

    pub fn fixed_drag(&self) -> Option<FixedDrag> {
        match self {
            Self::Sequence(sequence) => sequence.fixed,
            Self::Formula(_) => None,
        }
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sequence(steps) if steps.substeps == 1 => {
                formatter.write_str(&steps.spell(steps.each_substep, "h"))
            }
            Self::Sequence(steps) => {
                write!(
                    formatter,
                    "{} x [{}]",
                    steps.substeps,
                    steps.spell(steps.each_substep, "s")
                )?;
                match steps.afterwards {
                    [] => Ok(()),
                    afterwards => write!(formatter, ", {}", steps.spell(afterwards, "h")),
                }
            }
            Self::Formula(formula) => formatter.write_str(match formula {
                Formula::Euler => "p += v h; v += f h",
                Formula::SemiImplicit => "v += f h; p += v h",
                Formula::Trapezoid => "v' = v + f h; p += (v + v') h/2",
                Formula::KinematicDecay => "D(c^h); p += v h + g h^2/2; G",
                Formula::KinematicExact => "p += v h + g h^2/2; v from the closed form",
                Formula::VelocityVerlet => "p += v h + f h^2/2; v += (f + f(v + f h)) h/2",
                Formula::PositionVerlet => "p += v h/2; v += f h; p += v h/2",
                Formula::Midpoint => "m = v + f h/2; p += m h; v += f(m) h",
                Formula::RungeKutta => "classical Runge-Kutta on p and v",
                Formula::Exact => "the closed form of `linear`",
                Formula::Multibody => "v += h (g - c (1 + |v|) v), |v_i| <= 100, P",
                Formula::Falling => "v' = v + f h, falling <= 4000; p += (v + v') h/2",
                Formula::Leapfrog => "v += f h/2; p += v h; v += f h/2; |v_i| <= 3500",
                Formula::Character => "G while airborne, the buttons, P",
            }),
        }
    }
}
