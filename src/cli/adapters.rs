//! The files that let `probe` play a game in its own engine.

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

    /// What to do next, which its opening comment says.
    pub fn next_steps(self) -> impl Iterator<Item = &'static str> {
        let lines = self.file().1.lines().map(|it| it.trim_start_matches(['#', '/', '-', ' ']));
        lines.filter(|it| it.starts_with("First: ") || it.starts_with("Run: "))
    }
}
