//! Numbers that a loop keeps as integers.

/// What is made whole at every frame.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Truncated {
    Position,
    Move,
    /// Before the move.
    Velocity,
    /// After the move, as Quake III does.
    StoredVelocity,
}

impl Truncated {
    pub fn is_of_the_position(self) -> bool {
        matches!(self, Self::Position | Self::Move)
    }
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rounding {
    TowardsZero,
    Down,
    Nearest,
}

impl Rounding {
    pub const ALL: [Self; 3] = [Self::TowardsZero, Self::Down, Self::Nearest];

    /// A value that is within `tie` of the edge between two results goes to the side of its sign.
    pub(crate) fn apply(self, value: f64, tie: f64) -> f64 {
        let value = if value.fract() == 0.0 { value } else { value * (1.0 + tie) };
        match self {
            Self::TowardsZero => value.trunc(),
            Self::Down => value.floor(),
            Self::Nearest => value.round(),
        }
    }
}
