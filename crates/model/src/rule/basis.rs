//! The evidence for a rule.

use serde::Serialize;
use strum::{Display, IntoStaticStr, VariantArray};

/// How we know what a rule does.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display, IntoStaticStr, VariantArray,
)]
#[serde(into = "&'static str")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Basis {
    /// It is a definition.
    Textbook,
    /// Replaying the rule reproduces a recording of the engine.
    Recorded,
    /// It rests on reading source code, manuals or users' reports; the engine was not run.
    Read,
}

#[cfg(feature = "schema")]
schema_of_names!(Basis, Basis::VARIANTS);
