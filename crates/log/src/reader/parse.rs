//! From a text's records to a log's rows.

use truearc_message::error::{Error, Result};
use truearc_message::names::quoted_list;
use truearc_message::note::Note;
use truearc_message::setting::Setting;
use truearc_oracle::Scenario;

use super::find::find_records;
use super::options::{Hints, LogOptions};
use super::record::{self, two_bodies};
use super::{clock, slots, space, text, time};
use crate::log::Log;
use crate::precision::Precision;
use crate::row::{Columns, Row};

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
        let maps =
            [(slots::POSITION, map), (slots::VELOCITY, map), (slots::SPIN, space::map_spin(&map))];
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
        let mut log = Self {
            hz: options.hz,
            is_strict: options.strict,
            is_excerpt: options.lines.is_some(),
            ..Self::new(sheet.records.iter().map(row).collect(), columns)
        };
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
            clock.origin.ok_or_else(|| Error::invalid(text).at(only.line))?;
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

        let [position, velocity, spin] = [slots::POSITION, slots::VELOCITY, slots::SPIN]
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
            let error = Error::invalid(text).suggest(Setting::TimeColumn, "none");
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
