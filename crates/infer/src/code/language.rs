//! The languages in which a fix can be printed.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};
use truearc_measure::findings::Diagnosis;
use truearc_message::error::Error;
use truearc_message::names::find_by_name;
use truearc_model::by_name;

use super::dialect::{self, Dialect};
use super::parser::parse;
use super::printer::print;

/// A language that games are written in.
///
/// ```
/// use truearc::study::Language;
///
/// let code = "c#".parse::<Language>()?.translate("v.y -= 9.81 * dt", [true, true, false]);
/// assert_eq!(code, "v.y -= 9.81f * dt;\n// dt is the length of the frame, in seconds");
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display, IntoStaticStr, VariantArray,
)]
#[serde(into = "&'static str")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Language {
    /// For Godot 4 and Godot 3.
    GdScript,
    /// With Unity's `Mathf` and vectors.
    CSharp,
    /// With vectors as objects that have `x`, `y` and `z`.
    JavaScript,
    /// With `math` imported.
    Python,
    /// With vectors as tables that have `x`, `y` and `z`.
    Lua,
    /// In `f32`.
    Rust,
}

impl Language {
    /// Puts the code of a diagnosis, and of its further causes, in this language. `axes` says which
    /// of x, y and z the game has.
    pub fn rewrite(self, diagnosis: &mut Diagnosis, axes: [bool; 3]) {
        if diagnosis.fix_is_code {
            diagnosis.fix = self.translate(&diagnosis.fix, axes);
        }
        diagnosis.rivals.iter_mut().for_each(|rival| *rival = self.quoted(rival, axes));
        diagnosis.also.iter_mut().for_each(|further| self.rewrite(further, axes));
    }

    /// [`Language::rewrite`] for a fix whose names are numbers, unless it takes a vector's `dot`.
    #[doc(hidden)]
    pub fn rewrite_scalars(self, diagnosis: &mut Diagnosis) {
        self.rewrite(diagnosis, [true, diagnosis.fix.contains("dot("), false]);
    }

    /// A [fix](Diagnosis::fix) in this language. Text that is not in the notation of fixes becomes a comment.
    pub fn translate(self, fix: &str, axes: [bool; 3]) -> String {
        let Dialect { comment, dt, .. } = self.dialect();
        let code = parse(fix).and_then(|statements| {
            let mut lines = print(&statements, self.dialect(), axes)?;
            if statements.iter().any(|it| it.mentions("dt")) {
                lines.push(format!("{comment} {dt} {}", Diagnosis::UNIT_OF_DT));
            }
            Some(lines)
        });
        code.unwrap_or_else(|| fix.lines().map(|line| format!("{comment} {line}")).collect())
            .join("\n")
    }

    /// Translates what a sentence has in backticks, if that is code that fits on a line.
    fn quoted(self, sentence: &str, axes: [bool; 3]) -> String {
        let dialect = self.dialect();
        let inline = |code: &str| {
            let lines = print(&parse(code)?, dialect, axes)?;
            let is_flat = !lines
                .iter()
                .any(|it| it.starts_with(dialect.indent) || it.contains(dialect.comment));
            is_flat.then(|| lines.join(if dialect.end.is_empty() { "; " } else { " " }))
        };
        let pieces = sentence.split('`').enumerate();
        let pieces =
            pieces.map(|(at, it)| inline(it).filter(|_| at % 2 == 1).unwrap_or_else(|| it.into()));
        pieces.collect::<Vec<_>>().join("`")
    }

    fn dialect(self) -> &'static Dialect {
        match self {
            Self::GdScript => &dialect::GDSCRIPT,
            Self::CSharp => &dialect::CSHARP,
            Self::JavaScript => &dialect::JAVASCRIPT,
            Self::Python => &dialect::PYTHON,
            Self::Lua => &dialect::LUA,
            Self::Rust => &dialect::RUST,
        }
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match &*name.trim().to_lowercase() {
            "c#" | "cs" => Ok(Self::CSharp),
            "js" => Ok(Self::JavaScript),
            _ => find_by_name("language", name, Self::VARIANTS.iter().copied(), Self::into),
        }
    }
}

impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        by_name::deserialize(input)
    }
}

#[cfg(feature = "schema")]
truearc_model::schema_of_names!(Language, Language::VARIANTS);
