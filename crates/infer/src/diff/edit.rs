//! The edits that make a sound loop depend on its frame rate, and their prices.

use truearc_measure::findings::Cause;

use crate::score::EDIT;

/// A power is that of the frame rate by which a number per second then grows: 1 if it lacks dt, and -1
/// if it has one too many.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    /// No statement has dt.
    Step,
    /// The game's clock runs this many times as fast in the second log.
    Clock(f64),
    Move(i32),
    /// Gravity, a thrust, a brake, a spring's pull or lift.
    Push(i32),
    /// A velocity that is set or added, or a lerp's target.
    Speed(i32),
    /// A factor or a lerp is applied once a frame.
    Damping,
    /// A factor is multiplied by dt.
    FactorTimesDt,
    KeptForce,
    /// A duration is counted in frames.
    Timer,
    WholePosition,
    WholeVelocity,
}

impl Edit {
    /// Those that any log may show.
    pub const USUAL: [Self; 11] = [
        Self::Step,
        Self::Damping,
        Self::Push(1),
        Self::Move(1),
        Self::Speed(-1),
        Self::Timer,
        Self::Move(-1),
        Self::Push(-1),
        Self::KeptForce,
        Self::Speed(1),
        Self::FactorTimesDt,
    ];

    /// In bits: the rarer in real code, the dearer.
    pub fn price(self) -> f64 {
        EDIT + match self {
            // They are tried only where the log's own digits show the rounding.
            Self::WholePosition | Self::WholeVelocity => -3.0,
            Self::Damping | Self::Timer | Self::KeptForce => -1.0,
            Self::Push(1) => -0.2,
            Self::Step | Self::Move(1) => 0.0,
            Self::Speed(-1) => 0.5,
            Self::Move(_) | Self::Speed(_) => 1.0,
            Self::Push(_) => 1.5,
            Self::FactorTimesDt => 2.0,
            // It has a number of its own.
            Self::Clock(_) => 10.0,
        }
    }

    pub fn cause(self) -> Cause {
        match self {
            Self::Step | Self::Move(1) | Self::Push(1) | Self::Speed(1) => Cause::MissingDt,
            Self::Move(_) | Self::Push(_) | Self::Speed(_) | Self::FactorTimesDt => Cause::ExtraDt,
            Self::Clock(_) => Cause::WrongRate,
            Self::Damping => Cause::DampingPerStep,
            Self::KeptForce => Cause::ForceNotCleared,
            Self::Timer => Cause::FrameTimer,
            Self::WholePosition => Cause::TruncatedPosition,
            Self::WholeVelocity => Cause::TruncatedVelocity,
        }
    }

    /// Whether it scales every constant on its axes. Any other edit is to some statements of its kind.
    pub fn scales_all(self) -> bool {
        matches!(self, Self::Step | Self::Clock(_) | Self::Move(_))
    }

    /// What one costs beside the other: a loop that lacks dt in one place seldom has two in another.
    pub fn clash(self, other: Self) -> f64 {
        const OPPOSITE: f64 = 4.0;
        let causes = [self.cause(), other.cause()];
        OPPOSITE * f64::from(causes == [Cause::MissingDt, Cause::ExtraDt])
    }

    /// Whether one axis cannot have both.
    pub fn excludes(self, other: Self) -> bool {
        // A timer is told by segments that are alike in all else, a loop with no dt has no other fault,
        // and a rounded velocity spoils every constant.
        let stands_alone = |edit: Self| {
            matches!(edit, Self::Timer | Self::Step | Self::Clock(_) | Self::WholeVelocity)
        };
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
            || self.scales_all() && other.scales_all()
            || stands_alone(self)
            || stands_alone(other)
    }
}

/// An edit, on one track or on all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed {
    pub edit: Edit,
    pub track: Option<usize>,
}

impl Placed {
    pub fn covers(self, track: usize) -> bool {
        self.track.is_none_or(|own| own == track)
    }

    pub fn price(self) -> f64 {
        const NAMING_A_TRACK: f64 = 0.5;
        self.edit.price() + NAMING_A_TRACK * f64::from(self.track.is_some())
    }
}
