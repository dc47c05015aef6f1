//! Reads the logs that people have: tables, console prints and JSON.
//!
//! `table` and `console` pick out labelled numbers, `layout` decides which are the motion, and
//! `time`, `start` and `space` put those in the scenario's terms. Each guess goes into the summary,
//! and each has a flag in `options` that overrides it.
#![allow(missing_docs)]

mod cells;
mod clock;
mod console;
mod header;
mod headerless;
mod layout;
mod names;
mod number;
mod options;
mod record;
mod scanner;
mod space;
mod start;
mod steps;
mod table;
mod text;
mod time;
mod token;

use number::Precision;
pub use options::{Hints, LogOptions, not_negative};
use record::Sheet;
pub use steps::{Steps, drift};

pub const MAX_BYTES: u64 = 256 << 20;
const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_ROWS: usize = 2_000_000;

/// One sample. A component that the log lacks is zero; any other may be NaN or infinite.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub line: usize,
    /// Seconds on the scenario's clock.
    pub time: f64,
    pub position: [f64; 3],
    pub velocity: [f64; 3],
}

/// A position and a velocity.
pub type Motion = [[f64; 3]; 2];

impl Row {
    pub fn motion(&self) -> Motion {
        [self.position, self.velocity]
    }

    pub fn is_finite(&self) -> bool {
        self.position.iter().chain(&self.velocity).all(|value| value.is_finite())
    }
}

/// Which components of a vector a log has, and how finely it printed them.
#[derive(Clone, Copy, Debug)]
pub struct Columns {
    pub present: [bool; 3],
    pub precision: Precision,
}

impl Columns {
    pub fn axes(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        let present = self.present;
        (0..3).filter(move |&axis| present[axis])
    }

    pub fn is_empty(&self) -> bool {
        self.present == [false; 3]
    }

    /// The distance between two vectors, over the axes that the log has.
    pub fn distance(&self, a: [f64; 3], b: [f64; 3]) -> f64 {
        self.axes().map(|axis| a[axis] - b[axis]).fold(0.0, f64::hypot)
    }

    /// The farthest that printing can have moved `vector`.
    pub fn print_error(&self, vector: [f64; 3]) -> f64 {
        self.distance(vector.map(|value| self.precision.error(value)), [0.0; 3])
    }
}

/// A log as it was understood: at least one row, in strict order of time.
#[derive(Clone, Debug)]
pub struct Log {
    pub rows: Vec<Row>,
    pub position: Columns,
    pub velocity: Columns,
    /// The most that printing can have changed a row's time by.
    pub time_error: f64,
    /// How the file was understood, in one line.
    pub summary: String,
    pub warnings: Vec<String>,
}

impl Log {
    /// The last row's time.
    pub fn end(&self) -> f64 {
        self.rows[self.rows.len() - 1].time
    }

    pub fn parse(
        text: String,
        options: &LogOptions,
        hints: Option<&Hints>,
    ) -> Result<Self, String> {
        let mut sheet = find_records(&text::tidy(text)?, options, hints)?;
        let (map, axis_changes) = space::map_axes(&sheet, options, hints)?;
        let (factors, metres) = space::common_unit(&sheet);

        let slot = |base: usize, axis: usize| {
            map[axis]
                .map(|(from, sign)| (base + from, sign))
                .filter(|(slot, _)| sheet.layout.names[*slot].is_some())
        };
        let vector = |record: &record::Record, base| {
            [0, 1, 2].map(|axis| {
                slot(base, axis)
                    .map_or(0.0, |(slot, sign)| record.slots[slot].value * sign * factors[slot])
            })
        };
        let columns = |base| {
            let slots: Vec<usize> = (0..3).filter_map(|axis| Some(slot(base, axis)?.0)).collect();
            let numbers = sheet
                .records
                .iter()
                .flat_map(|record| slots.iter().map(|&slot| record.slots[slot]));
            let factor = slots.first().map_or(1.0, |&slot| factors[slot]);
            Columns {
                present: [0, 1, 2].map(|axis| slot(base, axis).is_some()),
                precision: Precision::of(numbers).scaled(factor),
            }
        };
        let row = |record: &record::Record| Row {
            line: record.line,
            time: 0.0,
            position: vector(record, record::POSITION),
            velocity: vector(record, record::VELOCITY),
        };
        let mut log = Self {
            rows: sheet.records.iter().map(row).collect(),
            position: columns(record::POSITION),
            velocity: columns(record::VELOCITY),
            time_error: 0.0,
            summary: String::new(),
            warnings: std::mem::take(&mut sheet.warnings),
        };
        log.rescale(options.scale.unwrap_or(1.0));
        let is_on_path = |row, time| hints.is_some_and(|hints| log.is_near_path(row, time, hints));
        let clock = time::read(&sheet, options, hints, &is_on_path)?;
        log.rows.iter_mut().zip(&clock.elapsed).for_each(|(row, &time)| row.time = time);
        log.time_error = clock.error;

        let mut facts = vec![clock.description.clone()];
        if let Some(factor) = space::velocity_factor(&sheet, &log) {
            log.rescale_velocity(factor);
            facts.push(format!("velocity times {}", factor as f32));
        }
        let scale = options.scale.unwrap_or_else(|| {
            let guess = space::scale(&log.rows, log.position.present, metres, hints);
            log.rescale(guess);
            guess
        });

        if let [only] = log.rows[..] {
            // A scenario file, or a line about a spawn point, has a position and no time.
            clock.origin.ok_or_else(|| {
                format!(
                    "line {} is the only row, and has no time on the scenario's clock",
                    only.line
                )
            })?;
            log.warnings.push(format!("line {} is the only row", only.line));
        }
        let start = options.start.unwrap_or_else(|| log.guess_start(&clock, hints, options.hz));
        if clock.is_shifted(start) {
            facts.push(format!("first row taken as t = {} (see --start)", start as f32));
        }
        log.rows.iter_mut().zip(clock.times(start)).for_each(|(row, time)| row.time = time);
        log.drop_repeats()?;
        // An unstable loop goes to and fro as well, so this is no reason to refuse.
        if sheet.alternates() {
            log.warnings.push(
                "the rows alternate between two paths, as with two bodies or an unstable loop"
                    .into(),
            );
        }

        facts.push(format!(
            "position {} ({})",
            source_names(&sheet, record::POSITION),
            log.position.precision.describe()
        ));
        facts.push(if log.velocity.is_empty() {
            "no velocity".into()
        } else {
            format!("velocity {}", source_names(&sheet, record::VELOCITY))
        });
        facts.extend(axis_changes);
        facts.extend((scale != 1.0).then(|| format!("lengths times {scale} (see --scale)")));
        let rows = if log.rows.len() == 1 { "row" } else { "rows" };
        log.summary =
            format!("{} {rows} from {}; {}", log.rows.len(), sheet.kind, facts.join("; "));
        Ok(log)
    }

    fn rescale(&mut self, factor: f64) {
        self.rows.iter_mut().for_each(|row| row.position = row.position.map(|x| x * factor));
        self.position.precision = self.position.precision.scaled(factor);
        self.rescale_velocity(factor);
    }

    fn rescale_velocity(&mut self, factor: f64) {
        self.rows.iter_mut().for_each(|row| row.velocity = row.velocity.map(|v| v * factor));
        self.velocity.precision = self.velocity.precision.scaled(factor);
    }

    /// A row printed twice is harmless. Two states at one time are two bodies.
    fn drop_repeats(&mut self) -> Result<(), String> {
        let bits = |row: &Row| row.motion().map(|vector| vector.map(f64::to_bits));
        let mut same_time = self.rows.windows(2).filter(|pair| pair[1].time <= pair[0].time);
        if let Some([a, b]) = same_time.clone().find(|pair| bits(&pair[0]) != bits(&pair[1])) {
            return Err(format!(
                "lines {} and {} have the same time and different states, as if the log held two bodies; choose one with --body, or if the time is printed too coarsely pass --time-column none --hz N",
                a.line, b.line
            ));
        }
        if let Some([_, first]) = same_time.next() {
            self.warnings.push(format!(
                "{} repeated row(s) were left out, the first at line {}",
                same_time.count() + 1,
                first.line
            ));
            self.rows.dedup_by(|later, earlier| later.time <= earlier.time);
        }
        Ok(())
    }
}

fn find_records(text: &str, options: &LogOptions, hints: Option<&Hints>) -> Result<Sheet, String> {
    if options.columns.is_empty() {
        if let Some(header) = header::find(text, options) {
            return table::read(text, &header, options, hints);
        }
        if let Some(sheet) = console::read(text, options, hints)? {
            return Ok(sheet);
        }
    }
    // Rows printed as lists or tuples.
    let unwrapped =
        text.trim_start().starts_with(['[', '(']).then(|| text.replace(['[', ']', '(', ')'], ""));
    let text = unwrapped.as_deref().unwrap_or(text);
    let header = headerless::find(text, options, hints)?.ok_or(if options.columns.is_empty() {
        "found no positions: expected rows under a header such as `t,x,y`, or prints such as `t=0.5 pos=(1, 2)`; name other labels with --position-columns"
    } else {
        "found no rows of numbers with as many cells as --columns names"
    })?;
    let mut sheet = table::read(text, &header, options, hints)?;
    if options.columns.is_empty() {
        sheet.kind +=
            &format!(" and no header, taken as {} (see --columns)", header.names.join(","));
    }
    Ok(sheet)
}

fn source_names(sheet: &Sheet, base: usize) -> String {
    let mut names: Vec<&str> =
        sheet.layout.names[base..base + 3].iter().flatten().map(String::as_str).collect();
    names.dedup();
    record::quoted_list(names.into_iter())
}
