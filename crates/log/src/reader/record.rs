//! The numbers picked out of a log, before any is given a unit, and the rows that were not.

use std::collections::BTreeMap;

use truearc_message::error::{Error, Result};
use truearc_message::names::{quoted, quoted_list};
use truearc_message::note::Note;
use truearc_message::setting::Setting;

use super::layout::Layout;
use super::options::LogOptions;
use super::slots::{POSITION, SLOTS, VELOCITY};
use crate::idle;
use crate::precision::Printed;

const MAX_ROWS: usize = 2_000_000;

#[derive(Clone, Copy, Default)]
pub struct Record {
    pub line: usize,
    /// The line with its position, where it spreads over several.
    pub position_line: usize,
    /// Its place among the rows, counting those that could not be read.
    pub index: usize,
    pub slots: [Printed; SLOTS],
}

/// What one of the readers found.
pub struct Sheet {
    /// The kind of file, for the summary.
    pub kind: String,
    pub layout: Layout,
    pub records: Vec<Record>,
    /// The time is a time of day: when the line was written, which may not be the game's time.
    pub wall_clock: bool,
    pub warnings: Vec<Note>,
}

impl Sheet {
    /// Whether the path jumps to and fro, so that each row is nearer to the next but one.
    pub fn alternates(&self) -> bool {
        let travel = |stride: usize| -> f64 {
            let gap = |rows: &[Record], slot: usize| {
                (rows[stride].slots[slot].value - rows[0].slots[slot].value).abs()
            };
            let windows = self.records.windows(stride + 1);
            windows.flat_map(|rows| (POSITION..VELOCITY).map(|slot| gap(rows, slot))).sum()
        };
        self.records.len() > 8 && travel(2) < travel(1) / 2.0
    }

    /// Drops the rows before the last one at the starting position.
    pub fn skip_idle(&mut self) {
        let base = self.layout.motion();
        let place = |record: &Record| std::array::from_fn(|it| record.slots[base + it].value);
        let first = idle::first_move(&self.records, place);
        self.records.drain(..first.unwrap_or(0));
    }

    /// The numbers in one slot.
    pub fn column(&self, slot: usize) -> impl Iterator<Item = Printed> {
        self.records.iter().map(move |record| record.slots[slot])
    }

    pub fn values(&self, slot: usize) -> Vec<f64> {
        self.column(slot).map(|number| number.value).collect()
    }

    pub fn has(&self, slot: usize) -> bool {
        self.layout.names[slot].is_some()
    }

    /// The name of a slot's source, in quotes.
    pub fn name(&self, slot: usize) -> String {
        quoted(self.layout.names[slot].as_deref().unwrap_or_default())
    }

    /// Each record's count of rows since the first. A row that was left out still took a step.
    pub fn row_counts(&self) -> Vec<f64> {
        self.records.iter().map(|record| (record.index - self.records[0].index) as f64).collect()
    }
}

/// Gathers records, and sees that no row is dropped without a word.
#[derive(Default)]
pub struct Collector {
    options: LogOptions,
    /// The body that rows are picked by, if the choice of columns has not done it.
    wanted: Option<String>,
    records: Vec<Record>,
    /// The first few bodies named, and whether each was named again.
    bodies: Vec<(String, bool)>,
    /// Unreadable rows: the first few, and the count.
    bad: Vec<(usize, String)>,
    bad_count: usize,
    /// Whether the latest row could not be read because it stops short.
    ends_short: bool,
    /// Lines that have numbers and are no rows: what they are, the first, and the count.
    passed_over: BTreeMap<&'static str, (usize, usize)>,
    warnings: Vec<Note>,
}

impl Collector {
    pub fn new(options: &LogOptions, layout: &Layout) -> Self {
        let wanted = options.body.clone().filter(|_| !layout.body_chosen);
        let warnings = layout.warning.iter().cloned().collect();
        Self { options: options.clone(), wanted, warnings, ..Self::default() }
    }

    pub fn pass_over(&mut self, line: usize, what: &'static str) {
        self.passed_over.entry(what).or_insert((line, 0)).1 += 1;
    }

    pub fn warn(&mut self, text: String) {
        self.warnings.push(Note::new(text));
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    pub fn covers(&self, line: usize) -> bool {
        self.options.lines.as_ref().is_none_or(|lines| lines.contains(&line))
    }

    /// Whether a row about `body` is wanted.
    pub fn wants(&mut self, body: &str) -> bool {
        if let Some((_, again)) = self.bodies.iter_mut().find(|(known, _)| known == body) {
            *again = true;
        } else if self.bodies.len() < 64 && !body.is_empty() {
            self.bodies.push((body.to_owned(), false));
        }
        self.wanted.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(body))
    }

    pub fn accept(&mut self, record: Record) -> Result<()> {
        if self.records.len() == MAX_ROWS {
            let text = format!("the log has more than {MAX_ROWS} rows, which is the limit");
            return Err(Error::invalid(text).at(record.line));
        }
        self.ends_short = false;
        self.records.push(Record { index: self.records.len() + self.bad_count, ..record });
        Ok(())
    }

    pub fn reject(&mut self, line: usize, stops_short: bool, reason: impl FnOnce() -> String) {
        self.bad_count += 1;
        self.ends_short = stops_short;
        if self.bad.len() < 5 {
            self.bad.push((line, reason()));
        }
    }

    /// Rejects the last row if the file ends inside one of its numbers. That shows only where
    /// every other row has the same count of decimals.
    fn reject_cut_number(&mut self) {
        let Some((last, earlier @ [_, _, _, ..])) = self.records.split_last() else { return };
        let is_cut = |slot: usize| {
            let usual = earlier[0].slots[slot].decimals;
            last.slots[slot].value.is_finite()
                && last.slots[slot].decimals < usual
                && earlier.iter().all(|record| record.slots[slot].decimals == usual)
        };
        if (0..SLOTS).any(is_cut) {
            let line = last.line;
            self.records.pop();
            self.reject(line, true, || "the file ends inside a number".into());
        }
    }

    fn report_bad_rows(&mut self) -> Result<()> {
        let (bad, count) = (std::mem::take(&mut self.bad), self.bad_count);
        let Some((line, reason)) = bad.first() else { return Ok(()) };
        if count == 1 && self.ends_short && !self.records.is_empty() {
            self.warn(format!("line {line} is cut short and was left out: {reason}"));
        } else if self.options.skip_bad_rows {
            bad.iter()
                .for_each(|(line, why)| self.warn(format!("line {line} was left out: {why}")));
            if count > bad.len() {
                self.warn(format!("{count} unreadable rows were left out in all"));
            }
        } else {
            let more =
                if count > 1 { format!(" (the first of {count} such rows)") } else { "".into() };
            let error = |end: &str| Error::invalid(format!("{reason}{more}{end}")).at(*line);
            let skippable = error("; mend it, or pass").suggest(Setting::SkipBadRows, "");
            return Err(if self.records.len() > 1 { skippable } else { error("") });
        }
        Ok(())
    }

    pub fn finish(
        mut self,
        kind: String,
        layout: Layout,
        wall_clock: bool,
        text: &str,
    ) -> Result<Sheet> {
        let names = quoted_list(self.bodies.iter().map(|(name, _)| &**name));
        // A name that is new on every row numbers the rows, not the bodies.
        let repeated: Vec<_> = self.bodies.iter().filter(|(_, again)| *again).collect();
        if let ([(first, _), _, ..], None) = (&repeated[..], &self.options.body) {
            let text = format!("the log holds two bodies or more: {names}; choose one, as with");
            return Err(Error::invalid(text).suggest(Setting::Body, first));
        }
        if text.ends_with(|c: char| c.is_ascii_digit() || c == '.') && !self.ends_short {
            self.reject_cut_number();
        }
        for (what, (line, count)) in std::mem::take(&mut self.passed_over) {
            self.warn(format!("{count} line(s) {what} were left out, the first at line {line}"));
        }
        self.report_bad_rows()?;
        if self.records.is_empty() {
            let others = if names.is_empty() { names } else { format!("; the bodies are {names}") };
            return Err(Error::invalid(match &self.wanted {
                Some(body) => format!("no row is about {}{others}", quoted(body)),
                _ if self.options.lines.is_some() => "there are no rows on those lines".into(),
                _ => "the log has no rows".into(),
            }));
        }
        Ok(Sheet { kind, layout, records: self.records, wall_clock, warnings: self.warnings })
    }
}

pub(super) fn two_bodies(sign: &str) -> Error {
    let advice = "print a label for each, and give a word that only one's lines have with";
    Error::invalid(format!("{sign}, as with two bodies; {advice}")).suggest(Setting::Body, "NAME")
}
