//! `truearc init`

use std::fs;
use std::path::{Path, PathBuf};

use crate::catalogue;
use crate::catalogue::Entry;
use clap::Args;
use serde_json::json;

use super::disk;
use super::failure::{Failure, Outcome};
use super::terminal::{answer, print};
use crate::api::{cannot, name_of};

const STARTER: &str = include_str!("starter.toml");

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
    /// Write only those with this tag; `engine` is the suite for physics engines
    #[arg(long, value_name = "TAG", requires = "catalogue")]
    tag: Option<String>,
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
                false => print(STARTER.trim_end()),
            };
        }
        let folder = path.join("scenarios");
        let wanted: Vec<(PathBuf, &str)> = match self.catalogue {
            true => {
                let file =
                    |entry: Entry| (folder.join(format!("{}.toml", entry.name())), entry.toml());
                catalogue::chosen(self.tag.as_deref())?.into_iter().map(file).collect()
            }
            false => vec![(path.clone(), STARTER)],
        };
        if let Some((existing, _)) = wanted.iter().find(|(path, _)| path.exists()) {
            return Err(Failure::bad_input(format!(
                "{} already exists, so nothing was written",
                existing.display()
            )));
        }
        if self.catalogue {
            fs::create_dir_all(&folder).map_err(|error| cannot("create", &folder, error))?;
        }
        for (done, (path, text)) in wanted.iter().enumerate() {
            disk::create(path, text.as_bytes()).map_err(|error| {
                // Half a catalogue would make the next try refuse.
                wanted[..done].iter().for_each(|(path, _)| drop(fs::remove_file(path)));
                cannot("create", path, error)
            })?;
        }
        let path = path.display();
        let written: Vec<String> = wanted.iter().map(|(path, _)| name_of(path)).collect();
        let text = match self.catalogue {
            true => format!("wrote {} scenarios; next: truearc golden {path}", written.len()),
            false => format!("wrote {path}; next: truearc trace {path}"),
        };
        answer(self.json, &json!({ "written": written }), &text)
    }
}
