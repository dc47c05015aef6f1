//! How a constant of one log stands to the same in another.

use super::edit::Edit;
use crate::segments::Estimate;

/// A relation that costs this many bits is none: the two are numbers of their own.
const BROKEN: f64 = 3.0;
/// Saying that only a vector's size is the same, since a player steered.
const STEERED: f64 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    /// At a launch, or of a steady move.
    Speed,
    Push,
    /// The speed at which a push and a drag balance.
    Terminal,
    Loss,
    Stiffness,
    Jerk,
    Lift,
    Fade,
    Duration,
}

/// How one constant of the second log stands to the first's.
#[derive(Clone, Copy, Debug)]
pub struct Relation {
    pub constant: Constant,
    pub values: [Estimate; 2],
    /// The edit to this statement, if any, and the power of the frame rate that the constant goes as.
    pub edit: Option<Edit>,
    pub power: i32,
    /// The values are what a statement adds to the speed or the push before.
    pub is_added: bool,
    /// In bits, and how many deviations it is off.
    pub saving: f64,
    pub deviations: f64,
}

impl Relation {
    /// Whether the second is a number of its own.
    pub fn is_broken(&self) -> bool {
        self.saving < -BROKEN
    }
}

/// One way in which the second number may follow from the first.
#[derive(Clone, Copy)]
pub struct Way {
    pub edit: Option<Edit>,
    pub power: i32,
    /// Beside that power of the ratio of the rates.
    pub factor: f64,
    /// A further deviation, and a further price.
    pub blur: f64,
    pub price: f64,
}

impl Way {
    pub const SOUND: Self = Self { edit: None, power: 0, factor: 1.0, blur: 0.0, price: 0.0 };

    pub fn scaled(edit: Edit, power: i32) -> Self {
        Self { edit: Some(edit), power, ..Self::SOUND }
    }
}

pub fn dearer(relation: Relation, price: f64) -> Relation {
    Relation { saving: relation.saving - price, ..relation }
}

/// A relation between the sizes of two vectors, as one between their parts, if the other parts make up for
/// what those differ by. `ratio` is that of the frame rates.
pub fn steered(sizes: Relation, values: [Estimate; 2], ratio: f64) -> Option<Relation> {
    let gap = |[slow, fast]: [Estimate; 2]| {
        (fast.value.powi(2) - (slow.value * ratio.powi(sizes.power)).powi(2)).abs()
    };
    (2.0 * gap(sizes.values) < gap(values)).then_some(Relation { values, ..dearer(sizes, STEERED) })
}

/// The first of the best.
pub fn best(relations: impl Iterator<Item = Relation>) -> Relation {
    let better = |a: Relation, b: Relation| if b.saving > a.saving { b } else { a };
    relations.reduce(better).expect("a constant may always be the same")
}
