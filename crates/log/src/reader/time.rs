//! The clocks that a sheet could have, each in seconds.

use truearc_message::error::{Error, Result};
use truearc_message::setting::Setting;

use super::clock::{Clock, EPOCH};
use super::pace;
use super::reading::{Claim, Context, SAMPLE_ROWS};
use super::record::{Sheet, two_bodies};
use super::series::{differences, is_whole, usual_step};
use super::slots::{FRAME, STEP_LENGTH, TIME};
use super::time_unit::TimeUnit;
use crate::precision::Precision;

/// The rate that a reading is tried at while the true one is unknown.
const TRIAL_HZ: f64 = 60.0;
/// A clock past this is damaged, and its sums could overflow.
const LONGEST: f64 = 1e30;
/// The share by which a wall clock may run off a loop's fixed steps.
const WALL_CLOCK_SLACK: f64 = 0.05;
/// Lines come faster than any screen shows frames, and than twice the known rate: there is no window.
const BURST_HZ: f64 = 370.0;
/// A wall clock that jitters about fixed steps stays in a band of this many. A dropped frame leaves it.
const JITTER_STEPS: f64 = 0.9;
/// The cost in bits of even steps behind a wall clock, so that the path must speak for them.
const EVEN_BEHIND_JITTER: f64 = 1.0;
/// The cost of a column called frames that counts milliseconds, as `ticks` may.
const MISNAMED: f64 = 3.0;
/// A unit that costs this much more than the best needs no trial.
const HOPELESS: f64 = 12.0;
/// A print error above this many seconds is too coarse to tell a game's frames apart.
const COARSE_SECONDS: f64 = 0.006;
/// So few coarse times, such as 0.5 and 2, were chosen and not rounded.
const CHOSEN_TIMES: usize = 20;
/// A `timestep` that rises for more rows than this is the time so far.
const RISING_ROWS: usize = 8;

struct Reader<'a> {
    sheet: &'a Sheet,
    context: &'a Context<'a>,
}

/// There is at least one.
pub fn clocks(sheet: &Sheet, context: &Context) -> Result<Vec<Clock>> {
    let (reader, options) = (Reader { sheet, context }, context.options);
    let first = sheet.records.first().ok_or_else(|| Error::invalid("the log has no rows"))?;
    // A wall clock tells when a line was written; the loop's own count is the better witness.
    let is_wall_clock = sheet.wall_clock || first.slots[TIME].value > EPOCH;
    let own = [Some(STEP_LENGTH), options.hz.map(|_| FRAME)].map(|it| it.filter(|_| is_wall_clock));
    let counted = options.time_unit.map(TimeUnit::slot);
    let preferred = counted.map_or(own, |slot| [Some(slot), None]).into_iter().flatten();
    let Some(slot) = preferred.chain([TIME, STEP_LENGTH, FRAME]).find(|&it| sheet.has(it)) else {
        return Ok(vec![reader.one_row_a_step()]);
    };
    let values = sheet.values(slot);
    if let Some(row) = values.iter().position(|value| !is_time(value)) {
        let text = format!("{} is {:e}, which is no time", sheet.name(slot), values[row]);
        return Err(Error::invalid(text).at(sheet.records[row].line));
    }
    let rises = values.len() > RISING_ROWS && differences(&values).all(|step| step > 0.0);
    if counted.map_or(slot == STEP_LENGTH && !rises, |it| it == STEP_LENGTH || slot == STEP_LENGTH)
    {
        return Ok(vec![reader.step_lengths(slot, &values)?]);
    }
    let mut clocks = Vec::new();
    for (unit, bits) in reader.units(slot, &values) {
        let found = match unit.per_second() {
            None => vec![reader.frames(slot)],
            Some(_) if is_wall_clock && slot == TIME => reader.wall_clocks(&values, unit),
            Some(_) => vec![reader.times(slot, &values, unit)],
        };
        clocks.extend(found.into_iter().map(|it| Clock { bits: it.bits + bits, ..it }));
    }
    Ok(clocks)
}

/// The known rate, unless so many frames in so many seconds speak against it.
pub fn rate_to_suggest(frames: f64, seconds: f64, context: &Context) -> String {
    let agrees = |hz: &f64| {
        let slack = 1.0 + WALL_CLOCK_SLACK * seconds;
        is_burst(frames / seconds, *hz) || (frames / hz - seconds).abs() <= slack
    };
    context.rate().filter(agrees).map_or("N".into(), |hz| hz.to_string())
}

fn is_time(value: &f64) -> bool {
    value.abs() <= LONGEST
}

fn is_burst(frames_a_second: f64, hz: f64) -> bool {
    frames_a_second > BURST_HZ.max(2.0 * hz)
}

/// The width of the band about whole steps at `hz` that the times lie in. The first is rounded too.
fn band(elapsed: &[f64], steps: &[f64], hz: f64) -> f64 {
    let misses = elapsed.iter().zip(steps).map(|(time, step)| time - (step - steps[0]) / hz);
    let (low, high) = misses.fold((0f64, 0f64), |(low, high), it| (low.min(it), high.max(it)));
    high - low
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
    /// The rates that steps of this length may stand for: the one that is known, a whole one, one
    /// with a short step such as 0.016 s, and one with two decimals.
    fn rates(&self, step: f64) -> impl Iterator<Item = f64> + Clone {
        let round =
            [(1.0 / step).round(), 1e3 / (step * 1e3).round(), (100.0 / step).round() / 100.0];
        self.context.rate().into_iter().chain(round).filter(|hz| hz.is_finite() && *hz > 0.0)
    }

    /// The most that printing can have changed a number in `slot` by.
    fn print_error(&self, slot: usize, value: f64) -> f64 {
        Precision::of(self.sheet.column(slot)).error(value)
    }

    /// The count of frames beside another clock, unless it is damaged.
    fn counted_frames(&self) -> Option<Vec<f64>> {
        let frames = self.sheet.has(FRAME).then(|| self.sheet.values(FRAME))?;
        frames.iter().all(is_time).then_some(frames)
    }

    fn stated_unit(&self, slot: usize) -> Option<TimeUnit> {
        let in_name = self.sheet.layout.units[slot].map(TimeUnit::of_seconds);
        let in_form = (self.sheet.wall_clock && slot == TIME).then_some(TimeUnit::S);
        self.context.options.time_unit.or(in_name).or(in_form)
    }

    /// What a clock could count, each with its cost above the best.
    fn units(&self, slot: usize, values: &[f64]) -> Vec<(TimeUnit, f64)> {
        if let Some(unit) = self.stated_unit(slot) {
            return vec![(unit, 0.0)];
        }
        let sample = &values[..values.len().min(SAMPLE_ROWS)];
        let mut units = pace::units(sample, 1.0, self.context);
        if slot == FRAME && is_whole(values) {
            // Frames are logged at even gaps. Milliseconds at 60 Hz go up by 16 or 17.
            let step = usual_step(sample);
            let frames = if step.fract() > 0.0 { pace::FAIR_PACE + MISNAMED } else { 0.0 };
            units.retain(|it| it.0 == TimeUnit::Ms && step > 2.0);
            units.iter_mut().for_each(|it| it.1 = it.1.max(0.0) + MISNAMED);
            units.push((TimeUnit::Frames, frames));
        }
        let least = units.iter().map(|it| it.1).fold(f64::INFINITY, f64::min);
        units
            .into_iter()
            .map(|(unit, bits)| (unit, bits - least))
            .filter(|it| it.1 < HOPELESS)
            .collect()
    }

    /// Steps at the known rate. If there is none, `unknown` starts the error that asks for it.
    fn counted(&self, ticks: Vec<f64>, what: &str, unknown: String) -> Clock {
        let per_second = self.context.rate().unwrap_or(TRIAL_HZ);
        let description = format!("{what} at {per_second} Hz");
        let clock = Clock { ticks, per_second, description, ..Clock::default() };
        if self.context.rate().is_some() {
            return clock;
        }
        let objection = Some(Error::invalid(unknown).suggest(Setting::Hz, "N"));
        Clock { objection, claims: vec![Claim::new("", Setting::Hz, "N")], ..clock }
    }

    fn one_row_a_step(&self) -> Clock {
        let unknown = "the log has no time; give the rows per second with".into();
        let clock = self.counted(self.sheet.row_counts(), "no time, so one row a step", unknown);
        // Without a clock to repeat, two bodies show only as a path that jumps to and fro.
        let two =
            self.sheet.alternates().then(|| two_bodies("the rows alternate between two paths"));
        Clock { objection: two.or(clock.objection), ..clock }
    }

    fn frames(&self, slot: usize) -> Clock {
        let name = self.sheet.name(slot);
        let unknown = format!("{name} counts frames; give their rate with");
        let mut clock =
            self.counted(self.sheet.values(slot), &format!("{name} in frames"), unknown);
        clock
            .claims
            .insert(0, Claim::new(format!("{name} in frames"), Setting::TimeUnit, "frames"));
        Clock { origin: Some(clock.ticks[0] / clock.per_second), slot: Some(slot), ..clock }
    }

    fn step_lengths(&self, slot: usize, lengths: &[f64]) -> Result<Clock> {
        if let Some(row) = lengths.iter().position(|&length| length < 0.0) {
            let text =
                format!("the clock runs backwards: {} is {}", self.sheet.name(slot), lengths[row]);
            return Err(Error::invalid(text).at(self.sheet.records[row].line));
        }
        let last = lengths[lengths.len() - 1];
        let is_long = last > 1.0 && self.context.rate().is_none_or(|hz| hz > 1.0);
        let stated = self.stated_unit(slot).and_then(TimeUnit::per_second);
        let per_second = stated.unwrap_or(if is_long { 1e3 } else { 1.0 });
        let description =
            format!("{} as step lengths in {}", self.sheet.name(slot), unit_name(per_second));
        let origin = (lengths[0] == 0.0).then_some(0.0);
        // Adding up 0.0167 would drift from the 1/60 that it stands for.
        let error = self.print_error(slot, last);
        let within = error.min(last / 5.0) + last * f64::from(f32::EPSILON);
        let is_step =
            |hz: &f64| lengths[1..].iter().all(|it| (it - per_second / hz).abs() <= within);
        if let Some(hz) = self.rates(last / per_second).find(is_step) {
            // Frame numbers show the steps that were not printed.
            let frames = self.counted_frames().filter(|_| slot != FRAME);
            let is_counted = frames.is_some();
            let steps = frames.unwrap_or_else(|| self.sheet.row_counts());
            // A count from 0 or from 1 says less than the first row's state does.
            let origin = (steps[0] > 2.0).then_some(steps[0] / hz).or(origin);
            let (slot, description) =
                (is_counted.then_some(FRAME), format!("{description}, {hz} Hz"));
            return Ok(Clock {
                ticks: steps,
                per_second: hz,
                origin,
                description,
                slot,
                ..Clock::default()
            });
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
        let origin = Some(ticks[0] / per_second);
        Ok(Clock { origin, ticks, per_second, error, description, ..Clock::default() })
    }

    /// The times as they were printed, or on the whole steps that they are the roundings of.
    fn times(&self, slot: usize, values: &[f64], unit: TimeUnit) -> Clock {
        let per_second = unit.per_second().unwrap_or(1.0);
        let (first, last) = (values[0], values[values.len() - 1]);
        let stored = if first > EPOCH { last * f64::EPSILON } else { 0.0 };
        let error = (self.print_error(slot, last.abs().max(first.abs())) + stored) / per_second;
        let description = format!("{} in {}", self.sheet.name(slot), unit_name(per_second));
        let claims = vec![Claim::new(&description, Setting::TimeUnit, unit.name())];
        let elapsed: Vec<f64> = values.iter().map(|value| (value - first) / per_second).collect();
        let origin = (!self.sheet.wall_clock || first < 1.0).then_some(first / per_second);
        let clock = Clock { slot: Some(slot), claims, ..Clock::default() };
        if let Some((hz, ticks)) = self.grid(&elapsed, first / per_second, error) {
            // The first time is rounded like the rest.
            let on_step = origin.map(|origin| (origin * hz).round() / hz);
            let origin =
                on_step.filter(|it| (it - first / per_second).abs() <= error * 1.001).or(origin);
            let description = format!("{description}, on steps of {hz} Hz");
            return Clock { ticks, per_second: hz, origin, description, ..clock };
        }
        let are_chosen = error > COARSE_SECONDS && values.len() <= CHOSEN_TIMES && origin.is_some();
        let error = if are_chosen { 0.0 } else { error };
        Clock { ticks: values.to_vec(), per_second, origin, error, description, ..clock }
    }

    /// A wall clock is the game's time, or jitters about its fixed steps, or says nothing of them.
    fn wall_clocks(&self, values: &[f64], unit: TimeUnit) -> Vec<Clock> {
        let printed = self.times(TIME, values, unit);
        let frames = self.counted_frames().filter(|it| differences(it).all(|step| step > 0.0));
        let is_counted = frames.is_some();
        let steps = frames.unwrap_or_else(|| self.sheet.row_counts());
        let elapsed: Vec<f64> = (0..values.len()).map(|row| printed.time(row, 0.0)).collect();
        let (count, span) = (steps[steps.len() - 1] - steps[0], elapsed[elapsed.len() - 1]);
        let is_useless = printed.error > COARSE_SECONDS
            || differences(&elapsed).any(|step| step == 0.0)
            || is_burst(count / span, self.context.rate().unwrap_or(f64::INFINITY));
        if self.sheet.wall_clock && values.len() > 1 {
            let rate = rate_to_suggest(count, span, self.context);
            if is_counted && is_useless && rate != "N" {
                return vec![self.frames(FRAME)];
            } else if self.context.options.hz.is_some() && (is_useless || printed.error > 0.0) {
                return vec![self.one_row_a_step()];
            } else if is_useless {
                let text =
                    "says when each line was written, not the game's time; for one row a step pass";
                let error = Error::invalid(format!("{} {text}", self.sheet.name(TIME)));
                let objection = Some(error.suggest(Setting::Hz, rate));
                return vec![Clock { objection, slot: Some(TIME), ..self.one_row_a_step() }];
            }
        }
        let is_near = |&hz: &f64| band(&elapsed, &steps, hz) * hz < JITTER_STEPS;
        let Some(hz) = self.rates(span / count).find(is_near) else { return vec![printed] };
        let even = Clock {
            origin: is_counted.then(|| steps[0] / hz),
            ticks: steps,
            per_second: hz,
            description: format!("{}, which jitters about steps of {hz} Hz", printed.description),
            slot: Some(TIME),
            bits: EVEN_BEHIND_JITTER,
            ..Clock::default()
        };
        vec![printed, even]
    }

    /// The whole steps that rounded times stand for, if some rate accounts for them all.
    fn grid(&self, elapsed: &[f64], first: f64, error: f64) -> Option<(f64, Vec<f64>)> {
        let span = elapsed[elapsed.len() - 1];
        if error == 0.0 || span == 0.0 {
            return None;
        }
        let interval = span / (elapsed.len() - 1) as f64;
        let fits = |hz: f64, steps: &[f64], error: f64| {
            band(elapsed, steps, hz) <= 2.0 * error + 1e-12 * (span + first.abs().min(1e3))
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
}

/// Refuses a clock that runs backwards.
pub fn check_order(sheet: &Sheet, clock: &Clock) -> Result<()> {
    let Some(slot) = clock.slot else { return Ok(()) };
    let values = sheet.values(slot);
    let Some(row) = differences(&values).position(|step| step < 0.0) else { return Ok(()) };
    let (line, name) = (sheet.records[row + 1].line, sheet.name(slot));
    let (from, to) = (values[row], values[row + 1]);
    let text = format!("the clock runs backwards: {name} goes from {from} to {to}; ");
    if differences(&values).all(|step| step <= 0.0) {
        return Err(Error::invalid(text + "the rows are newest first; sort them").at(line));
    }
    // The run that starts there ends where the clock next falls.
    let end = (row + 2..values.len()).find(|&row| values[row] < values[row - 1]);
    let last = end.map_or(String::new(), |end| sheet.records[end - 1].line.to_string());
    let error = Error::invalid(text + "if a second run or body starts there, choose one, as with");
    Err(error.at(line).suggest(Setting::Lines, format!("{line}-{last}")))
}
