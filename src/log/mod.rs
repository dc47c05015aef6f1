//! Reads the logs that people have: tables, console prints and JSON. Needs the feature `study`.
//!
//! ```
//! use truearc::log::{Log, LogOptions};
//!
//! let text = "Loading...\n0.0 (0, 10)\n0.5 (6, 12.8)\n1.0 (12, 13.1)\n";
//! let log = Log::read(text, &LogOptions::default())?;
//! assert_eq!(log.states().last().unwrap().position(), [12.0, 13.1]);
//! # Ok::<(), truearc::log::LogError>(())
//! ```

// `table` finds columns under a header, and `skeleton` finds them in prints, once `states` has taken
// out the words that vary. `names` says what a column is from its label, and `behaviour` from its
// numbers. `layout` picks the body's motion, and `time`, `start` and `space` put that in the
// scenario's terms.
mod behaviour;
mod cells;
mod clock;
mod columns;
mod continuity;
mod counter;
mod fields;
mod header;
mod idle;
mod layout;
mod names;
mod number;
mod options;
mod prints;
mod record;
mod row_words;
mod shape;
mod skeleton;
mod space;
mod start;
mod states;
mod table;
mod text;
mod time;
mod token;
mod variants;

pub(crate) use crate::note::Setting;
pub use crate::note::{LogError, Note};
use crate::note::{Result, quoted, quoted_list};
use crate::{Scenario, State};
use number::{Precision, Printed};
use options::Hints;
pub use options::{LogOptions, TimeUnit};
use record::Sheet;

/// The size of the longest text that is read.
pub(crate) const MAX_BYTES: u64 = 256 << 20;
const MAX_ROWS: usize = 2_000_000;

/// One sample. A component that the log lacks is zero; any other may be NaN or infinite.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub line: usize,
    /// Seconds on the scenario's clock.
    pub time: f64,
    pub position: [f64; 3],
    pub velocity: [f64; 3],
    /// In 2D only the last component is used.
    pub spin: [f64; 3],
}

/// A position and a velocity.
pub(crate) type Motion = [[f64; 3]; 2];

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
pub(crate) struct Columns {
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

    /// These columns, on the axes that `other` has too.
    pub fn within(&self, other: &Self) -> Self {
        Self { present: [0, 1, 2].map(|axis| self.present[axis] && other.present[axis]), ..*self }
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
    pub(crate) rows: Vec<Row>,
    pub(crate) position: Columns,
    pub(crate) velocity: Columns,
    pub(crate) spin: Columns,
    /// The most that printing can have changed a row's time by.
    pub(crate) time_error: f64,
    /// The loop's rate, if the user gave it.
    pub(crate) hz: Option<f64>,
    /// It was read with no guess that leans on a scenario.
    pub(crate) is_strict: bool,
    /// The user chose its lines, so it need not cover a whole motion.
    pub(crate) is_excerpt: bool,
    summary: String,
    warnings: Vec<Note>,
}

impl Log {
    /// Reads a log by itself.
    ///
    /// # Errors
    ///
    /// If the text holds no motion, is damaged or ambiguous, or is past a limit.
    pub fn read(text: &str, options: &LogOptions) -> Result<Self> {
        Self::parse(text, options, None)
    }

    /// Reads a log of a scenario, which settles its frame rate, axes, units and start.
    ///
    /// # Errors
    ///
    /// As for [`Log::read`].
    pub fn read_for(scenario: &Scenario, text: &str, options: &LogOptions) -> Result<Self> {
        Self::parse(text, options, Some(&Hints::of(scenario)))
    }

    /// The log of what a test recorded: a time, a position and a velocity for each frame. The
    /// velocity may be empty. Its lines are the frames, counted from 1.
    ///
    /// # Errors
    ///
    /// If there is no frame, the times do not rise from 0 or later, or the lengths differ.
    pub fn from_frames<P: AsRef<[f64]>, V: AsRef<[f64]>>(
        frames: impl IntoIterator<Item = (f64, P, V)>,
    ) -> Result<Self> {
        let (mut rows, mut lengths) = (Vec::<Row>::new(), None);
        for (line, (time, position, velocity)) in (1..).zip(frames) {
            let vectors = [position.as_ref(), velocity.as_ref()];
            let own @ [axes, rates] = vectors.map(<[f64]>::len);
            let is_whole = (1..=3).contains(&axes) && [0, axes].contains(&rates);
            let is_later = rows.last().is_none_or(|last| last.time < time);
            if own != *lengths.get_or_insert(own) || !is_whole {
                return Err(LogError::new("the vectors need one length, from 1 to 3").at(line));
            } else if !(0.0..1e30).contains(&time) || !is_later {
                return Err(LogError::new("the times must rise, from 0 or later").at(line));
            }
            let [position, velocity] = vectors.map(|vector| crate::vector::padded(vector).into());
            rows.push(Row { line, time, position, velocity, spin: [0.0; 3] });
        }
        let lengths = lengths.ok_or_else(|| LogError::new("the log is empty"))?;
        let [position, velocity] = [0, 1].map(|part| Columns {
            present: [0, 1, 2].map(|axis| axis < lengths[part]),
            precision: Precision::of(
                rows.iter().flat_map(|row| row.motion()[part].map(Printed::exact)),
            ),
        });
        let summary = format!("{} recorded frames", rows.len());
        let columns = [position, velocity, Columns { present: [false; 3], ..position }];
        Ok(Self { summary, ..Self::new(rows, columns, &LogOptions::default()) })
    }

    fn new(rows: Vec<Row>, [position, velocity, spin]: [Columns; 3], options: &LogOptions) -> Self {
        Self {
            rows,
            position,
            velocity,
            spin,
            time_error: 0.0,
            hz: options.hz,
            is_strict: options.strict,
            is_excerpt: options.lines.is_some(),
            summary: String::new(),
            warnings: Vec::new(),
        }
    }

    /// The rows. A component that the log lacks is NaN.
    pub fn states(&self) -> impl Iterator<Item = State> {
        let dimensions = self.position.axes().last().map_or(1, |last| last + 1);
        self.rows.iter().map(move |row| {
            let part = |it: &Columns, own: [f64; 3], i: usize| {
                if it.present[i] { own[i] } else { f64::NAN }
            };
            let position = [0, 1, 2].map(|axis| part(&self.position, row.position, axis));
            let velocity = [0, 1, 2].map(|axis| part(&self.velocity, row.velocity, axis));
            State { time: row.time, position, velocity, spin: None, dimensions }
        })
    }

    /// How the text was understood, in one line.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// What was left out or had to be assumed.
    pub fn warnings(&self) -> &[Note] {
        &self.warnings
    }

    /// The rows before any whose position or velocity is not finite.
    pub(crate) fn finite_rows(&self) -> &[Row] {
        &self.rows[..self.rows.iter().take_while(|row| row.is_finite()).count()]
    }

    /// The last row before the body moves.
    pub(crate) fn first_move(&self) -> Option<usize> {
        idle::first_move(&self.rows, |row| row.position)
    }

    /// How many times as far the body moves as its velocity says, in the first rows.
    pub(crate) fn move_over_velocity(&self) -> f64 {
        let (mut moved, mut implied) = (0.0, 0.0);
        for pair in self.rows.windows(2).take(2000).take_while(|pair| pair[1].is_finite()) {
            for axis in self.position.axes().filter(|&axis| self.velocity.present[axis]) {
                let speed = (pair[0].velocity[axis].abs() + pair[1].velocity[axis].abs()) / 2.0;
                moved += (pair[1].position[axis] - pair[0].position[axis]).abs();
                implied += speed * (pair[1].time - pair[0].time);
            }
        }
        moved / implied
    }

    /// The last row's time.
    pub(crate) fn end(&self) -> f64 {
        self.rows[self.rows.len() - 1].time
    }

    fn parse(text: &str, options: &LogOptions, hints: Option<&Hints>) -> Result<Self> {
        options.validate()?;
        let mut sheet = find_records(&text::tidy(text)?, options, hints)?;
        if options.skip_idle {
            sheet.skip_idle();
        }
        let (map, axis_changes) = space::map_axes(&sheet, options, hints)?;
        let leaning = hints.filter(|_| !options.strict);
        let (factors, metres) = space::common_unit(&sheet);

        // For the position, the velocity and the spin, each axis's slot and what to multiply it by.
        let maps = [
            (record::POSITION, map),
            (record::VELOCITY, map),
            (record::SPIN, space::map_spin(&map)),
        ];
        let slots = maps.map(|(base, map)| {
            let slot = |(from, sign): (usize, f64)| (base + from, sign * factors[base + from]);
            map.map(|it| it.map(slot).filter(|(slot, _)| sheet.has(*slot)))
        });
        let row = |record: &record::Record| {
            let value =
                |it: Option<(usize, f64)>| it.map_or(0.0, |it| record.slots[it.0].value * it.1);
            let [position, velocity, spin] = slots.map(|slots| slots.map(value));
            Row { line: record.line, time: 0.0, position, velocity, spin }
        };
        let columns = slots.map(|slots| {
            let used = || slots.iter().flatten();
            let numbers = sheet.records.iter().flat_map(|row| used().map(|it| row.slots[it.0]));
            let precision =
                Precision::of(numbers).scaled(used().next().map_or(1.0, |it| it.1.abs()));
            Columns { present: slots.map(|slot| slot.is_some()), precision }
        });
        let mut log = Self::new(sheet.records.iter().map(row).collect(), columns, options);
        log.warnings = std::mem::take(&mut sheet.warnings);
        log.rescale(options.scale.unwrap_or(1.0));
        let is_on_path =
            |row, time| leaning.is_some_and(|hints| log.is_near_path(row, time, hints));
        let clock = time::read(&sheet, options, hints, &is_on_path)?;
        log.set_times(&clock, 0.0);
        log.time_error = clock.error;

        let mut facts = vec![clock.description.clone()];
        if let Some(factor) = space::velocity_factor(&sheet, &log) {
            log.rescale_velocity(factor);
            facts.push(format!("velocity times {}", factor as f32));
        }
        let scale = options.scale.unwrap_or_else(|| {
            let guess = space::scale(&log, metres, leaning);
            log.rescale(guess);
            guess
        });

        if let [only] = log.rows[..] {
            // A scenario file, or a line about a spawn point, has a position and no time.
            let text = "this is the only row, and has no time on the scenario's clock";
            clock.origin.ok_or_else(|| LogError::new(text).at(only.line))?;
            log.warnings.push(Note::new(format!("line {} is the only row", only.line)));
        }
        let start = options.start.or(options.skip_idle.then_some(0.0));
        let start = start.unwrap_or_else(|| log.guess_start(&clock, leaning, options.hz));
        if start != clock.origin.unwrap_or(0.0) {
            facts.push(format!("first row taken as t = {}", start as f32));
        }
        log.set_times(&clock, start);
        log.drop_repeats(options.hz.or(hints.map(|hints| hints.hz)), sheet.alternates())?;
        // An unstable loop goes to and fro as well, so this is no reason to refuse.
        if sheet.alternates() {
            let text =
                "the rows alternate between two paths, as with two bodies or an unstable loop";
            log.warnings.push(Note::new(text));
        }

        let [position, velocity, spin] = [record::POSITION, record::VELOCITY, record::SPIN]
            .map(|at| quoted_list(sheet.layout.names[at..at + 3].iter().flatten().map(|it| &**it)));
        facts.push(format!("position {position} ({})", log.position.precision.describe()));
        let velocity = format!("velocity {velocity}");
        facts.push(if log.velocity.is_empty() { "no velocity".into() } else { velocity });
        facts.extend((!log.spin.is_empty()).then(|| format!("spin {spin}")));
        facts.extend(axis_changes);
        facts.extend((scale != 1.0).then(|| format!("lengths times {scale}")));
        let rows = if log.rows.len() == 1 { "row" } else { "rows" };
        log.summary =
            format!("{} {rows} from {}; {}", log.rows.len(), sheet.kind, facts.join("; "));
        Ok(log)
    }

    fn set_times(&mut self, clock: &clock::Clock, start: f64) {
        self.rows.iter_mut().enumerate().for_each(|(at, row)| row.time = clock.time(at, start));
    }

    fn rescale(&mut self, factor: f64) {
        self.rows.iter_mut().for_each(|row| row.position = row.position.map(|x| x * factor));
        self.position.precision = self.position.precision.scaled(factor);
        self.rescale_velocity(factor);
    }

    pub(crate) fn rescale_velocity(&mut self, factor: f64) {
        self.rows.iter_mut().for_each(|row| row.velocity = row.velocity.map(|v| v * factor));
        self.velocity.precision = self.velocity.precision.scaled(factor);
    }

    pub(crate) fn rescale_spin(&mut self, factor: f64) {
        self.rows.iter_mut().for_each(|row| row.spin = row.spin.map(|spin| spin * factor));
        self.spin.precision = self.spin.precision.scaled(factor);
    }

    /// A row printed twice is harmless, and so are a solver's rows before and after an event, which
    /// share a position. Two positions at one time are two bodies, or a clock with too few digits.
    fn drop_repeats(&mut self, hz: Option<f64>, alternates: bool) -> Result<()> {
        let sizes = self.rows.iter().map(|row| self.position.distance(row.position, [0.0; 3]));
        let slack = 1e-9 * sizes.filter(|size| size.is_finite()).fold(0.0, f64::max);
        let mut same_time = self.rows.windows(2).filter(|pair| pair[1].time <= pair[0].time);
        // A solver's short step after an event may vanish in the printed time.
        let is_rare = same_time.clone().count() * 20 < self.rows.len() && !alternates;
        let moved = |pair: &[Row]| self.position.distance(pair[0].position, pair[1].position);
        let moved = |at: usize| self.rows.get(at..at + 2).map_or(0.0, moved);
        let is_apart = |(at, pair): &(usize, &[Row])| {
            let usual = (at.saturating_sub(4)..at + 5).filter(|other| other != at).map(moved);
            let step = usual.fold(0.0, f64::max) * f64::from(is_rare);
            pair[1].time <= pair[0].time && moved(*at) > slack + 2.0 * step
        };
        if let Some((_, [a, b])) = self.rows.windows(2).enumerate().find(is_apart) {
            let text = format!("lines {} and {} have one time and two positions", a.line, b.line);
            if alternates {
                return Err(two_bodies(&text));
            }
            let text = text + "; label them if they are two bodies, or for one row a step pass";
            let error = LogError::new(text).suggest(Setting::TimeColumn, "none");
            return Err(error.suggest(Setting::Hz, hz.map_or("N".into(), |hz| hz.to_string())));
        }
        if let Some([first, _]) = same_time.next() {
            let (count, line) = (same_time.count() + 1, first.line);
            let text = format!(
                "{count} repeated time(s), the first at line {line}: the later row is used"
            );
            self.warnings.push(Note::new(text));
            self.rows.reverse();
            self.rows.dedup_by(|earlier, later| later.time <= earlier.time);
            self.rows.reverse();
        }
        Ok(())
    }
}

fn two_bodies(sign: &str) -> LogError {
    let advice = "print a label for each, and give a word that only one's lines have with";
    LogError::new(format!("{sign}, as with two bodies; {advice}")).suggest(Setting::Body, "NAME")
}

fn find_records(text: &str, options: &LogOptions, hints: Option<&Hints>) -> Result<Sheet> {
    let found = if let Some(shape) = &options.shape {
        let (columns, table) = shape::tabulate(text, shape, options)?;
        let delimiter = Some('\t');
        let sheet =
            bare_table(&table, &LogOptions { columns, delimiter, ..options.clone() }, hints)?;
        sheet.map(|mut sheet| {
            sheet.warnings.extend(shape::left_out(text, &table, options));
            Sheet { kind: "lines of the given shape".into(), ..sheet }
        })
    } else if !options.columns.is_empty() {
        // Rows may be printed as lists or tuples.
        let is_wrapped = text.trim_start().starts_with(['[', '(']);
        let unwrapped = is_wrapped.then(|| text.replace(['[', ']', '(', ')'], ""));
        bare_table(unwrapped.as_deref().unwrap_or(text), options, hints)?
    } else if let Some(header) = header::find(text, options) {
        Some(table::read(text, &header, options, hints)?)
    } else {
        Some(states::read(text, options, &|text, options| without_header(text, options, hints))?)
    };
    found.ok_or_else(|| no_positions(text, None, hints))
}

/// A table whose columns the options name, or else their numbers.
fn bare_table(text: &str, options: &LogOptions, hints: Option<&Hints>) -> Result<Option<Sheet>> {
    let Some(header) = header::supply(text, options, hints)? else { return Ok(None) };
    let mut sheet = table::read(text, &header, options, hints)?;
    sheet.kind += &format!(", taken as {}", header.names.join(","));
    Ok(Some(sheet))
}

/// Prints, or rows of bare numbers.
fn without_header(text: &str, options: &LogOptions, hints: Option<&Hints>) -> Result<Sheet> {
    let mut scanner = skeleton::Scanner::new(text, options.decimal);
    let mut columns = columns::survey(text, &mut scanner, options);
    if !columns::has_position(&columns, options)
        && let Some(sheet) = bare_table(text, options, hints)?
    {
        return Ok(sheet);
    }
    columns::place(&mut columns, hints, options);
    if columns::has_position(&columns, options) || !options.position_columns.is_empty() {
        prints::read(text, scanner, &columns, options, hints)
    } else {
        Err(no_positions(text, columns::likeliest_label(&columns), hints))
    }
}

/// `label` is the likeliest to be the position's.
fn no_positions(text: &str, label: Option<&str>, hints: Option<&Hints>) -> LogError {
    let error = |more: &str| LogError::new(format!("found no positions{more}"));
    match (label, shape::guess(text, hints.map(|hints| hints.axes))) {
        (Some(label), _) => {
            error("; name their label, as with").suggest(Setting::PositionColumns, label)
        }
        (_, Some(shape)) => error("; spell out a row, as with").suggest(Setting::Shape, shape),
        _ => error(
            ": expected rows under a header such as `t,x,y`, or prints such as `t=0.5 pos=(1, 2)`",
        ),
    }
}
