//! Rows on standard output.

use std::io::{BufWriter, StdoutLock};
use std::ops::ControlFlow;

use super::failure::{Failure, Outcome};
use super::terminal::stdout;
use crate::api::{Chart, Sink};
use crate::render::rows::RowWriter;
use crate::{Scenario, State};

/// Rows that `trace` and `simulate` will print.
const MOST_ROWS: f64 = 1e8;

pub struct Printer<'a> {
    draw: &'a dyn Fn(&[Chart]) -> Outcome,
    writer: RowWriter<BufWriter<StdoutLock<'static>>>,
    /// The first error, at which the rows stop.
    written: Outcome,
}

impl<'a> Printer<'a> {
    pub fn new(as_json: bool, draw: &'a dyn Fn(&[Chart]) -> Outcome) -> Self {
        Self { draw, writer: RowWriter::new(stdout(), as_json), written: Ok(()) }
    }

    pub fn finish(self) -> Outcome {
        self.written?;
        Ok(self.writer.finish().map(drop)?)
    }

    fn record(&mut self, written: Result<(), impl Into<Failure>>) -> ControlFlow<()> {
        self.written = written.map_err(Into::into);
        if self.written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl Sink for Printer<'_> {
    fn capacity(&self) -> f64 {
        MOST_ROWS
    }

    fn start(&mut self, scenario: &Scenario, charts: &[Chart]) -> ControlFlow<()> {
        self.record((self.draw)(charts))?;
        let written = self.writer.write_header(scenario);
        self.record(written)
    }

    fn row(&mut self, states: &[State]) -> ControlFlow<()> {
        let written = self.writer.write(states);
        self.record(written)
    }

    fn digits(&mut self, time: f64, values: &[String]) -> ControlFlow<()> {
        let written = self.writer.write_digits(time, values);
        self.record(written)
    }
}
