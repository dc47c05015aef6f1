//! `truearc init`

use std::fs;
use std::path::{Path, PathBuf};

use crate::catalogue;
use clap::Args;
use serde_json::json;

use super::adapters::Adapter;
use super::disk;
use super::failure::{Failure, Outcome};
use super::terminal::{answer, print};
use crate::api::{cannot, name_of};

const STARTER: &str = include_str!("starter.toml");

/// Write an adapter for `probe`, a starter scenario, or the standard catalogue. Nothing is overwritten
#[derive(Args)]
#[command(
    after_help = "Examples:\n  truearc init --adapter love\n  truearc init throw.toml\n  truearc init data --catalogue && truearc golden data"
)]
pub struct Init {
    /// The scenario file to create, or `-` to print it; with --catalogue or --suite, a folder
    /// [default: scenario.toml, or data]
    path: Option<PathBuf>,
    /// Write the file that lets `probe` play a game in this engine. PATH may be its folder
    #[arg(long, value_name = "NAME", ignore_case = true, conflicts_with = "catalogue")]
    adapter: Option<Adapter>,
    /// Write the standard scenarios into PATH/scenarios
    #[arg(long)]
    catalogue: bool,
    /// Write the scenarios of `truearc suite` into PATH/scenarios
    #[arg(long, conflicts_with_all = ["catalogue", "adapter"])]
    suite: bool,
    /// Write only those of the catalogue with this tag
    #[arg(long, value_name = "TAG", requires = "catalogue")]
    tag: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Init {
    pub fn run(self) -> Outcome {
        let is_folder = self.catalogue || self.suite;
        let project = self.path.clone().filter(|it| it.is_dir()).unwrap_or_default();
        let adapter = self.adapter.map(|it| it.fitted_to(&project));
        let (name, contents) = adapter.map_or(("scenario.toml", STARTER), Adapter::file);
        let path = match self.path {
            Some(folder) if adapter.is_some() && folder.is_dir() => folder.join(name),
            path => path.unwrap_or_else(|| if is_folder { "data" } else { name }.into()),
        };
        if path == Path::new("-") {
            return match is_folder || self.json {
                true => {
                    Err(Failure::bad_input("`-` prints the starter scenario, and takes no flag"))
                }
                false => print(contents.trim_end()),
            };
        }
        let folder = path.join("scenarios");
        let file = |(name, text): (&str, &'static str)| (folder.join(format!("{name}.toml")), text);
        let wanted: Vec<(PathBuf, &str)> = if self.catalogue {
            let entries = catalogue::chosen(self.tag.as_deref())?.into_iter();
            entries.map(|entry| file((entry.name(), entry.toml()))).collect()
        } else if self.suite {
            truearc_suite::files().into_iter().map(file).collect()
        } else {
            vec![(path.clone(), contents)]
        };
        if let Some((existing, _)) = wanted.iter().find(|(path, _)| path.exists()) {
            return Err(Failure::bad_input(format!(
                "{} already exists, so nothing was written",
                existing.display()
            )));
        }
        if is_folder {
            fs::create_dir_all(&folder).map_err(|error| cannot("create", &folder, error))?;
        }
        for (done, (path, text)) in wanted.iter().enumerate() {
            disk::create(path, text.as_bytes()).map_err(|error| {
                // Half a catalogue would make the next try refuse.
                wanted[..done].iter().for_each(|(path, _)| drop(fs::remove_file(path)));
                cannot("create", path, error)
            })?;
        }
        // A file of another name is the user's to load.
        let installed =
            adapter.filter(|_| path == project.join(name)).map(|it| it.install(&project));
        let installed =
            installed.transpose().map_err(|error| cannot("set up", &path, error))?.flatten();
        let path = path.display();
        let written: Vec<String> = wanted.iter().map(|(path, _)| name_of(path)).collect();
        let text = if let Some(adapter) = adapter {
            let first = installed.map(|file| format!("added it to {file}"));
            let first = first.as_deref().or(adapter.instruction("First: "));
            let steps = first.into_iter().chain(adapter.instruction("Run: "));
            steps.fold(format!("wrote {path}"), |text, step| format!("{text}\n{step}"))
        } else if is_folder {
            format!("wrote {} scenarios; next: truearc golden {path}", written.len())
        } else {
            format!("wrote {path}; next: truearc trace {path}")
        };
        answer(self.json, &json!({ "written": written }), &text)
    }
}
