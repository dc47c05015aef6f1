//! The user's command, as it is given on truearc's own command line.

use std::path::Path;

use clap::Args;
use truearc_infer::Language;

/// What stands for a run's frame rate.
pub const RATE: &str = "{hz}";

#[derive(Args)]
pub struct Invocation {
    /// The seconds that one run of the command may take
    #[arg(long, value_name = "T", default_value_t = 20.0, value_parser = seconds)]
    pub timeout: f64,
    /// The command, after `--`. No shell runs it. `{hz}` stands for the run's frame rate
    #[arg(last = true, required = true, value_name = "COMMAND")]
    pub command: Vec<String>,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|&it: &f64| it > 0.0).ok_or("expected a number above 0")
}

impl Invocation {
    /// The language that the program's name gives away.
    pub fn language(&self) -> Option<Language> {
        let name = Path::new(&self.command[0]).file_name()?.to_str()?.to_lowercase();
        let known = [
            ("python", Language::Python),
            ("lua", Language::Lua),
            ("love", Language::Lua),
            ("node", Language::JavaScript),
            ("godot", Language::GdScript),
            ("cargo", Language::Rust),
        ];
        known.into_iter().find(|it| name.starts_with(it.0)).map(|it| it.1)
    }
}
