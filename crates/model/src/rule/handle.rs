//! A rule as users hold it: a row of the table, found by its ID.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer};
use truearc_message::error::Error;
use truearc_message::names::find_by_name;

use super::basis::Basis;
use super::float::Float;
use super::scheme::{FixedDrag, Scheme};
use super::table::{Definition, RULES};
use crate::by_name;

/// One way to advance a body by a frame: a textbook integrator, or what a real engine does.
///
/// ```
/// use truearc::{Basis, Float, Rule};
///
/// let jolt: Rule = "jolt".parse()?;
/// assert_eq!((jolt.float(), jolt.basis()), (Float::F32, Basis::Recorded));
/// assert!(Rule::all().any(|rule| rule.id() == "rk4"));
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Rule(pub(super) &'static Definition);

impl Rule {
    /// Every rule, textbook ones first.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        RULES.iter().map(Self)
    }

    /// The name used in files and on the command line.
    pub fn id(self) -> &'static str {
        self.0.id
    }

    /// The engine version that was run or read; `None` for a textbook rule.
    pub fn version(self) -> Option<&'static str> {
        Some(self.0.version).filter(|version| !version.is_empty())
    }

    /// Whether the rule was checked against a recording, or only read.
    pub fn basis(self) -> Basis {
        self.0.basis
    }

    /// The engine's own floating-point type; `f64` for a textbook rule.
    pub fn float(self) -> Float {
        self.0.float
    }

    /// One step, for people to read. `G` is `v += g h`, `D(f)` is `v *= f` and `P` is `p += v h`
    /// (`P(f)` is `p += f v h`), with `h` the step, `s` a substep and `c` the rule's damping number.
    pub fn describe_step(self) -> String {
        self.0.scheme.to_string()
    }

    /// What a user of this rule should know, if anything. Like the step's, its wording may change.
    pub fn note(self) -> Option<&'static str> {
        Some(self.0.note).filter(|note| !note.is_empty())
    }

    /// The only frame rate that the rule runs at, if it has one.
    pub fn fixed_hz(self) -> Option<f64> {
        self.fixed_drag().map(|fixed| fixed.hz)
    }

    /// Whether the damping number is a share per step, so that its drag depends on the frame rate.
    pub fn damps_per_step(self) -> bool {
        self.0.scheme.factor().is_per_step()
    }

    /// Whether the rule's own drag grows with the square of the speed.
    pub fn is_quadratic(self) -> bool {
        self.0.scheme.is_quadratic()
    }

    #[doc(hidden)]
    pub fn fixed_drag(self) -> Option<FixedDrag> {
        self.0.scheme.fixed_drag()
    }

    /// Whether the engine keeps the velocity in `f32` between steps, whatever it computes in.
    #[doc(hidden)]
    pub fn stores_single_velocity(self) -> bool {
        self.0.stores_single_velocity
    }

    #[doc(hidden)]
    pub fn scheme(self) -> &'static Scheme {
        &self.0.scheme
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(id: &str) -> Result<Self, Error> {
        find_by_name("rule", id, Self::all(), Self::id)
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Rule {}

impl std::hash::Hash for Rule {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.id().hash(hasher);
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.id())
    }
}

/// Serialises as its ID.
impl serde::Serialize for Rule {
    fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_str(self.id())
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Rule").field(&self.id()).finish()
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        by_name::deserialize(input)
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Rule {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Rule".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "description": "A rule's ID.", "type": "string" })
    }
}
