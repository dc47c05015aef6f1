//! A golden file as source code, for tests in a language that has no JSON reader at hand.
//!
//! Users' text goes only into escaped string literals, and a name of ASCII letters, digits and `_`.

mod c;
mod csharp;
mod literals;

use crate::Golden;

pub use literals::{BANNER, identifier};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum SourceLanguage {
    /// A header, NAME.h, for C99 and C++11 or later
    #[value(alias = "cpp", alias = "c++")]
    C,
    /// A class, NAME.cs
    #[value(alias = "cs", alias = "c#")]
    Csharp,
}

impl SourceLanguage {
    pub fn extension(self) -> &'static str {
        match self {
            Self::C => "h",
            Self::Csharp => "cs",
        }
    }

    pub fn write(self, name: &str, golden: &Golden) -> String {
        match self {
            Self::C => c::header(name, golden),
            Self::Csharp => csharp::class(name, golden),
        }
    }
}
