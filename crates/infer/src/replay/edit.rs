//! A bug, as a change to the loop that the scenario proposes, and its price.

use std::mem::discriminant;

use truearc_loop::{Operation, Statement};
use truearc_model::rule::Rule;
use truearc_model::scenario::Law;
use truearc_model::vector::{largest_component, length};

use super::clock::Timestep;
use crate::score;

/// Saying that a number is none of those that have a name.
pub const UNNAMED: f64 = 3.0;
/// Saying that a loop does something that is on no list. It is dear, since saying what is not free.
pub const UNLISTED: f64 = 48.0;
/// Nobody types more digits than these, and further ones are no further evidence.
pub const FINEST: f64 = 1e-6;
/// A number that is within this share of the scenario's prints as the same.
const SAME_NUMBER: f64 = 2e-4;

/// Some of the loop's statements: one, and those that are like it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lines {
    pub first: usize,
    pub likeness: Likeness,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Likeness {
    Operation,
    /// The operation, and the size of the constant.
    Constant,
    /// The operation, and its target if it has one.
    Target,
    /// Any of a spring's.
    Spring,
    None,
}

impl Lines {
    pub fn among(self, statements: &[Statement]) -> impl Iterator<Item = usize> {
        let own = &statements[self.first];
        (0..statements.len()).filter(move |&index| {
            let other = &statements[index];
            let is_akin = discriminant(&own.operation) == discriminant(&other.operation);
            match self.likeness {
                Likeness::Operation => is_akin,
                Likeness::Constant => is_akin && own.axes == other.axes && size(own) == size(other),
                Likeness::Target => own.operation == other.operation,
                Likeness::Spring => {
                    matches!(other.operation, Operation::Spring | Operation::DampSpring)
                }
                Likeness::None => index == self.first,
            }
        })
    }
}

/// The size of a statement's constant.
pub fn size(statement: &Statement) -> f64 {
    let constant = statement.sound_constant(1.0);
    if statement.operation == Operation::Gravity {
        length(constant)
    } else {
        largest_component(constant)
    }
}

/// Whether an operation takes away a share of something in each frame.
pub fn is_share(operation: Operation) -> bool {
    matches!(operation, Operation::Damp | Operation::LerpVelocity { .. } | Operation::DampSpin)
}

/// How a statement's effect depends on dt, beside how it should. Even frames do not show it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Sound,
    /// It has a dt too few, or one too many.
    PerFrame,
    TimesDt,
    /// The share that is kept is multiplied by dt.
    FactorTimesDt,
}

/// `logged[i] = unit * signs[i] * true[sources[i]] + origin[i]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coordinates {
    pub sources: [usize; 3],
    pub signs: [f64; 3],
    pub scales: bool,
    pub shifts: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// In a usual frame, the statements do `number` times what they should.
    Constant(Lines, Form),
    /// Their targets are `number` times the scenario's.
    Target(Lines),
    /// They act on every axis.
    Axes(Lines),
    /// Their windows last for the frames that they would at this rate.
    Timer(Lines, f64),
    /// A further statement, whose constant is multiplied by `number`.
    Add(Statement),
    Drop(usize),
    /// A further acceleration of `vector`.
    Push,
    Law(Law),
    NoWind,
    /// The starting velocity is multiplied by `number`, on one axis or on all.
    Launch(Option<usize>),
    /// `vector` is added to the start.
    StartPosition,
    StartVelocity,
    /// The restitution of a solid is `number`, and perhaps that of all with the same.
    Restitution {
        solid: usize,
        with_its_like: bool,
    },
    /// A bounce takes no account of the surface's velocity.
    StillSurfaces,
    /// `number` is added to the radius.
    Radius,
    /// Every contact faster than this keeps the share `number` of the speed along the surface.
    Rub(f64),
    /// Coulomb's coefficient is `number`.
    Friction,
    /// The inertia is multiplied by `number`.
    Inertia,
    /// No bounce at this speed or below.
    Threshold(f64),
    /// A solid is not there from this time on.
    Overlook(usize, f64),
    /// The log's unit is `number`, and its origin `vector`.
    Coordinates(Coordinates),
    /// Each row holds the state so many frames later.
    Shift(isize),
    Timestep(Timestep),
}

impl Change {
    pub fn is_at_contacts(self) -> bool {
        use Change::*;
        matches!(
            self,
            Restitution { .. }
                | StillSurfaces
                | Radius
                | Rub(_)
                | Friction
                | Inertia
                | Threshold(_)
                | Overlook(..)
        )
    }

    pub fn has_vector(self) -> bool {
        matches!(self, Self::Push | Self::StartPosition | Self::StartVelocity)
            || matches!(self, Self::Coordinates(it) if it.shifts)
    }

    /// The operation that it edits or adds.
    pub fn operation(self, statements: &[Statement]) -> Option<Operation> {
        match self {
            Self::Constant(lines, _) | Self::Axes(lines) => Some(statements[lines.first].operation),
            Self::Add(statement) => Some(statement.operation),
            _ => None,
        }
    }
}

/// What a number has been found to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// With its odd power of dt, it is right at this rate. At 1, it is the scenario's own.
    Tuned(f64),
    Twice,
    Flipped,
    Absent,
    /// A damping number, what it was meant as, and an engine that reads it otherwise.
    Convention(f64, &'static str, Rule),
    /// A usual change of unit.
    Unit,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    pub value: f64,
    pub uncertainty: f64,
}

impl Estimate {
    /// The price of its digits, if it was typed as a multiple of `unit`.
    fn bits(self, unit: f64) -> f64 {
        let within = self.uncertainty.max(FINEST * self.value.abs());
        score::typed(self.value * unit, within * unit)
    }
}

/// What a fitted number may be.
#[derive(Clone, Copy, Debug)]
pub struct Prior {
    /// Its value in the scenario, and a size that is usual for it.
    pub stated: f64,
    pub scale: f64,
    /// What the number that a person types is a multiple of.
    pub unit: f64,
    pub least: f64,
    pub most: f64,
    /// So near to `stated`, it says no more than that the loop does something that is on no list.
    pub blur: f64,
}

impl Prior {
    pub const RATIO: Self =
        Self { stated: 1.0, scale: 1.0, unit: 1.0, least: f64::MIN, most: f64::MAX, blur: 0.0 };
    pub const POSITIVE: Self = Self { least: 0.0, ..Self::RATIO };
}

#[derive(Clone, Copy, Debug)]
pub struct Edit {
    pub change: Change,
    /// How much less usual it is than the commonest bugs, in bits.
    pub rarity: f64,
    pub number: Estimate,
    pub vector: [Estimate; 3],
    pub prior: Prior,
    /// Whether the number is fitted.
    pub is_free: bool,
    pub reading: Option<Reading>,
}

impl Edit {
    /// One with no number to fit.
    pub fn new(change: Change, rarity: f64) -> Self {
        let (number, vector) = (Estimate { value: 1.0, uncertainty: 0.0 }, Default::default());
        Self { change, rarity, number, vector, prior: Prior::RATIO, is_free: false, reading: None }
    }

    pub fn fitted_from(self, value: f64, prior: Prior) -> Self {
        Self { number: Estimate { value, uncertainty: 0.0 }, prior, is_free: true, ..self }
    }

    pub fn offset(&self) -> [f64; 3] {
        self.vector.map(|it| it.value)
    }

    pub fn is_fitted(&self) -> bool {
        self.is_free || self.change.has_vector()
    }

    /// Whether it is common enough to be tried together with another, with its number still to fit.
    pub fn is_common(&self) -> bool {
        match self.change {
            Change::Coordinates(it) => it.shifts && !it.scales && it.signs == [1.0; 3],
            Change::Add(Statement { operation: Operation::Truncate(part, _), .. }) => {
                part.is_of_the_position()
            }
            Change::Constant(..) | Change::Launch(_) | Change::Rub(0.0) => self.is_free,
            Change::Restitution { with_its_like, .. } => with_its_like && self.is_free,
            _ => false,
        }
    }

    pub fn bits(&self) -> f64 {
        let Prior { stated, scale, unit, least, most, blur } = self.prior;
        let mut bits = score::EDIT + self.rarity;
        if self.is_free {
            let Estimate { value, uncertainty } = self.number;
            let is_possible = (least - uncertainty..=most).contains(&value);
            if !is_possible
                || !uncertainty.is_finite()
                || (value - stated).abs() < SAME_NUMBER * scale
            {
                return f64::INFINITY;
            }
            bits += UNNAMED + self.number.bits(1.0).min(self.number.bits(unit));
            bits += if (value - stated).abs() < blur { UNLISTED } else { 0.0 };
        }
        if self.change.has_vector() {
            if !self.is_free && length(self.offset()) <= SAME_NUMBER * scale {
                return f64::INFINITY;
            }
            bits += UNNAMED
                + self
                    .vector
                    .iter()
                    .filter(|it| it.uncertainty > 0.0)
                    .map(|it| it.bits(1.0))
                    .sum::<f64>();
        }
        bits
    }
}
