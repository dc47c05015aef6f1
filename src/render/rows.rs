//! A stream of states, as CSV or JSON, in constant memory.

use std::io::{self, Write};

use crate::{Scenario, State};

/// Writes states one at a time, under a scenario's columns.
pub struct RowWriter<W: Write> {
    output: W,
    json: bool,
    is_empty: bool,
}

impl<W: Write> RowWriter<W> {
    /// Of CSV, or else of JSON.
    pub fn new(output: W, json: bool) -> Self {
        Self { output, json, is_empty: true }
    }

    /// Comes before any row.
    pub fn write_header(&mut self, scenario: &Scenario) -> io::Result<()> {
        let columns = scenario.columns();
        if self.json {
            write!(self.output, "{{\"columns\": [\"{}\"], \"samples\": [", columns.join("\", \""))
        } else {
            writeln!(self.output, "{}", columns.join(","))
        }
    }

    /// Writes one row: the state of each body.
    pub fn write(&mut self, states: &[State]) -> io::Result<()> {
        let mut buffer = zmij::Buffer::new();
        self.write_row(State::row(states), |output, value| {
            output.write_all(buffer.format(value).as_bytes())
        })
    }

    /// A row whose values have more digits than a JSON number would keep, so there they are strings.
    pub fn write_digits(&mut self, time: f64, values: &[String]) -> io::Result<()> {
        let quote = if self.json { "\"" } else { "" };
        let cells = [truearc_message::text::exact(time)]
            .into_iter()
            .chain(values.iter().map(|value| format!("{quote}{value}{quote}")));
        self.write_row(cells, |output, cell| output.write_all(cell.as_bytes()))
    }

    fn write_row<T>(
        &mut self,
        cells: impl Iterator<Item = T>,
        mut write: impl FnMut(&mut W, T) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.json {
            self.output.write_all(if self.is_empty { b"\n  [" } else { b",\n  [" })?;
        }
        self.is_empty = false;
        for (column, cell) in cells.enumerate() {
            if column > 0 {
                self.output.write_all(b",")?;
            }
            write(&mut self.output, cell)?;
        }
        self.output.write_all(if self.json { b"]" } else { b"\n" })
    }

    /// Writes the end, flushes, and gives the output back.
    pub fn finish(mut self) -> io::Result<W> {
        if self.json {
            self.output.write_all(b"\n]}\n")?;
        }
        self.output.flush()?;
        Ok(self.output)
    }
}
