//! Turns whatever a log counts time in into seconds.

use truearc_message::error::{Error, Result};
use truearc_message::names::quoted;
use truearc_message::setting::Setting;

use super::clock::{Clock, EPOCH};
use super::options::{Hints, LogOptions};
use super::record::{Sheet, two_bodies};
use super::slots::{FRAME, POSITION, STEP_LENGTH, TIME, VELOCITY};
use super::time_unit::TimeUnit;
use crate::precision::Precision;

/// Whether a row is where the scenario's body is at a time.
type OnPath<'a> = &'a dyn Fn(usize, f64) -> bool;

/// Far enough in for a rule's bias to be a small share of the way travelled.
const TELLING_ROW: usize = 16;

/// The share by which a wall clock may run off a loop's fixed steps.
const WALL_CLOCK_SLACK: f64 = 0.05;

struct Reader<'a> {
    sheet: &'a Sheet,
    options: &'a LogOptions,
    hints: Option<&'a Hints<'a>>,
    is_on_path: OnPath<'a>,
}

pub fn read(
    sheet: &Sheet,
    options: &LogOptions,
    hints: Option<&Hints>,
    is_on_path: OnPath,
) -> Result<Clock> {
    let reader = Reader { sheet, options, hints, is_on_path };
    // A wall clock tells when a line was written; the loop's own count is the better witness.
    let is_wall_clock = sheet.wall_clock || sheet.records[0].slots[TIME].value > EPOCH;
    let has_own = sheet.has(STEP_LENGTH) || sheet.has(FRAME) && options.hz.is_some();
    let counted = options.time_unit.map(TimeUnit::slot);
    let prefers_own = is_wall_clock && has_own || sheet.wall_clock && reader.frames_suit_rate();
    let first = counted.map_or([TIME; 2], |slot| [slot; 2]);
    let first = if counted.is_none() && prefers_own { [STEP_LENGTH, FRAME] } else { first };
    let slot = first.into_iter().chain([TIME, STEP_LENGTH, FRAME]).find(|&it| sheet.has(it));
    let Some(slot) = slot else { return reader.one_row_a_step() };
    let mut values = sheet.records.iter().map(|record| (record.line, record.slots[slot].value));
    if let Some((line, value)) = values.find(|(_, value)| !(-1e30..=1e30).contains(value)) {
        let text = format!("{} is {value:e}, which is no time", reader.name(slot));
        return Err(Error::invalid(text).at(line));
    }
    match (counted, slot) {
        (None, _) if reader.is_misnamed_time(slot) => reader.times(slot),
        (Some(FRAME), _) | (None, FRAME) => reader.frames(slot),
        (Some(STEP_LENGTH), _) | (_, STEP_LENGTH) => reader.step_lengths(slot),
        _ => reader.times(slot),
    }
}

/// A simulation without a window prints faster than any screen shows frames.
fn is_burst(rows_a_second: f64, hz: f64) -> bool {
    rows_a_second > (2.0 * hz).max(370.0)
}

fn unit_name(per_second: f64) -> &'static str {
    match per_second {
        ..1e2 => "seconds",
        ..1e5 => "milliseconds",
        ..1e8 => "microseconds",
        _ => "nanoseconds",
    }
}

impl Reader<'_> {
    fn rate(&self) -> Option<f64> {
        self.options.hz.or(self.hints.map(|hints| hints.hz))
    }

    /// Whether a wall clock leaves it open that the frames run at the known rate: it agrees, or the
    /// lines were written in a burst.
    fn frames_suit_rate(&self) -> bool {
        let Some(hz) = self.rate().filter(|_| self.sheet.has(FRAME)) else { return false };
        let records = &self.sheet.records;
        let span =
            |at: usize| records[records.len() - 1].slots[at].value - records[0].slots[at].value;
        let slack = 2.0 * self.print_error(TIME, span(TIME)) + WALL_CLOCK_SLACK * span(TIME);
        span(TIME) <= 0.0
            || is_burst(span(FRAME) / span(TIME), hz)
            || (span(FRAME) / hz - span(TIME)).abs() <= slack + 1.0 / hz
    }

    fn name(&self, slot: usize) -> String {
        quoted(self.sheet.layout.names[slot].as_deref().unwrap_or_default())
    }

    /// The rates that steps of this length may stand for: the one that is known, a whole one, one
    /// with a short step such as 0.016 s, and one with two decimals.
    fn rates(&self, step: f64) -> impl Iterator<Item = f64> + Clone {
        let round =
            [(1.0 / step).round(), 1e3 / (step * 1e3).round(), (100.0 / step).round() / 100.0];
        self.rate().into_iter().chain(round).filter(|hz| hz.is_finite() && *hz > 0.0)
    }

    /// The most that printing can have changed a number in `slot` by.
    fn print_error(&self, slot: usize, value: f64) -> f64 {
        Precision::of(self.sheet.column(slot)).error(value)
    }

    fn stated_per_second(&self, slot: usize) -> Option<f64> {
        let in_name = self.sheet.layout.units[slot].map(|seconds| (1.0 / seconds).round().max(1.0));
        self.options.time_unit.and_then(TimeUnit::per_second).or(in_name)
    }

    /// Names mislead: `ticks` may be milliseconds, and `frame_time` or `timestep` the time so far.
    fn is_misnamed_time(&self, slot: usize) -> bool {
        let values = self.sheet.values(slot);
        let always_rises_by = |least: f64| values.windows(2).all(|pair| pair[1] - pair[0] > least);
        match slot {
            STEP_LENGTH => values.len() > 8 && always_rises_by(0.0),
            FRAME => {
                always_rises_by(1.0)
                    && !self.follows_path(TimeUnit::Frames, &values)
                    && self.follows_path(TimeUnit::Ms, &values)
            }
            _ => false,
        }
    }

    /// Whether the body is where the scenario has it, if `values` count in `unit`.
    fn follows_path(&self, unit: TimeUnit, values: &[f64]) -> bool {
        let row = TELLING_ROW.min(values.len() - 1);
        let Some(per_second) = unit.per_second().or(self.rate()) else { return false };
        [0.0, values[0]].iter().any(|it| (self.is_on_path)(row, (values[row] - it) / per_second))
    }

    /// An error that asks for the loop's rate.
    fn ask_rate(&self, text: impl std::fmt::Display) -> Error {
        Error::invalid(text)
            .suggest(Setting::Hz, self.rate().map_or("N".into(), |it| it.to_string()))
    }

    fn one_row_a_step(&self) -> Result<Clock> {
        let text = "the log has no time; give the rows per second with";
        let hz = self.rate().ok_or_else(|| self.ask_rate(text))?;
        // Without a clock to repeat, two bodies show only as a path that jumps to and fro.
        if self.sheet.alternates() {
            return Err(two_bodies("the rows alternate between two paths"));
        }
        let description = format!("no time, so one row a step at {hz} Hz");
        Ok(Clock::exact(hz, self.sheet.row_counts(), None, description))
    }

    fn frames(&self, slot: usize) -> Result<Clock> {
        let (frames, name) = (self.sheet.values(slot), self.name(slot));
        if self.options.time_unit.is_none() && frames.iter().any(|frame| frame.fract() != 0.0) {
            let text = format!("{name} is no frame number; say what it counts, as with");
            return Err(Error::invalid(text).suggest(Setting::TimeUnit, "s"));
        }
        self.check_order(slot, &frames)?;
        let unknown = || self.ask_rate(format!("{name} counts frames; give their rate with"));
        let hz = self.rate().ok_or_else(unknown)?;
        let origin = Some(frames[0] / hz);
        Ok(Clock::exact(hz, frames, origin, format!("{name} in frames at {hz} Hz")))
    }

    fn step_lengths(&self, slot: usize) -> Result<Clock> {
        let lengths = self.sheet.values(slot);
        if let Some(row) = lengths.iter().position(|&length| length < 0.0) {
            let text = format!("the clock runs backwards: {} is {}", self.name(slot), lengths[row]);
            return Err(Error::invalid(text).at(self.sheet.records[row].line));
        }
        let last = lengths[lengths.len() - 1];
        let per_second = self
            .stated_per_second(slot)
            .unwrap_or(if last > 1.0 && self.rate().is_none_or(|hz| hz > 1.0) { 1e3 } else { 1.0 });
        let description =
            format!("{} as step lengths in {}", self.name(slot), unit_name(per_second));
        let origin = (lengths[0] == 0.0).then_some(0.0);
        // Adding up 0.0167 would drift from the 1/60 that it stands for.
        let error = self.print_error(slot, last);
        let within = error.min(last / 5.0) + last * f64::from(f32::EPSILON);
        let is_step =
            |hz: &f64| lengths[1..].iter().all(|it| (it - per_second / hz).abs() <= within);
        if let Some(hz) = self.rates(last / per_second).find(is_step) {
            // Frame numbers show the steps that were not printed.
            let is_counted = self.sheet.has(FRAME) && slot != FRAME;
            let steps = if is_counted { self.sheet.values(FRAME) } else { self.sheet.row_counts() };
            self.check_order(FRAME, &steps)?;
            // A count from 0 or from 1 says less than the first row's state does.
            let origin = (steps[0] > 2.0).then_some(steps[0] / hz).or(origin);
            return Ok(Clock::exact(hz, steps, origin, format!("{description}, {hz} Hz")));
        }
        if let Some([before, after]) =
            self.sheet.records.windows(2).find(|pair| pair[1].index > pair[0].index + 1)
        {
            let text = "the steps are uneven and the one before was left out, so the time is lost; mend that row, or pass";
            let lines = format!("1-{}", before.line);
            return Err(Error::invalid(text).at(after.line).suggest(Setting::Lines, lines));
        }
        let mut sum = 0.0;
        let ticks: Vec<f64> = lengths.iter().map(|length| (sum += length, sum).1).collect();
        // Roundings of unequal steps add up as a random walk.
        let error = error / per_second * (ticks.len() as f64).sqrt();
        Ok(Clock { origin: Some(ticks[0] / per_second), ticks, per_second, error, description })
    }

    fn times(&self, slot: usize) -> Result<Clock> {
        let values = self.sheet.values(slot);
        self.check_order(slot, &values)?;
        let (first, last) = (values[0], values[values.len() - 1]);
        let per_second = match self.stated_per_second(slot) {
            Some(per_second) => per_second,
            None if self.sheet.wall_clock => 1.0,
            None => match self.guess_unit(slot, &values)? {
                TimeUnit::Frames => return self.frames(slot),
                unit => unit.per_second().unwrap_or(1.0),
            },
        };
        let stored = if first > EPOCH { last * f64::EPSILON } else { 0.0 };
        let error = (self.print_error(slot, last) + stored) / per_second;
        let description = format!("{} in {}", self.name(slot), unit_name(per_second));
        let elapsed: Vec<f64> = values.iter().map(|value| (value - first) / per_second).collect();
        let origin = (!self.sheet.wall_clock || first < 1.0).then_some(first / per_second);

        if let Some((hz, steps)) = self.grid(&elapsed, first / per_second, error) {
            // The first time is rounded like the rest.
            let on_step = origin.map(|origin| (origin * hz).round() / hz);
            let origin =
                on_step.filter(|it| (it - first / per_second).abs() <= error * 1.001).or(origin);
            let description = format!("{description}, on steps of {hz} Hz");
            return Ok(Clock::exact(hz, steps, origin, description));
        }
        let is_coarse = error > 0.006;
        if self.sheet.wall_clock {
            if self.options.hz.is_some() {
                return self.one_row_a_step();
            }
            let rows_a_second = (elapsed.len() - 1) as f64 / elapsed[elapsed.len() - 1];
            let is_burst = self.rate().is_some_and(|hz| is_burst(rows_a_second, hz));
            if is_coarse || is_burst || elapsed.windows(2).any(|pair| pair[0] == pair[1]) {
                let text =
                    "says when each line was written, not the game's time; for one row a step pass";
                return Err(self.ask_rate(format!("{} {text}", self.name(slot))));
            }
        }
        if (self.sheet.wall_clock || first / per_second > EPOCH)
            && let Some(hz) = self.rate_behind_jitter(&elapsed)
        {
            let description = format!("{description}, which jitters about steps of {hz} Hz");
            return Ok(Clock::exact(hz, self.sheet.row_counts(), None, description));
        }
        // Times such as 0.5 and 2 were chosen, not rounded.
        let error = if is_coarse { 0.0 } else { error };
        Ok(Clock { ticks: values, per_second, origin, error, description })
    }

    /// A wall clock jitters about a loop's fixed steps. Then the path is far smoother against the
    /// count of rows than against the clock; if the steps do vary, it is the other way round.
    fn rate_behind_jitter(&self, elapsed: &[f64]) -> Option<f64> {
        let counts = self.sheet.row_counts();
        let mean_rate = counts[counts.len() - 1] / elapsed[elapsed.len() - 1];
        let roughness = |times: &[f64], per_second: f64| -> f64 {
            let speed = |row: usize, slot: usize| {
                let [a, b] = [row, row + 1].map(|row| self.sheet.records[row].slots[slot].value);
                (b - a) / (times[row + 1] - times[row]) * per_second
            };
            let change = |row, slot| (speed(row - 1, slot) - speed(row, slot)).abs();
            let slots = POSITION..VELOCITY;
            slots.flat_map(|slot| (1..times.len() - 1).map(move |row| change(row, slot))).sum()
        };
        let is_near = |hz: &f64| (hz - mean_rate).abs() * elapsed[elapsed.len() - 1] < 1.0;
        let hz = self.rates(1.0 / mean_rate).find(is_near)?;
        (roughness(&counts, hz) < roughness(elapsed, 1.0)).then_some(hz)
    }

    /// The whole steps that rounded times stand for, if some rate accounts for them all.
    fn grid(&self, elapsed: &[f64], first: f64, error: f64) -> Option<(f64, Vec<f64>)> {
        let span = elapsed[elapsed.len() - 1];
        if error == 0.0 || span == 0.0 {
            return None;
        }
        let interval = span / (elapsed.len() - 1) as f64;
        let fits = |hz: f64, steps: &[f64], error: f64| {
            // The first time is rounded too, unless it is zero.
            let misses = elapsed.iter().zip(steps).map(|(time, step)| time - step / hz);
            let (low, high) =
                misses.fold((0f64, 0f64), |(low, high), miss| (low.min(miss), high.max(miss)));
            high - low <= 2.0 * error + 1e-12 * (span + first.abs().min(1e3))
        };
        let steps = |hz: f64, error: f64| {
            let even = (0..elapsed.len()).map(|row| row as f64 * (interval * hz).round().max(1.0));
            let with_gaps = elapsed.iter().map(|time| (time * hz).round());
            let ways = [(even.collect::<Vec<_>>(), span / 4.0), (with_gaps.collect(), 0.1 / hz)];
            Some((hz, ways.into_iter().find(|it| error < it.1 && fits(hz, &it.0, error))?.0))
        };
        // A rate that gives the printed times exactly comes before one that only rounds to them.
        [0.0, error]
            .into_iter()
            .find_map(|error| self.rates(interval).find_map(|hz| steps(hz, error)))
    }

    /// The unit of a time whose name gives none.
    fn guess_unit(&self, slot: usize, values: &[f64]) -> Result<TimeUnit> {
        let (first, span) = (values[0], values[values.len() - 1] - values[0]);
        let changes = values.windows(2).filter(|pair| pair[0] != pair[1]).count();
        let interval = span / changes.max(1) as f64;
        let counts_by_one = interval == 1.0 && first.fract() == 0.0;
        let near = |ratio: f64| (0.2..5.0).contains(&ratio);
        let fine = |suits: &dyn Fn(f64) -> bool| {
            let mut units = [TimeUnit::Ms, TimeUnit::Us, TimeUnit::Ns].into_iter();
            units.find(|unit| unit.per_second().is_some_and(suits))
        };
        let hz = self.rate().unwrap_or_default();
        let guess = match (fine(&|it| (EPOCH..4.0 * EPOCH).contains(&(first / it))), self.hints) {
            (Some(today), _) => Some(today),
            _ if interval < 1.0 => Some(TimeUnit::S),
            (_, Some(hints)) if span <= hints.duration * 1.01 => Some(TimeUnit::S),
            (_, Some(hints)) if near(interval * hz) && hints.hz <= 1.0 => Some(TimeUnit::S),
            (_, Some(_)) if counts_by_one && hz < 500.0 => Some(TimeUnit::Frames),
            (_, Some(hints)) => {
                fine(&|it| near(interval / it * hints.hz) || near(span / it / hints.duration))
            }
            (_, None) if counts_by_one => self.options.hz.map(|_| TimeUnit::Frames),
            (_, None) => fine(&|per_second| (0.004..0.11).contains(&(interval / per_second))),
        };
        // The size of the numbers only suggests a unit. The motion can show it.
        let is_whole_count = interval >= 1.0 || values.len() == 1;
        let units = guess.into_iter().chain([TimeUnit::S, TimeUnit::Frames, TimeUnit::Ms]);
        let shown = units.filter(|_| is_whole_count).find(|&unit| self.follows_path(unit, values));
        shown.or(guess).ok_or_else(|| {
            let text = format!("{} rises by about {} a row, which could be seconds, milliseconds or frames; say which, as with", self.name(slot), interval.round());
            match counts_by_one {
                true => self.ask_rate(text),
                false => Error::invalid(text).suggest(Setting::TimeUnit, "s"),
            }
        })
    }

    fn check_order(&self, slot: usize, values: &[f64]) -> Result<()> {
        let Some(row) = values.windows(2).position(|pair| pair[1] < pair[0]) else { return Ok(()) };
        let line = self.sheet.records[row + 1].line;
        let (name, from, to) = (self.name(slot), values[row], values[row + 1]);
        let text = format!("the clock runs backwards: {name} goes from {from} to {to}; ");
        // The run that starts there ends where the clock next falls.
        let end = (row + 2..values.len()).find(|&row| values[row] < values[row - 1]);
        let last = end.map_or(String::new(), |end| self.sheet.records[end - 1].line.to_string());
        if values.windows(2).all(|pair| pair[1] <= pair[0]) {
            return Err(Error::invalid(text + "the rows are newest first; sort them").at(line));
        }
        let error =
            Error::invalid(text + "if a second run or body starts there, choose one, as with");
        Err(error.at(line).suggest(Setting::Lines, format!("{line}-{last}")))
    }
}
