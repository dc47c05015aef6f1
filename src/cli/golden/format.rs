//! The kinds of file that a scenario's exact motion is stored as.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use clap::ValueEnum;

use super::difference;
use crate::Golden;
use crate::cli::failure::Outcome;
use crate::render::rows::RowWriter;
use crate::render::source::{BANNER, SourceLanguage};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Json,
    Csv,
    Source(SourceLanguage),
}

impl Format {
    pub fn all() -> impl Iterator<Item = Self> {
        let sources = SourceLanguage::value_variants().iter().copied().map(Self::Source);
        [Self::Json, Self::Csv].into_iter().chain(sources)
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Source(language) => language.extension(),
        }
    }

    /// That of a stored file, unless it is source code of the user's own.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        let format = Self::all().find(|it| extension.eq_ignore_ascii_case(it.extension()))?;
        let has_banner = || {
            let mut start = Vec::new();
            let file = File::open(path).map(crate::api::decoded);
            let read = file.and_then(|it| it.take(BANNER.len() as u64).read_to_end(&mut start));
            read.is_ok() && start == BANNER.as_bytes()
        };
        (!matches!(format, Self::Source(_)) || has_banner()).then_some(format)
    }

    pub fn write(self, name: &str, golden: &Golden) -> Outcome<String> {
        Ok(match self {
            Self::Json => golden.to_json(),
            Self::Source(language) => language.write(name, golden),
            Self::Csv => {
                let mut csv = RowWriter::new(Vec::new(), false);
                csv.write_header(golden.scenario())?;
                golden.rows().try_for_each(|row| csv.write(row))?;
                text_of(csv.finish()?)
            }
        })
    }

    /// The values in which a stored text differs.
    pub fn differences(self, stored: &str, name: &str, fresh: &Golden) -> Vec<String> {
        match self {
            Self::Json => difference::in_json(stored, fresh),
            Self::Csv => difference::in_csv(stored, fresh),
            Self::Source(language) => difference::in_source(stored, &language.write(name, fresh)),
        }
    }
}

/// With no copy, unless they are not UTF-8.
pub fn text_of(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into_owned())
}
