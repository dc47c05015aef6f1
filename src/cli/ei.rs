//! `truearc ei`

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use clap::Args;
use serde_json::{Value, json};

use super::failure::Outcome;
use super::terminal::stdout;
use crate::Error;
use crate::api::{cannot, decoded};
use truearc_math::special::Function;
use truearc_message::text::{exact, json_number as number};

const MOST_LINE_BYTES: usize = 4096;

/// The exponential integral Ei and its kin, correctly rounded
#[derive(Args)]
#[command(
    after_help = "Examples:\n  truearc ei -1 0.5 1e-300\n  seq 1 10 | truearc ei\n  truearc ei --function e1-scaled 1000\n  truearc ei 0.1 --digits 50"
)]
pub struct Ei {
    /// The arguments; with none, or `-`, one on each line of standard input
    #[arg(value_name = "X")]
    arguments: Vec<String>,
    /// ei, e1, ei-scaled (e^-x Ei), e1-scaled (e^x E1), ein, phi1 ((e^x - 1)/x) or phi2
    /// ((e^x - 1 - x)/x^2)
    #[arg(long, value_name = "NAME", default_value = "ei")]
    function: Function,
    /// Significant digits of Ei, up to 1,000, with each X read as an exact decimal
    #[arg(long, value_name = "N")]
    digits: Option<usize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Ei {
    pub fn run(self) -> Outcome {
        // A bad flag is refused before any input is awaited.
        self.evaluate("1")?;
        let mut output = stdout();
        let mut results = Vec::new();
        let mut emit = |(line, record): (String, Value), is_last_for_now: bool| -> Outcome {
            if self.json {
                results.push(record);
                return Ok(());
            }
            writeln!(output, "{line}")?;
            if is_last_for_now {
                output.flush()?;
            }
            Ok(())
        };
        if self.arguments.is_empty() || self.arguments == ["-"] {
            for_each_line(|number, line, is_last_for_now| {
                emit(self.evaluate(line).map_err(|error| error.at(number))?, is_last_for_now)
            })?;
        } else {
            let results = self
                .arguments
                .iter()
                .map(|argument| self.evaluate(argument.trim()))
                .collect::<Result<Vec<_>, _>>()?;
            results.into_iter().try_for_each(|result| emit(result, false))?;
        }
        if self.json {
            writeln!(output, "{:#}", json!({ "results": results }))?;
        }
        Ok(output.flush()?)
    }

    /// The result as a line of text, and as JSON.
    fn evaluate(&self, text: &str) -> Result<(String, Value), Error> {
        let Some(digits) = self.digits else {
            let x: f64 = text.parse().map_err(|_| {
                Error::invalid(format!("`{:.60}` is not a number", text.escape_debug().to_string()))
            })?;
            let value = self.function.eval(x);
            let record = || json!({ "x": number(x), self.function.to_string(): number(value) });
            return Ok((exact(value), if self.json { record() } else { Value::Null }));
        };
        if self.function != Function::Ei {
            return Err(Error::invalid(format!(
                "--digits works only for the function `ei`, not `{}`",
                self.function
            )));
        }
        let ei = crate::ei_digits(text, digits)?;
        Ok((ei.clone(), json!({ "x": text, "ei": ei })))
    }
}

/// Visits each line of standard input that is not blank, with its number, saying whether more is already waiting.
fn for_each_line(mut visit: impl FnMut(usize, &str, bool) -> Outcome) -> Outcome {
    let stdin = Path::new("-");
    let (mut input, mut line) = (BufReader::new(decoded(std::io::stdin())), Vec::new());
    for number in 1.. {
        line.clear();
        match input.by_ref().take(MOST_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line) {
            Ok(0) => break,
            Ok(length) if length > MOST_LINE_BYTES => {
                return Err(Error::invalid(format!(
                    "line {number} is past the limit of {MOST_LINE_BYTES} bytes"
                ))
                .into());
            }
            Ok(_) if line.trim_ascii().is_empty() => {}
            Ok(_) => {
                visit(number, String::from_utf8_lossy(&line).trim(), input.buffer().is_empty())?
            }
            Err(error) => return Err(cannot("read", stdin, error).into()),
        }
    }
    Ok(())
}
