//! `truearc init`

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use include_dir::{Dir, include_dir};
use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::files;
use crate::json;

const STARTER: &str = include_str!("starter.toml");
static CATALOGUE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data/scenarios");

/// Write a starter scenario, or the standard catalogue. Nothing is overwritten
#[derive(Args)]
#[command(
    after_help = "Examples:\n  truearc init throw.toml\n  truearc init data --catalogue && truearc golden data"
)]
pub struct Init {
    /// The scenario file to create, or `-` to print it; with --catalogue, a folder
    /// [default: scenario.toml, or data]
    path: Option<PathBuf>,
    /// Write the standard scenarios into PATH/scenarios
    #[arg(long)]
    catalogue: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Init {
    pub fn run(self) -> Outcome {
        let path = self
            .path
            .unwrap_or_else(|| if self.catalogue { "data" } else { "scenario.toml" }.into());
        if path == Path::new("-") {
            return match self.catalogue || self.json {
                true => {
                    Err(Failure::bad_input("`-` prints the starter scenario, and takes no flag"))
                }
                false => files::print(STARTER.trim_end()),
            };
        }
        let folder = path.join("scenarios");
        let wanted: Vec<(PathBuf, &str)> = match self.catalogue {
            true => CATALOGUE
                .files()
                .filter_map(|file| Some((folder.join(file.path()), file.contents_utf8()?)))
                .collect(),
            false => vec![(path.clone(), STARTER)],
        };
        if let Some((existing, _)) = wanted.iter().find(|(path, _)| path.exists()) {
            return Err(Failure::bad_input(format!(
                "{} already exists, so nothing was written",
                existing.display()
            )));
        }
        if self.catalogue {
            fs::create_dir_all(&folder).map_err(|error| files::cannot("create", &folder, error))?;
        }
        wanted.iter().try_for_each(|(path, text)| files::create(path, text))?;
        let path = path.display();
        match (self.json, self.catalogue) {
            (true, _) => json::print(
                &json!({ "written": wanted.iter().map(|(path, _)| files::name(path)).collect::<Vec<_>>() }),
            ),
            (_, true) => files::print(format_args!(
                "wrote {} scenarios; next: truearc golden {path}",
                wanted.len()
            )),
            (_, false) => files::print(format_args!("wrote {path}; next: truearc trace {path}")),
        }
    }
}
