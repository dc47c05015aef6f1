//! The choices that a loop may make without having a bug.

use std::sync::LazyLock;

use truearc_loop::Collision;
use truearc_model::rule::Operation::{self, Damp, Gravity, Move};
use truearc_model::rule::{Factor, Rule, Scheme, Sequence};

/// How a frame changes the velocity and the position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stepping {
    Rule(Rule),
    ByHand(&'static [Operation], Factor),
    /// The same velocity, and a move by the mean of the old one and the new.
    Mean(&'static [Operation], Factor),
    /// The same after the exact change of velocity.
    ExactMean,
    /// The rule along gravity; across it, the move is by the new velocity.
    AlongGravity(Rule),
}

const ORDERS: [&[Operation]; 6] = [
    &[Gravity, Damp, Move],
    &[Damp, Gravity, Move],
    &[Move, Gravity, Damp],
    &[Move, Damp, Gravity],
    &[Gravity, Move, Damp],
    &[Damp, Move, Gravity],
];

/// `1 - k h`, `e^(-k h)` and `1 / (1 + k h)`.
pub const FACTORS: [Factor; 3] = [Factor::Taylor(1), Factor::Exponential, Factor::Implicit];

pub fn rule(id: &str) -> Rule {
    Rule::all().find(|rule| rule.id() == id).expect("the rule is in the table")
}

impl Stepping {
    /// The commonest first.
    pub fn all() -> impl Iterator<Item = Self> {
        let by_hand =
            ORDERS.into_iter().flat_map(|order| FACTORS.map(|it| Self::ByHand(order, it)));
        let (textbook, engines): (Vec<_>, Vec<_>) = Rule::all()
            .filter(|rule| rule.fixed_hz().is_some() || !rule.damps_per_step())
            .partition(|rule| rule.version().is_none());
        let rules = |rules: Vec<Rule>| rules.into_iter().map(Self::Rule);
        let means = ORDERS[..2]
            .iter()
            .flat_map(|order| FACTORS.map(|it| Self::Mean(order, it)))
            .chain([Self::ExactMean]);
        let mixed = ["trapezoid", "velocity-verlet"].map(|id| Self::AlongGravity(rule(id)));
        rules(vec![rule("semi-implicit")])
            .chain(rules(textbook))
            .chain(by_hand)
            .chain(means)
            .chain(mixed)
            .chain(rules(engines))
    }

    /// The rule whose stepper it starts from.
    pub fn base(self) -> Rule {
        static PLAIN: LazyLock<Rule> = LazyLock::new(|| rule("semi-implicit"));
        match self {
            Self::Rule(rule) | Self::AlongGravity(rule) => rule,
            Self::ByHand(..) | Self::Mean(..) => *PLAIN,
            Self::ExactMean => rule("exact"),
        }
    }

    pub fn moves_by_mean(self) -> bool {
        matches!(self, Self::Mean(..) | Self::ExactMean)
    }

    pub fn scheme(self) -> Scheme {
        match self {
            Self::ByHand(order, factor) | Self::Mean(order, factor) => {
                Scheme::Sequence(Sequence::new(order, factor))
            }
            _ => *self.base().scheme(),
        }
    }

    pub fn describe(self) -> String {
        let (order, factor) = match self {
            Self::Rule(rule) => return format!("the `{rule}` rule"),
            Self::AlongGravity(rule) => {
                return format!("`{rule}` along gravity and `semi-implicit` across it");
            }
            Self::ExactMean => return "the exact velocity with a move by its mean".into(),
            Self::ByHand(order, factor) | Self::Mean(order, factor) => (order, factor),
        };
        let spell = |operation: &Operation| match (operation, factor) {
            (Gravity, _) => "v += g h",
            (Move, _) if self.moves_by_mean() => "p += (old v + v) h/2",
            (Move, _) => "p += v h",
            (_, Factor::Exponential) => "v *= e^(-kh)",
            (_, Factor::Implicit) => "v /= 1 + kh",
            _ => "v *= 1 - kh",
        };
        format!("the step `{}`", order.iter().map(spell).collect::<Vec<_>>().join("; "))
    }
}

/// What a frame does when its move would end inside a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Response {
    /// One of the simulator's own ways.
    Room(Collision),
    /// Is put back on the surface, and keeps the slide that friction would have taken back.
    Push,
    /// Comes out by its depth times the restitution, which is exact on a straight path.
    Sweep,
    /// Comes out as far as it went in.
    Mirror,
    /// Turns and stays inside.
    Flip,
    /// Turns where it was, and then makes the whole move.
    Ahead,
    /// Turns, and takes back the move across the surface.
    Back,
    /// Turns, and takes back the whole move.
    Undo,
    /// Looks for contacts at the start of the next frame.
    NextFrame,
}

impl Response {
    pub const EXACT: Self = Self::Room(Collision::TimeOfImpact);
    pub const ALL: [Self; 12] = [
        Self::Room(Collision::Reflect),
        Self::EXACT,
        Self::Sweep,
        Self::Mirror,
        Self::Flip,
        Self::Ahead,
        Self::Back,
        Self::Undo,
        Self::NextFrame,
        Self::Room(Collision::StopShort),
        Self::Room(Collision::LeastOverlap),
        Self::Push,
    ];

    /// What it does in place of bouncing at the time of impact.
    pub fn describe(self) -> Option<&'static str> {
        Some(match self {
            Self::Room(Collision::TimeOfImpact | Collision::StopShort) | Self::Sweep => {
                return None;
            }
            Self::Room(_) | Self::Push => {
                "it takes the whole step, is put back on the surface and turned there"
            }
            Self::Mirror => "it takes the whole step and is mirrored in the surface",
            Self::Flip => "it takes the whole step and is turned inside the surface",
            Self::Ahead => {
                "the whole frame's gravity is added, and it is turned short of the surface"
            }
            Self::Back | Self::Undo => {
                "a step that ends inside the surface is taken back, and it is turned"
            }
            Self::NextFrame => "it is turned only at the start of the next frame",
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Habits {
    pub stepping: Stepping,
    /// The share that a frame leaves of the way to a lerp's target, and of the spin.
    pub lerp: Factor,
    pub bounce: Response,
    /// For each time at which a button changes, how many frames late the loop sees it. A clock that
    /// adds up its steps reaches 0.5 as 0.49999.
    pub delays: Vec<i8>,
    /// Gravity is added before the buttons are read, so that a jump's first frame has none.
    pub gravity_first: bool,
    /// Which way rounding settles a velocity of exactly 0, and a gap of exactly 0.
    pub ties: [f64; 2],
}

impl Habits {
    pub fn new(stepping: Stepping, edges: usize) -> Self {
        let (lerp, bounce, delays) = (FACTORS[0], Response::ALL[0], vec![0; edges]);
        Self { stepping, lerp, bounce, delays, gravity_first: false, ties: [-1.0, 1.0] }
    }
}
