//! The command line: each command's request, and the flags for where its results go.

use std::any::TypeId;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;

use super::ei::Ei;
use super::golden::Golden;
use super::init::Init;
use super::invocation::Invocation;
use super::paths::{html_path, svg_path, toml_path};
use super::suite::Suite;
use crate::api::{
    AimRequest, CheckRequest, CompareRequest, ConvertRequest, DiffRequest, EventsRequest,
    IdentifyRequest, ProbeRequest, RulesRequest, SimulateRequest, TraceRequest,
};

/// The exact motion of a body under gravity and drag, and how far game integrators stray from it.
#[derive(Parser)]
#[command(
    name = "truearc",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  truearc probe --key right -- ./game     does a game depend on the frame rate, and why?
  truearc suite -- ./engine               does a physics engine converge to the exact motion?
  truearc init throw.toml                 write a starter scenario
  truearc trace throw.toml                its exact path, as CSV
  truearc check throw.toml game.log       measure a game's log against it
  truearc diff 60.log 144.log             the same game at two frame rates, with no scenario
  truearc compare throw.toml              every integrator and engine, at four frame rates
  truearc convert --from unity --to godot --damping 0.5 --hz 60 --to-hz 120

Exit status: 0 fine, 1 a check failed or there is no solution, 2 bad input, 3 the accuracy cannot
be kept, 4 a check is inconclusive. Wherever a file is read, `-` is standard input."
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a game's own code at several frame rates, and say what depends on them
    #[command(after_help = "\
The command reads a line for each frame: dt in seconds, and then the keys that are down. It prints
its state after each frame. `truearc init --adapter NAME` writes a file that does so for an engine.

Examples:
  truearc probe --key right@0.25-1.5 --key jump@0.5-0.75 --duration 3 -- python play.py
  truearc probe --key ui_right --plot rates.svg -- godot --headless --fixed-fps {hz}")]
    Probe {
        /// Draw the rates over each other
        #[arg(long, value_name = "F.svg", value_parser = svg_path)]
        plot: Option<PathBuf>,
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        request: ProbeRequest,
        #[command(flatten)]
        invocation: Invocation,
    },
    /// Run a physics engine through scenarios at ever shorter steps, and judge whether it converges
    Suite {
        #[command(flatten)]
        suite: Suite,
        #[command(flatten)]
        output: Output,
    },
    Init(Init),
    /// The exact position and velocity at each sample time, as CSV
    #[command(after_help = "Examples:
  truearc trace throw.toml --hz 10
  truearc trace throw.toml --at 0.5,1.25
  truearc trace throw.toml --plot throw.svg > throw.csv")]
    Trace {
        /// Also draw the path, its walls and its events
        #[arg(long, value_name = "F.svg", value_parser = svg_path)]
        plot: Option<PathBuf>,
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        request: TraceRequest,
    },
    /// Each apex, impact, rest and other event, with the exact state just after it, as JSON
    #[command(after_help = "Example:
  truearc events ball.toml")]
    Events {
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        request: EventsRequest,
    },
    Golden(Golden),
    /// Measure a log against a scenario's exact motion, and explain a failure
    #[command(after_help = "Examples:
  truearc check throw.toml game.log
  truearc check throw.toml game.log --tolerance 0.05 --plot error.svg
  truearc check throw.toml game.log --rule semi-implicit --tolerance 1e-4 --strict
  cat game.log | truearc check throw.toml - --json")]
    Check {
        /// Draw the log, the exact path and the error
        #[arg(long, value_name = "F.svg", value_parser = svg_path)]
        plot: Option<PathBuf>,
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        request: CheckRequest,
    },
    /// Compare logs of one game at several frame rates, and say why they differ
    #[command(after_help = "Examples:
  truearc diff 60.csv 144.csv
  truearc diff 30.log 60.log 144.log --tolerance 2 --plot rates.svg
  truearc diff slow.log fast.log --rates 60,144")]
    Diff {
        /// Draw the logs, and the distance between them
        #[arg(long, value_name = "F.svg", value_parser = svg_path)]
        plot: Option<PathBuf>,
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        request: DiffRequest,
    },
    /// List a log's phases, and find the rules and constants that could have made it; or fit test shots
    #[command(after_help = "Examples:
  truearc identify game.log
  truearc identify game.log --hz 60 --gravity 0,-9.81
  truearc identify game.log --noise 0.002
  truearc identify game.log --write-scenario fitted.toml")]
    Identify {
        /// Write the best fit as a scenario. A file that it replaces is kept as F.toml.bak, or F.toml.2.bak and so on
        #[arg(long, value_name = "F.toml", value_parser = toml_path)]
        write_scenario: Option<PathBuf>,
        /// Draw each axis that moves against time
        #[arg(long, value_name = "F.svg", value_parser = svg_path)]
        plot: Option<PathBuf>,
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        request: IdentifyRequest,
    },
    /// A rule's own steps, printed as `trace` prints the exact ones
    #[command(after_help = "Examples:
  truearc simulate throw.toml --rule semi-implicit --hz 30
  truearc simulate throw.toml --rule bullet --damping 0.04
  truearc simulate ball.toml --rule godot --collision time-of-impact")]
    Simulate {
        /// Also draw the rule's path over the exact one, and its error
        #[arg(long, value_name = "F.svg", value_parser = svg_path)]
        plot: Option<PathBuf>,
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        request: SimulateRequest,
    },
    /// Sweep rules over frame rates, and measure each against the exact motion
    #[command(after_help = "Examples:
  truearc compare throw.toml
  truearc compare throw.toml --rule godot,rapier,exact --hz 30,60,144
  truearc compare ball.toml --collision time-of-impact --report ball.html")]
    Compare {
        /// Also write one self-contained page, with plots
        #[arg(long, value_name = "F.html", value_parser = html_path)]
        report: Option<PathBuf>,
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        request: CompareRequest,
    },
    /// Carry a damping number, or per-step constants, to another rule or frame rate; or tune a spring
    #[command(after_help = "Examples:
  truearc convert --from unity --to godot --damping 0.5 --hz 50 --to-hz 60
  truearc convert --from per-step --to phaser --damping 0.99 --hz 60
  truearc convert --step-speed 4 --step-gravity 0.25 --step-factor 0.9 --hz 60 --to-hz 144
  truearc convert --lerp 0.1 --hz 60 --to-hz 144
  truearc convert --stiffness 150 --damping 9
  truearc convert --overshoot 10% --settling-time 0.5")]
    Convert {
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        request: ConvertRequest,
    },
    /// The launch velocity that reaches a target, or the constants of a jump
    #[command(after_help = "Examples:
  truearc aim throw.toml --target 20,5 --speed 25
  truearc aim throw.toml --target -20,5 --time 1.5 --rule godot
  truearc aim throw.toml --target 20,5 --target-velocity -2,0 --apex 12
  truearc aim throw.toml --height 2
  truearc aim --height 2 --time 0.4 --rule semi-implicit --hz 60")]
    Aim {
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        request: AimRequest,
    },
    /// List the integrators and engines, with each one's step
    #[command(after_help = "Example:
  truearc rules --json")]
    Rules {
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        request: RulesRequest,
    },
    Ei(Ei),
    /// Print the JSON Schema of a file format
    #[command(after_help = "Example:\n  truearc schema scenario > scenario.schema.json")]
    Schema {
        #[arg(ignore_case = true)]
        format: Format,
        /// Accepted for uniformity: a schema is always JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  truearc completions bash > truearc.bash")]
    Completions {
        shell: Shell,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Scenario,
    Golden,
}

#[derive(Args)]
pub struct Output {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

/// The arguments follow the program's name.
pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Command, clap::Error> {
    // A number may be negative, and an axis flipped. Any other value that starts so is the next flag.
    let with_hyphens = |arg: clap::Arg| {
        let numbers = [TypeId::of::<f64>(), TypeId::of::<u32>(), TypeId::of::<u64>()];
        let is_number = numbers.iter().any(|&it| arg.get_value_parser().type_id() == it);
        let may_start_so = is_number || ["axes", "shape"].contains(&arg.get_id().as_str());
        arg.allow_hyphen_values(may_start_so)
    };
    let command = Cli::command().mut_subcommands(|command| command.mut_args(with_hyphens));
    let arguments = ["truearc".into()].into_iter().chain(arguments).collect();
    let matches = command.try_get_matches_from(with_numbers_shielded(arguments))?;
    Cli::from_arg_matches(&matches).map(|cli| cli.command)
}

/// `ei` takes a list of numbers such as `-inf` and `-1e-5`, which clap would read as flags. A
/// leading space, which the command trims, prevents that.
fn with_numbers_shielded(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if arguments.get(1).is_some_and(|command| command == "ei") {
        for argument in &mut arguments {
            if let Some(number) = argument
                .to_str()
                .filter(|text| text.starts_with('-') && text.parse::<f64>().is_ok())
            {
                *argument = format!(" {number}").into();
            }
        }
    }
    arguments
}
