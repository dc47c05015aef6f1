//! Running a command: its request goes to the API, and its response to the terminal and the disk.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use serde::Serialize;

use super::arguments::{Cli, Command, Format, Output, parse};
use super::failure::{Failure, Outcome};
use super::printer::Printer;
use super::process::Process;
use super::terminal::{Terminal, answer, note, print};
use crate::api::{self, Chart, Response};
use crate::render::svg::svg;

/// Runs the command on this process's files and standard streams, and gives its exit status.
/// The arguments follow the program's name.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    // With the streams gone too, the status is all that can be said.
    let status = match parse(arguments).map(|command| run(command, &Terminal::default())) {
        Ok(Ok(())) => 0,
        Ok(Err(failure)) => {
            if !failure.message.is_empty() {
                let _ = writeln!(io::stderr(), "{}", failure.message);
            }
            failure.status
        }
        Err(usage) => {
            let _ = usage.print();
            usage.exit_code() as u8
        }
    };
    let _ = io::stdout().flush();
    status
}

fn run(command: Command, terminal: &Terminal) -> Outcome {
    match command {
        Command::Init(command) => command.run(),
        Command::Golden(command) => command.run(terminal),
        Command::Ei(command) => command.run(),
        Command::Trace { plot, output, mut request } => {
            request.charts = plot.is_some();
            stream(terminal, plot, &output, |printer| api::trace_into(&request, terminal, printer))
        }
        Command::Simulate { plot, output, mut request } => {
            request.charts = plot.is_some();
            stream(terminal, plot, &output, |printer| {
                api::simulate_into(&request, terminal, printer)
            })
        }
        Command::Events { request, .. } => print(events(&api::events(&request, terminal)?.result)),
        Command::Check { plot, output, mut request } => {
            request.charts = plot.is_some();
            show(terminal, plot, &output, &api::check(&request, terminal)?)
        }
        Command::Diff { plot, output, mut request } => {
            request.charts = plot.is_some();
            show(terminal, plot, &output, &api::diff(&request, terminal)?)
        }
        Command::Probe { plot, output, mut request, invocation } => {
            request.charts = plot.is_some();
            // A person pastes the fix, and a program reads the notation.
            request.language = request.language.or(invocation.language().filter(|_| !output.json));
            let response = api::probe(&request, terminal, &mut Process::new(&invocation)?)?;
            show(terminal, plot.filter(|_| !response.charts.is_empty()), &output, &response)
        }
        Command::Suite { suite, output } => {
            let response = suite.judge(terminal)?;
            // The runs took long, so a file that cannot be written must not hide their result.
            answer(output.json, &response.result, &response.text)?;
            suite.write(terminal, &response)?;
            conclude(&response)
        }
        Command::Identify { write_scenario, plot, output, mut request } => {
            (request.charts, request.document) = (plot.is_some(), write_scenario.is_some());
            let response = api::identify(&request, terminal)?;
            show(terminal, plot.filter(|_| !response.charts.is_empty()), &output, &response)?;
            let Some((path, scenario)) = write_scenario.zip(response.document) else {
                return Ok(());
            };
            terminal.replace_keeping_old(&path, &scenario)?;
            let clause = response.passages.document.map(|clause| format!(", {clause}"));
            note(format_args!("wrote {}{}", path.display(), clause.unwrap_or_default()));
            Ok(())
        }
        Command::Compare { report, output, mut request } => {
            request.document = report.is_some();
            let response = api::compare(&request, terminal)?;
            if let Some((path, page)) = report.zip(response.document.as_ref()) {
                terminal.replace(&path, page)?;
            }
            // The text has these caveats, and the JSON does not.
            response.passages.remarks.iter().filter(|_| output.json).for_each(note);
            show(terminal, None, &output, &response)
        }
        Command::Convert { output, request } => {
            show(terminal, None, &output, &api::convert(&request, terminal)?)
        }
        Command::Aim { output, request } => {
            show(terminal, None, &output, &api::aim(&request, terminal)?)
        }
        Command::Rules { output, request } => {
            show(terminal, None, &output, &api::rules(&request, terminal)?)
        }
        Command::Schema { format, .. } => print(match format {
            Format::Scenario => include_str!("../../schemas/scenario.schema.json").trim_end(),
            Format::Golden => include_str!("../../schemas/golden.schema.json").trim_end(),
        }),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "truearc", &mut script);
            print(String::from_utf8_lossy(&script).trim_end())
        }
    }
}

fn show(
    terminal: &Terminal,
    plot: Option<PathBuf>,
    output: &Output,
    response: &Response<impl Serialize>,
) -> Outcome {
    draw(terminal, plot.as_deref(), &response.charts)?;
    answer(output.json, &response.result, &response.text)?;
    conclude(response)
}

/// Draws any plot, and then prints rows as they come.
fn stream(
    terminal: &Terminal,
    plot: Option<PathBuf>,
    output: &Output,
    operation: impl FnOnce(&mut Printer) -> Result<Response<()>, crate::Error>,
) -> Outcome {
    let draw = |charts: &[Chart]| draw(terminal, plot.as_deref(), charts);
    let mut printer = Printer::new(output.json, &draw);
    let response = operation(&mut printer)?;
    printer.finish()?;
    conclude(&response)
}

fn draw(terminal: &Terminal, plot: Option<&Path>, charts: &[Chart]) -> Outcome {
    plot.map_or(Ok(()), |path| terminal.replace(path, &svg(charts)?))
}

fn conclude<T>(response: &Response<T>) -> Outcome {
    match (&response.shortfall, response.status) {
        (Some(error), _) => Err(error.clone().into()),
        (None, 0) => Ok(()),
        (None, status) => Err(Failure { status, message: String::new() }),
    }
}

/// As JSON with a line for each item.
fn events(found: &api::Events) -> String {
    fn list(name: &str, items: &[impl Serialize]) -> String {
        let line = |item| format!("\n  {}", serde_json::to_string(item).unwrap_or_default());
        format!("\"{name}\": [{}\n]", items.iter().map(line).collect::<Vec<_>>().join(","))
    }
    let mut lists = vec![list("events", &found.events)];
    if !found.lost_inputs.is_empty() {
        lists.push(list("lost_inputs", &found.lost_inputs));
    }
    format!("{{{}}}", lists.join(", "))
}
