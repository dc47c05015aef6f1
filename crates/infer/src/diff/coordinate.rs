//! What a track measures, and what a loop calls it.

use truearc_loop::Statement;
use truearc_model::vector::AXIS_NAMES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coordinate {
    Axis(usize),
    /// Along the path of a body that steers, and the way that it faces.
    Distance,
    Heading,
}

impl Coordinate {
    /// As in "the speed along x".
    pub fn along(self) -> String {
        match self {
            Self::Axis(axis) => format!("along {}", AXIS_NAMES[axis]),
            Self::Distance => "along the path".into(),
            Self::Heading => "of the turn".into(),
        }
    }

    /// A statement on this coordinate, in a game that has the axes `present`.
    pub fn code(self, statement: Statement, present: [bool; 3]) -> String {
        let name = match self {
            Self::Axis(axis) => return statement.on(axis).code(present),
            Self::Distance => "speed",
            Self::Heading => "turn_rate",
        };
        let code = statement.on(0).code([true, false, false]);
        let words = code.split_inclusive([' ', '(', ',']);
        let is_velocity = |word: &str| word.trim_end_matches([' ', ',']) == "v";
        words
            .map(|word| if is_velocity(word) { word.replace('v', name) } else { word.into() })
            .collect()
    }
}
