//! The numbers of a loop that a log can measure, and the few changes that have no number.

use truearc_model::rule::Rule;
use truearc_model::scenario::Law;

/// Some of a scenario's inputs, controls or surfaces: a bit for each of the first 64.
pub type Group = u64;

pub fn holds(group: Group, index: usize) -> bool {
    group >> index.min(63) & 1 == 1
}

pub fn first<T>(items: &[T], group: Group) -> Option<&T> {
    items.iter().enumerate().find(|(at, _)| holds(group, *at)).map(|(_, item)| item)
}

/// Unless it says otherwise, a knob's value is the loop's number over the scenario's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Knob {
    Gravity,
    /// The loss of one frame, over `rate * dt`. Without drag in the scenario, the rate is 1.
    Drag,
    /// The same for the quadratic coefficient.
    Coefficient,
    Brake,
    Stiffness,
    SpringDamping,
    Thrust,
    Lift,
    /// The loss of spin in one frame, over `angular_drag * dt`.
    SpinDecay,
    Inertia,
    /// The acceleration of controls that move towards a speed.
    Run(Group),
    /// The share of one frame, over `rate * dt`.
    Lerp(Group),
    TopSpeed(Group),
    /// The velocities that inputs set, hold or add.
    Jump(Group),
    /// The starting velocity, on one axis or on all.
    Launch(Option<usize>),
    Move,
    /// The step that the loop takes, and whether its buttons keep to that clock too.
    Step(bool),
    /// Gravity over a part of the flight.
    GravityWhile(Part),
    /// A limit on the speed, or on one axis of the velocity. The value is that speed.
    Clamp(Option<usize>),
    /// The value is the speed that the fall is limited to.
    FallCap,
    /// The rule's own clamp acts.
    EngineClamp,
    /// The values are added to the starting position, the starting velocity, or gravity.
    Start,
    StartVelocity,
    Push,
    /// The values are the log's unit, and its origin.
    Coordinates(Coordinates),
    /// Each row holds the state so many frames later.
    Shift(isize),
    Law(Law),
    NoWind,
    NoFallCap,
    /// The position, or else the move, is cut to whole units on these axes.
    Whole {
        cut: Cut,
        moves: bool,
        axes: [bool; 3],
    },
    /// What is kept from frame to frame.
    Uncleared(Kept),
    /// The value is the restitution itself.
    Restitution(Group),
    /// The value is added to the radius.
    Radius,
    /// The share of the speed along a surface that a contact keeps, and whether resting is one.
    Rub(bool),
    /// The value is Coulomb's coefficient.
    Friction,
    /// No bounce at this speed or below.
    Threshold(f64),
    /// This surface is not there from this time on.
    Through(usize, f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Falling,
    Rising,
    SlowerThan(f64),
    After(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    TowardsZero,
    Down,
    Nearest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kept {
    /// Gravity and thrust.
    Applied,
    Thrust,
    /// Drag and springs too.
    Everything,
}

/// `logged[i] = unit * signs[i] * true[sources[i]] + origin[i]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coordinates {
    pub sources: [usize; 3],
    pub signs: [f64; 3],
    pub scales: bool,
    pub shifts: bool,
}

impl Coordinates {
    pub const SAME: Self =
        Self { sources: [0, 1, 2], signs: [1.0; 3], scales: false, shifts: false };

    pub fn turn(&self, vector: [f64; 3], unit: f64) -> [f64; 3] {
        [0, 1, 2].map(|axis| unit * self.signs[axis] * vector[self.sources[axis]])
    }
}

/// A knob, turned.
#[derive(Clone, Debug)]
pub struct Fault {
    pub knob: Knob,
    /// A number, and a vector.
    pub values: [f64; 4],
    /// How far the number may be off.
    pub uncertainty: f64,
    /// The number varies as this power of the frame's length. Only uneven frames can show it.
    pub power: i32,
    /// What the number has been found to be. It is then fitted no more.
    pub reading: Option<Reading>,
}

impl Knob {
    pub fn at(self, value: f64) -> Fault {
        Fault {
            knob: self,
            values: [value, 0.0, 0.0, 0.0],
            uncertainty: 0.0,
            power: 0,
            reading: None,
        }
    }

    /// Whether it has a number, and whether it has a vector.
    pub fn unknowns(self) -> [bool; 2] {
        use Knob::*;
        match self {
            Coordinates(change) => [change.scales, change.shifts],
            Start | StartVelocity | Push => [false, true],
            EngineClamp
            | Shift(_)
            | Law(_)
            | NoWind
            | NoFallCap
            | Whole { .. }
            | Uncleared(_)
            | Threshold(_)
            | Through(..) => [false; 2],
            _ => [true, false],
        }
    }

    pub fn acts_at_contacts(self) -> bool {
        use Knob::*;
        matches!(
            self,
            Restitution(_) | Radius | Rub(_) | Friction | Inertia | Threshold(_) | Through(..)
        )
    }

    /// Whether it is the share of something that one frame takes away.
    pub fn is_share(self) -> bool {
        matches!(self, Self::Drag | Self::Lerp(_) | Self::SpinDecay)
    }

    /// Whether a loop multiplies it by dt.
    pub fn takes_dt(self) -> bool {
        use Knob::*;
        matches!(
            self,
            Gravity
                | Drag
                | Coefficient
                | Brake
                | Stiffness
                | SpringDamping
                | Thrust
                | Lift
                | SpinDecay
                | Run(_)
                | Lerp(_)
                | Move
                | Step(_)
        )
    }

    /// Whether both turn the same number of the loop.
    pub fn overlaps(self, other: Self) -> bool {
        use Knob::*;
        match (self, other) {
            (Run(a), Run(b))
            | (Lerp(a), Lerp(b))
            | (Jump(a), Jump(b))
            | (Restitution(a), Restitution(b)) => a & b != 0,
            (Through(a, _), Through(b, _)) => a == b,
            (Push, Gravity | GravityWhile(_) | Thrust)
            | (Gravity | GravityWhile(_) | Thrust, Push) => true,
            (StartVelocity, Launch(_)) | (Launch(_), StartVelocity) => true,
            (Through(..), Radius)
            | (Radius, Through(..))
            | (Rub(_), Friction)
            | (Friction, Rub(_)) => true,
            (Clamp(_) | FallCap | EngineClamp, Clamp(_) | FallCap | EngineClamp) => true,
            _ => std::mem::discriminant(&self) == std::mem::discriminant(&other),
        }
    }
}

impl Fault {
    /// Whether it has no number that was free to fit.
    pub(super) fn is_sharp(&self) -> bool {
        self.reading.is_some() || self.knob.unknowns() == [false; 2]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// It is applied once a frame, with a number that is right at this rate. At 1, it simply lacks dt.
    PerFrame(f64),
    /// It has a dt too many, with a number that is right at this rate.
    TimesDt(f64),
    /// A share to keep is multiplied by dt, with a number that is right at this rate.
    FactorTimesDt(f64),
    Twice,
    Flipped,
    Absent,
    /// A damping number, what it was meant as, and an engine that reads it otherwise.
    Convention(f64, &'static str, Rule),
    /// The loop steps at this rate.
    Rate(f64),
    /// A usual change of unit.
    Unit,
}

impl Reading {
    /// Whether it is so far from the scenario's number that a log may show only that.
    pub fn is_extreme(self) -> bool {
        matches!(self, Self::PerFrame(1.0) | Self::TimesDt(1.0) | Self::Absent)
    }
}
