//! Rows on standard output.

use std::io::{self, BufWriter, StdoutLock};
use std::ops::ControlFlow;

use super::terminal::stdout;
use crate::api::Sink;
use crate::render::rows::RowWriter;
use crate::{Scenario, State};

/// Rows that `trace` and `simulate` will print.
const MOST_ROWS: f64 = 1e8;

pub struct Printer {
    writer: RowWriter<BufWriter<StdoutLock<'static>>>,
    /// The first error, at which the rows stop.
    written: io::Result<()>,
}

impl Printer {
    pub fn new(as_json: bool) -> Self {
        Self { writer: RowWriter::new(stdout(), as_json), written: Ok(()) }
    }

    pub fn finish(self) -> io::Result<()> {
        self.written?;
        self.writer.finish().map(drop)
    }

    fn record(&mut self, written: io::Result<()>) -> ControlFlow<()> {
        self.written = written;
        if self.written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl Sink for Printer {
    fn capacity(&self) -> f64 {
        MOST_ROWS
    }

    fn start(&mut self, scenario: &Scenario) -> ControlFlow<()> {
        let written = self.writer.write_header(scenario);
        self.record(written)
    }

    fn row(&mut self, state: &State) -> ControlFlow<()> {
        let written = self.writer.write(state);
        self.record(written)
    }

    fn digits(&mut self, time: f64, values: &[String]) -> ControlFlow<()> {
        let written = self.writer.write_digits(time, values);
        self.record(written)
    }
}
