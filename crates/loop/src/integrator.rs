//! The order and the roundings in which a loop's statements run.

use truearc_model::rule::Operation::{self, Damp, Gravity, Move};
use truearc_model::rule::{Factor, Float, Formula, Scheme, Sequence};

/// `1 - k h`, `e^(-k h)` and `1 / (1 + k h)`: the ways that people turn a rate into a factor.
#[doc(hidden)]
pub const FACTORS: [Factor; 3] = [Factor::Taylor(1), Factor::Exponential, Factor::Implicit];

/// Those that move last come first.
const ORDERS: [&[Operation]; 6] = [
    &[Gravity, Damp, Move],
    &[Damp, Gravity, Move],
    &[Move, Gravity, Damp],
    &[Move, Damp, Gravity],
    &[Gravity, Move, Damp],
    &[Damp, Move, Gravity],
];

/// Which velocity a step moves the body by.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Displacement {
    #[default]
    ByScheme,
    /// The mean of the old and the new.
    Mean,
    /// That along gravity, and the scheme's across it.
    MeanAlongGravity,
}

/// An engine's row, or its like for a loop written by hand.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Integrator {
    pub scheme: Scheme,
    pub float: Float,
    pub stores_single_velocity: bool,
    pub substeps: u32,
    pub displacement: Displacement,
    /// What a lerp or the spin's decay leaves in a frame. With none, the scheme takes a lerp as a
    /// force that stops at its target, and the spin decays exactly.
    pub decay: Option<Factor>,
    /// Gravity is added before the buttons are read, so that a jump's first frame has none.
    pub gravity_first: bool,
}

impl Integrator {
    pub fn new(scheme: Scheme) -> Self {
        Self {
            scheme,
            float: Float::F64,
            stores_single_velocity: false,
            substeps: 1,
            displacement: Displacement::ByScheme,
            decay: None,
            gravity_first: false,
        }
    }

    /// The steps that people write and no rule names, the commonest first.
    pub fn by_hand() -> impl Iterator<Item = Self> {
        let sequences = |orders: &'static [&'static [Operation]]| {
            let of = |order| FACTORS.map(|factor| Scheme::Sequence(Sequence::new(order, factor)));
            orders.iter().copied().flat_map(of)
        };
        let moving = |displacement, scheme| Self { displacement, ..Self::new(scheme) };
        let means = sequences(&ORDERS[..2]).chain([Scheme::Formula(Formula::Exact)]);
        (sequences(&ORDERS).map(Self::new))
            .chain(means.map(move |scheme| moving(Displacement::Mean, scheme)))
            .chain([moving(Displacement::MeanAlongGravity, Scheme::Formula(Formula::SemiImplicit))])
    }

    /// One of [`Integrator::by_hand`], in words.
    pub fn describe(&self) -> String {
        let is_mean = self.displacement == Displacement::Mean;
        let Scheme::Sequence(Sequence { each_substep, factor, .. }) = self.scheme else {
            return if is_mean {
                "the exact velocity with a move by its mean".into()
            } else {
                "`trapezoid` along gravity and `semi-implicit` across it".into()
            };
        };
        let spell = |operation: &Operation| match (operation, factor) {
            (Gravity, _) => "v += g h",
            (Move, _) if is_mean => "p += (old v + v) h/2",
            (Move, _) => "p += v h",
            (_, Factor::Exponential) => "v *= e^(-kh)",
            (_, Factor::Implicit) => "v /= 1 + kh",
            _ => "v *= 1 - kh",
        };
        format!("the step `{}`", each_substep.iter().map(spell).collect::<Vec<_>>().join("; "))
    }
}
