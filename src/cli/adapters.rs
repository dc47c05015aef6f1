//! The files that let `probe` play a game in its own engine.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use clap::ValueEnum;

#[derive(Clone, Copy, ValueEnum)]
pub enum Adapter {
    /// Godot 4
    #[value(alias = "godot4")]
    Godot,
    /// Godot 3
    Godot3,
    /// LÖVE
    #[value(aliases = ["löve", "love2d"])]
    Love,
    Pygame,
    /// A `requestAnimationFrame` loop, under Node
    #[value(aliases = ["node", "js", "javascript"])]
    Browser,
    #[value(aliases = ["c#", "cs"])]
    Csharp,
    /// C or C++
    #[value(aliases = ["c++", "cpp"])]
    C,
}

impl Adapter {
    /// Its file's name, and its text.
    pub fn file(self) -> (&'static str, &'static str) {
        macro_rules! file {
            ($name:literal $(in $folder:literal)?) => {
                ($name, include_str!(concat!("../../adapters/", $($folder, "/",)? $name)))
            };
        }
        match self {
            Self::Godot => file!("truearc_probe.gd"),
            Self::Godot3 => file!("truearc_probe.gd" in "godot3"),
            Self::Love => file!("truearc_probe.lua"),
            Self::Pygame => file!("truearc_probe.py"),
            Self::Browser => file!("truearc_probe.mjs"),
            Self::Csharp => file!("TruearcProbe.cs"),
            Self::C => file!("truearc_probe.h"),
        }
    }

    /// A project of Godot 3 cannot load Godot 4's script.
    pub fn fitted_to(self, folder: &Path) -> Self {
        let project = fs::read_to_string(folder.join("project.godot")).unwrap_or_default();
        if matches!(self, Self::Godot) && project.contains("config_version=4") {
            Self::Godot3
        } else {
            self
        }
    }

    /// Makes the project in a folder load it, and gives the name of the file that it added to.
    pub fn install(self, folder: &Path) -> io::Result<Option<&'static str>> {
        let (project, file, lines) = match self {
            Self::Godot | Self::Godot3 => (
                "project.godot",
                "project.godot",
                "[autoload]

TruearcProbe=\"*res://truearc_probe.gd\"",
            ),
            Self::Love => ("main.lua", "conf.lua", "require(\"truearc_probe\")"),
            _ => return Ok(None),
        };
        if !folder.join(project).exists() {
            return Ok(None);
        }
        let mut opened = OpenOptions::new().create(true).append(true).open(folder.join(file))?;
        if !String::from_utf8_lossy(&fs::read(folder.join(file))?).contains("truearc_probe") {
            writeln!(
                opened,
                "
{lines}"
            )?;
        }
        Ok(Some(file))
    }

    /// What its opening comment says after `First: ` or `Run: `.
    pub fn instruction(self, heading: &str) -> Option<&'static str> {
        let mut lines = self.file().1.lines().map(|it| it.trim_start_matches(['#', '/', '-', ' ']));
        lines.find(|it| it.starts_with(heading))
    }
}
